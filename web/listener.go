package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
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
)

const (
	defaultAddr = "127.0.0.1:7117"
	// closeGrace lets requests finish, and viewers read a trace's end.
	closeGrace = 2 * time.Second
	// shortToken is the length below which a token could be guessed.
	shortToken = 16
)

// ListenOptions say where a server listens, and who may use it.
type ListenOptions struct {
	Addr, Token string
	PublicURLs  []string
	// Bound is called before the first request.
	Bound func(addr, token string)
	// Background runs for as long as the server does.
	Background func(context.Context)
}

// A Listener is the API and the dashboard, listening.
type Listener struct {
	url       string
	token     string
	madeToken bool
	close     func() error
	done      chan struct{}
}

// Listen starts a server.
func Listen(config Config, c ListenOptions) (*Listener, error) {
	for _, text := range c.PublicURLs {
		public, err := actions.ParseURL(text)
		if err != nil {
			return nil, session.Mark(session.ErrInvalid, fmt.Errorf("--public-url: %w", err))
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
	if c.Bound != nil {
		c.Bound(addr.String(), config.Token)
	}
	s := &Listener{url: reachAt(addr, config.PublicURLs), token: config.Token, madeToken: token == "", done: make(chan struct{})}
	s.run(listener, New(config), config.Logger, c.Background)
	return s, nil
}

func (c ListenOptions) bind(mayMove bool) (net.Listener, error) {
	addr := cmp.Or(c.Addr, defaultAddr)
	if _, err := strconv.Atoi(addr); err == nil {
		addr = "127.0.0.1:" + addr
	}
	if _, err := net.ResolveTCPAddr("tcp", addr); err != nil {
		return nil, session.Mark(session.ErrInvalid, fmt.Errorf("--addr %.100q is not an address: write HOST:PORT, such as %s", addr, defaultAddr))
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

func (s *Listener) run(listener net.Listener, handler *Server, log *slog.Logger, background func(context.Context)) {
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
	if background != nil {
		parts.Go(func() { background(ctx) })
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
func (s *Listener) URL() string { return s.url }

// Token is what clients send as a bearer token.
func (s *Listener) Token() string { return s.token }

// Link opens the dashboard, at a session if id is not empty. It holds the token only if that
// was made at the start: a configured one is a secret, and the dashboard asks for it.
func (s *Listener) Link(id string) string {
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
func (s *Listener) Done() <-chan struct{} { return s.done }

// AfterClose has cleanUp called once the server has stopped.
func (s *Listener) AfterClose(cleanUp func() error) {
	stop := s.close
	s.close = func() error { return errors.Join(stop(), cleanUp()) }
}

// Close stops the server. Its sessions go on.
func (s *Listener) Close() error { return s.close() }
