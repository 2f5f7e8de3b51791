package play

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/trace"
)

// Verdicts answer a client's steps.
type Verdicts struct {
	Status report.Status `json:"status"`
	Steps  []report.Step `json:"steps"`
}

// A Remote runs steps in sessions that clients have opened. Saved values last as long as their session.
type Remote struct {
	Sessions *session.Manager

	mu      sync.Mutex
	players map[*session.Session]*player
	busy    map[*session.Session]bool
}

// Run runs steps up to the first that fails. A do step always asks the model, and nothing is recorded.
func (r *Remote) Run(ctx context.Context, s *session.Session, raw []json.RawMessage) (Verdicts, error) {
	return r.run(ctx, s, raw, nil)
}

// Do runs one step for a model, which is not testing the page, and says why if it fails.
func (r *Remote) Do(ctx context.Context, s *session.Session, step json.RawMessage) error {
	verdicts, err := r.run(ctx, s, []json.RawMessage{step}, []string{"true"})
	if err != nil || verdicts.Steps[0].Failure == nil {
		return err
	}
	failure := verdicts.Steps[0].Failure
	lines := append([]string{failure.Message}, failure.Candidates...)
	if failure.Nearest != "" {
		lines = append(lines, "The nearest is "+failure.Nearest)
	}
	return errors.New(strings.Join(lines, "\n- "))
}

func (r *Remote) run(ctx context.Context, s *session.Session, raw []json.RawMessage, allowExceptions []string) (Verdicts, error) {
	p, err := r.take(s)
	if err != nil {
		return Verdicts{}, err
	}
	defer r.release(s)
	steps, err := spec.ReadSteps(raw, spec.World{Names: p.scope.Known(), Secrets: s.Secrets().Names()})
	if err != nil {
		return Verdicts{}, session.Mark(session.ErrInvalid, err)
	}
	defer s.Occupy()()
	p.verdicts, p.test.AllowExceptions = nil, allowExceptions
	p.takeExceptions() // they are not these steps'
	p.runAll(ctx, steps)
	verdicts := Verdicts{Status: p.status()}
	for _, verdict := range p.verdicts {
		verdict.File, verdict.Line, verdict.Trace = "", 0, ""
		verdict.Rebase(func(picture string) string { return "/v1/sessions/" + filepath.ToSlash(picture) })
		verdicts.Steps = append(verdicts.Steps, *verdict)
	}
	return verdicts, nil
}

func (r *Remote) take(s *session.Session) (*player, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.busy[s] || s.Trace().Summary().Status != trace.Idle {
		return nil, session.Mark(session.ErrConflict, errors.New("the session is busy with a task, a person or other steps"))
	}
	if r.players == nil {
		r.players, r.busy = map[*session.Session]*player{}, map[*session.Session]bool{}
	}
	maps.DeleteFunc(r.players, func(other *session.Session, _ *player) bool { return other.Trace().Summary().Over() })
	if r.players[s] == nil {
		p := newPlayer(Options{Sessions: r.Sessions, Mode: Record, Meter: new(Meter)}, new(spec.Test), s.Secrets(), s.URL())
		p.page = &page{Session: s, shared: true}
		p.read(func() { p.gap = false })
		r.players[s] = p
	}
	r.busy[s] = true
	return r.players[s], nil
}

func (r *Remote) release(s *session.Session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.busy, s)
}
