package session

import (
	"regexp"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	maxPageText = 4 << 10
	// A page may cause this many events at once, and so many a second for good. The rest are counted.
	pageBurst, pageRate = 10_000, 50
)

// ordinaryCookie matches a value that is short, or is an e-mail address, a URL, a path or a time zone.
var ordinaryCookie = regexp.MustCompile(`^.{0,11}$|^[^@]+(@|%40)[\w.-]+\.[a-z]+$|^https?(:|%3A)|^(/|%2F)[^+=]*$|^[A-Z][a-z]+(/|%2F)[A-Za-z_/]+$`)

// isCredential tells a cookie that opens a session from one that remembers a choice. Hiding
// the second kind would blank out words that the model, or a recording, needs.
func isCredential(value string) bool { return !ordinaryCookie.MatchString(value) }

func (s *Session) observe(event browser.Event) {
	if credential, ok := event.(browser.CredentialSeen); ok {
		values := []string{credential.Value}
		if _, bare, ok := strings.Cut(credential.Value, " "); ok && credential.Name == "Authorization" {
			values = append(values, bare) // a page has the token without its scheme
		}
		for _, value := range values {
			if isCredential(value) {
				s.secrets.Hide("CREDENTIAL", value)
			}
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
