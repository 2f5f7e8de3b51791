package browser

import (
	"image"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/actions"
)

// An Element is a description of something on the screen, as it was when asked for.
type Element struct {
	// Role is its ARIA role, or empty. Name is its accessible name or, for want of one, its placeholder or text.
	Role, Name    string
	Label, TestID string
	// Tag is its HTML name, and InputType the type of an input or of a label's input.
	Tag, InputType string
	// Text is the visible text inside it, cut at 2,000 characters.
	Text string
	// Value is what a field holds: a select's chosen label, a file's name, a dot for each character of a password.
	Value string
	// Sends is what a form would send for a select, a checkbox or a radio button.
	Sends string
	// Around holds the lines of its row or card, where that is part of its Target.
	Around []string
	// Options are the labels of a select.
	Options []string

	Checked, Editable, Enabled bool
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
	// Partial marks a result of [Window.Find] that has more words than were asked for.
	Partial bool
	// Popup marks a part of a dialog or picker that Pillion draws.
	Popup bool

	// Target is what [Window.Locate] finds it by. Find sets it on the first 20 results of each frame.
	Target Target

	document *document
	ref      int64
}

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

// A Target is what an element is known by once the page has changed or been loaded anew. It holds no position,
// no generated id and no time. Role, Name, Text and Row must match; the other fields only settle a tie.
type Target struct {
	Role string `json:"role,omitempty"`
	// Name has "*" in place of times and generated ids.
	Name string `json:"name,omitempty"`
	// Text is the words on it, where its name says something else.
	Text   string `json:"text,omitempty"`
	Label  string `json:"label,omitempty"`
	TestID string `json:"test_id,omitempty"`
	// Row holds the lines that tell its row or card from the others.
	Row []string `json:"row,omitempty"`
	// Region is the role of the landmark or dialog around it.
	Region string `json:"region,omitempty"`
	// Hint is its tag and a telling attribute. Without a name or test id, it must match.
	Hint string `json:"hint,omitempty"`
	// Frames leads from the page to its frame, outermost first.
	Frames []Frame `json:"frames,omitempty"`
}

// A Frame is an iframe, by its document's origin and its element's title.
type Frame struct {
	Origin string `json:"origin"`
	Title  string `json:"title,omitempty"`
}

// String names the target as a person would: button "Order" in "Blue mug".
func (t Target) String() string {
	var words []string
	if t.Role != "" {
		words = append(words, t.Role)
	}
	switch {
	case t.Name != "":
		words = append(words, strconv.Quote(t.Name))
	case t.TestID != "":
		words = append(words, "with test id "+strconv.Quote(t.TestID))
	default:
		words = append(words, "<"+strings.Trim(strconv.Quote(t.Hint), `"`)+">")
	}
	if t.Text != "" {
		words = append(words, "saying", strconv.Quote(t.Text))
	}
	if len(t.Row) > 0 {
		words = append(words, "in", strconv.Quote(strings.Join(t.Row, ", ")))
	}
	return strings.Join(words, " ")
}

// A Query asks for elements by what a person sees. Every field that is set must fit.
type Query struct {
	// Text is a name, label, placeholder or visible text, whatever its case and spacing. Only the best kind of
	// match is returned: controls before plain text, and whole text before text that has more words.
	Text string `json:"text"`
	Role string `json:"role"`
	// In is some text of the row, card or dialog that holds the element.
	In     string `json:"in"`
	TestID string `json:"test_id"`
	// CSS is a selector, applied within each document and shadow root.
	CSS string `json:"css"`
	// Field admits only what takes a value: inputs, selects, checkboxes and editors.
	Field bool `json:"field"`
	// Hidden also admits what is not drawn.
	Hidden bool `json:"hidden"`
}
