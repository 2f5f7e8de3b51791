package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// A replayer carries out recorded actions.
type replayer struct {
	page   *page.Page
	driver drive.Driver
}

// replay carries out recorded actions, and returns how many were done. It presses nothing but a single, usable match.
func (r replayer) replay(ctx context.Context, all []recording.Action) (done int, err error) {
	var scrolls []recording.Action
	for i, a := range all {
		// A scroll that only led to the next target is made if that needs it. On a canvas it is an action like any other.
		if a.Do == actions.Scroll && i+1 < len(all) && all[i+1].Target != nil && (a.Target == nil || !strings.HasPrefix(a.Target.Hint, "canvas")) {
			scrolls = append(scrolls, a)
			continue
		}
		err := r.replayOne(ctx, a, r.scroller(scrolls))
		if a.Optional && verdict.IsNoTarget(err) {
			continue
		}
		if m, ok := errors.AsType[*verdict.Error](err); ok {
			m.Expected = cmp.Or(m.Expected, fmt.Sprintf("to %s (action %d of %d)", a, i+1, len(all)))
		}
		if midway := i+1 < len(all) && (a.Do.Keyed() || all[i+1].Do.Keyed()); err == nil && !midway {
			err = r.page.TakePicture(ctx)
		}
		if err != nil {
			return done, err
		}
		done, scrolls = i+1, nil
	}
	return len(all), nil
}

func (r replayer) replayOne(ctx context.Context, a recording.Action, scroll func(context.Context) error) error {
	if a.Optional {
		r.driver.Timeout = min(r.driver.Timeout, steps.OptionalTimeout)
	}
	s := r.locator(a.Place, a.Tab)
	s.Meanwhile = scroll
	switch {
	case a.Do == actions.Goto:
		return r.driver.Goto(ctx, r.page.App.Origins[a.Origin]+a.URL)
	case a.Do == recording.Set:
		return r.driver.Fill(ctx, s, a.Text)
	case a.Do == actions.Scroll:
		return r.page.Act(ctx, page.Wheel(r.scrollPoint(ctx, a), a.By[0], a.By[1]))
	case a.Do.Keyed():
		return r.replayKeys(ctx, a, s)
	case a.Do == actions.Drag && a.To != nil:
		return r.driver.Drag(ctx, s, r.locator(*a.To, a.Tab), r.grip(a.At), r.grip(a.To.At))
	case a.Pixel != nil:
		at, err := r.background(ctx, a)
		if err != nil {
			return err
		}
		return r.page.Act(ctx, actions.Action{Kind: a.Do, At: &at, Button: a.Button, Keys: a.Keys})
	}
	s.AnyState = a.Do == actions.Move
	e, err := r.driver.Await(ctx, s)
	if err != nil || a.Checked != nil && *a.Checked == e.Checked {
		return err
	}
	at, err := r.pointOn(ctx, e, a.At)
	if err != nil {
		return err
	}
	action := actions.Action{Kind: a.Do, At: &at, Button: a.Button, Keys: a.Keys}
	if a.Do == actions.Drag {
		action.At, action.Path = nil, []actions.Point{at}
		for _, share := range a.Path {
			action.Path = append(action.Path, r.onScreen(share.In(e.Box)))
		}
	}
	return r.page.Act(ctx, action)
}

func (r replayer) onScreen(at actions.Point) actions.Point {
	return actions.Point{X: min(max(at.X, 0), r.page.Session.Display().Width-1), Y: min(max(at.Y, 0), r.page.Session.Display().Height-1)}
}

func (r replayer) grip(share *recording.Share) drive.Grip {
	return func(ctx context.Context, e browser.Element) (actions.Point, error) { return r.pointOn(ctx, e, share) }
}

