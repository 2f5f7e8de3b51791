package mcptools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/outline"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// maxPerKind is how many lines of each kind an answer has. The logs tool has the rest.
	maxPerKind = 5
	maxLine    = 300 // characters
	// loadTimeout is how long a question waits for a page that is loading.
	loadTimeout = 2 * time.Second
)

// A logReader follows the page log for a client.
type logReader struct {
	cursor browser.Cursor
	// open holds the IDs of the requests that had no answer yet, all sent after openSince.
	open      []uint64
	openSince browser.Cursor
}

// take returns what has happened since the last call. A request is in it once it has ended.
func (l *logReader) take(ctx context.Context, p session.Page) browser.Events {
	var requests []browser.Request
	if len(l.open) == 0 {
		l.openSince = l.cursor
	} else {
		requests = p.Since(ctx, l.openSince).Requests
		requests = slices.DeleteFunc(requests, func(r browser.Request) bool { return !slices.Contains(l.open, r.ID) })
	}
	events := p.Since(ctx, l.cursor)
	requests = append(requests, events.Requests...)
	l.cursor, l.open, events.Requests = events.Next, nil, nil
	for _, r := range requests {
		if r.Pending() {
			l.open = append(l.open, r.ID)
		} else {
			events.Requests = append(events.Requests, r)
		}
	}
	return events
}

// report adds what the page has done since the last answer, and how it looks now.
func (v *visit) report(ctx context.Context, a *answer) {
	v.mu.Lock()
	defer v.mu.Unlock()
	moved := v.reportTabs(ctx, a)
	v.reportEvents(ctx, a)
	before := v.outline
	if err := v.readOutline(ctx); err != nil {
		a.say("The page could not be read: %v", err)
		return
	}
	changes := outline.Changes(before, v.outline)
	switch {
	case len(v.outline) == 0:
		a.say("The page is empty.")
	case len(changes) == 0:
		a.say("The page is unchanged.")
	case !moved && before != nil && sizeOf(changes) < min(sizeOf(v.outline), maxOutline):
		a.say("Changes:\n%s", strings.Join(changes, "\n"))
	default:
		a.say("Page:\n%s", outline.Piece(v.outline, 1, maxOutline))
	}
}

// sayFirst adds the first few lines. If there are more, it says how many in the given format.
func (a *answer) sayFirst(lines []string, more string) {
	a.lines = append(a.lines, lines[:min(len(lines), maxPerKind)]...)
	if len(lines) > maxPerKind {
		a.say(more, len(lines)-maxPerKind)
	}
}

func sizeOf(lines []string) int { return len(strings.Join(lines, "\n")) }

func (v *visit) readOutline(ctx context.Context) error {
	return verdict.Retry(ctx, loadTimeout, func() error {
		lines, err := v.session.Page().OutlineLines(ctx)
		if err != nil {
			return err
		}
		v.outline = nil
		if len(lines) > 0 {
			v.outline = strings.Split(v.redact(strings.Join(v.refs.Lines(lines), "\n")), "\n")
		}
		return nil
	})
}

// reportTabs says where the page is if that has changed, and reports whether it is at another path.
func (v *visit) reportTabs(ctx context.Context, a *answer) (moved bool) {
	tabs, err := v.session.Page().Tabs(ctx)
	front := page.FrontOf(tabs)
	if err != nil || front < 0 {
		return false // the outline fails too, and says why
	}
	was := v.tab
	v.tab = tabs[front]
	if v.tab.URL != was.URL || v.tab.Title != was.Title {
		a.say("url: %s %q", v.line(v.tab.URL), v.line(v.tab.Title))
	}
	var others []string
	for i, tab := range tabs {
		if i != front {
			others = append(others, fmt.Sprintf("other tab %d: %s %q", i+1, v.line(tab.URL), v.line(tab.Title)))
		}
	}
	a.sayFirst(others, "(and %d more tabs)")
	path := func(address string) string { return address[:strings.IndexAny(address+"?", "?#")] }
	return path(v.tab.URL) != path(was.URL)
}

func (v *visit) line(text string) string { return progress.Line(v.redact(text), maxLine) }

func (v *visit) reportEvents(ctx context.Context, a *answer) {
	events := v.log.take(ctx, v.session.Page())
	var sent, failed, errors []string
	for _, call := range v.app.Read(events.Requests) {
		switch {
		case call.Failed() && !isFavicon(call.Request):
			failed = append(failed, "failed: "+v.call(call))
		case call.Writes() && !call.Idle && !call.Retried:
			sent = append(sent, "sent: "+v.call(call))
		}
	}
	for _, exception := range events.Exceptions {
		errors = append(errors, fmt.Sprintf("uncaught: %q", v.line(exception.Text)))
	}
	for _, message := range page.ConsoleErrors(events.Console) {
		errors = append(errors, fmt.Sprintf("console error: %q", v.line(message.Text)))
	}
	for _, lines := range [][]string{sent, failed, errors} {
		a.sayFirst(lines, "(and %d more: call logs)")
	}
	for _, download := range events.Downloads {
		a.say("downloaded: %q, %d bytes", v.line(download.Name), download.Size)
	}
	if missed := events.Missed; missed.Requests() || missed.ConsoleErrors || missed.Exceptions {
		a.say("(the page did so much that some requests or errors were dropped)")
	}
}

// isFavicon is true of a request that Chrome makes unasked.
func isFavicon(r browser.Request) bool {
	return r.IsResource() && strings.HasSuffix(r.URL, "/favicon.ico")
}

// call spells one on a line, without the app's own origin.
func (v *visit) call(r traffic.Call) string {
	address, outcome := r.URL, fmt.Sprint(r.Status)
	if app := origin.Of(v.session.URL()); app != "" && strings.HasPrefix(address, app+"/") {
		address = address[len(app):]
	}
	switch {
	case r.Error != "":
		outcome = r.Error
	case r.Status == 0:
		outcome = "no answer yet"
	}
	text := fmt.Sprintf("#%d %s %s → %s", r.ID, v.line(r.Method), v.line(address+" "+r.Operation), v.line(outcome))
	if r.Complaint != "" {
		text += fmt.Sprintf(", saying %q", v.line(r.Complaint))
	}
	return text
}
