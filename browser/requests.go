package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	maxBody         = 256 << 10
	maxOpenRequests = 4096
	maxRemembered   = 4096
	bodyTimeout     = time.Second
	// The agent sends requests through functions of these names.
	backgroundMarker, deferredMarker = "pillionBackground", "pillionDeferred"
)

// traffic is what a window knows of its pages' requests and chatter.
type traffic struct {
	open map[network.RequestID]*request
	// seen holds what is handled only once: credentials, blocked addresses and sign-in challenges.
	seen map[any]bool
	// failedDocument is the URL, as Chrome spells it, of the last navigation that failed.
	failedDocument               string
	messages, errors, exceptions budget
}

func newTraffic() traffic {
	return traffic{open: map[network.RequestID]*request{}, seen: map[any]bool{}, messages: newBudget(), errors: newBudget(), exceptions: newBudget()}
}

// A request is one that Chrome has not finished with.
type request struct {
	Request
	id        network.RequestID
	chromeURL string
	host      *host
	frame     cdp.FrameID
	loader    cdp.LoaderID
	wantsBody bool
	reported  bool
	queued    bool
}

func (w *Window) trackRequests(h *host, handlers wire.Handlers) {
	on(w, handlers, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) { w.requestSent(h, e) })
	on(w, handlers, network.ResponseReceived, func(e network.EventResponseReceived) {
		if r := w.traffic.open[e.RequestID]; r != nil {
			r.host = h // a cross-site frame's document is asked for by one host and received by another
			w.requestAnswered(r, e.Response)
		}
	})
	on(w, handlers, network.LoadingFinished, func(e network.EventLoadingFinished) {
		if r := w.traffic.open[e.RequestID]; r != nil {
			w.endRequest(r)
		}
	})
	on(w, handlers, network.LoadingFailed, w.requestFailed)
	on(w, handlers, network.RequestWillBeSentExtraInfo, func(e network.EventRequestWillBeSentExtraInfo) { w.findCredentials(e.Headers) })
	on(w, handlers, network.ResponseReceivedExtraInfo, func(e network.EventResponseReceivedExtraInfo) { w.findCredentials(e.Headers) })
}

func (w *Window) requestSent(h *host, e network.EventRequestWillBeSent) {
	if hop := w.traffic.open[e.RequestID]; hop != nil && e.RedirectResponse != nil {
		hop.Status, hop.Duration = int(e.RedirectResponse.Status), time.Since(hop.Started)
		hop.reported = hop.Status == http.StatusTemporaryRedirect && hop.URL == w.gate.Lower(e.Request.URL) // a lift, which the app never saw
		w.endRequest(hop)
		if hop.Type == "Document" && !isWeb(e.Request.URL) {
			w.note("link", linkNote, cut(e.Request.URL, maxNoteURL))
		}
	}
	// A worker's own script is asked for by its page, which never hears the answer.
	ofWorker := e.LoaderID == "" && h.root != nil && e.Type == "Script"
	if !isWeb(e.Request.URL) || ofWorker || len(w.traffic.open) >= maxOpenRequests {
		return
	}
	if e.Type == "Document" && string(e.RequestID) == string(e.LoaderID) { // a new tab's first began before the tab could report it
		w.navigationStarted(e.FrameID, e.Request.URL, e.LoaderID)
	}
	w.findCredentials(e.Request.Headers)
	var body []byte
	for _, entry := range e.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	r := &request{
		Request: Request{
			Method: e.Request.Method, URL: cut(w.gate.Lower(e.Request.URL), maxText), Type: string(e.Type), Started: time.Now(),
			Background: marked(e.Initiator, backgroundMarker), Deferred: marked(e.Initiator, deferredMarker),
			RequestType: header(e.Request.Headers, "Content-Type"), RequestBody: cut(string(body), maxBody),
		},
		id: e.RequestID, chromeURL: e.Request.URL, host: h, frame: e.FrameID, loader: e.LoaderID,
	}
	r.ID = w.log.Begin(r.Request)
	w.traffic.open[e.RequestID] = r
}

func marked(initiator *network.Initiator, marker string) bool {
	return initiator != nil && initiator.Stack != nil &&
		slices.ContainsFunc(initiator.Stack.CallFrames, func(f *runtime.CallFrame) bool { return f.FunctionName == marker })
}

