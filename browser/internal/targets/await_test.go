package targets

import (
	"testing"
	"time"
)

func TestAPageThatWaitedForACoreIsNotFrozen(t *testing.T) {
	const limit = 8
	for name, c := range map[string]struct{ silent, starved, left time.Duration }{
		"it ran all the time":       {silent: 8, starved: 0, left: 0},
		"it had a quarter of it":    {silent: 8, starved: 6, left: 6},
		"it has now had its limit":  {silent: 32, starved: 24, left: 0},
		"it hardly ever has a core": {silent: 40, starved: 39, left: 0},
	} {
		if got := timeLeft(limit, c.silent, c.starved); got != c.left {
			t.Errorf("%s: %d is left, not %d", name, got, c.left)
		}
	}
}
