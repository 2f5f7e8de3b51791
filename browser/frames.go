package browser

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A frame is a tab's main frame or an iframe. It outlives its documents, and may move between hosts.
type frame struct {
	id              cdp.FrameID
	tab             *tab
	parent          *frame
	born, committed time.Time
	// document is nil between two documents.
	document   *document
	navigation navigation
}

// A document is a frame's script context. Its fields never change.
type document struct {
	frame  *frame
	host   *host
	id     runtime.ExecutionContextID
	unique string
	origin string
}

// A navigation is a frame's way to its next document. The zero value is none.
type navigation struct {
	url   string
	since time.Time
	// loader is empty while the page has only asked for it.
	loader cdp.LoaderID
}

// frameOf returns a frame, adding it if it is new. The caller holds w.mu.
func (w *Window) frameOf(t *tab, id cdp.FrameID) *frame {
	if w.frames[id] == nil {
		w.frames[id] = &frame{id: id, tab: t, born: time.Now()}
	}
	return w.frames[id]
}

func (w *Window) trackFrames(h *host, handlers wire.Handlers) {
	on(w, handlers, page.FrameAttached, func(e page.EventFrameAttached) {
		w.frameOf(h.tab, e.FrameID).parent = w.frames[e.ParentFrameID]
	})
	on(w, handlers, page.FrameDetached, func(e page.EventFrameDetached) {
		if f := w.frames[e.FrameID]; f != nil && e.Reason != "swap" {
			w.removeFrame(f)
		}
	})
	on(w, handlers, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) { w.documentCreated(h, e.Context) })
	on(w, handlers, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) { w.forgetDocuments(h) })
	on(w, handlers, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		for _, f := range w.frames {
			if f.document != nil && f.document.unique == e.ExecutionContextUniqueID {
				w.forgetDocument(f)
			}
		}
	})
	w.trackNavigation(h, handlers)
}

func (w *Window) documentCreated(h *host, context *runtime.ExecutionContextDescription) {
	var about struct {
		FrameID   cdp.FrameID
		IsDefault bool
	}
	if json.Unmarshal(context.AuxData, &about) != nil || !about.IsDefault || about.FrameID == "" {
		return
	}
	f := w.frameOf(h.tab, about.FrameID)
	f.document = &document{frame: f, host: h, id: context.ID, unique: context.UniqueID, origin: w.gate.Lower(context.Origin)}
	if strings.HasPrefix(context.Origin, "http") && !h.tab.hidden && f == h.tab.root && len(w.visited) < maxOrigins {
		w.visited[f.document.origin] = true
	}
	w.activity.count++
}

func (w *Window) forgetDocument(f *frame) {
	f.document = nil
	w.dropPopups(func(p *popup) bool { return p.owner != nil && p.owner.frame == f })
}

func (w *Window) forgetDocuments(h *host) {
	for _, f := range w.frames {
		if f.document != nil && f.document.host == h {
			w.forgetDocument(f)
		}
	}
}

func (w *Window) removeFrame(f *frame) {
	w.forgetDocument(f)
	f.navigation = navigation{}
	delete(w.frames, f.id)
	w.endRequests(func(r *request) bool { return r.frame == f.id })
	w.removeChildren(f)
}

func (w *Window) removeChildren(parent *frame) {
	for _, f := range w.frames {
		if f.parent == parent {
			w.removeFrame(f)
		}
	}
}

// documents returns those of a tab that can answer, parents before their children. The caller holds w.mu.
func (w *Window) documents(t *tab) []*document {
	var found []*document
	for _, f := range w.frames {
		if f.tab == t && f.document != nil && !w.silent(f.document.host) {
			found = append(found, f.document)
		}
	}
	slices.SortFunc(found, func(a, b *document) int {
		return cmp.Or(a.frame.born.Compare(b.frame.born), cmp.Compare(a.frame.id, b.frame.id))
	})
	return found
}

func (w *Window) mainDocument(t *tab) *document {
	return read(w, func() *document { return t.root.document })
}
