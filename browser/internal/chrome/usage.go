package chrome

import (
	"fmt"
	"os"
	"syscall"
	"time"
)

// Memory returns the bytes that one of Chrome's processes holds for itself alone. Where there is no /proc, that is 0.
func (p *Process) Memory(pid int) int64 {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil || !p.owns(pid) {
		return 0
	}
	var size, resident, shared int64
	if _, err := fmt.Sscan(string(data), &size, &resident, &shared); err != nil {
		return 0
	}
	return (resident - shared) * int64(os.Getpagesize())
}

// Starved returns for how long the main thread of one of Chrome's processes has been ready to run, and has had no core.
// Where there is no /proc, that is 0.
func (p *Process) Starved(pid int) time.Duration {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
	if err != nil || !p.owns(pid) {
		return 0
	}
	var ran, waited int64
	if _, err := fmt.Sscan(string(data), &ran, &waited); err != nil {
		return 0
	}
	return time.Duration(waited)
}

// Kill ends one of Chrome's processes.
func (p *Process) Kill(pid int) {
	if p.owns(pid) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended by itself
	}
}

// owns guards against an id that has been reused, or that Chrome gave from within another namespace.
func (p *Process) owns(pid int) bool {
	group, err := syscall.Getpgid(pid)
	return pid > 0 && err == nil && group == p.PID()
}
