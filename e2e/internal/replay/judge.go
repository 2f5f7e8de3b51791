package replay

import (
	"context"
	"maps"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/expect"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// Judge passes what the model has passed before if no pixel of it has changed, and otherwise asks the model.
func (d *Doer) Judge(ctx context.Context, run *steps.Run, args spec.Judge) error {
	if err := run.Checker.Prepare(ctx, args.Picture); err != nil {
		return err
	}
	hasModel := d.Model.Missing(ctx) == nil
	entry, recorded := d.Files[run.Step.Recording].Find(run.Step)
	values := unnamed(run, "")
	recorded = recorded && maps.Equal(entry.With, values) && (d.Mode != Record || !hasModel)
	var seen expect.Capture
	var screen string
	err := run.Driver.Retry(ctx, func() (err error) {
		if seen, err = run.Checker.Capture(ctx, args.Picture); err == nil {
			screen, err = seen.Fingerprint()
		}
		if err == nil && !hasModel && recorded && screen != entry.Screen {
			return verdict.Errorf("the screen has changed")
		}
		return err
	})
	switch {
	case err == nil && recorded && screen == entry.Screen:
		run.Result.Note = "unchanged since the model passed it"
		return nil
	case !hasModel && screen != "" && ctx.Err() == nil:
		return d.unchecked(run, recorded, seen)
	case err != nil:
		return err
	}
	if err := d.Model.JudgeCapture(ctx, run, args.Claim, seen); err != nil {
		return err
	}
	if d.Mode != Replay {
		entry = recording.For(run.Step)
		entry.Screen, entry.With = screen, values
		d.keep(run.Step, entry)
	}
	return nil
}

func (d *Doer) unchecked(run *steps.Run, recorded bool, seen expect.Capture) error {
	why := "no model has judged this yet"
	if recorded {
		why = "the screen has changed since the model judged it"
	}
	if d.SkipUnchecked {
		run.Result.Status, run.Result.Note = verdict.Skipped, "unchecked"
		run.Warn("skipped as unchecked: %s, and there is no model to ask", why)
		return nil
	}
	run.Checker.Attach("Screenshot", seen.Frame)
	return verdict.Errorf("unchecked: %s, and there is no model to ask", why).
		WithHint("run it with a model's key, narrow it with region and mask, or pass --skip-unchecked")
}
