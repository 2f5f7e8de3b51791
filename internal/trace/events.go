package trace

import (
	"time"

	"github.com/pillion-dev/pillion/actions"
)

// Status is what a session is doing.
type Status string

// The statuses. Interrupted is never written: a reader gives it to a trace that has no end and no writer.
const (
	Idle             Status = "idle"
	Running          Status = "running"
	Paused           Status = "paused"
	AwaitingApproval Status = "awaiting_approval"
	Ended            Status = "ended"
	Interrupted      Status = "interrupted"
)

// Statuses lists them all.
var Statuses = []Status{Idle, Running, Paused, AwaitingApproval, Ended, Interrupted}

// Actor is who asked for an action.
type Actor string

// The actors.
const (
	ByPillion Actor = "pillion" // opening the start URL
	ByModel   Actor = "model"
	ByCaller  Actor = "caller" // an HTTP, MCP or Go client
	ByPerson  Actor = "person" // a take-over in the dashboard
	ByTest    Actor = "test"   // an exact step or a replay
)

// Usage counts tokens. Cached tokens are part of the input, reasoning tokens of the output.
type Usage struct {
	InputTokens      int `json:"input_tokens"`
	OutputTokens     int `json:"output_tokens"`
	CachedTokens     int `json:"cached_tokens,omitempty"`
	CacheWriteTokens int `json:"cache_write_tokens,omitempty"`
	ReasoningTokens  int `json:"reasoning_tokens,omitempty"`
}

// SessionStarted is the first event of every trace.
type SessionStarted struct {
	Version int          `json:"version"`
	ID      string       `json:"id"`
	Name    string       `json:"name,omitempty"`
	Source  string       `json:"source,omitempty"` // run, api, mcp, test or demo
	URL     string       `json:"url,omitempty"`
	Display actions.Size `json:"display"`
	Browser string       `json:"browser,omitempty"`
	Secrets []string     `json:"secrets,omitempty"` // names only
	Notice  string       `json:"notice,omitempty"`  // what a viewer must know, such as that the model is a stand-in
}

// SessionResumed marks where an interrupted or ended trace was taken up again.
type SessionResumed struct{}

// SessionEnded is the last event of a complete trace.
type SessionEnded struct {
	Reason  string `json:"reason,omitempty"`
	Outcome string `json:"outcome,omitempty"` // a test's verdict
	Error   string `json:"error,omitempty"`
}

// StatusChanged records a new status, a change of who holds the mouse and keys, or a test's wait for a person.
type StatusChanged struct {
	Status    Status  `json:"status"`
	TakenOver bool    `json:"taken_over,omitempty"`
	Holder    string  `json:"holder,omitempty"` // the id under which the person took over
	Waiting   Waiting `json:"waiting,omitzero"`
}

// Waiting is what a test needs of a person.
type Waiting struct {
	Kind string `json:"kind"` // by_hand for a step to do, held for a test to look at, recording for one to write
	Text string `json:"text"`
	Seq  int    `json:"seq"` // of the note that asked
}

// TaskStarted hands the session to a model. A session can run several tasks in turn.
type TaskStarted struct {
	Task  string `json:"task"`
	Model string `json:"model,omitempty"`
	Mode  string `json:"mode,omitempty"` // real or simulator
}

// Result is how a task ended.
type Result struct {
	ID         string   `json:"id"`
	StopReason string   `json:"stop_reason"`
	Text       string   `json:"text"`
	Turns      int      `json:"turns"`
	ToolCalls  int      `json:"tool_calls"`
	Mode       string   `json:"mode"`
	Trace      string   `json:"trace"`
	Usage      Usage    `json:"usage"`
	CostUSD    *float64 `json:"cost_usd,omitempty"`
}

// TaskEnded carries a task's result.
type TaskEnded struct {
	Result Result `json:"result"`
}

// ModelStarted is a request to the model.
type ModelStarted struct {
	Turn int `json:"turn"`
}

// ModelDelta is a piece of a reply that is still being streamed. ModelText repeats it whole.
type ModelDelta struct {
	Turn int    `json:"turn"`
	Kind string `json:"kind"` // reasoning or text
	Text string `json:"text"`
}

// ModelRetry is a request that failed and will be sent again.
type ModelRetry struct {
	Turn    int    `json:"turn"`
	Attempt int    `json:"attempt"`
	Wait    Millis `json:"wait_ms"`
	Error   string `json:"error"`
}

// ModelText is something that the model said.
type ModelText struct {
	Turn int    `json:"turn"`
	Kind string `json:"kind"` // reasoning, commentary, answer or refusal
	Text string `json:"text"`
}

