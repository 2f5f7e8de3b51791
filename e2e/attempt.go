package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/expect"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	defaultTimeout = 10 * time.Minute
	afterTimeout   = 2 * time.Minute
	// afterInterrupt is what is left for cleaning up once the run has been interrupted.
	afterInterrupt = 10 * time.Second
	// personTimeout is how long a step or a held test waits for a person.
	personTimeout = time.Hour
)

// An outcome is what came of one attempt at a test.
type outcome struct {
	report.Attempt
	model report.Spent
	// noApp is true if the start URL could not be opened.
	noApp bool
	// stopped is true if a person stopped it. It is then not tried again.
	stopped bool
	// fresh has the new recordings, and baselines the new pictures, by the files that they belong in.
	fresh     map[string][]recording.Entry
	baselines map[string][]byte
	// writes are those that --prove is to withhold.
	writes []provable
}

// An attempt is one run of a test's steps.
type attempt struct {
	suite   *suiteRun
	job     *job
	test    *spec.Test
	secrets *secret.Set
	app     traffic.App
	runner  *steps.Runner
	doer    *replay.Doer
	users   *users
	proof   *proof
	limit   *timeLimit
	stop    context.CancelCauseFunc // ends the steps and any wait for a person, but not the after steps
	results []verdict.Step
	edited  *report.Test // the last run that its editor has made
}

// newAttempt prepares an attempt. Given fresh recordings, it is the one that verifies them.
func (s *suiteRun) newAttempt(j *job, mode replay.Mode, fresh map[string][]recording.Entry, signIns signIns) *attempt {
	o, config := s.options, s.sessions.Config()
	secrets, _ := secretsOf(j.test, config.Secrets) // ready has checked them
	a := &attempt{suite: s, job: j, test: j.test, secrets: secrets, app: traffic.App{Start: config.URL, Origins: config.Origins}}
	a.users = &users{attempt: a, signIns: signIns, pages: map[string]*page.Page{}}
	a.proof = &proof{attempt: a}
	a.doer = &replay.Doer{
		Mode:          mode,
		ByHand:        o.ByHand && fresh == nil,
		Hold:          o.Hold && fresh == nil,
		Verifies:      fresh != nil,
		SkipUnchecked: o.SkipUnchecked,
		Linger:        s.linger,
		Rules:         j.test.Writes,
		Model:         steps.Model{Sessions: s.sessions, Adjust: s.meter.guard},
		AwaitPerson:   a.awaitPerson,
		Files:         s.store.recordingsOf(j.test, fresh),
		Fresh:         map[string][]recording.Entry{},
	}
	a.runner = &steps.Runner{
		Scope:           steps.NewScope(config, j.test.Emulation.TimeZone, secrets),
		Delegate:        a.doer,
		Timeout:         cmp.Or(j.test.StepTimeout, o.StepTimeout),
		AllowExceptions: j.test.AllowExceptions,
		Ignore:          j.test.Writes.Ignore,
		Baselines:       &expect.Baselines{Dir: spec.Stem(j.test.File) + ".screenshots", Update: o.UpdateScreenshots, Taken: map[string][]byte{}},
		SwitchUser:      a.users.switchTo,
	}
	return a
}

func (a *attempt) run(ctx context.Context) outcome {
	stoppable, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	a.stop = stop
	limited, cancel := context.WithCancelCause(stoppable)
	defer cancel(nil)
	limit := cmp.Or(a.test.Timeout, a.suite.options.Timeout, defaultTimeout)
	a.limit = startTimeLimit(limit, func() { cancel(verdict.TimeUp{Limit: limit}) })
	defer a.limit.stop()

	err := a.start(limited)
	switch {
	case a.suite.options.Prove:
		a.proof.runSteps(limited)
	case a.seedsData():
		a.runBefore(limited)
		a.runSteps(limited, a.test.Steps)
	default:
		a.runSteps(limited, slices.Concat(a.test.Before, a.test.Steps))
	}
	a.hold(stoppable)
	a.runAfter(ctx)
	result := a.finish(context.WithoutCancel(ctx))
	result.noApp = errors.Is(err, session.ErrNoApp)
	result.stopped = errors.Is(context.Cause(stoppable), session.ErrStopped)
	return result
}

func (a *attempt) failed() bool { return verdict.Of(a.results).Bad() }

// start gives the variables their values and opens the first user's browser. Only a failure shows as a step.
func (a *attempt) start(ctx context.Context) error {
	err := a.define()
	if err == nil {
		a.results, err = a.users.switchTo(ctx, a.test.As)
	}
	a.failToOpen(ctx, err)
	return err
}

func (a *attempt) failToOpen(ctx context.Context, err error) {
	if err != nil && !a.failed() {
		result := verdict.Step{Verb: "open", Text: a.secrets.Redact(a.app.Start), File: a.test.File}
		steps.Fail(ctx, &result, a.runner.Page, a.secrets.RedactError(err))
		a.results = append(a.results, result)
	}
}

