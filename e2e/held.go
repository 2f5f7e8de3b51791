package e2e

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/editor"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// runEdit runs a part of a test, and holds it for the editor. Only a whole run from there gives it a verdict of passed.
func (s *suiteRun) runEdit(ctx context.Context, j *job) report.Test {
	a := s.newAttempt(j, replay.Mode(s.options.Mode), nil, signIns{})
	outcome := a.run(ctx)
	if a.edited != nil {
		return *a.edited
	}
	result := j.skipped("it was opened in the editor, and not run to its end")
	if outcome.Status.Bad() {
		result.Status, result.Reason, result.Attempts = outcome.Status, "", []report.Attempt{outcome.Attempt}
	}
	return result
}

// traceOutcome is empty for a part of a test that went well, since that has not passed.
func (a *attempt) traceOutcome() string {
	if a.suite.options.edits() && !a.failed() {
		return ""
	}
	return string(verdict.Of(a.results))
}

// hold keeps a test's browser open for a person, with its file beside it, if it has failed or is to be edited.
func (a *attempt) hold(ctx context.Context) {
	o := a.suite.options
	failed := slices.IndexFunc(a.results, func(s verdict.Step) bool { return s.Status.Bad() })
	erred := failed >= 0 && a.results[failed].Status == verdict.Errored
	if wanted := o.edits() || a.doer.Hold && failed >= 0; !wanted || erred || a.runner.Page == nil || ctx.Err() != nil {
		return
	}
	config := editor.Config{Test: a.test, Runner: a.runner, Secrets: a.secrets, Results: a.results, Line: o.line, Record: o.Edit, Run: a.runSaved}
	kind, text, step := "held", fmt.Sprintf("%s is held before line %d", a.test.File, o.line), verdict.Step{}
	switch {
	case failed >= 0:
		step, config.Line = a.results[failed], cmp.Or(lineOfFirst(a.results[failed:], a.test.File), o.line)
		text = step.Failure.Message
	case o.Edit:
		kind, text = "recording", "Recording "+a.test.File
	}
	// A file that cannot be edited, as one in JSON, is held all the same.
	e, err := editor.New(ctx, config)
	if err != nil {
		a.suite.board.say(progress.Safe(err.Error()))
	} else {
		defer a.closeEditor(ctx, e)
		defer a.suite.panel.openEditor(a.runner.Page.Session.ID(), e)()
	}
	_ = a.awaitPerson(ctx, kind, text, step) // the verdict is the same however the wait ends
}

func lineOfFirst(results []verdict.Step, file string) int {
	if i := slices.IndexFunc(results, func(s verdict.Step) bool { return s.File == file }); i >= 0 {
		return results[i].Line
	}
	return 0
}

func (a *attempt) closeEditor(ctx context.Context, e *editor.Editor) {
	switch rescued, err := e.Close(); {
	case err != nil:
		a.suite.board.say("The steps that were not saved are lost: " + progress.Safe(err.Error()))
	case rescued != "":
		a.suite.board.say("The steps that were not saved are in " + progress.Safe(rescued))
	}
	a.runner.Page.Log.TakeExceptions(context.WithoutCancel(ctx)) // what a person set off fails no step
}

// runSaved runs the file that the editor has just saved, beside the held browser.
func (a *attempt) runSaved(ctx context.Context, typed []secret.Secret) editor.Run {
	s := a.suite
	for _, password := range typed {
		_ = s.sessions.Config().Secrets.Add(password) // the test's own set has taken it
	}
	again, j, err := s.reload(a.job)
	if err != nil {
		return editor.Run{Status: verdict.Errored, Detail: err.Error()}
	}
	j.index = 0
	again.options.Hold, again.options.ByHand, again.board = false, false, newBoard([]*job{j}, io.Discard)
	j.result = again.runTest(ctx, j, signIns{})
	if ctx.Err() != nil {
		return editor.Run{Status: verdict.Skipped}
	}
	again.board.end(j)
	a.edited = &j.result
	row := again.board.row(0)
	if row.Line > 0 {
		row.Detail = fmt.Sprintf("Line %d: %s", row.Line, row.Detail)
	}
	run := editor.Run{Status: row.Status, Session: row.Session, Detail: strings.TrimSpace(row.Detail)}
	if n := len(j.result.Attempts); n > 0 {
		run.Steps = j.result.Attempts[n-1].Steps
	}
	return run
}
