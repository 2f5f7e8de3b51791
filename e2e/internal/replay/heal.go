package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// heal has the model go on from where the recording lost its way. It must bring about what was recorded, and no more.
func (s *doStep) heal(ctx context.Context, cause *verdict.Error) error {
	p, result := s.run.Page, &s.run.Result
	lost := p.Explain(ctx, cause)
	before, pictured := p.Snapshot(ctx, "Before")
	did, err := s.delegate(ctx, s.healTask(lost.Message))
	if after, ok := p.Snapshot(ctx, "After"); ok && pictured {
		result.Pictures = []verdict.Picture{before, after}
	}
	if err == nil {
		err = s.finish(ctx, did)
	}
	if e, ok := errors.AsType[*verdict.Error](err); ok {
		e.Message = lost.Message + ", and it could not be healed: " + e.Message
	}
	if err != nil {
		return err
	}
	result.Status, result.Failure, result.Trace = verdict.Healed, lost, p.TraceName()
	result.Note = strings.Replace(result.Note, "done", "healed", 1)
	return nil
}

func (s *doStep) healTask(lost string) string {
	var task strings.Builder
	fmt.Fprintf(&task, "%s\n\nThis task is under way, and the app has changed since it was last done.", s.goal)
	for i, a := range s.old.Actions {
		switch {
		case i == 0 && s.done > 0:
			task.WriteString(" These actions have been carried out, and must not be repeated:")
		case i == s.done:
			fmt.Fprintf(&task, "\nThe next one failed: %s. The rest used to be:", lost)
		}
		fmt.Fprintf(&task, "\n- %s", a)
	}
	task.WriteString("\nLook at the screen and finish the task. Change nothing that it does not ask for. ")
	task.WriteString("If what it names is not there, give up: do not take something similar.")
	return task.String()
}

// repair lets a person finish a step that has lost its way. What they do becomes the rest of its recording.
func (s *doStep) repair(ctx context.Context, cause *verdict.Error) error {
	failed := s.run.Result
	failed.Status, failed.Failure = verdict.Failed, s.run.Page.Explain(ctx, cause)
	failed.Failure.Hint = "take over in the dashboard, finish the step and hand back: that becomes its recording"
	pressedBefore, _ := s.sampler.progress()
	did, err := s.recorder.watch(ctx, true, func() error {
		return s.doer.AwaitPerson(ctx, "held", failed.Failure.Message+". To do: "+s.goal, failed)
	})
	pressed, _ := s.sampler.progress()
	if err != nil || !did.fresh || pressed == pressedBefore && (!s.recalled || s.pressesLeft()) {
		s.doer.Hold = false // it has been held
		return cause
	}
	result := &s.run.Result
	result.Status, result.Failure, result.Pictures, result.Note = "", nil, nil, "put right by hand"
	if !s.recalled {
		return s.record(ctx, did)
	}
	err = s.finish(ctx, did)
	if e, ok := errors.AsType[*verdict.Error](err); ok {
		s.doer.Hold = false
		e.Message = "what was done by hand is not what was recorded: " + e.Message
	}
	return err
}

// pressesLeft reports whether the actions that were not replayed did more than hover and scroll.
func (s *doStep) pressesLeft() bool {
	return slices.ContainsFunc(s.old.Actions[s.done:], func(a recording.Action) bool { return a.Do != actions.Move && a.Do != actions.Scroll })
}

// finish holds what was done in place of the recording's last actions to all of its claims, and then stores it with them.
func (s *doStep) finish(ctx context.Context, did attempt) error {
	claims := s.old.WithoutRefusals()
	hold := func(changed []verdict.Effect, err error) error {
		if err == nil && len(changed) > 0 {
			return failure(changed[0], claims)
		}
		return err
	}
	if err := hold(s.checker.await(ctx, claims)); err != nil {
		return err
	}
	if err := s.sameRows(); err != nil {
		return err
	}
	if !did.fresh && claims.Unchecked() && s.pressesLeft() {
		return verdict.Errorf("nothing was done, and nothing shows that the step is complete")
	}
	entry, recordable := s.recorder.entry(s.old.Actions[:s.done], did)
	if recordable && claims.Upgraded { // a file of version 1 gains all that it could not claim
		return s.claimAnew(ctx, entry)
	}
	s.run.CheckLast(func(ctx context.Context) error {
		err := hold(s.checker.awaitAgain(ctx, claims))
		if err == nil && recordable {
			s.keep(entry, effect.Rebase(claims, s.checker.seen))
		}
		return err
	})
	return nil
}

// sameRows makes sure that the rows of the lost actions were acted on, where no write can tell.
func (s *doStep) sameRows() error {
	for _, a := range s.old.Actions[s.done:] {
		if a.Target == nil || len(a.Target.Row) == 0 || a.Do == actions.Move || a.Do == actions.Scroll {
			continue
		}
		// The goal says which of the row's lines the step is about. The others only told it from its neighbours then.
		lines := slices.Clone(a.Target.Row)
		for i, line := range lines {
			lines[i] = s.run.Scope.Reveal(line)
		}
		named := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !words.HasPhrase(s.checker.seen.Goal, line) })
		wanted := lines[:1]
		if len(named) > 0 {
			wanted = named
		}
		if inThatRow, inAnyRow := effect.Pressed(s.checker.seen, wanted); !inThatRow && inAnyRow {
			return verdict.Errorf("it acted on another row than %q", strings.Join(wanted, ", "))
		}
	}
	return nil
}
