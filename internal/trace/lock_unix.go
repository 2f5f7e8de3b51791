//go:build unix

package trace

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// claim marks the file as being written until it is closed or the process dies.
// On a file system without locks it succeeds: the trace then looks interrupted to other processes.
func claim(file *os.File) bool {
	for range 20 { // a reader's probe holds the lock for an instant
		if !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
			return true
		}
		time.Sleep(5 * time.Millisecond)
	}
	return false
}

// claimed reports whether a writer has the file.
func claimed(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