// requestAnswered takes the status as the outcome, since Chrome may never finish, or may fail, a body that the page does not read.
func (w *Window) requestAnswered(r *request, response *network.Response) {
	r.Status, r.Duration = int(response.Status), time.Since(r.Started)
	isJSON := strings.Contains(response.MimeType, "json")
	isText := isJSON || strings.HasPrefix(response.MimeType, "text/")
	byPage := r.Type == "Fetch" || r.Type == "XHR" || r.Type == "Document"
	r.wantsBody = byPage && (r.Status >= http.StatusBadRequest && isText || r.Method != http.MethodGet && isJSON)
	if !r.wantsBody {
		w.report(r)
	}
}

func (w *Window) requestFailed(e network.EventLoadingFailed) {
	r := w.traffic.open[e.RequestID]
	if r == nil {
		return
	}
	if r.Status == 0 {
		r.Error = w.diagnose(r.chromeURL, cmp.Or(e.ErrorText, string(e.BlockedReason))).cause
	}
	if r.Type == "Document" {
		w.traffic.failedDocument = r.chromeURL
		r.reported = r.reported || w.activity.retrying && r.Status == 0
		w.documentFailed(r, e.ErrorText)
	}
	w.endRequest(r)
}

func (w *Window) endRequest(r *request) {
	delete(w.traffic.open, r.id)
	w.resourceEnded(r)
	if r.Status == 0 {
		r.Error, r.Duration = cmp.Or(r.Error, aborted), time.Since(r.Started)
	}
	w.report(r)
}

// endRequests ends those whose page has gone, since Chrome says no more of them.
func (w *Window) endRequests(chosen func(*request) bool) {
	for _, r := range w.traffic.open {
		if chosen(r) {
			w.endRequest(r)
		}
	}
}

// reportUnfinished reports the requests that have their status and are only waiting for a body.
func (w *Window) reportUnfinished() {
	for _, r := range w.traffic.open {
		if r.Status != 0 {
			w.report(r)
		}
	}
}

func (w *Window) report(r *request) {
	if r.reported {
		if !r.queued {
			w.log.Retract(r.ID)
		}
		return
	}
	r.reported, r.queued = true, true
	event := r.Request
	event.URL = w.gate.Lower(event.URL) // the gate may have learnt since that it is plain http
	if !r.wantsBody || r.host.gone {
		w.events.add(event)
		return
	}
	body := wire.Send(r.host.Session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id})
	deadline := time.Now().Add(bodyTimeout)
	w.events.addLazy(func() Event {
		ctx, cancel := context.WithDeadline(context.Background(), deadline)
		defer cancel()
		if result, err := body.Result(ctx); err == nil {
			event.ResponseBody = cut(string(result.Body), maxBody)
		}
		return event
	})
}

// Pending returns the requests that have had no answer yet, oldest first.
// Every other request so far has been given to the observer when it returns.
func (w *Window) Pending(ctx context.Context) []Request {
	var pending []Request
	w.update(func() {
		w.reportUnfinished()
		for _, r := range w.traffic.open {
			if r.Status == 0 {
				pending = append(pending, r.Request)
			}
		}
	})
	w.flush(ctx)
	slices.SortFunc(pending, func(a, b Request) int { return a.Started.Compare(b.Started) })
	return pending
}

func header(headers network.Headers, name string) string {
	for key, value := range headers {
		if strings.EqualFold(key, name) {
			return fmt.Sprint(value)
		}
	}
	return ""
}

func (w *Window) findCredentials(headers network.Headers) {
	if value := header(headers, "Authorization"); value != "" {
		w.reportOnce(CredentialSeen{Name: "Authorization", Value: value})
	}
	pairs := strings.Split(header(headers, "Cookie"), ";")
	for line := range strings.Lines(header(headers, "Set-Cookie")) {
		pair, _, _ := strings.Cut(line, ";")
		pairs = append(pairs, pair)
	}
	for _, pair := range pairs {
		if name, value, _ := strings.Cut(strings.TrimSpace(pair), "="); value != "" {
			w.reportOnce(CredentialSeen{Name: name, Value: value})
		}
	}
}

func (w *Window) refused(r *gate.Refusal) {
	if w.reportOnce(Blocked{Address: r.Address, Reason: r.Reason}) {
		w.note("blocked", "A request to %s was blocked: %s.", r.Address, r.Reason)
	}
}

// reportOnce reports an event unless it has been reported before, and says whether it did.
func (w *Window) reportOnce(event Event) bool {
	first := firstTime(w.traffic.seen, event)
	if first {
		w.events.add(event)
	}
	return first
}

func firstTime(seen map[any]bool, key any) bool {
	if seen[key] {
		return false
	}
	if len(seen) >= maxRemembered {
		clear(seen)
	}
	seen[key] = true
	return true
}
