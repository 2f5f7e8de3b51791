package loop

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// spent is what the present task has used.
type spent struct {
	Turns     int   `json:"turns"`
	ToolCalls int   `json:"tool_calls"`
	Usage     Usage `json:"usage"`
	// Surcharge is what long prompts cost beyond the price of Usage, in US dollars.
	Surcharge float64 `json:"surcharge,omitempty"`
}

// A budget holds the present task to its limits.
type budget struct {
	limits Limits
	price  *Price // nil when it is unknown
	spent  spent
}

// charge books one request, and returns what it cost.
func (b *budget) charge(usage Usage) *float64 {
	b.spent.Usage = b.spent.Usage.Add(usage)
	if b.price == nil {
		return nil
	}
	surcharge := b.price.surcharge(usage)
	b.spent.Surcharge += surcharge
	return new(b.price.of(usage) + surcharge)
}

func (b *budget) cost() *float64 {
	if b.price == nil {
		return nil
	}
	return new(b.price.of(b.spent.Usage) + b.spent.Surcharge)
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

// check runs before a request, so the last turn may overshoot a limit on tokens or cost.
func (b *budget) check() error {
	limits, usage := b.limits, b.spent.Usage
	tokens := usage.InputTokens + usage.OutputTokens
	switch {
	case b.spent.Turns >= limits.Turns:
		return &stop{MaxTurns, fmt.Sprintf("The limit of %d turns was reached.", limits.Turns)}
	case limits.Tokens > 0 && tokens >= limits.Tokens:
		return &stop{OverBudget, fmt.Sprintf("%d tokens were used, and the limit is %d.", tokens, limits.Tokens)}
	case limits.Cost > 0 && *b.cost() >= limits.Cost:
		return &stop{OverBudget, fmt.Sprintf("$%.4f was spent, and the limit is $%g.", *b.cost(), limits.Cost)}
	}
	return nil
}
