package input

import (
	"context"
	"slices"

	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// Focus says where typed text would go.
type Focus struct {
	// Origin is that of the focused frame, or of the site that a dialog speaks for. It is empty for the address bar and pickers.
	Origin   string
	Password bool
}

// A Caret is the focus as the agent reports it. The zero value is none.
type Caret struct {
	Focus
	Document *targets.Document `json:"-"`
	// Line is true in a one-line field, and Moved if the focus is elsewhere than when last asked.
	Line, Moved bool
	// Field is true if it takes typed text, and Date if it takes that as the parts of a date or a time.
	Field, Date bool
	// Room is how many characters can be typed before a script may want to move the focus. Zero is any number.
	Room int
}

// Caret says where typed text would go now, which may be into a popup.
func (d *Driver) Caret(ctx context.Context) (Caret, error) {
	p, err := d.Overlay.Present(ctx)
	if err != nil {
		return Caret{}, err
	}
	if p != nil && !p.Suggests() {
		return d.caretIn(ctx, d.Overlay.Tab())
	}
	tab, err := d.Navigator.FrontTab(ctx)
	if err != nil {
		return Caret{}, err
	}
	return d.caretIn(ctx, tab)
}

func (d *Driver) caretIn(ctx context.Context, tab *targets.Tab) (Caret, error) {
	answers, err := targets.EvalAll[*Caret](ctx, tab.Documents(), "focus")
	answers = slices.DeleteFunc(answers, func(a targets.Answer[*Caret]) bool { return a.Value == nil })
	// Two frames claim the focus only if one is lying.
	if err != nil || len(answers) != 1 {
		return Caret{}, err
	}
	c := *answers[0].Value
	c.Document, c.Origin = answers[0].Document, answers[0].Document.Origin
	if tab.Hidden {
		c.Room, c.Origin = 0, ""
		if p := d.Overlay.Popup(); p != nil {
			c.Origin = p.Origin
		}
	}
	return c, nil
}
