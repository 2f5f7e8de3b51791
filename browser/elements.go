package browser

import (
	"context"
	"errors"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/element"
	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

type (
	// An Element is a description of something on the screen, as it was when asked for.
	Element = element.Element
	// A Target is what an element is known by once the page has changed or been loaded anew.
	Target = element.Target
	// A Frame is an iframe, by its document's origin and its element's title.
	Frame = geometry.Frame
	// A Query asks for elements by what a person sees. Every field that is set must fit.
	Query = element.Query
	// A Handle refers to one element for as long as it is in its document. Zero is none.
	Handle = element.Handle
	// An Offset is a point within an element, from its top left corner.
	Offset = element.Offset
	// A Length is some CSS pixels plus a share of an element's width or height.
	Length = element.Length
	// A Table is the text of a table, by its column headings.
	Table = element.Table
	// A Load is how a document came to be on the screen.
	Load = element.Load
	// An OutlineLine is a piece of text, a control, a row or a group of those.
	OutlineLine = element.OutlineLine
)

// ErrStale means that the page changed under a question about its elements, or is loading. Ask again.
var ErrStale = targets.ErrInterrupted

// Describe returns the control that a click at the point would work, or else the element that is there.
func (w *Window) Describe(ctx context.Context, point actions.Point) (Element, error) {
	return inTurn(ctx, w, func(ctx context.Context) (Element, error) { return w.elements.Describe(ctx, point) })
}

// Focused returns the element that keys would go to.
func (w *Window) Focused(ctx context.Context) (Element, error) {
	return inTurn(ctx, w, w.elements.Focused)
}

// Find returns the elements that fit a query, in every frame and shadow root. While a popup has a match, the page's are left out.
func (w *Window) Find(ctx context.Context, query Query) ([]Element, error) {
	return inTurn(ctx, w, func(ctx context.Context) ([]Element, error) { return w.elements.Find(ctx, query) })
}

// Locate returns the visible elements that a target could mean. Act only if there is exactly one.
func (w *Window) Locate(ctx context.Context, target Target) ([]Element, error) {
	return inTurn(ctx, w, func(ctx context.Context) ([]Element, error) { return w.elements.Locate(ctx, target) })
}

// Reach scrolls an element into view, unless it is in view and uncovered, and describes it anew.
func (w *Window) Reach(ctx context.Context, e Element) (Element, error) {
	return inTurn(ctx, w, func(ctx context.Context) (Element, error) { return w.elements.Reach(ctx, e) })
}

// ErrMissed means that the page moved an element from under the press that was meant for it. The page did not get that press.
var ErrMissed = errors.New("the page moved the target away, so nothing was pressed")

// Guard has the next action fail with [ErrMissed], and its press kept from the page, unless that lands on the element.
// It returns that error itself if the element has left the point already.
func (w *Window) Guard(ctx context.Context, e Element, point actions.Point) error {
	there, err := inTurn(ctx, w, func(ctx context.Context) (bool, error) { return w.elements.Guard(ctx, e, point) })
	if err == nil && !there {
		return ErrMissed
	}
	return err
}

// HasDialog reports whether an alert, a confirm, a prompt or a sign-in box is open. Nothing of the page behind it can be found or read.
func (w *Window) HasDialog() bool { return w.tree.Held() }

// Text returns the text that is drawn, in view or not, in every frame and popup, with a line for each block.
func (w *Window) Text(ctx context.Context) (string, error) { return inTurn(ctx, w, w.elements.Text) }

// BlocksWith returns the parts of [Window.Text] that are likeliest to have some words, which is much quicker on a large page.
// If it returns none, the text does not have them.
func (w *Window) BlocksWith(ctx context.Context, words string) ([]string, error) {
	return inTurn(ctx, w, func(ctx context.Context) ([]string, error) { return w.elements.BlocksWith(ctx, words) })
}

// Loads says how the page in front and its visible frames were loaded.
func (w *Window) Loads(ctx context.Context) ([]Load, error) { return inTurn(ctx, w, w.elements.Loads) }

// Outline lists the page's text and controls, with the point at which to click each control that is in view.
func (w *Window) Outline(ctx context.Context) (string, error) {
	return inTurn(ctx, w, w.elements.Outline)
}

// OutlineLines is the whole outline, a line at a time.
func (w *Window) OutlineLines(ctx context.Context) ([]OutlineLine, error) {
	return inTurn(ctx, w, w.elements.OutlineLines)
}
