package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

func TestShardsSplitTheTestsOnceAndEvenly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seconds := rapid.SliceOfN(rapid.IntRange(1, 300), 1, 40).Draw(t, "seconds")
		count := rapid.IntRange(1, 6).Draw(t, "count")
		d := durations{known: map[testID]time.Duration{}}
		var tests []*spec.Test
		for i, s := range seconds {
			tests = append(tests, &spec.Test{File: fmt.Sprint(i, ".test.yaml")})
			d.known[idOf(tests[i].File, "")] = time.Duration(s) * time.Second
		}
		taken, fingerprints := map[*spec.Test]int{}, map[string]bool{}
		var work []time.Duration
		for index := range count {
			shard := &report.Shard{Index: index + 1, Count: count}
			own := takeShard(tests, shard, d)
			for _, test := range own {
				taken[test]++
			}
			work, fingerprints[shard.Of] = append(work, d.of(own...)), true
		}
		if slices.ContainsFunc(tests, func(test *spec.Test) bool { return taken[test] != 1 }) || len(fingerprints) != 1 {
			t.Fatalf("the shards disagree: %v", taken)
		}
		if slices.Max(work)-slices.Min(work) > time.Duration(slices.Max(seconds))*time.Second {
			t.Fatalf("the work is %v", work)
		}
	})
}
