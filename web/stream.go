package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	maxViewers   = 512
	maxMessage   = 256 << 10
	inputTimeout = 30 * time.Second
	pingInterval = 20 * time.Second
	// A viewer that reads nothing for this long is dropped. It reconnects, and has lost nothing.
	patience = time.Minute
	// Each frame is followed by a ping. With this many unanswered the next one waits, so that
	// on a slow line frames are skipped here instead of ageing in buffers.
	framesInFlight = 2
)

var streamParameters = []parameter{
	{"frames", "string", "full (the default), thumb or off."},
	{"events", "string", "on (the default) or off."},
}

// qualityOf reads a choice of frames. Nil means none.
func qualityOf(name string) (*session.Quality, error) {
	quality, known := map[string]*session.Quality{"": &session.Full, "full": &session.Full, "thumb": &session.Thumbnail, "off": nil}[name]
	if !known {
		return nil, problemf(http.StatusBadRequest, "frames is %.40q: give full, thumb or off", name)
	}
	return quality, nil
}

// A viewer is one websocket. It reads the trace's file by itself, so its pace matters to nobody else.
type viewer struct {
	conn    *websocket.Conn
	live    *session.Session // nil for a stored trace
	control *session.Control
	quality chan *session.Quality
	unacked chan struct{}
	writing sync.Mutex
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request) error {
	stored, storedErr := s.stored(r.PathValue("id"))
	after, afterErr := queryInt(r, "after", 0, 0, math.MaxInt32)
	quality, qualityErr := qualityOf(r.URL.Query().Get("frames"))
	if err := cmp.Or(storedErr, afterErr, qualityErr); err != nil {
		return err
	}
	if r.URL.Query().Get("events") == "off" {
		after = math.MaxInt
	}
	if !s.addViewer() {
		return problemf(http.StatusTooManyRequests, "%d viewers are connected, which is the limit", maxViewers)
	}
	defer s.removeViewer()
	var refused error
	upgrader := websocket.Upgrader{
		Subprotocols: []string{"pillion"}, CheckOrigin: s.sameOrigin, HandshakeTimeout: patience,
		Error: func(_ http.ResponseWriter, _ *http.Request, status int, _ error) {
			refused = problemf(status, "this route is a websocket: for plain HTTP use /events")
		},
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return refused
	}
	v := &viewer{conn: conn, live: s.liveSession(stored.ID), quality: make(chan *session.Quality), unacked: make(chan struct{}, framesInFlight)}
	if v.live != nil {
		v.live.Viewed()
	}
	v.run(r.Context(), s.closing, stored, after, quality)
	return nil
}

func (s *Server) addViewer() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.viewers >= maxViewers {
		return false
	}
	s.viewers++
	s.streams.Add(1)
	return true
}

func (s *Server) removeViewer() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.viewers--
	s.streams.Done()
}

func (v *viewer) run(ctx context.Context, closing <-chan struct{}, stored *trace.Trace, after int, quality *session.Quality) {
	ctx, cancel := context.WithCancel(ctx)
	var parts sync.WaitGroup
	parts.Go(func() { v.sendEvents(ctx, stored, after) })
	parts.Go(func() { v.sendFrames(ctx, quality) })
	parts.Go(func() {
		select {
		case <-closing:
		case <-ctx.Done():
		}
		cancel()
		v.conn.Close() // ends a read or write that is stuck
	})
	v.listen(ctx)
	cancel()
	parts.Wait()
	if v.control != nil {
		v.control.Abandon()
	}
}

func (v *viewer) write(kind int, data []byte) bool {
	v.writing.Lock()
	defer v.writing.Unlock()
	err := cmp.Or(v.conn.SetWriteDeadline(time.Now().Add(patience)), v.conn.WriteMessage(kind, data))
	if err != nil && !errors.Is(err, websocket.ErrCloseSent) {
		v.conn.Close()
	}
	return err == nil
}

func (v *viewer) sendEvents(ctx context.Context, stored *trace.Trace, after int) {
	farewell := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "the trace is complete")
	for line, err := range stored.Follow(ctx, after) {
		if err != nil {
			farewell = websocket.FormatCloseMessage(websocket.CloseNormalClosure, "the rest of the trace cannot be read")
		} else if !v.write(websocket.TextMessage, line) {
			return
		}
	}
	if ctx.Err() == nil {
		v.write(websocket.CloseMessage, farewell) // the viewer's answer ends listen
	}
}

func (v *viewer) sendFrames(ctx context.Context, quality *session.Quality) {
	pings := time.NewTicker(pingInterval)
	defer pings.Stop()
	frames, stop := v.subscribe(quality)
	defer func() { stop() }()
	for {
		select {
		case <-ctx.Done():
			return
		case quality = <-v.quality:
			stop()
			frames, stop = v.subscribe(quality)
		case <-pings.C:
			v.write(websocket.PingMessage, nil)
		case frame := <-frames:
			v.awaitRoom(ctx)
			select {
			case frame = <-frames:
			default:
			}
			_ = v.write(websocket.BinaryMessage, frame) && v.write(websocket.PingMessage, nil)
		}
	}
}

func (v *viewer) subscribe(quality *session.Quality) (frames <-chan []byte, stop func()) {
	if quality == nil || v.live == nil {
		return nil, func() {}
	}
	return v.live.Frames(*quality)
}

func (v *viewer) awaitRoom(ctx context.Context) {
	select {
	case v.unacked <- struct{}{}:
	case <-time.After(time.Second): // a client that answers no pings still gets some frames
	case <-ctx.Done():
	}
}

type command struct {
	Type   string         `json:"type"`
	Frames string         `json:"frames"`
	Action actions.Action `json:"action"`
}

func (v *viewer) listen(ctx context.Context) {
	v.conn.SetReadLimit(maxMessage)
	alive := func() error { return v.conn.SetReadDeadline(time.Now().Add(patience)) }
	v.conn.SetPongHandler(func(string) error {
		select {
		case <-v.unacked:
		default:
		}
		return alive()
	})
	for alive() == nil {
		_, data, err := v.conn.ReadMessage()
		if err != nil {
			return
		}
		if err := v.obey(ctx, data); err != nil {
			v.reply(object{"type": "error", "message": err.Error()})
		}
	}
}

func (v *viewer) reply(message object) {
	data, _ := json.Marshal(message) // strings and booleans always encode
	v.write(websocket.TextMessage, data)
}

func (v *viewer) obey(ctx context.Context, data []byte) error {
	var c command
	if err := json.Unmarshal(data, &c); err != nil {
		return errors.New(explain(err))
	}
	switch c.Type {
	case "frames":
		quality, err := qualityOf(c.Frames)
		if err == nil {
			select {
			case v.quality <- quality:
			case <-ctx.Done():
			}
		}
		return err
	case "take_over", "hand_back":
		return v.hold(c.Type == "take_over")
	case "input":
		if v.control == nil {
			return errors.New("send take_over before any input")
		}
		ctx, cancel := context.WithTimeout(ctx, inputTimeout)
		defer cancel()
		return v.control.Do(ctx, c.Action)
	}
	return fmt.Errorf("unknown message type %.40q: use frames, take_over, input or hand_back", c.Type)
}

func (v *viewer) hold(held bool) error {
	switch {
	case held && v.live == nil:
		return errors.New("this session is not live here")
	case held && v.control == nil:
		control, err := v.live.TakeOver()
		if err != nil {
			return err
		}
		v.control = control
	case !held && v.control != nil:
		v.control.HandBack()
		v.control = nil
	}
	v.reply(object{"type": "control", "held": held})
	return nil
}
