// Package network puts the requests and socket messages of every tab, frame and worker into the page log.
package network

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// inlineBody is the longest request body that Chrome is to report with the request. Longer ones come when it is paused.
	inlineBody = 64 << 10
	// chromeBodies is how many bytes of answers Chrome keeps for one host. Each is fetched as soon as it has ended.
	chromeBodies = 3 * pagelog.MaxBody
)

// A Tracker follows the traffic of one window.
type Tracker struct {
	tree *targets.Tree
	gate *gate.Gate
	log  *pagelog.Log
	// readers are the goroutines that fetch bodies from Chrome. They end with stop.
	readers sync.WaitGroup
	ctx     context.Context //nolint:containedctx // the readers' lifetime
	stop    context.CancelFunc

	// mu may be held while calling the tree and the log, and never while waiting.
	mu sync.Mutex
	// open holds the requests that Chrome has not finished with, and counts how many there are of each class.
	open   map[network.RequestID]*request
	counts [classes]int
	// early holds the bodies of requests that were paused before they were reported.
	early map[network.RequestID][]*network.PostDataEntry
	// reading holds the fetches of bodies that are under way.
	reading map[*bodyFetch]bool
	// fileSizes are those of the files that pages have been given, by name.
	fileSizes map[string]int64
	// reported holds what is logged only once: credentials and blocked addresses.
	reported map[pagelog.Event]bool
	// hasServiceWorker is true once one has sent a request.
	hasServiceWorker bool
	mirrors          mirrors
	load             load
	mocks            mocks
	onEnded          func(Resource)
}

// load is what the tracker knows of a goto.
type load struct {
	active, willRetry bool
	// failedURL is that of the last document that failed, as Chrome spells it.
	failedURL string
}

// Track logs the tree's traffic from now on. The caller must call Close.
func Track(tree *targets.Tree, g *gate.Gate, log *pagelog.Log) *Tracker {
	t := &Tracker{
		tree: tree, gate: g, log: log,
		open: map[network.RequestID]*request{}, early: map[network.RequestID][]*network.PostDataEntry{},
		reading: map[*bodyFetch]bool{}, fileSizes: map[string]int64{}, reported: map[pagelog.Event]bool{},
	}
	t.mirrors.sessions = map[*targets.Host]wire.Session{}
	t.ctx, t.stop = context.WithCancel(context.Background())
	tree.Subscribe(targets.Hooks{
		Attached: t.attached,
		Ended: func(h *targets.Host) {
			t.abandon(func(r *request) bool { return r.host == h })
			if h.Gone() {
				t.update(func() { delete(t.mirrors.sessions, h) })
			}
		},
		Unloaded: func(frame cdp.FrameID, current cdp.LoaderID) {
			t.abandon(func(r *request) bool {
				return r.frame == frame && (current == "" || r.loader != current && !r.isDocument())
			})
		},
		Navigated: func(url string) { log.Add(pagelog.Navigation{URL: url}) },
	})
	return t
}

func (t *Tracker) attached(h *targets.Host) {
	if h.Hidden() {
		return
	}
	on(t, h, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) { t.sent(h, e) })
	on(t, h, network.ResponseReceived, func(e network.EventResponseReceived) { t.answered(h, e) })
	on(t, h, network.LoadingFinished, t.finished)
	on(t, h, network.LoadingFailed, t.failed)
	on(t, h, network.RequestWillBeSentExtraInfo, func(e network.EventRequestWillBeSentExtraInfo) { t.findCredentials(e.Headers) })
	on(t, h, network.ResponseReceivedExtraInfo, t.headersReceived)
	trackSockets(h, t.tree, t.log)
	t.intercept(h)
	t.update(func() { t.mirrorPages(h) })

	perBody, total := new(int64(pagelog.MaxBody)), new(int64(chromeBodies))
	wire.Send(h.Session, network.Enable, network.EnableParams{
		MaxPostDataSize: new(int64(inlineBody)), MaxResourceBufferSize: perBody, MaxTotalBufferSize: total,
	})
	// An answer then outlives its page, and is there even if the page never reads it.
	wire.Send(h.Session, network.ConfigureDurableMessages, network.ConfigureDurableMessagesParams{
		MaxResourceBufferSize: perBody, MaxTotalBufferSize: total,
	})
}

// on adds a handler that runs with the tracker's lock held.
func on[E any](t *Tracker, h *targets.Host, event cdp.Event[E], handle func(E)) {
	wire.On(h.Session, event, func(e E) { t.update(func() { handle(e) }) })
}

func (t *Tracker) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

// Flush brings the log up to date with what Chrome knows: it waits, for a short time, for the bodies that it can hand over.
func (t *Tracker) Flush(ctx context.Context) {
	var fetches []*bodyFetch
	t.update(func() {
		for _, r := range t.open {
			t.peekAtAnswer(r)
			t.expireIfOutlived(r)
		}
		for f := range t.reading {
			fetches = append(fetches, f)
		}
	})
	for _, f := range fetches {
		// A body that comes later is marked as unfinished until then.
		_ = t.tree.Waiter.Until(ctx, flushTimeout-time.Since(f.began), f.done, t.tree.Held)
	}
}

// Close ends the requests that have had an answer or outlived their page. The others stay pending in the log.
func (t *Tracker) Close() {
	t.update(t.stop)
	t.readers.Wait()
	t.update(func() {
		for _, r := range t.open {
			if r.status != 0 || r.outlived() {
				t.log.End(r.entry)
			}
		}
	})
}

// A Resource is a request for something that Chrome itself loads and draws or runs.
type Resource struct {
	// URL is spelt as the app spells it, and ChromeURL as the page does.
	URL, ChromeURL string
	// Cosmetic is true for a picture or a font.
	Cosmetic bool
	Started  time.Time
	Answered bool
}

// Resources returns those that a tab is loading.
func (t *Tracker) Resources(tab *targets.Tab) (loading []Resource) {
	t.update(func() {
		for _, r := range t.open {
			if resource, ok := r.resource(); ok && r.host.Tab == tab {
				loading = append(loading, resource)
			}
		}
	})
	return loading
}

// OnResourceEnded has ended called for each resource that has arrived or failed. It must not call the tracker.
func (t *Tracker) OnResourceEnded(ended func(Resource)) { t.update(func() { t.onEnded = ended }) }

// BeginLoad says that a goto is about to navigate, and will itself report a failure or try again. The caller must call EndLoad.
func (t *Tracker) BeginLoad(willRetry bool) {
	t.update(func() { t.load = load{active: true, willRetry: willRetry} })
}

// EndLoad ends what BeginLoad began.
func (t *Tracker) EndLoad() { t.update(func() { t.load = load{} }) }

// FailedURL returns that of the last document that failed, after any redirects and as Chrome spells it.
func (t *Tracker) FailedURL() (url string) {
	t.update(func() { url = t.load.failedURL })
	return url
}
