package drive

import (
	"context"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

// keysAtOnce is how many presses one action holds. The page settles between two actions.
const keysAtOnce = 16

// gesture is to a [browser.Gesture] what [page.Page.Act] is to an action.
func (d Driver) gesture(ctx context.Context, e browser.Element, g browser.Gesture) (bool, error) {
	d.Page.Acted = append(d.Page.Acted, time.Now())
	d.Page.Changed()
	until := browser.Settled
	if g.Kind == browser.PickOption {
		until = d.Until
	}
	return d.Page.Perform(ctx, e, g, until)
}

// pressEach presses keys one after another.
func (d Driver) pressEach(ctx context.Context, keys []string) error {
	for some := range slices.Chunk(keys, keysAtOnce) {
		if err := d.Page.Act(ctx, actions.Action{Kind: actions.Keypress, Keys: some}); err != nil {
			return err
		}
	}
	return nil
}
