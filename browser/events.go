package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxQueuedEvents = 4096
	maxNotes        = 20
	flushTimeout    = 5 * time.Second
)

// An Event is something that happened in a window: a [Console], [Exception],
// [Request], [CredentialSeen], [Navigation], [Download] or [Blocked].
type Event interface{ event() }

// Console is a message on a page's console.
type Console struct {
	// Level is "error", "warning", "info", "log" or "debug".
	Level, Text, URL string
}

// Exception is an error or a rejected promise that the page did not catch.
type Exception struct{ Text, URL string }

// Request is an HTTP request that has been answered or has failed. Each hop of a redirect is one.
type Request struct {
	Method, URL string
	// Type is Chrome's name for what was asked for: "Document", "Fetch", "XHR", "Image" and so on.
	Type string
	// Status is zero when no answer came, and Error then says why.
	Status   int
	Error    string
	Started  time.Time
	Duration time.Duration
	// Background is true when the request descends from a poll, a clock or an earlier action.
	Background bool
	// Deferred is true when it is the action's, but was held back by a timer, as by a debounce.
	Deferred bool
	// RequestType is the Content-Type of RequestBody. Bodies are cut at 256 KiB.
	RequestType, RequestBody string
	// ResponseBody is kept for an error status, and for the JSON answer to a write.
	ResponseBody string
}

// CredentialSeen is a cookie or Authorization value, reported once, so that it can be kept out of what is written.
type CredentialSeen struct{ Name, Value string }

// Navigation says that a tab has a new URL.
type Navigation struct{ URL string }

// Download is a file that has been saved.
type Download struct {
	Name, Path string
	Size       int64
}

// Blocked is a connection that a network rule refused.
type Blocked struct{ Address, Reason string }

func (Console) event()        {}
func (Exception) event()      {}
func (Request) event()        {}
func (CredentialSeen) event() {}
func (Navigation) event()     {}
func (Download) event()       {}
func (Blocked) event()        {}

// A Note tells a model what a screenshot cannot.
type Note struct {
	// Kind is "tab", "dialog", "download", "blocked", "print", "link", "keys", "error", "unsettled" or "recovered".
	Kind string `json:"kind"`
	Text string `json:"text"`
}

const (
	printNote = "The page was to be printed, but there is no printer. Nothing was printed."
	linkNote  = "The link to %q is for another program, and was not opened."
)

// note adds a note for the next Look. The caller holds w.mu.
func (w *Window) note(kind, format string, args ...any) {
	note := Note{kind, fmt.Sprintf(format, args...)}
	if slices.Contains(w.notes, note) {
		return
	}
	w.notes = append(w.notes[max(0, len(w.notes)-maxNotes+1):], note)
}

// tell is note for a caller who does not hold w.mu.
func (w *Window) tell(kind, format string, args ...any) {
	w.update(func() { w.note(kind, format, args...) })
}

// An eventQueue hands events to the observer without ever holding up Chrome's connection.
// Its entries are functions, so that an event may fetch what it lacks and still keep its place.
type eventQueue struct {
	entries chan func() Event
	quit    chan struct{}
	pump    sync.WaitGroup
}

func newEventQueue() *eventQueue {
	return &eventQueue{entries: make(chan func() Event, maxQueuedEvents), quit: make(chan struct{})}
}

func (q *eventQueue) start(observe func(Event)) {
	deliver := func(entry func() Event) {
		if event := entry(); event != nil && observe != nil {
			observe(event)
		}
	}
	q.pump.Go(func() {
		for {
			select {
			case entry := <-q.entries:
				deliver(entry)
			case <-q.quit:
				for range len(q.entries) {
					deliver(<-q.entries)
				}
				return
			}
		}
	})
}

func (q *eventQueue) stop() {
	close(q.quit)
	q.pump.Wait()
}

func (q *eventQueue) add(event Event) { q.addLazy(func() Event { return event }) }

func (q *eventQueue) addLazy(entry func() Event) {
	select {
	case q.entries <- entry:
	default: // the observer is thousands of events behind
	}
}

// crowded is true when the room that is left should be kept for events that matter more than chatter.
func (q *eventQueue) crowded() bool { return len(q.entries) > maxQueuedEvents/2 }

// flush waits until the observer has had every event so far.
func (w *Window) flush(ctx context.Context) {
	reached := make(chan struct{})
	w.events.addLazy(func() Event {
		close(reached)
		return nil
	})
	_ = w.until(ctx, flushTimeout, reached, nil) // a slow observer only gets them later
}

// cut shortens text to at most limit bytes.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
