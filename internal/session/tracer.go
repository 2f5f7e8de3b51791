package session

import (
	"errors"
	"sync/atomic"

	"github.com/pillion-dev/pillion/internal/trace"
)

// A tracer writes a session's trace, and ends the session if that fails: nothing may happen unrecorded.
type tracer struct {
	*trace.Writer
	life *lifetime
	tap  *atomic.Pointer[func(trace.Body)]
}

// record is for an event without which the caller must not go on.
func (t *tracer) record(body trace.Body) (seq int, err error) {
	seq, err = t.Append(body)
	if err != nil && !errors.Is(err, trace.ErrClosed) {
		t.life.fail(err)
	}
	if tell := t.tap.Load(); tell != nil {
		(*tell)(body)
	}
	return seq, err
}

func (t *tracer) add(body trace.Body) (seq int) {
	seq, _ = t.record(body) // a failure has ended the session
	return seq
}

func (t *tracer) addImage(png []byte) (name string, err error) {
	if name, err = t.AddImage(png); err != nil {
		t.life.fail(err)
	}
	return name, err
}
