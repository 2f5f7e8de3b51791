package e2e

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A suiteRun is one run of a plan.
type suiteRun struct {
	*Runner
	options Options
	store   *store
	out     string
	meter   *meter
	queue   *queue
	board   *board
}

func (s *suiteRun) run(ctx context.Context) error {
	defer s.board.close(s.queue.jobs)
	if !slices.ContainsFunc(s.queue.jobs, func(j *job) bool { return j.test.Skip == "" }) {
		return nil
	}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { s.queue.stop("it was interrupted") })()
	var workers sync.WaitGroup
	for range min(s.options.Workers, len(s.queue.jobs)) {
		workers.Go(func() {
			signIns := signIns{}
			for j := s.queue.take(); j != nil; j = s.queue.take() {
				j.result = s.runTest(ctx, j, signIns)
				if j.result.Status.Red() && s.options.FailFast {
					s.queue.stop("a test failed under --fail-fast")
				}
				s.board.end(j)
				s.queue.done(j)
			}
		})
	}
	workers.Wait()
	return nil
}

// prepare starts the browser, and waits for the app.
func (s *suiteRun) prepare(ctx context.Context) error {
	if err := s.sessions.Warm(ctx); err != nil {
		return err
	}
	return s.app.Prepare(ctx, s.options.WaitFor, s.board.say)
}

// results lists every test, also those that the run never came to.
func (s *suiteRun) results(cause error) (tests []report.Test, stopped string) {
	tests = []report.Test{}
	for _, j := range s.queue.jobs {
		switch {
		case j.result.Status != "":
		case j.test.Skip != "":
			j.result = j.skipped(j.test.Skip)
		case cause != nil:
			j.result = j.skipped(cause.Error())
			j.result.Status = report.Errored
		default:
			stopped = s.queue.whyStopped()
			j.result = j.skipped(stopped)
		}
		tests = append(tests, j.result)
	}
	return tests, stopped
}

func (j *job) skipped(reason string) report.Test {
	return report.Test{Name: j.test.Name, File: j.test.File, Tags: j.test.Tags, Repeat: j.repeat, Status: report.Skipped, Reason: reason}
}

// runTest makes the attempts at a test, and saves what a good one has recorded.
func (s *suiteRun) runTest(ctx context.Context, j *job, signIns signIns) report.Test {
	result, began := j.skipped(j.test.Skip), time.Now()
	if j.test.Skip != "" {
		return result
	}
	if s.options.edits() {
		return s.runEdit(ctx, j)
	}
	note := func(outcome outcome) outcome {
		result.Attempts, result.Model, result.Status = append(result.Attempts, outcome.Attempt), result.Model.Add(outcome.model), outcome.Status
		return outcome
	}
	attempt := func() outcome { return note(s.attempt(ctx, j, replay.Mode(s.options.Mode), nil, signIns)) }
	outcome := attempt()
	for retries := *cmp.Or(j.test.Retries, &s.options.Retries); outcome.Status.Bad() && !outcome.stopped && retries > 0 && ctx.Err() == nil; retries-- {
		if outcome = attempt(); outcome.Status == report.Passed {
			result.Status = report.Flaky
		}
	}
	last := outcome
	if status := result.Status; !status.Bad() && s.options.Verify && len(outcome.fresh) > 0 {
		if last = note(s.verify(ctx, j, outcome.fresh, signIns)); !last.Status.Bad() && last.Status != report.Changed {
			result.Status = status
		}
	}
	if last.Status.Bad() {
		s.store.keepUnsaved(j.test, outcome.fresh, last.Steps)
	}
	if !result.Status.Bad() {
		if err := s.keep(j.test, outcome, &result); err != nil {
			shown := &result.Attempts[len(result.Attempts)-1]
			shown.Steps = append(shown.Steps, report.Step{Verb: "save", File: j.test.File, Status: report.Errored, Failure: &report.Failure{Message: err.Error()}})
			result.Status, shown.Status = report.Errored, report.Errored
		}
	}
	if s.options.Prove && (result.Status == report.Passed || result.Status == report.Flaky) {
		s.prove(ctx, j, outcome.writes, signIns, &result)
	}
	result.Duration = trace.Since(began)
	return result
}

func (s *suiteRun) attempt(ctx context.Context, j *job, mode replay.Mode, fresh map[string][]recording.Entry, signIns signIns) outcome {
	outcome := s.newAttempt(j, mode, fresh, signIns).run(ctx)
	if outcome.noApp && j.test.URL == "" && ctx.Err() == nil {
		s.queue.stop("the app could not be reached") // every other test would wait for it in vain
	}
	if outcome.Status.Bad() {
		clear(signIns) // one of them may be the cause, or hold a recording that was not saved
	}
	return outcome
}

// keep saves a good attempt's recordings and baselines. A healed or changed one's recordings only wait to be accepted.
func (s *suiteRun) keep(test *spec.Test, outcome outcome, result *report.Test) (err error) {
	if outcome.Status == report.Healed || result.Status == report.Changed {
		result.Offered, err = s.store.offer(test, outcome.fresh)
	} else {
		result.Saved, result.Offered, err = s.store.save(test, outcome.fresh)
		s.store.withdraw(test, outcome.Steps)
		for _, path := range result.Offered {
			outcome.Steps[0].Warn(path + " was changed during the run, and is left as it is: --accept replaces it with the new recording")
		}
	}
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(outcome.baselines)) {
		if err := files.SaveVia(s.out, path, outcome.baselines[path], 0o644); err != nil {
			return err
		}
		result.Saved = append(result.Saved, path)
	}
	return nil
}
