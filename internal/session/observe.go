package session

import (
	"regexp"
	"strings"

	"golang.org/x/time/rate"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/secret"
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

// An observer copies what the page does into the trace. The window calls it for one event at a time.
type observer struct {
	session  *Session
	limit    *rate.Limiter
	flooding bool
}

func newObserver(s *Session) *observer {
	return &observer{session: s, limit: rate.NewLimiter(pageRate, pageBurst)}
}

// hasRoom reports whether the trace takes another event, and says there when it begins not to.
func (o *observer) hasRoom() bool {
	room := o.limit.Allow()
	if !room && !o.flooding {
		o.session.Record(trace.Note{Kind: "flood", Text: "The page floods the console or the network. Only some of its events are kept until it calms down."})
	}
	o.flooding = !room || o.flooding && o.limit.Tokens() < pageBurst/2
	return room
}

func (o *observer) observe(event browser.Event) {
	s := o.session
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
	if _, precious := event.(browser.Download); !precious && !o.hasRoom() {
		return
	}
	switch e := event.(type) {
	case browser.Console:
		s.Record(trace.Console{Level: e.Level, Text: pageText(s.secrets, e.Text), URL: pageText(s.secrets, e.URL)})
	case browser.Exception:
		s.Record(trace.Exception{Text: pageText(s.secrets, e.Text), URL: pageText(s.secrets, e.URL)})
	case browser.Request:
		s.Record(o.request(e))
		if e.Type == "Document" {
			o.pageLoads()
		}
	case browser.Navigation:
		s.Record(trace.Navigation{URL: pageText(s.secrets, e.URL)})
		o.pageLoads()
	case browser.Download:
		s.Record(trace.Download{Name: e.Name, Size: e.Size})
	case browser.Blocked:
		s.Record(trace.Blocked{Address: pageText(s.secrets, e.Address), Reason: e.Reason})
	}
}

// pageLoads gets a picture of a page to which a person has gone. Their actions are not waited for, so it comes after them.
func (o *observer) pageLoads() {
	if o.session.control.now().Holder() != "" {
		o.session.actor.wantPicture()
	}
}

func (o *observer) request(e browser.Request) trace.Request {
	s := o.session
	r := trace.Request{
		Method: e.Method, URL: pageText(s.secrets, e.URL), Resource: e.Type, Status: e.Status, Error: e.Error,
		Started: e.Started.UTC(), Duration: trace.Millis(e.Duration), Background: e.Background,
	}
	if e.Status >= 400 || e.Error != "" {
		r.RequestBody, r.ResponseBody = pageText(s.secrets, e.RequestBody), pageText(s.secrets, e.ResponseBody)
	}
	return r
}

// pageText redacts a page's text and then caps it.
func pageText(secrets *secret.Set, text string) string {
	return trace.Cap(secrets.Redact(text), maxPageText)
}
