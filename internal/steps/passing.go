package steps

import (
	"context"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

// NoteWhatShows checks the expectations that follow this step against the page as an action has just left it. A replay
// would check them then, so a toast that expires while a model writes its answer, or a person hands back, still counts.
// A wait adds to what is noted, and any other action replaces it. The page is the one that a [session.Recorder] is given.
func (r *Run) NoteWhatShows(ctx context.Context, locked session.Page, waited bool) {
	p := *r.Page
	p.Page = locked
	looker := Runner{Page: &p, Scope: r.Scope, Baselines: r.runner.Baselines}
	if !waited {
		r.runner.heldAfter = nil
	}
	for _, step := range looker.holdingNow(ctx, r.runner.looking) {
		if !slices.Contains(r.runner.heldBefore, step) {
			r.runner.heldAfter = append(r.runner.heldAfter, step)
		}
	}
}

// expect checks an expectation, unless what it asks for was raised by the last action and has expired since.
func (r *Run) expect(ctx context.Context, e spec.Expect) error {
	if slices.Contains(r.runner.heldAfter, r.Step) && !e.DependsOnAbsence() && e.URL == "" && !r.Checker.HoldsNow(ctx, e) {
		r.Result.Note = "shown after the last action, and gone by the time that the step ended"
		return nil
	}
	r.Checker.NamesPage = r.runner.IgnorePageFaults || e.NamesPage() || r.expectsNext(spec.Expect.NamesPage)
	err := r.Checker.Expect(ctx, e)
	if err == nil && e.NamesPage() {
		r.Page.Recognized = time.Now()
	}
	return err
}
