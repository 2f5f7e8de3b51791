package tools

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func killGroup(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it fails only if all have exited
}

// tether ties a started command and its children to this process: they are
// killed by end, or else when this process dies, however it does. For that a
// shell waits on a pipe, which the kernel closes even after a kill -9.
func tether(cmd *exec.Cmd) (end func()) {
	watcher := exec.Command("/bin/sh", "-c", `read _; kill -s KILL -- "-$0"`, strconv.Itoa(cmd.Process.Pid))
	watcher.Env, watcher.SysProcAttr = []string{}, &syscall.SysProcAttr{Setsid: true}
	if _, err := watcher.StdinPipe(); err != nil || watcher.Start() != nil {
		return func() { killGroup(cmd) } // an image without a shell can still run an MCP server
	}
	return func() {
		killGroup(cmd)
		_ = watcher.Process.Kill()
		_ = watcher.Wait() // it reports the kill, and closes the pipe
	}
}

// awaitTether is a script that becomes its arguments once [runTethered] says
// so. If this process dies before that, nothing runs.
const awaitTether = `read _ <&3 && exec "$0" "$@" 3<&-`

// runTethered runs a command that begins with [awaitTether], and leaves none of its children behind.
func runTethered(cmd *exec.Cmd) error {
	gate, release, err := os.Pipe()
	if err != nil {
		return err
	}
	defer gate.Close()
	defer release.Close()
	cmd.ExtraFiles = []*os.File{gate}
	if err := cmd.Start(); err != nil {
		return err
	}
	end := tether(cmd)
	defer end()
	_, _ = release.WriteString("\n") // the pipe is empty and has a reader
	return cmd.Wait()
}
