package pillion

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/suite/play"
	"github.com/pillion-dev/pillion/internal/web"
)

const (
	pruneInterval = 10 * time.Minute
	// closeGrace lets requests finish, and viewers read a trace's end.
	closeGrace = 2 * time.Second
	shortToken = 16
)

// ServerConfig is where the API and the dashboard listen, and what they allow. A limit of zero is no limit.
type ServerConfig struct {
	// Addr is by default 127.0.0.1:7117. If that is taken, a server that only shows sessions picks a free port.
	Addr string `yaml:"addr"`
	// Token is by default made at the start.
	Token string `yaml:"-" json:"-"`
	// PublicURLs are the addresses under which a proxy or a service name leads to the server.
	PublicURLs  []string      `yaml:"public_urls"`
	MaxSessions int           `yaml:"max_sessions"`
	IdleTimeout time.Duration `yaml:"idle_timeout"`
	MaxLife     time.Duration `yaml:"max_life"`
	// KeepFor and KeepSize bound the stored traces. Only [Pillion.Serve] ever removes one.
	KeepFor  time.Duration `yaml:"keep_for"`
	KeepSize ByteSize      `yaml:"keep_size"`
	// Drain is how long [Pillion.Drain] waits for running tasks.
	Drain time.Duration `yaml:"drain"`
}

func (c ServerConfig) limits() (session.Limits, error) {
	if c.MaxSessions < 0 || min(c.IdleTimeout, c.MaxLife, c.KeepFor, c.Drain) < 0 {
		return session.Limits{}, invalid(errors.New("--max-sessions and times cannot be negative: 0 means no limit"))
	}
	return session.Limits{Sessions: c.MaxSessions, Idle: c.IdleTimeout, Life: c.MaxLife}, nil
}

// A Server is the API and the dashboard, listening.
type Server struct {
	url       string
	token     string
	madeToken bool
	close     func() error
	done      chan struct{}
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

// ServeMCP offers the browser to one MCP client on a pair of streams, until it leaves or ctx ends.
func (p *Pillion) ServeMCP(ctx context.Context, in io.Reader, out io.Writer) error {
	limits, err := p.config.limits()
	if err := cmp.Or(err, checkOut(p.config.Out)); err != nil {
		return err
	}
	p.sessions.SetLimits(session.Limits{Sessions: limits.Sessions}) // the client's leaving ends its sessions
	return web.New(p.webConfig(false)).ServeMCP(ctx, in, out)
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
		Steps: web.Steps{Run: p.tests.Steps, Answer: play.Verdicts{}}, Suite: p.tests.Progress,
	}
}

func (p *Pillion) listen(readOnly bool, chore func(context.Context)) (*Server, error) {
	server, err := p.config.listen(p.webConfig(readOnly), chore, func(addr, token string) {
		p.sessions.Serve(addr)
		p.secrets.Hide("PILLION_TOKEN", token)
	})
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
		if removed > 0 {
			p.log.Info("pruned traces", "removed", removed, "keep_for", p.config.KeepFor.String(), "keep_size", p.config.KeepSize)
		}
		select {
		case <-time.After(pruneInterval):
		case <-ctx.Done():
			return
		}
	}
}

// listen starts a server, and beside it a chore if there is one. It calls before ahead of the first request.
func (c ServerConfig) listen(config web.Config, chore func(context.Context), before func(addr, token string)) (*Server, error) {
	for _, text := range c.PublicURLs {
		public, err := actions.ParseURL(text)
		if err != nil {
			return nil, invalid(fmt.Errorf("--public-url: %w", err))
		}
		config.PublicURLs = append(config.PublicURLs, public)
	}
	listener, err := c.bind(config.ReadOnly)
	if err != nil {
		return nil, err
	}
	addr := listener.Addr().(*net.TCPAddr)
	token := strings.TrimSpace(c.Token)
	config.Token = cmp.Or(token, strings.ToLower(rand.Text()))
	config.AnyHost = !addr.IP.IsLoopback() && len(config.PublicURLs) == 0
	if len(config.Token) < shortToken {
		config.Logger.Warn("PILLION_TOKEN is short enough to be guessed: use 16 characters or more")
	}
	before(addr.String(), config.Token)
	s := &Server{url: reachAt(addr, config.PublicURLs), token: config.Token, madeToken: token == "", done: make(chan struct{})}
	s.run(listener, web.New(config), config.Logger, chore)
	return s, nil
}

func (c ServerConfig) bind(mayMove bool) (net.Listener, error) {
	addr := cmp.Or(c.Addr, defaultAddr)
	if _, err := strconv.Atoi(addr); err == nil {
		addr = "127.0.0.1:" + addr
	}
	if _, err := net.ResolveTCPAddr("tcp", addr); err != nil {
		return nil, invalid(fmt.Errorf("--addr %.100q is not an address: write HOST:PORT, such as %s", addr, defaultAddr))
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil && mayMove && c.Addr == "" {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --addr", err)
	}
	return listener, nil
}

func reachAt(addr *net.TCPAddr, public []*url.URL) string {
	switch {
	case len(public) > 0:
		return strings.TrimSuffix(public[0].String(), "/")
	case addr.IP.IsUnspecified():
		return fmt.Sprint("http://127.0.0.1:", addr.Port)
	}
	return "http://" + addr.String()
}

func (s *Server) run(listener net.Listener, handler *web.Server, log *slog.Logger, chore func(context.Context)) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	ctx, stop := context.WithCancel(context.Background())
	var parts sync.WaitGroup
	var failure error
	parts.Go(func() {
		defer close(s.done)
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			failure = err
		}
	})
	if chore != nil {
		parts.Go(func() { chore(ctx) })
	}
	s.close = sync.OnceValue(func() error {
		stop()
		grace, cancel := context.WithTimeout(context.Background(), closeGrace)
		defer cancel()
		if server.Shutdown(grace) != nil {
			server.Close()
		}
		handler.Close(grace)
		parts.Wait()
		return failure
	})
}

// URL is the server's address, without a slash at its end.
func (s *Server) URL() string { return s.url }

// Token is what clients send as a bearer token.
func (s *Server) Token() string { return s.token }

// Link opens the dashboard, at a session if id is not empty. It holds the token only if that
// was made at the start: a configured one is a secret, and the dashboard asks for it.
func (s *Server) Link(id string) string {
	switch {
	case s.madeToken && id != "":
		return s.url + "/#token=" + s.token + "&session=" + url.QueryEscape(id)
	case s.madeToken:
		return s.url + "/#token=" + s.token
	case id != "":
		return s.url + "/#/sessions/" + url.PathEscape(id)
	}
	return s.url + "/"
}

// Done is closed when the server has stopped listening. Close then says why.
func (s *Server) Done() <-chan struct{} { return s.done }

// Close stops the server. Sessions go on until their [Pillion] is closed.
func (s *Server) Close() error { return s.close() }
