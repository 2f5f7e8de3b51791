package pagelog

import (
	"container/list"
	"sort"
)

// A kind is a part of the log with room of its own.
type kind int

const (
	writes       kind = iota
	serverErrors      // of writes and documents: one fails a test, so no flood may push it out
	documents
	reads
	resources
	sentFrames
	receivedFrames
	storageWrites
	messages
	consoleErrors
	exceptions
	credentials
	navigations
	downloads
	blocked
	kinds
)

const (
	mebibyte = 1 << 20
	// entryOverhead is about what an event takes apart from its text.
	entryOverhead = 400
)

// room is how many bytes of each kind are kept. Requests take about 2 KB each, so several thousand fit.
// The kinds that carry data have room for one of MaxBody and many more of a usual size.
var room = [kinds]int{
	writes: 16 * mebibyte, serverErrors: 4 * mebibyte, documents: 2 * mebibyte, reads: 16 * mebibyte, resources: 4 * mebibyte,
	sentFrames: 12 * mebibyte, receivedFrames: 12 * mebibyte, storageWrites: 20 * mebibyte,
	messages: 2 * mebibyte, consoleErrors: 2 * mebibyte, exceptions: 2 * mebibyte,
	credentials: 8 * mebibyte, navigations: mebibyte, downloads: mebibyte, blocked: mebibyte,
}

// An entry is an event with its places in the log. They differ only for a request.
type entry struct {
	event        Event
	begun, ended Cursor
	size         int
	// body is its place in a bodyQueue, which has counted bodySize for it.
	body     *list.Element
	bodySize int
}

// A queue holds the latest events of one kind, in the order in which they were completed.
type queue struct {
	entries []*entry
	size    int
	// lostBegun and lostEnded are the latest places of the events that it has dropped.
	lostBegun, lostEnded Cursor
}

func (q *queue) push(e *entry, room int, dropped func(*entry)) {
	e.size = entryOverhead + e.event.size()
	q.entries = append(q.entries, e)
	q.size += e.size
	for q.size > room {
		oldest := q.entries[0]
		q.entries[0] = nil
		q.entries = q.entries[1:]
		q.size -= oldest.size
		q.lose(oldest)
		dropped(oldest)
	}
}

func (q *queue) lose(e *entry) {
	q.lostBegun = max(q.lostBegun, e.begun)
	q.lostEnded = max(q.lostEnded, e.ended)
}

func (q *queue) endedAfter(cursor Cursor) []*entry {
	first := sort.Search(len(q.entries), func(i int) bool { return q.entries[i].ended > cursor })
	return q.entries[first:]
}

// Bodies have room apart from their requests, so that a long upload leaves every request known.
// The small ones have their own, so that it does not push out the form that was sent just before it either.
const (
	smallWriteBodies = iota
	largeWriteBodies
	smallReadBodies
	largeReadBodies
	bodyKinds

	largeBody = 64 << 10
)

var bodyRoom = [bodyKinds]int{
	smallWriteBodies: 4 * mebibyte, largeWriteBodies: 2*MaxBody + mebibyte,
	smallReadBodies: 4 * mebibyte, largeReadBodies: 2*MaxBody + mebibyte,
}

// A bodyQueue lists the requests that hold bodies, oldest first.
type bodyQueue struct {
	entries list.List
	size    int
}

func (l *Log) bodyQueueOf(e *entry) (*bodyQueue, int) {
	k := smallReadBodies
	if e.event.(Request).mayWrite() {
		k = smallWriteBodies
	}
	if e.bodySize > largeBody {
		k++
	}
	return &l.bodies[k], bodyRoom[k]
}

// weighBodies counts a request's bodies as they are now, and drops older ones to make room.
func (l *Log) weighBodies(e *entry) {
	size := e.event.(Request).bodySize()
	if size == e.bodySize {
		return
	}
	l.releaseBodies(e)
	e.bodySize = size
	q, room := l.bodyQueueOf(e)
	e.body = q.entries.PushBack(e)
	q.size += size
	for q.size > room {
		oldest := q.entries.Front().Value.(*entry)
		l.releaseBodies(oldest)
		oldest.event = oldest.event.(Request).withoutBodies()
	}
}

func (l *Log) releaseBodies(e *entry) {
	if e.body == nil {
		return
	}
	q, _ := l.bodyQueueOf(e)
	q.entries.Remove(e.body)
	q.size -= e.bodySize
	e.body, e.bodySize = nil, 0
}
