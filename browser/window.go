package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/capture"
	"github.com/pillion-dev/pillion/browser/internal/clipboard"
	"github.com/pillion-dev/pillion/browser/internal/console"
	"github.com/pillion-dev/pillion/browser/internal/downloads"
	"github.com/pillion-dev/pillion/browser/internal/element"
	"github.com/pillion-dev/pillion/browser/internal/emulation"
	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/input"
	"github.com/pillion-dev/pillion/browser/internal/navigate"
	"github.com/pillion-dev/pillion/browser/internal/network"
	"github.com/pillion-dev/pillion/browser/internal/notes"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/screencast"
	"github.com/pillion-dev/pillion/browser/internal/settle"
	"github.com/pillion-dev/pillion/browser/internal/storage"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/waiter"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A Window is an isolated browser context and its tabs, of which one is in
// front. Its methods may be called concurrently; those that act or look take turns.
type Window struct {
	browser *Browser
	// turn is held by the caller who is acting or looking.
	turn  chan struct{}
	close func() error

	// These parts need no settings, so a spare window has them.
	tree      *targets.Tree
	gate      *gate.Gate
	log       *pagelog.Log
	traffic   *network.Tracker
	downloads *downloads.Folder
	emulator  *emulation.Emulator

	// These are there once Open has returned.
	used      bool
	settings  Settings
	observer  *pagelog.Follower // nil if the settings name none
	navigator *navigate.Navigator
	settler   *settle.Settler
	camera    *capture.Camera
	cast      *screencast.Cast
	input     *input.Driver
	elements  *element.Finder
	storage   *storage.Store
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
	created, err := wire.CallBrowser(ctx, b.root, target.CreateBrowserContext, params)
	if err != nil {
		g.Close()
		return nil, err
	}
	w := &Window{browser: b, turn: make(chan struct{}, 1), gate: g, log: pagelog.New()}
	w.close = sync.OnceValue(w.dispose)
	w.tree = targets.New(targets.Context{
		ID: created.BrowserContextID, Conn: b.conn, Browser: b.root, Remote: b.remote(), Screen: b.screen,
		Waiter: waiter.New(b.Done()), Notes: &notes.List{}, AppURL: g.AppURL,
		FrozenAfter: b.frozenAfter, Starved: b.watchdog.starvedSoFar, Shared: b.shared,
	})
	w.traffic = network.Track(w.tree, g, w.log)
	w.downloads = downloads.New(w.tree, w.log)
	w.emulator = emulation.New(w.tree, emulation.Settings{Display: defaultDisplay, Scale: 1})
	console.Track(w.tree, w.log)
	storage.LogWrites(w.tree, w.log)
	b.watchdog.explainCrashes(w.tree)

	b.mu.Lock()
	b.windows[w.tree.ID] = w
	b.mu.Unlock()
	_, err = w.tree.OpenTab(ctx, false)
	if err == nil {
		err = w.emulator.Grant(ctx, "clipboard-read", "clipboard-write")
	}
	if err != nil {
		_ = w.Close() // the first error is the cause
		return nil, err
	}
	return w, nil
}

// configure gives a new window its settings, and the parts that need them.
func (w *Window) configure(ctx context.Context, settings Settings, config gate.Config) error {
	w.browser.inUse.Add(1)
	w.used = true
	config.Refused = w.traffic.Refused
	if err := w.gate.Start(config); err != nil {
		return err
	}
	w.settings = settings
	w.addParts()
	if err := w.emulator.Set(ctx, settings.emulated(w.browser)); err != nil {
		return err
	}
	if err := w.emulator.Grant(ctx, settings.Permissions...); err != nil {
		return err
	}
	if err := w.downloads.Allow(ctx, settings.Downloads, settings.FileName); err != nil {
		return err
	}
	return w.storage.Restore(ctx, settings.State)
}

func (w *Window) addParts() {
	s, tree := w.settings, w.tree
	if s.Observe != nil {
		w.observer = pagelog.Follow(w.log, s.Observe, tree.Waiter.Notify)
	}
	popups := overlay.New(tree, overlay.Config{Display: s.Display, Credentials: s.Credentials, Files: s.Files, Chosen: w.traffic.NoteFiles})
	w.navigator = &navigate.Navigator{Tree: tree, Gate: w.gate, Traffic: w.traffic, AppWait: s.AppWait}
	w.camera = capture.New(tree, popups, w.emulator, s.Display, s.Secrets)
	w.settler = settle.New(settle.Parts{
		Tree: tree, Navigator: w.navigator, Traffic: w.traffic, Downloads: w.downloads, Overlay: popups, Camera: w.camera,
	})
	w.navigator.Settle = func(ctx context.Context) error {
		_, err := w.settler.Again(ctx, settle.Settled)
		return err
	}
	w.cast = screencast.New(tree, popups, w.camera)
	board := clipboard.New(tree, w.browser.clipboard, s.Secrets)
	w.input = &input.Driver{Tree: tree, Navigator: w.navigator, Overlay: popups, Settler: w.settler, Camera: w.camera, Clipboard: board}
	w.elements = &element.Finder{Tree: tree, Overlay: popups, Input: w.input, Settler: w.settler, Display: s.Display}
	w.storage = storage.New(tree, w.navigator)
}

// Close discards the window and all that it stored. No event follows its return.
func (w *Window) Close() error { return w.close() }

func (w *Window) dispose() error {
	b, id := w.browser, w.tree.ID
	w.tree.Waiter.Close()
	w.traffic.Close()
	if w.observer != nil {
		w.observer.Stop()
	}
	params := target.DisposeBrowserContextParams{BrowserContextID: id}
	_, err := wire.CallBrowser(context.Background(), b.root, target.DisposeBrowserContext, params)
	b.mu.Lock()
	delete(b.windows, id)
	b.mu.Unlock()
	if w.used {
		b.inUse.Add(-1)
	}
	w.gate.Close()
	w.tree.Close()
	w.downloads.Close()
	b.replenish()
	if errors.Is(err, wire.ErrClosed) {
		return nil // it went with Chrome
	}
	return err
}

// inTurn calls do once no other caller is acting or looking, and the front tab works.
func inTurn[T any](ctx context.Context, w *Window, do func(context.Context) (T, error)) (result T, err error) {
	select {
	case w.turn <- struct{}{}:
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
	defer func() { <-w.turn }()
	if err := w.navigator.Recover(ctx); err != nil {
		return result, err
	}
	return do(ctx)
}
