package network

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

const (
	// Aborted is Chrome's error for a request that was given up, and for a navigation that brings no page.
	Aborted = "net::ERR_ABORTED"
	// maxOpen is how many requests of one class are followed at once. Readers are told that they missed the rest.
	maxOpen = 10_000

	// The agent sends requests through functions of these names, and Chrome reports the stack.
	backgroundMarker, deferredMarker, keepaliveMarker = "pillionBackground", "pillionDeferred", "pillionKeepalive"
)

// A class of requests has a bound of its own, so that thousands of pictures cannot hide a write.
type class int

const (
	resourceClass class = iota
	readClass
	writeClass
	classes
)

// A request is one hop that Chrome has not finished with.
type request struct {
	id network.RequestID
	// entry is its ID in the log, or zero if it is not logged.
	entry                  uint64
	class                  class
	method, url, chromeURL string
	kind                   network.ResourceType
	host                   *targets.Host
	frame                  cdp.FrameID
	loader                 cdp.LoaderID
	started                time.Time
	status                 int

	// keepalive is true if it goes on without its page. orphaned is when that page went.
	keepalive bool
	orphaned  time.Time
	// lateStatus and lateHeaders are the answer to such a request, as the network process saw it.
	lateStatus  int
	lateHeaders network.Headers
	// forwarded is true if it is one of the two halves of a request that a service worker passed on.
	forwarded bool
	bodies
}

func (r *request) isDocument() bool { return r.kind == "Document" }
func (r *request) outlived() bool   { return !r.orphaned.IsZero() }

func (r *request) resource() (Resource, bool) {
	cosmetic := r.kind == "Image" || r.kind == "Font"
	resource := Resource{URL: r.url, ChromeURL: r.chromeURL, Cosmetic: cosmetic, Started: r.started, Answered: r.status != 0}
	return resource, cosmetic || r.kind == "Script" || r.kind == "Stylesheet"
}

func classOf(r pagelog.Request) class {
	switch {
	case r.IsResource():
		return resourceClass
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		return readClass
	}
	return writeClass
}

func (t *Tracker) sent(h *targets.Host, e network.EventRequestWillBeSent) {
	logged := pagelog.Request{
		Method: e.Request.Method, URL: t.gate.AppURL(e.Request.URL), Type: string(e.Type), Started: time.Now(),
		Source:     h.SourceOfFrame(e.FrameID),
		Background: marked(e.Initiator, backgroundMarker), Deferred: marked(e.Initiator, deferredMarker),
		RequestType: header(e.Request.Headers, "Content-Type"), ResponseGap: pagelog.Unfinished,
	}
	r := &request{
		id: e.RequestID, class: classOf(logged), method: logged.Method, url: logged.URL, chromeURL: e.Request.URL, kind: e.Type,
		host: h, frame: e.FrameID, loader: e.LoaderID, started: logged.Started,
		keepalive: e.Type == "Ping" || marked(e.Initiator, keepaliveMarker),
	}
	if hop := t.open[e.RequestID]; hop != nil {
		t.redirected(hop, e, r, &logged)
	}
	// A worker's own script is asked for by its page, which never hears the answer.
	ofWorker := e.LoaderID == "" && h.Root != nil && e.Type == "Script"
	if !targets.IsWeb(e.Request.URL) || ofWorker {
		return
	}
	if r.isDocument() && string(e.RequestID) == string(e.LoaderID) {
		t.tree.Frame(e.FrameID).RequestSent(e.Request.URL, e.LoaderID)
	}
	t.findCredentials(e.Request.Headers)
	if r.class != resourceClass {
		logged.RequestHeaders = headers(e.Request.Headers)
	}
	if t.mocks.early[r.id] {
		delete(t.mocks.early, r.id)
		logged.AnsweredBy = pagelog.ByMock
	}
	r.entry = t.log.Begin(logged)
	if t.counts[r.class] >= maxOpen {
		t.log.Lose(r.entry)
		return
	}
	t.open[r.id] = r
	t.counts[r.class]++
	t.joinForwarded(r)
	if e.Request.HasPostData && logged.RequestBody == "" && logged.Form == nil {
		t.expectBody(r, logged.RequestType, e.Request.PostDataEntries)
	}
}

// redirected ends a hop, and gives the next what it inherits.
func (t *Tracker) redirected(hop *request, e network.EventRequestWillBeSent, next *request, logged *pagelog.Request) {
	next.keepalive = hop.keepalive
	if e.RedirectResponse != nil {
		t.setStatus(hop, int(e.RedirectResponse.Status), e.RedirectResponse.Headers)
	}
	t.log.Update(hop.entry, func(before *pagelog.Request) {
		before.ResponseGap = ""
		logged.RedirectOf, logged.Source, logged.Background, logged.Deferred = before.ID, before.Source, before.Background, before.Deferred
		if e.Request.HasPostData {
			logged.RequestBody, logged.Form = before.RequestBody, before.Form
		}
		if hop.status == http.StatusTemporaryRedirect && hop.url == logged.URL && hop.chromeURL != e.Request.URL {
			logged.RedirectOf = before.RedirectOf
		}
	})
	if logged.RedirectOf != hop.entry { // the gate sent Chrome to the https form of the URL, and the app never saw that
		t.log.Retract(hop.entry)
	}
	if hop.isDocument() && !targets.IsWeb(e.Request.URL) {
		t.tree.Notes.AddLink(e.Request.URL)
	}
	t.end(hop)
}

