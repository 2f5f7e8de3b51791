package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/pillion-dev/pillion/internal/process"
	"github.com/pillion-dev/pillion/internal/secret"
)

const (
	// stopGrace is how long the app may take to end after SIGTERM. `docker compose up` needs about this long.
	stopGrace    = 10 * time.Second
	stopInterval = 20 * time.Millisecond
	// drainGrace is how long the last output of a command that has ended is waited for.
	drainGrace = 200 * time.Millisecond
	// keptOutput is how much of the end of the commands' output is kept, and shownLines how much an error shows.
	keptOutput = 1 << 20
	shownLines = 15
)

// A shell runs the app's commands in one folder, with one log.
type shell struct {
	dir string
	log *output
}

func (s shell) command(ctx context.Context, line string) *exec.Cmd {
	fmt.Fprintf(s.log, "$ %s\n", line)
	cmd := process.Shell(ctx, line)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, s.log, s.log
	return cmd
}

// run runs a command to its end. The key names it in an error.
func (s shell) run(ctx context.Context, key, line string, limit time.Duration) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := process.Run(s.command(limited, line))
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return s.explain(fmt.Errorf("%s did not end within %v: raise app.timeout, or move a server to app.start", key, limit))
	}
	return s.explain(fmt.Errorf("%s failed (%w)", key, err))
}

// explain adds the last lines of output to an error, since they usually name the cause.
func (s shell) explain(err error) error {
	lines := strings.Split(strings.TrimSpace(s.log.String()), "\n")
	return fmt.Errorf("%w\n  | %s", err, strings.Join(lines[max(0, len(lines)-shownLines):], "\n  | "))
}

// A server is the start command, while it or its children run.
type server struct {
	cmd  *exec.Cmd
	kill func()
	pipe *os.File
	// failed is closed if the command ends badly. One that ends well has put the app in the background.
	failed chan struct{}
	err    error
	parts  sync.WaitGroup
}

func (s shell) serve(line string) (*server, error) {
	// A pipe of our own stays open for an app in the background, which would die of a closed one.
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	srv := &server{cmd: s.command(context.Background(), line), pipe: reader, failed: make(chan struct{})}
	srv.cmd.Stdout, srv.cmd.Stderr = writer, writer
	if srv.kill, err = process.Start(srv.cmd); err != nil {
		return nil, errors.Join(fmt.Errorf("app.start: %w", err), reader.Close())
	}
	drained := make(chan struct{})
	srv.parts.Go(func() {
		defer close(drained)
		_, _ = io.Copy(s.log, reader) // stop ends it
	})
	srv.parts.Go(func() {
		if srv.err = srv.cmd.Wait(); srv.err == nil {
			return
		}
		select {
		case <-drained:
		case <-time.After(drainGrace):
		}
		close(srv.failed)
	})
	return srv, nil
}

func (s *server) failure() error {
	select {
	case <-s.failed:
		return s.err
	default:
		return nil
	}
}

// stop asks the command and its children to end, and kills those that do not. A nil server has nothing to stop.
func (s *server) stop() {
	if s == nil {
		return
	}
	deadline := time.Now().Add(stopGrace)
	process.Signal(s.cmd, syscall.SIGTERM)
	for process.Signal(s.cmd, 0) && time.Now().Before(deadline) {
		time.Sleep(stopInterval)
	}
	s.kill()
	_ = s.pipe.SetReadDeadline(time.Now().Add(drainGrace)) // a daemon that left the group may still hold it open
	s.parts.Wait()
	s.pipe.Close()
}

// An output keeps the end of what is written to it. It is safe for concurrent use.
type output struct {
	secrets *secret.Set

	mu   sync.Mutex
	data []byte
	cut  bool
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.data = append(o.data, data...)
	if len(o.data) > 2*keptOutput {
		o.data, o.cut = slices.Delete(o.data, 0, len(o.data)-keptOutput), true
	}
	return len(data), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	// The app is given the whole environment. Only here is that hidden: a database's password may be a word that pages use.
	secrets := o.secrets.Only(nil)
	secrets.HideEnvironment()
	if !o.cut {
		return secrets.Redact(string(o.data))
	}
	_, wholeLines, _ := bytes.Cut(o.data, []byte("\n")) // the cut may have split a secret
	return "[Earlier output is left out.]\n" + secrets.Redact(string(wholeLines))
}
