// Package chrome starts a headless Chrome on a pipe, and sees to it that
// neither the process nor its profile outlives this program.
package chrome

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// exitWait bounds each wait for a killed process or its output.
const exitWait = 2 * time.Second

var (
	//go:embed reaper.sh
	reaperScript string
	//go:embed preferences.json
	preferences []byte
)

// A Config says what to start.
type Config struct {
	Path string
	// TrustedKey is the hash of a public key whose certificates Chrome accepts.
	TrustedKey string
	Sandbox    bool
}

// A Process is a running Chrome.
type Process struct {
	Transport chromedp.Transport

	cmd     *exec.Cmd
	output  tail
	profile string
	reaper  *exec.Cmd
	leash   io.WriteCloser // the reaper acts when this closes, which a kill -9 does too
	stop    func() error
}

// Start starts Chrome with a new profile. The caller must call Stop.
func Start(config Config) (*Process, error) {
	profile, err := os.MkdirTemp("", "pillion-")
	if err != nil {
		return nil, fmt.Errorf("making Chrome's profile folder (set TMPDIR to a writable folder): %w", err)
	}
	p := &Process{profile: profile}
	p.stop = sync.OnceValue(p.end)
	if err := errors.Join(p.startReaper(), p.writePreferences()); err != nil {
		return nil, errors.Join(err, p.Stop())
	}
	if err := p.startChrome(config); err != nil {
		return nil, errors.Join(err, p.Stop())
	}
	return p, nil
}

// PID returns the id of Chrome's process group.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stop kills Chrome and its children and removes the profile. Nothing in the
// profile is worth a clean shutdown.
func (p *Process) Stop() error { return p.stop() }

// Output returns the last that Chrome printed. It is whole once Stop has returned.
func (p *Process) Output() string { return p.output.String() }

func (p *Process) startReaper() (err error) {
	reaper := exec.CommandContext(context.Background(), "/bin/sh", "-c", reaperScript, "pillion-reaper", p.profile)
	reaper.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	reaper.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // survives a signal to our whole group
	if p.leash, err = reaper.StdinPipe(); err != nil {
		return err
	}
	if err := reaper.Start(); err != nil {
		return fmt.Errorf("starting Chrome's clean-up process: %w", err)
	}
	p.reaper = reaper
	return nil
}

func (p *Process) writePreferences() error {
	dir := filepath.Join(p.profile, "Default")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "Preferences"), preferences, 0o600)
}

func (p *Process) startChrome(config Config) error {
	chromeReads, weWrite, err := os.Pipe()
	if err != nil {
		return err
	}
	defer chromeReads.Close()
	weRead, chromeWrites, err := os.Pipe()
	if err != nil {
		return errors.Join(err, weWrite.Close())
	}
	defer chromeWrites.Close()
	p.Transport = wire.NewPipe(weRead, weWrite)

	cmd := exec.CommandContext(context.Background(), config.Path, flags(config, p.profile)...)
	cmd.Env = environment(p.profile)
	cmd.ExtraFiles = []*os.File{chromeReads, chromeWrites}
	cmd.Stderr = &p.output
	cmd.WaitDelay = exitWait
	// A group of its own: Ctrl-C must reach us first, and the path may be a shell wrapper.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd = cmd
	_, err = fmt.Fprintln(p.leash, cmd.Process.Pid)
	return err
}

// end has the reaper do what it would do had we been killed, so there is one way out.
func (p *Process) end() error {
	if p.Transport != nil {
		_ = p.Transport.Close() // may be closed already
	}
	if p.reaper != nil {
		_ = p.leash.Close()
		_ = p.reaper.Wait() // what it failed to do is tried again below
	}
	if p.cmd != nil {
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // the id is ours until Wait
		_ = p.cmd.Wait()                            // reports the kill
	}
	return os.RemoveAll(p.profile)
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const keep = 2048
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-keep):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
