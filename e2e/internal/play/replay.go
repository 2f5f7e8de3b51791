package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

const (
	// scrollSlack is how much further than recorded a list is scrolled before the search turns round.
	scrollSlack = 2000
	// maxFramePaths bounds the ways of reading a target's frame names that are tried.
	maxFramePaths = 16
)

// replay carries out recorded actions, and returns how many were done. It presses nothing but a single, usable match.
func (t *turn) replay(ctx context.Context, all []recording.Action) (done int, err error) {
	var scrolls []recording.Action
	for i, a := range all {
		// A scroll that only led to the next target is made if that needs it. On a canvas it is an action like any other.
		if a.Do == actions.Scroll && i+1 < len(all) && all[i+1].Target != nil && (a.Target == nil || !strings.HasPrefix(a.Target.Hint, "canvas")) {
			scrolls = append(scrolls, a)
			continue
		}
		err := t.replayOne(ctx, a, t.scroller(scrolls))
		if a.Optional && isLost(err) {
			continue
		}
		if m, ok := errors.AsType[*miss](err); ok {
			m.Expected = cmp.Or(m.Expected, fmt.Sprintf("to %s (action %d of %d)", a, i+1, len(all)))
		}
		if midway := i+1 < len(all) && (a.Do.Keyed() || all[i+1].Do.Keyed()); err == nil && !midway {
			err = t.picture(ctx)
		}
		if err != nil {
			return done, err
		}
		done, scrolls = i+1, nil
	}
	return len(all), nil
}

func (t *turn) replayOne(ctx context.Context, a recording.Action, scroll func(context.Context) error) error {
	if a.Optional {
		brief := *t
		brief.patience, t = min(t.patience, optionalTimeout), &brief
	}
	s := t.locator(a.Place, a.Tab)
	s.meanwhile = scroll
	switch {
	case a.Do == actions.Goto:
		return t.goTo(ctx, t.app.Origins[a.Origin]+a.URL)
	case a.Do == recording.Set:
		return t.fill(ctx, s, a.Text)
	case a.Do == actions.Scroll:
		return t.act(ctx, wheel(t.scrollPoint(ctx, a), a.By[0], a.By[1]))
	case a.Do.Keyed():
		return t.replayKeys(ctx, a, s)
	case a.Do == actions.Drag && a.To != nil:
		return t.drag(ctx, s, t.locator(*a.To, a.Tab), a.At, a.To.At)
	case a.Pixel != nil:
		at, err := t.background(ctx, a)
		if err != nil {
			return err
		}
		return t.act(ctx, actions.Action{Kind: a.Do, At: &at, Button: a.Button, Keys: a.Keys})
	}
	s.anyState = a.Do == actions.Move
	e, err := t.await(ctx, s)
	if err != nil || a.Checked != nil && *a.Checked == e.Checked {
		return err
	}
	at, err := t.pointOn(ctx, e, a.At)
	if err != nil {
		return err
	}
	action := actions.Action{Kind: a.Do, At: &at, Button: a.Button, Keys: a.Keys}
	if a.Do == actions.Drag {
		action.At, action.Path = nil, []actions.Point{at}
		for _, share := range a.Path {
			action.Path = append(action.Path, t.onScreen(share.In(e.Box)))
		}
	}
	return t.act(ctx, action)
}

func (p *page) onScreen(at actions.Point) actions.Point {
	return actions.Point{X: min(max(at.X, 0), p.Display().Width-1), Y: min(max(at.Y, 0), p.Display().Height-1)}
}

// pointOn returns the recorded point of an element, if that is still on the element and on no control inside it.
func (t *turn) pointOn(ctx context.Context, e browser.Element, share *recording.Share) (actions.Point, error) {
	if share == nil {
		return *e.Point, nil
	}
	points := []actions.Point{share.In(e.Box), *e.Point}
	if e.Tag == "canvas" || e.Tag == "svg" || e.Tag == "img" || e.Role == "slider" {
		points = points[:1] // any other point means something else
	}
	for _, at := range points {
		if !t.Display().Contains(at) {
			continue
		}
		under, err := t.describe(ctx, at)
		if err == nil && (sameElement(under, e) || !under.Control && under.Box.In(e.Box)) {
			return at, nil
		}
	}
	return actions.Point{}, lostf("something else is at the recorded point of %s", e)
}

// background returns the point of a click on nothing, once there is still nothing there.
func (t *turn) background(ctx context.Context, a recording.Action) (at actions.Point, err error) {
	display := t.Display()
	points := []actions.Point{{X: a.Pixel[0], Y: a.Pixel[1]}, {X: 2, Y: display.Height / 2}, {X: 2, Y: display.Height - 2}}
	isPage := func(hint string) bool { return hint == "html" || hint == "body" }
	err = t.retry(ctx, func() error {
		for _, at = range points {
			under, err := t.describe(ctx, t.onScreen(at))
			alike := under.Target.Hint == a.Target.Hint && under.Name == "" && !under.Control
			if at = t.onScreen(at); err == nil && !under.Popup && (alike || isPage(under.Tag)) {
				return nil
			}
		}
		return lostf("the background that was clicked at %s has something on it now", points[0])
	})
	return at, err
}

