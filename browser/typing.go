package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/rivo/uniseg"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/layout"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// maxBurst is how many characters are sent before waiting for the page to take them.
const maxBurst = 128

// Focus says where typed text would go.
type Focus struct {
	// Origin is that of the focused frame, or of the site that a dialog speaks for. It is empty for the address bar and pickers.
	Origin   string
	Password bool
}

// caret is the focus as the agent reports it.
type caret struct {
	Focus
	document *document
	// Line is true in a one-line field.
	Line, Moved bool
	Room        int
}

// Focus says where typed text would go now.
func (w *Window) Focus(ctx context.Context) (Focus, error) {
	if err := w.takeTurn(ctx); err != nil {
		return Focus{}, err
	}
	defer w.endTurn()
	t, err := w.keyboardTab(ctx)
	if err != nil {
		return Focus{}, unlessInterrupted(err)
	}
	c, err := w.caret(ctx, t)
	return c.Focus, err
}

// keyboardTab returns the tab that typed text goes to, which may be the overlay.
func (w *Window) keyboardTab(ctx context.Context) (*tab, error) {
	p, err := w.present(ctx)
	if err != nil {
		return nil, err
	}
	if p != nil && !p.suggests() {
		return read(w, func() *tab { return w.overlay }), nil
	}
	return w.frontTab(ctx)
}

func (w *Window) caret(ctx context.Context, t *tab) (caret, error) {
	answers, err := evalAll[*caret](ctx, w, t, "focus")
	answers = slices.DeleteFunc(answers, func(a answer[*caret]) bool { return a.value == nil })
	// Two frames claim the focus only if one is lying.
	if err != nil || len(answers) != 1 {
		return caret{}, err
	}
	c := *answers[0].value
	c.document, c.Origin = answers[0].document, answers[0].document.origin
	if t.hidden {
		c.Room, c.Origin = 0, ""
		if p := read(w, w.popup); p != nil {
			c.Origin = p.origin
		}
	}
	return c, nil
}

// typeText types in bursts. A script that moves the focus does so in a timer or a
// frame, and a burst would overtake it, so the page gets a blink after the first
// character, whenever a field is full, and for as long as the focus keeps moving.
func (w *Window) typeText(ctx context.Context, text string, allowed func(string) bool) error {
	rest := characters(text)
	showing := read(w, w.popup)
	for fresh := true; len(rest) > 0; {
		// A space or an Enter that was meant for the page would answer it unread.
		if p := read(w, w.popup); p != nil && p != showing && p.holds {
			return fmt.Errorf("a dialog opened, so the last %d characters were not typed: answer it first", len(rest))
		}
		var cautious bool
		err := w.deliver(ctx, typingAction(rest[0]), func(t *tab) error {
			c, err := w.caret(ctx, t)
			if err != nil {
				return err
			}
			if allowed != nil && !allowed(c.Origin) {
				return fmt.Errorf("a secret cannot be typed into %s, where the focus is", cmp.Or(c.Origin, "the browser's own controls"))
			}
			size := min(cmp.Or(c.Room, maxBurst), maxBurst)
			if fresh || c.Moved || allowed != nil {
				size = 1
			}
			burst := nextBurst(rest, size)
			rest, cautious = rest[len(burst):], fresh || c.Moved || len(burst) == c.Room || isControl(burst[0])
			if burst[0] == "\n" && c.Line && !fresh && !t.hidden {
				// Enter may open a dialog, and the picture behind that should show what has been typed.
				if _, err := w.pagePicture(ctx, t); fatal(ctx, err) != nil {
					return err
				}
			}
			fresh = isControl(burst[0])
			return w.typeBurst(ctx, t, burst)
		})
		if unlessInterrupted(err) != nil {
			return err
		}
		if len(rest) > 0 && (cautious || errors.Is(err, errInterrupted)) {
			if err := (&settler{w: w, until: aBlink}).settle(ctx, actions.Type); err != nil {
				return err
			}
		}
	}
	return nil
}

// characters splits text into what a person sees as characters, with each kind of line break as "\n".
func characters(text string) []string {
	var all []string
	for g := uniseg.NewGraphemes(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)); g.Next(); {
		all = append(all, g.Str())
	}
	return all
}

var controlKeys = map[string]actions.Key{"\n": "Enter", "\t": "Tab", "\b": "Backspace"}

func isControl(character string) bool { return controlKeys[character] != "" }

// typingAction returns an action that a popup routes as it would this character.
func typingAction(character string) actions.Action {
	if isControl(character) {
		return actions.Action{Kind: actions.Keypress, Keys: []string{string(controlKeys[character])}}
	}
	return actions.Action{Kind: actions.Type}
}

// nextBurst returns up to size characters. Enter and Tab go alone, since they change where the rest goes.
func nextBurst(rest []string, size int) []string {
	burst := rest[:min(size, len(rest))]
	if at := slices.IndexFunc(burst, isControl); at >= 0 {
		return burst[:max(1, at)]
	}
	return burst
}

func (w *Window) typeBurst(ctx context.Context, t *tab, burst []string) error {
	if isControl(burst[0]) {
		return w.strike(ctx, t, controlKeys[burst[0]])
	}
	var last *wire.Reply
	for _, character := range burst {
		if layout.Fits(character) {
			last = w.keyboard.stroke(t, actions.Key(character))
			continue
		}
		// Inserted text takes another route through Chrome than keys do, and could overtake them.
		if err := w.awaitInput(ctx, t, last); err != nil {
			return err
		}
		last = nil
		if _, err := ask(ctx, w, t.host, input.InsertText, input.InsertTextParams{Text: character}); err != nil {
			return err
		}
	}
	return w.awaitInput(ctx, t, last)
}
