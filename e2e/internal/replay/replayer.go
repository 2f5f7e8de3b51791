package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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
		rest := all[i+1:]
		if leadsOn(a, rest) {
			scrolls = append(scrolls, a)
			continue
		}
		scroll := r.scroller(scrolls)
		midForm := len(rest) > 0 && (a.Do.Keyed() || a.Do == recording.Set || rest[0].Do.Keyed())
		r.driver.Until = browser.BeforeLook
		if midForm {
			r.driver.Until = browser.Settled
		}
		err := r.driver.UntilPressed(func() error { return r.replayOne(ctx, a, scroll) })
		if a.Optional && verdict.IsNoTarget(err) {
			continue
		}
		if m, ok := errors.AsType[*verdict.Error](err); ok {
			m.Expected = cmp.Or(m.Expected, fmt.Sprintf("to %s (action %d of %d)", a, i+1, len(all)))
		}
		if err == nil && !midForm {
			err = r.page.TakePicture(ctx)
		}
		if err != nil {
			return done, err
		}
		done, scrolls = i+1, nil
		if a.ToEnd { // a list that has grown may have the next target before its end
			scrolls = append(scrolls, a)
		}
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
		return r.scroll(ctx, a, s)
	case a.Do.Keyed():
		return r.replayKeys(ctx, a, s)
	case a.Do == actions.Drag:
		return r.drag(ctx, a, s)
	case a.Pixel != nil:
		return r.clickBackground(ctx, a, s)
	}
	s.AnyState = a.Do == actions.Move
	e, at, err := r.awaitPoint(ctx, s, a.Place)
	if err != nil || a.Checked != nil && *a.Checked == e.Checked {
		return err
	}
	return r.page.ActOn(ctx, e, actions.Action{Kind: a.Do, At: &at, Button: a.Button, Keys: a.Keys})
}

// awaitPoint waits for a target, and returns the recorded place on it.
func (r replayer) awaitPoint(ctx context.Context, s drive.Search, place recording.Place) (browser.Element, actions.Point, error) {
	e, err := r.driver.Await(ctx, s)
	if err != nil {
		return e, actions.Point{}, err
	}
	at, err := r.pointOn(ctx, e, place)
	return e, at, err
}

// pointOn returns the pixel at which a press on an element means what the recorded one meant.
func (r replayer) pointOn(ctx context.Context, e browser.Element, place recording.Place) (actions.Point, error) {
	anywhere := place.At == nil && place.Caret == nil
	if anywhere && (e.Popup || e.Field || e.Tag == "button" || e.Tag == "a" || e.Tag == "label") {
		return *e.Point, nil
	}
	at, err := r.page.PointOn(ctx, e, place.Position())
	switch {
	case err != nil:
		return actions.Point{}, err
	case at != nil && r.page.Session.Display().Contains(*at):
		return *at, nil
	case anywhere:
		return *e.Point, nil
	case place.Caret == nil:
		return actions.Point{}, verdict.NoTargetf("something else is at the recorded point of %s", e)
	case place.Caret.Edge != "" && e.Value+e.Text == "":
		return *e.Point, nil
	}
	wanted := cmp.Or(string(place.Caret.Edge), place.Caret.Before+"|"+place.Caret.After)
	return actions.Point{}, verdict.NoTargetf("%s no longer has the place in its text that was pressed", e).
		Versus(wanted, r.page.Excerpt(e.Value+e.Text))
}

func (r replayer) onScreen(at actions.Point) actions.Point {
	display := r.page.Session.Display()
	return actions.Point{X: min(max(at.X, 0), display.Width-1), Y: min(max(at.Y, 0), display.Height-1)}
}

func (r replayer) drag(ctx context.Context, a recording.Action, s drive.Search) error {
	switch {
	case a.To != nil && a.To.Caret != nil:
		return r.selectText(ctx, a, s)
	case a.To != nil:
		grip := func(place recording.Place) drive.Grip {
			return func(ctx context.Context, e browser.Element) (actions.Point, error) { return r.pointOn(ctx, e, place) }
		}
		return r.driver.Drag(ctx, s, r.locator(*a.To, a.Tab), grip(a.Place), grip(*a.To))
	}
	e, start, err := r.awaitPoint(ctx, s, a.Place)
	if err != nil {
		return err
	}
	// The way is kept even if the element had to be gripped elsewhere.
	recorded := cmp.Or(a.At, &recording.Share{0.5, 0.5}).In(e.Box)
	path := []actions.Point{start}
	for _, share := range a.Path {
		at := share.In(e.Box)
		path = append(path, r.onScreen(actions.Point{X: at.X + start.X - recorded.X, Y: at.Y + start.Y - recorded.Y}))
	}
	return r.page.ActOn(ctx, e, actions.Action{Kind: actions.Drag, Path: path, Button: a.Button, Keys: a.Keys})
}

