package e2e

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

const maxShards = 10_000

// A testID knows a test again in another run, also on another machine.
type testID struct {
	File string `json:"file"`
	Name string `json:"name"`
}

func idOf(file, name string) testID { return testID{portable(file), name} }

// durations say how long tests took in an earlier run.
type durations struct {
	known map[testID]time.Duration
	// typical is what a test that is not known is taken to need.
	typical time.Duration
}

func readDurations(path string) (durations, error) {
	d := durations{known: map[testID]time.Duration{}, typical: time.Second}
	if path == "" {
		return d, nil
	}
	suite, err := report.Read(path)
	if err != nil {
		return d, err
	}
	for _, test := range suite.Tests {
		if test.Duration > 0 {
			d.known[idOf(test.File, test.Name)] = time.Duration(test.Duration)
		}
	}
	if all := slices.Sorted(maps.Values(d.known)); len(all) > 0 {
		d.typical = all[len(all)/2]
	}
	return d, nil
}

func (d durations) of(tests ...*spec.Test) (sum time.Duration) {
	for _, test := range tests {
		sum += cmp.Or(d.known[idOf(test.File, test.Name)], d.typical)
	}
	return sum
}

func parseShard(text string) (*report.Shard, error) {
	shard := new(report.Shard)
	index, count, _ := strings.Cut(strings.ReplaceAll(text, " ", ""), "/")
	shard.Index, _ = strconv.Atoi(index) // what is not a number stays 0, and is refused
	shard.Count, _ = strconv.Atoi(count)
	if shard.Index < 1 || shard.Index > shard.Count || shard.Count > maxShards {
		return nil, fmt.Errorf("--shard %.40q: write which part of how many, counting from 1, such as 2/8", text)
	}
	return shard, nil
}

// takeShard returns one shard's tests, and gives it the fingerprint of the whole split. The longest test that is left
// goes to the shard with the least work. Tests that a lock ties together stay together, since a lock holds within one process.
func takeShard(tests []*spec.Test, shard *report.Shard, d durations) []*spec.Test {
	groups := lockGroups(tests)
	slices.SortStableFunc(groups, func(a, b []*spec.Test) int { return cmp.Compare(d.of(b...), d.of(a...)) })
	sum, work := sha256.New(), make([]time.Duration, shard.Count)
	kept := map[*spec.Test]bool{}
	for _, group := range groups {
		least := slices.Index(work, slices.Min(work))
		work[least] += d.of(group...)
		for _, test := range group {
			kept[test] = least == shard.Index-1
			fmt.Fprintln(sum, filepath.Base(test.File), test.Name, least)
		}
	}
	shard.Of = fmt.Sprintf("%x", sum.Sum(nil)[:8])
	return slices.DeleteFunc(slices.Clone(tests), func(t *spec.Test) bool { return !kept[t] })
}

func lockGroups(tests []*spec.Test) (groups [][]*spec.Test) {
	for _, test := range tests {
		group := []*spec.Test{test}
		if len(test.Locks) > 0 {
			groups = slices.DeleteFunc(groups, func(other []*spec.Test) bool {
				tied := slices.ContainsFunc(other, func(t *spec.Test) bool { return shareLock(t.Locks, test.Locks) })
				if tied {
					group = append(group, other...)
				}
				return tied
			})
		}
		groups = append(groups, group)
	}
	return groups
}

func shareLock(a, b []string) bool {
	return slices.ContainsFunc(a, func(lock string) bool { return slices.Contains(b, lock) })
}
