package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/script"
)

const (
	maxOutline = 40_000 // bytes
	// firstPartialRank is the best rank, in the script's order, of a match that has more words than were asked for.
	firstPartialRank = 2
)

// ErrStale means that the page changed under a question about its elements, or is loading. Ask again.
var ErrStale = errInterrupted

// A place says where a document's viewport is on the screen.
type place struct {
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Scale   float64 `json:"scale"`
	Clip    box     `json:"clip"`
	Title   string  `json:"title"`
	Visible bool    `json:"visible"`
	// path leads to the document, and outer is the document around it with its own place.
	path  []Frame
	outer *placed
}

type placed struct {
	*document
	place
}

// A description is an element as the script gives it.
type description struct {
	Element
	Box  box
	Ref  int64
	Rank int
	// Secret is the value of a password field.
	Secret string
	At     *Offset
}

func (w *Window) placeOf(ctx context.Context, d *document) (place, error) {
	var nested bool
	parent := read(w, func() *document {
		if nested = d.frame != d.frame.tab.root; nested && d.frame.parent != nil {
			return d.frame.parent.document
		}
		return nil
	})
	if !nested {
		return place{Scale: 1, Visible: true, Clip: box{0, 0, float64(w.settings.Display.Width), float64(w.settings.Display.Height)}}, nil
	}
	if parent == nil {
		return place{}, errInterrupted
	}
	outer, err := w.placeOf(ctx, parent)
	if err != nil {
		return place{}, err
	}
	at, err := eval[*place](ctx, w, parent, script.Elements, "placeOf", outer, d.frame.id)
	if err == nil && at == nil {
		if err = w.adopt(ctx, parent, d.frame.id); err == nil {
			at, err = eval[*place](ctx, w, parent, script.Elements, "placeOf", outer, d.frame.id)
		}
	}
	if err != nil || at == nil {
		return place{}, cmp.Or(err, errInterrupted)
	}
	at.path, at.outer = append(slices.Clone(outer.path), Frame{d.origin, at.Title}), &placed{parent, outer}
	return *at, nil
}

// adopt tells a document's script which of its elements holds a frame.
func (w *Window) adopt(ctx context.Context, parent *document, id cdp.FrameID) error {
	owner, err := ask(ctx, w, parent.host, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: id})
	if err != nil {
		return cmp.Or(fatal(ctx, err), errInterrupted)
	}
	name := &runtime.CallArgument{Value: []byte(strconv.Quote(string(id)))}
	return w.callOn(ctx, parent, dom.ResolveNodeParams{BackendNodeID: owner.BackendNodeID}, script.Elements.Method("adopt"), name)
}

// withScreen takes the turn, and gives use the visible documents: a popup's first, and none of the page's behind a dialog that holds it.
func withScreen[T any](ctx context.Context, w *Window, use func(screen []placed) (T, error)) (result T, err error) {
	if err := w.takeTurn(ctx); err != nil {
		return result, err
	}
	defer w.endTurn()
	if _, err := w.present(ctx); err != nil {
		return result, err
	}
	var loading bool
	documents := read(w, func() []*document {
		loading = w.front == nil || !w.held() && (w.silent(w.front.host) || w.front.root.document == nil)
		return slices.Concat(w.documents(w.shownOverlay()), w.documents(w.front))
	})
	if loading {
		return result, ErrStale
	}
	var screen []placed
	for _, d := range documents {
		at, err := w.placeOf(ctx, d)
		if err := fatal(ctx, err); err != nil {
			return result, err
		}
		if at.Visible {
			screen = append(screen, placed{d, at})
		}
	}
	return use(screen)
}

// element completes a description with what only the window knows: the frames around it, and any popup over it.
func (w *Window) element(ctx context.Context, in placed, d description) (Element, error) {
	e := d.Element
	e.Box, e.Partial, e.Popup = d.Box.rectangle(), d.Rank >= firstPartialRank, in.frame.tab.hidden
	e.Target.Frames, e.document, e.ref = in.path, in.document, d.Ref
	e.password, e.at = d.Secret, d.At
	if e.Point == nil || e.Popup {
		return e, nil
	}
	if w.popupAt(*e.Point) {
		e.CoveredBy = "a popup of the browser's"
	}
	for at := &in; at.outer != nil && e.CoveredBy == ""; at = at.outer {
		h, err := eval[hit](ctx, w, at.outer.document, script.Elements, "at", at.outer.place, e.Point)
		if err != nil {
			return e, err
		}
		if h.Frame != at.frame.id && h.Element != nil {
			e.CoveredBy = h.Element.String()
		}
	}
	return e, nil
}

// popupAt reports whether a click at the point would go to a popup.
func (w *Window) popupAt(at actions.Point) bool {
	return read(w, func() bool {
		p := w.popup()
		return p != nil && (p.modal || image.Pt(at.X, at.Y).In(p.box))
	})
}

type hit struct {
	Frame   cdp.FrameID
	Element *description
}

// Describe returns the control that a click at the point would work, or else the element that is there.
func (w *Window) Describe(ctx context.Context, point actions.Point) (Element, error) {
	return withScreen(ctx, w, func(screen []placed) (Element, error) {
		onPopup := w.popupAt(point)
		i := slices.IndexFunc(screen, func(p placed) bool { return p.frame.tab.hidden == onPopup })
		for i >= 0 {
			in := screen[i]
			h, err := eval[hit](ctx, w, in.document, script.Elements, "at", in.place, point)
			if err != nil {
				return Element{}, err
			}
			if i = slices.IndexFunc(screen, func(p placed) bool { return p.frame.id == h.Frame }); i < 0 && h.Element != nil {
				return w.element(ctx, in, *h.Element)
			}
		}
		return Element{}, fmt.Errorf("there is no element at %s", point)
	})
}

