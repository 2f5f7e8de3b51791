package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

// A Session is one browser context with its trace, its task and who is in control. It is safe for concurrent use.
type Session struct {
	manager   *Manager
	url       string
	remote    bool
	app       app
	settings  browser.Settings
	approvals Approvals
	limits    Limits
	secrets   *secret.Set
	trace     *trace.Writer
	window    *browser.Window // nil without a browser
	lost      <-chan struct{} // closed when Chrome dies
	chrome    lease
	page      *pageLog
	watchOnce sync.Once
	watched   chan struct{}
	witness   atomic.Pointer[Witness]
	recorder  atomic.Pointer[Recorder]
	feeds     feeds
	resume    resumeFile

	acting   turn // over the window and these fields
	unread   []browser.Note
	lookDue  bool
	saveDue  bool
	password []rune // what a person has typed into a password field so far

	chores   *time.Timer
	endOnce  sync.Once
	farewell trace.SessionEnded
	ending   chan struct{} // closed when the end has been decided
	done     chan struct{} // closed when it is complete
	closeErr error

	mu           sync.Mutex
	changed      chan struct{} // closed and replaced when the fields below change
	shown        trace.StatusChanged
	used         time.Time
	lingers      bool // its background task is over, and nobody has acted since
	occupied     int
	task         *Running
	conversation *loop.Conversation
	paused       bool
	stepping     bool // paused, but one action may pass
	holder       *Control
	mail         loop.Mail
	questions    map[string]chan loop.Decision
}

func (m *Manager) newSession(o Options) (*Session, error) {
	c := m.config
	s := &Session{
		manager: m, remote: o.Remote, watched: make(chan struct{}), settings: m.settings(o), limits: m.Limits(), approvals: cmp.Or(o.Approvals, m.approvals()),
		page: newPageLog(), acting: newTurn(), chores: time.NewTimer(choreDelay), used: time.Now(),
		ending: make(chan struct{}), done: make(chan struct{}), changed: make(chan struct{}),
		shown: trace.StatusChanged{Status: trace.Idle}, questions: map[string]chan loop.Decision{},
	}
	if address := cmp.Or(o.URL, c.URL); address != "" {
		start, err := actions.ParseURL(address)
		if err != nil {
			return nil, err
		}
		s.url = start.String()
	}
	trusted := s.url
	if o.Remote {
		trusted = c.URL
	}
	s.app = newApp(cmp.Or(trusted, s.url), c.Origins)
	s.settings.AllowHosts = allowApp(s.settings.AllowHosts, trusted, c.Origins)
	offered := c.Secrets.Names()
	if o.Secrets == nil {
		o.Secrets = offered
	}
	for _, name := range o.Secrets {
		if !slices.Contains(offered, name) {
			return nil, fmt.Errorf("the secret %.60q is not on offer (there are: %s): start pillion with --secret", name, cmp.Or(strings.Join(offered, ", "), "none"))
		}
	}
	s.secrets = c.Secrets.Only(o.Secrets)
	s.secrets.HideURLPassword(s.url)
	return s, cmp.Or(s.settings.Validate(), m.approvals().permits(o))
}

// start opens the trace and the window.
func (s *Session) start(ctx context.Context, o Options) (err error) {
	first := trace.SessionStarted{
		Name: o.Name, Source: o.Source, URL: s.url, Display: s.settings.Display,
		Secrets: s.secrets.Names(), Notice: s.manager.config.Notice,
	}
	if !o.NoBrowser {
		if s.chrome, err = s.manager.chrome.get(ctx); err != nil {
			return err
		}
		first.Browser, s.lost = s.chrome.Version(), s.chrome.Done()
	}
	if err := s.openTrace(first, o.Resume); err != nil {
		return err
	}
	if remember := ExtrasOf(ctx).Remember; remember != nil {
		s.resume.content.Remembered = json.RawMessage(s.secrets.Redact(string(remember)))
	}
	s.manager.config.Store.Track(s.trace)
	if o.NoBrowser {
		return nil
	}
	s.settings.Observe, s.settings.Secrets = s.observe, s.secrets.Values
	s.settings.Downloads = filepath.Join(s.Dir(), trace.DownloadsDir)
	if s.window, err = s.chrome.Open(ctx, s.settings); err != nil {
		s.Record(trace.SessionEnded{Error: err.Error()})
		return errors.Join(Mark(ErrNoChrome, err), s.trace.Close())
	}
	return nil
}

func (s *Session) openTrace(first trace.SessionStarted, from *Resume) (err error) {
	s.resume.content = Resume{Version: resumeVersion}
	if from == nil {
		s.trace, err = trace.Create(s.manager.config.Store.Root(), first, s.secrets)
		return err
	}
	s.resume.content = *from
	s.url, s.settings.State = cmp.Or(from.URL, s.url), cmp.Or(from.State, s.settings.State)
	s.trace, err = trace.Reopen(from.Dir, s.secrets)
	return err
}

// OpenApp goes to the start URL, if there is one. An app that is down gives [browser.ErrUnreachable].
func (s *Session) OpenApp(ctx context.Context) error {
	if s.url == "" || s.window == nil {
		return nil
	}
	outcome, err := s.Act(ctx, Batch{By: trace.ByPillion, Actions: []actions.Action{{Kind: actions.Goto, URL: s.url}}, Blind: true})
	if err == nil && outcome.Failure != nil {
		return Mark(ErrNoApp, outcome.Failure.Err)
	}
	return err
}

// ID names the session and its trace.
func (s *Session) ID() string { return s.trace.Summary().ID }

// Dir is the trace's folder.
func (s *Session) Dir() string { return s.trace.Dir() }

// Trace is for reading and following. Write with [Session.Record].
func (s *Session) Trace() *trace.Writer { return s.trace }

// URL is where the session started.
func (s *Session) URL() string { return s.url }

// Display is the size of its screenshots.
func (s *Session) Display() actions.Size { return s.settings.Display }

// Secrets are the session's own. What is added is filled in, redacted and masked from then on.
func (s *Session) Secrets() *secret.Set { return s.secrets }

// Done is closed when the session has ended and its trace is complete.
func (s *Session) Done() <-chan struct{} { return s.done }

// Record appends an event and returns its number. If the trace cannot be written the session ends, and the number is 0.
func (s *Session) Record(body trace.Body) int {
	seq, _ := s.record(body)
	return seq
}

func (s *Session) record(body trace.Body) (int, error) {
	seq, err := s.trace.Append(body)
	if err != nil && !errors.Is(err, trace.ErrClosed) {
		s.fail(err)
	}
	if tell := s.manager.tap.Load(); tell != nil {
		(*tell)(body)
	}
	return seq, err
}
