package play

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/loop"
)

var errOverBudget = errors.New("the suite has reached its cost cap (--max-suite-cost)")

// A Meter adds up what a suite's sessions spend, and holds them to a cap. It is safe for concurrent use.
type Meter struct {
	// Cap is in US dollars. Zero is none.
	Cap float64

	mu     sync.Mutex
	closed report.Spent
	live   []*session.Session
}

func spentBy(s *session.Session) report.Spent {
	summary := s.Trace().Summary()
	return report.Spent{Turns: summary.Turns, InputTokens: summary.Usage.InputTokens, OutputTokens: summary.Usage.OutputTokens, CostUSD: summary.CostUSD}
}

func (m *Meter) open(s *session.Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.live = append(m.live, s)
}

func (m *Meter) close(s *session.Session) report.Spent {
	m.mu.Lock()
	defer m.mu.Unlock()
	spent := spentBy(s)
	m.closed, m.live = m.closed.Add(spent), slices.DeleteFunc(m.live, func(other *session.Session) bool { return other == s })
	return spent
}

// Spent is the sum so far.
func (m *Meter) Spent() report.Spent {
	m.mu.Lock()
	defer m.mu.Unlock()
	sum := m.closed
	for _, s := range m.live {
		sum = sum.Add(spentBy(s))
	}
	return sum
}

// guard keeps an agent from asking its model once the cap is reached.
func (m *Meter) guard(agent *loop.Agent) {
	if m.Cap > 0 {
		// A limit of its own also has the loop refuse a model whose price is unknown.
		agent.Model, agent.Limits.Cost = meteredModel{agent.Model, m}, cmp.Or(agent.Limits.Cost, m.Cap)
	}
}

type meteredModel struct {
	loop.Model
	meter *Meter
}

func (m meteredModel) Respond(ctx context.Context, request loop.Request, live func(loop.Delta)) (loop.Reply, error) {
	if m.meter.Spent().Dollars() >= m.meter.Cap {
		return loop.Reply{}, errOverBudget
	}
	return m.Model.Respond(ctx, request, live)
}
