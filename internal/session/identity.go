package session

import (
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/screenshot"
)

// Identify returns a subject at a point with all that a recording could know it by, or nil if there is none.
func (p Page) Identify(ctx context.Context, subject browser.Subject, at actions.Point) (*browser.Identity, error) {
	return query(ctx, p, func(w *browser.Window) (*browser.Identity, error) { return w.Identify(ctx, subject, at) })
}

// PointOn returns the pixel of a position on an element, or nil if it has none such.
func (p Page) PointOn(ctx context.Context, e browser.Element, position browser.Position) (*actions.Point, error) {
	return query(ctx, p, func(w *browser.Window) (*actions.Point, error) { return w.PointOn(ctx, e, position) })
}

// Read returns what an element holds now, or nil if it has left the page.
func (p Page) Read(ctx context.Context, e browser.Element) (*browser.Reading, error) {
	return query(ctx, p, func(w *browser.Window) (*browser.Reading, error) { return w.Read(ctx, e) })
}

// Activity returns fingerprints of the page.
func (p Page) Activity(ctx context.Context) (browser.Activity, error) {
	return query(ctx, p, func(w *browser.Window) (browser.Activity, error) { return w.Activity(ctx) })
}

// Screenshot returns a masked picture of the page, which neither the trace nor a model gets.
func (p Page) Screenshot(ctx context.Context) (screenshot.Frame, error) {
	return query(ctx, p, func(w *browser.Window) (screenshot.Frame, error) { return w.Picture(ctx) })
}