// ModelEnded is a finished request, with its own latency, usage and cost.
type ModelEnded struct {
	Turn     int      `json:"turn"`
	Duration Millis   `json:"duration_ms"`
	Usage    Usage    `json:"usage"`
	CostUSD  *float64 `json:"cost_usd,omitempty"`
}

// CallStarted is written before a model's call runs.
type CallStarted struct {
	Call  string `json:"call"`
	Tool  string `json:"tool"` // ComputerTool or a tool's name
	Input string `json:"input,omitempty"`
}

// ComputerTool is the tool of calls that consist of actions.
const ComputerTool = "computer"

// CallEnded is written after a call has run, or in place of running it.
type CallEnded struct {
	Call     string   `json:"call"`
	Tool     string   `json:"tool"`
	Input    string   `json:"input,omitempty"` // of a skipped call, which has no start
	Output   string   `json:"output,omitempty"`
	Error    string   `json:"error,omitempty"`
	Images   []string `json:"images,omitempty"`  // the PNGs that a tool returned, in the images folder
	Skipped  bool     `json:"skipped,omitempty"` // blocked, denied or cancelled before it ran
	Duration Millis   `json:"duration_ms"`
}

// Target is the element that an action was aimed at, as a person would name it.
type Target struct {
	Role    string `json:"role,omitempty"`
	Name    string `json:"name,omitempty"`
	Label   string `json:"label,omitempty"`
	TestID  string `json:"test_id,omitempty"`
	Context string `json:"context,omitempty"` // the text of its row or card
	Box     *Box   `json:"box,omitempty"`
}

// Box is a rectangle on the display.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// ActionStarted is written before an action runs. Secrets stand in it by name.
type ActionStarted struct {
	Action actions.Action `json:"action"`
	Label  string         `json:"label"` // the action in words
	By     Actor          `json:"by"`
	Target *Target        `json:"target,omitempty"`
	Hidden bool           `json:"hidden,omitempty"` // typed by a person into a password field: the text is left out
}

// ActionEnded is written once an action has run and the page has settled.
type ActionEnded struct {
	Start    int    `json:"start"` // seq of the ActionStarted
	Duration Millis `json:"duration_ms"`
	Settle   Millis `json:"settle_ms,omitempty"`
	Waited   []Wait `json:"waited,omitempty"`
	Capped   bool   `json:"capped,omitempty"` // the page was still busy when the wait ended
	Error    string `json:"error,omitempty"`
}

// Wait is one thing that settling waited for.
type Wait struct {
	Kind     string `json:"kind"`
	Detail   string `json:"detail,omitempty"`
	Duration Millis `json:"duration_ms"`
}

// Screenshot is a look at the page.
type Screenshot struct {
	Image   string        `json:"image"` // a file in the trace's images folder
	URL     string        `json:"url"`
	Title   string        `json:"title,omitempty"`
	Pointer actions.Point `json:"pointer"`
	Notes   []Note        `json:"notes,omitempty"`
}

// Note tells of something that pixels cannot show. It is an event of its own too.
type Note struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Message is what a user told the model during a task.
type Message struct {
	Text string `json:"text"`
}

// ApprovalRequested is a question that a task waits on.
type ApprovalRequested struct {
	Approval string    `json:"approval"`
	Kind     string    `json:"kind"` // what asks: a safety check, an MCP server or a guarded tool
	Call     string    `json:"call,omitempty"`
	Summary  string    `json:"summary"`
	Detail   string    `json:"detail,omitempty"`
	Expires  time.Time `json:"expires,omitzero"`
}

// ApprovalAnswered settles an ApprovalRequested.
type ApprovalAnswered struct {
	Approval string `json:"approval"`
	Approved bool   `json:"approved"`
	Reason   string `json:"reason,omitempty"`
}

// StepStarted opens a step of a test. The actions and tasks up to its StepEnded belong to it.
type StepStarted struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// StepEnded is a step's verdict.
type StepEnded struct {
	Start      int      `json:"start"`   // seq of the StepStarted
	Outcome    string   `json:"outcome"` // such as passed, failed, skipped or healed
	Duration   Millis   `json:"duration_ms"`
	Error      string   `json:"error,omitempty"`
	Expected   string   `json:"expected,omitempty"`
	Seen       string   `json:"seen,omitempty"`
	Nearest    string   `json:"nearest,omitempty"`    // the most similar thing on the page
	Candidates []string `json:"candidates,omitempty"` // what an ambiguous target could mean
	Hint       string   `json:"hint,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
}
