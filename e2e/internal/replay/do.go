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
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// A doStep is a do step while it runs.
type doStep struct {
	doer     *Doer
	run      *steps.Run
	goal     string
	replayer replayer
	recorder *recorder
	sampler  *sampler
	checker  *checker
	// names writes values by name, as they were when the step began.
	names recording.Mapping
	// stored is its recording, and old that with the variables filled in. recalled is true if it is to be replayed.
	stored, old recording.Entry
	recalled    bool
	// done is how many of its actions were replayed.
	done int
}

func (s *doStep) perform(ctx context.Context) error {
	why := s.recall()
	switch {
	case why == "":
		return s.replay(ctx)
	case s.doer.Mode == Replay:
		return verdict.NoTargetf("%s, and --mode replay asks no model", why).
			WithHint("record it with --mode auto and a model's key, or with --mode record --by-hand, and commit " + s.run.Step.Recording)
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
	entry, found := s.doer.Files[s.run.Step.Recording].Find(s.run.Step)
	if !found {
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
	// Secrets stay by name in what is typed, since the session fills them in. Claims are compared with what the page has.
	reveal := func(template string) string { return s.run.Scope.Reveal(expand(template)) }
	filled := entry
	filled.Actions = recording.Mapping{Typed: expand, Shown: expand}.Actions(entry.Actions)
	filled.Claims = entry.Map(reveal, reveal).MapNames(s.run.Scope.Reveal)
	if unknown != nil {
		return fmt.Sprintf("this step's recording uses a value that the test no longer has (%v)", unknown)
	}
	s.stored, s.old, s.recalled = entry, filled, s.doer.Mode != Record
	if !s.recalled {
		return "this step is to be recorded anew"
	}
	return ""
}

func (s *doStep) replay(ctx context.Context) (err error) {
	s.run.Result.Note = "replayed"
	if len(s.old.Actions) == 0 {
		s.run.Warn("this step's recording has no actions, so it does nothing")
	}
	if len(s.old.Actions) > 0 && s.old.Actions[0].Do == recording.Set {
		s.sampler.begin(ctx)
	}
	shown := recording.Mapping{Typed: func(text string) string { return text }, Shown: s.run.Scope.Reveal}
	err = s.sampler.watch(nil, func() (err error) {
		s.done, err = s.replayer.replay(ctx, shown.Actions(s.old.Actions))
		return err
	})
	switch {
	case err == nil && s.old.Unconfirmed && s.doer.Verifies:
		return s.confirm(ctx)
	case err == nil:
		return s.hold(ctx)
	}
	// A write that went wrong is the likelier cause of what came after it, and is never healed.
	if wrong := s.checker.wrongSoFar(ctx, s.old.Claims); wrong != nil {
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
	entry, recordable := s.recorder.entry(nil, did)
	if !recordable {
		_, err := s.checker.awaitAnswers(ctx)
		return err
	}
	return s.claimAnew(ctx, entry)
}
