package element

import (
	"context"
	"image"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// A Subject says which of the elements at a point is asked for.
type Subject string

// The subjects.
const (
	AtPoint      Subject = "pressed"  // the smallest thing that a person would name
	NearestWords Subject = "words"    // the field or paragraph whose text is nearest
	Scroller     Subject = "scroller" // the box, or the page, that the wheel would scroll
	Focused      Subject = "focus"    // what keys would go to; the point does not count
)

// A Kind says how likely an element is to answer to a press.
type Kind string

// The kinds.
const (
	Control    Kind = "control" // it says that it does, or is a part of something that does
	Words      Kind = "text"
	Feature    Kind = "feature" // something drawn, without words: an icon, a swatch, a track or a shape
	Background Kind = "background"
)

// An Identity is an element with all that a recording could know it by.
type Identity struct {
	Element  Element
	Likeness Likeness
	Kind     Kind
	// Whole marks a control that works the same wherever it is pressed.
	Whole bool
	// Caret has all its text on either side of the point, if a caret can be there.
	Caret *Caret
}

// A Likeness is how an element compares with those that have its role and name, in its document.
type Likeness struct {
	// Base finds them all. There are Count of them, and Index is its own place among them.
	Base         Target
	Count, Index int
	// Siblings are those that differ from it only by their place in one thing, as the ports of a node do.
	Siblings []int
	// InSection is true if its row is only a form or a list in a card, whose title may be mere wording.
	InSection bool
	// LoneCard has the lines of its row, if it has no like and that is a card outside any list.
	LoneCard []string
	// Clues come in the order in which a person would use them.
	Clues []Clue
}

// A Clue is something that is true of an element.
type Clue struct {
	Kind ClueKind
	Text string
	// Essential marks one without which the element is not the same thing, even if it has no like.
	Essential bool
	// Shared lists, in order, the alike elements of which it is true.
	Shared []int
}

// A ClueKind is the field of a [Target] that a clue goes in.
type ClueKind string

// The kinds of clue.
const (
	RowClue   ClueKind = "row"
	InClue    ClueKind = "in"
	NearClue  ClueKind = "near"
	ValueClue ClueKind = "value"
	ColorClue ClueKind = "color"
	MarkClue  ClueKind = "marks"
)

// A Caret is a place in a text: between some words, or at an edge whatever the text is.
type Caret struct {
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	Edge   Edge   `json:"edge,omitempty"`
}

// An Edge is an end of a text.
type Edge string

// The edges.
const (
	Start Edge = "start"
	End   Edge = "end"
)

// A Position is a place on an element. The zero value is any at which a press is a press on the element itself.
type Position struct {
	// At is in shares of its width and height. Bare means that no smaller thing may be there.
	At    *[2]float64 `json:"at,omitempty"`
	Bare  bool        `json:"bare,omitempty"`
	Caret *Caret      `json:"caret,omitempty"`
}

// A Reading is what a field holds, and how far a box is scrolled. A password is not read.
type Reading struct {
	Value, Sends string
	// Room is how much further right and down it can be scrolled.
	Scrolled, Room image.Point
}

// Activity holds fingerprints of the page. They mean something only when compared with those of another moment.
type Activity struct {
	// Changes differs once anything in the page has been changed, even back again.
	Changes string
	// Looks is of its address, its text and its fields.
	Looks string
	// Selection is of the selected text, and empty if there is none.
	Selection string
}

// inDocument gives use the document of an element, where it is now.
func inDocument[T any](ctx context.Context, f *Finder, e Element, use func(geometry.Placed) (*T, error)) (*T, error) {
	return withScreen(ctx, f, func(screen []geometry.Placed) (*T, error) {
		i := slices.IndexFunc(screen, func(p geometry.Placed) bool { return p.Document == e.document })
		if i < 0 {
			return nil, targets.ErrInterrupted
		}
		return use(screen[i])
	})
}

// Identify returns a subject at a point, or nil if there is none.
func (f *Finder) Identify(ctx context.Context, subject Subject, point actions.Point) (*Identity, error) {
	lead := func() (Element, error) { return f.Describe(ctx, point) }
	if subject == Focused {
		lead = func() (Element, error) { return f.Focused(ctx) }
	}
	e, err := lead()
	if err != nil {
		return nil, err
	}
	type answer struct {
		Identity
		Description description
	}
	return inDocument(ctx, f, e, func(in geometry.Placed) (*Identity, error) {
		found, err := targets.Eval[*answer](ctx, in.Document, script.Elements, "identify", in.Place, subject, point)
		if found == nil || err != nil {
			return nil, err
		}
		found.Likeness.Base.Frames = in.Path
		found.Element, err = f.element(ctx, in, found.Description)
		return &found.Identity, err
	})
}

// PointOn returns the pixel of a position on an element, or nil if it has none such. It scrolls if it must.
func (f *Finder) PointOn(ctx context.Context, e Element, position Position) (*actions.Point, error) {
	return inDocument(ctx, f, e, func(in geometry.Placed) (*actions.Point, error) {
		return targets.Eval[*actions.Point](ctx, in.Document, script.Elements, "pointOf", in.Place, e.ref, position)
	})
}

// Read returns what an element holds now, or nil if it has left the page.
func (f *Finder) Read(ctx context.Context, e Element) (*Reading, error) {
	return inDocument(ctx, f, e, func(in geometry.Placed) (*Reading, error) {
		return targets.Eval[*Reading](ctx, in.Document, script.Elements, "read", e.ref)
	})
}

// Activity returns the fingerprints of all the page's frames and popups together.
func (f *Finder) Activity(ctx context.Context) (all Activity, err error) {
	_, err = gather(ctx, f, func(in geometry.Placed) ([]struct{}, error) {
		part, err := targets.Eval[Activity](ctx, in.Document, script.Elements, "activity")
		all = Activity{all.Changes + part.Changes, all.Looks + part.Looks, all.Selection + part.Selection}
		return nil, err
	})
	return all, err
}
