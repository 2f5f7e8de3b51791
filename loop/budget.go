package loop

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc64"
	"math"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/screenshot"
)

// spent is what the present task has used.
type spent struct {
	Turns     int   `json:"turns"`
	ToolCalls int   `json:"tool_calls"`
	Usage     Usage `json:"usage"`
}

func (l Limits) withDefaults() Limits {
	l.Turns = cmp.Or(l.Turns, DefaultMaxTurns)
	l.Repeats = cmp.Or(l.Repeats, defaultMaxRepeats)
	l.Approval = cmp.Or(l.Approval, defaultApprovalTimeout)
	return l
}

func (l Limits) check() error {
	if min(l.Turns, l.ToolCalls, l.Tokens) < 0 || min(l.Time, l.Approval) < 0 || l.Cost < 0 || math.IsNaN(l.Cost) {
		return errors.New("a limit on turns, tool calls, tokens, cost or time cannot be negative")
	}
	return nil
}

// checkBudgets runs before a request, so the last turn may overshoot a limit on tokens or cost.
func (c *Conversation) checkBudgets() error {
	limits, usage := c.agent.Limits, c.spent.Usage
	tokens := usage.InputTokens + usage.OutputTokens
	switch {
	case c.spent.Turns >= limits.Turns:
		return &stop{MaxTurns, fmt.Sprintf("The limit of %d turns was reached.", limits.Turns)}
	case limits.Tokens > 0 && tokens >= limits.Tokens:
		return &stop{OverBudget, fmt.Sprintf("%d tokens were used, and the limit is %d.", tokens, limits.Tokens)}
	case limits.Cost > 0 && *c.price.of(usage) >= limits.Cost:
		return &stop{OverBudget, fmt.Sprintf("$%.4f was spent, and the limit is $%g.", *c.price.of(usage), limits.Cost)}
	}
	return nil
}

// waitingPatience multiplies the limit on repeats for turns that only look or
// wait, which is the right thing to do while an app is slow.
const waitingPatience = 5

// maxDistinctTurns bounds what is remembered about one unchanged screen.
const maxDistinctTurns = 256

// silentTurn is the checksum of a turn without calls. Those count only in a
// row, since a model may comment between any two steps.
const silentTurn = 0

var checksums = crc64.MakeTable(crc64.ECMA)

// repeats counts how often each turn was seen since the screen last changed,
// so that going round in a circle counts like doing one thing again and again.
type repeats struct {
	screen uint64
	counts map[uint64]int

	turn          uint64
	calls, waited int
}

func (r *repeats) see(screen screenshot.Frame) {
	if sum := crc64.Checksum(screen.PNG, checksums); sum != r.screen {
		r.screen, r.counts = sum, nil
	}
}

func (r *repeats) add(s *slot) {
	r.turn = crc64.Update(r.turn, checksums, fmt.Appendf(nil, "%q%q%q", s.Call.Tool, s.Call.Input, s.Result.Text()))
	r.calls++
	acts := func(a actions.Action) bool { return a.Kind != actions.Wait && a.Kind != actions.Screenshot }
	if s.Call.Kind == Screen && s.Result.Status == CallOK && !slices.ContainsFunc(s.Call.Actions, acts) {
		r.waited++
	}
}

func (c *Conversation) checkRepeats() error {
	r, limit := &c.repeats, c.agent.Limits.Repeats
	if r.counts == nil || len(r.counts) > maxDistinctTurns {
		r.counts = map[uint64]int{}
	}
	if r.calls > 0 {
		delete(r.counts, silentTurn)
	}
	r.counts[r.turn]++
	count, silent := r.counts[r.turn], r.calls == 0
	if r.calls > 0 && r.waited == r.calls {
		limit *= waitingPatience
	}
	r.turn, r.calls, r.waited = 0, 0, 0
	switch {
	case limit < 0 || count == 1:
	case count >= limit && silent:
		return &stop{Stuck, fmt.Sprintf("The model took %d turns in a row without acting or answering.", count)}
	case count >= limit:
		return &stop{Stuck, fmt.Sprintf("The model did the same thing %d times and nothing changed.", count)}
	case count == limit/2:
		c.note(fmt.Sprintf("You have done the same thing %d times and nothing has changed. Try another way.", count))
	}
	return nil
}
