// Package targets keeps track of a window's tabs, frames, documents and workers, and calls scripts in them.
//
// It knows nothing of the window's other parts, which follow it through [Hooks].
package targets

import (
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/notes"
	"github.com/pillion-dev/pillion/browser/internal/waiter"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A Context is one browser context, with what all the parts of its window share.
type Context struct {
	ID   cdp.BrowserContextID
	Conn *wire.Conn
	// Browser is the session of the browser process.
	Browser wire.Session
	// Remote is true for a Chrome that Pillion did not start.
	Remote bool
	// Screen is the size of Chrome's own screen, which new tabs fill. Zero leaves their size to Chrome.
	Screen actions.Size
	Waiter *waiter.Waiter
	Notes  *notes.List
	// AppURL spells a URL or an origin from Chrome as the app does.
	AppURL func(string) string
	// FrozenAfter returns how long a page may leave a command unanswered.
	FrozenAfter func() time.Duration
	// Starved returns for how long in all pages have waited for a core.
	Starved func() time.Duration
	// Shared reports whether other windows are in use in the same Chrome.
	Shared func() bool
}

// Hooks tell a part of changes to the tree. Each may be nil. They run without the tree's
// lock, mostly on the goroutine that reads the connection: they may send, but must never wait.
type Hooks struct {
	// Attached is called before a new host runs, to add handlers and enable domains.
	Attached func(*Host)
	// Ended is called when a host has been detached or has crashed.
	Ended func(*Host)
	// Unloaded is called when a frame has been removed, or shows the document of a new loader.
	Unloaded func(frame cdp.FrameID, current cdp.LoaderID)
	// DocumentCreated and DocumentGone are called for each script context of a frame.
	DocumentCreated, DocumentGone func(*Document)
	// Navigated is called when a tab that is not hidden has a new URL.
	Navigated func(url string)
	// Frozen is called when a page's running script has been stopped.
	Frozen func()
	// FrontChanged is called when another tab has come to the front.
	FrontChanged func()
}

// A Tree holds the targets of one browser context.
type Tree struct {
	Context

	// mu guards the tree and all its hosts, tabs and frames. It is never held while waiting or calling a hook.
	mu     sync.Mutex
	hooks  []Hooks
	hosts  map[target.SessionID]*Host
	frames map[cdp.FrameID]*Frame
	tabs   []*Tab
	front  *Tab
	// ordered is the tab that OpenTab is waiting for.
	ordered *order
	// askedTab is one that a page has asked for, and newTab one that has opened. Either is reported first.
	askedTab navigation
	newTab   *Tab
	held     bool
	changes  int
	// due holds the calls of hooks that wait for the lock's release.
	due []func()
}

// New returns the tree of a browser context that has no tab yet.
func New(context Context) *Tree {
	return &Tree{Context: context, hosts: map[target.SessionID]*Host{}, frames: map[cdp.FrameID]*Frame{}}
}

// Subscribe adds hooks, and calls Attached for the hosts that are there already.
func (t *Tree) Subscribe(hooks Hooks) {
	var present []*Host
	t.update(func() {
		t.hooks = append(t.hooks, hooks)
		present = t.listHosts()
	})
	if hooks.Attached != nil {
		for _, h := range present {
			hooks.Attached(h)
		}
	}
}

// Hosts returns the tabs, cross-site frames and workers.
func (t *Tree) Hosts() []*Host { return read(t, t.listHosts) }

func (t *Tree) listHosts() []*Host {
	hosts := make([]*Host, 0, len(t.hosts))
	for _, h := range t.hosts {
		hosts = append(hosts, h)
	}
	return hosts
}

// Close lets go of every host, and so answers the commands that they have not.
func (t *Tree) Close() {
	for _, h := range t.Hosts() {
		h.Drop()
	}
}

// Changes goes up with everything after which a page must be asked again whether it has settled.
func (t *Tree) Changes() int { return read(t, func() int { return t.changes }) }

// Held reports whether a dialog keeps the pages from running.
func (t *Tree) Held() bool { return read(t, func() bool { return t.held }) }

// SetHeld says whether a dialog does. It calls no hook.
func (t *Tree) SetHeld(held bool) { t.update(func() { t.held = held }) }

// Front returns the tab that is seen and acted on, or nil if the last has closed.
func (t *Tree) Front() *Tab { return read(t, func() *Tab { return t.front }) }

// Tabs returns those that are not hidden, in the order in which they opened.
func (t *Tree) Tabs() []*Tab { return read(t, func() []*Tab { return slices.Clone(t.tabs) }) }

// update changes the tree, calls the hooks that have fallen due, and wakes those who wait.
func (t *Tree) update(change func()) {
	t.mu.Lock()
	change()
	due := t.due
	t.due = nil
	t.mu.Unlock()
	for _, call := range due {
		call()
	}
	t.Waiter.Notify()
}

// publish has call run with each subscriber's hooks once the lock, which the caller holds, is released.
func (t *Tree) publish(call func(Hooks)) {
	for _, hooks := range t.hooks {
		t.due = append(t.due, func() { call(hooks) })
	}
}

func fire[T any](hook func(T), value T) {
	if hook != nil {
		hook(value)
	}
}

func read[T any](t *Tree, get func() T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return get()
}

// on adds a handler that runs with the tree's lock held.
func on[E any](h *Host, event cdp.Event[E], handle func(E)) {
	wire.On(h.Session, event, func(e E) { h.tree.update(func() { handle(e) }) })
}
