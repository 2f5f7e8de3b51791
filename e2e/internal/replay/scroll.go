package replay

import (
	"cmp"
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/page"
)

const (
	// scrollSlack is how much further than recorded a list is scrolled before the search turns round.
	scrollSlack = 2000
	// wheelToEnd is a turn of the wheel, in pixels, that is longer than any box.
	wheelToEnd = 100_000
)

// leadsOn reports whether a scroll only led to the next target, and so is made only if that needs it.
func leadsOn(a recording.Action, rest []recording.Action) bool {
	onCanvas := a.Target != nil && a.Target.Tag() == "canvas"
	return a.Do == actions.Scroll && !a.Always && !onCanvas && len(rest) > 0 && rest[0].Target != nil
}

// scroll turns the wheel as recorded. One that is the task must be over its own target.
func (r replayer) scroll(ctx context.Context, a recording.Action, s drive.Search) (err error) {
	var at actions.Point
	if s.AnyState = true; a.Always && a.Target != nil {
		_, at, err = r.awaitPoint(ctx, s, a.Place)
	} else {
		at = r.scrollPoint(ctx, a)
	}
	if err != nil {
		return err
	}
	x, y := a.By[0], a.By[1]
	switch {
	case a.ToEnd && y != 0:
		y = wheelToEnd * cmp.Compare(y, 0)
	case a.ToEnd:
		x = wheelToEnd * cmp.Compare(x, 0)
	}
	wheel := page.Wheel(at, x, y)
	wheel.Keys = a.Keys
	return r.page.Act(ctx, wheel)
}

func (r replayer) scrollPoint(ctx context.Context, a recording.Action) actions.Point {
	if a.Target != nil {
		if e, err := r.locator(a.Place, a.Tab).One(ctx); err == nil {
			if e, err = r.driver.Reach(ctx, e); err == nil && e.Point != nil {
				return *e.Point
			}
		}
	}
	return r.onScreen(actions.Point{X: a.Pixel[0], Y: a.Pixel[1]})
}

// scroller returns what scrolls a little further each time, as recorded and then beyond, and then back. Without scrolls it is nil.
func (r replayer) scroller(scrolls []recording.Action) func(context.Context) error {
	if len(scrolls) == 0 {
		return nil
	}
	var at *actions.Point
	var next, gone int
	way := 1
	return func(ctx context.Context) error {
		a := scrolls[next]
		if at == nil {
			at = new(r.scrollPoint(ctx, a))
		}
		step := func(by int) int { return way * min(max(by, -drive.WheelStep), drive.WheelStep) }
		err := r.page.Act(ctx, page.Wheel(*at, step(a.By[0]), step(a.By[1])))
		length := max(a.By[0], -a.By[0], a.By[1], -a.By[1])
		switch gone += min(length, drive.WheelStep); {
		case gone >= length && next+1 < len(scrolls):
			next, gone, at = next+1, 0, nil
		case gone >= 3*length+scrollSlack:
			way, gone = -way, 0
		}
		return err
	}
}
