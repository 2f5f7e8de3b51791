package browser

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A host is a protocol target that runs a tab's scripts: the tab's page, a cross-site frame, or a worker.
type host struct {
	wire.Session
	tab    *tab
	parent *host
	// root is its topmost frame, and nil for a worker.
	root *frame
	// ready is answered when the host has been set up.
	ready         *wire.Reply
	gone, crashed bool
}

func autoAttach(types ...string) target.SetAutoAttachParams {
	filter := make(target.Filter, len(types))
	for i, kind := range types {
		filter[i].Type = kind
	}
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter}
}

// resume lets a new target run. Chrome holds each until it has been set up.
func resume(s wire.Session) *wire.Reply {
	return wire.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{}).Reply
}

// on adds a handler that runs with w.mu held.
func on[E any](w *Window, h wire.Handlers, event cdp.Event[E], handle func(E)) {
	wire.On(h, event, func(e E) { w.update(func() { handle(e) }) })
}

// setUp prepares a new host and lets it run. The caller holds w.mu.
func (w *Window) setUp(h *host) {
	w.hosts[h.ID] = h
	handlers := wire.Handlers{}
	on(w, handlers, target.AttachedToTarget, func(e target.EventAttachedToTarget) { w.childAttached(h, e) })
	on(w, handlers, target.DetachedFromTarget, w.detached)
	on(w, handlers, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { w.crashed(h) })
	on(w, handlers, page.ScreencastFrame, func(e page.EventScreencastFrame) { w.castFrame(h, e) })
	w.trackFrames(h, handlers)
	if !h.tab.hidden {
		w.trackConsole(handlers)
		w.trackRequests(h, handlers)
		w.trackDialogs(h, handlers)
	} else {
		on(w, handlers, fetch.RequestPaused, func(e fetch.EventRequestPaused) { serveBlank(h, e) })
	}
	h.Listen(handlers)

	if h.root != nil {
		wire.Send(h.Session, page.Enable, page.EnableParams{})
		wire.Send(h.Session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script.Agent.Load(), RunImmediately: new(true)})
		wire.Send(h.Session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
		wire.Send(h.Session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		// Chrome asks for a sign-in only on requests that it pauses, and a pause costs a round trip.
		paused := []*fetch.RequestPattern{{ResourceType: "Document"}, {ResourceType: "XHR"}, {ResourceType: "Fetch"}}
		wire.Send(h.Session, fetch.Enable, fetch.EnableParams{Patterns: paused, HandleAuthRequests: new(true)})
		w.emulate(h)
	}
	wire.Send(h.Session, runtime.Enable, cdp.Empty{})
	wire.Send(h.Session, network.Enable, network.EnableParams{
		MaxPostDataSize: new(int64(maxBody)), MaxResourceBufferSize: new(int64(4 * maxBody)), MaxTotalBufferSize: new(int64(64 * maxBody)),
	})
	wire.Send(h.Session, target.SetAutoAttach, autoAttach("iframe", "worker"))
	h.ready = resume(h.Session)
}

func (w *Window) childAttached(parent *host, e target.EventAttachedToTarget) {
	h := &host{Session: w.browser.conn.Session(e.SessionID), tab: parent.tab, parent: parent}
	if e.TargetInfo.Type == "iframe" {
		h.root = w.frameOf(parent.tab, cdp.FrameID(e.TargetInfo.TargetID))
		h.root.parent = cmp.Or(h.root.parent, w.frames[e.TargetInfo.ParentFrameID])
	}
	w.setUp(h)
}

func (w *Window) detached(e target.EventDetachedFromTarget) {
	h := w.hosts[e.SessionID]
	if h == nil {
		return
	}
	h.gone = true
	h.Drop()
	delete(w.hosts, h.ID)
	w.forgetDocuments(h)
	w.endRequests(func(r *request) bool { return r.host == h })
	for _, child := range w.hosts {
		if child.parent == h {
			w.detached(target.EventDetachedFromTarget{SessionID: child.ID})
		}
	}
	if h == h.tab.host {
		w.tabClosed(h.tab)
	}
}

func (w *Window) crashed(h *host) {
	h.crashed = true
	w.blameMemory()
	w.forgetDocuments(h)
	w.endRequests(func(r *request) bool { return r.host == h })
	w.dropPopups(func(p *popup) bool { return p.tab == h.tab })
}

// errInterrupted means that a host cannot answer for now, or ever: a dialog is
// open, or it is navigating, crashed or closed. Settling deals with each.
var errInterrupted = errors.New("the page is loading, or held by a dialog")

// silent reports whether the host is known not to answer. The caller holds w.mu.
func (w *Window) silent(h *host) bool {
	navigating := h.root != nil && h.root.navigation.loader != ""
	return h.gone || h.crashed || navigating || !h.tab.hidden && w.held()
}

// await waits for a reply that takes the page's help. If a script keeps the
// page from answering, it is stopped; if that does not help, the tab is given up.
func (w *Window) await(ctx context.Context, h *host, reply *wire.Reply) error {
	for {
		err := w.until(ctx, w.browser.frozenAfter, reply.Done(), func() bool { return w.silent(h) })
		switch {
		case errors.Is(err, errLate):
			if err := w.thaw(h); err != nil {
				return err
			}
		case err != nil:
			return err
		case !isClosed(reply.Done()):
			return errInterrupted
		default:
			if err = reply.Wait(ctx); errors.Is(err, wire.ErrDetached) {
				return errInterrupted
			}
			return explain(err)
		}
	}
}

// ask sends a command that takes the page's help, and awaits its result.
func ask[P, R any](ctx context.Context, w *Window, h *host, command cdp.Command[P, R], params P) (R, error) {
	pending := wire.Send(h.Session, command, params)
	if err := w.await(ctx, h, pending.Reply); err != nil {
		return *new(R), err
	}
	return pending.Result(ctx)
}

// fatal picks out the errors that are not just a page changing under a command.
func fatal(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, ErrGone) || errors.Is(err, errFrozen) {
		return err
	}
	return nil
}

// unlessInterrupted drops errInterrupted, after input that has done its job by causing the interruption.
func unlessInterrupted(err error) error {
	if errors.Is(err, errInterrupted) {
		return nil
	}
	return err
}
