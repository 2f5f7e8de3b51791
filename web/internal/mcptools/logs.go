package mcptools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	// maxLogLines is how many of the latest requests, and of the latest messages, are listed.
	maxLogLines = 50
	maxBody     = 8000 // bytes
	maxMessage  = 2000 // bytes, which holds the top of a stack
)

type logsArguments struct {
	inSession
	Find    string `json:"find,omitempty" jsonschema:"Only the lines that hold this text. Pictures, styles and scripts are listed only so."`
	Request uint64 `json:"request,omitempty" jsonschema:"The # of a request."`
}

func (t *tools) logs(ctx context.Context, in logsArguments) (a answer, err error) {
	v, err := t.find(in.Session)
	if err != nil {
		return a, err
	}
	events := v.session.Page().Since(ctx, 0)
	if in.Request != 0 {
		return v.showRequest(events, in.Request)
	}
	var requests, messages []string
	for _, call := range v.app.Read(events.Requests) {
		if !call.IsResource() || call.Failed() || in.Find != "" {
			requests = append(requests, v.call(call))
		}
	}
	for _, message := range events.Console {
		messages = append(messages, fmt.Sprintf("%s: %q", message.Level, trace.Cap(v.redact(message.Text), maxMessage)))
	}
	for _, exception := range events.Exceptions {
		messages = append(messages, fmt.Sprintf("uncaught: %q", trace.Cap(v.redact(exception.Text), maxMessage)))
	}
	a.list("Requests", requests, in.Find, events.Missed.Requests())
	a.list("Console", messages, in.Find, events.Missed.Console || events.Missed.ConsoleErrors || events.Missed.Exceptions)
	return a, nil
}

func (a *answer) list(heading string, lines []string, find string, dropped bool) {
	lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(strings.ToLower(line), strings.ToLower(find)) })
	switch {
	case len(lines) > maxLogLines:
		a.say("%s (the last %d of %d: narrow them with find):", heading, maxLogLines, len(lines))
	case len(lines) == 0:
		a.say("%s: none", heading)
	default:
		a.say("%s:", heading)
	}
	if dropped {
		a.say("(the oldest were dropped, and are only in the trace)")
	}
	a.lines = append(a.lines, lines[max(0, len(lines)-maxLogLines):]...)
}

func (v *visit) showRequest(events browser.Events, id uint64) (answer, error) {
	i := slices.IndexFunc(events.Requests, func(r browser.Request) bool { return r.ID == id })
	if i < 0 {
		return answer{}, fmt.Errorf("there is no request #%d in the log: call logs without request to list them", id)
	}
	r := events.Requests[i]
	a := said("%s", v.call(v.app.Unopened(r)))
	body := func(label, mediaType, text string, gap browser.Gap) {
		if text != "" {
			a.say("%s (%s): %s", label, v.line(mediaType), strings.ReplaceAll(trace.Cap(v.redact(text), maxBody), "\n", "\n  "))
		}
		if gap != "" {
			a.say("%s: the body %s", label, gap)
		}
	}
	body("request", r.RequestType, r.RequestBody, r.RequestGap)
	var form []string
	for _, field := range r.Form {
		if field.File != nil {
			field.Value = field.File.Name
		}
		form = append(form, fmt.Sprintf("%q: %q", field.Name, field.Value))
	}
	body("request", r.RequestType, strings.Join(form, "\n"), "")
	body("response", r.ResponseType, r.ResponseBody, r.ResponseGap)
	return a, nil
}
