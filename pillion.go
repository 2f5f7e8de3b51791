// Package pillion gives a computer-use model a real Chrome beside a web app, and keeps a trace of all that it does.
//
// [Run] does one task. For several, or for the API and the dashboard, make a [Pillion] with [New].
package pillion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"sync"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/app"
	"github.com/pillion-dev/pillion/internal/doctor"
	"github.com/pillion-dev/pillion/internal/envfile"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/vendors"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/tools"
	"github.com/pillion-dev/pillion/web"
)

// ErrInvalid matches every error that is mended by changing the config, the task or the environment's variables.
var ErrInvalid = session.ErrInvalid

// ErrTeardown matches the error of [Pillion.Close] when the app's teardown command has failed.
var ErrTeardown = app.ErrTeardown

func invalid(err error) error { return session.Mark(ErrInvalid, err) }

// version is set by the linker in a release.
var version string

// Version is the release, or else the revision that this was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/pillion-dev/pillion" && module.Version != "" {
				return module.Version
			}
		}
	}
	return cmp.Or(version, "(devel)")
}

// Pillion is one Chrome, one agent and the sessions that share them. It is safe for concurrent use.
type Pillion struct {
	config   Config
	log      *slog.Logger
	secrets  *secret.Set
	sessions *session.Manager
	app      *app.App
	tests    *e2e.Runner

	agentMu    sync.Mutex
	agent      *loop.Agent
	closeAgent func() error

	mu      sync.Mutex
	servers []*Server
}

// New checks the config. Chrome and the model are not needed until something runs.
func New(config Config) (*Pillion, error) {
	config.Out = cmp.Or(config.Out, defaultOut)
	config.fillDefaults()
	p := &Pillion{config: config, secrets: new(secret.Set)}
	p.log = slog.New(p.secrets.Handler(cmp.Or(config.Logger, slog.New(slog.DiscardHandler)).Handler()))
	if err := envfile.Load(config.EnvFile); err != nil {
		return nil, invalid(err)
	}
	sessions, err := p.sessionConfig()
	if err != nil {
		return nil, invalid(p.secrets.RedactError(err))
	}
	p.sessions = session.NewManager(sessions)
	p.app = app.New(config.App, config.dir, p.sessions)
	p.tests = e2e.NewRunner(p.sessions, p.app, e2e.Viewer{Link: p.link, Export: web.Export})
	return p, nil
}

// getAgent builds the agent when the first task needs it. A failure is tried again, since a tool server may come up.
func (p *Pillion) getAgent(ctx context.Context) (loop.Agent, error) {
	p.agentMu.Lock()
	defer p.agentMu.Unlock()
	if p.agent != nil {
		return *p.agent, nil
	}
	agent, closeAgent, err := p.config.NewAgent(ctx, p.agentDeps())
	if errors.Is(err, tools.ErrUnavailable) {
		return agent, err
	} else if err != nil {
		return agent, invalid(err)
	}
	p.agent, p.closeAgent = &agent, closeAgent
	return agent, nil
}

// Test runs a suite of test files, and writes its reports to the output folder.
//
// Failed tests are no error: see the report's verdict. Once every file has been found right there is a report, even with an error.
func (p *Pillion) Test(ctx context.Context, options e2e.Options) (*e2e.Report, error) {
	if p.config.Simulate {
		return nil, invalid(errors.New("tests cannot be simulated: leave out --simulate"))
	}
	if err := checkOut(p.config.Out); err != nil {
		return nil, err
	}
	report, err := p.tests.Run(ctx, options)
	return report, p.secrets.RedactError(err)
}

// StartApp runs the configured start command unless the app answers already, and waits until it does.
// Runs and tests call it themselves. Close stops the app.
func (p *Pillion) StartApp(ctx context.Context) error {
	return p.secrets.RedactError(p.app.Start(ctx, func(line string) {
		if p.config.Progress != nil {
			fmt.Fprintln(p.config.Progress, progress.Safe(line))
		}
	}))
}

// ListTests checks the test files, and returns the tests that [Pillion.Test] would run.
func (p *Pillion) ListTests(options e2e.Options) ([]e2e.Listing, error) { return p.tests.List(options) }

// link opens a session in the dashboard. It is empty if there is none.
func (p *Pillion) link(id string) string {
	if servers := p.listening(); len(servers) > 0 {
		return servers[0].Link(id)
	}
	return ""
}

// Doctor tries Chrome, its fonts, the tools, the model and the app, and reports each as it is done.
// The model gets two short requests, which are billed.
func (p *Pillion) Doctor(ctx context.Context, report func(doctor.Check)) {
	doctor.Run(ctx, doctor.Setup{Sessions: p.sessions.Config(), Agent: p.config.AgentConfig, Deps: p.agentDeps()}, report)
}

func (p *Pillion) agentDeps() vendors.Deps {
	return vendors.Deps{Logger: p.log, Hide: p.secrets.Hide, Dir: cmp.Or(p.config.dir, ".")}
}

func checkOut(dir string) error {
	if err := files.CheckWritable(dir); err != nil {
		return invalid(fmt.Errorf("cannot write traces to %s (%w): give --out a folder that user %d can write to, or in a container give --user", dir, err, os.Getuid()))
	}
	return nil
}

func (p *Pillion) listening() []*Server {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.servers
}

// Close ends every session and completes its trace, runs the app's teardown, and stops all that was started.
func (p *Pillion) Close() error {
	p.tests.Close()
	err := p.sessions.Close()
	err = errors.Join(err, p.secrets.RedactError(p.app.Close()))
	for _, server := range p.listening() {
		err = errors.Join(err, server.Close())
	}
	p.agentMu.Lock()
	defer p.agentMu.Unlock()
	if p.closeAgent != nil {
		err = errors.Join(err, p.closeAgent())
		p.closeAgent = nil
	}
	if err != nil {
		return fmt.Errorf("shut down: %w", err)
	}
	return nil
}
