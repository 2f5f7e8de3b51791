package pillion

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/web"
)

const pruneInterval = 10 * time.Minute

// A Server is the API and the dashboard, listening. Its URL, Token and Link methods say how to reach it.
type Server = web.Listener

func (c ServerConfig) listenOptions() web.ListenOptions {
	return web.ListenOptions{Addr: c.Addr, Token: c.Token, PublicURLs: c.PublicURLs}
}

func (c ServerConfig) limits() (session.Limits, error) {
	if c.MaxSessions < 0 || min(c.IdleTimeout, c.MaxLife, c.KeepFor, c.Drain) < 0 {
		return session.Limits{}, invalid(errors.New("--max-sessions and times cannot be negative: 0 means no limit"))
	}
	return session.Limits{Sessions: c.MaxSessions, Idle: c.IdleTimeout, Life: c.MaxLife}, nil
}

// Serve starts the sidecar: clients can open sessions, and old traces are pruned. It returns once a browser answers.
func (p *Pillion) Serve(ctx context.Context) (*Server, error) {
	limits, err := p.config.limits()
	if err := cmp.Or(err, checkOut(p.config.Out)); err != nil {
		return nil, err
	}
	p.sessions.SetLimits(limits)
	server, err := p.listen(false, p.prune)
	if err != nil {
		return nil, err
	}
	if _, err := p.sessions.Agent(ctx); err != nil {
		p.log.Warn("sessions can be opened, but tasks cannot run", "why", err)
	}
	if err := p.sessions.Warm(ctx); err != nil {
		return nil, errors.Join(err, server.Close())
	}
	return server, nil
}

// Watch starts a dashboard in which people watch and steer this process's sessions. Call it before they start.
func (p *Pillion) Watch() (*Server, error) { return p.listen(true, nil) }

// View serves stored traces in the dashboard: one trace's folder, a folder of them, or a zip.
// It needs no browser and changes nothing. If there is just one trace, id names it.
func View(path string, config ServerConfig) (server *Server, id string, err error) {
	store, id, cleanUp, err := trace.OpenStore(path)
	if err != nil {
		return nil, "", invalid(err)
	}
	server, err = web.Listen(web.Config{Store: store, ReadOnly: true, Version: Version(), Logger: slog.Default()}, config.listenOptions())
	if err != nil {
		return nil, "", errors.Join(err, cleanUp())
	}
	server.AfterClose(cleanUp)
	return server, id, nil
}

// ServeMCP offers the browser and the tests to one MCP client on a pair of streams, until it leaves or ctx ends.
func (p *Pillion) ServeMCP(ctx context.Context, in io.Reader, out io.Writer) error {
	limits, err := p.config.limits()
	if err := cmp.Or(err, checkOut(p.config.Out)); err != nil {
		return err
	}
	p.sessions.SetLimits(session.Limits{Sessions: limits.Sessions}) // the client's leaving ends its sessions
	return web.New(p.webConfig(false)).ServeMCP(ctx, project{p}, in, out)
}

// project is a Pillion as [web.Project].
type project struct{ *Pillion }

func (p project) CheckTest(path string) error {
	_, err := p.ListTests(e2e.Options{Paths: []string{path}})
	return p.secrets.RedactError(err)
}

func (p project) RunTests(ctx context.Context, which web.TestChoice) (web.TestRun, error) {
	var summary strings.Builder
	options := p.config.Test
	options.Summary, options.LastFailed = &summary, which.LastFailed
	if len(which.Paths) > 0 {
		options.Paths = which.Paths
	}
	if which.Name != "" {
		options.Names = []string{which.Name}
	}
	report, err := p.Test(ctx, options)
	if err != nil {
		return web.TestRun{}, err
	}
	run := web.TestRun{Passed: report.Verdict == e2e.Passed, Summary: cmp.Or(summary.String(), "There was no test to run.")}
	for _, result := range report.Results {
		run.Evidence = cmp.Or(run.Evidence, result.Evidence)
	}
	return run, nil
}

// Drain refuses new sessions, and gives running tasks the configured time to finish. Close follows it.
func (p *Pillion) Drain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, p.config.Drain)
	defer cancel()
	p.sessions.Drain(ctx)
}

func (p *Pillion) webConfig(readOnly bool) web.Config {
	return web.Config{
		Store: p.sessions.Config().Store, Sessions: p.sessions, ReadOnly: readOnly, Version: Version(), Logger: p.log,
		Suite: p.tests.Panel(),
	}
}

func (p *Pillion) listen(readOnly bool, background func(context.Context)) (*Server, error) {
	options := p.config.listenOptions()
	options.Background = background
	options.Bound = func(addr, token string) {
		p.sessions.Serve(addr)
		p.secrets.Hide("PILLION_TOKEN", token)
	}
	server, err := web.Listen(p.webConfig(readOnly), options)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.servers = append(p.servers, server)
	return server, nil
}

func (p *Pillion) prune(ctx context.Context) {
	for {
		removed, err := p.sessions.Config().Store.Prune(p.config.KeepFor, int64(p.config.KeepSize))
		if err != nil {
			p.log.Warn("pruning traces", "error", err)
		}
		for _, id := range removed {
			session.ForgetResume(id)
		}
		if len(removed) > 0 {
			p.log.Info("pruned traces", "removed", len(removed), "keep_for", p.config.KeepFor.String(), "keep_size", p.config.KeepSize)
		}
		select {
		case <-time.After(pruneInterval):
		case <-ctx.Done():
			return
		}
	}
}
