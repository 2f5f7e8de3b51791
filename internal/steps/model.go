package steps

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/expect"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/tools"
)

// maxJudgeTurns leaves room to mend a verdict that is not one of the three.
const maxJudgeTurns = 3

//go:embed judge.md
var judgeInstructions string

// ErrOverBudget is returned by a model that may spend no more. It fails the step: the model was there to be used.
var ErrOverBudget = errors.New("the suite has reached its cost cap (--max-suite-cost)")

// A Model is the [Delegate] that always asks the model, and records nothing.
type Model struct {
	Sessions *session.Manager
	// Adjust, if set, changes the agent before each use.
	Adjust func(*loop.Agent)
}

// Missing says why there is no model to ask, or returns nil.
func (m Model) Missing(ctx context.Context) error {
	_, err := m.Sessions.Agent(ctx)
	return err
}

// Do has the model reach a goal, and waits for the answers to what that sent.
func (m Model) Do(ctx context.Context, run *Run, args spec.Do) error {
	if err := m.Task(ctx, run, args.Goal); err != nil {
		return err
	}
	return run.Checker.AwaitAnswers(ctx)
}

// Task has the model work the page until it is done.
func (m Model) Task(ctx context.Context, run *Run, task string) error {
	if err := m.Missing(ctx); err != nil {
		return verdict.Unavailable(fmt.Errorf("this step needs a model, or a person (--mode record --by-hand): %w", err))
	}
	run.Result.Note = "done by the model"
	run.Page.Changed()
	if !run.Page.Shared { // they are about earlier steps
		if err := run.Page.DropNotes(ctx); err != nil {
			return err
		}
	}
	result, err := run.Page.Session.Run(ctx, session.Task{Text: task + run.runner.done.String(), InStep: true, Adjust: m.Adjust})
	switch {
	case err != nil:
		return modelFailure(err)
	case result.StopReason == loop.Completed:
		return nil
	case result.StopReason == loop.GaveUp:
		return verdict.NoTargetf("the model gave up: %s", result.Text)
	}
	return verdict.NoTargetf("the model did not finish (%s): %s", result.StopReason, result.Text)
}

// Judge asks the model whether a claim is true of the screen.
func (m Model) Judge(ctx context.Context, run *Run, args spec.Judge) error {
	if err := run.Checker.Prepare(ctx, args.Picture); err != nil {
		return err
	}
	var seen expect.Capture
	err := run.Driver.Retry(ctx, func() (err error) {
		seen, err = run.Checker.Capture(ctx, args.Picture)
		return err
	})
	if err != nil {
		return err
	}
	return m.JudgeCapture(ctx, run, args.Claim, seen)
}

// JudgeCapture asks whether a claim is true of a picture. Unless it is, the result gets the picture.
func (m Model) JudgeCapture(ctx context.Context, run *Run, claim string, seen expect.Capture) error {
	r, err := m.askJudge(ctx, run, claim, seen)
	if err == nil && r.Verdict != "pass" {
		err = verdict.Errorf("the model's verdict is %s", r.Verdict).Versus(claim, r.Reason)
	}
	if err != nil {
		run.Checker.Attach("Judged", seen.Frame)
		return err
	}
	run.Result.Note = run.Page.Shown(r.Reason)
	return nil
}

type ruling struct {
	Reason  string `json:"reason" jsonschema:"What the screenshot shows, in a sentence or two."`
	Verdict string `json:"verdict" jsonschema:"pass, fail or unsure"`
}

func verdictTool() loop.Tool {
	tool := tools.Func("verdict", "Give the verdict on the claim.", func(_ context.Context, r ruling) (ruling, error) {
		r.Verdict = strings.ToLower(strings.TrimSpace(r.Verdict))
		if !slices.Contains([]string{"pass", "fail", "unsure"}, r.Verdict) {
			return r, errors.New("the verdict must be pass, fail or unsure")
		}
		return r, nil
	})
	tool.Final = true
	return tool
}

// askJudge has a conversation of its own, which knows nothing of how the page came to be so.
func (m Model) askJudge(ctx context.Context, run *Run, claim string, seen expect.Capture) (r ruling, err error) {
	agent, err := m.Sessions.Agent(ctx)
	if err != nil {
		return r, modelFailure(err)
	}
	agent.Tools, agent.Instructions = []loop.Tool{verdictTool()}, judgeInstructions
	agent.Policy, agent.Limits.Turns = loop.Policy{Choice: loop.ChoiceRequired}, maxJudgeTurns
	if m.Adjust != nil {
		m.Adjust(&agent)
	}
	env := run.Page.Session.Env()
	env.Computer, env.Inbox = nil, nil
	conversation, err := loop.New(agent, env)
	if err != nil {
		return r, verdict.Unavailable(err)
	}
	frame := seen.Frame
	if size := agent.Model.Screen(frame.Size()); size != frame.Size() {
		if frame, err = frame.Scale(size); err != nil {
			return r, err
		}
	}
	result, err := conversation.Run(ctx, loop.Text("The claim: "+claim), loop.PNG(frame.PNG))
	if err != nil {
		return r, modelFailure(err)
	}
	if result.StopReason != loop.Completed || json.Unmarshal([]byte(result.Text), &r) != nil {
		return r, verdict.Errorf("the model gave no verdict (%s)", result.StopReason).Versus(claim, result.Text)
	}
	return r, nil
}

func modelFailure(err error) error {
	if errors.Is(err, ErrOverBudget) {
		return ErrOverBudget
	}
	return verdict.Unavailable(fmt.Errorf("the model could not be used: %w", err))
}
