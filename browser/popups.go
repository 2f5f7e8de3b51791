package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A popup is what a browser with a window would draw over the page: a dialog, a
// picker, a list or the address bar. The overlay, a hidden tab with a
// transparent page, shows the first in w.popups and takes the input meant for it.
type popup struct {
	tab *tab
	// owner is the document whose control it belongs to, if any.
	owner *document
	// origin is the site that typed text would reach.
	origin string
	// holds is true if the page can do nothing until it is answered, and modal if it takes all input.
	holds, modal bool
	// Either dialog or widget is set.
	dialog *dialog
	widget *widget
	// reply acts on what was chosen. No values is a refusal.
	reply func(ctx context.Context, values []string) error

	// box is where it is drawn, and is empty until it has been. Guarded by w.mu.
	box image.Rectangle
	// browsed is true once the arrow keys have gone to a list of suggestions.
	browsed bool
}

// A widget describes a form control's popup. Go only places it; the overlay reads the rest.
type widget struct {
	Kind   string
	Anchor box
	fields map[string]any
}

func (w *widget) UnmarshalJSON(data []byte) error {
	type known widget
	return cmp.Or(json.Unmarshal(data, (*known)(w)), json.Unmarshal(data, &w.fields))
}

// A box is a rectangle as scripts give it.
type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

func (b box) rectangle() image.Rectangle {
	return image.Rect(int(math.Floor(b.X)), int(math.Floor(b.Y)), int(math.Ceil(b.X+b.Width)), int(math.Ceil(b.Y+b.Height)))
}

// An outcome is the overlay's answer.
type outcome struct {
	Values []string
	Closed bool
}

// popup returns the one that is showing, or next to. The caller holds w.mu.
func (w *Window) popup() *popup {
	if len(w.popups) == 0 {
		return nil
	}
	return w.popups[0]
}

// held reports whether a dialog keeps the page from running. The caller holds w.mu.
func (w *Window) held() bool {
	return slices.ContainsFunc(w.popups, func(p *popup) bool { return p.holds })
}

// addPopup queues a popup, which replaces any that can be replaced. The caller holds w.mu.
func (w *Window) addPopup(p *popup) {
	w.dropPopups(func(other *popup) bool { return !other.holds })
	w.bringForward(cmp.Or(w.popup(), p).tab)
	w.popups = append(w.popups, p)
}

func (w *Window) dropPopups(chosen func(*popup) bool) {
	before := len(w.popups)
	if w.popups = slices.DeleteFunc(w.popups, chosen); len(w.popups) != before {
		w.cast.version++
	}
}

func (p *popup) suggests() bool { return p.widget != nil && p.widget.Kind == "suggestions" }

// A route is where an action goes while a popup is showing.
type route int

const (
	toPopup route = iota
	pass          // to the page, and the popup stays
	closeAndPass
	closeOnly
	refuse
)

func (p *popup) route(a actions.Action, m mouse) route {
	switch {
	case a.Kind == actions.Goto && p.holds:
		return refuse
	case a.Kind == actions.Goto:
		return closeAndPass
	case a.Kind.Keyed():
		return p.routeKeys(a)
	case m.held != 0 && !m.on.hidden && !p.holds: // the press that opened it is still down
		return pass
	}
	at := *cmp.Or(a.At, &m.at)
	if a.Kind == actions.Drag {
		at = a.Path[0]
	}
	switch point := image.Pt(at.X, at.Y); {
	case p.modal || point.In(p.box) || m.held != 0 || a.Kind == actions.Move || a.Kind == actions.MouseUp:
		return toPopup
	case p.widget != nil && !p.suggests() && a.Kind != actions.Scroll && point.In(p.widget.Anchor.rectangle()):
		return closeOnly // or the control would open it again
	default:
		return closeAndPass
	}
}

// routeKeys leaves the keys with the field under a list of suggestions, but for those that work the list.
func (p *popup) routeKeys(a actions.Action) route {
	keys, _ := actions.ParseKeys(a.Keys) // validated already
	if !p.suggests() {
		if !p.modal && len(keys) > 0 && keys[0] != "Escape" && findShortcut(forThisSystem(keys)) != nil {
			return closeAndPass
		}
		return toPopup
	}
	switch chord := spell(keys); {
	case chord == "ArrowDown" || chord == "ArrowUp":
		p.browsed = true
		return toPopup
	case chord == "Escape" || p.browsed && (chord == "Enter" || chord == "Tab"):
		return toPopup
	default:
		p.browsed = false
		return pass
	}
}

