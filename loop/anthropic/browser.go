package anthropic

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

const (
	defaultNotches = 3
	// What a browser_state block takes.
	maxTabs    = 100
	maxTabText = 4096 // characters
)

// browserConfigs turns form_input off. It would set a value in a way that no person
// can, and no recording could repeat, so Claude clicks and types instead.
var browserConfigs = map[string]any{"form_input": map[string]bool{"enabled": false}}

// browserInput holds the fields of every member of the browser toolset.
type browserInput struct {
	input
	Target, From            *target
	Modifiers               string
	URL, Filter, Ref, Query string
	Depth                   int
	TabID                   string `json:"tab_id"`
}

// A target is an element, or else a point.
type target struct {
	Ref  string
	X, Y *float64
}

func (t *target) point() *actions.Point {
	if t == nil || t.X == nil || t.Y == nil {
		return nil
	}
	return &actions.Point{X: int(*t.X), Y: int(*t.Y)}
}

func press(keys ...string) actions.Action { return actions.Action{Kind: actions.Keypress, Keys: keys} }

var (
	navigations = map[string]actions.Action{"back": service.GoBack, "forward": service.GoForward, "reload": press("F5")}
	tabMembers  = map[string][]actions.Action{
		"list_tabs": nil, "switch_tab": nil, "close_tab": {press("Control", "w")},
		"new_tab": {press("Control", "t"), press("Escape")}, // which leaves the address bar
	}
)

func browserCall(id, verb, arguments string) *loop.Call {
	call := &loop.Call{ID: id, Kind: loop.Screen, Tool: loop.ComputerTool}
	var in browserInput
	err := json.Unmarshal([]byte(arguments), &in)
	if err == nil {
		err = in.fill(call, verb)
	}
	if err != nil {
		return &loop.Call{ID: id, Kind: loop.Screen, Tool: loop.ComputerTool, Invalid: notRun(verb, arguments, err)}
	}
	return call
}

func (in browserInput) fill(call *loop.Call, verb string) (err error) {
	use := loop.PageUse{Tab: in.TabID}
	if in.Target != nil {
		use.Ref = in.Target.Ref
	}
	switch batch, isTabMember := tabMembers[verb]; {
	case verb == "read_page":
		call.Wants, use.Ref, use.Depth = loop.WantOutline, in.Ref, in.Depth
		use.OutOfView, use.OnlyControls = in.Filter == "all", in.Filter == "interactive"
	case verb == "find" && strings.TrimSpace(in.Query) != "":
		call.Wants, use.Query = loop.WantOutline, in.Query
	case verb == "get_page_text":
		call.Wants = loop.WantText
	case (verb == "switch_tab" || verb == "close_tab") && in.TabID == "":
		return errors.New("it needs a tab_id")
	case isTabMember:
		call.Wants, call.Actions = loop.WantTabs, batch
	case verb == "scroll_to" && use.Ref != "":
	case verb == "navigate":
		call.Actions = []actions.Action{navigation(in.URL)}
	default:
		err = in.fillAsComputer(call, verb, use.Ref != "")
	}
	if use != (loop.PageUse{}) || call.Wants == loop.WantOutline || call.Wants == loop.WantText || call.Wants == loop.WantTabs {
		call.Page = &use
	}
	return err
}

func navigation(url string) actions.Action {
	if action, ok := navigations[url]; ok {
		return action
	}
	return actions.Action{Kind: actions.Goto, URL: url}
}

// fillAsComputer reads the members that the computer toolset has too, in other words.
func (in browserInput) fillAsComputer(call *loop.Call, verb string, byRef bool) error {
	if verb == "hover" {
		verb = "mouse_move"
	}
	_, clicks := mouseActions[verb]
	same := in.input
	same.Coordinate, same.StartCoordinate = in.Target.point(), in.From.point()
	if clicks || verb == "scroll" || verb == "mouse_move" {
		same.Text, same.ScrollAmount = in.Modifiers, cmp.Or(same.ScrollAmount, defaultNotches)
		if same.Coordinate == nil && !byRef {
			return errors.New("it needs a target, with a ref or with x and y")
		}
	}
	err := same.fill(call, verb)
	if byRef && len(call.Actions) > 0 && call.Actions[0].At == nil {
		call.Actions[0].AtPointer = true // until the loop has found the element
	}
	return err
}

// browserState is the only block that may answer a call about tabs.
func browserState(tabs []loop.Tab) *anthropic.BetaBrowserStateBlockParam {
	printable := func(text string) string {
		return fmt.Sprintf("%.*s", maxTabText, strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
	}
	state := &anthropic.BetaBrowserStateBlockParam{}
	for i, tab := range tabs {
		entry := anthropic.BetaBrowserStateTabEntryParam{TabID: strconv.Itoa(i + 1), Title: printable(tab.Title), URL: printable(tab.URL)}
		if tab.Front {
			entry.Active = anthropic.Bool(true)
		}
		if tab.Front || i < maxTabs-1 {
			state.Tabs = append(state.Tabs, entry)
		}
		if tab.New {
			opened := &anthropic.BetaBrowserStateChangeTabOpenedParam{TabID: entry.TabID}
			state.StateChanges = append(state.StateChanges, anthropic.BetaBrowserStateChangeUnionParam{OfTabOpened: opened})
		}
	}
	return state
}
