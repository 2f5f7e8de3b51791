package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	maxMessage   = 256 << 10
	inputTimeout = 30 * time.Second
	pingInterval = 20 * time.Second
	// A viewer that reads nothing for this long is dropped. It reconnects, and has lost nothing.
	clientTimeout = time.Minute
	// Each frame is followed by a ping. With this many unanswered the next one waits, so that
	// on a slow line frames are skipped here instead of ageing in buffers.
	framesInFlight = 2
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
	conn    *websocket.Conn
	live    *session.Session // nil for a stored trace
	control *session.Control
	quality chan *session.Quality
	unacked chan struct{}
	writing sync.Mutex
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
	err := cmp.Or(v.conn.SetWriteDeadline(time.Now().Add(clientTimeout)), v.conn.WriteMessage(kind, data))
	if err != nil && !errors.Is(err, websocket.ErrCloseSent) {
		v.conn.Close()
	}
	return err == nil
}

func (v *viewer) sendEvents(ctx context.Context, stored *trace.Trace, after int) {
	closing := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "the trace is complete")
	for line, err := range stored.Follow(ctx, after) {
		if err != nil {
			closing = websocket.FormatCloseMessage(websocket.CloseNormalClosure, "the rest of the trace cannot be read")
		} else if !v.write(websocket.TextMessage, line) {
			return
		}
	}
	if ctx.Err() == nil {
		v.write(websocket.CloseMessage, closing) // the viewer's answer ends listen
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
	alive := func() error { return v.conn.SetReadDeadline(time.Now().Add(clientTimeout)) }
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
		if err := v.handle(ctx, data); err != nil {
			v.reply(object{"type": "error", "message": err.Error()})
		}
	}
}

func (v *viewer) reply(message object) {
	data, _ := json.Marshal(message) // strings and booleans always encode
	v.write(websocket.TextMessage, data)
}

func (v *viewer) handle(ctx context.Context, data []byte) error {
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
		control, err := v.live.TakeOver("")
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
