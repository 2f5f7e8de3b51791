package overlay

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"runtime"
	"strings"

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
		return targets.UnlessInterrupted(choose(ctx, d, values[0]))
	}
	if !p.Suggests() {
		// Chrome's own popup takes this key and closes, and the page hears nothing.
		if err := keyDown(ctx, p.tab.Host, "Escape"); err != nil {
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

// choose gives a value to the control whose popup was taken over.
func choose(ctx context.Context, d *targets.Document, value string) error {
	d.Activate()
	keys, err := targets.Eval[[]string](ctx, d, script.Agent, "choose", value)
	if err != nil {
		return err
	}
	return FinishChoice(ctx, d, keys)
}

// FinishChoice presses the keys that a document's agent asks for, to complete a choice that it has begun. Its choice.ts says why.
func FinishChoice(ctx context.Context, d *targets.Document, keys []string) (err error) {
	if runtime.GOOS == "darwin" {
		keys = nil // an arrow would open a select's list again, so the agent sends the events itself
	}
	for range choiceRounds {
		for _, key := range keys {
			if err := keyDown(ctx, d.Frame.Tab.Host, key); err != nil {
				return err
			}
		}
		keys, err = targets.Eval[[]string](ctx, d, script.Agent, "continueChoice")
		if err != nil || len(keys) == 0 {
			break
		}
	}
	return err
}

const (
	// choiceRounds is the most that the agent needs: one try, and one more.
	choiceRounds = 2
	shiftBit     = 8
)

func keyDown(ctx context.Context, h *targets.Host, chord string) error {
	name, shifted := strings.CutPrefix(chord, "Shift+")
	key := layout.Find(actions.Key(name), false)
	event := input.DispatchKeyEventParams{Type: "rawKeyDown", Key: string(key.Name), Code: key.Code, WindowsVirtualKeyCode: key.KeyCode}
	if shifted {
		event.Modifiers = shiftBit
	}
	return h.Await(ctx, wire.Send(h.Session, input.DispatchKeyEvent, event).Reply)
}
