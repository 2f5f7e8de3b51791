package drive

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

const (
	// looksBeforeUncovering gives a cover the chance to go by itself.
	looksBeforeUncovering = 3
	// maxStartUp bounds the wait for the timers of a page's load, which is no part of a step's timeout.
	maxStartUp = 3 * time.Second
)

// Reach scrolls to an element, unless a click would reach it already.
func (d Driver) Reach(ctx context.Context, e browser.Element) (browser.Element, error) {
	if e.Point != nil && e.CoveredBy == "" {
		return e, nil
	}
	return d.Page.Reach(ctx, e)
}

// Await waits until there is one match that a click would reach, and scrolls to it.
func (d Driver) Await(ctx context.Context, s Search) (browser.Element, error) {
	e, err := d.awaitUsable(ctx, s)
	if err != nil || !e.StartingUp {
		return e, err
	}
	// A click before the page has attached its handlers would be lost.
	err = verdict.Retry(ctx, maxStartUp, func() error {
		found, err := d.Page.Find(ctx, browser.Query{CSS: "html", Hidden: true})
		for _, root := range found {
			if root.StartingUp {
				return verdict.Errorf("the page is still starting")
			}
		}
		return err
	})
	if _, late := errors.AsType[*verdict.Error](err); err != nil && !late {
		return e, err
	}
	return d.awaitUsable(ctx, s)
}

func (d Driver) awaitUsable(ctx context.Context, s Search) (browser.Element, error) {
	w := &wait{Driver: d, search: s}
	err := d.Retry(ctx, func() error {
		if err := d.Page.Session.AwaitTurn(ctx); err != nil {
			return err
		}
		err := w.look(ctx)
		if verdict.IsNoTarget(err) && s.Meanwhile != nil {
			return cmp.Or(s.Meanwhile(ctx), err)
		}
		return err
	})
	return w.found, err
}

// A wait is what has been seen so far of a step's target.
type wait struct {
	Driver
	search         Search
	found          browser.Element
	lastBox        image.Rectangle
	looks, covered int
}

// look returns why the target cannot be used yet.
func (w *wait) look(ctx context.Context) error {
	w.looks++
	e, err := w.search.One(ctx)
	if err == nil {
		e, err = w.Reach(ctx, e)
	}
	if err != nil {
		return err
	}
	// What turns up while the step waits was not part of any settling, and may still be sliding in.
	moving := w.looks > 1 && e.Box != w.lastBox
	w.found, w.lastBox = e, e.Box
	switch {
	case !e.Enabled && !w.search.AnyState:
		return verdict.NoTargetf("%s is disabled", e).ButPresent()
	case e.IgnoresPointer && !w.search.AnyState:
		return verdict.NoTargetf("%s takes no clicks: its style has pointer-events: none", e).ButPresent()
	case !e.Visible || e.Point == nil:
		return verdict.NoTargetf("%s cannot be scrolled into view", e)
	case e.CoveredBy != "" && !e.IgnoresPointer:
		failure := verdict.NoTargetf("%s is covered by %s", e, e.CoveredBy).WithHint("close that in an earlier step")
		if w.covered++; w.covered == looksBeforeUncovering && !e.Popup {
			return cmp.Or(w.uncover(ctx), error(failure.ButPresent()))
		}
		return failure.ButPresent()
	case moving:
		return verdict.Errorf("%s keeps moving", e)
	}
	return nil
}

// uncover closes what earlier steps have left open by the way: a menu under the resting pointer, or the calendar or
// the suggestions of a field that was typed into.
func (w *wait) uncover(ctx context.Context) error {
	if !w.Page.Hovering {
		if err := w.Page.Park(ctx); err != nil {
			return err
		}
	}
	if w.search.isOption {
		return nil
	}
	focused, err := w.Page.Focused(ctx)
	if err == nil && focused.Typed && focused.Tag == "input" && focused.Handle != w.found.Handle {
		_, err = w.gesture(ctx, focused, browser.Gesture{Kind: browser.Blur})
	}
	return err
}

// again describes an element as it is now. If the page has drawn another in its place, the search finds that.
func (d Driver) again(e browser.Element, s Search) Search {
	look := s.Look
	s.Look = func(ctx context.Context) ([]browser.Element, error) {
		found, err := d.Page.Find(ctx, browser.Query{Handle: e.Handle})
		if err != nil || len(found) > 0 {
			return found, err
		}
		return look(ctx)
	}
	return s
}
