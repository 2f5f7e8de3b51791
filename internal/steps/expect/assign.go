package expect

import "slices"

// assign gives each wanted thing a candidate of its own that it fits, if that can be done in any way.
// It returns each candidate's owner or -1, and the first wanted thing that was left without, or -1.
func assign(wanted, candidates int, fits func(i, j int) bool) (owners []int, unmatched int) {
	owners = slices.Repeat([]int{-1}, candidates)
	var place func(i int, tried []bool) bool
	place = func(i int, tried []bool) bool {
		for j, owner := range owners { // a free candidate first, which keeps the common case from backtracking
			if owner < 0 && fits(i, j) {
				owners[j] = i
				return true
			}
		}
		for j, owner := range owners {
			if owner < 0 || tried[j] || !fits(i, j) {
				continue
			}
			tried[j] = true
			if place(owner, tried) {
				owners[j] = i
				return true
			}
		}
		return false
	}
	for i := range wanted {
		if !place(i, make([]bool, candidates)) {
			return owners, i
		}
	}
	return owners, -1
}

// likest returns the candidate without an owner that scores highest, or -1 if all have one.
func likest(owners []int, score func(j int) int) int {
	best, bestScore := -1, -1
	for j, owner := range owners {
		if owner >= 0 {
			continue
		}
		if s := score(j); s > bestScore {
			best, bestScore = j, s
		}
	}
	return best
}
