package trace

import (
	"cmp"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/actions"
)

// Summary is the state of a session after some of its events.
type Summary struct {
	ID        string              `json:"id"`
	Name      string              `json:"name,omitempty"`
	Source    string              `json:"source,omitempty"`
	Status    Status              `json:"status"`
	TakenOver bool                `json:"taken_over,omitempty"`
	Outcome   string              `json:"outcome,omitempty"` // a test's verdict, or the last task's stop reason
	Error     string              `json:"error,omitempty"`
	Reason    string              `json:"reason,omitempty"` // why it ended
	Notice    string              `json:"notice,omitempty"`
	Task      string              `json:"task,omitempty"` // the first one
	Model     string              `json:"model,omitempty"`
	Mode      string              `json:"mode,omitempty"`
	StartURL  string              `json:"start_url,omitempty"`
	URL       string              `json:"url,omitempty"`
	Title     string              `json:"title,omitempty"`
	Display   actions.Size        `json:"display"`
	Started   time.Time           `json:"started"`
	Updated   time.Time           `json:"updated"`
	Seq       int                 `json:"seq"`
	Actions   int                 `json:"actions"`
	Turns     int                 `json:"turns"`
	Usage     Usage               `json:"usage"`
	CostUSD   *float64            `json:"cost_usd,omitempty"`
	Image     string              `json:"image,omitempty"` // the last screenshot
	Approvals []ApprovalRequested `json:"approvals,omitempty"`
	Result    *Result             `json:"result,omitempty"` // of the last task, once that has ended
}

// apply moves the summary on by one event. It never writes through a pointer or slice, so copies stay as they were.
func (s *Summary) apply(e Event) {
	s.Seq, s.Updated = e.Seq, e.Time
	switch b := e.Body.(type) {
	case SessionStarted:
		s.ID, s.Name, s.Source, s.Notice = b.ID, b.Name, b.Source, b.Notice
		s.StartURL, s.Display, s.Started, s.Status = b.URL, b.Display, e.Time, Idle
	case SessionResumed:
		s.Status, s.TakenOver, s.Approvals, s.Outcome, s.Error, s.Reason = Idle, false, nil, "", "", ""
	case SessionEnded:
		s.Status, s.TakenOver, s.Approvals, s.Reason = Ended, false, nil, b.Reason
		s.Outcome, s.Error = cmp.Or(b.Outcome, s.Outcome), cmp.Or(b.Error, s.Error)
		if s.Outcome == "" && s.Error != "" {
			s.Outcome = "error"
		}
	case StatusChanged:
		s.Status, s.TakenOver = b.Status, b.TakenOver
	case TaskStarted:
		s.Task, s.Model, s.Mode = cmp.Or(s.Task, b.Task), b.Model, b.Mode
		s.Result, s.Outcome, s.Error = nil, "", ""
	case TaskEnded:
		s.Result, s.Outcome, s.Error = &b.Result, b.Result.StopReason, ""
		if b.Result.StopReason == "error" {
			s.Error = b.Result.Text
		}
	case ModelEnded:
		s.addTurn(b)
	case ActionStarted:
		s.Actions++
	case Screenshot:
		s.Image, s.URL, s.Title = b.Image, b.URL, b.Title
	case ApprovalRequested:
		s.Approvals = append(slices.Clone(s.Approvals), b)
	case ApprovalAnswered:
		s.Approvals = slices.DeleteFunc(slices.Clone(s.Approvals), func(a ApprovalRequested) bool { return a.Approval == b.Approval })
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

func (s *Summary) interrupt() { s.Status, s.TakenOver, s.Approvals = Interrupted, false, nil }
