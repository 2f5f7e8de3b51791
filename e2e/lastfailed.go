package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

const (
	// lastFailedFile outlives a run that a mistyped file stops, which the report must not.
	lastFailedFile    = "last-failed.json"
	lastFailedVersion = 1
)

// errNoneFailed ends a run of the last failures before it begins.
var errNoneFailed = errors.New("no test failed in the last run")

type lastFailed struct {
	Version int      `json:"version"`
	Tests   []testID `json:"tests"`
}

func readLastFailed(out string) ([]testID, error) {
	path := filepath.Join(out, lastFailedFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--last-failed: no tests have been run with %s as their output folder: run them first, or give that run's --out", out)
	} else if err != nil {
		return nil, err
	}
	var last lastFailed
	if err := json.Unmarshal(data, &last); err != nil || last.Version != lastFailedVersion {
		return nil, fmt.Errorf("%s is damaged, or from a newer pillion: run the tests without --last-failed, or upgrade pillion", path)
	}
	return last.Tests, nil
}

// keepLastFailed keeps the tests that failed in the last run. One that has been renamed since is known by its file.
func keepLastFailed(tests []*spec.Test, out string) ([]*spec.Test, error) {
	failed, err := readLastFailed(out)
	if err != nil {
		return nil, err
	} else if len(failed) == 0 {
		return nil, errNoneFailed
	}
	present := map[testID]bool{}
	for _, test := range tests {
		present[idOf(test.File, test.Name)] = true
	}
	wanted := map[testID]bool{}
	for _, id := range failed {
		if !present[id] {
			id.Name = ""
		}
		wanted[id] = true
	}
	tests = slices.DeleteFunc(tests, func(t *spec.Test) bool { return !wanted[idOf(t.File, t.Name)] && !wanted[idOf(t.File, "")] })
	if len(tests) == 0 {
		return nil, fmt.Errorf("--last-failed: none of the tests that failed, such as %s, is among those given: run this in the same folder, with the same paths", failed[0].File)
	}
	return tests, nil
}

// saveLastFailed lists a run's failures, and the earlier ones that it was stopped before it came to.
func saveLastFailed(suite *report.Suite, out string) error {
	earlier, _ := readLastFailed(out) // this may be the first run
	last := lastFailed{Version: lastFailedVersion, Tests: []testID{}}
	for _, test := range suite.Tests {
		id := idOf(test.File, test.Name)
		notRun := test.Status == Skipped && test.Reason == suite.Stopped
		if suite.Fails(test) || notRun && slices.Contains(earlier, id) {
			last.Tests = append(last.Tests, id)
		}
	}
	data, err := json.MarshalIndent(last, "", "  ")
	if err != nil {
		return err
	}
	return files.Save(filepath.Join(out, lastFailedFile), data, 0o644)
}
