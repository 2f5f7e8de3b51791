package editor

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/steps/transcribe"
)

// A field is one that a person is working. Its step takes its value from the page, however that got there.
type field struct {
	seen
	value string
	// typed is what a password field holds, as far as its keys tell: the page shows only dots.
	typed string
}

func isWorkedByValue(e browser.Element) bool {
	return e.Editable || transcribe.KindOf(e) == transcribe.Picker
}

func valueOf(e browser.Element) string {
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
		o.field = &field{seen: on, value: valueOf(on.Element)}
	}
}

func (o *observer) leaveField() {
	if o.field != nil && o.field.InputType == "password" {
		o.passwords.keep(o.field.named.Words, o.field.typed)
	} else if o.field != nil {
		o.entered = append(o.entered, o.field.value)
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
	f.value = value
	written := o.passwords.redact(transcribe.Literal(value))
	if f.InputType == "password" && value != "" {
		// After a selection was typed over, the keys that still count are the last ones.
		typed := []rune(f.typed)
		f.typed = string(typed[max(0, len(typed)-utf8.RuneCountInString(value)):])
		written = placeholder.Of(o.passwords.nameFor(f.named.Words, f.typed))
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
	text := o.passwords.fill(action.Text)
	f.typed += text
	if chord == "Backspace" {
		_, size := utf8.DecodeLastRuneInString(f.typed)
		f.typed = f.typed[:len(f.typed)-size]
	}
	return func(ctx context.Context) []transcribe.Event {
		value, there := o.look(ctx)
		if !there {
			value = f.value + text // the last digit of a code has sent the page on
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

// passwords turns what is typed into password fields into secrets. It is safe for concurrent use.
type passwords struct {
	// sets are the test's secrets, and last the session's.
	sets []*secret.Set

	mu    sync.Mutex
	typed []secret.Secret
}

func (p *passwords) session() *secret.Set { return p.sets[len(p.sets)-1] }

func (p *passwords) redact(text string) string { return p.session().Redact(text) }

func (p *passwords) fill(text string) string {
	filled, _ := p.session().Fill(text, nil)
	return filled
}

var notInName = regexp.MustCompile(`^[^A-Z]+|[^A-Z0-9]+`)

// nameFor returns the secret that has a value, or else an unused name from the field's label.
func (p *passwords) nameFor(label, value string) string {
	if known := p.session().PlaceholderOf(value); known != "" {
		return strings.Trim(known, "${}")
	}
	stem := strings.Trim(notInName.ReplaceAllString(strings.ToUpper(label), "_"), "_")
	if stem == "" {
		stem = "PASSWORD"
	}
	name := stem
	for n := 2; slices.Contains(p.session().Names(), name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

// keep makes a secret of a finished password, unless it is one already.
func (p *passwords) keep(label, value string) {
	if value == "" || p.session().PlaceholderOf(value) != "" {
		return
	}
	typed := secret.Secret{Name: p.nameFor(label, value), Value: value}
	for _, set := range p.sets {
		if set.Add(typed) != nil {
			return // it is too short to be a secret, and the run after saving says that its name is unknown
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.typed = append(p.typed, typed)
}

// usedIn returns the typed passwords that some steps name.
func (p *passwords) usedIn(steps []string) []secret.Secret {
	p.mu.Lock()
	defer p.mu.Unlock()
	all := strings.Join(steps, "\n")
	return slices.DeleteFunc(slices.Clone(p.typed), func(s secret.Secret) bool { return !strings.Contains(all, placeholder.Of(s.Name)) })
}
