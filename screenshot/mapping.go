package screenshot

import (
	"math"

	"github.com/pillion-dev/pillion/actions"
)

// Fit returns the largest size of the same shape that is no larger than size
// and that fits accepts.
func Fit(size actions.Size, fits func(actions.Size) bool) actions.Size {
	longest := max(size.Width, size.Height)
	for side := longest; side > 1; side-- {
		ratio := float64(side) / float64(longest)
		scaled := actions.Size{
			Width:  max(1, int(math.Round(float64(size.Width)*ratio))),
			Height: max(1, int(math.Round(float64(size.Height)*ratio))),
		}
		if fits(scaled) {
			return scaled
		}
	}
	return actions.Size{Width: 1, Height: 1}
}

// A Mapping converts points between a display and the scaled picture of it that a model sees.
type Mapping struct {
	Display, Model actions.Size
}

// ToDisplay returns the display's pixel under a point of the model's picture.
// A point outside the one stays outside the other.
func (m Mapping) ToDisplay(p actions.Point) actions.Point { return convert(p, m.Model, m.Display) }

// ToModel returns where a point of the display is in the model's picture.
func (m Mapping) ToModel(p actions.Point) actions.Point { return convert(p, m.Display, m.Model) }

// convert maps the centre of the pixel, so that errors do not lean to one side.
func convert(p actions.Point, from, to actions.Size) actions.Point {
	axis := func(v, from, to int) int { return int(math.Floor((float64(v) + 0.5) * float64(to) / float64(from))) }
	return actions.Point{X: axis(p.X, from.Width, to.Width), Y: axis(p.Y, from.Height, to.Height)}
}
