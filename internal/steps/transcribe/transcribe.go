// Package transcribe turns what a person did on a page into the steps that they would have written.
//
// It needs no browser. Its caller says what happened, and proves on the page which of an element's [Names] finds it.
package transcribe

import (
	"image"
	"slices"
	"strings"
)

// An Event is something that a person did.
type Event interface {
	apply(*transcript)
}

// Clicked is a click, or a key that works a focused control as a click does.
type Clicked struct {
	On Element
	// Button is empty for the left one.
	Button        string
	Hold          []string
	Double, ByKey bool
	// At is the place within a canvas, in percent of its width and height.
	At *image.Point
}

// Changed gives what a field holds after it was worked. Values has several only for a list of options.
// They are written as they are, so that a secret can stand in them by name.
type Changed struct {
	Field  Element
	Values []string
}

// Pressed is a key or a chord that is not part of editing a field.
type Pressed struct{ Chord string }

// Typed is text that went to no field.
type Typed struct{ Text string }

// Opened is an address that the person entered.
type Opened struct{ Address string }

// Dragged is a drag from one element to another.
type Dragged struct{ From, To Element }

// Answered is the end of an alert, a confirm or a prompt.
type Answered struct {
	Accept bool
	Says   string
	Reply  *string
}

// Uploaded is the end of a file chooser. It has no files if the chooser was cancelled.
type Uploaded struct{ Files []string }

// A Step is one step of a test file, without its dash.
type Step struct {
	Text string
	// Unproven is true if no name finds just the element that the person used.
	Unproven bool
}

// Steps returns the steps that repeat the events.
func Steps(events []Event) []Step {
	var t transcript
	for _, event := range events {
		event.apply(&t)
	}
	var steps []Step
	for _, s := range t.steps {
		steps = append(steps, Step{Text: s.text(), Unproven: s.unproven()})
	}
	return steps
}

// A step is one in the making: a later event may still add to it, or take its place.
type step struct {
	verb string
	// event is what began it.
	event  Event
	fields []Changed
	words  []string // keys to press, text to type, or files
	// onTheWay marks a click or a Tab that is needless if it only led to a field.
	onTheWay bool
}

type transcript struct{ steps []*step }

func (t *transcript) add(s step) { t.steps = append(t.steps, &s) }

// last returns an empty step if there is none.
func (t *transcript) last() *step {
	if len(t.steps) == 0 {
		return new(step)
	}
	return t.steps[len(t.steps)-1]
}

func (t *transcript) dropLast() { t.steps = t.steps[:len(t.steps)-1] }

func (t *transcript) dropTheWay() {
	for t.last().onTheWay {
		t.dropLast()
	}
}

func (c Clicked) apply(t *transcript) {
	plain := c.Button == "" && len(c.Hold) == 0
	opener, _ := t.last().event.(Clicked)
	if c.ByKey {
		t.dropTheWay()
	}
	switch kind := c.On.Kind; {
	case plain && kind == Picker:
		// Its list or calendar is the browser's own, so only a new value tells the page anything.
	case plain && kind == Option && opener.On.Kind == Dropdown && t.last().verb == "click":
		t.dropLast()
		Changed{Field: opener.On, Values: []string{Literal(c.On.Words)}}.merge(t, "select")
	case plain && (kind == Field || kind == Dropdown):
		t.dropTheWay()
		t.add(step{verb: "click", event: Clicked{On: c.On}, onTheWay: kind == Field})
	case c.Double:
		t.add(step{verb: "double_click", event: c})
	case plain && kind == Checkbox && c.On.Checked:
		t.dropTheWay()
		t.add(step{verb: "uncheck", event: c})
	case plain && (kind == Checkbox || kind == Radio):
		t.dropTheWay()
		t.add(step{verb: "check", event: c})
	default:
		t.add(step{verb: "click", event: c})
	}
}

func (c Changed) apply(t *transcript) {
	if opener, ok := t.last().event.(Clicked); ok && t.last().verb == "click" && opener.On.Name == c.Field.Name {
		t.dropLast()
	}
	t.dropTheWay()
	if c.Field.Lists {
		c.merge(t, "select")
	} else {
		c.merge(t, "fill")
	}
}

// merge adds a field to the last step if one step can name both, and else begins a new one.
func (c Changed) merge(t *transcript, verb string) {
	last := t.last()
	if last.verb != verb || !shareStep(last.fields[0].Field.Name, c.Field.Name) {
		t.add(step{verb: verb, fields: []Changed{c}})
		return
	}
	// The field goes last, since a key that follows goes to the field that was filled last.
	last.fields = slices.DeleteFunc(last.fields, func(other Changed) bool { return other.Field.Name == c.Field.Name })
	last.fields = append(last.fields, c)
}

func shareStep(a, b Name) bool { return a == b || a.isWords() && b.isWords() && a.In == b.In }

func (p Pressed) apply(t *transcript) {
	movesFocus := strings.TrimPrefix(p.Chord, "Shift+") == "Tab"
	if !movesFocus {
		// The key goes to wherever those steps took the focus.
		for _, s := range t.steps {
			s.onTheWay = false
		}
	}
	if last := t.last(); last.verb == "press" && last.onTheWay == movesFocus {
		last.words = append(last.words, p.Chord)
		return
	}
	t.add(step{verb: "press", words: []string{p.Chord}, onTheWay: movesFocus})
}

func (typed Typed) apply(t *transcript) {
	if t.last().verb != "type" {
		t.add(step{verb: "type"})
	}
	t.last().words = append(t.last().words, typed.Text)
}

func (o Opened) apply(t *transcript) {
	t.dropTheWay()
	t.add(step{verb: "goto", event: o})
}

func (d Dragged) apply(t *transcript) { t.add(step{verb: "drag", event: d}) }

func (a Answered) apply(t *transcript) { t.add(step{verb: "dialog", event: a}) }

func (u Uploaded) apply(t *transcript) {
	var opener Event
	if t.last().verb == "click" {
		opener = t.last().event
		t.dropLast()
	}
	if len(u.Files) > 0 {
		t.add(step{verb: "upload", event: opener, words: u.Files})
	}
}

func (s *step) unproven() bool {
	switch event := s.event.(type) {
	case Clicked:
		return event.On.Unproven
	case Dragged:
		return event.From.Unproven || event.To.Unproven
	}
	return slices.ContainsFunc(s.fields, func(c Changed) bool { return c.Field.Unproven })
}
