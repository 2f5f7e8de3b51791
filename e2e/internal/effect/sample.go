package effect

import (
	"slices"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A Sample is all that was seen of one run of a step. Nothing in it is redacted.
type Sample struct {
	App traffic.App
	// Goal is the step's words. The rows that it names are what the step is about.
	Goal  string
	Rules spec.Writes
	// Calls and Frames are the page's since it was opened. What came before the step tells what the page has loaded.
	Calls  []traffic.Call
	Frames []browser.SocketFrame
	// Downloads are the files that the step has saved.
	Downloads []browser.Download
	// Began is when the step did.
	Began time.Time
	// Moments has one for each action that pressed or typed something.
	Moments []Moment
	// End is the page now. Sooner is how it was just after the last action, and is only needed by [Record].
	End, Sooner browser.Snapshot
	// Earlier is what the steps before have left.
	Earlier Memory
	// Changing are values that will differ in the next run, such as unique ones.
	Changing []string
	// File returns the content of a file that can be uploaded, or "". It may be nil.
	File func(name string) string
	// Redact hides secrets in a value before it is shortened for a report. It may be nil.
	Redact func(string) string

	// claimedRows are those that the claims name. Each counts as a row, whatever it looks like now.
	claimedRows []string
}

// A Moment is the page as an action began.
type Moment struct {
	Time time.Time
	Page browser.Snapshot
	// Typed is the text that the action typed. Edits is true if it only changed what a field holds, as typing does and Enter does not.
	Typed string
	Edits bool
}

// Memory is what steps have typed, chosen and pressed. A later step's write may carry it.
type Memory struct {
	Inputs []Input
	rows   []row
}

// With returns what a later step should know: this one's inputs and rows, and the latest of those before.
func (m Memory) With(s Sample) Memory {
	const maxKept = 200 // far more than one form has
	s.Earlier, s.Calls = Memory{}, nil
	st := newStep(s)
	inputs := slices.Concat(m.Inputs, slices.DeleteFunc(st.inputs, func(in Input) bool { return in.label }))
	rows := slices.Concat(m.rows, st.rows)
	return Memory{inputs[max(0, len(inputs)-maxKept):], rows[max(0, len(rows)-maxKept):]}
}
