package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// A doStep is a do step while it runs.
type doStep struct {
	doer     *Doer
	run      *steps.Run
	goal     string
	replayer replayer
	recorder *recorder
	writes   *writeChecker
	// old is its recording with the variables filled in, and done how many of its actions were replayed.
	old  recording.Entry
	done int
}

func (s *doStep) perform(ctx context.Context) error {
	why := s.recall()
	switch {
	case why == "":
		return s.replay(ctx)
	case s.doer.Mode == Replay:
		return verdict.NoTargetf("%s, and --mode replay asks no model", why).
			WithHint("record it with --mode auto and a model's key, or with --mode record --by-hand, and commit " + s.run.Step.Book)
	}
	did, err := s.delegate(ctx, s.goal)
	if err != nil {
		return err
	}
	if s.doer.ByHand && !did.fresh {
		return verdict.Errorf("nothing was done in this step").
			WithHint("press Do it in the dashboard, do the step in the page, and then press Step done")
	}
	return s.record(ctx, did)
}

// recall fills in the step's recording, or says why it has none.
func (s *doStep) recall() (why string) {
	entry, found := s.doer.Books[s.run.Step.Book].Find(s.run.Step)
	if !found || s.doer.Mode == Record {
		return "this step has no recording"
	}
	now := unnamed(s.run, "")
	for _, name := range slices.Sorted(maps.Keys(entry.With)) {
		if now[name] != entry.With[name] {
			return fmt.Sprintf("this step was recorded when ${%s} was %q", name, entry.With[name])
		}
	}
	var unknown error
	expand := func(template string) string {
		text, err := s.run.Scope.Expand(template)
		unknown = cmp.Or(unknown, err)
		return text
	}
	filled := recording.Mapping{Typed: expand, Shown: expand}
	entry.Actions, entry.Writes = filled.Actions(entry.Actions), filled.Writes(entry.Writes)
	if unknown != nil {
		return fmt.Sprintf("this step's recording uses a value that the test no longer has (%v)", unknown)
	}
	s.old = entry
	for _, a := range entry.Actions {
		s.run.Page.AddInputs(page.Input{Text: a.Text})
	}
	return ""
}

func (s *doStep) replay(ctx context.Context) (err error) {
	s.run.Result.Note = "replayed"
	if len(s.old.Actions) == 0 {
		s.run.Warn("this step's recording has no actions, so it does nothing")
	}
	// Secrets stay by name in what is typed, since the session fills them in.
	shown := recording.Mapping{Typed: func(text string) string { return text }, Shown: s.run.Scope.Reveal}
	if s.done, err = s.replayer.replay(ctx, shown.Actions(s.old.Actions)); err == nil {
		return s.writes.verify(ctx, s.old, false)
	}
	// A write that went wrong is the likelier cause of what came after it, and is never healed.
	if wrong := s.writes.wrongSoFar(ctx, s.old.Writes); wrong != nil {
		return wrong
	}
	e, ok := errors.AsType[*verdict.Error](err)
	if !ok || !e.NoTarget || ctx.Err() != nil {
		return err
	}
	if s.doer.Mode == Replay || !s.doer.ByHand && s.doer.Model.Missing(ctx) != nil {
		return e.WithHint("if the app has changed on purpose, heal the step with --mode auto and a model's key, or put it right with --hold")
	}
	return s.heal(ctx, e)
}

// delegate has the model, or under --by-hand a person, do a task.
func (s *doStep) delegate(ctx context.Context, task string) (attempt, error) {
	if !s.doer.ByHand {
		return s.recorder.watch(ctx, false, func() error { return s.doer.Model.Task(ctx, s.run, task) })
	}
	s.run.Result.Note = "done by hand"
	return s.recorder.watch(ctx, true, func() error { return s.doer.AwaitPerson(ctx, "by_hand", s.goal, s.run.Result) })
}

func (s *doStep) record(ctx context.Context, did attempt) error {
	return s.recorder.record(ctx, s.old.Actions[:s.done], s.old.Writes, did)
}
