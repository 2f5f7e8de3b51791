package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	// MaxBatch is the most actions that one batch may hold.
	MaxBatch        = 200
	maxUnread       = 50
	describeTimeout = time.Second
)

// A Batch is actions that run in order, up to the first that is invalid or fails.
type Batch struct {
	By      trace.Actor
	Actions []actions.Action
	// Blind returns without a screenshot. The trace gets one as soon as the page is left alone.
	Blind bool
	// Aside leaves the notes unread, for whoever drives the session.
	Aside bool
}

// An Outcome is what came of a batch. Its text is redacted.
type Outcome struct {
	browser.View
	Image   string // the screenshot's name in the trace
	Failure *Failure
}

// A Failure names the action that ended its batch.
type Failure struct {
	Index int
	Err   error
}

// Act runs a batch and looks at the settled page; an empty batch only looks. An error means
// that the batch could not be tried or finished at all. A failed action is in the outcome.
func (s *Session) Act(ctx context.Context, batch Batch) (outcome Outcome, err error) {
	if len(batch.Actions) > MaxBatch && batch.By != trace.ByModel {
		return outcome, refuse(ErrInvalid, "the batch has %d actions: send at most %d at a time", len(batch.Actions), MaxBatch)
	}
	onlooker, err := s.admit(batch)
	if err != nil {
		return outcome, err
	}
	err = s.Inspect(ctx, func(*browser.Window) error {
		failure, err := s.runBatch(ctx, batch)
		if err == nil && !batch.Blind {
			outcome, err = s.look(ctx, batch.Aside || onlooker)
		}
		if err == nil && s.saveDue && batch.By == trace.ByModel {
			s.saveState(ctx) // before the call counts as finished: a resume must not lose its cookies
		}
		outcome.Failure = failure
		s.chores.Reset(choreDelay)
		return err
	})
	return outcome, err
}

// Inspect lends the window, with nobody else acting, for queries such as Find and Outline.
// What they return is not redacted. Actions go through [Session.Act].
func (s *Session) Inspect(ctx context.Context, query func(*browser.Window) error) (err error) {
	if s.window == nil {
		return refuse(ErrConflict, "a simulated session has no browser")
	}
	if err := s.acting.take(ctx); err != nil {
		return err
	}
	defer func() {
		if !errors.Is(err, errTurnLost) {
			s.acting.release()
		}
	}()
	if err := s.ended(); err != nil {
		return err
	}
	defer s.touch()
	err = query(s.window)
	if errors.Is(err, browser.ErrGone) {
		s.fail(err)
		return s.ended()
	}
	return s.secrets.RedactError(err)
}

// A Witness looks at the page just before an action, and returns what the action's event keeps as its Aim.
type Witness = func(ctx context.Context, w *browser.Window, a actions.Action, by trace.Actor) json.RawMessage

// Witness sets the session's witness, or with nil removes it. While there is one, a person's
// actions are waited for like any other's, so that their effects can be told from the background.
func (s *Session) Witness(witness Witness) {
	if witness == nil {
		s.witness.Store(nil)
	} else {
		s.witness.Store(&witness)
	}
}

func (s *Session) runBatch(ctx context.Context, batch Batch) (*Failure, error) {
	for i, action := range batch.Actions {
		stale, err := s.awaitGo(ctx, batch.By)
		if err != nil {
			return nil, err
		}
		if stale {
			return &Failure{i, errors.New("it was planned before somebody else used the browser, and was not run")}, nil
		}
		until, rest := browser.Settled, batch.Actions[i+1:]
		if batch.By == trace.ByPerson && (s.witness.Load() == nil && s.currentRecorder() == nil || action.Kind == actions.Move) {
			until = browser.Delivered
		} else if len(rest) > 0 && rest[0].Validate(s.Display()) == nil {
			until = browser.Before(rest[0])
		}
		err = s.perform(ctx, action, batch.By, until)
		if err == nil && len(rest) > 0 && deservesPicture(action, rest[0]) {
			err = s.glance(ctx)
		}
		switch {
		case errors.Is(err, browser.ErrGone):
			return nil, err
		case ctx.Err() != nil || s.ended() != nil:
			return nil, cmp.Or(ctx.Err(), s.ended())
		case err != nil:
			return &Failure{i, s.secrets.RedactError(err)}, nil
		}
	}
	return nil, nil
}

// deservesPicture reports whether the trace should show the page between two actions of a batch.
func deservesPicture(action, next actions.Action) bool {
	halfDone := []actions.Kind{actions.Move, actions.MouseDown, actions.KeyDown, actions.KeyUp}
	return !slices.Contains(halfDone, action.Kind) && next.Kind != actions.Screenshot && next.Kind != actions.Wait
}

