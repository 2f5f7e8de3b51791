package e2etest

import (
	"testing"

	"github.com/pillion-dev/pillion/e2e"
)

// A subtest notes what it is told.
type subtest struct {
	testing.TB
	failed, skipped bool
}

func (s *subtest) Errorf(string, ...any) { s.failed = true }
func (s *subtest) Skip(...any)           { s.skipped = true }

func TestASkippedRowHidesNoFailure(t *testing.T) {
	skipped, failed := e2e.Result{Status: e2e.Skipped, OK: true}, e2e.Result{Status: e2e.Failed}
	for name, c := range map[string]struct {
		results         []e2e.Result
		failed, skipped bool
	}{
		"all are skipped":           {[]e2e.Result{skipped, skipped}, false, true},
		"a failure stopped the run": {[]e2e.Result{skipped, failed}, true, false},
	} {
		got := &subtest{TB: t}
		reportResults(got, c.results)
		if got.failed != c.failed || got.skipped != c.skipped {
			t.Errorf("%s: failed is %v, and skipped is %v", name, got.failed, got.skipped)
		}
	}
}
