package files

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// [Locked] holds a lock for an instant, so [Lock] tries for a little longer than that.
const (
	lockTries    = 20
	lockInterval = 5 * time.Millisecond
)

// Lock marks a file as being written until it is closed or the process dies. It reports false if another writer has it.
// On a file system without locks it succeeds.
func Lock(file *os.File) bool {
	for range lockTries {
		if !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
			return true
		}
		time.Sleep(lockInterval)
	}
	return false
}

// Locked reports whether a writer has the file.
func Locked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