func marked(initiator *network.Initiator, marker string) bool {
	return initiator != nil && initiator.Stack != nil &&
		slices.ContainsFunc(initiator.Stack.CallFrames, func(f *runtime.CallFrame) bool { return f.FunctionName == marker })
}

// answered takes the status as the outcome, since Chrome may never finish, or may fail, a body that the page does not read.
func (t *Tracker) answered(h *targets.Host, e network.EventResponseReceived) {
	r := t.open[e.RequestID]
	if r == nil {
		return
	}
	r.host = h // a cross-site frame's document is asked for by one host and received by another
	t.setStatus(r, int(e.Response.Status), e.Response.Headers)
	t.log.Update(r.entry, func(logged *pagelog.Request) {
		switch {
		case e.Response.FromServiceWorker && e.Response.ServiceWorkerResponseSource != "network":
			logged.AnsweredBy = pagelog.ByServiceWorker
		case e.Response.FromDiskCache || e.Response.FromPrefetchCache:
			logged.AnsweredBy = pagelog.ByCache
		}
	})
	t.expectAnswer(r, e.Response)
	t.completeIfKnown(r)
}

func (t *Tracker) setStatus(r *request, status int, received network.Headers) {
	r.status = status
	t.log.Update(r.entry, func(logged *pagelog.Request) {
		logged.Status, logged.Duration = status, time.Since(logged.Started)
		logged.URL = t.gate.AppURL(logged.URL) // the gate may have learnt since that it is plain http
		logged.ResponseType = header(received, "Content-Type")
		if r.class != resourceClass {
			logged.ResponseHeaders = headers(received)
		}
	})
}

func (t *Tracker) finished(e network.EventLoadingFinished) {
	if r := t.open[e.RequestID]; r != nil {
		r.arrived = true
		t.end(r)
	}
}

func (t *Tracker) failed(e network.EventLoadingFailed) {
	r := t.open[e.RequestID]
	if r == nil {
		return
	}
	if r.keepalive && r.status == 0 && e.ErrorText == Aborted {
		t.outlive(r)
		return
	}
	var cause string
	if r.status == 0 {
		cause = t.Diagnose(r.chromeURL, cmp.Or(e.ErrorText, string(e.BlockedReason))).Cause
		if e.CorsErrorStatus != nil {
			cause = "CORS does not allow it (" + string(e.CorsErrorStatus.CorsError) + ")"
		}
		broke := e.ErrorText != Aborted && !e.Canceled
		t.log.Update(r.entry, func(logged *pagelog.Request) { logged.Error, logged.Broke = cause, broke })
	}
	if r.isDocument() {
		t.documentFailed(r, e.ErrorText, cause)
	}
	t.end(r)
}

// documentFailed handles a navigation that brings no page: a network error, a download, or an answer with no content.
func (t *Tracker) documentFailed(r *request, chromeSays, cause string) {
	t.load.failedURL = r.chromeURL
	if t.load.willRetry && r.status == 0 {
		t.log.Retract(r.entry)
	}
	f := t.tree.Frame(r.frame)
	switch {
	case !f.RequestEnded(r.loader):
	case chromeSays != Aborted: // an error page commits
		if f == f.Tab.Host.Root && !t.load.active {
			t.tree.Notes.Add("error", "%s did not load: %s.", clip.To(clip.Quote, r.url), cause)
		}
	case r.status == 0 || r.status == http.StatusNoContent:
		f.EndNavigationAndCloseIfEmpty()
	default: // a download, which has yet to begin
		f.EndNavigation()
	}
}

// end stops following a request. Its entry in the log is complete once its bodies have been fetched.
func (t *Tracker) end(r *request) {
	delete(t.open, r.id)
	t.counts[r.class]--
	r.ended = true
	if resource, ok := r.resource(); ok && t.onEnded != nil {
		t.onEnded(resource)
	}
	if r.isDocument() {
		t.tree.Frame(r.frame).RequestEnded(r.loader)
	}
	if r.status == 0 && !r.outlived() {
		t.log.Update(r.entry, func(logged *pagelog.Request) {
			logged.Error, logged.Duration, logged.ResponseGap = cmp.Or(logged.Error, Aborted), time.Since(logged.Started), ""
		})
	}
	t.fetchAnswer(r)
	t.completeIfKnown(r)
}

// completeIfKnown ends a request's entry in the log if no more will be known of it.
func (t *Tracker) completeIfKnown(r *request) {
	if !r.ended && r.status == 0 {
		return
	}
	t.fetchBody(r)
	if r.fetches == 0 && !r.wantsAnswer {
		t.log.End(r.entry)
	}
}
