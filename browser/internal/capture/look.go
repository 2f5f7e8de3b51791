package capture

import (
	"cmp"
	"context"

	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/screenshot"
)

// Anticipate begins the next look's capture of a page that its agent has just found calm.
// That look takes a new one if the page has done anything since.
func (c *Camera) Anticipate(ctx context.Context, tab *targets.Tab) error {
	s, err := c.begin(ctx, tab)
	if err == nil {
		// The shot counts only if the page stays as it is, so these are also the places before it.
		s.secrets, err = c.SecretAreas(ctx, tab)
	}
	if err == nil {
		c.early = s
	}
	return targets.Fatal(ctx, err)
}

// Forget drops the capture that Anticipate began.
func (c *Camera) Forget() { c.early = nil }

// Look takes the picture that Prepare offers, for the caller whose turn it is.
func (c *Camera) Look(ctx context.Context, tab *targets.Tab) (screenshot.Frame, error) {
	take, err := c.Prepare(ctx, tab)
	if err != nil {
		return screenshot.Frame{}, err
	}
	if take != nil {
		return take(ctx)
	}
	// Chrome would never answer a capture.
	c.tree.Notes.Add("unsettled", "The page is blank, because it is still waiting for a script or a style sheet.")
	frame, err := c.blank()
	if err != nil {
		return frame, err
	}
	return c.UnderOverlay(ctx, frame)
}

// Prepare reads the title, shows any popup that has opened since the last action, and returns the function that takes
// the picture, or nil if the page has yet to be drawn at all. Asking also finds out, and mends, a frozen page.
func (c *Camera) Prepare(ctx context.Context, tab *targets.Tab) (take func(context.Context) (screenshot.Frame, error), err error) {
	defer c.Forget()
	var begun *shot
	var blocked bool
	answers, err := targets.EvalAll[struct {
		Title          string
		Blocked, Still bool
		Widget         *overlay.Widget
	}](ctx, tab.Documents(), "glance")
	for _, a := range answers {
		if a.Document.IsMain() {
			blocked = a.Value.Blocked
			tab.SetTitle(a.Value.Title)
		}
		if a.Value.Still && c.early != nil && c.early.document == a.Document {
			begun = c.early
		}
		if a.Value.Widget != nil && c.overlay.Popup() == nil {
			err = cmp.Or(err, targets.UnlessInterrupted(c.overlay.TakeOver(ctx, a.Document, a.Value.Widget)))
		}
	}
	if err == nil {
		_, err = c.overlay.Present(ctx)
	}
	if blocked || err != nil {
		return nil, err
	}
	return func(ctx context.Context) (screenshot.Frame, error) { return c.picture(ctx, tab, begun) }, nil
}
