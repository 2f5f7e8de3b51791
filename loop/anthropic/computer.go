package anthropic

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

const (
	notchPixels = 100
	maxRepeat   = 100
	maxNotches  = 1000
)

// input holds the fields of every member of the toolset, and of every action of the older tools.
type input struct {
	Coordinate      *actions.Point `json:"coordinate"`
	StartCoordinate *actions.Point `json:"start_coordinate"`
	Text            string         `json:"text"`
	Key             string         `json:"key"` // the older tools' other name for held keys
	Repeat          int            `json:"repeat"`
	Duration        float64        `json:"duration"`
	ScrollDirection string         `json:"scroll_direction"`
	ScrollAmount    float64        `json:"scroll_amount"`
	Region          []int          `json:"region"`
}

var mouseActions = map[string]actions.Action{
	"left_click":      {Kind: actions.Click},
	"right_click":     {Kind: actions.Click, Button: actions.Right},
	"middle_click":    {Kind: actions.Click, Button: actions.Wheel},
	"double_click":    {Kind: actions.DoubleClick},
	"triple_click":    {Kind: actions.TripleClick},
	"left_mouse_down": {Kind: actions.MouseDown},
	"left_mouse_up":   {Kind: actions.MouseUp},
}

var answers = map[string]loop.Want{"screenshot": loop.WantScreen, "zoom": loop.WantZoom, "cursor_position": loop.WantPointer}

func computerCall(id, verb, arguments string) *loop.Call {
	call := &loop.Call{ID: id, Kind: loop.Screen, Tool: loop.ComputerTool}
	var in input
	err := json.Unmarshal([]byte(arguments), &in)
	if err == nil {
		err = in.fill(call, verb)
	}
	if err != nil {
		call.Invalid = notRun(verb, arguments, err)
	}
	return call
}

func notRun(verb, arguments string, cause error) string {
	return fmt.Sprintf("%.40s with %.300s was not run: %v.", verb, arguments, cause)
}

// fill gives a call its actions, and says how it is to be answered.
func (in input) fill(call *loop.Call, verb string) (err error) {
	call.Actions, err = in.actions(verb)
	if err != nil {
		return err
	}
	if call.Wants = answers[verb]; call.Wants == loop.WantZoom {
		call.Region = [2]actions.Point{{X: in.Region[0], Y: in.Region[1]}, {X: in.Region[2], Y: in.Region[3]}}
	}
	return nil
}

func (in input) actions(verb string) ([]actions.Action, error) {
	duration, err := service.Seconds(in.Duration)
	if err != nil {
		return nil, err
	}
	if action, ok := mouseActions[verb]; ok {
		return []actions.Action{in.pointed(action)}, nil
	}
	switch verb {
	case "mouse_move":
		return []actions.Action{{Kind: actions.Move, At: in.Coordinate}}, nil
	case "left_click_drag":
		return in.drag()
	case "scroll":
		return in.scroll()
	case "type":
		return []actions.Action{{Kind: actions.Type, Text: in.Text}}, nil
	case "key":
		return in.presses()
	case "hold_key":
		return []actions.Action{{Kind: actions.HoldKey, Keys: in.held(), Duration: duration}}, nil
	case "wait":
		return []actions.Action{{Kind: actions.Wait, Duration: duration}}, nil
	case "zoom":
		if len(in.Region) != 4 {
			return nil, errors.New("region must be [x0, y0, x1, y1]")
		}
		fallthrough
	case "screenshot", "cursor_position":
		return []actions.Action{{Kind: actions.Screenshot}}, nil
	}
	return nil, errors.New("there is no such action")
}

func (in input) held() []string {
	if chord := cmp.Or(in.Text, in.Key); chord != "" {
		return []string{chord}
	}
	return nil
}

func (in input) pointed(action actions.Action) actions.Action {
	action.At, action.AtPointer, action.Keys = in.Coordinate, in.Coordinate == nil, in.held()
	return action
}

func (in input) drag() ([]actions.Action, error) {
	switch {
	case in.Coordinate == nil:
		return nil, errors.New("it needs a coordinate")
	case in.StartCoordinate == nil: // the oldest tool drags from where the pointer is
		return service.DragFromPointer(*in.Coordinate), nil
	}
	return []actions.Action{{Kind: actions.Drag, Path: []actions.Point{*in.StartCoordinate, *in.Coordinate}, Keys: in.held()}}, nil
}

func (in input) scroll() ([]actions.Action, error) {
	direction, ok := service.Directions[in.ScrollDirection]
	if !ok || in.ScrollAmount < 0 || in.ScrollAmount > maxNotches {
		return nil, fmt.Errorf("scroll_direction must be up, down, left or right, and scroll_amount from 0 to %d", maxNotches)
	}
	pixels := int(in.ScrollAmount * notchPixels)
	return []actions.Action{in.pointed(actions.Action{Kind: actions.Scroll, ScrollX: direction.X * pixels, ScrollY: direction.Y * pixels})}, nil
}

// presses reads keys as xdotool does: plus joins a chord, and a space parts one press from the next.
func (in input) presses() ([]actions.Action, error) {
	chords := strings.Fields(strings.ReplaceAll(in.Text, " + ", "+"))
	if len(chords) == 0 {
		chords = []string{in.Text}
	}
	if in.Repeat < 0 || in.Repeat > maxRepeat || len(chords) > maxRepeat {
		return nil, fmt.Errorf("repeat, and the number of keys, must be from 1 to %d", maxRepeat)
	}
	var presses []actions.Action
	for _, chord := range chords {
		presses = append(presses, actions.Action{Kind: actions.Keypress, Keys: []string{chord}})
	}
	return slices.Repeat(presses, max(1, in.Repeat)), nil
}