// selectText drags from one place in some words to another. It looks for the second with the button down, since that may scroll.
func (r replayer) selectText(ctx context.Context, a recording.Action, from drive.Search) error {
	to := r.locator(*a.To, a.Tab)
	if _, _, err := r.awaitPoint(ctx, to, *a.To); err != nil {
		return err
	}
	_, start, err := r.awaitPoint(ctx, from, a.Place)
	if err != nil {
		return err
	}
	if err := r.page.Act(ctx, actions.Action{Kind: actions.MouseDown, At: &start, Keys: a.Keys}); err != nil {
		return err
	}
	// Chrome fixes where a selection starts at the first move, by what is then under the press.
	var end actions.Point
	err = r.page.Act(ctx, page.Move(r.onScreen(actions.Point{X: start.X + 1, Y: start.Y})))
	if err == nil {
		_, end, err = r.awaitPoint(ctx, to, *a.To)
	}
	if err == nil {
		err = r.page.Act(ctx, page.Move(end))
	}
	return cmp.Or(err, r.page.Act(ctx, actions.Action{Kind: actions.MouseUp, AtPointer: true}))
}

// clickBackground clicks on nothing: on the same nothing if that is still there. With no such place left, it does not click.
func (r replayer) clickBackground(ctx context.Context, a recording.Action, s drive.Search) error {
	display := r.page.Session.Display()
	const margin = 2 // pixels from the screen's edge, where pages have nothing
	points := []actions.Point{{X: a.Pixel[0], Y: a.Pixel[1]}, {X: margin, Y: display.Height / 2}, {X: margin, Y: display.Height - margin}}
	click := func(at actions.Point) error {
		return r.page.Act(ctx, actions.Action{Kind: a.Do, At: &at, Button: a.Button, Keys: a.Keys})
	}
	if a.At != nil {
		if e, err := s.One(ctx); err == nil && e.Point != nil && e.CoveredBy == "" {
			if at, err := r.pointOn(ctx, e, recording.Place{At: a.At, Bare: true}); err == nil {
				return click(at)
			}
		}
	}
	for _, at := range points {
		under, err := r.page.Identify(ctx, browser.AtPoint, r.onScreen(at))
		if err == nil && under != nil && isBackgroundLike(under, *a.Target) {
			return click(r.onScreen(at))
		}
	}
	return nil
}

// isBackgroundLike reports whether a click on an element would do no more than one on the recorded background.
func isBackgroundLike(under *browser.Identity, recorded browser.Target) bool {
	now := under.Likeness.Base
	isPage := now.Tag() == "html" || now.Tag() == "body"
	alike := now.Name == "" && now.Tag() == recorded.Tag() && (recorded.Region == "" || now.Region == recorded.Region)
	return under.Kind == browser.Background && !under.Element.Popup && (isPage || alike)
}

// replayKeys sends keys to the element that had the focus then, and to no other.
func (r replayer) replayKeys(ctx context.Context, a recording.Action, s drive.Search) error {
	keys := actions.Action{Kind: a.Do, Text: a.Text, Keys: a.Keys, Duration: time.Duration(a.Millis) * time.Millisecond}
	focused := true
	err := r.driver.Retry(ctx, func() (err error) {
		if a.Target == nil {
			return r.onTab(ctx, a.Tab)
		}
		focused, err = r.hasFocus(ctx, a, s)
		return err
	})
	if err != nil {
		return err
	}
	if focused {
		return r.page.Act(ctx, keys)
	}
	// The focus went elsewhere, as when Tab was pressed in a form whose order has changed.
	e, err := r.driver.Await(ctx, s)
	if err != nil {
		return err
	}
	chord, _ := actions.ParseKeys(a.Keys) // typing has none
	presses := a.Do == actions.Keypress && (slices.Equal(chord, []actions.Key{"Enter"}) || slices.Equal(chord, []actions.Key{" "}))
	var afterClick []actions.Action
	switch {
	case e.Editable && a.Do == actions.Type: // Tab would have selected what it holds
		afterClick = []actions.Action{page.Press("Control+a"), keys}
	case e.Editable:
		afterClick = []actions.Action{keys}
	case presses && (e.Role == "button" || e.Role == "link" || drive.IsToggle(e)):
	default:
		return verdict.NoTargetf("%s does not have the focus", e)
	}
	if err := r.page.ClickOn(ctx, e); err != nil {
		return err
	}
	return r.page.Act(ctx, afterClick...)
}

// hasFocus reports whether an action's target has the focus. It is an error if the target is not on the page.
func (r replayer) hasFocus(ctx context.Context, a recording.Action, s drive.Search) (bool, error) {
	has, err := r.page.Focused(ctx)
	if err == nil && !a.Popup && !has.Popup && isKnownByName(*a.Target) && has.Role == a.Target.Role && has.Name == a.Target.Name {
		return true, r.onTab(ctx, a.Tab) // there is no need to search the page
	}
	e, err := s.One(ctx)
	return err == nil && e.Handle == has.Handle, err
}

// isKnownByName reports whether a target's role and name are all that must match.
func isKnownByName(t browser.Target) bool {
	clues := len(t.Row) + len(t.In) + len(t.Near) + len(t.Marks) + len(t.Frames) + t.Nth
	return t.Name != "" && clues == 0 && t.Text+t.Value == "" && t.Region != "dialog"
}