// Focused returns the element that keys would go to.
func (w *Window) Focused(ctx context.Context) (Element, error) {
	return withScreen(ctx, w, func(screen []placed) (Element, error) {
		t, err := w.keyboardTab(ctx)
		if err != nil {
			return Element{}, err
		}
		c, err := w.caret(ctx, t)
		i := slices.IndexFunc(screen, func(p placed) bool { return p.document == c.document })
		if err != nil || i < 0 {
			return Element{}, cmp.Or(err, ErrStale)
		}
		return w.describeOne(ctx, screen[i], "focused")
	})
}

func (w *Window) describeOne(ctx context.Context, in placed, function string, args ...any) (Element, error) {
	d, err := eval[*description](ctx, w, in.document, script.Elements, function, append([]any{in.place}, args...)...)
	if err != nil || d == nil {
		return Element{}, cmp.Or(err, ErrStale)
	}
	return w.element(ctx, in, *d)
}

// Find returns the elements that fit a query, in every frame and shadow root. While a popup has a match, the page's are left out.
func (w *Window) Find(ctx context.Context, query Query) ([]Element, error) {
	return withScreen(ctx, w, func(screen []placed) ([]Element, error) { return w.collect(ctx, screen, "find", query) })
}

// Locate returns the visible elements that a target could mean. Act only if there is exactly one.
func (w *Window) Locate(ctx context.Context, target Target) ([]Element, error) {
	return withScreen(ctx, w, func(screen []placed) ([]Element, error) {
		screen = slices.DeleteFunc(screen, func(p placed) bool {
			return !slices.EqualFunc(p.path, target.Frames, func(a, b Frame) bool { return a.Origin == b.Origin })
		})
		titled := slices.DeleteFunc(slices.Clone(screen), func(p placed) bool { return !slices.Equal(p.path, target.Frames) })
		if len(titled) > 0 {
			screen = titled
		}
		return w.collect(ctx, screen, "locate", target)
	})
}

// collect asks each document for elements, and keeps those of the best rank.
func (w *Window) collect(ctx context.Context, screen []placed, function string, arg any) ([]Element, error) {
	var found []Element
	var best int
	for _, in := range screen {
		descriptions, err := eval[[]description](ctx, w, in.document, script.Elements, function, in.place, arg)
		if errors.Is(err, errInterrupted) && in.outer != nil {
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
			e, err := w.element(ctx, in, d)
			if err != nil {
				return nil, err
			}
			found = append(found, e)
		}
	}
	return found, nil
}

// Reach scrolls an element into view, unless it is in view and uncovered, and describes it anew.
func (w *Window) Reach(ctx context.Context, e Element) (Element, error) {
	return withScreen(ctx, w, func(screen []placed) (Element, error) {
		i := slices.IndexFunc(screen, func(p placed) bool { return p.document == e.document })
		if i < 0 {
			return Element{}, ErrStale
		}
		in := screen[i]
		now, err := w.describeOne(ctx, in, "refresh", e.ref, false, e.at)
		if err != nil || !now.Visible || now.Point != nil && now.CoveredBy == "" {
			return now, err
		}
		if _, err := w.describeOne(ctx, in, "refresh", e.ref, true, e.at); err != nil {
			return Element{}, err
		}
		// The frames around it scroll a frame later, and Chrome aims input by what it has last drawn.
		for range 2 + len(in.path) {
			if _, err := evalAll[struct{}](ctx, w, in.frame.tab, "drawn"); err != nil {
				return Element{}, err
			}
		}
		if in.place, err = w.placeOf(ctx, in.document); err != nil {
			return Element{}, err
		}
		return w.describeOne(ctx, in, "refresh", e.ref, false, e.at)
	})
}

// Text returns the text that is drawn, in view or not, in every frame and popup, with a line for each block.
func (w *Window) Text(ctx context.Context) (string, error) {
	return w.gather(ctx, func(in placed) (string, error) { return eval[string](ctx, w, in.document, script.Elements, "text") })
}

// Outline lists the page's text and controls, with the point at which to click each control that is in view.
func (w *Window) Outline(ctx context.Context) (string, error) {
	outline, err := w.gather(ctx, func(in placed) (string, error) {
		lines, err := eval[[]string](ctx, w, in.document, script.Elements, "outline", in.place)
		if in.outer != nil && len(lines) > 0 {
			return fmt.Sprintf("frame %q\n  %s", cmp.Or(in.Title, in.origin), strings.Join(lines, "\n  ")), err
		}
		return strings.Join(lines, "\n"), err
	})
	return cut(outline, maxOutline), err
}

func (w *Window) gather(ctx context.Context, part func(placed) (string, error)) (string, error) {
	return withScreen(ctx, w, func(screen []placed) (string, error) {
		var parts []string
		for _, in := range screen {
			text, err := part(in)
			if err != nil && (in.outer == nil || !errors.Is(err, errInterrupted)) {
				return "", err
			}
			if text != "" {
				parts = append(parts, text)
			}
		}
		return strings.Join(parts, "\n"), nil
	})
}
