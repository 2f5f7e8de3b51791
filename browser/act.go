package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pillion-dev/pillion/actions"
)

// Until says how long [Window.Do] waits once the input is delivered.
type Until int

const (
	// Settled waits for all the work that the action started.
	Settled Until = iota
	// Delivered does not wait. It suits a person who is watching live.
	Delivered
	// beforeKeys does not wait for images and fonts, which cannot change where keys go.
	beforeKeys
	// beforeWait is Settled, and lets the wait that follows count this action's change as its own.
	beforeWait
	// aBlink waits only for a frame and the shortest timers, as between two keys.
	aBlink
	// aRest also waits for short animations and long-press timers, as within a drag.
	aRest
)

// longestBrief is the longest timer or animation, in milliseconds, that a wait in the middle of an action is for.
var longestBrief = map[Until]int{aBlink: 100, aRest: 400}

// Before says how far an action must settle for the next one of its batch to work.
func Before(next actions.Action) Until {
	switch {
	case next.Kind.Keyed():
		return beforeKeys
	case next.Kind == actions.Wait:
		return beforeWait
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
	return w.do(ctx, a, until, nil)
}

// TypeSecret types text into frames whose origin is allowed. It checks before
// every character, and stops with an error if the focus is anywhere else.
func (w *Window) TypeSecret(ctx context.Context, text string, allowed func(origin string) bool, until Until) (Settling, error) {
	return w.do(ctx, actions.Action{Kind: actions.Type, Text: text}, until, allowed)
}

func (w *Window) do(ctx context.Context, a actions.Action, until Until, allowed func(string) bool) (Settling, error) {
	if err := a.Validate(w.settings.Display); err != nil {
		return Settling{}, err
	}
	if err := w.takeTurn(ctx); err != nil {
		return Settling{}, err
	}
	defer w.endTurn()

	s := &settler{w: w, until: until}
	err := s.begin(ctx, a.Kind)
	if err == nil {
		err = unlessInterrupted(w.act(ctx, s, a, allowed))
	}
	if err == nil && a.Kind != actions.Wait {
		err = s.settle(ctx, a.Kind)
	}
	w.carried = err == nil && (until == beforeKeys || until == beforeWait)
	if errors.Is(err, errFrozen) {
		err = cmp.Or(w.mend(ctx), err)
	}
	if until != Delivered {
		w.update(w.reportUnfinished)
		w.flush(ctx)
	}
	return s.Settling, cmp.Or(w.gone(), err)
}

func (w *Window) act(ctx context.Context, s *settler, a actions.Action, allowed func(string) bool) error {
	switch a.Kind {
	case actions.Screenshot:
		return nil
	case actions.Wait:
		return s.wait(ctx, cmp.Or(a.Duration, defaultWait))
	case actions.Type:
		return w.typeText(ctx, a.Text, allowed)
	default:
		return w.deliver(ctx, a, func(t *tab) error { return w.input(ctx, t, a) })
	}
}

// input sends an action to a tab, or to the overlay.
func (w *Window) input(ctx context.Context, t *tab, a actions.Action) error {
	keys, _ := actions.ParseKeys(a.Keys) // validated already
	switch a.Kind {
	case actions.Goto:
		return w.goTo(ctx, t, a.URL)
	case actions.Keypress:
		return w.keypress(ctx, t, keys)
	case actions.KeyDown:
		return w.keysDown(ctx, t, keys)
	case actions.KeyUp:
		return w.awaitInput(ctx, t, w.keyboard.releaseAll(t, keys))
	case actions.HoldKey:
		return w.holding(ctx, t, keys, func() error { return w.repeatKey(ctx, t, keys[len(keys)-1], cmp.Or(a.Duration, time.Second)) })
	default:
		return w.holding(ctx, t, keys, func() error { return w.point(ctx, t, a) })
	}
}

// deliver works out whether the page or a popup over it takes an action, has send give it the input, and acts on a popup's answer.
func (w *Window) deliver(ctx context.Context, a actions.Action, send func(*tab) error) error {
	p, err := w.present(ctx)
	if err != nil {
		return err
	}
	if p != nil {
		switch p.route(a, w.mouse) {
		case toPopup:
			return w.toPopup(ctx, p, send)
		case refuse:
			return fmt.Errorf("a dialog is open: answer it before going to %s", cut(a.URL, maxNoteURL))
		case closeOnly:
			return w.answer(ctx, p, outcome{Closed: true})
		case closeAndPass:
			if err := w.answer(ctx, p, outcome{Closed: true}); err != nil {
				return err
			}
		case pass:
		}
	}
	t, err := w.frontTab(ctx)
	if err != nil {
		return err
	}
	return send(t)
}
