// Package session is the one path to a browser. Whoever acts (a model, an API caller, a person,
// a test), a [Session] validates, fills in secrets, acts, settles, captures, redacts and traces.
// A [Manager] keeps the live sessions and the Chrome that they share.
package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/chromepool"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

// Manager keeps the live sessions. It is safe for concurrent use.
type Manager struct {
	config     Config
	chrome     *chromepool.Pool
	expireOnce sync.Once // old resume files are removed when the first new one is written
	tap        atomic.Pointer[func(trace.Body)]

	mu     sync.Mutex
	limits Limits
	served []string
	live   map[string]*Session
	places int // taken by sessions that are live or being opened
	closed bool
	owners sync.WaitGroup
}

// NewManager returns a manager. Chrome starts when it is first needed.
func NewManager(config Config) *Manager {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.Secrets = cmp.Or(config.Secrets, new(secret.Set))
	chrome := chromepool.New(chromepool.Config{Options: config.Chrome, MaxMemory: config.MaxChromeMemory, Borrowed: config.Borrowed, Logger: config.Logger})
	return &Manager{config: config, chrome: chrome, live: map[string]*Session{}}
}

// Config returns the operator's choices, for reading.
func (m *Manager) Config() Config { return m.config }

// SetLimits applies to the sessions that are opened from now on.
func (m *Manager) SetLimits(limits Limits) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.limits = limits
}

// Limits returns the limits in force.
func (m *Manager) Limits() Limits {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.limits
}

// Tap has a function told of the events of every session, for metrics. It must not block.
func (m *Manager) Tap(tell func(trace.Body)) { m.tap.Store(&tell) }

// Restarts counts how often Chrome has died and been started again.
func (m *Manager) Restarts() int { return m.chrome.Restarts() }

// Replacements counts how often Chrome has been replaced for its size.
func (m *Manager) Replacements() int { return m.chrome.Replacements() }

// Serve says that pillion's own server listens at an address. The sessions that are opened
// from now on cannot reach it, and have somebody to ask for approvals.
func (m *Manager) Serve(hostPort string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.served = append(m.served, hostPort)
}

// approvals is the operator's choice, or else ask where somebody can answer.
func (m *Manager) approvals() Approvals {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.config.Approver != nil || len(m.served) > 0 {
		return cmp.Or(m.config.Approvals, Ask)
	}
	return cmp.Or(m.config.Approvals, Deny)
}

func (m *Manager) settings(o Options) browser.Settings {
	m.mu.Lock()
	defer m.mu.Unlock()
	settings := m.config.Settings
	settings.DenyAddrs = slices.Concat(settings.DenyAddrs, m.served)
	if o.Adjust != nil {
		o.Adjust(&settings)
	}
	settings.Display = cmp.Or(o.Display, settings.Display)
	settings.Files = cmp.Or(settings.Files, o.Files)
	settings.State = cmp.Or(o.State, settings.State)
	return settings
}

// Ready reports whether a browser answers, starting one if need be.
func (m *Manager) Ready(ctx context.Context) error {
	m.mu.Lock()
	closed := m.closed
	m.mu.Unlock()
	if closed {
		return errShuttingDown
	}
	chrome, err := m.leaseChrome(ctx)
	if err != nil {
		return err
	}
	defer chrome.Release()
	return chrome.Ping(ctx)
}

// Warm starts Chrome, and from now on keeps a blank window ready for the next session.
func (m *Manager) Warm(ctx context.Context) error {
	return noChrome(m.chrome.Warm(ctx))
}

func (m *Manager) leaseChrome(ctx context.Context) (chromepool.Lease, error) {
	lease, err := m.chrome.Get(ctx)
	return lease, noChrome(err)
}

func noChrome(err error) error {
	if err == nil {
		return nil
	}
	return Mark(ErrNoChrome, err)
}

// Agent returns the operator's agent, or why there is none.
func (m *Manager) Agent(ctx context.Context) (loop.Agent, error) {
	if m.config.Agent == nil {
		return loop.Agent{}, ErrNoModel
	}
	agent, err := m.config.Agent(ctx)
	if err != nil {
		return agent, Mark(ErrNoModel, m.config.Secrets.RedactError(err))
	}
	return agent, nil
}

// Open is Create followed by [Session.OpenApp].
func (m *Manager) Open(ctx context.Context, o Options) (*Session, error) {
	s, err := m.Create(ctx, o)
	if err != nil {
		return nil, err
	}
	if err := s.OpenApp(ctx); err != nil {
		return nil, errors.Join(err, s.Close(trace.SessionEnded{Error: err.Error()}))
	}
	return s, nil
}

// Create starts a session on a blank page. The context bounds only the start.
func (m *Manager) Create(ctx context.Context, o Options) (*Session, error) {
	s, err := m.newSession(o)
	if err != nil {
		return nil, Mark(ErrInvalid, err)
	}
	if err := m.takePlace(); err != nil {
		return nil, err
	}
	if err := s.start(ctx, o); err != nil {
		s.releaseChrome()
		m.leave("")
		m.owners.Done()
		return nil, s.secrets.RedactError(err)
	}
	m.mu.Lock()
	m.live[s.ID()] = s
	if m.closed {
		s.life.end(trace.SessionEnded{Reason: shutDown})
	}
	m.mu.Unlock()
	m.config.Logger.Info("session started", "id", s.ID(), "source", o.Source, "url", s.url)
	go func() {
		defer m.owners.Done()
		s.supervise()
	}()
	return s, nil
}

const shutDown = "pillion shut down"

var errShuttingDown = noChrome(chromepool.ErrClosed)

// takePlace reserves room for a session, if need be by ending one that only lingers after its task.
func (m *Manager) takePlace() error {
	for {
		m.mu.Lock()
		if m.closed {
			m.mu.Unlock()
			return errShuttingDown
		}
		limit := m.limits.Sessions
		if limit == 0 || m.places < limit {
			m.places++
			m.owners.Add(1)
			m.mu.Unlock()
			return nil
		}
		m.mu.Unlock()
		spare := m.longestLingering()
		if spare == nil {
			return refuse(ErrFull, "all %d sessions are in use: end one, try again later, or raise --max-sessions", limit)
		}
		_ = spare.Close(trace.SessionEnded{Reason: "its task was over and its place was needed"}) // it logs its own failure
	}
}

func (m *Manager) longestLingering() (spare *Session) {
	var oldest time.Time
	for _, s := range m.Live() {
		if since, ok := s.control.lingeringSince(); ok && (spare == nil || since.Before(oldest)) {
			spare, oldest = s, since
		}
	}
	return spare
}

func (m *Manager) leave(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.live, id)
	m.places--
}

// Get returns the live session with that id, or nil.
func (m *Manager) Get(id string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.live[id]
}

// Live returns the live sessions, in no order.
func (m *Manager) Live() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.live))
}

// Drain refuses new sessions, and waits until no task is running or ctx ends.
func (m *Manager) Drain(ctx context.Context) {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	for _, s := range m.Live() {
		s.AwaitTask(ctx)
	}
}

// Close ends every session, closes its trace, and then stops Chrome.
func (m *Manager) Close() error {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	for _, s := range m.Live() {
		s.life.end(trace.SessionEnded{Reason: shutDown})
	}
	m.owners.Wait()
	return m.chrome.Close()
}
