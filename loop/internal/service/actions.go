package service

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/pillion-dev/pillion/actions"
)

// Grid is the length of each side of the screen for the models that do not point in pixels.
const Grid = 1000

const maxSeconds = 300

// Directions are the ways to scroll, by name.
var Directions = map[string]actions.Point{"up": {Y: -1}, "down": {Y: 1}, "left": {X: -1}, "right": {X: 1}}

// GoBack and GoForward move through the browser's history.
var (
	GoBack    = actions.Action{Kind: actions.Keypress, Keys: []string{"Alt", "Left"}}
	GoForward = actions.Action{Kind: actions.Keypress, Keys: []string{"Alt", "Right"}}
)

// FromGrid returns the pixel at a point of the [Grid].
func FromGrid(x, y float64, screen actions.Size) (actions.Point, error) {
	if min(x, y) < 0 || max(x, y) > Grid {
		return actions.Point{}, fmt.Errorf("(%g, %g) is outside the screen, whose sides run from 0 to %d", x, y, Grid-1)
	}
	axis := func(value float64, pixels int) int { return min(int(value*float64(pixels)/Grid), pixels-1) }
	return actions.Point{X: axis(x, screen.Width), Y: axis(y, screen.Height)}, nil
}

// Seconds reads how long to wait or to hold a key.
func Seconds(seconds float64) (time.Duration, error) {
	if seconds < 0 || seconds > maxSeconds {
		return 0, fmt.Errorf("the duration must be from 0 to %d seconds", maxSeconds)
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

// Typing returns the actions that type text at the focus, perhaps in the place of what is there, and perhaps with Enter.
func Typing(text string, replace, enter bool) (batch []actions.Action) {
	press := func(keys ...string) { batch = append(batch, actions.Action{Kind: actions.Keypress, Keys: keys}) }
	if replace {
		press("Control", "a")
	}
	if replace && text == "" {
		press("Delete")
	} else {
		batch = append(batch, actions.Action{Kind: actions.Type, Text: text})
	}
	if enter {
		press("Enter")
	}
	return batch
}

// Words is a list of strings, for which a model may also give just one.
type Words []string

// UnmarshalJSON takes either form.
func (w *Words) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(w))
	}
	*w = Words{""}
	return json.Unmarshal(data, &(*w)[0])
}

// DragFromPointer returns the actions that drag from wherever the pointer is.
func DragFromPointer(to actions.Point) []actions.Action {
	return []actions.Action{
		{Kind: actions.MouseDown, AtPointer: true},
		{Kind: actions.Move, At: &to},
		{Kind: actions.MouseUp, AtPointer: true},
	}
}
