// Package app starts the app under test, waits until it answers, and runs its setup and teardown.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/session"
)

const (
	// defaultTimeout leaves time for a development server's first build, or a database's migrations.
	defaultTimeout = 5 * time.Minute
	// LogFile is in the output folder, and has what the commands printed.
	LogFile = "app.log"
)

// ErrTeardown marks a teardown that failed, which may have left data behind.
var ErrTeardown = errors.New("teardown failed")

// Commands are lines of shell. The yaml tags are the keys under app: in pillion.yaml.
type Commands struct {
	// Start runs the app, unless its URL answers already.
	Start string `yaml:"start"`
	// Setup runs once before the first test, and Teardown at the end, whatever happened.
	Setup    string `yaml:"setup"`
	Teardown string `yaml:"teardown"`
	// Timeout is how long the app may take to answer, and setup and teardown to end. By default it is 5m.
	Timeout time.Duration `yaml:"timeout"`
}

// An App is the app under test. It is safe for concurrent use.
type App struct {
	commands Commands
	sessions *session.Manager
	shell    shell

	mu           sync.Mutex
	server       *server
	setUp        bool
	teardownOwed bool
}

// New returns the app that a manager's sessions open. Its commands run in dir.
func New(commands Commands, dir string, sessions *session.Manager) *App {
	commands.Timeout = cmp.Or(commands.Timeout, defaultTimeout)
	return &App{commands: commands, sessions: sessions, shell: shell{dir: dir, log: &output{secrets: sessions.Config().Secrets}}}
}

// Start runs the start command, if there is one and the app does not answer, and waits until it does.
func (a *App) Start(ctx context.Context, say func(string)) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.start(ctx, say)
}

// Prepare makes the app ready for tests: started, answering at each of waitFor, and set up.
func (a *App) Prepare(ctx context.Context, waitFor []string, say func(string)) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.teardownOwed = a.commands.Teardown != ""
	if err := a.start(ctx, say); err != nil {
		return err
	}
	if err := a.await(ctx, waitFor, say); err != nil || a.setUp || a.commands.Setup == "" {
		return err
	}
	say("Setting up: " + a.commands.Setup)
	err := a.shell.run(ctx, "app.setup", a.commands.Setup, a.commands.Timeout)
	a.setUp = err == nil
	return err
}

func (a *App) start(ctx context.Context, say func(string)) (err error) {
	if a.commands.Start == "" {
		return nil
	}
	address := a.sessions.Config().URL
	if address == "" {
		return session.Mark(session.ErrInvalid, errors.New("app.start needs to know where the app will answer: give --url, or put url in pillion.yaml"))
	}
	p, err := newProber(ctx, a.sessions)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.close()) }()
	target := p.target(origin.Of(address))
	if p.probe(ctx, target) == nil {
		if a.server == nil {
			say(fmt.Sprintf("The app is not started, since %s answers already.", target.address))
		}
		return nil
	}
	a.server.stop() // one that an earlier run started, and that has stopped answering
	say("Starting the app: " + a.commands.Start)
	if a.server, err = a.shell.serve(a.commands.Start); err != nil {
		return err
	}
	err = p.await(ctx, target, time.Now().Add(a.commands.Timeout), a.server.failed)
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case a.server.failure() != nil:
		return a.shell.explain(fmt.Errorf("app.start ended before %s answered (%w)", target.address, a.server.failure()))
	}
	return a.shell.explain(fmt.Errorf("%s did not come up within %v of app.start (%w): correct url, or raise app.timeout", target.address, a.commands.Timeout, err))
}

// Crash returns an error with the app's last output, if the start command has failed since the app answered.
func (a *App) Crash() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.server == nil || a.server.failure() == nil {
		return nil
	}
	return a.shell.explain(fmt.Errorf("the app ended during the run (%w), and %s has its output", a.server.failure(), LogFile))
}

// Close runs the teardown, stops what Start started, and saves what the commands printed.
func (a *App) Close() (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.teardownOwed {
		a.teardownOwed = false
		if err = a.shell.run(context.Background(), "app.teardown", a.commands.Teardown, a.commands.Timeout); err != nil {
			err = session.Mark(ErrTeardown, err)
		}
	}
	a.server.stop()
	a.server = nil
	if printed := a.shell.log.String(); printed != "" {
		err = errors.Join(err, files.Save(filepath.Join(a.sessions.Config().Store.Root(), LogFile), []byte(printed), 0o644))
	}
	return err
}
