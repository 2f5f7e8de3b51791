package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	pingInterval = 20 * time.Second
	// A state is sent at least this often, and at most that.
	stateInterval, stateSpacing = 2 * time.Second, 100 * time.Millisecond
	// closeUnreadable ends the stream of a damaged trace. Reconnecting would get no further.
	closeUnreadable = 4000
	// A viewer that reads nothing for this long is dropped. It reconnects, and has lost nothing.
	clientTimeout = time.Minute
	// Each frame is followed by a ping. With this many unanswered the next one waits, so that
	// on a slow line frames are skipped here instead of ageing in buffers.
	framesInFlight = 2
	// A client that answers no pings still gets a frame this often.
	ackTimeout = time.Second
)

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
	conn     *websocket.Conn
	sessions *registry
	stored   *trace.Trace
	live     *session.Session // nil for a stored trace
	parts    sync.WaitGroup

	quality chan *session.Quality
	unacked chan struct{}
	moved   chan struct{} // an event has been sent since the last state; nil if no states are wanted
	writing sync.Mutex

	// Only listen uses these.
	control  *session.Control
	toldLost chan struct{} // closed once the viewer has been told that control is lost
}

func (v *viewer) run(ctx context.Context, closing <-chan struct{}, after int, quality *session.Quality) {
	ctx, cancel := context.WithCancel(ctx)
	v.parts.Go(func() { v.sendEvents(ctx, after) })
	v.parts.Go(func() { v.sendStates(ctx) })
	v.parts.Go(func() { v.sendFrames(ctx, quality) })
	v.parts.Go(func() {
		select {
		case <-closing:
		case <-ctx.Done():
		}
		cancel()
		v.conn.Close() // ends a read or write that is stuck
	})
	v.listen(ctx)
	cancel()
	v.parts.Wait()
	if v.control != nil {
		v.control.Abandon()
	}
}

func (v *viewer) write(kind int, data []byte) bool {
	v.writing.Lock()
	defer v.writing.Unlock()
	err := cmp.Or(v.conn.SetWriteDeadline(time.Now().Add(clientTimeout)), v.conn.WriteMessage(kind, data))
	if err != nil && !errors.Is(err, websocket.ErrCloseSent) {
		v.conn.Close()
	}
	return err == nil
}

func (v *viewer) sendEvents(ctx context.Context, after int) {
	closing := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "the trace is complete")
	for line, err := range v.stored.Follow(ctx, after) {
		if err != nil {
			closing = websocket.FormatCloseMessage(closeUnreadable, "the rest of the trace cannot be read")
		} else if !v.write(websocket.TextMessage, line) {
			return
		}
		select {
		case v.moved <- struct{}{}:
		default:
		}
	}
	if ctx.Err() == nil {
		v.sendState()                            // the process may be about to exit, so the viewer could not ask for it
		v.write(websocket.CloseMessage, closing) // the viewer's answer ends listen
	}
}

// sendStates sends the session's state when it has changed, and often enough for silence to mean a dead connection.
func (v *viewer) sendStates(ctx context.Context) {
	for v.moved != nil && ctx.Err() == nil {
		v.sendState()
		select {
		case <-time.After(stateSpacing):
		case <-ctx.Done():
		}
		select {
		case <-v.moved:
		case <-time.After(stateInterval):
		case <-ctx.Done():
		}
	}
}

func (v *viewer) sendState() {
	if v.moved == nil {
		return
	}
	if now, err := v.sessions.stored(v.stored.ID); err == nil {
		v.reply(object{"type": "state", "session": v.sessions.stateOf(now.Summary)})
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
	case <-time.After(ackTimeout):
	case <-ctx.Done():
	}
}

func (v *viewer) reply(message object) {
	data, _ := json.Marshal(message) // what the server itself has put there always encodes
	v.write(websocket.TextMessage, data)
}
