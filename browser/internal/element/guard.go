package element

import (
	"context"
	"errors"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// Guard keeps the next action's press from the page, unless it lands on the element. It reports whether that is still at the point.
func (f *Finder) Guard(ctx context.Context, e Element, point actions.Point) (bool, error) {
	if e.Popup { // it is Pillion's own, and stays where it is
		return true, nil
	}
	there, err := withScreen(ctx, f, func(screen []geometry.Placed) (bool, error) {
		i := slices.IndexFunc(screen, func(p geometry.Placed) bool { return p.Document == e.document })
		if i < 0 {
			return false, nil
		}
		there, err := targets.Eval[bool](ctx, e.document, script.Elements, "guard", screen[i].Place, e.ref, point)
		// A frame that moves away leaves the press to the page around it.
		for outer := screen[i].Outer; there && err == nil && outer != nil; outer = outer.Outer {
			err = targets.Run(ctx, outer.Document, script.Agent, "guardPress")
		}
		return there, err
	})
	if errors.Is(err, targets.ErrInterrupted) {
		return false, nil
	}
	return there, err
}
