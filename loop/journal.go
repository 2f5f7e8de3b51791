package loop

import (
	"fmt"
	"slices"
	"time"
)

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

// A journal passes events on to the [Journal], if there is one.
type journal struct {
	to       Journal
	sanitize sanitizer
	// err is the Journal's first error. No call runs after it.
	err error
	// lastWarnings are those of the model's last reply.
	lastWarnings []string
}

func (j *journal) record(event Event) {
	if j.to == nil {
		return
	}
	if err := j.to.Record(event); err != nil && j.err == nil {
		j.err = fmt.Errorf("recording the run: %w", err)
	}
}

func (j *journal) warn(text string) { j.record(Warning{Text: j.sanitize.text(text)}) }

// reply records a whole reply. A warning that holds for turn after turn is given once.
func (j *journal) reply(reply Reply, answered Answered) {
	for _, item := range reply.Items {
		if item.Said != nil && item.Said.Text != "" {
			j.record(Said{Kind: item.Said.Kind, Text: j.sanitize.text(item.Said.Text)})
		}
	}
	j.record(answered)
	for _, warning := range reply.Warnings {
		if !slices.Contains(j.lastWarnings, warning) {
			j.warn(warning)
		}
	}
	j.lastWarnings = reply.Warnings
}

// liveText journals a reply as it arrives, without ever showing half a secret.
type liveText struct {
	journal *journal
	kind    SpeechKind
	held    string
}

func (l *liveText) add(delta Delta) {
	if delta.Kind != l.kind {
		l.flush()
		l.kind = delta.Kind
	}
	safe, held := l.journal.sanitize.redactor.RedactPrefix(l.held + delta.Text)
	l.held = held
	if safe != "" {
		l.journal.record(Delta{Kind: l.kind, Text: safe})
	}
}

func (l *liveText) flush() {
	if l.held != "" {
		l.journal.record(Delta{Kind: l.kind, Text: l.journal.sanitize.text(l.held)})
		l.held = ""
	}
}
