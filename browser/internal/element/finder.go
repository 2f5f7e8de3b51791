package element

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/input"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/settle"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

const (
	// firstPartialRank is the best rank, in the script's order, of a match that has more words than were asked for.
	firstPartialRank = 2
)

// A Finder answers questions about the elements of one window. Only the caller whose turn it is may use it.
type Finder struct {
	Tree    *targets.Tree
	Overlay *overlay.Overlay
	Input   *input.Driver
	Settler *settle.Settler
	Display actions.Size
}

// A description is an element as the script gives it.
type description struct {
	Element
	Box  geometry.Box
	Ref  int64
	Rank int
	// Secret is the value of a password field.
	Secret string
	At     *Offset
}

// withScreen gives use the visible documents: a popup's first, and none of the page's behind a dialog that holds it.
func withScreen[T any](ctx context.Context, f *Finder, use func(screen []geometry.Placed) (T, error)) (result T, err error) {
	if _, err := f.Overlay.Present(ctx); err != nil {
		return result, err
	}
	front := f.Tree.Front()
	if front == nil {
		return result, targets.ErrInterrupted
	}
	documents := slices.Concat(f.Overlay.Shown().Documents(), front.Documents())
	if !f.Tree.Held() && !slices.Contains(documents, front.Main()) { // it is loading
		return result, targets.ErrInterrupted
	}
	var screen []geometry.Placed
	for _, d := range documents {
		at, err := geometry.PlaceOf(ctx, d, f.Display)
		if err := targets.Fatal(ctx, err); err != nil {
			return result, err
		}
		if at.Visible {
			screen = append(screen, geometry.Placed{Document: d, Place: at})
		}
	}
	return use(screen)
}

// element completes a description with what only the window knows: the frames around it, and any popup over it.
func (f *Finder) element(ctx context.Context, in geometry.Placed, d description) (Element, error) {
	e := d.Element
	e.Box, e.Partial, e.Popup = d.Box.Rectangle(), d.Rank >= firstPartialRank, in.Frame.Tab.Hidden
	e.Target.Frames, e.document, e.ref = in.Path, in.Document, d.Ref
	e.password, e.at = d.Secret, d.At
	if e.Point == nil || e.Popup {
		return e, nil
	}
	if f.Overlay.Covers(*e.Point) {
		e.CoveredBy = "a popup of the browser's"
	}
	for at := &in; at.Outer != nil && e.CoveredBy == ""; at = at.Outer {
		h, err := targets.Eval[hit](ctx, at.Outer.Document, script.Elements, "at", at.Outer.Place, e.Point)
		if err != nil {
			return e, err
		}
		if h.Frame != at.Frame.ID && h.Element != nil {
			e.CoveredBy = h.Element.String()
		}
	}
	return e, nil
}

type hit struct {
	Frame   cdp.FrameID
	Element *description
}

// Describe returns the control that a click at the point would work, or else the element that is there.
func (f *Finder) Describe(ctx context.Context, point actions.Point) (Element, error) {
	return withScreen(ctx, f, func(screen []geometry.Placed) (Element, error) {
		onPopup := f.Overlay.Covers(point)
		i := slices.IndexFunc(screen, func(p geometry.Placed) bool { return p.Frame.Tab.Hidden == onPopup })
		for i >= 0 {
			in := screen[i]
			h, err := targets.Eval[hit](ctx, in.Document, script.Elements, "at", in.Place, point)
			if err != nil {
				return Element{}, err
			}
			if i = slices.IndexFunc(screen, func(p geometry.Placed) bool { return p.Frame.ID == h.Frame }); i < 0 && h.Element != nil {
				return f.element(ctx, in, *h.Element)
			}
		}
		return Element{}, fmt.Errorf("there is no element at %s", point)
	})
}

// Focused returns the element that keys would go to.
func (f *Finder) Focused(ctx context.Context) (Element, error) {
	return withScreen(ctx, f, func(screen []geometry.Placed) (Element, error) {
		c, err := f.Input.Caret(ctx)
		i := slices.IndexFunc(screen, func(p geometry.Placed) bool { return p.Document == c.Document })
		if err != nil || i < 0 {
			return Element{}, cmp.Or(err, targets.ErrInterrupted)
		}
		return f.describeOne(ctx, screen[i], "focused")
	})
}

