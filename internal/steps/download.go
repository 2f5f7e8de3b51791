package steps

import (
	"cmp"
	"context"
	"slices"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// noteDownload remembers the latest file that the present user has downloaded, if there is a new one.
func (r *Runner) noteDownload(ctx context.Context) {
	all := r.Page.Log.All(ctx).Downloads
	if len(all) > r.Page.Downloads {
		r.download, r.Page.Downloads = all[len(all)-1], len(all)
	}
}

// defineDownload gives ${download} its value if the step uses it, and the test has given it none of its own.
func (r *Run) defineDownload(ctx context.Context) (used bool, err error) {
	runner := r.runner
	if !slices.Contains(placeholder.Names(r.Step.Text), spec.Download) || r.Scope.Defines(spec.Download) {
		return false, nil
	}
	err = r.Driver.Retry(ctx, func() error {
		runner.noteDownload(ctx)
		if runner.download.Path == "" {
			return verdict.Errorf("${%s} has no value, since no file has been downloaded", spec.Download)
		}
		return nil
	})
	if err == nil {
		r.Scope.SetDownload(runner.download.Name)
	}
	return true, err
}

// uploadDownload has the last download on offer for one step.
func (r *Run) uploadDownload(ctx context.Context, args spec.Upload) error {
	if err := r.Page.OfferFile(ctx, r.runner.download.Path); err != nil {
		return err
	}
	return cmp.Or(r.Driver.Perform(ctx, r.Step.Verb, args), r.Page.OfferFile(ctx, ""))
}
