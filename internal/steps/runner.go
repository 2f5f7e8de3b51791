// Package steps runs the steps of the test language in a session, and returns their results.
// Test files, the HTTP API, MCP and the dashboard all come through it.
//
// Package spec reads steps, drive carries out those that act, and expect those that check.
package steps

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/expect"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
)

// How long a step waits, unless it says otherwise.
const (
	DefaultTimeout = 10 * time.Second
	// OptionalTimeout is short, since every run in which the target is absent pays it.
	OptionalTimeout = 2 * time.Second
)

// A Delegate carries out the steps that are written in a person's words.
type Delegate interface {
	Do(context.Context, *Run, spec.Do) error
	Judge(context.Context, *Run, spec.Judge) error
}

// A Runner runs steps one after another. It is not safe for concurrent use.
type Runner struct {
	// Page is the present user's.
	Page     *page.Page
	Scope    *vars.Scope
	Delegate Delegate
	// Timeout is how long each step waits. Zero is [DefaultTimeout].
	Timeout time.Duration
	// AllowExceptions holds some text of each uncaught page error that fails no step, or "true" for all.
	AllowExceptions []string
	// Ignore lists the routes that are not waited for, and may fail.
	Ignore []string
	// IgnorePageFaults is for a caller who is using the page, and not testing it.
	IgnorePageFaults bool

	// Baselines and SwitchUser serve the steps that only a test file may have.
	Baselines *expect.Baselines
	// SwitchUser sets Page, and returns the steps of a sign-in if it took one.
	SwitchUser func(ctx context.Context, name string) ([]verdict.Step, error)

	// looking are the steps between the last that acted and the next that will.
	looking []*spec.Step
	mocks   []placedMock
	// download is the last file that any user is known to have downloaded.
	download browser.Download
	// heldBefore are those of them that held before the last acting step, and heldAfter those that its last action made hold.
	heldBefore, heldAfter []*spec.Step
	// done is what a model is told of the steps so far.
	done story
}

// NotRun is the result of a step that was left out.
func NotRun(step *spec.Step) verdict.Step {
	result := resultOf(step)
	result.Status = verdict.Skipped
	return result
}

func resultOf(step *spec.Step) verdict.Step {
	return verdict.Step{Verb: step.Verb, Text: step.Text, File: step.File, Line: step.Line}
}

// Start opens a step in the trace, and carries it out. [Run.End] must follow before the page is touched again.
func (r *Runner) Start(ctx context.Context, step *spec.Step) *Run {
	run := r.newRun(step)
	began := time.Now()
	run.open()
	run.err = run.perform(ctx)
	run.Result.Duration = trace.Since(began)
	r.done.add(run)
	return run
}

func (r *Runner) newRun(step *spec.Step) *Run {
	timeout := cmp.Or(step.Timeout, r.Timeout, DefaultTimeout)
	if step.Optional && step.Timeout == 0 {
		timeout = min(timeout, OptionalTimeout)
	}
	run := &Run{Step: step, Result: resultOf(step), Page: r.Page, Scope: r.Scope, runner: r, session: r.Page.Session}
	run.Driver = drive.Driver{Page: r.Page, Scope: r.Scope, Timeout: timeout}
	run.Checker = expect.Checker{Page: r.Page, Scope: r.Scope, Driver: run.Driver, Ignore: r.Ignore, Result: &run.Result, Baselines: r.Baselines}
	if do, ok := step.Args.(spec.Do); ok {
		run.Checker.Ignore = slices.Concat(r.Ignore, do.Writes.Ignore)
	}
	return run
}

// RunAll runs steps up to the first failure, and lists the rest as not run.
// A step with checks to come stays open while the steps after it only look.
func (r *Runner) RunAll(ctx context.Context, steps []*spec.Step) []verdict.Step {
	var list resultList
	r.looking, r.heldBefore, r.heldAfter = untilActing(steps), nil, nil
	for i, step := range steps {
		if step.Acts() || step.Verb == "as" {
			list.endOpen(ctx)
		}
		if list.failed {
			list.add(NotRun(step))
			continue
		}
		if step.Acts() {
			r.looking, r.heldBefore, r.heldAfter = untilActing(steps[i+1:]), nil, nil
		}
		if step.Acts() && !step.Revisits() {
			r.heldBefore = r.holdingNow(ctx, r.looking)
		}
		run := r.Start(ctx, step)
		if slices.Contains(r.heldBefore, step) {
			run.Warn("this expectation held before the last action too, so it does not show that the action worked")
		}
		if run.Result.Status == verdict.Skipped {
			r.heldBefore = nil
		}
		list.addRun(ctx, run)
	}
	list.endOpen(ctx)
	return list.results
}

func untilActing(steps []*spec.Step) []*spec.Step {
	if i := slices.IndexFunc(steps, (*spec.Step).Acts); i >= 0 {
		return steps[:i]
	}
	return steps
}

// holdingNow returns those of the expectations that come next which the page fulfils already.
func (r *Runner) holdingNow(ctx context.Context, next []*spec.Step) (holding []*spec.Step) {
	for _, step := range next {
		args, err := step.Bind(r.Scope.Expand)
		e, expects := args.(spec.Expect)
		if err != nil || !expects {
			break
		}
		if r.newRun(step).Checker.HoldsNow(ctx, e) {
			holding = append(holding, step)
		}
	}
	return holding
}

// A resultList collects results in the order of their steps, of which one may still be open.
type resultList struct {
	results []verdict.Step
	failed  bool
	open    *Run
	openAt  int
}

func (l *resultList) add(results ...verdict.Step) {
	l.results = append(l.results, results...)
	l.failed = l.failed || verdict.Of(results).Bad()
}

func (l *resultList) addRun(ctx context.Context, run *Run) {
	if run.err == nil && len(run.lastChecks) > 0 {
		l.open, l.openAt = run, len(l.results)
		l.add(run.Result)
		return
	}
	l.add(run.End(ctx))
	l.add(run.signIn...)
}

func (l *resultList) endOpen(ctx context.Context) {
	if l.open == nil {
		return
	}
	if l.failed && ctx.Err() != nil { // a later step has said that time is up
		l.open.lastChecks = nil
	}
	result := l.open.End(ctx)
	l.results[l.openAt] = result
	l.failed = l.failed || result.Status.Bad()
	l.open = nil
}
