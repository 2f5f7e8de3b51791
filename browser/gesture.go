package browser

import (
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/element"
)

// A Gesture is something to do to an element, for which a point on the screen and a key are not enough.
type Gesture = element.Gesture

// The kinds of [Gesture].
const (
	// FocusOn gives the element the focus, and Blur takes it away.
	FocusOn = element.FocusOn
	Blur    = element.Blur
	// PickOption chooses an option of a select without opening its list.
	PickOption = element.PickOption
	// ListToTop and ListDown scroll a list of options, and nothing around it.
	ListToTop = element.ListToTop
	ListDown  = element.ListDown
	// DropFiles drags files onto the element.
	DropFiles = element.DropFiles
)

// Perform carries out a gesture and waits for the work that it started. It reports whether the gesture took effect.
func (w *Window) Perform(ctx context.Context, e Element, g Gesture, until Until) (done bool, err error) {
	_, err = w.do(ctx, actions.Action{Kind: actions.Screenshot}, until, func() (err error) {
		done, err = w.elements.Perform(ctx, e, g)
		return err
	})
	return done, err
}
