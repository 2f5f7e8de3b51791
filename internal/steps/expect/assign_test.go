package expect

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAssignFindsAWayIfThereIsOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const n = 4
		fits := rapid.SliceOfN(rapid.Bool(), n*n, n*n).Draw(t, "fits")
		var possible func(i, used int) bool
		possible = func(i, used int) bool {
			for j := 0; j < n && i < n; j++ {
				if used&(1<<j) == 0 && fits[i*n+j] && possible(i+1, used|1<<j) {
					return true
				}
			}
			return i == n
		}
		owners, unmatched := assign(n, n, func(i, j int) bool { return fits[i*n+j] })
		if (unmatched < 0) != possible(0, 0) {
			t.Fatalf("%v leaves out %d", owners, unmatched)
		}
	})
}
