package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/session"
)

const (
	maxMessage   = 256 << 10
	inputTimeout = 30 * time.Second
)

// A command is what a viewer sends on the stream.
type command struct {
	Type   string         `json:"type"`
	Frames string         `json:"frames"`
	Who    string         `json:"who"`
	Seq    int            `json:"seq"`
	Action actions.Action `json:"action"`
}

// listen carries out a viewer's commands, in order, until its connection ends.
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
			v.reply(object{"type": "error", "message": v.sessions.redact(err.Error())})
		}
	}
}

func (v *viewer) handle(ctx context.Context, data []byte) error {
	var c command
	if err := json.Unmarshal(data, &c); err != nil {
		return errors.New(explain(err))
	}
	switch c.Type {
	case "frames":
		return v.setFrames(ctx, c.Frames)
	case "take_over":
		return v.takeOver(ctx, c.Who)
	case "hand_back":
		v.handBack()
		return nil
	case "done":
		if v.live == nil {
			return errNotLive
		}
		return v.live.FinishWait(c.Seq)
	case "input":
		return v.input(ctx, c.Action)
	}
	return fmt.Errorf("unknown message type %.40q: use frames, take_over, input, hand_back or done", c.Type)
}

var errNotLive = errors.New("this session is not live here")

func (v *viewer) setFrames(ctx context.Context, name string) error {
	quality, err := qualityOf(name)
	if err != nil {
		return err
	}
	select {
	case v.quality <- quality:
	case <-ctx.Done():
	}
	return nil
}

func (v *viewer) holds() bool {
	if v.control == nil {
		return false
	}
	select {
	case <-v.control.Lost():
		<-v.toldLost // so that the viewer hears of one hold's end before anything about the next
		return false
	default:
		return true
	}
}

func (v *viewer) takeOver(ctx context.Context, who string) (err error) {
	switch {
	case v.live == nil:
		return errNotLive
	case v.holds():
		v.tellControl(true)
		return nil
	}
	v.control, err = v.live.TakeOver(who)
	if err != nil {
		return err
	}
	v.tellControl(true)
	v.toldLost = make(chan struct{})
	v.parts.Go(v.tellWhenLost(ctx, v.control, v.toldLost))
	return nil
}

// tellWhenLost covers every end of a take-over: by this viewer, by the same person elsewhere, or by the test.
func (v *viewer) tellWhenLost(ctx context.Context, control *session.Control, told chan struct{}) func() {
	return func() {
		defer close(told)
		select {
		case <-control.Lost():
			v.tellControl(false)
		case <-ctx.Done():
		}
	}
}

func (v *viewer) tellControl(held bool) { v.reply(object{"type": "control", "held": held}) }

func (v *viewer) handBack() {
	switch {
	case !v.holds():
		v.tellControl(false)
	case v.sessions.editorOf(v.live.ID()) != nil:
		v.control.Release() // the person is still writing the test
	default:
		v.control.HandBack()
	}
}

func (v *viewer) input(ctx context.Context, action actions.Action) error {
	if v.control == nil {
		return errors.New("send take_over before any input")
	}
	if action.Kind == actions.Move && !v.holds() {
		return nil // it was on its way when the take-over ended
	}
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	if e := v.sessions.editorOf(v.live.ID()); e != nil {
		return e.Do(ctx, action, v.control.Do)
	}
	return v.control.Do(ctx, action)
}
