package page

import (
	"context"
	"slices"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A Log reads the page log for steps. It holds only cursors, and what it returns is not redacted.
type Log struct {
	page   session.Page
	reader *traffic.Reader
	// Step is where the last acting step began.
	Step browser.Cursor
	// exceptions is how far uncaught errors have been taken.
	exceptions browser.Cursor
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

// TakeExceptions returns the uncaught errors since it was last called.
func (l *Log) TakeExceptions(ctx context.Context) []browser.Exception {
	events := l.page.Since(ctx, l.exceptions)
	l.exceptions = events.Next
	if events.Missed.Exceptions {
		return append(events.Exceptions, browser.Exception{Text: "The page throws so many errors that some are dropped."})
	}
	return events.Exceptions
}

// ConsoleErrors picks the errors out of a console's messages.
func ConsoleErrors(messages []browser.Console) []browser.Console {
	return slices.DeleteFunc(messages, func(m browser.Console) bool { return m.Level != "error" })
}

// Asked reports whether a request is a page load, or one that a script made for data.
func Asked(r browser.Request) bool {
	return r.Type == "Fetch" || r.Type == "XHR" || r.Type == "Document"
}
