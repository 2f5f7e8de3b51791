package e2e

import (
	"cmp"
	"slices"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/loop"
)

// A meter adds up what a suite's sessions spend, and holds them to a cap. It is safe for concurrent use.
type meter struct {
	// limit is in US dollars. Zero is none.
	limit float64

	mu     sync.Mutex
	closed report.Spent
	live   []*session.Session
}

func spentBy(s *session.Session) report.Spent {
	summary := s.Trace().Summary()
	return report.Spent{Turns: summary.Turns, InputTokens: summary.Usage.InputTokens, OutputTokens: summary.Usage.OutputTokens, CostUSD: summary.CostUSD}
}

func (m *meter) open(s *session.Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.live = append(m.live, s)
}

func (m *meter) close(s *session.Session) report.Spent {
	m.mu.Lock()
	defer m.mu.Unlock()
	spent := spentBy(s)
	m.closed, m.live = m.closed.Add(spent), slices.DeleteFunc(m.live, func(other *session.Session) bool { return other == s })
	return spent
}

// spent is the sum so far.
func (m *meter) spent() report.Spent {
	m.mu.Lock()
	defer m.mu.Unlock()
	sum := m.closed
	for _, s := range m.live {
		sum = sum.Add(spentBy(s))
	}
	return sum
}

// guard keeps an agent from asking its model once the cap is reached.
func (m *meter) guard(agent *loop.Agent) {
	if m.limit > 0 {
		// A limit of its own also has the loop refuse a model whose price is unknown.
		agent.Limits.Cost = cmp.Or(agent.Limits.Cost, m.limit)
		agent.Model = loop.Gated(agent.Model, m.checkLimit)
	}
}

func (m *meter) checkLimit() error {
	if m.spent().Dollars() >= m.limit {
		return steps.ErrOverBudget
	}
	return nil
}
