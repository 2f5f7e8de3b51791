package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/expect"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A Run is one step, from its start to its end.
type Run struct {
	Step *spec.Step
	// Result may be added to until the step ends.
	Result  verdict.Step
	Page    *page.Page
	Scope   *vars.Scope
	Driver  drive.Driver
	Checker expect.Checker

	runner *Runner
	// session has the step's start as event seq. After a change of user, Page is another's.
	session    *session.Session
	seq        int
	err        error
	lastChecks []func(context.Context) error
	signIn     []verdict.Step
}

// Warn adds a warning to the result.
func (r *Run) Warn(format string, args ...any) {
	r.Result.Warn(r.Page.Shown(fmt.Sprintf(format, args...)))
}

// CheckLast adds a check for the step's end, which is as late as can be: just before the page is touched again.
// It is for writes, which may come until then.
func (r *Run) CheckLast(check func(context.Context) error) {
	r.lastChecks = append(r.lastChecks, check)
}

// open starts the step in the trace.
func (r *Run) open() {
	r.seq = r.session.Record(trace.StepStarted{Kind: r.Step.Verb, Text: r.Step.Text, File: r.Step.File, Line: r.Step.Line})
}

func (r *Run) perform(ctx context.Context) error {
	began, lastActed := time.Now(), r.Page.Log.Step
	if r.Step.Acts() {
		r.Page.BeginStep()
	}
	err := r.dispatch(ctx)
	// An answer to a dialog belongs to the step that opened it, and a step that found no target has done nothing.
	if r.Step.Verb == "dialog" || verdict.IsNoTarget(err) && len(r.Page.Acted) == 0 {
		r.Page.Log.Step = lastActed
	}
	if err == nil && r.Step.UsesPage() {
		r.Page.Recognized = began
	}
	if err == nil && r.Step.Acts() {
		err = r.Page.TakePicture(ctx)
	}
	if r.Step.Optional && verdict.IsAbsent(err) && ctx.Err() == nil {
		r.Result.Status, r.Result.Note = verdict.Skipped, "optional, and its target did not turn up"
		err = nil
	}
	fault := r.pageFault(ctx)
	if errors.Is(err, browser.ErrUnreachable) { // it says more than that there was no answer
		return err
	}
	return cmp.Or(fault, err)
}

func (r *Run) dispatch(ctx context.Context) error {
	usesDownload, err := r.defineDownload(ctx)
	if err != nil {
		return err
	}
	args, err := r.Step.Bind(r.Scope.Expand)
	if err != nil {
		return err
	}
	switch args := args.(type) {
	case spec.As:
		return r.switchUser(ctx, args.User)
	case spec.Do:
		return r.runner.Delegate.Do(ctx, r, args)
	case spec.Judge:
		return r.runner.Delegate.Judge(ctx, r, args)
	case spec.Expect:
		return r.expect(ctx, args)
	case spec.Save:
		return r.save(ctx, args)
	case spec.HTTP:
		return r.send(ctx, args)
	case spec.Mock:
		return r.mock(ctx, args)
	case spec.Clock:
		return r.moveClock(ctx, args)
	case spec.Script:
		return r.runScript(ctx, args)
	case spec.Upload:
		if usesDownload {
			return r.uploadDownload(ctx, args)
		}
	}
	return r.Driver.Perform(ctx, r.Step.Verb, args)
}

func (r *Run) switchUser(ctx context.Context, name string) (err error) {
	r.runner.noteDownload(ctx)
	r.signIn, err = r.runner.SwitchUser(ctx, name)
	r.Page = r.runner.Page
	if err != nil {
		return err
	}
	return r.followClock(ctx)
}

// End makes the step's last checks, closes it in the trace, and returns its result.
func (r *Run) End(ctx context.Context) verdict.Step {
	for _, check := range r.lastChecks {
		if r.err == nil {
			r.err = check(ctx)
		}
	}
	result := r.Result
	result.Status = cmp.Or(result.Status, verdict.Passed)
	if r.err != nil {
		Fail(ctx, &result, r.Page, r.err)
	}
	result = result.Redacted(r.session.Secrets())
	ended := trace.StepEnded{Start: r.seq, Outcome: string(result.Status), Duration: result.Duration, Warnings: result.Warnings}
	if f := result.Failure; f != nil {
		ended.Error, ended.Expected, ended.Seen = f.Message, f.Expected, f.Seen
		ended.Nearest, ended.Candidates, ended.Hint = f.Nearest, f.Candidates, f.Hint
	}
	r.session.Record(ended)
	return result
}

// Fail gives a result the status that an error calls for, and all that helps to mend it. The page may be nil.
func Fail(ctx context.Context, result *verdict.Step, p *page.Page, err error) {
	status, e := classify(ctx, err)
	if status == verdict.Failed && p != nil {
		// To a step, a Chrome that hangs looks like a page that does.
		if err := p.Ping(context.WithoutCancel(ctx)); errors.Is(err, session.ErrEnded) {
			status, e = verdict.Errored, verdict.Errorf("%v", err)
		}
	}
	result.Status, result.Failure = status, &e.Failure
	if p == nil {
		return
	}
	result.Trace, result.Failure = p.TraceName(), p.Explain(ctx, e)
	if picture, ok := p.Snapshot(ctx, "Screenshot"); ok && len(result.Pictures) == 0 {
		result.Pictures = []verdict.Picture{picture}
	}
}

// classify tells the app's failures from those of the browser, the model or whoever runs the test.
func classify(ctx context.Context, err error) (verdict.Status, *verdict.Error) {
	e, isApps := errors.AsType[*verdict.Error](err)
	if !isApps {
		e = verdict.Errorf("%v", err)
	}
	timeUp, timedOut := errors.AsType[verdict.TimeUp](context.Cause(ctx))
	switch {
	case timedOut && isApps:
		e.Message = timeUp.Error() + ", while " + e.Message
	case timedOut:
		e.Message = timeUp.Error()
	case errors.Is(context.Cause(ctx), session.ErrStopped):
		return verdict.Errored, verdict.Errorf("%v", session.ErrStopped)
	case ctx.Err() != nil:
		return verdict.Errored, verdict.Errorf("interrupted")
	case errors.Is(err, verdict.ErrUnavailable), errors.Is(err, session.ErrEnded), errors.Is(err, browser.ErrUnreachable):
		return verdict.Errored, e
	}
	return verdict.Failed, e
}
