package browser

import (
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/element"
)

// NoRow is the Row of a line or a field that is in none.
const NoRow = element.NoRow

type (
	// A Snapshot is what the front tab shows, as data. Two of them tell what an action changed.
	Snapshot = element.Snapshot
	// A TextLine is the text of one block.
	TextLine = element.TextLine
	// A Row is a row of a table, an item of a list or a card.
	Row = element.Row
	// A FieldState is a form field, or an editor.
	FieldState = element.FieldState
	// Pressed is a control that is about to be worked, or a row around it.
	Pressed = element.Pressed
	// An Attribute is one of a row's or of its parts', in which an id may be.
	Attribute = element.Attribute
)

// Snapshot reads the page and its frames, and what is at the points. With nil points, it is what has the focus that is pressed.
func (w *Window) Snapshot(ctx context.Context, points []actions.Point) (Snapshot, error) {
	return inTurn(ctx, w, func(ctx context.Context) (Snapshot, error) { return w.elements.Snapshot(ctx, points) })
}
