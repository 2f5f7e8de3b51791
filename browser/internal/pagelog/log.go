// Package pagelog keeps what the pages of a window have done, within a bound in bytes.
//
// Each kind of event has room of its own, so that a flood of one kind cannot push out another.
// Readers hold cursors and never hold up the writer. One that comes too late is told what it missed.
package pagelog

import (
	"cmp"
	"slices"
	"sync"
)

// A Cursor is a place in a log. The zero value is its start.
type Cursor uint64

// Events is what happened after a cursor. It is whole and not redacted, so that it can be checked.
type Events struct {
	// Requests are those that were sent after the cursor, in that order, with all that is known of them so far.
	// Some may be pending: read from the same cursor again to see their answers.
	Requests      []Request
	SocketFrames  []SocketFrame
	StorageWrites []StorageWrite
	Console       []Console
	Exceptions    []Exception
	Navigations   []Navigation
	Downloads     []Download
	Missed        Missed
	// Next is the place after the last of them.
	Next Cursor
}

// A Log is a window's page log. Its methods may be called concurrently.
type Log struct {
	mu  sync.Mutex
	now Cursor
	// lastEnded is the place of the last event that was completed.
	lastEnded Cursor
	queues    [kinds]queue
	bodies    [bodyKinds]bodyQueue
	// open holds the requests of which more is to come, by ID.
	open map[uint64]*entry
	// grown is closed when an event is added. It is nil while nobody waits.
	grown chan struct{}
}

// New returns an empty log.
func New() *Log { return &Log{open: map[uint64]*entry{}} }

// Add logs an event that is complete.
func (l *Log) Add(event Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.finish(&entry{event: event, begun: l.now + 1})
}

// Begin logs a request that has been sent, and returns its ID. The caller must call End for it, and bounds how many are open.
func (l *Log) Begin(r Request) uint64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.now++
	r.ID = uint64(l.now)
	e := &entry{event: r, begun: l.now}
	l.open[r.ID] = e
	l.weighBodies(e)
	return r.ID
}

// Update changes an open request.
func (l *Log) Update(id uint64, change func(*Request)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.open[id]; e != nil {
		r := e.event.(Request)
		change(&r)
		e.event = r
		l.weighBodies(e)
	}
}

// End says that no more will be known of a request.
func (l *Log) End(id uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.open[id]; e != nil {
		delete(l.open, id)
		l.finish(e)
	}
}

// Retract takes back an open request that turned out to be none of the page's doing.
func (l *Log) Retract(id uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.open[id]; e != nil {
		delete(l.open, id)
		l.releaseBodies(e)
	}
}

// Lose gives up an open request, which its readers have then missed.
func (l *Log) Lose(id uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e := l.open[id]; e != nil {
		delete(l.open, id)
		l.releaseBodies(e)
		l.now++
		e.ended = l.now
		l.queues[e.event.kind()].lose(e)
	}
}

func (l *Log) finish(e *entry) {
	l.now++
	e.ended, l.lastEnded = l.now, l.now
	k := e.event.kind()
	l.queues[k].push(e, room[k], l.releaseBodies)
	if l.grown != nil {
		close(l.grown)
		l.grown = nil
	}
}

// Now returns the place after all that has happened so far.
func (l *Log) Now() Cursor {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.now
}

// Since returns what happened after a cursor.
func (l *Log) Since(cursor Cursor) Events {
	l.mu.Lock()
	defer l.mu.Unlock()
	events := Events{Next: l.now}
	var entries []*entry
	for k := range kinds {
		if l.queues[k].lostBegun > cursor {
			*events.Missed.flag(k) = true
		}
		entries = append(entries, l.queues[k].endedAfter(cursor)...)
	}
	for _, e := range l.open {
		entries = append(entries, e)
	}
	entries = slices.DeleteFunc(entries, func(e *entry) bool { return e.begun <= cursor })
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.begun, b.begun) })
	for _, e := range entries {
		events.add(e.event)
	}
	return events
}

func (s *Events) add(event Event) {
	switch e := event.(type) {
	case Request:
		s.Requests = append(s.Requests, e)
	case SocketFrame:
		s.SocketFrames = append(s.SocketFrames, e)
	case StorageWrite:
		s.StorageWrites = append(s.StorageWrites, e)
	case Console:
		s.Console = append(s.Console, e)
	case Exception:
		s.Exceptions = append(s.Exceptions, e)
	case Navigation:
		s.Navigations = append(s.Navigations, e)
	case Download:
		s.Downloads = append(s.Downloads, e)
	}
}