// seedsData reports whether the before steps write to the app and leave the start page alone, which is then out of date.
func (a *attempt) seedsData() bool {
	writes := func(step *spec.Step) bool {
		args, isHTTP := step.Args.(spec.HTTP)
		method, _ := args.Route()
		return isHTTP && method != http.MethodGet
	}
	usesPage := func(step *spec.Step) bool { return step.Acts() || step.Verb == "mock" || step.Verb == "as" }
	leaves := len(a.test.Steps) > 0 && a.test.Steps[0].Verb == "goto"
	return slices.ContainsFunc(a.test.Before, writes) && !slices.ContainsFunc(a.test.Before, usesPage) && !leaves
}

func (a *attempt) runBefore(ctx context.Context) {
	a.runSteps(ctx, a.test.Before)
	if a.seedsData() && !a.failed() {
		a.failToOpen(ctx, a.runner.Page.GoToStart(ctx))
	}
}

func (a *attempt) define() error {
	scope := a.runner.Scope
	if err := startClock(a.test, scope); err != nil {
		return err
	}
	for _, v := range a.test.Vars {
		if err := scope.Define(v.Name, v.Template); err != nil {
			return fmt.Errorf("vars: %s: %w", v.Name, err)
		}
	}
	address, err := scope.Expand(a.test.URL)
	if err == nil && address != "" {
		a.app.Start, err = page.Resolve(a.app.Start, address)
	}
	if err == nil {
		a.users.setup, err = newBrowserSetup(a.test, scope, a.app.Start)
	}
	return err
}

func (a *attempt) runSteps(ctx context.Context, all []*spec.Step) {
	if !a.failed() {
		a.results = append(a.results, a.runner.RunAll(ctx, all)...)
		return
	}
	for _, step := range all {
		a.results = append(a.results, steps.NotRun(step))
	}
}

// awaitPerson pauses the present user's session until somebody hands it back or resumes it in the dashboard.
func (a *attempt) awaitPerson(ctx context.Context, kind, text string, step verdict.Step) error {
	defer a.limit.pause()()
	s := a.runner.Page.Session
	waiting, cancel := context.WithTimeout(ctx, personTimeout)
	defer cancel()
	announce := func() { a.suite.board.ask(a.job, s.ID(), kind, step, a.suite.viewer.Link(s.ID()), a.suite.out) }
	defer a.suite.board.answered(a.job)
	err := s.AwaitPerson(waiting, trace.Note{Kind: kind, Text: text}, announce)
	if err != nil && ctx.Err() == nil && waiting.Err() != nil {
		return fmt.Errorf("nobody came within %v", personTimeout)
	}
	return err
}

// runAfter runs every after step, whatever became of the test, of its browser and of the other after steps.
func (a *attempt) runAfter(ctx context.Context) {
	if len(a.users.opened) == 0 {
		return
	}
	after, cancel := afterContext(ctx)
	defer cancel()
	a.runner.Page, a.doer.Hold = a.users.opened[0], false
	for _, step := range a.test.After {
		if _, err := step.Bind(a.runner.Scope.Expand); err != nil && a.failed() {
			result := steps.NotRun(step)
			result.Note = "it needs a value that the test did not get to save"
			a.results = append(a.results, result)
			continue
		}
		a.results = append(a.results, a.users.reopenIfEnded(after)...)
		a.results = append(a.results, a.runner.RunAll(after, []*spec.Step{step})...)
	}
}

// afterContext returns the context for after steps, which goes on for a while once ctx has ended.
func afterContext(ctx context.Context) (context.Context, context.CancelFunc) {
	after, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), afterTimeout, verdict.TimeUp{Limit: afterTimeout})
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(afterInterrupt, cancel) })
	return after, func() {
		stop()
		cancel()
	}
}

// finish closes the sessions, and sums the attempt up.
func (a *attempt) finish(ctx context.Context) outcome {
	for _, p := range a.users.opened {
		if !a.failed() && len(a.results) > 0 { // a test that is being recorded may have no steps yet
			a.runner.Page = p
			a.results = append(a.results, a.runner.Finish(ctx, a.results[len(a.results)-1])...)
		}
	}
	o := outcome{fresh: a.doer.Fresh, baselines: a.runner.Baselines.Taken, writes: a.proof.writes}
	for _, p := range a.users.opened {
		err := p.Session.Close(trace.SessionEnded{Outcome: a.traceOutcome()})
		if export := a.suite.viewer.Export; err == nil && export != nil {
			err = export(p.Session.Dir())
		}
		if err != nil && !a.failed() {
			a.results = append(a.results, verdict.Step{Verb: "close", File: a.test.File, Status: verdict.Errored, Failure: &verdict.Failure{Message: err.Error()}})
		}
		o.Traces = append(o.Traces, p.TraceName())
		o.model = o.model.Add(a.suite.meter.close(p.Session))
	}
	a.explainFailure()
	o.Status, o.Steps = verdict.Of(a.results), a.results
	return o
}

// explainFailure leaves the first failure's page in its trace's folder.
func (a *attempt) explainFailure() {
	i := slices.IndexFunc(a.results, func(s verdict.Step) bool { return s.Status.Bad() && s.Trace != "" })
	if i < 0 {
		return
	}
	failed := &a.results[i]
	path := filepath.Join(failed.Trace, report.FailureFile)
	if err := files.Save(filepath.Join(a.suite.out, path), report.FailurePage(a.test.Name, a.results, i, a.suite.out), 0o644); err != nil {
		failed.Warn(fmt.Sprintf("%s could not be written: %v", report.FailureFile, err))
		return
	}
	failed.Details = path
}
