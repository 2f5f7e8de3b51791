package browser

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	maxText = 16 << 10
	// A page may report this many of one kind at once, and so many a second for good.
	reportBurst, reportRate = 10_000, 50
)

var consoleLevels = map[runtime.ConsoleAPICalledType]string{
	"error": "error", "assert": "error", "warning": "warning", "info": "info", "log": "log", "debug": "debug",
}

func (w *Window) trackConsole(handlers wire.Handlers) {
	on(w, handlers, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		level, budget := consoleLevels[e.Type], &w.traffic.messages
		if level == "error" {
			budget = &w.traffic.errors
		}
		if level != "" && w.admit(budget, Console{Level: level, Text: "The page floods its console, so some messages are dropped."}) {
			w.events.add(Console{Level: level, Text: cut(consoleText(e.Args), maxText), URL: w.sourceURL(e.StackTrace)})
		}
	})
	on(w, handlers, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		if details := e.ExceptionDetails; w.admit(&w.traffic.exceptions, Exception{Text: "The page throws so many errors that some are dropped."}) {
			url := cmp.Or(w.sourceURL(details.StackTrace), w.gate.Lower(details.URL))
			w.events.add(Exception{Text: cut(exceptionText(details), maxText), URL: cut(url, maxText)})
		}
	})
}

// A budget bounds one kind of report, so that a flood of one kind cannot hide another.
type budget struct {
	limit *rate.Limiter
	// told is when the last drop was reported.
	told time.Time
}

func newBudget() budget { return budget{limit: rate.NewLimiter(reportRate, reportBurst)} }

// admit turns a report away if the page is flooding, and then sends the notice in its place, at most once a second.
func (w *Window) admit(b *budget, notice Event) bool {
	const few = 100 // get through even while the observer is far behind
	if b.limit.Allow() && (b.limit.Tokens() > reportBurst-few || !w.events.crowded()) {
		return true
	}
	if time.Since(b.told) > time.Second {
		b.told = time.Now()
		w.events.add(notice)
	}
	return false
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
