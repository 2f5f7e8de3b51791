package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

// unsavedDir, under the output folder, holds what failed tests have recorded.
const unsavedDir = "unsaved"

// keepUnsaved puts what a failed test has recorded under the output folder, so that a typo in a later step, or a second
// run that failed, does not cost the model again. The failed one of the steps says where.
func (s *store) keepUnsaved(test *spec.Test, fresh map[string][]recording.Entry, steps []report.Step) {
	i := slices.IndexFunc(steps, func(step report.Step) bool { return step.Status.Bad() })
	if i < 0 {
		return
	}
	all := s.recordingsOf(test, fresh)
	for _, path := range slices.Sorted(maps.Keys(fresh)) {
		// The folder tells tests of one name apart, and leaves the file the name that it needs.
		kept := filepath.Join(s.out, unsavedDir, fingerprint([]byte(portable(path))), filepath.Base(path))
		if err := files.Save(kept, all[path].Encode(), 0o644); err != nil {
			steps[i].Warn(fmt.Sprintf("what was recorded could not be kept: %v", err))
			continue
		}
		steps[i].Warn(fmt.Sprintf("what was recorded is not saved: if the app did right, copy %s to %s", portable(kept), portable(path)))
	}
}
