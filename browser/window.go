package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A Window is an isolated browser context and its tabs, of which one is in
// front. Its methods may be called concurrently; those that act or look take turns.
type Window struct {
	browser *Browser
	id      cdp.BrowserContextID
	gate    *gate.Gate
	log     *pagelog.Log
	events  *eventQueue
	closed  chan struct{}
	close   func() error

	// turn is held by the caller who is acting or looking, and guards the fields below it.
	turn     chan struct{}
	mouse    mouse
	keyboard keyboard
	// carried is true when the last action's work is left for the next action to wait for.
	carried bool
	// opened is true once a page has been asked for.
	opened bool
	stored map[string][]StorageItem

	// mu guards the state that Chrome's events change. It is never held while waiting.
	mu       sync.Mutex
	changed  chan struct{} // closed and replaced by update
	settings Settings      // fixed once Open has returned
	hosts    map[target.SessionID]*host
	frames   map[cdp.FrameID]*frame
	tabs     []*tab
	front    *tab
	overlay  *tab
	ordered  *order
	popups   []*popup
	notes    []Note
	// visited holds the origins whose storage may have changed since it was last read.
	visited   map[string]bool
	activity  activity
	traffic   traffic
	downloads downloads
	cast      cast
}

// newWindow makes a window that is ready but for its settings.
func (b *Browser) newWindow(ctx context.Context) (*Window, error) {
	g, err := gate.Listen(b.identity)
	if err != nil {
		return nil, fmt.Errorf("opening the window's proxy: %w", err)
	}
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	if !b.remote() {
		params.ProxyServer, params.ProxyBypassList = g.URL(), "<-loopback>"
	}
	created, err := call(ctx, b.root, target.CreateBrowserContext, params)
	if err != nil {
		g.Close()
		return nil, err
	}
	w := &Window{
		browser: b, id: created.BrowserContextID, gate: g, log: pagelog.New(), events: newEventQueue(),
		closed: make(chan struct{}), turn: make(chan struct{}, 1), changed: make(chan struct{}),
		settings: Settings{Display: defaultDisplay, Scale: 1},
		hosts:    map[target.SessionID]*host{}, frames: map[cdp.FrameID]*frame{},
		stored: map[string][]StorageItem{}, visited: map[string]bool{},
		traffic: newTraffic(), downloads: downloads{active: map[string]*download{}},
	}
	w.close = sync.OnceValue(w.dispose)
	b.mu.Lock()
	b.windows[w.id] = w
	b.mu.Unlock()
	if _, err = w.openTab(ctx, false); err == nil {
		err = w.grant(ctx, "clipboard-read", "clipboard-write")
	}
	if err != nil {
		_ = w.Close() // the first error is the cause
		return nil, err
	}
	return w, nil
}

func (w *Window) configure(ctx context.Context, settings Settings, config gate.Config) error {
	config.Refused = func(r *gate.Refusal) { w.update(func() { w.refused(r) }) }
	if err := w.gate.Start(config); err != nil {
		return err
	}
	w.events.start(w.log, settings.Observe)
	var first *tab
	var replies []*wire.Reply
	w.update(func() {
		w.settings = settings
		if first = w.front; first != nil && !first.crashed {
			replies = w.emulate(first.host)
		}
	})
	ctx, cancel := context.WithTimeoutCause(ctx, commandTimeout, errStalled)
	defer cancel()
	if read(w, func() bool { return first != nil && first.crashed }) {
		return errNewTabCrashed
	}
	for _, reply := range replies {
		if err := w.awaitNewTab(ctx, first, reply); err != nil {
			return err
		}
		if err := reply.Wait(ctx); err != nil {
			return fmt.Errorf("the browser refused a setting: %w", explain(err))
		}
	}
	if err := errors.Join(w.grant(ctx, settings.Permissions...), w.allowDownloads(ctx)); err != nil {
		return err
	}
	return w.restore(ctx, settings.State)
}

// Close discards the window and all that it stored. No event follows its return.
func (w *Window) Close() error { return w.close() }

func (w *Window) dispose() error {
	b := w.browser
	w.update(w.reportUnfinished)
	close(w.closed)
	w.events.stop()
	_, err := call(context.Background(), b.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: w.id})
	b.mu.Lock()
	delete(b.windows, w.id)
	b.mu.Unlock()
	w.gate.Close()
	w.update(func() {
		for _, h := range w.hosts {
			h.Drop()
		}
		w.discardDownloads()
	})
	b.replenish()
	if errors.Is(err, errEnded) {
		return nil // it went with Chrome
	}
	return err
}

// takeTurn waits until no other caller is acting, and makes sure of a working tab. The caller must call endTurn unless it fails.
func (w *Window) takeTurn(ctx context.Context) error {
	select {
	case w.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if err := w.mend(ctx); err != nil {
		w.endTurn()
		return err
	}
	return nil
}

func (w *Window) endTurn() { <-w.turn }

// update changes the window's state and wakes those who wait on it.
func (w *Window) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	close(w.changed)
	w.changed = make(chan struct{})
}

// read returns something from the window's state.
func read[T any](w *Window, get func() T) T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return get()
}

// errLate is what until returns when its time is up.
var errLate = errors.New("timed out")

// until waits for done to close or for the condition, which is called with w.mu held. Either may be nil.
func (w *Window) until(ctx context.Context, limit time.Duration, done <-chan struct{}, condition func() bool) error {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		w.mu.Lock()
		met, changed := condition != nil && condition(), w.changed
		w.mu.Unlock()
		if met {
			return nil
		}
		select {
		case <-changed:
		case <-done:
			return nil
		case <-timer.C:
			return errLate
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-w.closed:
			return errClosed
		case <-w.browser.Done():
			return w.gone()
		}
	}
}

// pause is until for a wait that may simply run out.
func (w *Window) pause(ctx context.Context, limit time.Duration, condition func() bool) error {
	if err := w.until(ctx, limit, nil, condition); !errors.Is(err, errLate) {
		return err
	}
	return nil
}

// gone returns why the window cannot be used, or nil.
func (w *Window) gone() error {
	switch {
	case isClosed(w.closed):
		return errClosed
	case isClosed(w.browser.Done()):
		return errEnded
	default:
		return nil
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
