package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// pageFault reports what the page has done wrong since it was last asked, whatever the step was about.
func (r *Run) pageFault(ctx context.Context) error {
	exceptions, failures := r.Page.Log.TakeExceptions(ctx), r.Page.Log.TakeServerErrors(ctx)
	if r.runner.IgnorePageFaults {
		return nil
	}
	for _, call := range failures {
		if !r.declares(call) {
			return r.serverFault(call)
		}
	}
	for _, e := range exceptions {
		if !r.runner.allows(e) {
			return verdict.Errorf("the page threw an error that it did not catch").Versus("", e.Text).
				WithHint("if it is harmless, put some of its text under allow_exceptions")
		}
	}
	return nil
}

func (r *Run) serverFault(call traffic.Call) error {
	const orIgnore = ", or list the route under writes: {ignore: …}"
	if call.Broke {
		return verdict.Errorf("%s got no answer that the page could read", call.Route()).Versus("an answer", call.Error).
			WithHint("if that is meant, mock the request with abort: true" + orIgnore)
	}
	return verdict.Errorf("the app answered %s with status %d", call.Route(), call.Status).
		Versus("a status below 500", strings.TrimSpace(call.String()+"\n"+r.answerOf(call))).
		WithHint(fmt.Sprintf("if that is meant, follow the step with expect: {request: %s %s, status: %d}", call.Method, call.Path, call.Status) + orIgnore)
}

func (r *Run) answerOf(call traffic.Call) string {
	if call.ResponseBody == "" || call.Complaint != "" || call.Type == "Document" {
		return ""
	}
	return r.Page.Excerpt(call.ResponseBody)
}

func (r *Runner) allows(e browser.Exception) bool {
	return slices.ContainsFunc(r.AllowExceptions, func(text string) bool {
		return text == "true" || text != "false" && strings.TrimSpace(text) != "" && words.Contains(e.Text, text)
	})
}

// declares reports whether the test knows of a server error: it ignores the route, or is about to expect that status.
func (r *Run) declares(call traffic.Call) bool {
	return r.Checker.Ignores(call) || r.expectsNext(func(e spec.Expect) bool { return r.Checker.ExpectsFailureOf(e, call) })
}

// expectsNext reports whether one of the expectations before the next acting step is of some kind.
func (r *Run) expectsNext(is func(spec.Expect) bool) bool {
	return slices.ContainsFunc(r.runner.looking, func(step *spec.Step) bool {
		args, err := step.Bind(r.expandOrAny)
		e, expects := args.(spec.Expect)
		return err == nil && expects && is(e)
	})
}

// expandOrAny lets a text with a value that is yet to be saved stand for any route.
func (r *Run) expandOrAny(template string) (string, error) {
	return placeholder.Expand(template, func(name string) (string, error) {
		value, err := r.Scope.Expand(placeholder.Of(name))
		if err != nil {
			return "*", nil
		}
		return value, nil
	})
}

// Finish waits for the answers to the last step's writes, and looks at what the page has done since, and has left undone.
// Only a fault gives a result, as a step of its own.
func (r *Runner) Finish(ctx context.Context, last verdict.Step) []verdict.Step {
	if late := r.lateFaults(ctx, last); late != nil {
		return late
	}
	if mock, err := r.unusedMock(ctx, r.Page); err != nil {
		return r.newRun(mock).failAlone(ctx, err)
	}
	return nil
}

func (r *Runner) lateFaults(ctx context.Context, last verdict.Step) []verdict.Step {
	step := &spec.Step{Verb: "end", Text: "after the last step"}
	step.File, step.Line = last.File, last.Line
	run := r.newRun(step)
	unanswered := run.Checker.AwaitWrites(ctx)
	if err := cmp.Or(run.pageFault(ctx), unanswered); err != nil {
		return run.failAlone(ctx, err)
	}
	return nil
}

func (r *Run) failAlone(ctx context.Context, err error) []verdict.Step {
	r.err = err
	r.open()
	return []verdict.Step{r.End(ctx)}
}
