package script

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/chromedp/cdproto/runtime"
)

// Binding is the global function through which the agent reports. The agent takes it away before the page runs.
const Binding = "__pillionReport"

// ExceptionText words what a script threw, with its stack.
func ExceptionText(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return ValueText(details.Exception)
}

// ValueText words a script's value as a console shows it.
func ValueText(value *runtime.RemoteObject) string {
	var text string
	if value.Type == "string" && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	if value.Preview == nil || value.Subtype == "error" || value.Subtype == "node" {
		return cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	properties := make([]string, len(value.Preview.Properties))
	for i, property := range value.Preview.Properties {
		shown := property.Value
		if strings.Contains(shown, "…") {
			shown = "…" // Chrome cuts a long value in the middle, and half a secret cannot be redacted
		}
		properties[i] = property.Name + ": " + shown
	}
	return "{" + strings.Join(properties, ", ") + "}"
}
