package session

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// maxPageText is what the trace keeps of one text from the page.
	maxPageText = 4 << 10
	// maxRedacted is how much of it is redacted first: enough that no secret is cut before it is recognised.
	maxRedacted = 32 << 10
	// A page may cause this many events of one kind at once, and so many a second for good.
	pageBurst, pageRate = 10_000, 50
)

// An observer copies what the page does into the trace. The window calls it for one event at a time.
type observer struct {
	session *Session
	app     traffic.App
	// Each kind has its own limit, so that a flood of one cannot hide another.
	console, exceptions, requests, others floodLimit
}

// A floodLimit says whether the trace has room for another event of one kind.
type floodLimit struct {
	rate     *rate.Limiter
	flooding bool
}

func newObserver(s *Session) *observer {
	return &observer{session: s, app: traffic.App{Start: s.url, Origins: s.app.Origins}}
}

func (o *observer) observe(event browser.Event) {
	s := o.session
	s.watch.learnFrom(event)
	switch e := event.(type) {
	case browser.Console:
		o.record(&o.console, func() trace.Body { return trace.Console{Level: e.Level, Text: o.text(e.Text), URL: o.text(e.URL)} })
	case browser.Exception:
		o.record(&o.exceptions, func() trace.Body { return trace.Exception{Text: o.text(e.Text), URL: o.text(e.URL)} })
	case browser.Request:
		o.record(&o.requests, func() trace.Body { return o.request(e) })
		if e.Type == "Document" {
			o.pageLoads()
		}
	case browser.Navigation:
		o.record(&o.others, func() trace.Body { return trace.Navigation{URL: o.text(e.URL)} })
		o.pageLoads()
	case browser.Blocked:
		o.record(&o.others, func() trace.Body { return trace.Blocked{Address: o.text(e.Address), Reason: e.Reason} })
	case browser.Download:
		s.Record(trace.Download{Name: e.Name, Size: e.Size}) // even in a flood, since its file is there
	case browser.Missed:
		o.flood(&o.others)
	}
}

// record makes and writes an event, if the trace has room for it.
func (o *observer) record(limit *floodLimit, event func() trace.Body) {
	if limit.rate == nil {
		limit.rate = rate.NewLimiter(pageRate, pageBurst)
	}
	if !limit.rate.Allow() {
		o.flood(limit)
		return
	}
	limit.flooding = limit.flooding && limit.rate.Tokens() < pageBurst/2
	o.session.Record(event())
}

// flood says in the trace when events begin to be left out.
func (o *observer) flood(limit *floodLimit) {
	if !limit.flooding {
		o.session.Record(trace.Note{Kind: "flood", Text: "The page floods the console or the network. Only some of its events are kept until it calms down."})
	}
	limit.flooding = true
}

// pageLoads gets a picture of a page to which a person has gone. Their actions are not waited for, so it comes after them.
func (o *observer) pageLoads() {
	if o.session.control.now().Holder() != "" {
		o.session.actor.wantPicture()
	}
}

// request keeps the bodies of a request only if it failed, or one of the calls in it did.
func (o *observer) request(e browser.Request) trace.Request {
	r := trace.Request{
		Method: e.Method, URL: o.text(e.URL), Resource: e.Type, Status: e.Status, Error: e.Error,
		Started: e.Started.UTC().Truncate(time.Microsecond), Duration: trace.Millis(e.Duration), Background: e.Background,
	}
	for _, call := range o.app.Open(e) {
		if call.Failed() {
			r.Failed, r.Refusal = true, cmp.Or(r.Refusal, o.text(call.Complaint))
		}
	}
	if r.Failed {
		r.RequestBody = o.body(cmp.Or(e.RequestBody, formText(e.Form)), e.RequestGap)
		r.ResponseBody = o.body(e.ResponseBody, e.ResponseGap)
	}
	return r
}

// body shows a body as text, or says why it cannot. In bytes that are not text, a secret could not be found.
func (o *observer) body(body string, gap browser.Gap) string {
	switch {
	case body == "" && gap != "" && gap != browser.GapSkipped:
		return fmt.Sprintf("(The body %s.)", gap)
	case gap == "" && !utf8.ValidString(body):
		return fmt.Sprintf("(%d bytes that are not UTF-8 text)", len(body))
	}
	return o.text(body)
}

// formText spells a multipart form as a plain one, with each file as its name.
func formText(form []browser.FormField) string {
	var pairs []string
	for _, field := range form {
		value := field.Value
		if field.File != nil {
			value = cmp.Or(value, field.File.Name)
		}
		pairs = append(pairs, url.QueryEscape(field.Name)+"="+url.QueryEscape(head(value)))
	}
	return strings.Join(pairs, "&")
}

func (o *observer) text(text string) string { return pageText(o.session.secrets, text) }

// pageText redacts a page's text and then caps it.
func pageText(secrets *secret.Set, text string) string {
	if len(text) > maxRedacted {
		return trace.CapStart(secrets.Redact(text[:maxRedacted]), len(text)-maxRedacted, maxPageText)
	}
	return trace.Cap(secrets.Redact(text), maxPageText)
}
