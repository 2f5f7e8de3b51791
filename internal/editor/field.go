package editor

import (
	"context"
	"regexp"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/transcribe"
)

// A field is one that a person is working. Its step takes its value from the page, however that got there.
type field struct {
	seen
	value string
	// hidden is true of a password field.
	hidden bool
	// edited is false while it holds only what the page put there.
	edited bool
}

func isWorkedByValue(e browser.Element) bool {
	return e.Editable || transcribe.KindOf(e) == transcribe.Picker
}

func valueOf(e browser.Element) string {
	if e.InputType == "password" {
		return e.Password()
	}
	if e.Value == "" && e.Editable && e.Tag != "input" && e.Tag != "textarea" {
		return e.Text
	}
	return e.Value
}

// enter leaves the present field for an element, which may be a field too.
func (o *observer) enter(on seen) {
	if o.field != nil && o.field.named.Name == on.named.Name && o.field.value == valueOf(on.Element) {
		return
	}
	o.leaveField()
	if isWorkedByValue(on.Element) {
		o.field = &field{seen: on, value: valueOf(on.Element), hidden: on.InputType == "password"}
	}
}

func (o *observer) leaveField() {
	switch f := o.field; {
	case f == nil || !f.edited:
	case f.hidden:
		o.passwords.keep(f.named.Words, f.value)
	default:
		o.entered = append(o.entered, f.value)
	}
	o.field = nil
}

// look returns what the field holds now.
func (o *observer) look(ctx context.Context) (value string, there bool) {
	found := o.find(ctx, o.field.named.Name, true)
	if len(found) != 1 {
		return "", false
	}
	o.field.Element = found[0]
	return valueOf(found[0]), true
}

func (o *observer) readField(ctx context.Context) []transcribe.Event {
	if value, there := o.look(ctx); there {
		return o.changed(value)
	}
	return nil
}

// readPicker is for any time, since a picker hands its value over a moment after it has closed.
// A text field is read only after a key: later, the page may have emptied it.
func (o *observer) readPicker(ctx context.Context) []transcribe.Event {
	if o.field == nil || o.field.named.Kind != transcribe.Picker {
		return nil
	}
	return o.readField(ctx)
}

func (o *observer) changed(value string) []transcribe.Event {
	f := o.field
	if value == f.value {
		return nil
	}
	f.value, f.edited = value, true
	written := o.passwords.redact(transcribe.Literal(value))
	if f.hidden && value != "" {
		written = placeholder.Of(o.passwords.nameFor(f.named.Words, value))
	}
	return []transcribe.Event{transcribe.Changed{Field: f.named, Values: []string{written}}}
}

// editingKey moves the caret, selects or uses the clipboard. It is no step, whether or not it changes the value.
var editingKey = regexp.MustCompile(`(?i)^((Control|Meta|Shift|Alt)\+)*(ArrowLeft|ArrowRight|Home|End|Backspace|Delete)$|^(Control|Meta)\+[acvxyz]$`)

func (o *observer) keyInField(action actions.Action, chord string) reading {
	f := o.field
	leaves := strings.HasSuffix(chord, "Tab") || chord == "Enter" && f.Tag == "input"
	if leaves {
		o.leaveField()
		return just(transcribe.Pressed{Chord: chord})
	}
	return func(ctx context.Context) []transcribe.Event {
		value, there := o.look(ctx)
		if !there {
			value = f.value + o.passwords.fill(action.Text) // the last digit of a code has sent the page on
		}
		edits := action.Kind == actions.Type || editingKey.MatchString(chord) || f.named.Kind == transcribe.Picker
		// Enter may begin a line, or send the text and empty the field.
		if edits || value != f.value && (!strings.HasSuffix(chord, "Enter") || len(value) > len(f.value)) {
			return o.changed(value)
		}
		o.leaveField()
		return []transcribe.Event{transcribe.Pressed{Chord: chord}}
	}
}
