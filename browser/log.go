package browser

import (
	"context"
	"time"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
)

// The page log's events, and the types of their fields.
type (
	// An Event is a [Console], [Exception], [Request], [SocketFrame], [StorageWrite],
	// [CredentialSeen], [Navigation], [Download] or [Blocked], or says what was [Missed].
	Event = pagelog.Event
	// Console is a message on a page's console.
	Console = pagelog.Console
	// Exception is an error or a rejected promise that the page did not catch.
	Exception = pagelog.Exception
	// Request is an HTTP request. Each hop of a redirect is one.
	Request = pagelog.Request
	// A FormField is one part of a multipart form.
	FormField = pagelog.FormField
	// A FormFile is a file in a form.
	FormFile = pagelog.FormFile
	// A SocketFrame is a message that was sent or received on a websocket.
	SocketFrame = pagelog.SocketFrame
	// A StorageWrite is a change to local storage or IndexedDB.
	StorageWrite = pagelog.StorageWrite
	// CredentialSeen is a cookie or Authorization value, reported so that it can be kept out of what is written.
	CredentialSeen = pagelog.CredentialSeen
	// Navigation says that a tab has a new URL.
	Navigation = pagelog.Navigation
	// Download is a file that has been saved.
	Download = pagelog.Download
	// Blocked is a connection that a network rule refused.
	Blocked = pagelog.Blocked
	// Missed says of each kind of event whether the log dropped some before the reader came to them.
	Missed = pagelog.Missed
	// A Source says whether something came from a tab's top document, a frame or a worker, and from which origin.
	Source = pagelog.Source
	// A Gap says why a body is not whole. The zero value is no gap.
	Gap = pagelog.Gap
	// A Cursor is a place in a window's page log. The zero value is its start.
	Cursor = pagelog.Cursor
	// Events is what happened after a cursor.
	Events = pagelog.Events
)

// The places of a [Source].
const (
	InPage   = pagelog.InPage
	InFrame  = pagelog.InFrame
	InWorker = pagelog.InWorker
)

// Who can have answered a [Request].
const (
	ByServer        = pagelog.ByServer
	ByServiceWorker = pagelog.ByServiceWorker
	ByCache         = pagelog.ByCache
	ByMock          = pagelog.ByMock
)

// The reasons for a [Gap].
const (
	GapCut        = pagelog.Cut
	GapUnreadable = pagelog.Unreadable
	GapUnfinished = pagelog.Unfinished
	GapDropped    = pagelog.Dropped
	GapSkipped    = pagelog.Skipped
)

// The areas of a [StorageWrite].
const (
	LocalStorage   = pagelog.LocalStorage
	SessionStorage = pagelog.SessionStorage
	IndexedDB      = pagelog.IndexedDB
)

// Cursor returns the place in the page log after all that has happened so far.
func (w *Window) Cursor() Cursor { return w.log.Now() }

// Since returns what the window's pages have done after a cursor. It first waits for the bodies that Chrome is
// handing over, and until the observer has had every event so far. It does not wait for an action, and works after Close.
func (w *Window) Since(ctx context.Context, cursor Cursor) Events {
	w.flush(ctx)
	return w.log.Since(cursor)
}

// observerTimeout is how long a slow observer is waited for. It only gets its events later.
const observerTimeout = 5 * time.Second

func (w *Window) flush(ctx context.Context) {
	w.traffic.Flush(ctx)
	if w.observer != nil {
		_ = w.tree.Waiter.Until(ctx, observerTimeout, nil, w.observer.Reached())
	}
}
