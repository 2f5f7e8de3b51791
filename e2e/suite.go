package e2e

import (
	"context"
	"slices"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/progress"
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
	if err := s.app.Crash(); err != nil {
		s.board.say(progress.Safe("Warning: " + s.sessions.Config().Secrets.Redact(err.Error())))
	}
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

// reload reads a job's test and recordings as they are on disk now, and returns a run for just that.
func (s *suiteRun) reload(old *job) (*suiteRun, *job, error) {
	o := s.options
	o.Paths, o.Names, o.Tags, o.SkipTags, o.Shard = []string{old.test.File}, nil, nil, nil, ""
	o.LastFailed, o.Edit, o.line = false, false, 0
	config := s.sessions.Config()
	p, err := newPlan(o, config)
	if err == nil {
		err = p.check(o, config)
	}
	if err != nil {
		return nil, nil, config.Secrets.RedactError(err)
	}
	j := &job{test: p.tests[0], index: old.index, repeat: old.repeat}
	for _, test := range p.tests { // a file with each holds several
		if test.Name == old.test.Name {
			j.test = test
		}
	}
	again := *s
	again.options, again.store, again.queue = o, p.store, newQueue(nil, 1)
	return &again, j, nil
}
