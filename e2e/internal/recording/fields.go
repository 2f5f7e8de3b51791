package recording

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/placeholder"
)

// setWidget makes one action of the events that work a select or a picker, since the same
// keys and clicks would give another value in a reordered list, or next month.
func setWidget(events []Event) (built []Action, used int) {
	widget := events[0].Under
	if widget == nil || !widget.Widget || !widget.Unique {
		return nil, 0
	}
	var option string
	for _, e := range events {
		inPicker := e.Under != nil && e.Under.Popup && e.Under.Dialog == ""
		works := (Clicks(e.Kind) || e.Kind.Keyed()) && !e.is("Enter") && !strings.ContainsAny(e.Text, "\n\t")
		if !inPicker && (!works || !sameElement(widget, e.Under)) {
			break
		}
		used, option = used+1, ""
		if inPicker && Clicks(e.Kind) && e.Under.Target.Role == "option" && widget.Target.Role == "combobox" {
			option = e.Under.Target.Name
		}
	}
	if option == "" && used > 0 {
		option, _ = events[used-1].valueAfter(widget)
	}
	if option == "" {
		return nil, 0
	}
	return []Action{{Do: Set, Place: Place{Target: &widget.Target}, Tab: events[0].tab(), Text: option}}, used
}

// editingKeys move the caret, select or delete in any field. lineKeys do so in one of many lines: elsewhere they choose or send.
var (
	editingKeys = []string{"Backspace", "Delete", "ArrowLeft", "ArrowRight", "Home", "End", "a", "z"}
	lineKeys    = []string{"ArrowUp", "ArrowDown", "Enter"}
)

// edits reports whether all that an event does is to change a field's text, or where in it the caret is.
func (e Event) edits(field *Element) bool {
	if !sameElement(e.Under, field) || e.Hidden {
		return false
	}
	after, known := e.valueAfter(field)
	switch {
	case !known:
		return false
	case e.Kind == actions.Type:
		// A field that makes something else of the text, such as a tag, must be given the same keys.
		return strings.Contains(after, e.Text) && (field.Editor == ManyLines || !strings.ContainsAny(e.Text, "\n\t"))
	case e.Kind == actions.Drag:
		return sameElement(e.Drop, field)
	case e.Kind != actions.Keypress:
		return Clicks(e.Kind) && e.Button != actions.Right
	}
	keys, err := actions.ParseKeys(e.Keys)
	if err != nil || e.Under.Value == "" { // in an empty field, Backspace takes away the tag before it
		return false
	}
	key := string(keys[len(keys)-1])
	return slices.Contains(editingKeys, key) || field.Editor == ManyLines && slices.Contains(lineKeys, key) && (key != "Enter" || after != "")
}

// setMended makes the value that a field ended with of typing that was mended, so that the recording holds
// that value, by its variable's name if it has one, and not the slip. typed has the fields that earlier events typed into.
func setMended(events []Event, typed map[browser.Handle]bool) (built []Action, used int) {
	field := events[0].Under
	if field == nil || field.Editor == NoEditor || !field.Unique || field.Editor == RichText && field.Value != "" {
		return nil, 0
	}
	hasTyped, wentBack, mended := typed[field.Handle], false, false
	for _, e := range events {
		if !e.edits(field) {
			break
		}
		used++
		after, _ := e.valueAfter(field)
		wentBack = wentBack || hasTyped && e.Kind != actions.Type
		mended = mended || wentBack && after != e.Under.Value
		hasTyped = hasTyped || e.Kind == actions.Type
	}
	if !mended || events[used-1].After.Selection != "" || used < len(events) && events[used].needsCaretIn(field) {
		return nil, 0
	}
	value, _ := events[used-1].valueAfter(field)
	if cutsSecret(events[:used], value) {
		return nil, 0
	}
	set := Action{Do: Set, Place: Place{Target: &field.Target}, Tab: events[0].tab(), Text: value}
	caret, inserted := insertion(field.Value, value)
	if inserted == "" || typed[field.Handle] {
		return []Action{set}, used
	}
	// What the field came with is the app's data, and is left as a replay finds it.
	click, typing := set, set
	click.Do, click.Text, click.Caret = actions.Click, "", ShortCaret(caret)
	typing.Do, typing.Text = actions.Type, inserted
	return []Action{click, typing}, used
}

// needsCaretIn reports whether what an event does depends on where the caret is in a field.
func (e Event) needsCaretIn(field *Element) bool {
	leaves := e.is("Tab", "Escape", "Shift+Tab", "Control+Enter") || strings.HasPrefix(e.Text, "\t")
	sends := field.Editor == OneLine && (e.is("Enter", "ArrowDown", "ArrowUp") || strings.HasPrefix(e.Text, "\n"))
	return e.Kind.Keyed() && sameElement(e.Under, field) && !leaves && !sends
}

// cutsSecret reports whether a secret was in the field and is no longer whole, so that the value would give a part of it away.
func cutsSecret(events []Event, value string) bool {
	return slices.ContainsFunc(events, func(e Event) bool {
		return placeholder.Count(e.Under.Value) > placeholder.Count(value)
	})
}

// insertion returns what was put into a text that was not empty, and where, if nothing else was changed.
func insertion(old, now string) (at browser.Caret, inserted string) {
	common := 0
	for common < min(len(old), len(now)) && old[common] == now[common] {
		common++
	}
	// The start of a word is the likelier place, if it is one of those that give the same text.
	first := -1
	for cut := common; cut >= 0 && strings.HasSuffix(now, old[cut:]); cut-- {
		if cut < len(old) && !utf8.RuneStart(old[cut]) {
			continue
		}
		if first < 0 || cut == 0 || old[cut-1] == ' ' {
			first = cut
		}
		if cut == len(old) || cut == 0 || old[cut-1] == ' ' {
			break
		}
	}
	if old == "" || first < 0 || len(now) <= len(old) {
		return at, ""
	}
	return browser.Caret{Before: old[:first], After: old[first:]}, now[first : first+len(now)-len(old)]
}
