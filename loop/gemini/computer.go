package gemini

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// The defaults of Google's guide.
const (
	defaultScrollPixels = 300
	defaultScrollOnGrid = 800
	defaultWait         = time.Second
)

// arguments holds the fields of every action, current and legacy. Points are on the grid.
type arguments struct {
	X, Y              *float64
	StartX            *float64 `json:"start_x"`
	StartY            *float64 `json:"start_y"`
	EndX              *float64 `json:"end_x"`
	EndY              *float64 `json:"end_y"`
	DestinationX      *float64 `json:"destination_x"`
	DestinationY      *float64 `json:"destination_y"`
	Text, URL, Key    string
	Keys              service.Words
	PressEnter        *bool `json:"press_enter"`
	ClearBeforeTyping *bool `json:"clear_before_typing"`
	Direction         string
	Magnitude         float64
	MagnitudeInPixels float64 `json:"magnitude_in_pixels"`
	Seconds           float64

	screen actions.Size
	// err is the first thing found wrong with the fields.
	err error
}

type batch = []actions.Action

// translations has an entry for each of the computer's functions.
var translations = map[string]func(*arguments) batch{
	"click":        pointed(actions.Action{Kind: actions.Click}),
	"double_click": pointed(actions.Action{Kind: actions.DoubleClick}),
	"triple_click": pointed(actions.Action{Kind: actions.TripleClick}),
	"middle_click": pointed(actions.Action{Kind: actions.Click, Button: actions.Wheel}),
	"right_click":  pointed(actions.Action{Kind: actions.Click, Button: actions.Right}),
	"mouse_down":   pointed(actions.Action{Kind: actions.MouseDown}),
	"mouse_up":     pointed(actions.Action{Kind: actions.MouseUp}),
	"move":         pointed(actions.Action{Kind: actions.Move}),
	"press_key":    keyed(actions.Keypress),
	"hotkey":       keyed(actions.Keypress),
	"key_down":     keyed(actions.KeyDown),
	"key_up":       keyed(actions.KeyUp),

	"type":            func(in *arguments) batch { return service.Typing(in.Text, false, isTrue(in.PressEnter, false)) },
	"scroll":          (*arguments).scroll,
	"drag_and_drop":   (*arguments).drag,
	"wait":            (*arguments).wait,
	"navigate":        func(in *arguments) batch { return batch{{Kind: actions.Goto, URL: in.URL}} },
	"go_back":         fixed(service.GoBack),
	"go_forward":      fixed(service.GoForward),
	"take_screenshot": fixed(actions.Action{Kind: actions.Screenshot}),

	// Those of the models before 3.5.
	"click_at":         pointed(actions.Action{Kind: actions.Click}),
	"hover_at":         pointed(actions.Action{Kind: actions.Move}),
	"move_to":          pointed(actions.Action{Kind: actions.Move}),
	"key_combination":  keyed(actions.Keypress),
	"type_text_at":     (*arguments).typeAt,
	"scroll_at":        (*arguments).scrollAt,
	"scroll_document":  (*arguments).scrollAt,
	"wait_5_seconds":   fixed(actions.Action{Kind: actions.Wait, Duration: 5 * time.Second}),
	"open_web_browser": fixed(actions.Action{Kind: actions.Screenshot}),
	"search":           (*arguments).search,
}

func isAction(name string) bool { return translations[name] != nil }

func computerCall(id, name string, input []byte, screen actions.Size) *loop.Call {
	call := &loop.Call{ID: id, Kind: loop.Screen, Tool: loop.ComputerTool, Wants: loop.WantScreen}
	in := &arguments{screen: screen}
	err := json.Unmarshal(input, in)
	if err == nil {
		call.Actions = translations[name](in)
	}
	if err = cmp.Or(err, in.err); err != nil {
		call.Actions, call.Invalid = nil, fmt.Sprintf("%s with %.300s was not run: %v.", name, input, err)
	}
	return call
}

func fixed(action actions.Action) func(*arguments) batch {
	return func(*arguments) batch { return batch{action} }
}

func pointed(action actions.Action) func(*arguments) batch {
	return func(in *arguments) batch {
		placed := action
		placed.At = in.point(in.X, in.Y)
		return batch{placed}
	}
}

func keyed(kind actions.Kind) func(*arguments) batch {
	return func(in *arguments) batch {
		if in.Key != "" {
			in.Keys = append(in.Keys, in.Key)
		}
		return batch{{Kind: kind, Keys: in.Keys}}
	}
}

func isTrue(flag *bool, byDefault bool) bool { return *cmp.Or(flag, &byDefault) }

func (in *arguments) point(x, y *float64) *actions.Point {
	if x == nil || y == nil {
		in.err = cmp.Or(in.err, errors.New("a point needs both x and y"))
		return &actions.Point{}
	}
	point, err := service.FromGrid(*x, *y, in.screen)
	in.err = cmp.Or(in.err, err)
	return &point
}

func (in *arguments) typeAt() batch {
	click := batch{{Kind: actions.Click, At: in.point(in.X, in.Y)}}
	return append(click, service.Typing(in.Text, isTrue(in.ClearBeforeTyping, true), isTrue(in.PressEnter, true))...)
}

// drag takes the legacy names too, which Google's own sample reads from current models.
func (in *arguments) drag() batch {
	from := in.point(cmp.Or(in.StartX, in.X), cmp.Or(in.StartY, in.Y))
	to := in.point(cmp.Or(in.EndX, in.DestinationX), cmp.Or(in.EndY, in.DestinationY))
	return batch{{Kind: actions.Drag, Path: []actions.Point{*from, *to}}}
}

func (in *arguments) scroll() batch {
	if in.Magnitude != 0 && in.MagnitudeInPixels == 0 {
		return in.scrollAt()
	}
	pixels := cmp.Or(in.MagnitudeInPixels, defaultScrollPixels)
	return in.scrollBy(pixels, pixels)
}

func (in *arguments) scrollAt() batch {
	share := cmp.Or(in.Magnitude, defaultScrollOnGrid) / service.Grid
	return in.scrollBy(share*float64(in.screen.Width), share*float64(in.screen.Height))
}

// scrollBy scrolls by one of two lengths, as the direction says, at the given point or else mid-screen.
func (in *arguments) scrollBy(across, down float64) batch {
	at := &actions.Point{X: in.screen.Width / 2, Y: in.screen.Height / 2}
	if in.X != nil || in.Y != nil {
		at = in.point(in.X, in.Y)
	}
	direction, ok := service.Directions[strings.ToLower(in.Direction)]
	if !ok {
		in.err = cmp.Or(in.err, errors.New("direction must be up, down, left or right"))
	}
	return batch{{Kind: actions.Scroll, At: at, ScrollX: direction.X * int(across), ScrollY: direction.Y * int(down)}}
}

func (in *arguments) wait() batch {
	duration, err := service.Seconds(in.Seconds)
	in.err = err
	return batch{{Kind: actions.Wait, Duration: cmp.Or(duration, defaultWait)}}
}

func (in *arguments) search() batch {
	in.err = errors.New("there is no search engine here; stay in the app")
	return nil
}
