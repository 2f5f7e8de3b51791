package capture

import (
	"cmp"
	"context"

	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/screenshot"
)

// Look is Prepare and Picture, for the caller whose turn it is.
func (c *Camera) Look(ctx context.Context, tab *targets.Tab) (screenshot.Frame, error) {
	blocked, err := c.Prepare(ctx, tab)
	if err != nil {
		return screenshot.Frame{}, err
	}
	if !blocked {
		return c.Picture(ctx, tab)
	}
	// Chrome would never answer a capture.
	c.tree.Notes.Add("unsettled", "The page is blank, because it is still waiting for a script or a style sheet.")
	frame, err := c.blank()
	if err != nil {
		return frame, err
	}
	return c.UnderOverlay(ctx, frame)
}

// Prepare reads the title, shows any popup that has opened since the last action, and reports whether
// the page has yet to be drawn at all. Asking also finds out, and mends, a frozen page.
func (c *Camera) Prepare(ctx context.Context, tab *targets.Tab) (blocked bool, err error) {
	answers, err := targets.EvalAll[struct {
		Title   string
		Blocked bool
		Widget  *overlay.Widget
	}](ctx, tab.Documents(), "glance")
	for _, a := range answers {
		if a.Document.IsMain() {
			blocked = a.Value.Blocked
			tab.SetTitle(a.Value.Title)
		}
		if a.Value.Widget != nil && c.overlay.Popup() == nil {
			err = cmp.Or(err, targets.UnlessInterrupted(c.overlay.TakeOver(ctx, a.Document, a.Value.Widget)))
		}
	}
	if err == nil {
		_, err = c.overlay.Present(ctx)
	}
	return blocked, err
}
