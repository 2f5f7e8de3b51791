package chat

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// Coordinates are the way in which a model points.
type Coordinates string

// The ways to point.
const (
	Pixels Coordinates = "pixels"
	Grid   Coordinates = "grid" // 0 to 1000 on each axis
)

// A Format is the way in which a model is offered tools and calls them.
type Format string

// The formats. Calls that a model writes as text are read in any of them.
const (
	ToolCalls Format = "tools"   // the API's own
	Tags      Format = "tags"    // <tool_call> in the text, as Qwen and Fara were trained to
	UITARS    Format = "ui-tars" // a line such as Action: click(start_box='(1,2)')
)

// A family is what models of one kind were trained to do.
type family struct {
	name        *regexp.Regexp
	coordinates Coordinates
	format      Format
	// patch is the number of pixels to whose multiples the server rounds a picture's
	// sides. The model points in the rounded picture, so it is sent at that size.
	patch int
}

const qwenPatch = 28

// families go by the first match.
var families = []family{
	{regexp.MustCompile(`(?i)ui-?tars.*1[._-]5`), Pixels, UITARS, qwenPatch},
	{regexp.MustCompile(`(?i)ui-?tars`), Grid, UITARS, 0},
	{regexp.MustCompile(`(?i)\bfara`), Pixels, Tags, qwenPatch},
	{regexp.MustCompile(`(?i)qwen-?2[._]5`), Pixels, ToolCalls, qwenPatch},
	{regexp.MustCompile(`(?i)qwen|gui-?owl|gemini`), Grid, ToolCalls, 0},
	{regexp.MustCompile(``), Pixels, ToolCalls, 0},
}

func familyOf(o Options) (family, error) {
	f := families[slices.IndexFunc(families, func(f family) bool { return f.name.MatchString(o.Model) })]
	f.coordinates, f.format = cmp.Or(o.Coordinates, f.coordinates), cmp.Or(o.Format, f.format)
	switch {
	case f.coordinates != Pixels && f.coordinates != Grid:
		return f, fmt.Errorf("the coordinates %q are unknown: use %s or %s", f.coordinates, Pixels, Grid)
	case !slices.Contains([]Format{ToolCalls, Tags, UITARS}, f.format):
		return f, fmt.Errorf("the call format %q is unknown: use %s, %s or %s", f.format, ToolCalls, Tags, UITARS)
	}
	return f, nil
}

func (f family) screen(display actions.Size) actions.Size {
	if f.patch == 0 || f.coordinates == Grid {
		return display
	}
	round := func(side int) int { return max(1, int(math.Round(float64(side)/float64(f.patch)))) * f.patch }
	return actions.Size{Width: round(display.Width), Height: round(display.Height)}
}

// resolution is the size that the model is told that the screen has.
func (f family) resolution(screen actions.Size) actions.Size {
	if f.coordinates == Grid {
		return actions.Size{Width: service.Grid, Height: service.Grid}
	}
	return screen
}