// pointOn returns the recorded point of an element, if that is still on the element and on no control inside it.
func (r replayer) pointOn(ctx context.Context, e browser.Element, share *recording.Share) (actions.Point, error) {
	if share == nil {
		return *e.Point, nil
	}
	points := []actions.Point{share.In(e.Box), *e.Point}
	if e.Tag == "canvas" || e.Tag == "svg" || e.Tag == "img" || e.Role == "slider" {
		points = points[:1] // any other point means something else
	}
	for _, at := range points {
		if !r.page.Session.Display().Contains(at) {
			continue
		}
		under, err := r.page.Describe(ctx, at)
		if err == nil && (drive.SameElement(under, e) || !under.Control && under.Box.In(e.Box)) {
			return at, nil
		}
	}
	return actions.Point{}, verdict.NoTargetf("something else is at the recorded point of %s", e)
}

// background returns the point of a click on nothing, once there is still nothing there.
func (r replayer) background(ctx context.Context, a recording.Action) (at actions.Point, err error) {
	display := r.page.Session.Display()
	points := []actions.Point{{X: a.Pixel[0], Y: a.Pixel[1]}, {X: 2, Y: display.Height / 2}, {X: 2, Y: display.Height - 2}}
	isPage := func(hint string) bool { return hint == "html" || hint == "body" }
	err = r.driver.Retry(ctx, func() error {
		for _, at = range points {
			under, err := r.page.Describe(ctx, r.onScreen(at))
			alike := under.Target.Hint == a.Target.Hint && under.Name == "" && !under.Control
			if at = r.onScreen(at); err == nil && !under.Popup && (alike || isPage(under.Tag)) {
				return nil
			}
		}
		return verdict.NoTargetf("the background that was clicked at %s has something on it now", points[0])
	})
	return at, err
}

// replayKeys sends keys to the element that had the focus then, and to no other.
func (r replayer) replayKeys(ctx context.Context, a recording.Action, s drive.Search) error {
	keys := actions.Action{Kind: a.Do, Text: a.Text, Keys: a.Keys, Duration: time.Duration(a.Millis) * time.Millisecond}
	if a.Target == nil {
		return r.actUnless(ctx, r.driver.Retry(ctx, func() error { return r.onTab(ctx, a.Tab) }), keys)
	}
	var e browser.Element
	var focused bool
	err := r.driver.Retry(ctx, func() error {
		has, err := r.page.Focused(ctx)
		if focused = err == nil && !a.Popup && !has.Popup && sameTarget(has.Target, *a.Target); focused {
			return r.onTab(ctx, a.Tab)
		}
		e, err = s.One(ctx)
		focused = err == nil && drive.SameElement(has, e)
		return err
	})
	if err != nil || focused {
		return r.actUnless(ctx, err, keys)
	}
	// The focus went elsewhere, as when Tab was pressed in a form whose order has changed.
	if e, err = r.driver.Await(ctx, s); err != nil {
		return err
	}
	chord, _ := actions.ParseKeys(a.Keys) // typing has none
	switch {
	case e.Editable && a.Do == actions.Type: // Tab would have selected what it holds
		return r.page.Act(ctx, page.Click(*e.Point), page.Press("Control+a"), keys)
	case e.Editable:
		return r.page.Act(ctx, page.Click(*e.Point), keys)
	case a.Do == actions.Keypress && (slices.Equal(chord, []actions.Key{"Enter"}) || slices.Equal(chord, []actions.Key{" "})) && (e.Role == "button" || e.Role == "link" || drive.IsToggle(e)):
		return r.page.Act(ctx, page.Click(*e.Point))
	}
	return verdict.NoTargetf("%s does not have the focus", e)
}

func sameTarget(a, b browser.Target) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Name != "" && a.Text == b.Text && a.Region == b.Region && slices.Equal(a.Row, b.Row) && len(a.Frames)+len(b.Frames) == 0
}

func (r replayer) actUnless(ctx context.Context, err error, action actions.Action) error {
	if err != nil {
		return err
	}
	return r.page.Act(ctx, action)
}
