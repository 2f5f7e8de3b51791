// Package web is pillion's HTTP side: the API, the event stream, MCP and the dashboard.
//
// Every request passes the same checks of its Host, its Origin and the token; docs/security.md says why.
package web

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/suite"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/web/internal/mcptools"
)

// Config says what a [Server] serves, and to whom.
type Config struct {
	Store *trace.Store
	// Sessions is nil when there are only stored traces to show.
	Sessions *session.Manager
	// ReadOnly lets clients watch and steer sessions, but not start them.
	ReadOnly bool
	Token    string
	// PublicURLs are the addresses under which a proxy or a service name leads here.
	PublicURLs []*url.URL
	// AnyHost accepts every Host header, for a server that is reached by names it cannot know.
	AnyHost bool
	// Suite is nil if this process runs no tests.
	Suite   suite.Control
	Version string
	Logger  *slog.Logger
}

// Server is an [http.Handler]. It checks each request and hands it to the part that answers it.
type Server struct {
	mux      *http.ServeMux
	guard    guard
	sessions *registry
	viewers  *viewers
	steps    *steps.Remote
	mcp      mcptools.Config
	log      *slog.Logger

	bodyTimeout time.Duration
}

// New returns a server. Close it when it is no longer served.
func New(config Config) *Server {
	s := &Server{mux: http.NewServeMux(), bodyTimeout: bodyTimeout, log: cmp.Or(config.Logger, slog.New(slog.DiscardHandler))}
	s.guard = guard{token: config.Token, publicURLs: config.PublicURLs, anyHost: config.AnyHost}
	s.sessions = &registry{store: config.Store, manager: config.Sessions, readOnly: config.ReadOnly, guard: s.guard, suite: config.Suite}
	s.viewers = &viewers{sessions: s.sessions, closing: make(chan struct{})}
	s.steps = &steps.Remote{Sessions: config.Sessions}
	s.mcp = s.mcpConfig(config)
	for _, r := range s.routes(config) {
		s.mux.Handle(r.pattern, s.serve(r.access, r.handle))
	}
	s.mux.Handle("/", s.serve(anyone, s.fallback))
	return s
}

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSecurityHeaders(w.Header())
	if r.ContentLength != 0 {
		// This also bounds the wait for a body that no handler reads. net/http lifts it at the body's end.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(s.bodyTimeout)) // not every ResponseWriter can
	}
	if !s.guard.underPrefix(w, r, s.mux) {
		s.mux.ServeHTTP(w, r)
	}
}

// Close lets viewers read on until their traces end or ctx does, and then disconnects them.
func (s *Server) Close(ctx context.Context) { s.viewers.close(ctx) }

// A handler returns an error in place of writing one.
type handler func(http.ResponseWriter, *http.Request) error

// asHandler adapts a handler that writes its own errors.
func asHandler(h http.Handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		h.ServeHTTP(w, r)
		return nil
	}
}

func (s *Server) serve(who access, handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := s.guard.admit(r, who)
		if id := r.PathValue("id"); err == nil && id != "" {
			_, err = s.sessions.stored(id) // an unknown session is 404, whatever else is wrong
		}
		if err == nil {
			err = handle(w, r)
		}
		if err != nil {
			s.writeProblem(w, r, err)
		}
	})
}
