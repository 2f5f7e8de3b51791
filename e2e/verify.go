package e2e

import (
	"context"
	"maps"
	"slices"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/replay"
)

// verify replays a test's new recordings, and puts what that confirms in their place. It tries them first without the
// model's wrong turns. If that fails, the turns were needed, which is no fault of the test's and is not reported.
func (t *testRun) verify(ctx context.Context, fresh map[string][]recording.Entry) {
	recordings, shortened := withoutDetours(fresh)
	second := t.replayFresh(ctx, recordings)
	if shortened && second.Status.Red() && !second.stopped && ctx.Err() == nil {
		recordings = maps.Clone(fresh)
		second = t.replayFresh(ctx, recordings)
	}
	t.addAttempt(second)
	if second.Status.Red() {
		t.result.Status = second.Status
		return
	}
	for path, entries := range recordings {
		fresh[path] = slices.Concat(second.fresh[path], entries)
	}
}

func (t *testRun) replayFresh(ctx context.Context, recordings map[string][]recording.Entry) outcome {
	clear(t.signIns) // a recorded sign-in is to be replayed too
	o := t.attempt(ctx, replay.Replay, recordings)
	o.Verifies = true
	return o
}

func withoutDetours(fresh map[string][]recording.Entry) (shorter map[string][]recording.Entry, differs bool) {
	shorter = map[string][]recording.Entry{}
	for path, entries := range fresh {
		for _, entry := range entries {
			direct := recording.WithoutDetours(entry.Actions)
			differs = differs || len(direct) < len(entry.Actions)
			entry.Actions = direct
			shorter[path] = append(shorter[path], entry)
		}
	}
	return shorter, differs
}
