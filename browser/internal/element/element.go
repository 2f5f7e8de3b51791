// Package element says what is on the screen, and finds it again.
package element

import (
	"image"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// An Element is a description of something on the screen, as it was when asked for. Past the first 20 results of
// a frame, [Finder.Find] gives only names, text, values, states and the box; [Finder.Reach] gives the rest.
type Element struct {
	Handle Handle
	// Role is its ARIA role, or empty. Name is its accessible name or, for want of one, its placeholder or text.
	Role, Name    string
	Label, TestID string
	// Tag is its HTML name, and InputType the type of an input or of a label's input.
	Tag, InputType string
	// Text is the visible text inside it.
	Text string
	// Value is what a field holds: a select's chosen label, a file's name, a dot for each character of a password.
	Value string
	// Values are the parts of Value, of which a field with several choices has several.
	Values []string
	// Attributes are its HTML attributes.
	Attributes map[string]string
	// Table is set if the query asked for a table.
	Table *Table
	// Sends is what a form would send for a select, a checkbox or a radio button.
	Sends string
	// Around holds the lines of its row or card. [Finder.Find] leaves it out.
	Around []string
	// Options are the labels of a select.
	Options []string

	// Field is true if it holds a value, Checkable if it can be checked, pressed or selected, and Mixed if it is
	// neither checked nor clear.
	Field, Checkable, Mixed    bool
	Checked, Editable, Enabled bool
	// Typed is true if it holds text that typing would add to.
	Typed bool
	// Dropdown is true if it opens a list to choose from. Expanded is whether it says that it is open, if it says.
	Dropdown bool
	Expanded *bool
	// List holds its options, while they are drawn and if it says where.
	List Handle
	// Focus is the element that has the focus in its document.
	Focus Handle
	// Control is true if it answers to the mouse or keys.
	Control bool
	// Visible means that it is drawn, although perhaps out of view or covered.
	Visible bool
	// Box is where it is, in screenshot pixels.
	Box image.Rectangle
	// Point is where to click it. It is nil if no part of it is in view.
	Point *actions.Point
	// CoveredBy names what is drawn over that point, and is empty if a click would reach the element.
	CoveredBy string
	// IgnoresPointer is true for a control whose own style lets clicks through.
	IgnoresPointer bool
	// StartingUp is true while its page's load has a short timer to run, which may attach its handlers.
	StartingUp bool
	// Partial marks a result of [Finder.Find] that has more words than were asked for.
	Partial bool
	// Popup marks a part of a dialog or picker that Pillion draws.
	Popup bool

	// Target names it in a message. [Finder.Identify] gives all that it takes to find it again.
	Target Target

	document *targets.Document
	ref      int64
	password string
	at       *Offset
}

// Password returns what a password field really holds.
func (e Element) Password() string { return e.password }

// Usable reports whether a click at Point would work the element.
func (e Element) Usable() bool { return e.Visible && e.Enabled && e.Point != nil && e.CoveredBy == "" }

// String names the element as a person would: button "Order" in "Blue mug".
func (e Element) String() string {
	t := e.Target
	t.Role, t.Name, t.TestID = e.Role, e.Name, e.TestID
	if t.Hint == "" {
		t.Hint = e.Tag
	}
	return t.String()
}
