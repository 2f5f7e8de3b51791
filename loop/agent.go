// Package loop runs a model against a computer and other tools until a task is done.
//
// It is the same for every vendor. An [Agent] says who works and under which
// rules, an [Env] supplies the world, and a [Conversation] joins them: it asks
// the model, checks each call against the policy and the budgets, runs it, and
// answers every call of a turn once, in order, in the next request.
package loop

import "time"

// DefaultMaxTurns and DefaultToolTimeout stand for a zero [Limits.Turns] and [Tool.Timeout].
const (
	DefaultMaxTurns    = 100
	DefaultToolTimeout = 2 * time.Minute
)

const (
	defaultMaxRepeats      = 6
	defaultApprovalTimeout = 5 * time.Minute
)

// An Agent is a model with its tools and rules. It holds no state, so one
// value can serve many conversations at once.
type Agent struct {
	Model Model
	Tools []Tool
	// Instructions are added to the default ones, which only a conversation with a computer has.
	Instructions string
	Settings     Settings
	Policy       Policy
	Limits       Limits
	// Prices add to the built-in prices and override them, by model name.
	Prices map[string]Price
	// Simulate puts placeholders in the place of the computer and of every
	// tool, so that nothing but the model is real.
	Simulate bool
}

// Settings tune the model. What is left out is the vendor's to choose.
type Settings struct {
	// Effort is the reasoning effort in the vendor's words, such as "low".
	Effort          string
	Temperature     *float64
	MaxOutputTokens int
	ParallelCalls   *bool
}

// Limits are the budgets of one task. Zero means the default where there is
// one, and otherwise no limit.
type Limits struct {
	Turns     int
	ToolCalls int
	// Tokens counts input and output together.
	Tokens int
	// Cost is in US dollars, and needs the model's price to be known.
	Cost float64
	// Repeats is how often the model may do the same with the same outcome on
	// an unchanged screen, by default 6. A negative number sets no limit.
	Repeats int
	Time    time.Duration
	// Approval is how long a call waits for consent before it is denied, by default 5 minutes.
	Approval time.Duration
}

// A Choice says whether the model may, must or must not call tools.
type Choice string

// The choices. The zero value is ChoiceAuto.
const (
	ChoiceAuto     Choice = "auto"
	ChoiceNone     Choice = "none"
	ChoiceRequired Choice = "required" // until a permitted call has run
)

// A Policy says which calls may run. The vendor is asked to keep to it, and
// the loop enforces it whatever the vendor does.
type Policy struct {
	Choice Choice `yaml:"choice,short"`
	// Tool must be called first: no other is permitted until it has run.
	Tool string `yaml:"tool"`
	// Allow, if not empty, names the only tools that may run. The computer is
	// [ComputerTool]. Giving up needs no permission.
	Allow []string `yaml:"allow"`
}

// A StopReason says why a run ended.
type StopReason string

// The reasons to stop.
const (
	Completed  StopReason = "completed"
	GaveUp     StopReason = "gave_up"
	MaxTurns   StopReason = "max_turns"
	OverBudget StopReason = "budget"
	Stuck      StopReason = "stuck"
	TimedOut   StopReason = "timeout"
	Denied     StopReason = "denied"
	Refused    StopReason = "refused"
	Incomplete StopReason = "incomplete"
	Cancelled  StopReason = "cancelled"
	Errored    StopReason = "error"
)

// A Mode says whether the tools of a run were real.
type Mode string

// The modes.
const (
	Real      Mode = "real"
	Simulator Mode = "simulator"
)

// A Result is the outcome of a task.
type Result struct {
	StopReason StopReason `json:"stop_reason"`
	// Text is the model's answer, or else why there is none.
	Text      string `json:"text"`
	Turns     int    `json:"turns"`
	ToolCalls int    `json:"tool_calls"`
	Mode      Mode   `json:"mode"`
	Usage     Usage  `json:"usage"`
	// Cost is in US dollars, and nil when the price is unknown.
	Cost *float64 `json:"cost_usd,omitempty"`
}

// Usage counts tokens. InputTokens includes the two cache counts, and
// OutputTokens includes ReasoningTokens.
type Usage struct {
	InputTokens      int `json:"input_tokens"`
	OutputTokens     int `json:"output_tokens"`
	CachedTokens     int `json:"cached_tokens,omitempty"`
	CacheWriteTokens int `json:"cache_write_tokens,omitempty"`
	ReasoningTokens  int `json:"reasoning_tokens,omitempty"`
}

// Add returns the sum of u and v.
func (u Usage) Add(v Usage) Usage {
	return Usage{
		InputTokens:      u.InputTokens + v.InputTokens,
		OutputTokens:     u.OutputTokens + v.OutputTokens,
		CachedTokens:     u.CachedTokens + v.CachedTokens,
		CacheWriteTokens: u.CacheWriteTokens + v.CacheWriteTokens,
		ReasoningTokens:  u.ReasoningTokens + v.ReasoningTokens,
	}
}
