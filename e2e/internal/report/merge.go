package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Merge joins the shards of one suite. If any is missing, the result says so and does not pass.
func Merge(shards []*Suite) (*Suite, error) {
	first := shards[0]
	merged, present := &Suite{Version: Version, Started: first.Started, Mode: first.Mode, Tests: []Test{}}, map[int]bool{}
	for _, s := range shards {
		switch {
		case s.Shard == nil || first.Shard == nil:
			return nil, errors.New("a report is not of a shard: run each part with --shard, such as --shard 2/8")
		case s.Shard.Count != first.Shard.Count || s.Shard.Of != first.Shard.Of:
			return nil, fmt.Errorf("shards %d/%d and %d/%d are not of the same tests: run every shard on one commit, with the same filters",
				first.Shard.Index, first.Shard.Count, s.Shard.Index, s.Shard.Count)
		case present[s.Shard.Index]:
			return nil, fmt.Errorf("shard %d/%d is there twice", s.Shard.Index, s.Shard.Count)
		}
		present[s.Shard.Index] = true
		if s.Started.Before(merged.Started) {
			merged.Started = s.Started
		}
		merged.Duration, merged.Model = max(merged.Duration, s.Duration), merged.Model.Add(s.Model)
		merged.HealedFails, merged.Stopped = merged.HealedFails || s.HealedFails, cmp.Or(merged.Stopped, s.Stopped)
		merged.Tests = append(merged.Tests, s.Tests...)
	}
	slices.SortStableFunc(merged.Tests, func(a, b Test) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Repeat-b.Repeat) })
	for index := 1; index <= first.Shard.Count; index++ {
		if !present[index] {
			merged.Stopped = fmt.Sprintf("shard %d/%d is missing (%d are here)", index, first.Shard.Count, len(present))
			break
		}
	}
	return merged, nil
}
