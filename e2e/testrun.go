package e2e

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A testRun is all the attempts at one test: its retries, and the runs that verify its recordings and prove its writes.
type testRun struct {
	suite   *suiteRun
	job     *job
	signIns signIns
	result  report.Test
}

// runTest makes the attempts at a test, and saves what a good one has recorded.
func (s *suiteRun) runTest(ctx context.Context, j *job, signIns signIns) report.Test {
	switch {
	case j.test.Skip != "":
		return j.skipped(j.test.Skip)
	case s.options.edits():
		return s.runEdit(ctx, j)
	}
	t, began := &testRun{suite: s, job: j, signIns: signIns, result: j.skipped("")}, time.Now()
	last := t.attemptWithRetries(ctx)
	if s.options.Verify && !last.Status.Bad() && len(last.fresh) > 0 {
		t.verify(ctx, last.fresh)
	}
	if t.result.Status.Bad() {
		s.store.keepUnsaved(j.test, last.fresh, t.result.Steps())
	} else if err := t.keep(last); err != nil {
		t.addError("save", err.Error())
	}
	if s.options.Prove && (t.result.Status == report.Passed || t.result.Status == report.Flaky) {
		t.prove(ctx, last.writes)
	}
	t.result.Duration = trace.Since(began)
	return t.result
}

// attemptWithRetries returns the last attempt. A test that passes only on a retry is flaky.
func (t *testRun) attemptWithRetries(ctx context.Context) outcome {
	options := t.suite.options
	retries := *cmp.Or(t.job.test.Retries, &options.Retries)
	for retry := 0; ; retry++ {
		o := t.attempt(ctx, replay.Mode(options.Mode), nil)
		t.addAttempt(o)
		t.result.Status = o.Status
		if retry > 0 && o.Status == report.Passed {
			t.result.Status = report.Flaky
		}
		if !o.Status.Bad() || o.stopped || retry >= retries || ctx.Err() != nil {
			return o
		}
	}
}

func (t *testRun) attempt(ctx context.Context, mode replay.Mode, fresh map[string][]recording.Entry) outcome {
	o := t.suite.newAttempt(t.job, mode, fresh, t.signIns).run(ctx)
	if o.noApp && t.job.test.URL == "" && ctx.Err() == nil {
		t.suite.queue.stop("the app could not be reached") // every other test would wait for it in vain
	}
	if o.Status.Bad() {
		clear(t.signIns) // one of them may be the cause, or hold a recording that was not saved
	}
	return o
}

func (t *testRun) addAttempt(o outcome) {
	t.result.Attempts = append(t.result.Attempts, o.Attempt)
	t.result.Model = t.result.Model.Add(o.model)
}

func (t *testRun) lastAttempt() *report.Attempt { return &t.result.Attempts[len(t.result.Attempts)-1] }

// addError ends the last attempt with a step that the runner itself could not do.
func (t *testRun) addError(verb, message string) {
	last := t.lastAttempt()
	last.Steps = append(last.Steps, report.Step{Verb: verb, File: t.job.test.File, Status: report.Errored, Failure: &report.Failure{Message: message}})
	last.Status, t.result.Status = report.Errored, report.Errored
}

// keep saves a good attempt's recordings and baselines. A healed or changed one's recordings only wait to be accepted.
func (t *testRun) keep(o outcome) (err error) {
	store, test, result := t.suite.store, t.job.test, &t.result
	if o.Status == report.Healed || result.Status == report.Changed {
		result.Offered, err = store.offer(test, o.fresh)
	} else {
		result.Saved, result.Offered, err = store.save(test, o.fresh)
		store.withdraw(test, o.Steps)
		for _, path := range result.Offered {
			o.Steps[0].Warn(path + " was changed during the run, and is left as it is: --accept replaces it with the new recording")
		}
	}
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(o.baselines)) {
		if err := files.SaveVia(t.suite.out, path, o.baselines[path], 0o644); err != nil {
			return err
		}
		result.Saved = append(result.Saved, path)
	}
	return nil
}
