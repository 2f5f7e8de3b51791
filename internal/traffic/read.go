package traffic

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
)

// Read opens requests, and returns their calls in the order in which they were made.
func (a App) Read(requests []browser.Request) []Call {
	return NewReader(a).Read(browser.Events{Requests: requests})
}

// A Reader reads a page log again and again as it grows, and opens each request once. It is for one goroutine.
type Reader struct {
	app    App
	opened map[stage][]Call
}

// A stage is a request as far as it is known.
type stage struct {
	id                uint64
	status            int
	failure           string
	outlived          bool
	sent, received    int
	sentGap, replyGap browser.Gap
}

// NewReader returns a reader for the log of one window.
func NewReader(app App) *Reader { return &Reader{app: app} }

// Read returns the calls of all requests, sent messages and storage writes, in the order in which they were made.
func (r *Reader) Read(events browser.Events) []Call {
	var calls []Call
	opened := map[stage][]Call{}
	for _, request := range events.Requests {
		key := stage{
			request.ID, request.Status, request.Error, request.Outlived,
			len(request.RequestBody) + len(request.Form), len(request.ResponseBody), request.RequestGap, request.ResponseGap,
		}
		own, known := r.opened[key]
		if !known || request.ID == 0 {
			own = r.app.Open(request)
		}
		opened[key] = own
		calls = append(calls, own...)
	}
	r.opened = opened
	calls = append(calls, r.app.messages(Frames(events))...)
	for _, write := range events.StorageWrites {
		calls = append(calls, r.app.stored(write))
	}
	slices.SortStableFunc(calls, func(a, b Call) int { return a.Started.Compare(b.Started) })
	relate(calls)
	return calls
}

// envelopes are tried in turn. Each returns the calls of a request in its protocol, or none.
var envelopes = []func(Call) []Call{openServerAction, openGRPC, openTRPC, openGraphQL, openJSONRPC, openLivewire}

// Open returns the calls of one request, as far as they can be classed without the requests around it.
// A preflight has none, nor has a hop that is sent again as it was.
func (a App) Open(request browser.Request) []Call {
	resent := request.Status == http.StatusTemporaryRedirect || request.Status == http.StatusPermanentRedirect
	if request.Method == http.MethodOptions || resent {
		return nil
	}
	whole := a.Unopened(request)
	if request.IsResource() || isPolledSocket(request) {
		return []Call{whole}
	}
	for _, open := range envelopes {
		if calls := open(whole); len(calls) > 0 {
			for i := range calls {
				calls[i].parsed = &parsed{}
				calls[i].judge()
				calls[i].classRefresh()
			}
			return calls
		}
	}
	return []Call{whole}
}

// Unopened returns a request as one call, whatever envelope it may be.
func (a App) Unopened(request browser.Request) Call {
	c := Call{Request: request, Path: pathOf(request.URL), parsed: &parsed{}}
	c.Origin, c.Ours = a.Place(request.URL)
	if request.AnsweredBy == browser.ByServiceWorker {
		c.Origin, c.Ours = string(browser.ByServiceWorker), false
	}
	c.Body, c.Answer = bodyOf(request), answerOf(request)
	c.Complaint = complaintIn(c.Answer)
	lastSegment := c.Path[strings.LastIndex(c.Path, "/")+1:]
	switch {
	case c.writesByGet():
		c.class(Write, "it is a GET whose name is that of a change")
	case c.Method == http.MethodGet || c.Method == http.MethodHead:
		c.class(Read, "it is a "+c.Method)
	case c.Type == "CSPViolationReport":
		c.class(Read, "it is the browser's own report")
	case c.isTelemetry() || c.reportsEvents():
		c.class(Read, "it is a report to an analytics service")
		c.Telemetry = true
	case isPolledSocket(request):
		c.class(Read, "it only carries a socket's messages")
	case c.Method == http.MethodPost && c.Type != "Document" && asksOnly.MatchString(lastSegment):
		c.class(Unclear, "it is a POST whose name is that of a read")
	case c.Method == http.MethodPost && c.Type != "Document" && watchingPath.MatchString(c.Path):
		c.class(Unclear, "it is a POST whose name is that of analytics")
	default:
		c.class(Write, "it is a "+c.Method)
	}
	c.judge()
	c.classRefresh()
	return c
}

// answersInData is the type of an answer that may still turn out to hold an error.
var answersInData = regexp.MustCompile(`json|event-stream`)

// judge gives a request's call its outcome.
func (c *Call) judge() {
	isArriving := c.Kind == Write && c.ResponseGap == browser.GapUnfinished && c.Type != "Ping" && answersInData.MatchString(c.ResponseType)
	hidesErrors := isArriving || c.Protocol != "" && c.ResponseGap != "" && c.ResponseGap != browser.GapSkipped
	switch {
	case c.Status >= http.StatusBadRequest || c.Complaint != "":
		c.Outcome = Refused
	case c.Status == 0, hidesErrors && (c.ResponseBody == "" || !c.Answer.Exists()):
		c.Outcome = Unknown
	default:
		c.Outcome = Accepted
	}
}
