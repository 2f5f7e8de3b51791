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
		aim, err := targets.Eval[*struct{ OnFrame bool }](ctx, e.document, script.Elements, "guard", screen[i].Place, e.ref, point)
		if err != nil || aim == nil || aim.OnFrame {
			return aim != nil, err
		}
		// Frames may move too, and leave the press to another document.
		others := slices.DeleteFunc(f.Tree.Front().Documents(), func(d *targets.Document) bool { return d == e.document })
		_, err = targets.EvalAll[struct{}](ctx, others, "refusePress")
		return true, err
	})
	if errors.Is(err, targets.ErrInterrupted) {
		return false, nil
	}
	return there, err
}
