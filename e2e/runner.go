package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/app"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A Runner runs tests in a manager's sessions.
type Runner struct {
	sessions *session.Manager
	app      *app.App
	viewer   Viewer
	panel    *panel
	linger   time.Duration
}

// recordingLinger is about what a model takes to say that it is done, so it seldom costs time.
const recordingLinger = 2500 * time.Millisecond

// A Viewer shows sessions to people.
type Viewer struct {
	// Link opens a live session in the dashboard. It is empty if there is none.
	Link func(id string) string
	// Export, if set, makes the finished trace in a folder open from disk.
	Export func(dir string) error
}

// NewRunner returns a runner.
func NewRunner(sessions *session.Manager, tested *app.App, viewer Viewer) *Runner {
	return &Runner{sessions: sessions, app: tested, viewer: viewer, panel: newPanel(), linger: recordingLinger}
}

// List checks the test files, and returns the tests that the options select.
func (r *Runner) List(o Options) ([]Listing, error) {
	_, p, err := r.plan(o)
	all := []Listing{}
	if errors.Is(err, errNoneFailed) {
		return all, nil
	} else if err != nil {
		return nil, err
	}
	for _, test := range p.tests {
		all = append(all, Listing{Name: test.Name, File: test.File, Tags: test.Tags})
	}
	return all, nil
}

func (r *Runner) plan(o Options) (_ Options, p *plan, err error) {
	if o, err = complete(o); err == nil {
		p, err = newPlan(o, r.sessions.Config())
	}
	if err != nil {
		return o, nil, invalid(err)
	}
	return o, p, nil
}

// Run runs a suite and writes its reports. Failed tests are no error.
// There is a report, even with an error, once every file has been found right.
func (r *Runner) Run(ctx context.Context, o Options) (*Report, error) {
	if o.OnChange {
		return r.runOnChange(ctx, o)
	}
	return r.runOnce(ctx, o)
}

func (r *Runner) runOnce(ctx context.Context, o Options) (*Report, error) {
	config := r.sessions.Config()
	o, p, err := r.plan(o)
	if errors.Is(err, errNoneFailed) {
		fmt.Fprintln(o.Progress, "No test failed in the last run, so there is none to run again.")
		return &Report{Verdict: Passed}, nil
	}
	if err == nil {
		err = r.check(p, o)
	}
	if err != nil {
		return nil, errors.Join(err, Abort(config.Store.Root(), o.JUnit, config.Secrets.RedactError(err)))
	}
	output, err := report.Claim(config.Store.Root())
	if err != nil {
		return nil, err
	}
	defer output.Release()

	s := &suiteRun{Runner: r, options: o, store: p.store, out: output.Dir, meter: &meter{limit: o.MaxCost}, queue: newQueue(p.tests, o.Repeat)}
	if o.Workers > 1 {
		s.queue.putLongestFirst(p.durations)
	}
	s.board = newBoard(s.queue.jobs, o.Progress)
	r.panel.show(s)
	suite := &report.Suite{Version: report.Version, Started: time.Now(), Mode: o.Mode, Shard: p.shard, HealedFails: inCI() && !o.AllowHealed}
	err = config.Secrets.RedactError(s.run(ctx))
	suite.Tests, suite.Stopped = s.results(err)
	suite.Duration, suite.Model = trace.Since(suite.Started), s.meter.spent()
	result, unwritten := publish(suite, output, o)
	return result, cmp.Or(ctx.Err(), unwritten, err)
}

// check finds, before anything runs, what would waste the run.
func (r *Runner) check(p *plan, o Options) error {
	faults := []error{p.check(o, r.sessions.Config())}
	if (o.ByHand || o.Hold || o.Edit) && r.viewer.Link("") == "" {
		faults = append(faults, errors.New("ByHand, Hold and Edit need the dashboard: call Watch first"))
	}
	if o.JUnit != "" {
		faults = append(faults, writeThrough(o.JUnit, nil)) // a kill then leaves no old report either
	}
	if err := errors.Join(faults...); err != nil {
		return invalid(err)
	}
	return nil
}
