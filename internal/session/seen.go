package session

import (
	"sync"

	"golang.org/x/time/rate"

	"github.com/pillion-dev/pillion/browser"
)

// What is remembered of each kind of event at most.
const maxSeen, maxSeenBytes = 2000, 2 << 20

// pageLog is what the page has done lately. Each kind has its own room, so that a flood of one cannot hide another.
type pageLog struct {
	mu       sync.Mutex
	limit    *rate.Limiter
	flooding bool

	requests   latest[browser.Request]
	exceptions latest[browser.Exception]
	errors     latest[browser.Console]
	downloads  latest[browser.Download]
}

func newPageLog() *pageLog { return &pageLog{limit: rate.NewLimiter(pageRate, pageBurst)} }

// add remembers an event, and reports whether the trace has room for it and whether a flood begins with it.
func (p *pageLog) add(event browser.Event) (room, flood bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case browser.Request:
		p.requests.add(e, len(e.URL)+len(e.RequestBody)+len(e.ResponseBody))
	case browser.Exception:
		p.exceptions.add(e, len(e.Text))
	case browser.Download:
		p.downloads.add(e, 0)
	case browser.Console:
		if e.Level == "error" {
			p.errors.add(e, len(e.Text))
		}
	}
	room = p.limit.Allow()
	flood = !room && !p.flooding
	p.flooding = !room || p.flooding && p.limit.Tokens() < pageBurst/2
	return room, flood
}

// News is what the page has done since the last were taken. It is whole and not redacted, so that it can be checked.
type News struct {
	Requests      []browser.Request
	Exceptions    []browser.Exception
	ConsoleErrors []browser.Console
	Downloads     []browser.Download
	// A very busy page loses its oldest events.
	LostRequests, LostExceptions bool
}

// TakeNews is for the one party that checks the page.
func (s *Session) TakeNews() (n News) {
	p := s.page
	p.mu.Lock()
	defer p.mu.Unlock()
	n.Requests, n.LostRequests = p.requests.take()
	n.Exceptions, n.LostExceptions = p.exceptions.take()
	n.ConsoleErrors, _ = p.errors.take()
	n.Downloads, _ = p.downloads.take()
	return n
}

// latest keeps as many of the last events as fit.
type latest[T any] struct {
	events []T
	sizes  []int
	bytes  int
	lost   bool
}

func (l *latest[T]) add(event T, size int) {
	l.events, l.sizes, l.bytes = append(l.events, event), append(l.sizes, size), l.bytes+size
	for len(l.events) > maxSeen || l.bytes > maxSeenBytes {
		clear(l.events[:1])
		l.events, l.sizes, l.bytes, l.lost = l.events[1:], l.sizes[1:], l.bytes-l.sizes[0], true
	}
}

func (l *latest[T]) take() (events []T, lost bool) {
	events, lost = l.events, l.lost
	*l = latest[T]{}
	return events, lost
}