// present has the overlay draw the first popup, if there is one, and returns it.
func (w *Window) present(ctx context.Context) (*popup, error) {
	var drawn bool
	p := read(w, func() *popup {
		p := w.popup()
		drawn = p == nil || !p.box.Empty() && !w.silent(w.overlay.host)
		return p
	})
	if drawn {
		return p, nil
	}
	overlay, err := w.overlayTab(ctx)
	if err != nil {
		return nil, err
	}
	function, spec := "showDialog", any(p.dialog)
	if p.widget != nil {
		function, spec = "showWidget", p.widget.fields
	} else if p.dialog.Kind == "files" {
		p.dialog.Files = listFiles(w.settings.Files)
	}
	where, err := eval[box](ctx, w, w.mainDocument(overlay), script.Overlay, function, spec)
	if err != nil {
		return nil, fmt.Errorf("drawing a popup: %w", err)
	}
	w.update(func() {
		p.box = where.rectangle()
		w.cast.version++
	})
	return p, nil
}

func (w *Window) overlayTab(ctx context.Context) (*tab, error) {
	if t := read(w, func() *tab { return w.overlay }); t != nil && !read(w, func() bool { return t.gone || t.crashed }) {
		return t, nil
	}
	t, err := w.openTab(ctx, true)
	if err != nil {
		return nil, err
	}
	transparent := map[string]any{"color": map[string]int{"r": 0, "g": 0, "b": 0, "a": 0}}
	wire.Send(t.Session, cdp.Command[any, cdp.Empty]{Method: emulation.CommandSetDefaultBackgroundColorOverride}, any(transparent))
	w.update(func() { w.overlay = t })
	return t, nil
}

// toPopup gives the overlay input, and acts on what that decides.
func (w *Window) toPopup(ctx context.Context, p *popup, send func(*tab) error) error {
	overlay := read(w, func() *tab { return w.overlay })
	if err := send(overlay); err != nil {
		return err
	}
	d := w.mainDocument(overlay)
	if _, err := eval[struct{}](ctx, w, d, script.Agent, "drawn"); err != nil { // for a scroll to land
		return err
	}
	decided, err := eval[*outcome](ctx, w, d, script.Overlay, "takeOutcome")
	w.update(func() { w.cast.version++ })
	if err != nil || decided == nil {
		return err
	}
	return w.answer(ctx, p, *decided)
}

func (w *Window) answer(ctx context.Context, p *popup, o outcome) error {
	if o.Closed {
		w.update(func() { w.dropPopups(func(other *popup) bool { return other == p }) })
	}
	return p.reply(ctx, o.Values)
}

// showOpened follows a settled action: it takes over a control's popup that the action opened, and draws whatever is to be shown.
func (w *Window) showOpened(ctx context.Context, opened *answer[*widget]) error {
	showing := read(w, w.popup)
	switch {
	case showing != nil && (!showing.suggests() || showing.browsed):
	case opened != nil:
		if err := w.takeOverWidget(ctx, opened.document, opened.value); err != nil {
			return unlessInterrupted(err)
		}
	case showing != nil:
		w.update(func() { w.dropPopups((*popup).suggests) })
	}
	_, err := w.present(ctx)
	return err
}

func (w *Window) takeOverWidget(ctx context.Context, d *document, spec *widget) error {
	p := &popup{tab: d.frame.tab, owner: d, widget: spec}
	p.reply = func(ctx context.Context, values []string) (err error) {
		if len(values) == 0 {
			_, err = eval[struct{}](ctx, w, d, script.Agent, "dismissWidget")
		} else {
			d.activate()
			_, err = eval[struct{}](ctx, w, d, script.Agent, "choose", values[0])
		}
		return unlessInterrupted(err)
	}
	if !p.suggests() {
		// Chrome's own popup takes this key and closes, and the page hears nothing.
		if err := w.awaitInput(ctx, p.tab, new(keyboard).press(p.tab, "Escape")); err != nil {
			return err
		}
	}
	at, err := w.placeOf(ctx, d)
	if err != nil {
		return err
	}
	a := spec.Anchor
	spec.Anchor = box{at.X + a.X*at.Scale, at.Y + a.Y*at.Scale, a.Width * at.Scale, a.Height * at.Scale}
	spec.fields["anchor"] = spec.Anchor
	w.update(func() {
		if !w.held() && d.frame.document == d {
			w.addPopup(p)
		}
	})
	return nil
}
