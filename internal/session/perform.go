package session

import (
	"context"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
)

// describeTimeout bounds naming an action's target for the trace. The action does not depend on it.
const describeTimeout = time.Second

// perform validates one action and runs it between its two events. The caller has the window.
func (a *actor) perform(ctx context.Context, action actions.Action, by trace.Actor, until browser.Until) error {
	s := a.session
	invalid := action.Validate(s.Display())
	if invalid == nil && action.Kind == actions.Screenshot {
		_, err := s.window.Do(ctx, action, until)
		return err
	}
	s.secrets.HideURLPassword(action.URL)
	started := trace.ActionStarted{Action: action, Label: action.String(), By: by}
	var edit passwordEdit
	if by == trace.ByPerson {
		edit = a.passwords.before(ctx, s.window, action)
	} else {
		a.passwords.learn(ctx, s.window, action)
	}
	if edit.hidden {
		started.Action, started.Label, started.Hidden = actions.Action{Kind: actions.Type}, "type a password", true
	}
	if invalid != nil {
		return a.traced(ctx, started, func() (browser.Settling, error) { return browser.Settling{}, invalid })
	}
	if target, ok := a.aim(ctx, action, by); ok {
		started.Target = targetOf(target)
	}

	recorder, page := a.currentRecorder(), Page{session: s, locked: true}
	recorded := Action{Action: secret.RedactValue(s.secrets.Exact(), started.Action), By: by, Hidden: started.Hidden}
	if recorder != nil {
		recorder.BeforeAction(ctx, page, recorded)
	}
	err := a.traced(ctx, started, func() (settling browser.Settling, err error) {
		a.pageChanges()
		if !edit.read {
			return a.deliver(ctx, action, by, until)
		}
		edit.secret = a.passwords.read(ctx, s.window, func() { settling, err = a.deliver(ctx, action, by, browser.Delivered) })
		if err != nil || until == browser.Delivered {
			return settling, err
		}
		return s.window.Do(ctx, actions.Action{Kind: actions.Screenshot}, until)
	})
	if err == nil && by == trace.ByPerson {
		a.person.track(action)
	}
	if edit.hidden {
		recorded.Secret = edit.secret
	}
	if recorder != nil {
		recorder.AfterAction(ctx, page, recorded, s.secrets.RedactError(err))
	}
	return err
}

// pageChanges notes that what is known of the page is about to be out of date.
func (a *actor) pageChanges() {
	a.pictureDue.Store(true)
	a.stateDue = a.session.resume.inUse()
	a.ageNotes()
}

// traced calls do between an action's two events.
func (a *actor) traced(ctx context.Context, started trace.ActionStarted, do func() (browser.Settling, error)) error {
	a.finishPicture(ctx)
	seq, err := a.session.trace.record(started)
	if err != nil {
		return err
	}
	begin := time.Now()
	settling, err := do()
	ended := trace.ActionEnded{Start: seq, Duration: trace.Since(begin), Settle: trace.Millis(settling.Duration), Capped: settling.Capped}
	for _, wait := range settling.Waited {
		a.session.watch.readText(wait.Detail)
		ended.Waited = append(ended.Waited, trace.Wait{Kind: wait.Kind, Detail: wait.Detail, Duration: trace.Millis(wait.Duration)})
	}
	if err != nil {
		ended.Error = err.Error()
	}
	a.session.trace.add(ended)
	return err
}

// aim returns the element that a press is aimed at, if it can be named.
//
// The dashboard marks a press on the screenshot before it, and a test's actions are blind. So the trace first gets
// the page as it is now, unless the test is only going from one text field to the next.
func (a *actor) aim(ctx context.Context, action actions.Action, by trace.Actor) (element browser.Element, ok bool) {
	at := pressPoint(action)
	if at == nil {
		return element, false
	}
	describing, cancel := context.WithTimeout(ctx, describeTimeout)
	defer cancel()
	element, err := a.session.window.Describe(describing, *at)
	if err != nil {
		return element, false
	}
	if by == trace.ByTest && a.pictureDue.Load() && (a.scrolled || !element.Editable) {
		_ = a.startPicture(ctx) // the action will find that the browser is gone
	}
	return element, true
}

func pressPoint(action actions.Action) *actions.Point {
	switch action.Kind {
	case actions.Click, actions.DoubleClick, actions.TripleClick, actions.MouseDown:
		return action.At
	case actions.Drag:
		return &action.Path[0]
	default:
		return nil
	}
}

func targetOf(e browser.Element) *trace.Target {
	return &trace.Target{
		Role: e.Role, Name: e.Name, Label: e.Label, TestID: e.TestID, Context: strings.Join(e.Target.Row, " · "),
		Box: &trace.Box{X: e.Box.Min.X, Y: e.Box.Min.Y, Width: e.Box.Dx(), Height: e.Box.Dy()},
	}
}
