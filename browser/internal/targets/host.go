package targets

import (
	"cmp"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// The kinds of host, as Chrome names them.
const (
	Page          = "page"
	IFrame        = "iframe"
	Worker        = "worker"
	SharedWorker  = "shared_worker"
	ServiceWorker = "service_worker"
)

// A Host is a protocol target that runs scripts: a tab's page, a cross-site frame, or a worker.
type Host struct {
	wire.Session
	Kind string
	// Tab is nil for a shared worker or a service worker.
	Tab *Tab
	// Root is its topmost frame, and nil for a worker.
	Root *Frame

	tree   *Tree
	parent *Host
	// origin is a worker's.
	origin string
	// ready is answered when the host has been set up.
	ready         *wire.Reply
	gone, crashed bool
}

// AttachToBrowser is the command that has Chrome report, and hold, the targets that belong to no page.
func AttachToBrowser() target.SetAutoAttachParams {
	return autoAttach(target.Filter{{Type: Page}, {Type: SharedWorker}, {Type: ServiceWorker}})
}

// attachToChildren takes every kind that the browser does not report. Chrome holds a worklet for ever if it is left out.
func attachToChildren() target.SetAutoAttachParams {
	return autoAttach(target.Filter{{Type: ServiceWorker, Exclude: true}, {Type: SharedWorker, Exclude: true}, {}})
}

func autoAttach(filter target.Filter) target.SetAutoAttachParams {
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter}
}

// Resume lets a new target run. Chrome holds each until it has been set up.
func Resume(s wire.Session) *wire.Reply {
	return wire.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{}).Reply
}

// Attach takes in a target that the browser has reported.
func (t *Tree) Attach(e target.EventAttachedToTarget) {
	t.update(func() {
		switch {
		case e.TargetInfo.Type != Page:
			t.setUp(t.newHost(e, nil))
		case t.frames[cdp.FrameID(e.TargetInfo.TargetID)] == nil: // else it is a known tab's second session
			t.tabAttached(e)
		}
	})
}

// Detach lets go of a target that the browser has reported gone, if it is this tree's.
func (t *Tree) Detach(e target.EventDetachedFromTarget) { t.update(func() { t.detached(e) }) }

func (t *Tree) newHost(e target.EventAttachedToTarget, tab *Tab) *Host {
	return &Host{Session: t.Conn.Open(e.SessionID), Kind: e.TargetInfo.Type, Tab: tab, tree: t, origin: t.OriginOf(e.TargetInfo.URL)}
}

// setUp prepares a new host, and lets it run once the subscribers have prepared it too.
func (t *Tree) setUp(h *Host) {
	t.hosts[h.ID] = h
	on(h, target.AttachedToTarget, func(e target.EventAttachedToTarget) { t.childAttached(h, e) })
	on(h, target.DetachedFromTarget, t.detached)
	on(h, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { t.crashed(h) })
	if h.Root != nil {
		t.trackFrames(h)
		t.trackNavigation(h)
		wire.Send(h.Session, page.Enable, page.EnableParams{})
		wire.Send(h.Session, runtime.AddBinding, runtime.AddBindingParams{Name: script.Binding})
		agent := page.AddScriptToEvaluateOnNewDocumentParams{Source: script.Agent.Load(), RunImmediately: new(true)}
		wire.Send(h.Session, page.AddScriptToEvaluateOnNewDocument, agent)
		wire.Send(h.Session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	} else {
		// A worker that stops is said to have crashed, and is held again when it restarts.
		on(h, inspector.TargetReloadedAfterCrash, func(inspector.EventTargetReloadedAfterCrash) {
			h.crashed = false
			Resume(h.Session)
		})
	}
	t.publish(func(hooks Hooks) { fire(hooks.Attached, h) })
	t.due = append(t.due, func() {
		wire.Send(h.Session, runtime.Enable, cdp.Empty{})
		wire.Send(h.Session, target.SetAutoAttach, attachToChildren())
		t.update(func() { h.ready = Resume(h.Session) })
	})
}

func (t *Tree) childAttached(parent *Host, e target.EventAttachedToTarget) {
	info := e.TargetInfo
	if info.Type != IFrame && info.Type != Worker {
		Resume(t.Conn.Session(e.SessionID))
		return
	}
	h := t.newHost(e, parent.Tab)
	h.parent = parent
	if info.Type == IFrame {
		h.Root = t.frameOf(parent.Tab, cdp.FrameID(info.TargetID))
		h.Root.parent = cmp.Or(h.Root.parent, t.frames[info.ParentFrameID])
	}
	t.setUp(h)
}

func (t *Tree) detached(e target.EventDetachedFromTarget) {
	h := t.hosts[e.SessionID]
	if h == nil {
		return
	}
	h.gone = true
	h.Drop()
	delete(t.hosts, h.ID)
	t.forgetDocuments(h)
	t.publish(func(hooks Hooks) { fire(hooks.Ended, h) })
	for _, child := range t.hosts {
		if child.parent == h {
			t.detached(target.EventDetachedFromTarget{SessionID: child.ID})
		}
	}
	if h.Kind == Page {
		t.tabClosed(h.Tab)
	}
}

func (t *Tree) crashed(h *Host) {
	h.crashed = true
	t.forgetDocuments(h)
	t.publish(func(hooks Hooks) { fire(hooks.Ended, h) })
}

// Hidden reports whether the host belongs to a tab of Pillion's own.
func (h *Host) Hidden() bool { return h.Tab != nil && h.Tab.Hidden }

// Gone reports whether the host has been detached.
func (h *Host) Gone() bool { return read(h.tree, func() bool { return h.gone }) }

// Crashed reports whether the host's process has crashed.
func (h *Host) Crashed() bool { return read(h.tree, func() bool { return h.crashed }) }

// Silent reports whether the host is known not to answer: it is gone, crashed, navigating or held by a dialog.
func (h *Host) Silent() bool { return read(h.tree, h.silent) }

func (h *Host) silent() bool {
	navigating := h.Root != nil && h.Root.navigation.loader != ""
	return h.gone || h.crashed || navigating || !h.Hidden() && h.tree.held
}
