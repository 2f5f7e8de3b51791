package input

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/settle"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

const (
	// Sortable lists follow a drag only if it moves in steps, of about this many pixels. Each takes a frame.
	dragStep                   = 24
	minDragSteps, maxDragSteps = 6, 40
	// firstStep is short, because libraries spend the first move past their threshold on starting the drag.
	firstStep = 6.0
	// dragRest is how long the pointer rests before it lets go. A map would otherwise take the drag for a fling.
	dragRest = 120 * time.Millisecond
	// maxHovers bounds the moves at a drag's end, on a page that answers each with more work.
	maxHovers = 4
)

func (d *Driver) drag(ctx context.Context, tab *targets.Tab, b button, path []actions.Point) (err error) {
	m, h := &d.mouse, tab.Host
	m.move(tab, path[0])
	pressed := m.press(tab, b, 1)
	defer func() { err = cmp.Or(err, h.Await(ctx, m.release(tab, b))) }()
	if err := h.Await(ctx, pressed); err != nil {
		return err
	}
	if _, err := d.rest(ctx, tab); err != nil {
		return err
	}
	for _, to := range dragSteps(path) {
		if err := h.Await(ctx, m.move(tab, to)); err != nil {
			return err
		}
	}
	return d.hover(ctx, tab)
}

// rest gives a page the moment that it may need in the middle of a drag, and reports whether it needed one.
func (d *Driver) rest(ctx context.Context, tab *targets.Tab) (bool, error) {
	if tab.Hidden {
		return false, nil
	}
	return d.Settler.Again(ctx, settle.WithinDrag)
}

// hover stays at a drag's end until the page has caught up. A drop target accepts only after a second
// move over it, and a sortable list ignores moves while its rows are sliding.
func (d *Driver) hover(ctx context.Context, tab *targets.Tab) error {
	for round := range maxHovers {
		if err := tab.Host.Await(ctx, d.mouse.move(tab, d.mouse.at)); err != nil {
			return err
		}
		if round == 0 {
			if err := d.Tree.Waiter.Pause(ctx, dragRest, nil); err != nil {
				return err
			}
		}
		if waited, err := d.rest(ctx, tab); err != nil || !waited && round > 0 {
			return err
		}
	}
	return nil
}

// dragSteps returns the points after the first that a drag passes: every point of its path, and enough between them.
func dragSteps(path []actions.Point) []actions.Point {
	var total float64
	for i := 1; i < len(path); i++ {
		total += distance(path[i-1], path[i])
	}
	stride := max(1, min(dragStep, total/minDragSteps), total/maxDragSteps)
	var steps []actions.Point
	for i := 1; i < len(path); i++ {
		from, to := path[i-1], path[i]
		length := distance(from, to)
		if i == 1 && stride > firstStep && length > stride {
			steps = append(steps, between(from, to, firstStep/length))
		}
		count := max(1, int(math.Ceil(length/stride)))
		for n := range count {
			steps = append(steps, between(from, to, float64(n+1)/float64(count)))
		}
	}
	return steps
}

func distance(a, b actions.Point) float64 { return math.Hypot(float64(b.X-a.X), float64(b.Y-a.Y)) }

func between(from, to actions.Point, share float64) actions.Point {
	part := func(whole int) int { return int(math.Round(float64(whole) * share)) }
	return actions.Point{X: from.X + part(to.X-from.X), Y: from.Y + part(to.Y-from.Y)}
}
