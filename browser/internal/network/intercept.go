package network

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// pausedKinds are the requests that Chrome is to pause. Only for those does it ask for an HTTP sign-in,
// and hand over a body of any kind before the page can go away. A pause costs a round trip, so resources have none
// until there is a mock.
var pausedKinds = []*fetch.RequestPattern{{ResourceType: "Document"}, {ResourceType: "XHR"}, {ResourceType: "Fetch"}, {ResourceType: "Ping"}}

// A Mock answers requests in the server's place. It must not be changed once it has been added.
type Mock struct {
	// Fits picks the requests. It is given their method, URL, type, headers and body, and must neither block nor
	// count its calls: it is also asked about what a CORS preflight announces.
	Fits func(pagelog.Request) bool
	// Skip is how many of them it first lets through, and Times how many it then answers. Zero times is all.
	Skip, Times int
	// Delay holds the answer back. Settling does not wait for it, so that the page can be seen waiting.
	Delay time.Duration
	// Abort has the request fail, as if the network were down.
	Abort   bool
	Status  int
	Headers http.Header
	Body    []byte

	fitted atomic.Int64
}

// Used returns how many requests it has answered.
func (m *Mock) Used() int { return max(0, int(m.fitted.Load())-m.Skip) }

func (m *Mock) spent() bool { return m.Times > 0 && m.Used() >= m.Times }

// mocks is what a tracker knows of them. The tracker's lock guards it.
type mocks struct {
	all []*Mock
	// early holds the requests that were mocked before they were reported.
	early map[network.RequestID]bool
	// delayed names those whose answers are being held back.
	delayed []string
}

// AddMock has a mock answer from now on, ahead of those that were added before.
func (t *Tracker) AddMock(ctx context.Context, m *Mock) error {
	t.update(func() { t.mocks.all = append(t.mocks.all, m) })
	for _, h := range t.tree.Hosts() {
		if h.Kind == targets.Worker || h.Hidden() {
			continue
		}
		if reply := t.pauseRequests(h); h.Root != nil {
			if err := targets.Fatal(ctx, h.Await(ctx, reply)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Delays reports whether any mock holds its answers back.
func (t *Tracker) Delays() (delays bool) {
	t.update(func() { delays = slices.ContainsFunc(t.mocks.all, func(m *Mock) bool { return m.Delay > 0 }) })
	return delays
}

// Delayed names the requests that a mock is holding back, as the agent does: "GET /api/rates".
func (t *Tracker) Delayed() (names []string) {
	t.update(func() { names = slices.Clone(t.mocks.delayed) })
	return names
}

func (t *Tracker) intercept(h *targets.Host) {
	if h.Kind == targets.Worker {
		return // its page pauses its requests
	}
	on(t, h, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		if !t.mock(h, e) {
			t.release(h, e)
		}
		t.bodyPaused(e.NetworkID, e.Request.PostDataEntries)
	})
	t.pauseRequests(h)
}

// release lets a paused request go on. A remote Chrome does not pass through the gate, so where a model's URL leads is judged here.
func (t *Tracker) release(h *targets.Host, e fetch.EventRequestPaused) {
	proceed := func() {
		wire.Send(h.Session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
	}
	if !t.tree.Remote || !t.gate.Confined() || t.ctx.Err() != nil {
		proceed()
		return
	}
	t.readers.Go(func() {
		if u, err := url.Parse(e.Request.URL); err == nil && t.gate.CheckTyped(t.ctx, u) == nil {
			proceed()
			return
		}
		wire.Send(h.Session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: "ConnectionReset"})
	})
}

func (t *Tracker) pauseRequests(h *targets.Host) *wire.Reply {
	patterns := pausedKinds
	t.update(func() {
		if len(t.mocks.all) > 0 {
			patterns = []*fetch.RequestPattern{{URLPattern: "*"}}
		}
	})
	return wire.Send(h.Session, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(h.Tab != nil)}).Reply
}

// mock answers a paused request if a mock fits it.
func (t *Tracker) mock(h *targets.Host, e fetch.EventRequestPaused) bool {
	if len(t.mocks.all) == 0 {
		return false
	}
	asked := pagelog.Request{
		Method: e.Request.Method, URL: t.gate.AppURL(e.Request.URL), Type: string(e.ResourceType),
		RequestHeaders: headers(e.Request.Headers), RequestType: header(e.Request.Headers, "Content-Type"),
	}
	if len(e.Request.PostDataEntries) > 0 {
		asked.RequestBody, asked.Form, asked.RequestGap = readBody(asked.RequestType, e.Request.PostDataEntries, t.fileSizes)
	}
	announced := header(e.Request.Headers, "Access-Control-Request-Method")
	if announced != "" {
		asked.Method = announced
	}
	for _, m := range slices.Backward(t.mocks.all) {
		if m.spent() || !m.Fits(asked) {
			continue
		}
		if announced != "" {
			answer(h, e, &Mock{Status: http.StatusNoContent, Headers: http.Header{
				"Access-Control-Allow-Methods": {announced},
				"Access-Control-Allow-Headers": {header(e.Request.Headers, "Access-Control-Request-Headers")},
			}})
			return true
		}
		if m.fitted.Add(1) > int64(m.Skip) {
			t.markMocked(e.NetworkID)
			t.answerInTime(h, e, m)
			return true
		}
	}
	return false
}

func (t *Tracker) markMocked(id network.RequestID) {
	if r := t.open[id]; r != nil {
		t.log.Update(r.entry, func(logged *pagelog.Request) { logged.AnsweredBy = pagelog.ByMock })
		return
	}
	if t.mocks.early == nil || len(t.mocks.early) >= maxEarly {
		t.mocks.early = map[network.RequestID]bool{}
	}
	t.mocks.early[id] = true
}

func (t *Tracker) answerInTime(h *targets.Host, e fetch.EventRequestPaused, m *Mock) {
	if m.Delay == 0 || t.ctx.Err() != nil {
		answer(h, e, m)
		return
	}
	name := e.Request.Method
	if u, err := url.Parse(e.Request.URL); err == nil {
		name += " " + u.EscapedPath()
	}
	t.mocks.delayed = append(t.mocks.delayed, name)
	t.readers.Go(func() {
		select {
		case <-time.After(m.Delay):
		case <-t.ctx.Done():
		}
		t.update(func() {
			i := slices.Index(t.mocks.delayed, name)
			t.mocks.delayed = slices.Delete(t.mocks.delayed, i, i+1)
		})
		answer(h, e, m)
	})
}

// answer lets a page of any origin read the answer, unless the mock says otherwise.
func answer(h *targets.Host, e fetch.EventRequestPaused, m *Mock) {
	if m.Abort {
		wire.Send(h.Session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: "InternetDisconnected"})
		return
	}
	var lines []*fetch.HeaderEntry
	for name, values := range m.Headers {
		for _, value := range values {
			lines = append(lines, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	defaults := map[string]string{"Cache-Control": "no-store"}
	if from := header(e.Request.Headers, "Origin"); from != "" {
		defaults["Access-Control-Allow-Origin"], defaults["Access-Control-Allow-Credentials"] = from, "true"
	}
	for name, value := range defaults {
		if m.Headers.Get(name) == "" {
			lines = append(lines, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	wire.Send(h.Session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: e.RequestID, ResponseCode: int64(m.Status), ResponsePhrase: cmp.Or(http.StatusText(m.Status), "Mocked"),
		ResponseHeaders: lines, Body: m.Body,
	})
}
