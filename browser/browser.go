// Package browser drives a headless Chrome the way a person drives one with a window.
//
// A [Browser] is the process. A [Window] is an isolated context in it, with its
// own cookies, tabs and network rules. [Window.Do] carries out an action and
// waits for the work that the action started; [Window.Look] takes the
// screenshot, with dialogs and pickers drawn in and usable. The element methods
// say what is at a point, and find it again.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/chrome"
	"github.com/pillion-dev/pillion/browser/internal/clipboard"
	"github.com/pillion-dev/pillion/browser/internal/emulation"
	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/navigate"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// startTimeout allows for a first start on a slow disk.
	startTimeout = 45 * time.Second
	// frozenTimeout is how long a page may leave a command unanswered before its script is stopped.
	frozenTimeout = 8 * time.Second
)

var (
	// ErrGone means that Chrome has ended or stopped answering, or that the window is closed. Nothing more can be done in it.
	ErrGone = wire.ErrGone
	// ErrUnreachable means that a page could not be loaded.
	ErrUnreachable = navigate.ErrUnreachable
)

// Options say how to start Chrome.
type Options struct {
	// Path is given to [Find].
	Path string
	// URL, if set, is the debugging address of a running Chrome or a grid, which is used instead.
	// Such a Chrome obeys no network rules, and can neither upload nor download.
	URL string
	// MaxTabMemory is the bytes past which a page's process is killed, on Linux. Zero is no limit.
	MaxTabMemory int64
	// Logger gets notices about the process. Nil drops them.
	Logger *slog.Logger
}

// A Browser is a running Chrome. Its methods may be called concurrently.
type Browser struct {
	process   *chrome.Process // nil for a remote Chrome
	conn      *wire.Conn
	root      wire.Session
	identity  *gate.Identity
	clipboard *clipboard.Chrome
	version   cdpbrowser.GetVersionResult
	screen    actions.Size
	// otherFrozenTimeout, if not zero, replaces frozenTimeout.
	otherFrozenTimeout atomic.Int64
	watchdog           watchdog
	// inUse counts the windows that Open has returned and that are not closed.
	inUse      atomic.Int32
	background sync.WaitGroup

	mu        sync.Mutex
	closed    bool
	windows   map[cdp.BrowserContextID]*Window
	keepSpare bool
	spare     chan *Window // yields the window being prepared, or nil if that failed
}

// Launch starts Chrome, with its sandbox where the host allows one, or connects
// to the one at options.URL. The context bounds the start only: the caller must call Close.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	identity, err := gate.NewIdentity()
	if err != nil {
		return nil, err
	}
	if options.URL != "" {
		return connect(ctx, options, identity)
	}
	path, err := Find(options.Path)
	if err != nil {
		return nil, err
	}
	config := chrome.Config{Path: path, TrustedKey: identity.Hash, Sandbox: os.Geteuid() != 0}
	b, err := launch(ctx, config, options, identity)
	if err != nil && config.Sandbox && ctx.Err() == nil && mentionsSandbox(err) {
		config.Sandbox = false
		b, err = launch(ctx, config, options, identity)
	}
	if err == nil && !config.Sandbox && options.Logger.Enabled(ctx, slog.LevelWarn) {
		sandboxNotice.Do(func() {
			options.Logger.WarnContext(ctx, "Chrome runs without its sandbox, which needs a user other than root and user namespaces: see docs/deploy.md")
		})
	}
	return b, err
}

// sandboxNotice is about the host, so a restart of Chrome does not repeat it.
var sandboxNotice sync.Once

func mentionsSandbox(err error) bool {
	text := strings.ToLower(err.Error())
	return strings.Contains(text, "sandbox") || strings.Contains(text, "namespace")
}

func launch(ctx context.Context, config chrome.Config, options Options, identity *gate.Identity) (*Browser, error) {
	process, err := chrome.Start(config)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", config.Path, err)
	}
	b := newBrowser(process.Transport, process, identity)
	if b.greet(ctx, options) == nil {
		return b, nil
	}
	_ = b.Close() // the failure to start is what matters
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return nil, fmt.Errorf("%s did not start as a Chrome should: check it, or choose another with --chrome. It printed: %q", config.Path, process.Output())
}

func newBrowser(transport chromedp.Transport, process *chrome.Process, identity *gate.Identity) *Browser {
	conn := wire.New(transport)
	return &Browser{
		process: process, conn: conn, root: conn.Open(""), identity: identity,
		clipboard: clipboard.NewChrome(), windows: map[cdp.BrowserContextID]*Window{},
	}
}

func (b *Browser) frozenAfter() time.Duration {
	return cmp.Or(time.Duration(b.otherFrozenTimeout.Load()), frozenTimeout)
}

