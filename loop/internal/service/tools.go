package service

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/loop"
)

// Schema returns the schema with which a tool is offered as a function. Free text is wrapped in one argument.
func Schema(tool loop.Tool) json.RawMessage {
	switch {
	case tool.Kind == loop.FreeText:
		return json.RawMessage(`{"type":"object","properties":{"input":{"type":"string"}},"required":["input"]}`)
	case len(tool.Schema) == 0:
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return tool.Schema
}

// FunctionCall reads the call of a tool that was offered with its [Schema].
func FunctionCall(id, name, arguments string, tools []loop.Tool) *loop.Call {
	call := &loop.Call{ID: id, Tool: name, Input: arguments}
	if i := slices.IndexFunc(tools, func(tool loop.Tool) bool { return tool.Name == name }); i >= 0 {
		call.Kind = tools[i].Kind
	}
	if call.Kind != loop.FreeText {
		return call
	}
	if text := gjson.Get(arguments, "input"); text.Type == gjson.String && gjson.Valid(arguments) {
		call.Input = text.Str
	} else {
		call.Invalid = `the arguments must be {"input": "the text"}`
	}
	return call
}

// NameOf returns the name of the tool of a kind that vendors have a form of their own for.
func NameOf(tools []loop.Tool, kind loop.ToolKind) string {
	for _, tool := range tools {
		if tool.Kind == kind {
			return tool.Name
		}
	}
	return string(kind)
}

// Names returns the tools' names.
func Names(tools []loop.Tool) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return names
}

// RefuseHosted is for the vendors that cannot ask for approval of the MCP calls that they make.
func RefuseHosted(tools []loop.Tool) error {
	for _, tool := range tools {
		if tool.Kind == loop.Hosted {
			return fmt.Errorf("the MCP server %s is hosted, which only OpenAI supports: connect to its URL from here instead", tool.Name)
		}
	}
	return nil
}

// ShowLast has a turn's last action answered with a screenshot, which the
// model would otherwise spend a turn asking for.
func ShowLast(items []loop.Item) {
	for _, item := range slices.Backward(items) {
		if item.Call != nil && item.Call.Kind == loop.Screen {
			item.Call.Wants = cmp.Or(item.Call.Wants, loop.WantScreen)
			return
		}
	}
}