// perform validates one action and runs it between its two events.
func (s *Session) perform(ctx context.Context, action actions.Action, by trace.Actor, until browser.Until) error {
	err := action.Validate(s.Display())
	if err == nil && action.Kind == actions.Screenshot {
		_, err = s.window.Do(ctx, action, until)
		return err
	}
	s.secrets.HideURLPassword(action.URL)
	started := trace.ActionStarted{Action: action, Label: action.String(), By: by}
	if err == nil {
		started.Target = s.target(ctx, action)
		if witness := s.witness.Load(); witness != nil {
			started.Aim = (*witness)(ctx, s.window, action, by)
		}
	}
	if by == trace.ByPerson {
		s.guardPassword(ctx, &started)
	}
	recorder := s.currentRecorder()
	if err != nil {
		recorder = nil
	}
	recorded := Action{Action: secret.RedactValue(s.secrets, started.Action), By: by, Hidden: started.Hidden}
	if recorder != nil {
		recorder.BeforeAction(ctx, Page{session: s, locked: true}, recorded)
	}
	seq, traceErr := s.record(started)
	if traceErr != nil {
		return traceErr
	}
	var settling browser.Settling
	begin := time.Now()
	if err == nil {
		s.lookDue, s.saveDue = true, s.resume.inUse()
		s.ageNotes()
		settling, err = s.deliver(ctx, action, until)
	}
	ended := trace.ActionEnded{Start: seq, Duration: trace.Since(begin), Settle: trace.Millis(settling.Duration), Capped: settling.Capped}
	for _, wait := range settling.Waited {
		ended.Waited = append(ended.Waited, trace.Wait{Kind: wait.Kind, Detail: wait.Detail, Duration: trace.Millis(wait.Duration)})
	}
	if err != nil {
		ended.Error = err.Error()
	}
	s.Record(ended)
	if recorder != nil {
		if recorded.Hidden {
			recorded.Secret = s.secrets.PlaceholderOf(string(s.password))
		}
		recorder.AfterAction(recorded, s.secrets.RedactError(err))
	}
	return err
}

// deliver fills in secrets at the last moment, and only for the origins that may have them.
func (s *Session) deliver(ctx context.Context, action actions.Action, until browser.Until) (browser.Settling, error) {
	switch action.Kind {
	case actions.Type:
		if text, used := s.secrets.Fill(action.Text, nil); len(used) > 0 {
			if focus, err := s.window.Focus(ctx); err != nil || !s.app.mayHave(used, focus.Origin) {
				return browser.Settling{}, cmp.Or(err, s.app.refusal(used, focus.Origin))
			}
			return s.window.TypeSecret(ctx, text, func(origin string) bool { return s.app.mayHave(used, origin) }, until)
		}
	case actions.Goto:
		address, _ := s.secrets.Fill(action.URL, escapeForURL) // a secret may be part of the host
		var err error
		if action.URL, err = s.FillFor(OriginOf(address), action.URL, escapeForURL); err != nil {
			return browser.Settling{}, err
		}
	default:
	}
	return s.window.Do(ctx, action, until)
}

// FillFor fills in the secrets of a text that goes to an origin, or refuses if one of them may not go there.
func (s *Session) FillFor(origin, text string, escape func(string) string) (string, error) {
	filled, used := s.secrets.Fill(text, escape)
	if !s.app.mayHave(used, origin) {
		return "", s.secrets.RedactError(s.app.refusal(used, origin))
	}
	return filled, nil
}

func escapeForURL(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

// target names the element that a press is aimed at. The action does not depend on it.
func (s *Session) target(ctx context.Context, action actions.Action) *trace.Target {
	at := action.At
	switch action.Kind {
	case actions.Click, actions.DoubleClick, actions.TripleClick, actions.MouseDown:
	case actions.Drag:
		at = &action.Path[0]
	default:
		return nil
	}
	if at == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, describeTimeout)
	defer cancel()
	element, err := s.window.Describe(ctx, *at)
	if err != nil {
		return nil
	}
	return targetOf(element)
}

func targetOf(e browser.Element) *trace.Target {
	return &trace.Target{
		Role: e.Role, Name: e.Name, Label: e.Label, TestID: e.TestID, Context: strings.Join(e.Target.Row, " · "),
		Box: &trace.Box{X: e.Box.Min.X, Y: e.Box.Min.Y, Width: e.Box.Dx(), Height: e.Box.Dy()},
	}
}

func onlyLooks(batch []actions.Action) bool {
	return !slices.ContainsFunc(batch, func(a actions.Action) bool { return a.Kind != actions.Screenshot })
}
