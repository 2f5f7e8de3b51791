package network

import (
	"time"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

// forwardLag is how much earlier a service worker's request may be reported than the page's that caused it.
// They come from two processes.
const forwardLag = time.Second

func (r *request) byServiceWorker() bool { return r.host.Kind == targets.ServiceWorker }

// joinForwarded makes one entry of a page's request and the one with which a service worker passes it on.
// The entry says who sent it as the page's does, and what came of it as the worker's does: that is what the server saw.
func (t *Tracker) joinForwarded(r *request) {
	t.hasServiceWorker = t.hasServiceWorker || r.byServiceWorker()
	if !t.hasServiceWorker {
		return
	}
	var twin *request
	for _, other := range t.open {
		if areHalves(r, other) && (twin == nil || other.started.Before(twin.started)) {
			twin = other
		}
	}
	if twin == nil {
		return
	}
	ofPage, ofWorker := r, twin
	if r.byServiceWorker() {
		ofPage, ofWorker = twin, r
	}
	var sender pagelog.Request
	t.log.Update(ofPage.entry, func(logged *pagelog.Request) { sender = *logged })
	t.log.Retract(ofPage.entry)
	t.log.Update(ofWorker.entry, func(logged *pagelog.Request) {
		logged.Type, logged.Source, logged.Background, logged.Deferred = sender.Type, sender.Source, sender.Background, sender.Deferred
	})
	ofPage.entry, ofPage.forwarded, ofWorker.forwarded = 0, true, true
}

// areHalves reports whether a new request and an open one are a page's and a service worker's for the same thing.
func areHalves(r, open *request) bool {
	if open.forwarded || open.status != 0 || open.byServiceWorker() == r.byServiceWorker() {
		return false
	}
	if open.byServiceWorker() && r.started.Sub(open.started) > forwardLag {
		return false
	}
	return open.method == r.method && open.chromeURL == r.chromeURL
}
