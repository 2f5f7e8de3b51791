package session

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/pillion-dev/pillion/browser"
)

const launchTimeout = time.Minute

// A turn lets one goroutine in at a time. Unlike a mutex, waiting for it can be cancelled.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turn) tryTake() bool {
	select {
	case t <- struct{}{}:
		return true
	default:
		return false
	}
}

func (t turn) release() { <-t }

// A keeper starts Chrome when it is needed, and again after it has died or grown too large.
type keeper struct {
	options  browser.Options
	log      *slog.Logger
	warm     atomic.Bool // keep a blank window ready
	restarts atomic.Int64

	maxMemory    int64
	leases       *leases
	replacements atomic.Int64

	turn     turn
	current  *browser.Browser
	borrowed *browser.Browser
	closed   bool
}

func newKeeper(c Config) *keeper {
	c.Chrome.Logger = c.Logger
	return &keeper{
		options: c.Chrome, log: c.Logger, maxMemory: c.MaxChromeMemory, leases: newLeases(),
		turn: newTurn(), current: c.Borrowed, borrowed: c.Borrowed,
	}
}

// get returns the Chrome for new work. The caller must release it.
func (k *keeper) get(ctx context.Context) (lease, error) {
	if err := k.turn.take(ctx); err != nil {
		return lease{}, err
	}
	defer k.turn.release()
	if k.closed {
		return lease{}, errShuttingDown
	}
	if k.current != nil && isClosed(k.current.Done()) {
		k.log.Warn("Chrome has exited; starting another")
		k.discard(k.current)
		k.current = nil
		k.restarts.Add(1)
	}
	k.retireGrown()
	if k.current == nil {
		ctx, cancel := context.WithTimeout(ctx, launchTimeout)
		defer cancel()
		chrome, err := browser.Launch(ctx, k.options)
		if err != nil {
			return lease{}, Mark(ErrNoChrome, err)
		}
		if k.current = chrome; k.warm.Load() {
			chrome.Prepare()
		}
	}
	return k.lease(k.current), nil
}

func (k *keeper) close() error {
	k.turn <- struct{}{}
	defer k.turn.release()
	if k.closed {
		return nil
	}
	if k.closed = true; k.current == nil || k.current == k.borrowed {
		return nil
	}
	return k.current.Close()
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
