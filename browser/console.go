package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	maxText = 16 << 10
	// maxMessages is how many console messages, and how many exceptions, a window reports.
	maxMessages = 10_000
)

var consoleLevels = map[runtime.ConsoleAPICalledType]string{
	"error": "error", "assert": "error", "warning": "warning", "info": "info", "log": "log", "debug": "debug",
}

func (w *Window) trackConsole(handlers wire.Handlers) {
	on(w, handlers, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		if level := consoleLevels[e.Type]; level != "" && w.admit(&w.traffic.messages) {
			w.events.add(Console{Level: level, Text: cut(consoleText(e.Args), maxText), URL: w.sourceURL(e.StackTrace)})
		}
	})
	on(w, handlers, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		if details := e.ExceptionDetails; w.admit(&w.traffic.exceptions) {
			url := cmp.Or(w.sourceURL(details.StackTrace), w.gate.Lower(details.URL))
			w.events.add(Exception{Text: cut(exceptionText(details), maxText), URL: cut(url, maxText)})
		}
	})
}

// admit counts a message, and turns it away if the page is flooding its console.
func (w *Window) admit(count *int) bool {
	if *count++; *count == maxMessages+1 {
		w.events.add(Console{Level: "warning", Text: fmt.Sprintf("More than %d messages: the rest are dropped.", maxMessages)})
	}
	return *count <= maxMessages && (*count <= 100 || !w.events.crowded())
}

func (w *Window) sourceURL(stack *runtime.StackTrace) string {
	if stack == nil || len(stack.CallFrames) == 0 {
		return ""
	}
	return cut(w.gate.Lower(stack.CallFrames[0].URL), maxText)
}

func consoleText(args []*runtime.RemoteObject) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = valueText(arg)
	}
	return strings.Join(words, " ")
}

func exceptionText(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return valueText(details.Exception)
}

func valueText(value *runtime.RemoteObject) string {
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