// greet waits until Chrome answers, and from then on keeps watch on it.
func (b *Browser) greet(ctx context.Context, options Options) (err error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	b.routeEvents()
	attach := wire.Send(b.root, target.SetAutoAttach, targets.AttachToBrowser())
	b.version, err = wire.Call(ctx, b.root, cdpbrowser.GetVersion, cdp.Empty{})
	if err != nil {
		return err
	}
	// Only the headless shell has this name. The full Chrome cannot capture a window that its toolbar fills.
	if !b.remote() && strings.HasPrefix(b.version.Product, "HeadlessChrome/") {
		b.screen = emulation.ShrinkScreen(ctx, b.root)
	}
	b.background.Go(func() { b.guard(options) })
	return attach.Wait(ctx)
}

// routeEvents passes the browser's events to the windows that they concern.
func (b *Browser) routeEvents() {
	wire.On(b.root, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		b.mu.Lock()
		w := b.windows[e.TargetInfo.BrowserContextID]
		b.mu.Unlock()
		if w != nil {
			w.tree.Attach(e)
			return
		}
		// It is another client's, in a shared Chrome.
		if e.WaitingForDebugger {
			targets.Resume(b.conn.Session(e.SessionID))
		}
		wire.Send(b.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
	})
	toAll(b, target.DetachedFromTarget, func(w *Window, e target.EventDetachedFromTarget) { w.tree.Detach(e) })
	wire.On(b.root, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) { b.conn.Session(e.SessionID).Drop() })
	toAll(b, cdpbrowser.DownloadWillBegin, func(w *Window, e cdpbrowser.EventDownloadWillBegin) { w.downloads.Began(e) })
	toAll(b, cdpbrowser.DownloadProgress, func(w *Window, e cdpbrowser.EventDownloadProgress) { w.downloads.Progressed(e) })
}

// toAll offers every window an event that does not say whose it is.
func toAll[E any](b *Browser, event cdp.Event[E], handle func(*Window, E)) {
	wire.On(b.root, event, func(e E) {
		for _, w := range b.allWindows() {
			handle(w, e)
		}
	})
}

func (b *Browser) allWindows() []*Window {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Values(b.windows))
}

// Version returns Chrome's name and version.
func (b *Browser) Version() string { return b.version.Product }

// Done is closed when Chrome has ended, for whatever reason.
func (b *Browser) Done() <-chan struct{} { return b.conn.Done() }

// Ping reports whether Chrome answers.
func (b *Browser) Ping(ctx context.Context) error {
	_, err := wire.CallBrowser(ctx, b.root, cdpbrowser.GetVersion, cdp.Empty{})
	return err
}

// Open returns a new window with one blank tab. The caller must close it.
func (b *Browser) Open(ctx context.Context, settings Settings) (*Window, error) {
	config, err := settings.prepare()
	if err == nil && b.remote() {
		settings.Files, settings.Downloads, config.KeepPlainHTTP = "", "", true
		err = settings.checkRemote()
	}
	if err != nil {
		return nil, err
	}
	w, err := b.open(ctx, b.takeSpare(), settings, config)
	if errors.Is(err, targets.ErrNewTabCrashed) {
		return b.open(ctx, nil, settings, config)
	}
	return w, err
}

// open configures a spare window, or a new one if that is nil.
func (b *Browser) open(ctx context.Context, w *Window, settings Settings, config gate.Config) (_ *Window, err error) {
	if w == nil {
		w, err = b.newWindow(ctx)
		if err != nil {
			return nil, err
		}
	}
	if err := w.configure(ctx, settings, config); err != nil {
		_ = w.Close() // the first error is the cause
		return nil, err
	}
	return w, nil
}

// shared reports whether a crash of Chrome could end another caller's window.
func (b *Browser) shared() bool { return b.inUse.Load() > 1 }

// Prepare has the browser keep a blank window ready from now on, which makes Open quicker.
func (b *Browser) Prepare() {
	b.mu.Lock()
	b.keepSpare = true
	b.mu.Unlock()
	b.replenish()
}

func (b *Browser) replenish() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.keepSpare || b.spare != nil || b.closed {
		return
	}
	spare := make(chan *Window, 1)
	b.spare = spare
	b.background.Go(func() {
		w, _ := b.newWindow(context.Background()) // on failure, Open tries again and says why
		spare <- w
	})
}

func (b *Browser) takeSpare() *Window {
	b.mu.Lock()
	spare := b.spare
	b.spare = nil
	b.mu.Unlock()
	if spare == nil {
		return nil
	}
	return <-spare // newWindow has deadlines
}

// Close ends Chrome and every window, and removes the profile. A remote Chrome loses only these windows.
func (b *Browser) Close() error {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	err := b.disconnect()
	b.background.Wait()
	for _, w := range b.allWindows() {
		err = errors.Join(err, w.Close())
	}
	return err
}

func (b *Browser) disconnect() (err error) {
	if !b.remote() {
		err = b.process.Stop()
	}
	b.conn.Close()
	return err
}
