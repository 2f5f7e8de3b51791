package drive

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

const (
	// maxSliderKeys bounds the presses that move a slider to its value.
	maxSliderKeys = 2000
	// farInSteps is the distance from which the page keys are worth a try.
	farInSteps = 20
	// sameValue allows for the rounding in a slider's sums, such as 0.1 + 0.2.
	sameValue = 1e-9
)

// A slider is moved with the keys. How far each key takes it is learnt from its first press.
type slider struct {
	Driver
	search  Search
	field   browser.Element
	at      float64
	presses int
}

func (d Driver) slide(ctx context.Context, s Search, e browser.Element, value string) error {
	wanted, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(wanted) || math.IsInf(wanted, 0) {
		return fmt.Errorf("%s is a slider, and %q is not a number", e, value)
	}
	focused, err := d.gesture(ctx, e, browser.Gesture{Kind: browser.FocusOn})
	if err == nil && !focused {
		err = d.Page.ClickOn(ctx, e)
	}
	if err != nil {
		return err
	}
	sl := &slider{Driver: d, search: d.again(e, s)}
	if err := sl.read(ctx); err != nil {
		return err
	}
	if err := sl.moveTo(ctx, wanted); err != nil {
		return err
	}
	if math.Abs(sl.at-wanted) > sameValue {
		return verdict.Errorf("%s does not stop at that value", e).Versus(value, sl.field.Value)
	}
	return nil
}

func (sl *slider) read(ctx context.Context) (err error) {
	if sl.field, err = sl.search.One(ctx); err != nil {
		return err
	}
	if sl.at, err = strconv.ParseFloat(sl.field.Value, 64); err != nil {
		return verdict.Errorf("%s does not say where it stands", sl.field).WithHint("give it aria-valuenow, or click it with at:")
	}
	return nil
}

// press presses a key some times, and returns how far the slider went.
func (sl *slider) press(ctx context.Context, key string, times int) (float64, error) {
	from := sl.at
	sl.presses += times
	if err := sl.pressEach(ctx, slices.Repeat([]string{key}, times)); err != nil {
		return 0, err
	}
	err := sl.read(ctx)
	return sl.at - from, err
}

func (sl *slider) moveTo(ctx context.Context, wanted float64) error {
	// The up and down keys go the same way in every writing direction. Not every slider has them.
	step, err := sl.approach(ctx, wanted, "ArrowUp", "ArrowDown", farInSteps)
	if err == nil && step == 0 {
		_, err = sl.approach(ctx, wanted, "ArrowRight", "ArrowLeft", math.Inf(1))
		return err
	}
	if err == nil && math.Abs(wanted-sl.at) > farInSteps*step {
		_, err = sl.approach(ctx, wanted, "PageUp", "PageDown", math.Inf(1))
	}
	if err == nil {
		_, err = sl.approach(ctx, wanted, "ArrowUp", "ArrowDown", math.Inf(1))
	}
	return err
}

// approach goes as near as two keys can take the slider, unless that is more than limit presses away.
// It returns how far one press goes, which is 0 if it goes nowhere.
func (sl *slider) approach(ctx context.Context, wanted float64, up, down string, limit float64) (step float64, err error) {
	turned := false
	for times := 1; math.Abs(wanted-sl.at) > sameValue && sl.presses < maxSliderKeys; {
		key, distance := up, wanted-sl.at
		if distance < 0 {
			key = down
		}
		moved, err := sl.press(ctx, key, times)
		if err != nil || moved == 0 {
			return step, err
		}
		if moved*distance < 0 { // it runs the other way
			if turned {
				break
			}
			up, down, turned = down, up, true
		}
		step = math.Abs(moved) / float64(times)
		left := math.Abs(wanted-sl.at) / step
		if left <= 0.5 || left > limit {
			break
		}
		times = int(min(math.Round(left), keysAtOnce))
	}
	return step, nil
}
