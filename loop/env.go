package loop

import (
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/screenshot"
)

// Env is the world around a conversation. Every field may be left out.
type Env struct {
	// Computer is the screen that the model works on. Without one the model
	// is offered neither the computer tool nor give_up.
	Computer Computer
	// Display is the size of the Computer's screenshots.
	Display actions.Size
	// Approver decides on calls that need consent. Without one they are denied.
	Approver Approver
	Journal  Journal
	Inbox    Inbox
	Store    Store
	Redactor Redactor
	// Secrets are the names that the model may type as ${NAME}.
	Secrets []string
}

// A Computer carries out actions and shows what came of them.
type Computer interface {
	// Do runs the batch, which is in display pixels, up to the first action that is invalid or
	// fails, and looks at the settled screen. An empty batch only looks.
	// An error means that the computer is gone, and ends the run.
	Do(ctx context.Context, batch []actions.Action) (Observation, error)
}

// An Observation is the state of the computer after a batch.
type Observation struct {
	Screen  screenshot.Frame
	URL     string
	Title   string
	Pointer actions.Point
	// Notes say what pixels cannot, such as that a download has finished.
	// The loop itself tells the model of a new URL.
	Notes []string
	// Failure is nil when every action ran.
	Failure *Failure
}

// A Failure names the action that ended its batch.
type Failure struct {
	Index   int
	Message string
}

// An Approver decides whether a call may run.
type Approver interface {
	// Approve waits for a decision until ctx ends, which is the time limit.
	// An error counts as a denial.
	Approve(ctx context.Context, request Approval) (Decision, error)
}

// ApproverFunc makes an [Approver] of a function.
type ApproverFunc func(ctx context.Context, request Approval) (Decision, error)

// Approve calls f.
func (f ApproverFunc) Approve(ctx context.Context, request Approval) (Decision, error) {
	return f(ctx, request)
}

// ApprovalKind says why a call needs consent.
type ApprovalKind string

// The kinds of approval.
const (
	SafetyApproval ApprovalKind = "safety_check" // the vendor flagged a computer call; a denial ends the run
	MCPApproval    ApprovalKind = "mcp"          // the vendor wants to call a hosted MCP server
	ToolApproval   ApprovalKind = "tool"         // a guarded tool
)

// An Approval is a request for consent. Its text is redacted.
type Approval struct {
	Kind   ApprovalKind `json:"kind"`
	CallID string       `json:"call_id"`
	Tool   string       `json:"tool"`
	// Input is all that would run: the arguments, the commands, or the actions in words.
	Input string `json:"input"`
	// Reason is the vendor's warning, if it gave one.
	Reason string `json:"reason,omitempty"`
}

// A Decision answers an [Approval]. The zero value denies.
type Decision struct {
	Approved bool `json:"approved"`
	// Reason is passed on to the model with a denial.
	Reason string `json:"reason,omitempty"`
}

// An Inbox lets people pause and steer a run.
type Inbox interface {
	// Take returns what has arrived since the last call. It blocks while the
	// run is paused, and not otherwise. It is called before each request and each call, and
	// when the model has finished, where mail makes it go on.
	Take(ctx context.Context) (Mail, error)
}

// Mail is what people did while the loop worked or waited.
type Mail struct {
	Messages []string
	// ScreenChanged says that somebody else has used the computer. The
	// actions that the model planned on the old screen are dropped.
	ScreenChanged bool
}

// A Store keeps what [Restore] needs.
type Store interface {
	// Save replaces the last checkpoint, all of it or nothing. It is called
	// before and after each call. A checkpoint holds the vendor's own items
	// and is not for people's eyes. An error ends the run.
	Save(checkpoint []byte) error
}

// A Redactor hides secrets in the text that goes to the model, the journal and the approver.
type Redactor interface {
	Redact(text string) string
	// RedactPrefix redacts text of which more is to come. It holds back, as it
	// was given, the tail that may yet turn out to be the start of a secret.
	RedactPrefix(text string) (safe, held string)
}
