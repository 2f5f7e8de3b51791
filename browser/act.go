package browser

import (
	"cmp"
	"context"
	"errors"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/input"
	"github.com/pillion-dev/pillion/browser/internal/settle"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

type (
	// Until says how long [Window.Do] waits once the input is delivered.
	Until = settle.Until
	// Settling says what an action was waited for.
	Settling = settle.Report
	// A Wait is one thing that was waited for.
	Wait = settle.Wait
	// Focus says where typed text would go.
	Focus = input.Focus
)

const (
	// Settled waits for all the work that the action started.
	Settled = settle.Settled
	// BeforeLook is Settled for a caller who looks next, and makes that look quicker.
	BeforeLook = settle.BeforeLook
	// BeforeKeys is Settled for a caller who presses keys next. It leaves to them what cannot change where they go.
	BeforeKeys = settle.BeforeKeys
	// Delivered does not wait. It suits a person who is watching live.
	Delivered = settle.Delivered
)

// Before says how far an action must settle for the next one of its batch to work.
func Before(next actions.Action) Until {
	switch {
	case next.Kind.Keyed():
		return BeforeKeys
	case next.Kind == actions.Wait:
		return settle.BeforeWait
	default:
		return Settled
	}
}

// Do carries out an action and waits for the work that it started: navigations,
// requests, short timers, animations, images and fonts, in every frame.
//
// An error that is not [ErrGone] or the context's leaves the window usable, and
// is worded for the model or person who asked for the action.
func (w *Window) Do(ctx context.Context, a actions.Action, until Until) (Settling, error) {
	return w.do(ctx, a, until, func() error { return w.input.Do(ctx, a) })
}

// DoForModel is Do for an action that a model chose. A URL that it opens or types into the address bar
// cannot lead to a loopback or private address, unless that is among [Settings.AppHosts] or [Settings.AllowHosts].
func (w *Window) DoForModel(ctx context.Context, a actions.Action, until Until) (Settling, error) {
	return w.do(ctx, a, until, func() error {
		w.navigator.Confined = true
		defer func() { w.navigator.Confined = false }()
		return w.input.Do(ctx, a)
	})
}

// TypeSecret types text into frames whose origin is allowed. It checks before
// every character, and stops with an error if the focus is anywhere else.
func (w *Window) TypeSecret(ctx context.Context, text string, allowed func(origin string) bool, until Until) (Settling, error) {
	a := actions.Action{Kind: actions.Type, Text: text}
	return w.do(ctx, a, until, func() error { return w.input.Type(ctx, text, allowed) })
}

// do has act carry out an action, in its turn, and waits for its work.
func (w *Window) do(ctx context.Context, a actions.Action, until Until, act func() error) (Settling, error) {
	if err := a.Validate(w.settings.Display); err != nil {
		return Settling{}, err
	}
	return inTurn(ctx, w, func(ctx context.Context) (Settling, error) {
		if until == BeforeLook {
			w.cast.Pause()
		}
		settling, err := w.settler.Do(ctx, a, until, act)
		if errors.Is(err, targets.ErrFrozen) {
			err = cmp.Or(w.navigator.Recover(ctx), err)
		}
		if err == nil && settling.Missed {
			err = ErrMissed
		}
		if until != Delivered {
			w.flush(ctx)
		}
		return settling, cmp.Or(w.tree.Waiter.Gone(), err)
	})
}

// Focus says where typed text would go now.
func (w *Window) Focus(ctx context.Context) (Focus, error) {
	caret, err := inTurn(ctx, w, w.input.Caret)
	return caret.Focus, targets.UnlessInterrupted(err)
}
