package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/chromepool"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A Session is one browser context with its trace, its task and who is in control. It is safe for concurrent use.
type Session struct {
	manager         *Manager
	url             string
	remote          bool
	redactDownloads bool
	app             origin.App // where secrets may go
	settings        browser.Settings
	limits          Limits
	secrets         *secret.Set
	chrome          chromepool.Lease
	window          *browser.Window // nil without a browser

	life      *lifetime
	watch     *secretWatch
	trace     *tracer
	control   *controller
	actor     *actor
	tasks     *taskRunner
	approvals *approvals
	feeds     *feeds
	resume    *resumeFile
}

// newSession checks the options, and starts nothing.
func (m *Manager) newSession(o Options) (*Session, error) {
	c := m.config
	s := &Session{manager: m, remote: o.Remote, settings: m.settings(o), limits: m.Limits(), feeds: newFeeds()}
	s.redactDownloads = o.RedactDownloads
	if address := cmp.Or(o.URL, c.URL); address != "" {
		start, err := actions.ParseURL(address)
		if err != nil {
			return nil, err
		}
		s.url = start.String()
	}
	s.app = origin.App{Start: s.url, Origins: c.Origins}
	if o.Remote {
		s.app.Start = c.URL
	}
	if len(s.settings.AllowHosts) > 0 { // an empty list allows all
		s.settings.AllowHosts = slices.Concat(s.settings.AllowHosts, s.app.HostPorts())
	}
	var err error
	if s.secrets, err = chooseSecrets(c.Secrets, o.Secrets); err != nil {
		return nil, err
	}
	s.secrets.HideURLPassword(s.url)

	s.life = newLifetime(s.secrets)
	s.watch = newSecretWatch(s.secrets)
	s.trace = &tracer{life: s.life, tap: &m.tap}
	s.control = newController(s.life, s.trace)
	s.actor = newActor(s)
	s.tasks = &taskRunner{session: s}
	s.approvals = newApprovals(cmp.Or(o.Approvals, m.approvals()), c.Approver, s.control, s.trace)
	return s, cmp.Or(s.settings.Validate(), m.approvals().permits(o))
}

func chooseSecrets(all *secret.Set, names []string) (*secret.Set, error) {
	offered := all.Names()
	if names == nil {
		names = offered
	}
	for _, name := range names {
		if !slices.Contains(offered, name) {
			list := cmp.Or(strings.Join(offered, ", "), "none")
			return nil, fmt.Errorf("the secret %.60q is not on offer (there are: %s): start pillion with --secret", name, list)
		}
	}
	return all.Only(names), nil
}

// start opens the trace and the window.
func (s *Session) start(ctx context.Context, o Options) (err error) {
	config := s.manager.config
	first := trace.SessionStarted{
		Name: o.Name, Source: o.Source, URL: s.url, Display: s.settings.Display, Secrets: s.secrets.Names(), Notice: config.Notice,
	}
	if !o.NoBrowser {
		if s.chrome, err = s.manager.leaseChrome(ctx); err != nil {
			return err
		}
		first.Browser = s.chrome.Version()
	}
	if from := o.Resume; from != nil {
		s.url, s.settings.State = cmp.Or(from.URL, s.url), cmp.Or(from.State, s.settings.State)
		s.tasks.restore(from)
		s.trace.Writer, err = trace.Reopen(from.Dir, s.secrets)
	} else {
		s.trace.Writer, err = trace.Create(config.Store.Root(), first, s.secrets)
	}
	if err != nil {
		return err
	}
	s.resume = newResumeFile(s, o)
	config.Store.Track(s.trace.Writer)
	if o.NoBrowser {
		return nil
	}
	s.watch.readState(s.settings.State)
	s.settings.Observe, s.settings.Secrets = newObserver(s).observe, s.secrets.Values
	s.settings.AppHosts = slices.Concat(s.app.HostPorts(), origin.App{Start: s.url}.HostPorts())
	s.settings.FileName = s.secrets.Exact().Redact
	s.settings.Downloads = filepath.Join(s.Dir(), trace.DownloadsDir)
	if s.window, err = s.chrome.Open(ctx, s.settings); err != nil {
		s.Record(trace.SessionEnded{Error: err.Error()})
		return errors.Join(Mark(ErrNoChrome, err), s.trace.Close())
	}
	return nil
}

// StartHint says what to do when [Session.OpenApp] cannot reach the app.
const StartHint = "Start the app, or give --start with the command that does. If it runs elsewhere, correct --url; if it is slow to start, raise --app-wait"

// OpenApp goes to the start URL, if there is one. An app that is down gives [browser.ErrUnreachable].
func (s *Session) OpenApp(ctx context.Context) error {
	if s.url == "" || s.window == nil {
		return nil
	}
	open := actions.Action{Kind: actions.Goto, URL: s.url}
	outcome, err := s.Act(ctx, Batch{By: trace.ByPillion, Actions: []actions.Action{open}, Blind: true, Until: browser.BeforeLook})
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
func (s *Session) Trace() *trace.Writer { return s.trace.Writer }

// URL is where the session started.
func (s *Session) URL() string { return s.url }

// Display is the size of its screenshots.
func (s *Session) Display() actions.Size { return s.settings.Display }

// Secrets are the session's own. What is added is filled in, redacted and masked from then on.
func (s *Session) Secrets() *secret.Set { return s.secrets }

// Record appends an event and returns its number. If the trace cannot be written the session ends, and the number is 0.
func (s *Session) Record(body trace.Body) int { return s.trace.add(body) }
