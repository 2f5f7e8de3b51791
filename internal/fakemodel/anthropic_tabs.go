package fakemodel

import (
	"errors"
	"regexp"

	"github.com/tidwall/gjson"
)

var aboutTabs = regexp.MustCompile(`^(list_tabs|(new|switch|close)_tab)$`)

// readTabs checks the answer to one of the browser toolset's members about tabs. Its text is the block's JSON.
func readTabs(member string, content gjson.Result) (Result, error) {
	state := content.Get("0")
	changes := state.Get("state_changes")
	switch {
	case len(content.Array()) != 1 || state.Get("type").Str != "browser_state":
		return Result{}, errors.New("the result must be exactly one browser_state block")
	case len(state.Get("tabs.#(active==true)#").Array()) != 1:
		return Result{}, errors.New("exactly one tab must be active")
	case changes.Exists() && len(changes.Array()) == 0:
		return Result{}, errors.New("state_changes may not be empty")
	case member == "new_tab" && changes.Get("0.type").Str != "tab_opened":
		return Result{}, errors.New("new_tab needs a tab_opened change")
	}
	return Result{Text: state.Raw}, nil
}