// replayKeys sends keys to the element that had the focus then, and to no other.
func (t *turn) replayKeys(ctx context.Context, a recording.Action, s search) error {
	keys := actions.Action{Kind: a.Do, Text: a.Text, Keys: a.Keys, Duration: time.Duration(a.Millis) * time.Millisecond}
	if a.Target == nil {
		return t.actUnless(ctx, t.retry(ctx, func() error { return t.onTab(ctx, a.Tab) }), keys)
	}
	var e browser.Element
	var focused bool
	err := t.retry(ctx, func() error {
		has, err := t.focused(ctx)
		if focused = err == nil && !a.Popup && !has.Popup && sameTarget(has.Target, *a.Target); focused {
			return t.onTab(ctx, a.Tab)
		}
		e, err = s.one(ctx)
		focused = err == nil && sameElement(has, e)
		return err
	})
	if err != nil || focused {
		return t.actUnless(ctx, err, keys)
	}
	// The focus went elsewhere, as when Tab was pressed in a form whose order has changed.
	if e, err = t.await(ctx, s); err != nil {
		return err
	}
	chord, _ := actions.ParseKeys(a.Keys) // typing has none
	switch {
	case e.Editable && a.Do == actions.Type: // Tab would have selected what it holds
		return t.act(ctx, click(*e.Point), press("Control+a"), keys)
	case e.Editable:
		return t.act(ctx, click(*e.Point), keys)
	case a.Do == actions.Keypress && (slices.Equal(chord, []actions.Key{"Enter"}) || slices.Equal(chord, []actions.Key{" "})) && (e.Role == "button" || e.Role == "link" || isToggle(e)):
		return t.act(ctx, click(*e.Point))
	}
	return lostf("%s does not have the focus", e)
}

func sameTarget(a, b browser.Target) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Name != "" && a.Text == b.Text && a.Region == b.Region && slices.Equal(a.Row, b.Row) && len(a.Frames)+len(b.Frames) == 0
}

func (t *turn) actUnless(ctx context.Context, err error, action actions.Action) error {
	if err != nil {
		return err
	}
	return t.act(ctx, action)
}

func (p *page) onTab(ctx context.Context, tab int) error {
	tabs, err := p.tabs(ctx)
	if front := frontOf(tabs) + 1; err == nil && front != max(tab, 1) {
		return lostf("tab %d is in front, and the recording goes on in tab %d", front, max(tab, 1))
	}
	return err
}

// locator searches for a recorded place, in its own tab, frame and dialog only.
func (t *turn) locator(place recording.Place, tab int) search {
	if place.Target == nil {
		return search{}
	}
	target := *place.Target
	s := search{name: target.String(), words: target.Name, narrow: "nothing was pressed, since the recording cannot tell them apart"}
	if len(target.Row) > 0 {
		s.words = target.Row[len(target.Row)-1]
	}
	s.look = func(ctx context.Context) (found []browser.Element, err error) {
		if err := cmp.Or(t.onTab(ctx, tab), t.inDialog(ctx, place)); err != nil {
			return nil, err
		}
		for _, target.Frames = range t.framePaths(place.Target.Frames) {
			more, err := ask(ctx, t.page, func(w *browser.Window) ([]browser.Element, error) { return w.Locate(ctx, target) })
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		return found, nil
	}
	return s.where(func(e browser.Element) bool { return e.Popup == place.Popup })
}

// inDialog makes sure that a dialog asks what it asked then, but for its numbers.
func (t *turn) inDialog(ctx context.Context, place recording.Place) error {
	if place.Dialog == "" {
		return nil
	}
	found, err := t.query(ctx, dialogMessage)
	blur := func(text string) string { return digits.ReplaceAllString(words.Fold(text), "0") }
	if message := messageOf(found); err == nil && blur(message) != blur(place.Dialog) {
		return lostf("the dialog that was answered is not open").versus(strconv.Quote(place.Dialog), cmp.Or(message, "no dialog"))
	}
	return err
}

// framePaths returns the frames that recorded names may stand for today.
func (t *turn) framePaths(named []browser.Frame) [][]browser.Frame {
	paths := [][]browser.Frame{nil}
	for _, frame := range named {
		origins := []string{frame.Origin} // one without an address stands as it is
		t.read(func() {
			origins = append(origins, slices.DeleteFunc(slices.Clone(t.origins), func(origin string) bool { return t.frameName(origin) != frame.Origin })...)
		})
		var longer [][]browser.Frame
		for _, path := range paths {
			for _, frame.Origin = range origins[min(1, len(origins)-1):] {
				longer = append(longer, append(slices.Clone(path), frame))
			}
		}
		paths = longer[:min(len(longer), maxFramePaths)]
	}
	return paths
}

func (t *turn) scrollPoint(ctx context.Context, a recording.Action) actions.Point {
	if a.Target != nil {
		if e, err := t.locator(a.Place, a.Tab).one(ctx); err == nil {
			if e, err = t.reach(ctx, e); err == nil && e.Point != nil {
				return *e.Point
			}
		}
	}
	return t.onScreen(actions.Point{X: a.Pixel[0], Y: a.Pixel[1]})
}

// scroller returns what scrolls a little further each time, as recorded and then beyond, and then back. Without scrolls it is nil.
func (t *turn) scroller(scrolls []recording.Action) func(context.Context) error {
	if len(scrolls) == 0 {
		return nil
	}
	var at *actions.Point
	var next, gone int
	way := 1
	return func(ctx context.Context) error {
		a := scrolls[next]
		if at == nil {
			at = new(t.scrollPoint(ctx, a))
		}
		step := func(by int) int { return way * min(max(by, -wheelStep), wheelStep) }
		err := t.act(ctx, wheel(*at, step(a.By[0]), step(a.By[1])))
		length := max(a.By[0], -a.By[0], a.By[1], -a.By[1])
		switch gone += min(length, wheelStep); {
		case gone >= length && next+1 < len(scrolls):
			next, gone, at = next+1, 0, nil
		case gone >= 3*length+scrollSlack:
			way, gone = -way, 0
		}
		return err
	}
}
