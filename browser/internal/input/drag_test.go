package input

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/actions"
)

func TestADragVisitsItsPathInOrder(t *testing.T) {
	anywhere := rapid.Custom(func(t *rapid.T) actions.Point {
		return actions.Point{X: rapid.IntRange(0, 1279).Draw(t, "x"), Y: rapid.IntRange(0, 799).Draw(t, "y")}
	})
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SliceOfN(anywhere, 2, 20).Draw(t, "path")
		steps, left := dragSteps(path), path[1:]
		for _, step := range steps {
			if len(left) > 0 && step == left[0] {
				left = left[1:]
			}
		}
		if len(left) > 0 || len(steps) > maxDragSteps+1+len(path) {
			t.Fatalf("the steps %v miss %v", steps, left)
		}
	})
}
