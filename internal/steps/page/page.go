// Package page is one user's browser as steps see it: questions about it, actions on it, and a log of what it has done.
package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// maxShown is how many characters of a text a report shows.
const maxShown = 600

// A Page is a session that steps are run in. What its questions return is not redacted.
type Page struct {
	session.Page
	Session *session.Session
	App     traffic.App
	Log     *Log
	// Shared is true in a client's session, whose notes are the client's to read.
	Shared bool
	// Hovering is true if the last action was to put the pointer somewhere.
	Hovering bool
	// Recognized is when a step last found what it named on the page. The test means whatever had loaded by then.
	Recognized time.Time
	// Acted is when each action of the last acting step began.
	Acted []time.Time
	// ClockAhead is how far its time has been moved, and Downloads how many of its downloads have been noted.
	ClockAhead time.Duration
	Downloads  int
	// Inputs are what exact steps and replays have typed and chosen so far.
	Inputs []Input

	// pictured is true if the trace shows the page as the last action left it.
	pictured bool
}

// New returns the page of a session.
func New(s *session.Session, app traffic.App) *Page {
	return &Page{Page: s.Page(), Session: s, App: app, Log: &Log{page: s.Page(), app: app, reader: traffic.NewReader(app), whole: traffic.NewReader(app)}}
}

// BeginStep marks the start of an acting step, from which requests and downloads count.
func (p *Page) BeginStep() {
	p.Acted = nil
	p.Log.Step = p.Cursor()
}

// Named puts the names of secrets in the place of their values, in a text that is compared or recorded.
func (p *Page) Named(text string) string { return p.Session.Secrets().Exact().Redact(text) }

// Redact makes a text safe to show. It hides more than [Page.Named], and not the same in every run.
func (p *Page) Redact(text string) string { return p.Session.Secrets().Redact(text) }

// Shown makes a text fit for a report: it is redacted, and only then shortened.
func (p *Page) Shown(text string) string { return trace.Cap(p.Redact(text), maxShown) }

// Excerpt is the start of a text, redacted and on one line.
func (p *Page) Excerpt(text string) string { return verdict.Excerpt(p.Redact(text)) }

// TraceName is the name of the trace's folder.
func (p *Page) TraceName() string { return filepath.Base(p.Session.Dir()) }

// FrontOf returns the index of the tab in front, or -1.
func FrontOf(tabs []browser.Tab) int {
	return slices.IndexFunc(tabs, func(t browser.Tab) bool { return t.Front })
}

// Front returns the tab in front.
func (p *Page) Front(ctx context.Context) (browser.Tab, error) {
	tabs, err := p.Tabs(ctx)
	if i := FrontOf(tabs); i >= 0 {
		return tabs[i], err
	}
	return browser.Tab{}, cmp.Or(err, browser.ErrStale)
}

// Act runs actions one by one, each to the settled page.
func (p *Page) Act(ctx context.Context, all ...actions.Action) error {
	for _, action := range all {
		if err := p.act(ctx, action, session.Batch{}); err != nil {
			return err
		}
	}
	return nil
}

// ActUntil is [Page.Act] for a caller who knows what comes next: keys, or [Page.TakePicture].
func (p *Page) ActUntil(ctx context.Context, action actions.Action, until browser.Until) error {
	return p.act(ctx, action, session.Batch{Until: until})
}

// ActOn runs an action that presses an element. If the page has put something else there, nothing is pressed and it returns [browser.ErrMissed].
func (p *Page) ActOn(ctx context.Context, e browser.Element, action actions.Action) error {
	until := browser.Settled
	if action.Kind == actions.Click && !e.Editable {
		until = browser.BeforeLook // the step ends or presses again, and either takes a picture
	}
	return p.press(ctx, e, action, until)
}

func (p *Page) press(ctx context.Context, e browser.Element, action actions.Action, until browser.Until) error {
	err := p.act(ctx, action, session.Batch{On: &e, Until: until})
	if errors.Is(err, browser.ErrMissed) {
		return fmt.Errorf("%s: %w", e, err)
	}
	return err
}

// ClickOn is [Page.ActOn] for a plain click.
func (p *Page) ClickOn(ctx context.Context, e browser.Element) error {
	return p.ActOn(ctx, e, Click(*e.Point))
}

// ClickToType is [Page.ClickOn] for a field that gets keys next.
func (p *Page) ClickToType(ctx context.Context, e browser.Element) error {
	return p.press(ctx, e, Click(*e.Point), browser.BeforeKeys)
}

func (p *Page) act(ctx context.Context, action actions.Action, batch session.Batch) error {
	p.Hovering = action.Kind == actions.Move
	p.Acted = append(p.Acted, time.Now())
	p.Changed()
	batch.By, batch.Actions, batch.Blind = trace.ByTest, []actions.Action{action}, true
	outcome, err := p.Session.Act(ctx, batch)
	if err == nil && outcome.Failure != nil {
		return outcome.Failure.Err
	}
	return err
}

// Settle waits until the page has done with what it has just been told.
func (p *Page) Settle(ctx context.Context) error {
	wait := actions.Action{Kind: actions.Wait, Duration: time.Millisecond}
	_, err := p.Session.Act(ctx, session.Batch{By: trace.ByTest, Actions: []actions.Action{wait}, Blind: true})
	return err
}

// Changed notes that the trace's last picture is out of date.
func (p *Page) Changed() { p.pictured = false }

// Look takes a screenshot, which the trace gets too.
func (p *Page) Look(ctx context.Context) (session.Outcome, error) {
	p.pictured = true
	return p.Session.Act(ctx, session.Batch{By: trace.ByTest, Aside: p.Shared})
}

// TakePicture gives the trace a screenshot, unless it has one of the page as it is. Only a session that has ended is an error.
func (p *Page) TakePicture(ctx context.Context) error {
	if p.pictured {
		return nil
	}
	p.pictured = true
	if err := p.StartPicture(ctx); errors.Is(err, session.ErrEnded) {
		return err
	}
	return nil
}

// Picture names an image of the trace for a report.
func (p *Page) Picture(label, image string) verdict.Picture {
	return verdict.Picture{Label: label, Path: filepath.Join(p.TraceName(), trace.ImagesDir, image)}
}

// GoToStart loads the start page again. Requests count from there.
func (p *Page) GoToStart(ctx context.Context) error {
	p.BeginStep()
	return p.ActUntil(ctx, actions.Action{Kind: actions.Goto, URL: p.Session.URL()}, browser.BeforeLook)
}

// Park takes the pointer off whatever it rests on.
func (p *Page) Park(ctx context.Context) error { return p.Act(ctx, Move(actions.Point{})) }

// An Input is something that was typed or chosen.
type Input struct {
	Text string
	// Names are what its control is called.
	Names []string
	// Toggle marks a checkbox, which a request spells as it likes.
	Toggle bool
}

// AddInputs remembers what was typed or chosen, since a later do step's write may carry it.
func (p *Page) AddInputs(inputs ...Input) {
	for _, in := range inputs {
		in.Text = p.Named(in.Text)
		p.Inputs = append(p.Inputs, in)
	}
}

// NamesOf lists what a request may call a control.
func NamesOf(t browser.Target) []string {
	_, attribute, _ := strings.Cut(t.Hint, " ")
	return []string{attribute, t.Name, t.Label, t.TestID}
}
