package recording

import (
	"encoding/json"
	"image"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

// An Aim is what the trace keeps of the page as an action began, for the sake of a recording.
type Aim struct {
	Tab int `json:"tab,omitempty"`
	// Under is what was at the action's point or, for keys, had the focus. Drop is at the end of a drag.
	Under *Spot         `json:"under,omitempty"`
	Drop  *Spot         `json:"drop,omitempty"`
	Point actions.Point `json:"point,omitzero"`
	// Last is what the field that was worked last held by then.
	Last *Reading `json:"last,omitempty"`
	// Shown is a fingerprint of the page's text and controls, by which a person's idle moves are known.
	Shown uint32 `json:"shown,omitempty"`
	// Secret is the one that a person has typed into a password field with this action, by name.
	Secret string `json:"secret,omitempty"`
}

// A Spot is an element as it was when an action began.
type Spot struct {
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

// A Deed is an action of the trace that was carried out.
type Deed struct {
	actions.Action
	Aim
	ByPerson bool
	// Hidden marks typing into a password field, whose text the trace does not have.
	Hidden bool
}

// ReadDeeds returns what was done after an event of the trace in dir, and the tools that were used besides the computer.
func ReadDeeds(dir string, after int) (deeds []Deed, tools []string, err error) {
	started := map[int]trace.ActionStarted{}
	for event, err := range trace.Events(trace.Lines(dir, after)) {
		if err != nil {
			return nil, nil, err
		}
		switch e := event.Body.(type) {
		case trace.ActionStarted:
			started[event.Seq] = e
		case trace.ActionEnded:
			start, ok := started[e.Start]
			if !ok || e.Error != "" {
				continue
			}
			deed := Deed{Action: start.Action, ByPerson: start.By == trace.ByPerson, Hidden: start.Hidden}
			if len(start.Aim) > 0 {
				if err := json.Unmarshal(start.Aim, &deed.Aim); err != nil {
					return nil, nil, err
				}
			}
			deeds = append(deeds, deed)
		case trace.CallEnded:
			if e.Tool != trace.ComputerTool && e.Tool != loop.GiveUpTool && !e.Skipped && !slices.Contains(tools, e.Tool) {
				tools = append(tools, e.Tool)
			}
		}
	}
	return deeds, tools, nil
}
