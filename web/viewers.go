package web

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/pillion-dev/pillion/internal/session"
)

const maxViewers = 512

var streamParameters = []parameter{
	afterParameter,
	{"frames", "string", "full (the default), thumb or off."},
	{"events", "string", "on (the default) or off."},
	{"state", "string", "on also sends the session whenever it changes, and at least every 2 s. Off by default."},
}

// viewers accepts the websockets of sessions' streams, and owns them.
type viewers struct {
	sessions *registry
	closing  chan struct{} // closed to disconnect them all
	open     sync.WaitGroup

	mu     sync.Mutex
	count  int
	closed bool
}

func (h *viewers) serve(w http.ResponseWriter, r *http.Request) error {
	stored, storedErr := h.sessions.stored(r.PathValue("id"))
	after, afterErr := queryInt(r, "after", 0, 0, math.MaxInt32)
	quality, qualityErr := qualityOf(r.URL.Query().Get("frames"))
	if err := cmp.Or(storedErr, afterErr, qualityErr); err != nil {
		return err
	}
	if r.URL.Query().Get("events") == "off" {
		after = math.MaxInt
	}
	if !h.add() {
		return problemf(http.StatusTooManyRequests, "%d viewers are connected, which is the limit", maxViewers)
	}
	defer h.remove()
	var refused error
	upgrader := websocket.Upgrader{
		Subprotocols: []string{"pillion"}, CheckOrigin: h.sessions.guard.sameOrigin, HandshakeTimeout: clientTimeout,
		Error: func(_ http.ResponseWriter, _ *http.Request, status int, _ error) {
			refused = problemf(status, "this route is a websocket: for plain HTTP use /events")
		},
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return refused
	}
	v := &viewer{conn: conn, sessions: h.sessions, stored: stored, live: h.sessions.liveSession(stored.ID)}
	v.quality, v.unacked = make(chan *session.Quality), make(chan struct{}, framesInFlight)
	if r.URL.Query().Get("state") == "on" {
		v.moved = make(chan struct{}, 1)
	}
	if v.live != nil {
		v.live.Viewed()
	}
	v.run(r.Context(), h.closing, after, quality)
	return nil
}

func (h *viewers) add() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed || h.count >= maxViewers {
		return false
	}
	h.count++
	h.open.Add(1)
	return true
}

func (h *viewers) remove() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.count--
	h.open.Done()
}

func (h *viewers) close(ctx context.Context) {
	disconnect := sync.OnceFunc(func() { close(h.closing) })
	defer context.AfterFunc(ctx, disconnect)()
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	h.open.Wait()
	disconnect()
}
