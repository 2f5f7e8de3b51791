package input

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/rivo/uniseg"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/layout"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/settle"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// maxBurst is how many characters are sent before waiting for the page to take them.
const maxBurst = 128

// Type types text in bursts. A script that moves the focus does so in a timer or a frame, and a burst would overtake
// it, so the page gets a moment after the first character, whenever a field is full, and while the focus keeps moving.
// If allowed is not nil, the text is a secret: each character goes only into a frame whose origin is allowed.
func (d *Driver) Type(ctx context.Context, text string, allowed func(origin string) bool) error {
	t := typist{Driver: d, rest: characters(text), allowed: allowed, fresh: true}
	showing := d.Overlay.Popup()
	for len(t.rest) > 0 {
		// A space or an Enter that was meant for the page would answer it unread.
		if p := d.Overlay.Popup(); p != nil && p != showing && p.Holds {
			return fmt.Errorf("a dialog opened, so the last %d characters were not typed: answer it first", len(t.rest))
		}
		t.cautious = false
		err := d.deliver(ctx, typingAction(t.rest[0]), func(tab *targets.Tab) error { return t.typeNext(ctx, tab) })
		if targets.UnlessInterrupted(err) != nil {
			return err
		}
		if len(t.rest) > 0 && (t.cautious || err != nil) {
			if _, err := d.Settler.Again(ctx, settle.BetweenKeys); err != nil {
				return err
			}
		}
	}
	if !t.taken && strings.TrimSpace(text) != "" {
		d.Tree.Notes.Add("keys", "No field had the focus, so the typed text went into none. Click the field first, unless the page takes keys by itself.")
	}
	return nil
}

// A typist is one text on its way into a page.
type typist struct {
	*Driver
	rest    []string
	allowed func(origin string) bool
	// fresh is true at the start and after Enter or Tab. cautious is true if the last burst may have moved the focus.
	fresh, cautious bool
	// taken is true once a field has had some of the text.
	taken bool
}

// typeNext types as many characters as the focused field can safely take.
func (t *typist) typeNext(ctx context.Context, tab *targets.Tab) error {
	c, err := t.caretIn(ctx, tab)
	if err != nil {
		return err
	}
	if t.allowed != nil && !t.allowed(c.Origin) {
		return fmt.Errorf("a secret cannot be typed into %s, where the focus is", cmp.Or(c.Origin, "the browser's own controls"))
	}
	t.taken = t.taken || c.Field || tab.Hidden
	if c.Date && t.fresh && !isControl(t.rest[0]) {
		if entered, err := t.enterDate(ctx, c.Document); entered || err != nil {
			return err
		}
	}
	size := min(cmp.Or(c.Room, maxBurst), maxBurst)
	if t.fresh || c.Moved || t.allowed != nil {
		size = 1
	}
	burst := nextBurst(t.rest, size)
	t.rest = t.rest[len(burst):]
	t.cautious = t.fresh || c.Moved || len(burst) == c.Room || isControl(burst[0])
	if burst[0] == "\n" && c.Line && !t.fresh && !tab.Hidden {
		// Enter may open a dialog, and the picture behind that should show what has been typed.
		if _, err := t.Camera.Page(ctx, tab); targets.Fatal(ctx, err) != nil {
			return err
		}
	}
	t.fresh = isControl(burst[0])
	return t.typeBurst(ctx, tab, burst)
}

// enterDate gives a date or time field the text up to the next Enter or Tab, if that spells a whole value.
// If not, it readies the text for the keys: a space would open the picker, and a year does not end by itself.
func (t *typist) enterDate(ctx context.Context, in *targets.Document) (entered bool, err error) {
	part := nextBurst(t.rest, len(t.rest))
	text, rest := strings.Join(part, ""), t.rest[len(part):]
	toPress, err := targets.Eval[[]string](ctx, in, script.Agent, "enterDate", text)
	if err == nil && toPress != nil {
		err = overlay.FinishChoice(ctx, in, toPress)
	}
	if err != nil || toPress != nil {
		t.rest, t.cautious = rest, true
		return toPress != nil, err
	}
	if keys := strings.ReplaceAll(yearEnd.ReplaceAllString(text, "$1\t"), " ", ""); keys != "" {
		t.rest = append(characters(keys), rest...)
	}
	return false, nil
}

var yearEnd = regexp.MustCompile(`([/.]\d{4}),? `)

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

func (d *Driver) typeBurst(ctx context.Context, tab *targets.Tab, burst []string) error {
	if isControl(burst[0]) {
		return d.pressKey(ctx, tab, controlKeys[burst[0]])
	}
	var last *wire.Reply
	for _, character := range burst {
		if layout.Fits(character) {
			last = d.keyboard.stroke(tab, actions.Key(character))
			continue
		}
		// Inserted text takes another route through Chrome than keys do, and could overtake them.
		if err := tab.Host.Await(ctx, last); err != nil {
			return err
		}
		last = nil
		if _, err := targets.Ask(ctx, tab.Host, cdpinput.InsertText, cdpinput.InsertTextParams{Text: character}); err != nil {
			return err
		}
	}
	return tab.Host.Await(ctx, last)
}
