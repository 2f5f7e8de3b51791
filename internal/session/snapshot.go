package session

import (
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

// Snapshot reads what the page shows as data, with what is at the points or, if they are nil, has the focus.
func (p Page) Snapshot(ctx context.Context, points []actions.Point) (browser.Snapshot, error) {
	return query(ctx, p, func(w *browser.Window) (browser.Snapshot, error) { return w.Snapshot(ctx, points) })
}