func (f *Finder) describeOne(ctx context.Context, in geometry.Placed, function string, args ...any) (Element, error) {
	d, err := targets.Eval[*description](ctx, in.Document, script.Elements, function, append([]any{in.Place}, args...)...)
	if err != nil || d == nil {
		return Element{}, cmp.Or(err, targets.ErrInterrupted)
	}
	return f.element(ctx, in, *d)
}

// Find returns the elements that fit a query, in every frame and shadow root. While a popup has a match, the page's are left out.
func (f *Finder) Find(ctx context.Context, query Query) ([]Element, error) {
	return withScreen(ctx, f, func(screen []geometry.Placed) ([]Element, error) { return f.search(ctx, screen, query) })
}

// Locate returns the visible elements that a target could mean. Act only if there is exactly one.
func (f *Finder) Locate(ctx context.Context, target Target) ([]Element, error) {
	return withScreen(ctx, f, func(screen []geometry.Placed) ([]Element, error) {
		screen = slices.DeleteFunc(screen, func(p geometry.Placed) bool {
			return !slices.EqualFunc(p.Path, target.Frames, func(a, b geometry.Frame) bool { return a.Origin == b.Origin })
		})
		titled := slices.DeleteFunc(slices.Clone(screen), func(p geometry.Placed) bool { return !slices.Equal(p.Path, target.Frames) })
		if len(titled) > 0 {
			screen = titled
		}
		return f.collect(ctx, screen, "locate", func(geometry.Placed) any { return target })
	})
}

// collect asks each document for elements, and keeps those of the best rank.
func (f *Finder) collect(ctx context.Context, screen []geometry.Placed, function string, arg func(geometry.Placed) any) ([]Element, error) {
	var found []Element
	var best int
	for _, in := range screen {
		descriptions, err := targets.Eval[[]description](ctx, in.Document, script.Elements, function, in.Place, arg(in))
		if errors.Is(err, targets.ErrInterrupted) && in.Outer != nil {
			continue // a frame that is going away
		} else if err != nil {
			return nil, err
		}
		if len(descriptions) == 0 || len(found) > 0 && (descriptions[0].Rank > best || descriptions[0].Rank == best && found[0].Popup) {
			continue
		}
		if descriptions[0].Rank < best {
			found = nil
		}
		best = descriptions[0].Rank
		for _, d := range descriptions {
			e, err := f.element(ctx, in, d)
			if err != nil {
				return nil, err
			}
			found = append(found, e)
		}
	}
	return found, nil
}

// Reach scrolls an element into view, unless it is in view and uncovered, and describes it anew.
func (f *Finder) Reach(ctx context.Context, e Element) (Element, error) {
	return withScreen(ctx, f, func(screen []geometry.Placed) (Element, error) {
		i := slices.IndexFunc(screen, func(p geometry.Placed) bool { return p.Document == e.document })
		if i < 0 {
			return Element{}, targets.ErrInterrupted
		}
		in := screen[i]
		now, err := f.describeOne(ctx, in, "reach", e.Handle, e.at, len(in.Frame.Tab.Documents()) == 1)
		if err != nil || now.Box == e.Box && in.Outer == nil {
			return now, err
		}
		// Chrome aims input by what it has last drawn. Settling waits for that, but each frame around it scrolls a frame later.
		for range in.Path {
			if err := in.Frame.Tab.RunAll(ctx, "drawn"); err != nil {
				return Element{}, err
			}
		}
		// What comes into view may only now load its script or its rows. The press that follows takes a picture first.
		if _, err := f.Settler.Again(ctx, settle.BeforeLook); err != nil {
			return Element{}, err
		}
		if in.Place, err = geometry.PlaceOf(ctx, in.Document, f.Display); err != nil {
			return Element{}, err
		}
		return f.describeOne(ctx, in, "refresh", e.Handle, e.at)
	})
}
