package session

import (
	"context"
	"fmt"

	"github.com/pillion-dev/pillion/browser"
)

// Perform carries out a gesture on an element, and reports whether it took effect.
func (p Page) Perform(ctx context.Context, e browser.Element, g browser.Gesture, until browser.Until) (done bool, err error) {
	label := fmt.Sprintf("%s %s", g.Kind, e)
	if g.Kind == browser.PickOption {
		label = fmt.Sprintf("choose %q in %s", e.Options[g.Option], e)
	}
	err = p.change(ctx, label, func(w *browser.Window) (err error) {
		done, err = w.Perform(ctx, e, g, until)
		return err
	})
	return done, err
}
