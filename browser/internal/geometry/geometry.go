// Package geometry says where on the screen a document is.
package geometry

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// A Box is a rectangle as scripts give it.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Rectangle returns the pixels that the box touches.
func (b Box) Rectangle() image.Rectangle {
	return image.Rect(int(math.Floor(b.X)), int(math.Floor(b.Y)), int(math.Ceil(b.X+b.Width)), int(math.Ceil(b.Y+b.Height)))
}

// A Frame is an iframe, by its document's origin and its element's title.
type Frame struct {
	Origin string `json:"origin"`
	Title  string `json:"title,omitempty"`
}

// A Place says where a document's viewport is on the screen.
type Place struct {
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Scale   float64 `json:"scale"`
	Clip    Box     `json:"clip"`
	Title   string  `json:"title"`
	Visible bool    `json:"visible"`
	// Path leads to the document, and Outer is the document around it with its own place.
	Path  []Frame `json:"-"`
	Outer *Placed `json:"-"`
}

// Placed is a document with its place.
type Placed struct {
	*targets.Document
	Place
}

// ToScreen returns where a box in the document is on the screen.
func (p Place) ToScreen(b Box) Box {
	return Box{p.X + b.X*p.Scale, p.Y + b.Y*p.Scale, b.Width * p.Scale, b.Height * p.Scale}
}

// PlaceOf asks the documents around a document where it is.
func PlaceOf(ctx context.Context, d *targets.Document, display actions.Size) (Place, error) {
	if d.IsMain() {
		return Place{Scale: 1, Visible: true, Clip: Box{0, 0, float64(display.Width), float64(display.Height)}}, nil
	}
	parent := d.Parent()
	if parent == nil {
		return Place{}, targets.ErrInterrupted
	}
	outer, err := PlaceOf(ctx, parent, display)
	if err != nil {
		return Place{}, err
	}
	at, err := targets.Eval[*Place](ctx, parent, script.Elements, "placeOf", outer, d.Frame.ID)
	if err == nil && at == nil {
		if err := adopt(ctx, parent, d.Frame.ID); err != nil {
			return Place{}, err
		}
		at, err = targets.Eval[*Place](ctx, parent, script.Elements, "placeOf", outer, d.Frame.ID)
	}
	if err != nil || at == nil {
		return Place{}, cmp.Or(err, targets.ErrInterrupted)
	}
	at.Path = append(slices.Clone(outer.Path), Frame{d.Origin, at.Title})
	at.Outer = &Placed{parent, outer}
	return *at, nil
}

// adopt tells a document's script which of its elements holds a frame.
func adopt(ctx context.Context, parent *targets.Document, id cdp.FrameID) error {
	owner, err := targets.Ask(ctx, parent.Host, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: id})
	if err != nil {
		return targets.FatalOrInterrupted(ctx, err)
	}
	name := &runtime.CallArgument{Value: []byte(strconv.Quote(string(id)))}
	return parent.CallOn(ctx, owner.BackendNodeID, script.Elements.Method("adopt"), name)
}
