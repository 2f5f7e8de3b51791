package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// splitThinking parts the reasoning that a server left in the text from the rest. A template may have opened the tag itself.
func splitThinking(text string) (thought, rest string) {
	thought, rest, found := strings.Cut(text, "</think>")
	if !found {
		return "", text
	}
	return strings.TrimSpace(strings.Replace(thought, "<think>", "", 1)), rest
}

var (
	// Small models often leave the last tag open.
	toolCallTag  = regexp.MustCompile(`(?s)<tool_call>(.*?)(?:</tool_call>|$)`)
	functionTag  = regexp.MustCompile(`^<function=([^>]+)>`)
	parameterTag = regexp.MustCompile(`(?s)<parameter=([^>]+)>\n?(.*?)\n?</parameter>`)
)

// parseTags returns the calls between <tool_call> tags, in JSON or in Qwen3.5's XML, and the text without them.
func parseTags(text string) (string, []wireCall) {
	var calls []wireCall
	for _, match := range toolCallTag.FindAllStringSubmatch(text, -1) {
		inner := strings.TrimSpace(match[1])
		call := wireCall{written: "<tool_call>\n" + inner + "\n</tool_call>"}
		if function := functionTag.FindStringSubmatch(inner); function != nil {
			values := map[string]string{}
			for _, parameter := range parameterTag.FindAllStringSubmatch(inner, -1) {
				values[parameter[1]] = parameter[2]
			}
			call.name, call.arguments = function[1], encode(values)
		} else if name := gjson.Get(inner, "name").Str; name != "" && gjson.Valid(inner) {
			call.name, call.arguments = name, cmp.Or(gjson.Get(inner, "arguments").String(), "{}")
		} else {
			call.name = name
			call.invalid = fmt.Sprintf(`The call is not a JSON object with "name" and "arguments", so it was not run: %.300s`, inner)
		}
		calls = append(calls, call)
	}
	return toolCallTag.ReplaceAllString(text, ""), calls
}

// typed returns a call's arguments. In XML all are text, so those that the schema does not call strings are read as JSON.
func typed(call wireCall, schema json.RawMessage) string {
	var texts map[string]string
	if !strings.Contains(call.written, "<function=") || json.Unmarshal([]byte(call.arguments), &texts) != nil {
		return call.arguments
	}
	properties := gjson.GetBytes(schema, "properties").Map()
	values := map[string]any{}
	for name, text := range texts {
		values[name] = text
		if !strings.Contains(properties[name].Get("type").Raw, "string") && gjson.Valid(text) {
			values[name] = json.RawMessage(text)
		}
	}
	return encode(values)
}

func encode(value any) string {
	data, _ := json.Marshal(value) // it is made of strings and of valid JSON
	return string(data)
}

var (
	actionLine = regexp.MustCompile(`(?s)(?:^|\n)Action: *(\w+)\((.*)\)\s*$`)
	// A value runs to the quote before the next name or the end, since the model does not always escape quotes.
	actionArgument = regexp.MustCompile(`(?s)^\s*(\w+)=['"](.*?)['"]\s*(?:,(\s*\w+=['"].*)|$)`)
	unescape       = strings.NewReplacer(`\n`, "\n", `\'`, "'", `\"`, `"`, `\\`, `\`)
)

// uiTARSVerbs gives the computer's function's word for each of UI-TARS's.
var uiTARSVerbs = map[string]string{
	"click": "left_click", "left_double": "double_click", "right_single": "right_click", "hover": "mouse_move",
	"drag": "left_click_drag", "hotkey": "key", "type": "type", "scroll": "scroll", "wait": "wait", "finished": "answer",
}

// uiTARSWait is how many seconds UI-TARS means by wait().
const uiTARSWait = 5

// parseUITARS returns the action that ends a text as a call of the computer's
// function, and the thought before it. Only from UI-TARS itself is an unknown verb a call.
func parseUITARS(text string, expected bool) (string, []wireCall) {
	match := actionLine.FindStringSubmatch(text)
	if match == nil || !expected && uiTARSVerbs[match[1]] == "" {
		return text, nil
	}
	given := map[string]string{}
	for argument := actionArgument.FindStringSubmatch(match[2]); argument != nil; {
		given[argument[1]] = unescape.Replace(argument[2])
		argument = actionArgument.FindStringSubmatch(argument[3])
	}
	verb := cmp.Or(uiTARSVerbs[match[1]], match[1])
	in := map[string]any{"action": verb}
	start, end := cmp.Or(given["start_box"], given["start_point"], given["point"]), cmp.Or(given["end_box"], given["end_point"])
	for name, value := range map[string]string{"coordinate": start, "text": given["content"], "direction": given["direction"]} {
		if value != "" {
			in[name] = value
		}
	}
	switch verb {
	case "left_click_drag":
		in["start_coordinate"], in["coordinate"] = start, end
	case "key":
		in["keys"] = strings.Fields(cmp.Or(given["key"], given["hotkey"]))
	case "wait":
		in["time"] = uiTARSWait
	}
	call := wireCall{name: computerFunction, arguments: encode(in), written: strings.TrimSpace(match[0])}
	return strings.TrimSuffix(text, match[0]), []wireCall{call}
}
