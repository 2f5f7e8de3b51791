package targets

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/internal/origin"
)

// A Frame is a tab's main frame or an iframe. It outlives its documents, and may move between hosts.
type Frame struct {
	ID  cdp.FrameID
	Tab *Tab

	parent          *Frame
	born, committed time.Time
	// document is nil between two documents.
	document   *Document
	navigation navigation
}

// A Document is a frame's script context. Its fields never change.
type Document struct {
	Frame *Frame
	Host  *Host
	// Origin is spelt as the app spells it.
	Origin  string
	Created time.Time

	id     runtime.ExecutionContextID
	unique string
	// modules has the page scripts that it has been sent.
	modules sync.Map
}

// IsMain reports whether the document is a tab's top one.
func (d *Document) IsMain() bool { return d.Frame == d.Frame.Tab.Host.Root }

// Current reports whether its frame still shows it.
func (d *Document) Current() bool {
	return read(d.Host.tree, func() bool { return d.Frame.document == d })
}

// Parent returns the document that holds this one's frame, or nil if there is none just now.
func (d *Document) Parent() *Document {
	return read(d.Host.tree, func() *Document {
		if d.Frame.parent == nil {
			return nil
		}
		return d.Frame.parent.document
	})
}

// Frame returns the frame with this id, or nil.
func (t *Tree) Frame(id cdp.FrameID) *Frame { return read(t, func() *Frame { return t.frames[id] }) }

// Document returns the frame's, or nil between two.
func (f *Frame) Document() *Document {
	return read(f.Tab.Host.tree, func() *Document { return f.document })
}

// frameOf returns a frame, adding it if it is new.
func (t *Tree) frameOf(tab *Tab, id cdp.FrameID) *Frame {
	if t.frames[id] == nil {
		t.frames[id] = &Frame{ID: id, Tab: tab, born: time.Now()}
	}
	return t.frames[id]
}

func (t *Tree) trackFrames(h *Host) {
	on(h, page.FrameAttached, func(e page.EventFrameAttached) {
		t.frameOf(h.Tab, e.FrameID).parent = t.frames[e.ParentFrameID]
	})
	on(h, page.FrameDetached, func(e page.EventFrameDetached) {
		if f := t.frames[e.FrameID]; f != nil && e.Reason != "swap" {
			t.removeFrame(f)
		}
	})
	on(h, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) { t.documentCreated(h, e.Context) })
	on(h, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) { t.forgetDocuments(h) })
	on(h, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		for _, f := range t.frames {
			if f.document != nil && f.document.unique == e.ExecutionContextUniqueID {
				t.forgetDocument(f)
			}
		}
	})
}

func (t *Tree) documentCreated(h *Host, context *runtime.ExecutionContextDescription) {
	var about struct {
		FrameID   cdp.FrameID
		IsDefault bool
	}
	if json.Unmarshal(context.AuxData, &about) != nil || !about.IsDefault || about.FrameID == "" {
		return
	}
	f := t.frameOf(h.Tab, about.FrameID)
	d := &Document{Frame: f, Host: h, Origin: t.AppURL(context.Origin), Created: time.Now(), id: context.ID, unique: context.UniqueID}
	f.document = d
	t.changes++
	t.publish(func(hooks Hooks) { fire(hooks.DocumentCreated, d) })
}

func (t *Tree) forgetDocument(f *Frame) {
	if d := f.document; d != nil {
		f.document = nil
		t.publish(func(hooks Hooks) { fire(hooks.DocumentGone, d) })
	}
}

func (t *Tree) forgetDocuments(h *Host) {
	for _, f := range t.frames {
		if f.document != nil && f.document.Host == h {
			t.forgetDocument(f)
		}
	}
}

func (t *Tree) removeFrame(f *Frame) {
	t.forgetDocument(f)
	f.navigation = navigation{}
	delete(t.frames, f.ID)
	t.unloaded(f, "")
}

// unloaded removes what a frame's last document held.
func (t *Tree) unloaded(f *Frame, current cdp.LoaderID) {
	t.publish(func(hooks Hooks) {
		if hooks.Unloaded != nil {
			hooks.Unloaded(f.ID, current)
		}
	})
	for _, child := range t.frames {
		if child.parent == f {
			t.removeFrame(child)
		}
	}
}

// Documents returns those of a tab that can answer, parents before their children. A nil tab has none.
func (tab *Tab) Documents() []*Document {
	if tab == nil {
		return nil
	}
	return read(tab.Host.tree, tab.documents)
}

func (tab *Tab) documents() []*Document {
	var found []*Document
	for _, f := range tab.Host.tree.frames {
		if f.Tab == tab && f.document != nil && !f.document.Host.silent() {
			found = append(found, f.document)
		}
	}
	slices.SortFunc(found, func(a, b *Document) int {
		return cmp.Or(a.Frame.born.Compare(b.Frame.born), cmp.Compare(a.Frame.ID, b.Frame.ID))
	})
	return found
}

// ShownDocuments adds, to the documents that can answer, those that are still drawn while their cross-site frame navigates.
func (tab *Tab) ShownDocuments() []*Document {
	return read(tab.Host.tree, func() []*Document {
		answering := tab.documents()
		shown := slices.Clone(answering)
		for _, f := range tab.Host.tree.frames {
			if f.document != nil && f.parent != nil && f.document.Host.silent() && slices.Contains(answering, f.parent.document) {
				shown = append(shown, f.document)
			}
		}
		return shown
	})
}

// OriginOf returns the origin of a URL from Chrome as the app spells it, or "" if it has none.
func (t *Tree) OriginOf(rawURL string) string {
	return origin.Of(t.AppURL(strings.TrimPrefix(rawURL, "blob:")))
}

// SourceOfFrame says where something that the host reports of a frame came from.
func (h *Host) SourceOfFrame(id cdp.FrameID) pagelog.Source {
	return read(h.tree, func() pagelog.Source { return h.source(h.tree.frames[id]) })
}

// DocumentOf returns the host's document that has this script context, or nil.
func (h *Host) DocumentOf(id runtime.ExecutionContextID) *Document {
	return read(h.tree, func() *Document {
		for _, f := range h.tree.frames {
			if f.document != nil && f.document.Host == h && f.document.id == id {
				return f.document
			}
		}
		return nil
	})
}

// SourceOfScript says where something that the host reports of a script context came from.
func (h *Host) SourceOfScript(id runtime.ExecutionContextID) pagelog.Source {
	var frame cdp.FrameID
	if d := h.DocumentOf(id); d != nil {
		frame = d.Frame.ID
	}
	return h.SourceOfFrame(frame)
}

// source takes a frame that is not known for the host's own.
func (h *Host) source(f *Frame) pagelog.Source {
	if h.Root == nil {
		return pagelog.Source{Place: pagelog.InWorker, Origin: h.origin}
	}
	f = cmp.Or(f, h.Root)
	var source pagelog.Source
	if f != f.Tab.Host.Root {
		source.Place = pagelog.InFrame
	}
	if f.document != nil && IsWeb(f.document.Origin) {
		source.Origin = f.document.Origin
	} else if f.document != nil {
		source.Sandboxed = source.Place == pagelog.InFrame
	}
	return source
}
