package recording

import (
	"image"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

// An Event is an action that a model or a person carried out, with what it met.
type Event struct {
	actions.Action
	Context
	// After is the page as the next action found it. [Build] fills it in.
	After    State
	ByPerson bool
	// Hidden marks typing into a password field, whose text the trace does not have.
	Hidden bool

	detour bool
}

// A Context is the page as an action began.
type Context struct {
	State
	Tab   int
	Point actions.Point
	// Under is what was at the action's point or, for keys, had the focus. Drop is at the end of a drag.
	Under, Drop *Element
	// FirstWords and LastWords are the texts nearest to the ends of a drag, which may select what is between them.
	FirstWords, LastWords *Element
	// Scroller is the box, or the page, that a scroll would move.
	Scroller *Element
	// Secret is the one that a person has typed into a password field with this action, by name.
	Secret string
}

// A State is what tells whether, and how, an action has changed the page.
type State struct {
	browser.Activity
	// Last is the field that was worked last, and Scrolled the box that was scrolled last.
	Last, Scrolled *Reading
	// Shown is a fingerprint of the page's text and controls, by which a person's idle moves are known.
	Shown uint32
	// Requests counts all that the step has sent or stored so far, and Writes those that were not plain reads.
	Requests, Writes int
}

// A Reading is what a field held, or how far a box was scrolled.
type Reading struct {
	browser.Reading
	Handle browser.Handle
	Target browser.Target
}

// An Editor says how a field is typed into.
type Editor int

// The kinds of editor.
const (
	NoEditor Editor = iota
	OneLine
	ManyLines
	RichText
)

// An Element is what an action was aimed at, as it was then.
type Element struct {
	Target browser.Target
	// Handle is the same for as long as the element lasts.
	Handle browser.Handle
	Kind   browser.Kind
	Box    image.Rectangle
	// Popup marks a part of a dialog or picker of the browser's, and Dialog is what that dialog said.
	Popup  bool
	Dialog string
	// Unique is true if the target found this element and no other.
	Unique bool
	// Whole marks a control that works the same wherever it is pressed, and Widget a select or a picker.
	Whole, Widget bool
	// Checked is the state of a checkbox or switch, and Sends what a form sends for it or for a radio button.
	Checked *bool
	Sends   string

	Editor Editor
	// Value is what an editor held, and Caret the place in it that was pressed.
	Value string
	Caret *browser.Caret
	// Scrolled is how far a scroller had been scrolled.
	Scrolled image.Point
}

// isBackdrop reports whether the element is the page's background: an area that nothing names.
func (e *Element) isBackdrop() bool {
	named := e.Target.Name != "" || e.Target.Role != "" || e.Target.TestID != ""
	return e.Kind == browser.Background && (!e.Unique || !named)
}

// isSurface reports whether the element is drawn on, so that each of its points means something else.
func (e *Element) isSurface() bool {
	tag := e.Target.Tag()
	return tag == "canvas" || tag == "svg" && e.Target.Icon == ""
}

// isKnown reports whether a replay can find the element.
func (e *Element) isKnown() bool { return e != nil && e.Unique && !e.isBackdrop() }

func sameElement(a, b *Element) bool { return a != nil && b != nil && a.Handle == b.Handle }

// is reports whether the event presses one of these chords.
func (e Event) is(chords ...string) bool {
	keys, err := actions.ParseKeys(e.Keys)
	return e.Kind == actions.Keypress && err == nil && slices.ContainsFunc(chords, func(chord string) bool {
		wanted, _ := actions.ParseKeys([]string{chord}) // they are constants
		return slices.Equal(keys, wanted)
	})
}

func (e Event) isPlainClick() bool {
	return e.Kind == actions.Click && len(e.Keys) == 0 && (e.Button == "" || e.Button == actions.Left)
}

// changedPage reports whether anything was drawn, sent or stored between this action and the next.
func (e Event) changedPage() bool {
	return e.Changes == "" || e.After.Changes != e.Changes || e.After.Requests != e.Requests
}

// valueAfter returns what a field held after the event, if it could be read.
func (e Event) valueAfter(field *Element) (value string, ok bool) {
	if last := e.After.Last; last != nil && last.Handle == field.Handle {
		return last.Value, true
	}
	return "", false
}

// tab is as an [Action] stores it.
func (e Event) tab() int {
	if e.Tab == 1 {
		return 0
	}
	return e.Tab
}
