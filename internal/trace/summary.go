package trace

import (
	"cmp"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/actions"
)

// Summary is the state of a session after some of its events.
type Summary struct {
	ID           string              `json:"id"`
	Name         string              `json:"name,omitempty"`
	Source       string              `json:"source,omitempty"`
	Status       Status              `json:"status"`
	TakenOver    bool                `json:"taken_over,omitempty"`
	Holder       string              `json:"holder,omitempty"`
	Waiting      Waiting             `json:"waiting,omitzero"`
	Outcome      string              `json:"outcome,omitempty"` // a test's verdict, or the last task's stop reason
	Error        string              `json:"error,omitempty"`
	Reason       string              `json:"reason,omitempty"` // why it ended
	Notice       string              `json:"notice,omitempty"`
	Task         string              `json:"task,omitempty"`          // the latest one
	EarlierTasks []string            `json:"earlier_tasks,omitempty"` // the starts of those before it
	Model        string              `json:"model,omitempty"`
	Mode         string              `json:"mode,omitempty"`
	StartURL     string              `json:"start_url,omitempty"`
	URL          string              `json:"url,omitempty"`
	Title        string              `json:"title,omitempty"`
	Display      actions.Size        `json:"display"`
	Started      time.Time           `json:"started"`
	Updated      time.Time           `json:"updated"`
	Duration     Millis              `json:"duration_ms"`         // spent on tasks, steps and actions, up to BusySince
	BusySince    time.Time           `json:"busy_since,omitzero"` // set while one of those is under way
	Seq          int                 `json:"seq"`
	Actions      int                 `json:"actions"`
	Turns        int                 `json:"turns"`
	Usage        Usage               `json:"usage"`
	CostUSD      *float64            `json:"cost_usd,omitempty"`
	Image        string              `json:"image,omitempty"` // the last screenshot
	Approvals    []ApprovalRequested `json:"approvals,omitempty"`
	Result       *Result             `json:"result,omitempty"` // of the last task, once that has ended

	open        openWork
	personsLast actions.Kind // if the last action was a person's
}

// openWork says what has begun and not ended.
type openWork struct{ task, step, action bool }

// The summary is held in memory and sent in lists, so it keeps only so much of a session's earlier tasks.
const maxEarlierTasks, maxEarlierTask = 100, 1 << 10

// apply moves the summary on by one event. It never writes through a pointer or slice, so copies stay as they were.
func (s *Summary) apply(e Event) {
	s.clock(e)
	s.Seq, s.Updated = e.Seq, e.Time
	switch b := e.Body.(type) {
	case SessionStarted:
		s.ID, s.Name, s.Source, s.Notice = b.ID, b.Name, b.Source, b.Notice
		s.StartURL, s.Display, s.Started, s.Status = b.URL, b.Display, e.Time, Idle
	case SessionResumed:
		s.setStatus(StatusChanged{Status: Idle})
		s.Approvals, s.Outcome, s.Error, s.Reason = nil, "", "", ""
	case SessionEnded:
		s.setStatus(StatusChanged{Status: Ended})
		s.Approvals, s.Reason = nil, b.Reason
		s.Outcome, s.Error = cmp.Or(b.Outcome, s.Outcome), cmp.Or(b.Error, s.Error)
		if s.Outcome == "" && s.Error != "" {
			s.Outcome = "error"
		}
	case StatusChanged:
		s.setStatus(b)
	case TaskStarted:
		s.addTask(b)
		s.Result, s.Outcome, s.Error = nil, "", ""
	case TaskEnded:
		s.Result, s.Outcome, s.Error = &b.Result, b.Result.StopReason, ""
		if b.Result.StopReason == "error" {
			s.Error = b.Result.Text
		}
	case ModelEnded:
		s.addTurn(b)
	case ActionStarted:
		s.countAction(b)
	case Screenshot:
		s.Image, s.URL, s.Title = b.Image, b.URL, b.Title
	case ApprovalRequested:
		s.Approvals = append(slices.Clone(s.Approvals), b)
	case ApprovalAnswered:
		s.Approvals = slices.DeleteFunc(slices.Clone(s.Approvals), func(a ApprovalRequested) bool { return a.Approval == b.Approval })
	}
}

func (s *Summary) setStatus(b StatusChanged) {
	s.Status, s.TakenOver, s.Holder, s.Waiting = b.Status, b.TakenOver, b.Holder, b.Waiting
}

// clock adds up the time in which something was under way, so that a session's idle end does not count.
func (s *Summary) clock(e Event) {
	switch e.Body.(type) {
	case SessionResumed:
		s.stopClock(s.Updated)
	case SessionEnded:
		s.open = openWork{}
	case TaskStarted:
		s.open.task = true
	case TaskEnded:
		s.open.task = false
	case StepStarted:
		s.open.step = true
	case StepEnded:
		s.open.step = false
	case ActionStarted:
		s.open.action = true
	case ActionEnded:
		s.open.action = false
	}
	if s.open == (openWork{}) {
		s.stopClock(e.Time)
	} else if s.BusySince.IsZero() {
		s.BusySince = e.Time
	}
}

func (s *Summary) stopClock(at time.Time) {
	if !s.BusySince.IsZero() {
		s.Duration += Millis(at.Sub(s.BusySince).Round(time.Millisecond))
	}
	s.BusySince, s.open = time.Time{}, openWork{}
}

func (s *Summary) addTask(b TaskStarted) {
	if s.Task != "" && s.Task != b.Task { // a resume starts the same task again
		kept := s.EarlierTasks[max(0, len(s.EarlierTasks)+1-maxEarlierTasks):]
		s.EarlierTasks = append(slices.Clone(kept), Cap(s.Task, maxEarlierTask))
	}
	s.Task, s.Model, s.Mode = b.Task, b.Model, b.Mode
}

// countAction counts a person's input as they would: a press once, a run of keys or of scrolling once, and a move not at all.
func (s *Summary) countAction(b ActionStarted) {
	kind := b.Action.Kind
	switch {
	case b.By != ByPerson:
		s.Actions++
		s.personsLast = ""
	case kind == actions.Move || kind == actions.MouseUp || kind == actions.KeyUp:
	case kind == s.personsLast && (kind == actions.Type || kind == actions.Scroll):
	default:
		s.Actions++
		s.personsLast = kind
	}
}

func (s *Summary) addTurn(turn ModelEnded) {
	s.Turns++
	s.Usage.InputTokens += turn.Usage.InputTokens
	s.Usage.OutputTokens += turn.Usage.OutputTokens
	s.Usage.CacheWriteTokens += turn.Usage.CacheWriteTokens
	s.Usage.CachedTokens += turn.Usage.CachedTokens
	s.Usage.ReasoningTokens += turn.Usage.ReasoningTokens
	if turn.CostUSD != nil {
		total := *turn.CostUSD
		if s.CostUSD != nil {
			total += *s.CostUSD
		}
		s.CostUSD = &total
	}
}

// Over reports whether no more events will come.
func (s Summary) Over() bool { return s.Status == Ended || s.Status == Interrupted }

func (s *Summary) interrupt() {
	s.setStatus(StatusChanged{Status: Interrupted})
	s.stopClock(s.Updated)
	s.Approvals = nil
}
