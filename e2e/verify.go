package e2e

import (
	"context"
	"maps"
	"slices"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/e2e/internal/report"
)

// verify replays a test's new recordings, and puts what that confirms in their place. It tries them first without the
// model's wrong turns. If that fails, the turns were needed, which is no fault of the test's and is not reported.
func (s *suiteRun) verify(ctx context.Context, j *job, fresh map[string][]recording.Entry, signIns signIns) outcome {
	try := func(recordings map[string][]recording.Entry) (second outcome, passed bool) {
		clear(signIns) // a recorded sign-in is to be replayed too
		second = s.attempt(ctx, j, replay.Replay, recordings, signIns)
		second.Verifies = true
		if second.Status.Bad() || second.Status == report.Changed {
			return second, false
		}
		for path, entries := range recordings {
			fresh[path] = slices.Concat(second.fresh[path], entries)
		}
		return second, true
	}
	if shorter, differs := withoutDetours(fresh); differs {
		if second, passed := try(shorter); passed || second.stopped || ctx.Err() != nil {
			return second
		}
	}
	second, _ := try(maps.Clone(fresh))
	return second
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
