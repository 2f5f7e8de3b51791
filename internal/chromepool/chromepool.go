// Package chromepool starts Chrome when it is first needed, and again after it has died or grown too large.
package chromepool

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pillion-dev/pillion/browser"
)

const (
	launchTimeout = time.Minute
	// maxRetired bounds the old Chromes that wait for their last users, should MaxMemory be set too low.
	maxRetired = 2
)

// ErrClosed is returned by a pool that has been closed.
var ErrClosed = errors.New("pillion is shutting down")

// Config says how Chrome is started and replaced.
type Config struct {
	Options browser.Options
	// MaxMemory is the [browser.Browser.Memory] past which new users get a new Chrome. Zero is no limit.
	MaxMemory int64
	// Borrowed, if set, is used for as long as it lives, and is not closed.
	Borrowed *browser.Browser
	Logger   *slog.Logger
}

// A Pool has one Chrome for new work, and older ones until their work is done. It is safe for concurrent use.
type Pool struct {
	config       Config
	warm         atomic.Bool
	restarts     atomic.Int64
	replacements atomic.Int64
	retired      atomic.Int64

	lock    *semaphore.Weighted // held through a launch, so waiting for it can be cancelled
	current *chrome
	closed  bool
}

// A chrome is closed when its last user lets go. The pool is a user of the current one.
type chrome struct {
	*browser.Browser
	users atomic.Int64
}

// A Lease keeps a Chrome running, even once it has been replaced.
type Lease struct {
	*browser.Browser
	// Release ends the lease. Calling it again does nothing.
	Release func()
}

// New returns a pool that has started nothing yet.
func New(config Config) *Pool {
	config.Options.Logger = config.Logger
	p := &Pool{config: config, lock: semaphore.NewWeighted(1)}
	if config.Borrowed != nil {
		p.adopt(config.Borrowed)
	}
	return p
}

func (p *Pool) adopt(b *browser.Browser) {
	p.current = &chrome{Browser: b}
	p.current.users.Add(1)
}

// Get returns the Chrome for new work. The caller must release it.
func (p *Pool) Get(ctx context.Context) (Lease, error) {
	if err := p.lock.Acquire(ctx, 1); err != nil {
		return Lease{}, err
	}
	defer p.lock.Release(1)
	if p.closed {
		return Lease{}, ErrClosed
	}
	p.retireUnfit()
	if p.current == nil {
		if err := p.launch(ctx); err != nil {
			return Lease{}, err
		}
	}
	c := p.current
	c.users.Add(1)
	return Lease{Browser: c.Browser, Release: sync.OnceFunc(func() { p.release(c) })}, nil
}

func (p *Pool) launch(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	b, err := browser.Launch(ctx, p.config.Options)
	if err != nil {
		return err
	}
	p.adopt(b)
	if p.warm.Load() {
		b.Prepare()
	}
	return nil
}

// retireUnfit leaves a Chrome that has died or grown too large to the users that it has.
func (p *Pool) retireUnfit() {
	c := p.current
	switch {
	case c == nil:
		return
	case c.exited():
		p.config.Logger.Warn("Chrome has exited; starting another")
		p.restarts.Add(1)
	case p.tooLarge(c) && p.retired.Load() < maxRetired:
		p.config.Logger.Info("Chrome is past --max-chrome-memory; new sessions get another", "megabytes", c.Memory()>>20)
		p.replacements.Add(1)
	default:
		return
	}
	p.current = nil
	p.retired.Add(1)
	p.release(c)
}

func (c *chrome) exited() bool {
	select {
	case <-c.Done():
		return true
	default:
		return false
	}
}

func (p *Pool) tooLarge(c *chrome) bool {
	return p.config.MaxMemory > 0 && c.Browser != p.config.Borrowed && c.Memory() > p.config.MaxMemory
}

func (p *Pool) release(c *chrome) {
	if c.users.Add(-1) > 0 {
		return
	}
	p.retired.Add(-1)
	if err := p.stop(c); err != nil {
		p.config.Logger.Warn("clearing up after Chrome", "error", err)
	}
}

func (p *Pool) stop(c *chrome) error {
	if c.Browser == p.config.Borrowed {
		return nil
	}
	return c.Close()
}

// Warm starts Chrome, and from now on keeps a blank window ready for the next user.
func (p *Pool) Warm(ctx context.Context) error {
	lease, err := p.Get(ctx)
	p.warm.Store(true)
	if err != nil {
		return err
	}
	defer lease.Release()
	lease.Prepare()
	return nil
}

// Restarts counts how often Chrome has died and been started again.
func (p *Pool) Restarts() int { return int(p.restarts.Load()) }

// Replacements counts how often Chrome has been replaced for its size.
func (p *Pool) Replacements() int { return int(p.replacements.Load()) }

// Close stops the current Chrome. Older ones stop when their last lease is released.
func (p *Pool) Close() error {
	_ = p.lock.Acquire(context.Background(), 1) // a launch under way ends by its own timeout
	defer p.lock.Release(1)
	c := p.current
	p.closed, p.current = true, nil
	if c == nil {
		return nil
	}
	return p.stop(c)
}
