// Package process runs commands that leave no children behind, even when this process is killed.
package process

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// pipeGrace is how long a command's children may hold its output open.
const pipeGrace = 500 * time.Millisecond

// Isolate gives a command a process group of its own, so that it can be ended with all its children.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, pipeGrace
}

// Signal sends a signal to an isolated command and its children, and reports whether any of them was there.
func Signal(cmd *exec.Cmd, signal syscall.Signal) bool {
	return syscall.Kill(-cmd.Process.Pid, signal) == nil
}

// Tether ties a started, isolated command and its children to this process: they are killed by end, or else when
// this process dies, however it does. For that a shell waits on a pipe, which the kernel closes even after a kill -9.
func Tether(cmd *exec.Cmd) (end func()) {
	watcher := exec.Command("/bin/sh", "-c", `read _; kill -s KILL -- "-$0"`, strconv.Itoa(cmd.Process.Pid))
	watcher.Env, watcher.SysProcAttr = []string{}, &syscall.SysProcAttr{Setsid: true}
	if _, err := watcher.StdinPipe(); err != nil || watcher.Start() != nil {
		return func() { Signal(cmd, syscall.SIGKILL) } // an image without a shell can still run an MCP server
	}
	return func() {
		Signal(cmd, syscall.SIGKILL)
		_ = watcher.Process.Kill()
		_ = watcher.Wait() // it reports the kill, and closes the pipe
	}
}

// awaitTether is a script that becomes its arguments once [Start] says so. If this process dies before that, nothing runs.
const awaitTether = `read _ <&3 && exec "$0" "$@" 3<&-`

// Shell returns an isolated command for a line of shell, to be given to [Start] or [Run]. Ending ctx kills it.
func Shell(ctx context.Context, line string) *exec.Cmd {
	shell, err := exec.LookPath("bash")
	if err != nil {
		shell = "/bin/sh"
	}
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", awaitTether, shell, "-c", line)
	Isolate(cmd)
	cmd.Cancel = func() error {
		Signal(cmd, syscall.SIGKILL)
		return nil
	}
	return cmd
}

// Start starts a command from [Shell] and tethers it. The caller must wait for it, and call end.
func Start(cmd *exec.Cmd) (end func(), err error) {
	gate, release, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer gate.Close()
	defer release.Close()
	cmd.ExtraFiles = []*os.File{gate}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	end = Tether(cmd)
	_, _ = release.WriteString("\n") // the pipe is empty and has a reader
	return end, nil
}

// Run runs a command from [Shell], and then kills whatever it has left behind.
func Run(cmd *exec.Cmd) error {
	end, err := Start(cmd)
	if err != nil {
		return err
	}
	defer end()
	return cmd.Wait()
}
