// Package suite is what the dashboard knows of a run of tests. The runner offers it and the web server shows it,
// so that neither imports the other.
package suite

import (
	"github.com/pillion-dev/pillion/internal/editor"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// Control steers the latest run. A test goes by its index in [Progress.Tests].
// A refusal matches session.ErrNotFound, session.ErrConflict or session.ErrInvalid.
type Control interface {
	Progress() (Progress, error)
	// RunAgain reads a finished test's file anew, and returns once the test has been started.
	RunAgain(test int) error
	Stop(test int) error
	// Review shows what Accept would take into a test's recordings.
	Review(test int) (Review, error)
	Accept(test int) error
	// Editor returns the editor that is open in a session, or nil.
	Editor(session string) *editor.Editor
}

// The statuses of a test that has no verdict yet.
const (
	Queued  verdict.Status = "waiting"
	Running verdict.Status = "running"
)

// Progress is the state of a run.
type Progress struct {
	Done  bool   `json:"done"`
	Tests []Test `json:"tests"`
}

// A Test is one test of a run, or one of its repeats.
type Test struct {
	Name    string         `json:"name"`
	File    string         `json:"file"`
	Status  verdict.Status `json:"status" jsonschema:"waiting, running, or its verdict."`
	Session string         `json:"session,omitempty" jsonschema:"The session to look at: the one that failed, if any did."`
	Line    int            `json:"line,omitempty" jsonschema:"The line of the step that failed or was healed."`
	Detail  string         `json:"detail,omitempty" jsonschema:"Why it did not simply pass."`
	// NeedsPerson is true while it is held, or a step is to be done by hand.
	NeedsPerson bool `json:"needs_person,omitempty"`
	Offered     bool `json:"offered,omitempty" jsonschema:"A healed or changed recording waits to be accepted."`
}

// A Review shows how a test's recordings would change.
type Review struct {
	Steps []Change `json:"steps"`
	// Before and After are the lines of the recordings that would go, and those that would come.
	Before []string `json:"before"`
	After  []string `json:"after"`
}

// A Change is a step that was healed, or whose writes have changed.
type Change struct {
	Title    string           `json:"title"`
	Reason   string           `json:"reason,omitempty"`
	Effects  []verdict.Effect `json:"effects,omitempty"`
	Pictures []Picture        `json:"pictures,omitempty"`
}

// A Picture is an image of a session's trace.
type Picture struct {
	Label    string `json:"label"`
	Session  string `json:"session"`
	Image    string `json:"image"`
	ImageKey string `json:"image_key"`
}
