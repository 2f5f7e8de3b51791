package loop

import "time"

// A Journal is told what happens, in order and from one goroutine.
type Journal interface {
	// Record returns once the event is safe. An error ends the run.
	Record(event Event) error
}

// An Event is one of [Told], [Asked], [Delta], [Retried], [Said], [Answered],
// [CallStarted], [CallEnded] and [Warning]. Its text is redacted.
// Approvals are the [Approver]'s to record, and actions the [Computer]'s.
type Event interface{ event() }

// Told is a message on its way to the model.
type Told struct {
	Text string
	// FromUser is set for the task and for mail, and not for the loop's own notes.
	FromUser bool
}

// Asked marks the start of a turn. Turns count from 1.
type Asked struct{ Turn int }

// Delta is a piece of a reply that is still arriving. [Said] repeats it in
// whole, unless the request fails and is [Retried].
type Delta struct {
	Kind SpeechKind
	Text string
}

// Retried says that a request failed and will be sent again.
type Retried struct {
	Attempt int
	Wait    time.Duration
	Reason  string
}

// SpeechKind tells the model's kinds of text apart.
type SpeechKind string

// The kinds of text.
const (
	Reasoning  SpeechKind = "reasoning"
	Commentary SpeechKind = "commentary" // said along the way
	Answer     SpeechKind = "answer"
	Refusal    SpeechKind = "refusal"
)

// Said is a whole piece of the model's text.
type Said struct {
	Kind SpeechKind
	Text string
}

// Answered marks the end of a model request. It follows the turn's [Said] events.
type Answered struct {
	Turn    int
	Latency time.Duration
	Usage   Usage
	// Cost is this turn's, in US dollars, and nil when the price is unknown.
	Cost *float64
}

// CallStarted is recorded before a call runs. One that never runs has only a [CallEnded].
type CallStarted struct {
	ID string
	// Tool is [ComputerTool] for a batch of actions.
	Tool  string
	Input string
}

// CallEnded is recorded once for every call.
type CallEnded struct {
	ID       string
	Tool     string
	Input    string
	Status   CallStatus
	Output   string
	Images   []Part
	Duration time.Duration
}

// Warning is something that a person should know and that does not end the run.
type Warning struct{ Text string }

func (Told) event()        {}
func (Asked) event()       {}
func (Delta) event()       {}
func (Retried) event()     {}
func (Said) event()        {}
func (Answered) event()    {}
func (CallStarted) event() {}
func (CallEnded) event()   {}
func (Warning) event()     {}
