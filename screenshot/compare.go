package screenshot

import (
	"fmt"
	"image"
	"image/color"
	"slices"
)

// noise is how far a colour channel may differ through anti-aliasing alone.
const noise = 16

// A Difference says how far two frames are apart.
type Difference struct {
	// Pixels counts those that differ visibly, and Ratio is their share of those compared.
	Pixels int
	Ratio  float64
	// Bounds encloses the differing pixels.
	Bounds image.Rectangle
	// Picture is the second frame, faded, with those pixels in red. It is empty when there are none.
	Picture Frame
}

// Compare finds the pixels that differ between two frames of one size, outside the ignored areas.
func Compare(a, b Frame, ignore ...image.Rectangle) (Difference, error) {
	if a.Size() != b.Size() {
		return Difference{}, fmt.Errorf("cannot compare a %s picture with a %s one", a.Size(), b.Size())
	}
	before, err := a.Image()
	if err != nil {
		return Difference{}, err
	}
	after, err := b.Image()
	if err != nil {
		return Difference{}, err
	}
	var diff Difference
	compared := 0
	for y := range a.Height {
		for x := range a.Width {
			was, is := before.RGBAAt(x, y), after.RGBAAt(x, y)
			after.SetRGBA(x, y, color.RGBA{fade(is.R), fade(is.G), fade(is.B), 0xff})
			if slices.ContainsFunc(ignore, image.Pt(x, y).In) {
				continue
			}
			compared++
			if max(apart(was.R, is.R), apart(was.G, is.G), apart(was.B, is.B)) > noise {
				diff.Pixels++
				diff.Bounds = diff.Bounds.Union(image.Rect(x, y, x+1, y+1))
				after.SetRGBA(x, y, color.RGBA{0xff, 0, 0, 0xff})
			}
		}
	}
	if diff.Pixels == 0 {
		return diff, nil
	}
	diff.Ratio = float64(diff.Pixels) / float64(compared)
	diff.Picture, err = FromImage(after)
	return diff, err
}

func apart(a, b uint8) uint8 { return max(a, b) - min(a, b) }

func fade(channel uint8) uint8 { return 0xbf + channel/4 }
