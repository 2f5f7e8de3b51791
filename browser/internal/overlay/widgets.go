package overlay

import (
	"cmp"
	"context"
	"encoding/json"
	"image"

	"github.com/chromedp/cdproto/input"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/layout"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A Widget describes a form control's popup, as the agent reports it. Go only places it; the overlay's page reads the rest.
type Widget struct {
	Kind   string
	Anchor geometry.Box
	fields map[string]any
}

// UnmarshalJSON keeps all the fields, beside those that Go reads.
func (w *Widget) UnmarshalJSON(data []byte) error {
	type known Widget
	return cmp.Or(json.Unmarshal(data, (*known)(w)), json.Unmarshal(data, &w.fields))
}

// Suggests reports whether the popup is a list of suggestions, under which the field keeps the keys.
func (p *Popup) Suggests() bool { return p.widget != nil && p.widget.Kind == "suggestions" }

// OpensAt reports whether the point is on the control that opens the popup when it is clicked.
func (p *Popup) OpensAt(at actions.Point) bool {
	return p.widget != nil && !p.Suggests() && image.Pt(at.X, at.Y).In(p.widget.Anchor.Rectangle())
}

// ShowOpened follows a settled action: it takes over the widget, if any, that the action opened in a document,
// and draws whatever is to be shown.
func (o *Overlay) ShowOpened(ctx context.Context, d *targets.Document, opened *Widget) error {
	showing := o.Popup()
	switch {
	case showing != nil && (!showing.Suggests() || showing.Browsed):
	case opened != nil:
		if err := o.TakeOver(ctx, d, opened); err != nil {
			return targets.UnlessInterrupted(err)
		}
	case showing != nil:
		o.drop((*Popup).Suggests)
	}
	_, err := o.Present(ctx)
	return err
}

// TakeOver closes Chrome's own popup for a control, which the mouse cannot reach, and queues its like.
func (o *Overlay) TakeOver(ctx context.Context, d *targets.Document, spec *Widget) error {
	p := &Popup{tab: d.Frame.Tab, owner: d, widget: spec}
	p.reply = func(ctx context.Context, values []string) error {
		if len(values) == 0 {
			return targets.UnlessInterrupted(targets.Run(ctx, d, script.Agent, "dismissWidget"))
		}
		d.Activate()
		return targets.UnlessInterrupted(targets.Run(ctx, d, script.Agent, "choose", values[0]))
	}
	if !p.Suggests() {
		if err := closeNativePopup(ctx, p.tab.Host); err != nil {
			return err
		}
	}
	at, err := geometry.PlaceOf(ctx, d, o.config.Display)
	if err != nil {
		return err
	}
	spec.Anchor = at.ToScreen(spec.Anchor)
	spec.fields["anchor"] = spec.Anchor
	if !o.tree.Held() {
		o.add(p)
	}
	if !d.Current() { // it went before the popup could hear of that
		o.drop(func(other *Popup) bool { return other == p })
	}
	return nil
}

// closeNativePopup presses Escape, which the popup takes, so the page hears nothing.
func closeNativePopup(ctx context.Context, h *targets.Host) error {
	key := layout.Find("Escape", false)
	escape := input.DispatchKeyEventParams{Type: "rawKeyDown", Key: string(key.Name), Code: key.Code, WindowsVirtualKeyCode: key.KeyCode}
	return h.Await(ctx, wire.Send(h.Session, input.DispatchKeyEvent, escape).Reply)
}
