package page

import (
	"context"
	"net/http"
	"slices"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A Log reads the page log for steps. What it returns is not redacted.
type Log struct {
	page session.Page
	app  traffic.App
	// Each reader remembers what it was last given: reader the recent requests, and whole all of them.
	reader, whole *traffic.Reader
	// Step is where the last acting step began.
	Step browser.Cursor
	// exceptions is how far uncaught errors have been taken.
	exceptions browser.Cursor
	// answers is how far all writes and page loads have been answered. Of those after it, taken has the server errors.
	answers browser.Cursor
	taken   map[uint64]bool
}

// All returns what the page has done since it was opened.
func (l *Log) All(ctx context.Context) browser.Events { return l.page.Since(ctx, 0) }

// Recent returns what the page has done since the last acting step began.
func (l *Log) Recent(ctx context.Context) browser.Events { return l.page.Since(ctx, l.Step) }

// Calls returns the requests since the last acting step began, less those that a retry made up for. Each is parsed once.
func (l *Log) Calls(ctx context.Context) ([]traffic.Call, browser.Missed) {
	events := l.Recent(ctx)
	calls := l.reader.Read(browser.Events{Requests: events.Requests})
	return slices.DeleteFunc(calls, func(c traffic.Call) bool { return c.Retried }), events.Missed
}

// Read returns the calls of what [Log.All] returned, with socket messages and storage writes.
func (l *Log) Read(events browser.Events) []traffic.Call { return l.whole.Read(events) }

// TakeExceptions returns the app's uncaught errors since it was last called.
func (l *Log) TakeExceptions(ctx context.Context) []browser.Exception {
	events := l.page.Since(ctx, l.exceptions)
	l.exceptions = events.Next
	events.Exceptions = slices.DeleteFunc(events.Exceptions, func(e browser.Exception) bool { return !l.IsApps(e.Source) })
	if events.Missed.Exceptions {
		return append(events.Exceptions, browser.Exception{Text: "The page throws so many errors that some are dropped."})
	}
	return events.Exceptions
}

// IsApps reports whether an error is the app's. One in a sandboxed frame, or in another site's frame or worker, is not.
func (l *Log) IsApps(source browser.Source) bool {
	_, ours := l.app.Place(source.Origin)
	return source.Place == browser.InPage || !source.Sandboxed && (ours || source.Origin == "")
}

// TakeServerErrors returns the app's page loads and writes that have got a 5xx, or broken, since it was last called.
func (l *Log) TakeServerErrors(ctx context.Context) (failed []traffic.Call) {
	events := l.page.Since(ctx, l.answers)
	requests := slices.DeleteFunc(events.Requests, browser.Request.IsResource)
	isNew := func(r browser.Request) bool { return r.ServerFailed() && !l.taken[r.ID] }
	if slices.ContainsFunc(requests, isNew) {
		failed = slices.DeleteFunc(l.app.Read(requests), func(c traffic.Call) bool {
			return !c.ServerError() || !isNew(c.Request) || askedAgain(c.Request, requests)
		})
	}
	l.answers, l.taken = events.Next, map[uint64]bool{}
	for _, r := range requests {
		if r.Pending() && !r.Background && (r.Method != http.MethodGet || r.Type == "Document") {
			l.answers = min(l.answers, browser.Cursor(r.ID-1))
		}
		if r.ServerFailed() {
			l.taken[r.ID] = true
		}
	}
	return failed
}

// askedAgain reports whether a request was repeated at once: the start URL while the app comes up, or one whose connection broke.
func askedAgain(first browser.Request, all []browser.Request) bool {
	mayRepeat := first.Broke || first.Type == "Document" && first.Method == http.MethodGet
	return mayRepeat && slices.ContainsFunc(all, func(r browser.Request) bool {
		return r.ID > first.ID && r.Type == first.Type && r.Method == first.Method && r.URL == first.URL && r.RequestBody == first.RequestBody
	})
}

// ConsoleErrors picks the errors out of a console's messages.
func ConsoleErrors(messages []browser.Console) []browser.Console {
	return slices.DeleteFunc(messages, func(m browser.Console) bool { return m.Level != "error" })
}

// Asked reports whether a request is a page load, or one that a script made for data.
func Asked(r browser.Request) bool {
	return r.Type == "Fetch" || r.Type == "XHR" || r.Type == "Document"
}
