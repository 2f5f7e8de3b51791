package actions

import (
	"fmt"
	"regexp"
	"strconv"
)

// The sides of a display, in pixels, lie within these bounds.
const (
	minSide = 200
	maxSide = 4096
)

// A Point is a place on the screenshot, in pixels from its top left corner.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

func (p Point) String() string { return fmt.Sprintf("(%d, %d)", p.X, p.Y) }

// A Size is the width and height of a display or picture, in pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

// Contains reports whether p lies on a display of this size.
func (s Size) Contains(p Point) bool {
	return p.X >= 0 && p.Y >= 0 && p.X < s.Width && p.Y < s.Height
}

// Validate reports a size that no display can have.
func (s Size) Validate() error {
	if min(s.Width, s.Height) < minSide || max(s.Width, s.Height) > maxSide {
		return fmt.Errorf("display %s is out of range: each side must be from %d to %d pixels", s, minSide, maxSide)
	}
	return nil
}

var sizePattern = regexp.MustCompile(`^\s*(\d{1,6})\s*[xX×]\s*(\d{1,6})\s*$`)

// ParseSize reads a display size such as "1280x800".
func ParseSize(text string) (Size, error) {
	match := sizePattern.FindStringSubmatch(text)
	if match == nil {
		return Size{}, fmt.Errorf("display %q is not a size: write WIDTHxHEIGHT, such as 1280x800", text)
	}
	width, _ := strconv.Atoi(match[1]) // the pattern admits only short runs of digits
	height, _ := strconv.Atoi(match[2])
	size := Size{width, height}
	return size, size.Validate()
}
