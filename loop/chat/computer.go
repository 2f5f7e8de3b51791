package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// defaultScroll is how far a scroll goes, in pixels, if the model gives only a direction.
const defaultScroll = 500

// An ending is a call with which a model says that it is finished.
type ending struct {
	text   string
	failed bool
}

func endingOf(call wireCall) (ending, bool) {
	in := gjson.Parse(call.arguments)
	action := in.Get("action").Str
	end := ending{text: in.Get("text").String(), failed: action == "terminate" && strings.HasPrefix(in.Get("status").Str, "fail")}
	return end, call.name == computerFunction && call.invalid == "" && (action == "answer" || action == "terminate")
}

var clicks = map[string]actions.Action{
	"left_click":   {Kind: actions.Click},
	"click":        {Kind: actions.Click},
	"right_click":  {Kind: actions.Click, Button: actions.Right},
	"middle_click": {Kind: actions.Click, Button: actions.Wheel},
	"double_click": {Kind: actions.DoubleClick},
	"triple_click": {Kind: actions.TripleClick},
	"mouse_move":   {Kind: actions.Move},
}

// actions reads a call of the computer's function, in the words of Qwen's models or of Fara.
// Values are read leniently, since in Qwen's XML all of them are text.
func (p prompt) actions(arguments string) ([]actions.Action, error) {
	if !gjson.Valid(arguments) {
		return nil, errors.New("the arguments are not JSON")
	}
	in := gjson.Parse(arguments)
	at, err := p.point(in.Get("coordinate"))
	if err != nil {
		return nil, err
	}
	verb := in.Get("action").Str
	if action, ok := clicks[verb]; ok {
		action.At, action.AtPointer = at, at == nil
		return []actions.Action{action}, nil
	}
	switch verb {
	case "left_click_drag":
		return p.drag(in, at)
	case "type":
		return typing(in, at), nil
	case "key":
		return []actions.Action{{Kind: actions.Keypress, Keys: keysOf(in)}}, nil
	case "scroll", "hscroll":
		return p.scroll(in, at)
	case "visit_url":
		return []actions.Action{{Kind: actions.Goto, URL: in.Get("url").Str}}, nil
	case "history_back":
		return []actions.Action{service.GoBack}, nil
	case "wait":
		duration, err := service.Seconds(in.Get("time").Float())
		return []actions.Action{{Kind: actions.Wait, Duration: duration}}, err
	case "screenshot", "pause_and_memorize_fact": // the fact stays in the history
		return []actions.Action{{Kind: actions.Screenshot}}, nil
	}
	return nil, errors.New("there is no such action")
}

var number = regexp.MustCompile(`-?\d+(\.\d+)?`)

// point reads [x, y], or the middle of a box of four numbers, from JSON or from text. It is nil if there is none.
func (p prompt) point(value gjson.Result) (*actions.Point, error) {
	if value.Type == gjson.Null {
		return nil, nil
	}
	var n []float64
	for _, digits := range number.FindAllString(value.String(), -1) {
		parsed, _ := strconv.ParseFloat(digits, 64) // too long a number is infinite, and so off the screen
		n = append(n, parsed)
	}
	if len(n) == 4 {
		n = []float64{(n[0] + n[2]) / 2, (n[1] + n[3]) / 2}
	}
	switch {
	case len(n) != 2:
		return nil, errors.New("a point must be [x, y]")
	case p.family.coordinates == Grid:
		point, err := service.FromGrid(n[0], n[1], p.Screen)
		return &point, err
	case min(n[0], n[1]) < 0 || n[0] >= float64(p.Screen.Width) || n[1] >= float64(p.Screen.Height):
		return nil, fmt.Errorf("(%g, %g) is outside the %s screen", n[0], n[1], p.Screen)
	}
	return &actions.Point{X: int(n[0]), Y: int(n[1])}, nil
}

func (p prompt) drag(in gjson.Result, to *actions.Point) ([]actions.Action, error) {
	from, err := p.point(in.Get("start_coordinate"))
	switch {
	case err != nil || to == nil:
		return nil, cmp.Or(err, errors.New("it needs a coordinate"))
	case from == nil:
		return service.DragFromPointer(*to), nil
	}
	return []actions.Action{{Kind: actions.Drag, Path: []actions.Point{*from, *to}}}, nil
}

func typing(in gjson.Result, at *actions.Point) (batch []actions.Action) {
	if at != nil {
		batch = append(batch, actions.Action{Kind: actions.Click, At: at})
	}
	return append(batch, service.Typing(in.Get("text").String(), in.Get("delete_existing_text").Bool(), in.Get("press_enter").Bool())...)
}

// keysOf takes a list, a list written as text, or one chord.
func keysOf(in gjson.Result) []string {
	keys := cmp.Or(in.Get("keys").String(), in.Get("key").String(), in.Get("text").String())
	var list []string
	if json.Unmarshal([]byte(keys), &list) == nil {
		return list
	}
	return []string{keys}
}

func (p prompt) scroll(in gjson.Result, at *actions.Point) ([]actions.Action, error) {
	pixels := in.Get("pixels").Float()
	direction, named := service.Directions[strings.ToLower(in.Get("direction").Str)]
	switch {
	case named:
		pixels = cmp.Or(math.Abs(pixels), defaultScroll)
	case pixels == 0:
		return nil, errors.New("it needs pixels, where positive is up")
	case in.Get("action").Str == "hscroll":
		direction = service.Directions["right"]
	default:
		direction = service.Directions["up"]
	}
	// Without a point the model means the page, wherever its last click left the pointer.
	at = cmp.Or(at, &actions.Point{X: p.Screen.Width / 2, Y: p.Screen.Height / 2})
	return []actions.Action{{Kind: actions.Scroll, At: at, ScrollX: direction.X * int(pixels), ScrollY: direction.Y * int(pixels)}}, nil
}
