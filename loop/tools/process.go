package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/pillion-dev/pillion/internal/process"
	"github.com/pillion-dev/pillion/loop"
)

const (
	// keptOutput bytes are kept of each end of a stream. The loop redacts and
	// then keeps less, so a secret that is cut in two here goes no further.
	keptOutput = 128 << 10
	// timeoutMargin lets a command's own time limit come before the loop's.
	timeoutMargin = 2 * time.Second
)

// inherited lists what a child sees of the environment. Naming what may pass,
// rather than what may not, keeps out the keys that nobody thought of.
var inherited = []string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TZ", "LANG", "LC_ALL", "LC_CTYPE"}

// A Process says where and for how long a tool's program runs.
type Process struct {
	// Dir is the working folder.
	Dir string `yaml:"dir"`
	// Env is added to an environment of only PATH, HOME, the user, the locale and the like.
	Env map[string]string `yaml:"env"`
	// Timeout bounds one call, by default to [loop.DefaultToolTimeout].
	Timeout time.Duration `yaml:"timeout"`
}

func (p Process) timeout() time.Duration { return cmp.Or(p.Timeout, loop.DefaultToolTimeout) }

// prepare gives a command its folder, its environment and a process group.
func (p Process) prepare(cmd *exec.Cmd) {
	cmd.Dir, cmd.Env = p.Dir, []string{}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	for name, value := range p.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	process.Isolate(cmd)
}

// run runs a command line until it ends or the limit does, and leaves none of its children behind.
func (p Process) run(ctx context.Context, limit time.Duration, line, stdin string, env ...string) (loop.CommandOutput, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stdout, stderr clippedBuffer
	cmd := process.Shell(limited, line)
	p.prepare(cmd)
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := process.Run(cmd)

	output := loop.CommandOutput{Stdout: stdout.String(), Stderr: stderr.String()}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
	case ctx.Err() != nil:
		return output, ctx.Err()
	case limited.Err() != nil:
		output.TimedOut = true
	case exited:
		output.ExitCode = exitCode(exit)
	default:
		return output, err
	}
	return output, nil
}

// exitCode reports death by a signal as a shell does.
func exitCode(exit *exec.ExitError) int {
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return exit.ExitCode()
}

// A clippedBuffer keeps the start and the end of all that is written to it.
type clippedBuffer struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    int
}

func (b *clippedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	room := min(len(data), keptOutput-len(b.head))
	b.head, b.tail = append(b.head, data[:room]...), append(b.tail, data[room:]...)
	if len(b.tail) > 2*keptOutput {
		extra := len(b.tail) - keptOutput
		b.tail, b.dropped = slices.Delete(b.tail, 0, extra), b.dropped+extra
	}
	return len(data), nil
}

func (b *clippedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.dropped == 0 {
		return string(b.head) + string(b.tail)
	}
	return fmt.Sprintf("%s\n[…]\n%s\n[There were %d bytes in all.]", b.head, b.tail, len(b.head)+b.dropped+len(b.tail))
}
