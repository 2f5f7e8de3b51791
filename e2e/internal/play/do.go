package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

// personTimeout is how long a step or a held test waits for a person.
const personTimeout = time.Hour

// A goal is a do step while it runs.
type goal struct {
	*turn
	text string
	// old is its recording with the variables filled in, and done how many of its actions were replayed.
	old  recording.Entry
	done int
	// tried is what was done in an attempt that failed.
	tried feat
}

// A feat is what a model or a person did.
type feat struct {
	deeds []recording.Deed
	end   recording.Aim
	tools []string
	// fresh is false if all its deeds are those of an earlier attempt.
	fresh bool
	// last is when its last action began.
	last time.Time
}

func (t *turn) do(ctx context.Context, args spec.Do) error {
	t.rules = t.rules.With(args.Writes)
	g := &goal{turn: t, text: args.Goal}
	err := g.attain(ctx)
	if m, ok := errors.AsType[*miss](err); ok && t.Hold && m.lost && ctx.Err() == nil {
		return g.putRight(ctx, m)
	}
	return err
}

func (g *goal) attain(ctx context.Context) error {
	why, err := g.recall()
	switch {
	case err != nil:
		return err
	case why != "" && g.Mode == Replay:
		return lostf("%s, and --mode replay asks no model", why).
			hint("record it with --mode auto and a model's key, or with --mode record --by-hand, and commit " + g.step.Book)
	case why != "":
		feat, err := g.delegate(ctx, g.text)
		if err != nil {
			return err
		}
		if g.ByHand && !feat.fresh {
			return missf("nothing was done in this step").hint("press Do it in the dashboard, do the step in the page, and then press Step done")
		}
		return g.record(ctx, feat)
	}
	if g.verdict.Note = "replayed"; len(g.old.Actions) == 0 {
		g.warn("this step's recording has no actions, so it does nothing")
	}
	secretless := func(text string) string { return text }
	shown := recording.Mapping{Typed: secretless, Shown: g.scope.Reveal}
	if g.done, err = g.replay(ctx, shown.Actions(g.old.Actions)); err == nil {
		return g.verify(ctx, g.old.Writes, false)
	}
	// A write that went wrong is the likelier cause of what came after it, and is never healed.
	if wrong := g.wrongSoFar(ctx); wrong != nil {
		return wrong
	}
	m, isMiss := errors.AsType[*miss](err)
	if !isMiss || !m.lost || ctx.Err() != nil {
		return err
	}
	if _, noModel := g.Sessions.Agent(ctx); g.Mode == Replay || noModel != nil && !g.ByHand {
		return m.hint("if the app has changed on purpose, heal the step with --mode auto and a model's key, or put it right with --hold")
	}
	return g.heal(ctx, m)
}

// recall fills in the step's recording, or says why it has none.
func (g *goal) recall() (why string, err error) {
	entry, found := g.books[g.step.Book].Find(g.step)
	if !found || g.Mode == Record {
		return "this step has no recording", nil
	}
	now := g.unnamed("")
	for _, name := range slices.Sorted(maps.Keys(entry.With)) {
		if now[name] != entry.With[name] {
			return fmt.Sprintf("this step was recorded when ${%s} was %q", name, entry.With[name]), nil
		}
	}
	expand := func(template string) string {
		text, failure := g.scope.Expand(template)
		err = cmp.Or(err, failure)
		return text
	}
	filled := recording.Mapping{Typed: expand, Shown: expand}
	entry.Actions, entry.Writes = filled.Actions(entry.Actions), filled.Writes(entry.Writes)
	if err != nil {
		return fmt.Sprintf("this step's recording uses a value that the test no longer has (%v)", err), nil
	}
	g.old = entry
	for _, a := range entry.Actions {
		g.note(effect.Input{Text: a.Text})
	}
	return "", nil
}

// unnamed returns the values of the step's steady variables that a recording does not hold by name.
func (t *turn) unnamed(recorded string) map[string]string {
	values := map[string]string{}
	for _, name := range vars.Names(t.step.Words()) {
		named := "${" + name + "}"
		if value, err := t.scope.Expand(named); err == nil && value != named && !t.scope.Fresh(name) && !strings.Contains(recorded, named) {
			values[name] = t.Secrets().Redact(value)
		}
	}
	return values
}

// delegate has the model, or under --by-hand a person, do a task.
func (g *goal) delegate(ctx context.Context, task string) (feat, error) {
	if g.ByHand {
		g.verdict.Note = "done by hand"
		return g.watch(ctx, true, func() error { return g.awaitPerson(ctx, "by_hand", g.text, *g.verdict) })
	}
	if _, err := g.Sessions.Agent(ctx); err != nil {
		return feat{}, unavailable(fmt.Errorf("this step needs a model, or a person (--mode record --by-hand): %w", err))
	}
	g.verdict.Note = "done by the model"
	return g.watch(ctx, false, func() error {
		result, err := g.Run(ctx, session.Task{Text: task, Adjust: g.Meter.guard})
		switch {
		case err != nil:
			return modelFailure(err)
		case result.StopReason == loop.Completed:
			return nil
		case result.StopReason == loop.GaveUp:
			return lostf("the model gave up: %s", result.Text)
		}
		return lostf("the model did not finish (%s): %s", result.StopReason, result.Text)
	})
}

