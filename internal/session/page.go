package session

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session/control"
	"github.com/pillion-dev/pillion/internal/trace"
)

// Page answers questions about a session's page, between actions. Its errors are redacted. Its
// answers are not, so that they can be compared: redact them before they are shown or stored.
type Page struct {
	session *Session
	locked  bool // the caller is a [Recorder], inside an action that already has the window
}

// Page returns the session's page.
func (s *Session) Page() Page { return Page{session: s} }

// query runs a call that leaves the page as it is. Use [Page.change] for any other.
func query[T any](ctx context.Context, p Page, ask func(*browser.Window) (T, error)) (answer T, err error) {
	if p.locked {
		answer, err = ask(p.session.window)
		return answer, p.session.secrets.RedactError(err)
	}
	err = p.session.actor.withWindow(ctx, func(window *browser.Window) error {
		answer, err = ask(window)
		return err
	})
	return answer, err
}

// HasDialog reports whether a dialog of the browser's keeps the page from being read.
func (p Page) HasDialog() bool { return p.session.window != nil && p.session.window.HasDialog() }

// Find returns the elements that fit a query.
func (p Page) Find(ctx context.Context, q browser.Query) ([]browser.Element, error) {
	return query(ctx, p, func(w *browser.Window) ([]browser.Element, error) { return w.Find(ctx, q) })
}

// Locate returns the elements that fit a recorded target.
func (p Page) Locate(ctx context.Context, target browser.Target) ([]browser.Element, error) {
	return query(ctx, p, func(w *browser.Window) ([]browser.Element, error) { return w.Locate(ctx, target) })
}

// Describe returns the element at a point.
func (p Page) Describe(ctx context.Context, at actions.Point) (browser.Element, error) {
	return query(ctx, p, func(w *browser.Window) (browser.Element, error) { return w.Describe(ctx, at) })
}

// Focused returns the element that has the focus.
func (p Page) Focused(ctx context.Context) (browser.Element, error) {
	return query(ctx, p, func(w *browser.Window) (browser.Element, error) { return w.Focused(ctx) })
}

// Text returns the text that is drawn, in view or not.
func (p Page) Text(ctx context.Context) (string, error) {
	return query(ctx, p, func(w *browser.Window) (string, error) { return w.Text(ctx) })
}

// BlocksWith is [browser.Window.BlocksWith].
func (p Page) BlocksWith(ctx context.Context, words string) ([]string, error) {
	return query(ctx, p, func(w *browser.Window) ([]string, error) { return w.BlocksWith(ctx, words) })
}

// Loads is [browser.Window.Loads].
func (p Page) Loads(ctx context.Context) ([]browser.Load, error) {
	return query(ctx, p, func(w *browser.Window) ([]browser.Load, error) { return w.Loads(ctx) })
}

// Outline lists the page's text and controls.
func (p Page) Outline(ctx context.Context) (string, error) {
	return query(ctx, p, func(w *browser.Window) (string, error) { return w.Outline(ctx) })
}

// OutlineLines is the whole outline, a line at a time.
func (p Page) OutlineLines(ctx context.Context) ([]browser.OutlineLine, error) {
	return query(ctx, p, func(w *browser.Window) ([]browser.OutlineLine, error) { return w.OutlineLines(ctx) })
}

// Tabs lists the open tabs.
func (p Page) Tabs(ctx context.Context) ([]browser.Tab, error) {
	return query(ctx, p, func(w *browser.Window) ([]browser.Tab, error) { return w.Tabs(ctx) })
}

// State returns the cookies and storage.
func (p Page) State(ctx context.Context) (*browser.StorageState, error) {
	return query(ctx, p, func(w *browser.Window) (*browser.StorageState, error) { return w.State(ctx) })
}

// Transport sends requests under the session's network rules.
func (p Page) Transport(ctx context.Context) (http.RoundTripper, error) {
	return query(ctx, p, func(w *browser.Window) (http.RoundTripper, error) { return w.Transport(), nil })
}

// StartPicture has the trace get a screenshot of the page as it is, and does not wait for it.
func (p Page) StartPicture(ctx context.Context) error {
	a := p.session.actor
	return a.withWindow(ctx, func(*browser.Window) error { return a.startPicture(ctx) })
}

// DropNotes forgets the notes that nobody has read. The trace has them all.
func (p Page) DropNotes(ctx context.Context) error {
	a := p.session.actor
	return a.withWindow(ctx, func(*browser.Window) error {
		a.finishPicture(ctx)
		a.unread = nil
		return nil
	})
}

// Reach scrolls an element to where a click would reach it, and returns it as it is then.
// The trace gets a scroll action if the element moved.
func (p Page) Reach(ctx context.Context, e browser.Element) (browser.Element, error) {
	if !p.locked {
		if err := p.session.AwaitTurn(ctx); err != nil {
			return browser.Element{}, err
		}
	}
	begin := time.Now()
	return query(ctx, p, func(w *browser.Window) (browser.Element, error) {
		p.session.actor.finishPicture(ctx)
		reached, err := w.Reach(ctx, e)
		if err == nil && reached.Box != e.Box {
			p.session.actor.recordScroll(reached, begin)
		}
		return reached, err
	})
}

func (a *actor) recordScroll(to browser.Element, begin time.Time) {
	label := "scroll into view"
	if to.Name != "" {
		label = fmt.Sprintf("scroll to %q", to.Name)
	}
	scroll := actions.Action{Kind: actions.Scroll, At: to.Point}
	seq := a.session.Record(trace.ActionStarted{Action: scroll, Label: label, By: trace.ByTest})
	a.session.Record(trace.ActionEnded{Start: seq, Duration: trace.Since(begin)})
	a.scrolled = true
	a.wantPicture()
}

// change runs a call that changes the page and is no [actions.Action], such as a test's script.
// It waits out a pause, and the trace shows it under its label.
func (p Page) change(ctx context.Context, label string, do func(*browser.Window) error) error {
	a := p.session.actor
	err := p.session.control.await(ctx, func(state *control.State) bool { return state.Next(trace.ByTest) == control.Go })
	if err != nil {
		return err
	}
	return a.withWindow(ctx, func(window *browser.Window) error {
		defer a.wantPicture()
		started := trace.ActionStarted{Action: actions.Action{Kind: actions.Wait}, Label: label, By: trace.ByTest}
		return a.traced(ctx, started, func() (browser.Settling, error) {
			a.pageChanges()
			return browser.Settling{}, do(window)
		})
	})
}
