package play

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/tools"
)

const (
	verdictTool   = "verdict"
	maxJudgeTurns = 3
)

//go:embed judge.md
var judgeInstructions string

type ruling struct {
	Reason  string `json:"reason" jsonschema:"What the screenshot shows, in a sentence or two."`
	Verdict string `json:"verdict" jsonschema:"pass, fail or unsure"`
}

// judge passes what the model has passed before if no pixel of it has changed, and otherwise asks the model.
func (t *turn) judge(ctx context.Context, args spec.Judge) error {
	if err := t.prepare(ctx, args.Picture); err != nil {
		return err
	}
	agent, noModel := t.Sessions.Agent(ctx)
	entry, recorded := t.books[t.step.Book].Find(t.step)
	claim := t.unnamed("")
	recorded = recorded && maps.Equal(entry.With, claim) && (t.Mode != Record || noModel != nil)
	var seen capture
	var screen string
	err := t.retry(ctx, func() (err error) {
		if seen, err = t.capture(ctx, args.Picture); err == nil {
			screen, err = seen.fingerprint()
		}
		if err == nil && noModel != nil && recorded && screen != entry.Screen {
			return missf("the screen has changed")
		}
		return err
	})
	switch {
	case err == nil && recorded && screen == entry.Screen:
		t.verdict.Note = "unchanged since the model passed it"
		return nil
	case noModel != nil && screen != "" && ctx.Err() == nil:
		return t.unchecked(recorded, seen)
	case err != nil:
		return err
	}
	if err := t.askJudge(ctx, agent, args.Claim, seen); err != nil {
		t.attach("Judged", seen.Frame)
		return err
	}
	if t.Mode != Replay {
		entry = recording.For(t.step)
		entry.Screen, entry.With = screen, claim
		t.keep(entry)
	}
	return nil
}

func (t *turn) unchecked(recorded bool, seen capture) error {
	why := "no model has judged this yet"
	if recorded {
		why = "the screen has changed since the model judged it"
	}
	if t.SkipUnchecked {
		t.verdict.Status, t.verdict.Note = report.Skipped, "unchecked"
		t.warn("skipped as unchecked: %s, and there is no model to ask", why)
		return nil
	}
	t.attach("Screenshot", seen.Frame)
	return missf("unchecked: %s, and there is no model to ask", why).
		hint("run it with a model's key, narrow it with region and mask, or pass --skip-unchecked")
}

// askJudge has a conversation of its own, which knows nothing of how the page came to be so.
func (t *turn) askJudge(ctx context.Context, agent loop.Agent, claim string, seen capture) error {
	verdict := tools.Func(verdictTool, "Give the verdict on the claim.", func(_ context.Context, r ruling) (ruling, error) {
		if r.Verdict = strings.ToLower(strings.TrimSpace(r.Verdict)); !slices.Contains([]string{"pass", "fail", "unsure"}, r.Verdict) {
			return r, errors.New("the verdict must be pass, fail or unsure")
		}
		return r, nil
	})
	verdict.Final = true
	agent.Tools, agent.Instructions, agent.Policy = []loop.Tool{verdict}, judgeInstructions, loop.Policy{Choice: loop.ChoiceRequired}
	agent.Limits.Turns = maxJudgeTurns
	t.Meter.guard(&agent)
	env := t.Env()
	env.Computer, env.Inbox = nil, nil
	conversation, err := loop.New(agent, env)
	if err != nil {
		return unavailable(err)
	}
	frame := seen.Frame
	if size := agent.Model.Screen(frame.Size()); size != frame.Size() {
		if frame, err = frame.Scale(size); err != nil {
			return err
		}
	}
	result, err := conversation.Run(ctx, loop.Text("The claim: "+claim), loop.PNG(frame.PNG))
	if err != nil {
		return modelFailure(err)
	}
	var r ruling
	if result.StopReason != loop.Completed || json.Unmarshal([]byte(result.Text), &r) != nil {
		return missf("the model gave no verdict (%s)", result.StopReason).versus(claim, result.Text)
	}
	if r.Verdict != "pass" {
		return missf("the model's verdict is %s", r.Verdict).versus(claim, r.Reason)
	}
	t.verdict.Note = t.shown(r.Reason)
	return nil
}

func modelFailure(err error) error {
	if errors.Is(err, errOverBudget) {
		return errOverBudget
	}
	return unavailable(fmt.Errorf("the model could not be used: %w", err))
}
