package mcptools

import (
	"cmp"
	"context"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/outline"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/yamlfile"
	"github.com/pillion-dev/pillion/loop"
)

// inSession is the argument that all tools share.
type inSession struct {
	Session string `json:"session,omitempty" jsonschema:"The id that open returned. On stdio, by default the last."`
}

// withPicture is for the tools that answer in text unless they are asked for more.
type withPicture struct {
	Screenshot bool `json:"screenshot,omitempty" jsonschema:"Add a picture."`
}

type openArguments struct {
	URL     string `json:"url,omitempty" jsonschema:"By default the app's."`
	Session string `json:"session,omitempty" jsonschema:"Go there in this session, keeping its cookies."`
	withPicture
}

func (t *tools) open(ctx context.Context, in openArguments) (answer, error) {
	if in.Session != "" {
		return t.useSteps(ctx, in.Session, in.withPicture, func(v *visit) []*yamlfile.Node {
			return []*yamlfile.Node{v.shortStep("goto", cmp.Or(in.URL, v.session.URL()))}
		})
	}
	v, err := t.start(ctx, in.URL)
	if err != nil {
		return answer{}, err
	}
	return v.inTurn(ctx, in.Screenshot, func(a *answer) error {
		a.say("session: %s", v.session.ID())
		return nil
	})
}

// act runs actions, and adds the screenshot with what its pixels cannot say.
func (v *visit) act(ctx context.Context, a *answer, batch []actions.Action) error {
	outcome, err := v.session.Act(ctx, session.Batch{By: trace.ByCaller, Actions: batch})
	if err != nil {
		return err
	}
	a.say("display: %s", v.session.Display())
	for _, note := range outcome.Notes {
		a.say("note: %s", v.line(note.Text))
	}
	if failure := outcome.Failure; failure != nil {
		a.say("error: action %d of %d failed, and those after it were not run: %v", failure.Index+1, len(batch), failure.Err)
		a.failed = true
	}
	a.picture = outcome.Frame
	return nil
}

type actArguments struct {
	inSession
	Actions []actions.Action `json:"actions"`
}

func (t *tools) act(ctx context.Context, in actArguments) (answer, error) {
	v, err := t.find(in.Session)
	if err != nil {
		return answer{}, err
	}
	return v.inTurn(ctx, true, func(a *answer) error {
		v.script.leaveOut("a call of act")
		return v.act(ctx, a, in.Actions)
	})
}

// screenshot and outline wait for no turn, so that a client can watch a task.
func (t *tools) screenshot(ctx context.Context, in inSession) (a answer, err error) {
	v, err := t.find(in.Session)
	if err == nil {
		err = v.act(ctx, &a, nil)
	}
	return a, err
}

type outlineArguments struct {
	inSession
	Find string `json:"find,omitempty" jsonschema:"Only the lines that hold this text, and what is around them."`
	From int    `json:"from,omitempty" jsonschema:"The line at which to go on after a cut."`
}

func (t *tools) outline(ctx context.Context, in outlineArguments) (a answer, err error) {
	v, err := t.find(in.Session)
	if err != nil {
		return a, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	seen := v.outline
	if err := v.readOutline(ctx); err != nil {
		return a, err
	}
	lines := v.outline
	if in.Find != "" {
		lines, v.outline = outline.Find(lines, in.Find), seen // the next changes count from what the client has seen in whole
	}
	v.reportTabs(ctx, &a)
	v.reportEvents(ctx, &a)
	a.say("%s", outline.Piece(lines, in.From, maxOutline))
	return a, nil
}

type taskArguments struct {
	openArguments
	Task     string `json:"task" jsonschema:"The goal, in words."`
	MaxTurns int    `json:"max_turns,omitempty"`
}

func (t *tools) runTask(ctx context.Context, in taskArguments) (answer, error) {
	if err := session.CheckText("task", in.Task); err != nil {
		return answer{}, err
	}
	v, err := t.find(in.Session)
	goTo := in.URL
	if in.Session == "" && (in.URL != "" || err != nil) {
		v, err = t.start(ctx, in.URL)
		goTo = ""
	}
	if err != nil {
		return answer{}, err
	}
	return v.inTurn(ctx, in.Screenshot, func(a *answer) error {
		if goTo != "" {
			if err := t.use(ctx, v, v.shortStep("goto", goTo)); err != nil {
				return err
			}
		}
		result, err := v.session.Run(ctx, session.Task{Text: in.Task, Adjust: session.AtMostTurns(in.MaxTurns)})
		if err != nil {
			return err
		}
		a.say("session: %s\nstop_reason: %s\nturns: %d\nanswer: %s", v.session.ID(), result.StopReason, result.Turns, result.Text)
		a.failed = result.StopReason != loop.Completed
		if a.failed {
			v.script.leaveOut("a task that did not complete")
		} else {
			v.script.add(v.shortStep("do", strings.TrimSpace(in.Task)))
		}
		return nil
	})
}

func (t *tools) close(_ context.Context, in inSession) (answer, error) {
	v, err := t.find(in.Session)
	if err != nil {
		return answer{}, err
	}
	return said("Closed. The trace is in %s", v.session.Dir()), v.session.Close(trace.SessionEnded{Reason: "a client ended it"})
}
