package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
)

const (
	maxQueuedEvents = 4096
	maxNotes        = 20
	flushTimeout    = 5 * time.Second
)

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

func (q *eventQueue) start(log *pagelog.Log, observe func(Event)) {
	deliver := func(entry func() Event) {
		event := entry()
		if r, ok := event.(Request); ok {
			log.Update(r.ID, func(logged *Request) { *logged = r })
			log.End(r.ID)
		} else if event != nil {
			log.Add(event)
		}
		if event != nil && observe != nil {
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
