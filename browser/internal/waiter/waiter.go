// Package waiter lets a caller wait for a condition that spans several parts of a window.
// Each part keeps its own lock, and calls Notify once it has changed.
package waiter

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

var (
	// ErrLate is what Until returns when its time is up.
	ErrLate = errors.New("timed out")

	errClosed = fmt.Errorf("%w: the window is closed", wire.ErrGone)
)

// A Waiter belongs to one window. All its waits end when that closes, or Chrome ends.
type Waiter struct {
	closed chan struct{}
	ended  <-chan struct{}

	mu sync.Mutex
	// changed is closed by Notify. It is nil while nobody waits.
	changed chan struct{}
}

// New returns a waiter for a window of the Chrome that closes ended when it ends.
func New(ended <-chan struct{}) *Waiter {
	return &Waiter{closed: make(chan struct{}), ended: ended}
}

// Close ends all waits. It may be called once.
func (w *Waiter) Close() { close(w.closed) }

// Notify has those who wait check their conditions again.
func (w *Waiter) Notify() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.changed != nil {
		close(w.changed)
		w.changed = nil
	}
}

func (w *Waiter) nextChange() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.changed == nil {
		w.changed = make(chan struct{})
	}
	return w.changed
}

// Until waits for done to close or for the condition to hold. Either may be nil.
func (w *Waiter) Until(ctx context.Context, limit time.Duration, done <-chan struct{}, condition func() bool) error {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		changed := w.nextChange()
		if condition != nil && condition() {
			return nil
		}
		select {
		case <-changed:
		case <-done:
			return nil
		case <-timer.C:
			return ErrLate
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-w.closed:
			return errClosed
		case <-w.ended:
			return w.Gone()
		}
	}
}

// Pause is Until for a wait that may simply run out.
func (w *Waiter) Pause(ctx context.Context, limit time.Duration, condition func() bool) error {
	if err := w.Until(ctx, limit, nil, condition); !errors.Is(err, ErrLate) {
		return err
	}
	return nil
}

// Gone returns why the window cannot be used, or nil.
func (w *Waiter) Gone() error {
	select {
	case <-w.closed:
		return errClosed
	default:
	}
	select {
	case <-w.ended:
		return wire.ErrClosed
	default:
		return nil
	}
}
