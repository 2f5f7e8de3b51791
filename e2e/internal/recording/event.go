package recording

import (
	"image"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

// A Context is what the page was like as an action began.
type Context struct {
	Tab int `json:"tab,omitempty"`
	// Under is what was at the action's point or, for keys, had the focus. Drop is at the end of a drag.
	Under *Element      `json:"under,omitempty"`
	Drop  *Element      `json:"drop,omitempty"`
	Point actions.Point `json:"point,omitzero"`
	// Last is what the field that was worked last held by then.
	Last *Reading `json:"last,omitempty"`
	// Shown is a fingerprint of the page's text and controls, by which a person's idle moves are known.
	Shown uint32 `json:"shown,omitempty"`
	// Secret is the one that a person has typed into a password field with this action, by name.
	Secret string `json:"secret,omitempty"`
}

// An Element is an element as it was when an action began.
type Element struct {
	Target browser.Target  `json:"target"`
	Box    image.Rectangle `json:"box"`
	Popup  bool            `json:"popup,omitempty"`
	Dialog string          `json:"dialog,omitempty"`
	// Unique is true if the target found this element and no other.
	Unique bool `json:"unique,omitempty"`
	// Backdrop marks a large area without a name, and Whole a control that works the same wherever it is pressed.
	Backdrop bool `json:"backdrop,omitempty"`
	Whole    bool `json:"whole,omitempty"`
	// Widget marks a select or a picker.
	Widget bool `json:"widget,omitempty"`
	// Checked is the state of a checkbox or switch, and Sends what a form sends for it or for a radio button.
	Checked *bool  `json:"checked,omitempty"`
	Sends   string `json:"sends,omitempty"`
}

// A Reading is what a field held.
type Reading struct {
	Target browser.Target `json:"target"`
	Value  string         `json:"value"`
	Sends  string         `json:"sends,omitempty"`
}

// An Event is an action that was carried out.
type Event struct {
	actions.Action
	Context
	ByPerson bool
	// Hidden marks typing into a password field, whose text the trace does not have.
	Hidden bool
}
