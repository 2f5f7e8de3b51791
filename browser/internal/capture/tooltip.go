package capture

import (
	"context"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/screenshot"
)

// WithTooltip draws the title of what the pointer rests on into a tab's picture. It is for the caller whose turn it is.
// A tooltip takes no input and is no part of the page, so it lasts only for this picture.
func (c *Camera) WithTooltip(ctx context.Context, tab *targets.Tab, frame screenshot.Frame, pointer actions.Point) (screenshot.Frame, error) {
	if c.overlay.Popup() != nil {
		return frame, nil
	}
	answers, err := targets.EvalAll[string](ctx, tab.Documents(), "tooltip")
	i := slices.IndexFunc(answers, func(a targets.Answer[string]) bool { return a.Value != "" })
	if i < 0 {
		return frame, targets.Fatal(ctx, err)
	}
	drawn, err := c.overlay.DrawTooltip(ctx, answers[i].Value, pointer)
	if err != nil {
		return frame, err
	}
	top, err := c.take(ctx, drawn, nil)
	if err != nil {
		return frame, err
	}
	return frame.Under(top)
}
