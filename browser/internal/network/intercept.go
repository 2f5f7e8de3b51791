package network

import (
	"github.com/chromedp/cdproto/fetch"

	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// pausedKinds are the requests that Chrome is to pause. Only for those does it ask for an HTTP sign-in,
// and hand over a body of any kind before the page can go away. A pause costs a round trip, so resources have none.
var pausedKinds = []*fetch.RequestPattern{{ResourceType: "Document"}, {ResourceType: "XHR"}, {ResourceType: "Fetch"}, {ResourceType: "Ping"}}

func (t *Tracker) intercept(h *targets.Host) {
	if h.Kind == targets.Worker {
		return // its page pauses its requests
	}
	on(t, h, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		wire.Send(h.Session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		t.bodyPaused(e.NetworkID, e.Request.PostDataEntries)
	})
	wire.Send(h.Session, fetch.Enable, fetch.EnableParams{Patterns: pausedKinds, HandleAuthRequests: new(h.Tab != nil)})
}
