package steps

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// NewScope returns the values that every test has: the built-in ones, and the named origins. Its dates are those of a time zone, or else of the operator's.
func NewScope(config session.Config, timeZone string, secrets *secret.Set) *vars.Scope {
	zone, timeZone := time.Local, cmp.Or(timeZone, config.Settings.TimeZone)
	if named, err := time.LoadLocation(timeZone); err == nil && timeZone != "" {
		zone = named
	}
	scope := vars.NewScope(time.Now().In(zone), secrets)
	for name, origin := range config.Origins {
		scope.Set(name, origin)
	}
	return scope
}

// Verdicts answer a client's steps.
type Verdicts struct {
	Status verdict.Status `json:"status"`
	Steps  []verdict.Step `json:"steps"`
}

// A Remote runs steps in sessions that clients have opened. Saved values last as long as their session.
// A do step always asks the model, and nothing is recorded. It is safe for concurrent use.
type Remote struct {
	Sessions *session.Manager

	mu      sync.Mutex
	runners map[*session.Session]*Runner
	busy    map[*session.Session]bool
}

// Parse reads steps as a test file spells them, with the names that the session knows.
// A step that cannot be read is an error that matches [session.ErrInvalid].
func (r *Remote) Parse(s *session.Session, raw []json.RawMessage) (steps []*spec.Step, err error) {
	err = r.use(s, func(runner *Runner) error {
		steps, err = spec.ReadSteps(raw, spec.World{Names: runner.Scope.Known(), Secrets: s.Secrets().Names()})
		if err != nil {
			return session.Mark(session.ErrInvalid, err)
		}
		return nil
	})
	return steps, err
}

// Run runs steps up to the first that fails.
func (r *Remote) Run(ctx context.Context, s *session.Session, steps []*spec.Step) (Verdicts, error) {
	results, err := r.run(ctx, s, steps, true)
	if err != nil {
		return Verdicts{}, err
	}
	for i := range results {
		result := &results[i]
		result.File, result.Line, result.Trace = "", 0, ""
		result.Rebase(func(picture string) string { return "/v1/sessions/" + filepath.ToSlash(picture) })
	}
	return Verdicts{Status: verdict.Of(results), Steps: results}, nil
}

// Do runs one step for a model, which is not testing the page, and says why if it fails.
func (r *Remote) Do(ctx context.Context, s *session.Session, step *spec.Step) error {
	results, err := r.run(ctx, s, []*spec.Step{step}, false)
	if err != nil || results[0].Failure == nil {
		return err
	}
	failure := results[0].Failure
	lines := append([]string{failure.Message}, failure.Candidates...)
	if failure.Nearest != "" {
		lines = append(lines, "The nearest is "+failure.Nearest)
	}
	return errors.New(strings.Join(lines, "\n- "))
}

// run lets the page's own faults fail a step only where testing is true.
func (r *Remote) run(ctx context.Context, s *session.Session, steps []*spec.Step, testing bool) (results []verdict.Step, err error) {
	err = r.use(s, func(runner *Runner) error {
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		release, err := s.Occupy(func() { stop(session.ErrStopped) })
		if err != nil {
			return err
		}
		defer release()
		runner.IgnorePageFaults = !testing
		// What went wrong before is not these steps' doing.
		runner.Page.Log.TakeExceptions(ctx)
		runner.Page.Log.TakeServerErrors(ctx)
		results = runner.RunAll(ctx, steps)
		if testing && len(results) > 0 && !verdict.Of(results).Bad() {
			results = append(results, runner.lateFaults(ctx, results[len(results)-1])...)
		}
		return nil
	})
	return results, err
}

// use lends a session's runner, unless somebody else is using the session.
func (r *Remote) use(s *session.Session, work func(*Runner) error) error {
	runner, err := r.take(s)
	if err != nil {
		return err
	}
	defer r.release(s)
	return work(runner)
}

func (r *Remote) take(s *session.Session) (*Runner, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.busy[s] || s.Trace().Summary().Status != trace.Idle {
		return nil, session.Mark(session.ErrConflict, errors.New("the session is busy with a task, a person or other steps"))
	}
	if r.runners == nil {
		r.runners, r.busy = map[*session.Session]*Runner{}, map[*session.Session]bool{}
	}
	maps.DeleteFunc(r.runners, func(other *session.Session, _ *Runner) bool { return other.Trace().Summary().Over() })
	if r.runners[s] == nil {
		r.runners[s] = r.newRunner(s)
	}
	r.busy[s] = true
	return r.runners[s], nil
}

func (r *Remote) newRunner(s *session.Session) *Runner {
	config := r.Sessions.Config()
	p := page.New(s, traffic.App{Start: s.URL(), Origins: config.Origins})
	p.Shared = true
	return &Runner{Page: p, Scope: NewScope(config, p.TimeZone(), s.Secrets()), Delegate: Model{Sessions: r.Sessions}}
}

func (r *Remote) release(s *session.Session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.busy, s)
}
