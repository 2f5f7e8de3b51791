package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// heal has the model go on from where the recording lost its way. It must bring about what was recorded, and no more.
func (s *doStep) heal(ctx context.Context, cause *verdict.Error) error {
	p, result := s.run.Page, &s.run.Result
	failure := p.Explain(ctx, cause)
	before, pictured := p.Snapshot(ctx, "Before")
	did, err := s.delegate(ctx, s.healTask(failure.Message))
	if after, ok := p.Snapshot(ctx, "After"); ok && pictured {
		result.Pictures = []verdict.Picture{before, after}
	}
	if err == nil {
		wanted := s.old
		wanted.Writes = slices.DeleteFunc(slices.Clone(wanted.Writes), effect.Write.Refused)
		err = s.writes.verify(ctx, wanted, true)
	}
	if e, ok := errors.AsType[*verdict.Error](err); ok {
		e.Message = failure.Message + ", and it could not be healed: " + e.Message
	}
	if err != nil {
		return err
	}
	result.Status, result.Failure, result.Trace = verdict.Healed, failure, p.TraceName()
	result.Note = strings.Replace(result.Note, "done", "healed", 1)
	return s.record(ctx, did)
}

func (s *doStep) healTask(failure string) string {
	var task strings.Builder
	fmt.Fprintf(&task, "%s\n\nThis task is under way, and the app has changed since it was last done.", s.goal)
	for i, a := range s.old.Actions {
		switch {
		case i == 0 && s.done > 0:
			task.WriteString(" These actions have been carried out, and must not be repeated:")
		case i == s.done:
			fmt.Fprintf(&task, "\nThe next one failed: %s. The rest used to be:", failure)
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
	did, err := s.recorder.watch(ctx, true, func() error {
		return s.doer.AwaitPerson(ctx, "held", failed.Failure.Message+". To do: "+s.goal, failed)
	})
	if err != nil || !did.fresh {
		s.doer.Hold = false // it has been held
		return cause
	}
	result := &s.run.Result
	result.Status, result.Failure, result.Pictures, result.Note = "", nil, nil, "put right by hand"
	return s.record(ctx, did)
}
