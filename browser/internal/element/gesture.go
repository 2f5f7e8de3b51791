package element

import (
	"context"
	"runtime"

	cdpinput "github.com/chromedp/cdproto/input"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// A Gesture is something to do to an element, for which a point on the screen and a key are not enough.
type Gesture struct {
	Kind GestureKind
	// Option is the index of the option to pick, in [Element.Options].
	Option int
	// Files are the names of the files to drop, as the file chooser lists them.
	Files []string
}

// A GestureKind says what a [Gesture] does. Its text names it in a trace.
type GestureKind string

// The kinds of gesture.
const (
	FocusOn    GestureKind = "focus on"
	Blur       GestureKind = "leave"
	PickOption GestureKind = "choose in"
	ListToTop  GestureKind = "scroll to the top of"
	ListDown   GestureKind = "scroll down in"
	DropFiles  GestureKind = "drop files on"
)

// Perform carries out a gesture, and reports whether it took effect.
func (f *Finder) Perform(ctx context.Context, e Element, g Gesture) (bool, error) {
	if e.document == nil || !e.document.Current() {
		return false, targets.ErrInterrupted
	}
	call := func(function string, args ...any) (bool, error) {
		return targets.Eval[bool](ctx, e.document, script.Elements, function, append([]any{e.Handle}, args...)...)
	}
	switch g.Kind {
	case FocusOn:
		return call("focusOn")
	case Blur:
		return call("blur")
	case PickOption:
		return f.pick(ctx, e, g.Option)
	case DropFiles:
		return f.drop(ctx, e, g.Files)
	default:
		return call("scrollList", g.Kind == ListToTop)
	}
}

// pick chooses an option of a closed select with one key, which saves drawing its list.
func (f *Finder) pick(ctx context.Context, e Element, option int) (bool, error) {
	// On a Mac that key opens the list, and a popup would take it for itself.
	if runtime.GOOS == "darwin" || f.Overlay.Popup() != nil {
		return false, nil
	}
	needsKey, err := targets.Eval[*bool](ctx, e.document, script.Elements, "readyOption", e.Handle, option)
	if err != nil || needsKey == nil || !*needsKey {
		return needsKey != nil, err
	}
	if err := f.Input.Do(ctx, actions.Action{Kind: actions.Keypress, Keys: []string{"ArrowDown"}}); err != nil {
		return true, targets.UnlessInterrupted(err)
	}
	chosen, err := targets.Eval[bool](ctx, e.document, script.Elements, "optionChosen")
	// A page that has left, or is held by a dialog, has acted on the choice.
	return chosen || err != nil, targets.UnlessInterrupted(err)
}

// drop drags files from outside the browser onto an element, and lets go if the page takes them.
func (f *Finder) drop(ctx context.Context, e Element, names []string) (bool, error) {
	const copyOperation = 1
	paths, err := f.Overlay.Offer(names)
	if err != nil || e.Point == nil {
		return false, err
	}
	tab := e.document.Frame.Tab
	send := func(kind cdpinput.DispatchDragEventType) error {
		_, err := targets.Ask(ctx, tab.Host, cdpinput.DispatchDragEvent, cdpinput.DispatchDragEventParams{
			Type: kind, X: float64(e.Point.X), Y: float64(e.Point.Y),
			Data: &cdpinput.DragData{Items: []*cdpinput.DragDataItem{}, Files: paths, DragOperationsMask: copyOperation},
		})
		return err
	}
	if err := targets.Run(ctx, e.document, script.Elements, "watchDrag"); err != nil {
		return false, err
	}
	// A page may show its drop zone only once the drag has entered, and the move onto that is another entry.
	for _, kind := range []cdpinput.DispatchDragEventType{"dragEnter", "dragOver", "dragOver"} {
		if err := send(kind); err != nil {
			return false, err
		}
		if err := tab.RunAll(ctx, "drawn"); err != nil {
			return false, err
		}
	}
	accepts, err := targets.Eval[bool](ctx, e.document, script.Elements, "acceptsDrop")
	if err != nil {
		return false, err
	}
	if !accepts {
		return false, send("dragCancel")
	}
	return true, targets.UnlessInterrupted(send("drop"))
}
