package browser

import (
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/element"
)

type (
	// An Identity is an element with all that a recording could know it by.
	Identity = element.Identity
	// A Subject says which of the elements at a point is asked for.
	Subject = element.Subject
	// A Kind says how likely an element is to answer to a press.
	Kind = element.Kind
	// A Likeness is how an element compares with those that have its role and name.
	Likeness = element.Likeness
	// A Clue is something that is true of an element.
	Clue = element.Clue
	// A ClueKind is the field of a [Target] that a clue goes in.
	ClueKind = element.ClueKind
	// A Caret is a place in a text.
	Caret = element.Caret
	// A Position is a place on an element.
	Position = element.Position
	// A Reading is what a field holds, and how far a box is scrolled.
	Reading = element.Reading
	// Activity holds fingerprints of the page.
	Activity = element.Activity
)

// The subjects.
const (
	AtPoint      = element.AtPoint
	NearestWords = element.NearestWords
	Scroller     = element.Scroller
	Focused      = element.Focused
)

// The kinds of element.
const (
	Control    = element.Control
	Words      = element.Words
	Feature    = element.Feature
	Background = element.Background
)

// The kinds of clue.
const (
	RowClue   = element.RowClue
	InClue    = element.InClue
	NearClue  = element.NearClue
	ValueClue = element.ValueClue
	ColorClue = element.ColorClue
	MarkClue  = element.MarkClue
)

// The edges of a text.
const (
	Start = element.Start
	End   = element.End
)

// TextRole is the role of a [Target] that is only some words.
const TextRole = element.TextRole

// Identify returns a subject at a point, or nil if there is none.
func (w *Window) Identify(ctx context.Context, subject Subject, at actions.Point) (*Identity, error) {
	return inTurn(ctx, w, func(ctx context.Context) (*Identity, error) { return w.elements.Identify(ctx, subject, at) })
}

// PointOn returns the pixel of a position on an element, or nil if it has none such. It scrolls if it must.
func (w *Window) PointOn(ctx context.Context, e Element, position Position) (*actions.Point, error) {
	return inTurn(ctx, w, func(ctx context.Context) (*actions.Point, error) { return w.elements.PointOn(ctx, e, position) })
}

// Read returns what an element holds now, or nil if it has left the page.
func (w *Window) Read(ctx context.Context, e Element) (*Reading, error) {
	return inTurn(ctx, w, func(ctx context.Context) (*Reading, error) { return w.elements.Read(ctx, e) })
}

// Activity returns the fingerprints of all the page's frames and popups together.
func (w *Window) Activity(ctx context.Context) (Activity, error) {
	return inTurn(ctx, w, w.elements.Activity)
}

// AnyCaption is a prefix in a [Target]'s row: "… Ada" fits any title that ends in "Ada".
const AnyCaption = "… "