// watch witnesses what is done while work runs, and reads it back from the trace.
func (g *goal) watch(ctx context.Context, byPerson bool, work func() error) (f feat, err error) {
	w := &witness{turn: g.turn, goal: g.scope.Reveal(g.text)}
	start := g.Trace().Summary().Seq
	g.Witness(w.see)
	err = work()
	g.Witness(nil)
	deeds, tools, readErr := recording.ReadDeeds(g.Dir(), start)
	f = feat{deeds: slices.Concat(g.tried.deeds, deeds), tools: slices.Concat(g.tried.tools, tools), fresh: len(deeds) > 0, last: w.last}
	if err = cmp.Or(err, readErr); err != nil {
		g.tried = f
		return f, err
	}
	if f.end, err = ask(ctx, g.page, func(window *browser.Window) (recording.Aim, error) { return w.survey(ctx, window, byPerson), nil }); err != nil {
		return f, err
	}
	if last := f.end.Last; last != nil {
		last.Value = g.Secrets().Redact(last.Value)
	}
	g.hovering, g.pictured = len(f.deeds) > 0 && f.deeds[len(f.deeds)-1].Kind == actions.Move && !byPerson, false
	return f, err
}

// awaitPerson pauses the session until somebody hands it back or resumes it in the dashboard.
func (p *player) awaitPerson(ctx context.Context, kind, text string, step report.Step) error {
	defer p.clock.stop()()
	if err := p.Pause(); err != nil {
		return err
	}
	p.Record(trace.Note{Kind: kind, Text: text})
	if p.Waiting != nil {
		p.Waiting(p.ID(), step)
	}
	waiting, cancel := context.WithTimeout(ctx, personTimeout)
	defer cancel()
	err := p.awaitGo(waiting)
	if err != nil && ctx.Err() == nil && waiting.Err() != nil {
		err = errors.Join(fmt.Errorf("nobody came within %v", personTimeout), p.Continue())
	}
	return err
}

// hold keeps the browser of a failed test open for a person.
func (p *player) hold(ctx context.Context) {
	i := slices.IndexFunc(p.verdicts, func(v *report.Step) bool { return v.Status == report.Failed })
	if p.Hold && i >= 0 && p.page != nil && ctx.Err() == nil {
		_ = p.awaitPerson(ctx, "held", p.verdicts[i].Failure.Message, *p.verdicts[i]) // the test has failed either way
	}
}

// putRight lets a person finish a step that has lost its way. What they do becomes the rest of its recording.
func (g *goal) putRight(ctx context.Context, m *miss) error {
	failed := *g.verdict
	failed.Status, failed.Failure = report.Failed, g.explain(ctx, m)
	failed.Failure.Hint = "take over in the dashboard, finish the step and hand back: that becomes its recording"
	f, err := g.watch(ctx, true, func() error { return g.awaitPerson(ctx, "held", failed.Failure.Message+". To do: "+g.text, failed) })
	if err != nil || !f.fresh {
		g.Hold = false // it has been held
		return m
	}
	g.verdict.Status, g.verdict.Failure, g.verdict.Pictures, g.verdict.Note = "", nil, nil, "put right by hand"
	return g.record(ctx, f)
}

// heal has the model go on from where the recording lost its way. It must bring about what was recorded, and no more.
func (g *goal) heal(ctx context.Context, cause *miss) error {
	failure := g.explain(ctx, cause)
	before, pictured := g.snapshot(ctx, "Before")
	var task strings.Builder
	fmt.Fprintf(&task, "%s\n\nThis task is under way, and the app has changed since it was last done.", g.text)
	for i, a := range g.old.Actions {
		switch {
		case i == 0 && g.done > 0:
			task.WriteString(" These actions have been carried out, and must not be repeated:")
		case i == g.done:
			fmt.Fprintf(&task, "\nThe next one failed: %s. The rest used to be:", failure.Message)
		}
		fmt.Fprintf(&task, "\n- %s", a)
	}
	task.WriteString("\nLook at the screen and finish the task. Change nothing that it does not ask for. If what it names is not there, give up: do not take something similar.")
	f, err := g.delegate(ctx, task.String())
	if after, ok := g.snapshot(ctx, "After"); ok && pictured {
		g.verdict.Pictures = []report.Picture{before, after}
	}
	if err == nil {
		err = g.verify(ctx, slices.DeleteFunc(slices.Clone(g.old.Writes), effect.Write.Refused), true)
	}
	if m, ok := errors.AsType[*miss](err); ok {
		m.Message = failure.Message + ", and it could not be healed: " + m.Message
	}
	if err != nil {
		return err
	}
	g.verdict.Status, g.verdict.Failure, g.verdict.Trace = report.Healed, failure, filepath.Base(g.Dir())
	g.verdict.Note = strings.Replace(g.verdict.Note, "done", "healed", 1)
	return g.record(ctx, f)
}
