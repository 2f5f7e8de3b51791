package session

import (
	"regexp"
	"slices"
	"sync"

	"golang.org/x/time/rate"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	maxPageText = 4 << 10
	// A page may cause this many events at once, and so many a second for good. The rest are counted.
	pageBurst, pageRate = 10_000, 50
	// What Seen remembers at most.
	maxSeen, maxSeenBytes = 2000, 2 << 20
)

// pageLog is what the page has done lately.
type pageLog struct {
	mu        sync.Mutex
	limit     *rate.Limiter
	flooding  bool
	seen      []browser.Event
	forgotten int
	bytes     int
}

func newPageLog() *pageLog { return &pageLog{limit: rate.NewLimiter(pageRate, pageBurst)} }

func weight(e browser.Event) int {
	switch e := e.(type) {
	case browser.Request:
		return len(e.URL) + len(e.RequestBody) + len(e.ResponseBody)
	case browser.Console:
		return len(e.Text)
	case browser.Exception:
		return len(e.Text)
	default:
		return 0
	}
}

// add remembers an event, and reports whether the trace has room for it and whether a flood begins with it.
func (p *pageLog) add(e browser.Event) (room, flood bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if console, ok := e.(browser.Console); !ok || console.Level == "error" {
		p.seen, p.bytes = append(p.seen, e), p.bytes+weight(e)
	}
	for len(p.seen) > maxSeen || p.bytes > maxSeenBytes && len(p.seen) > 1 {
		p.bytes -= weight(p.seen[0])
		p.seen[0], p.seen, p.forgotten = nil, p.seen[1:], p.forgotten+1
	}
	room = p.limit.Allow()
	flood = !room && !p.flooding
	p.flooding = !room || p.flooding && p.limit.Tokens() < pageBurst/2
	return room, flood
}

// Seen returns the page's events from a mark on (0 is the start), and the mark that follows them.
// They are whole and not redacted, so that they can be checked. Of console messages only errors are kept,
// and of a very busy page only the latest events.
func (s *Session) Seen(from int) (events []browser.Event, next int) {
	p := s.page
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.seen[min(max(0, from-p.forgotten), len(p.seen)):]), p.forgotten + len(p.seen)
}

// ordinaryCookie matches a value that is short, or is an e-mail address, a URL, a path or a time zone.
var ordinaryCookie = regexp.MustCompile(`^.{0,11}$|^[^@]+(@|%40)[\w.-]+\.[a-z]+$|^https?(:|%3A)|^(/|%2F)[^+=]*$|^[A-Z][a-z]+(/|%2F)[A-Za-z_/]+$`)

// isCredential tells a cookie that opens a session from one that remembers a choice. Hiding
// the second kind would blank out words that the model, or a recording, needs.
func isCredential(value string) bool { return !ordinaryCookie.MatchString(value) }

func (s *Session) observe(event browser.Event) {
	if credential, ok := event.(browser.Credential); ok {
		if isCredential(credential.Value) {
			s.secrets.Hide("CREDENTIAL", credential.Value)
		}
		return
	}
	room, flood := s.page.add(event)
	if flood {
		s.Record(trace.Note{Kind: "flood", Text: "The page floods the console or the network. Only some of its events are kept until it calms down."})
	}
	if _, precious := event.(browser.Download); !room && !precious {
		return
	}
	switch e := event.(type) {
	case browser.Console:
		s.Record(trace.Console{Level: e.Level, Text: s.brief(e.Text), URL: s.brief(e.URL)})
	case browser.Exception:
		s.Record(trace.Exception{Text: s.brief(e.Text), URL: s.brief(e.URL)})
	case browser.Request:
		s.Record(s.request(e))
	case browser.Navigation:
		s.Record(trace.Navigation{URL: s.brief(e.URL)})
	case browser.Download:
		s.Record(trace.Download{Name: e.Name, Size: e.Size})
	case browser.Blocked:
		s.Record(trace.Blocked{Address: s.brief(e.Address), Reason: e.Reason})
	}
}

func (s *Session) request(e browser.Request) trace.Request {
	r := trace.Request{
		Method: e.Method, URL: s.brief(e.URL), Resource: e.Type, Status: e.Status, Error: e.Error,
		Started: e.Started.UTC(), Duration: trace.Millis(e.Duration), Background: e.Background,
	}
	if e.Status >= 400 || e.Error != "" {
		r.RequestBody, r.ResponseBody = s.brief(e.RequestBody), s.brief(e.ResponseBody)
	}
	return r
}

// brief redacts a page's text and then caps it.
func (s *Session) brief(text string) string { return trace.Cap(s.secrets.Redact(text), maxPageText) }
