package session

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session/control"
	"github.com/pillion-dev/pillion/internal/trace"
)

// MaxBatch is the most actions that one batch may hold.
const MaxBatch = 200

var errStale = errors.New("it was planned before somebody else used the browser, and was not run")

// A Batch is actions that run in order, up to the first that is invalid or fails.
type Batch struct {
	By      trace.Actor
	Actions []actions.Action
	// On is the element that the first action is to press, if any. See [browser.Window.Guard].
	On *browser.Element
	// Blind returns without a screenshot. The trace gets one as soon as the page is left alone.
	Blind bool
	// Until is how far the last action of a blind batch is waited for, by a caller who knows what comes next.
	Until browser.Until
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
//
// A pause or a take-over holds a model's or a test's next action, and others have the window meanwhile.
func (s *Session) Act(ctx context.Context, batch Batch) (Outcome, error) {
	if len(batch.Actions) > MaxBatch && batch.By != trace.ByModel {
		return Outcome{}, refuse(ErrInvalid, "the batch has %d actions: send at most %d at a time", len(batch.Actions), MaxBatch)
	}
	if batch.By == trace.ByCaller {
		if onlyLooks(batch.Actions) { // looking on is always allowed
			batch.Aside = batch.Aside || s.control.now().Working()
		} else if err := s.control.try((*control.State).AdmitCaller); err != nil {
			return Outcome{}, err
		}
	}
	run := batchRun{Batch: batch, actor: s.actor}
	for {
		err := s.actor.withWindow(ctx, func(*browser.Window) error { return run.proceed(ctx) })
		if err != nil || !run.held {
			return run.outcome, err
		}
		if err := s.control.awaitTurn(ctx, batch.By); err != nil {
			return Outcome{}, err
		}
	}
}

func onlyLooks(batch []actions.Action) bool {
	return !slices.ContainsFunc(batch, func(a actions.Action) bool { return a.Kind != actions.Screenshot })
}

// A batchRun is a batch under way.
type batchRun struct {
	Batch
	actor   *actor
	next    int
	held    bool // the next action must wait for its turn
	outcome Outcome
}

// proceed runs actions until the batch is over or is held.
func (r *batchRun) proceed(ctx context.Context) (err error) {
	defer r.actor.quiet.Reset(quietTime)
	var failure *Failure
	for ; r.next < len(r.Actions) && failure == nil; r.next++ {
		turn := r.actor.session.control.next(r.By)
		r.held = turn == control.Hold
		switch turn {
		case control.Hold:
			return nil
		case control.Stale:
			failure = &Failure{r.next, errStale}
		case control.Go:
			if failure, err = r.runNext(ctx); err != nil {
				return err
			}
		}
	}
	if !r.Blind {
		r.outcome, err = r.actor.look(ctx, r.Aside)
	}
	if err == nil && r.By == trace.ByModel {
		r.actor.saveState(ctx) // before the call counts as finished: a resume must not lose its cookies
	}
	r.outcome.Failure = failure
	return err
}

func (r *batchRun) runNext(ctx context.Context) (*Failure, error) {
	s, action, rest := r.actor.session, r.Actions[r.next], r.Actions[r.next+1:]
	err := r.guard(ctx, action)
	if err == nil {
		err = r.actor.perform(ctx, action, r.By, r.until(action, rest))
	}
	if err == nil && len(rest) > 0 && deservesPicture(action, rest[0]) {
		err = r.actor.glance(ctx)
	}
	if errors.Is(err, browser.ErrGone) {
		return nil, err
	}
	if over := cmp.Or(ctx.Err(), s.life.err()); over != nil {
		return nil, over
	}
	if err != nil {
		return &Failure{r.next, s.secrets.RedactError(err)}, nil
	}
	return nil, nil
}

func (r *batchRun) guard(ctx context.Context, action actions.Action) error {
	if at := pressPoint(action); r.On != nil && r.next == 0 && at != nil {
		return r.actor.session.window.Guard(ctx, *r.On, *at)
	}
	return nil
}

// until says how far an action is waited for, given those that follow it.
func (r *batchRun) until(action actions.Action, rest []actions.Action) browser.Until {
	switch {
	case r.By == trace.ByPerson && (r.actor.currentRecorder() == nil || action.Kind == actions.Move):
		return browser.Delivered
	case len(rest) > 0 && rest[0].Validate(r.actor.session.Display()) == nil:
		return browser.Before(rest[0])
	case len(rest) == 0 && r.Blind:
		return r.Until
	case len(rest) == 0:
		return browser.BeforeLook
	}
	return browser.Settled
}

// deservesPicture reports whether the trace should show the page between two actions of a batch.
func deservesPicture(action, next actions.Action) bool {
	halfDone := []actions.Kind{actions.Move, actions.MouseDown, actions.KeyDown, actions.KeyUp}
	return !slices.Contains(halfDone, action.Kind) && next.Kind != actions.Screenshot && next.Kind != actions.Wait
}
