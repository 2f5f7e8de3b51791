package loop

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
)

// A Model translates between the loop and one vendor's service. It keeps no
// state and does not retry; it must be safe for concurrent use.
//
// It may also have a method Check(Settings, []Tool) error, with which
// [Agent.Validate] refuses what the vendor has no place for, and a method
// HistoryLimits() [HistoryLimits].
type Model interface {
	Name() string
	// Screen returns the size at which the model can take screenshots of a
	// display. The loop scales them, and maps the model's coordinates back.
	Screen(display actions.Size) actions.Size
	// Respond makes one request, passing text to live as it arrives.
	// Beside an error, only the reply's Usage counts.
	Respond(ctx context.Context, request Request, live func(Delta)) (Reply, error)
}

// Errors that a [Model] wraps, and that the loop recovers from.
var (
	// ErrExpired says that the service no longer knows the request's Cursor.
	ErrExpired = errors.New("the service has forgotten the conversation")
	// ErrTooLong says that the history does not fit the context window.
	ErrTooLong = errors.New("the conversation is too long for the model")
)

// A TemporaryError is a fault of the service that may pass.
type TemporaryError struct {
	Err error
	// RetryAfter is how long the service asked to be left alone.
	RetryAfter time.Duration
	// RateLimited is set for a limit on requests or tokens, which may take a minute to lift.
	RateLimited bool
}

func (e *TemporaryError) Error() string { return e.Err.Error() }

func (e *TemporaryError) Unwrap() error { return e.Err }

// A RejectedToolError says that the service refuses every request that offers a tool. The loop goes on without it.
type RejectedToolError struct {
	Tool string
	Err  error
}

func (e *RejectedToolError) Error() string { return e.Err.Error() }

func (e *RejectedToolError) Unwrap() error { return e.Err }

// A Request asks a model for its next turn.
type Request struct {
	Instructions string
	Settings     Settings
	// Screen is zero when there is no computer.
	Screen actions.Size
	Tools  []Tool
	// Policy is the one in force for this turn.
	Policy  Policy
	History []Item
	// Cursor is the last reply's. If it is set, the service already has History[:Sent].
	Cursor string
	Sent   int
}

// A Reply is one turn of a model.
type Reply struct {
	Items []Item
	Usage Usage
	// Cursor names the conversation so far, if the service keeps it.
	Cursor string
	// Stop is Refused or Incomplete if the reply must not be acted on, and Why says why.
	Stop StopReason
	Why  string
	// Unfinished is set when the model means to go on although it called nothing.
	Unfinished bool
	// HostedCalls counts the calls that the vendor made itself, without asking.
	HostedCalls int
	// Warnings are for people, and Notes for the model in the next request.
	Warnings, Notes []string
}

// An Item is an entry of the history. It is a message to the model (Parts),
// the result of a call (Call and Result), or else the model's own.
type Item struct {
	// Turn is the turn that the item belongs to or follows. The loop sets it.
	Turn  int    `json:"turn,omitempty"`
	Parts []Part `json:"parts,omitempty"`
	// FromUser tells a person's message from the loop's notes.
	FromUser bool `json:"from_user,omitempty"`
	// FromPage marks a message that quotes the page. It belongs inside the result before it, where
	// models distrust it, if the vendor's results take text.
	FromPage bool `json:"from_page,omitempty"`

	// Raw is a model's item as the vendor wants it back.
	Raw  json.RawMessage `json:"raw,omitempty"`
	Said *Said           `json:"said,omitempty"`
	Call *Call           `json:"call,omitempty"`
	// Link is the ID of a call that the item belongs to although it has no
	// Call. Items with one ID are kept or forgotten together.
	Link string `json:"link,omitempty"`

	Result *CallResult `json:"result,omitempty"`
}

// A Call is a model's wish to use a tool.
type Call struct {
	ID   string   `json:"id"`
	Kind ToolKind `json:"kind"`
	Tool string   `json:"tool"`
	// Input is the arguments as JSON, or the text for a [FreeText] tool.
	Input string `json:"input,omitempty"`
	// Invalid says why the call, or the action after the last of Actions, could not be read.
	Invalid string `json:"invalid,omitempty"`

	// Actions are a computer call's, in the model's coordinates. They are not stored.
	Actions []actions.Action `json:"-"`
	// Wants is what a computer call is to be answered with.
	Wants Want `json:"wants,omitempty"`
	// Region holds the corners of a zoom.
	Region [2]actions.Point `json:"-"`
	// Page is set if the call needs more than a screen.
	Page   *PageUse      `json:"-"`
	Checks []SafetyCheck `json:"checks,omitempty"`
}

// words returns a call's input for people: a shell's commands a line each, and any other as it came.
func (c Call) words() string {
	var shell struct{ Commands []string }
	if c.Kind == Shell && json.Unmarshal([]byte(c.Input), &shell) == nil && len(shell.Commands) > 0 {
		return strings.Join(shell.Commands, "\n")
	}
	return c.Input
}

// A Want is the kind of answer that a computer call asks for.
type Want string

// The answers to a computer call. The zero value asks for a word that it was done.
const (
	WantScreen  Want = "screen"
	WantZoom    Want = "zoom"
	WantPointer Want = "pointer"
)

// A SafetyCheck is a vendor's warning about a computer call. A call with
// checks is in the history only if they were approved.
type SafetyCheck struct {
	ID      string `json:"id"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
}

// A CallStatus says what became of a call.
type CallStatus string

// The ends of a call.
const (
	CallOK      CallStatus = "ok"
	CallFailed  CallStatus = "failed"  // it was tried and went wrong, or could not be read
	CallBlocked CallStatus = "blocked" // the policy excludes it
	CallDenied  CallStatus = "denied"  // it was not approved
	CallSkipped CallStatus = "skipped" // something before it failed, or the run stopped
	CallUnknown CallStatus = "unknown" // it began, and the run was interrupted
)

// A CallResult answers a call. Unless it is [CallOK], its text says what went wrong.
type CallResult struct {
	Status CallStatus `json:"status"`
	// URL is the page's address after a computer call.
	URL string `json:"url,omitempty"`
	// Tabs answers [WantTabs].
	Tabs []Tab `json:"tabs,omitempty"`
	Output
}
