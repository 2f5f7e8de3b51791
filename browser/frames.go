package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/script"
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

// An evaluation is a call of a page script that is under way.
type evaluation struct {
	document   *document
	module     script.Module
	expression string
	pending    wire.Pending[runtime.EvaluateResult]
}

func (d *document) send(expression string) wire.Pending[runtime.EvaluateResult] {
	return wire.Send(d.host.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: d.unique, ReturnByValue: new(true), AwaitPromise: new(true), Silent: new(true),
	})
}

// activate gives a document the rights that follow a person's click, such as to open a file chooser.
func (d *document) activate() {
	wire.Send(d.host.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0", UniqueContextID: d.unique, UserGesture: new(true)})
}

// start calls an export of a page script, without waiting.
func (d *document) start(module script.Module, function string, args ...any) evaluation {
	expression := module.Call(function, args...)
	return evaluation{d, module, expression, d.send(expression)}
}

// errScript wraps what a page script threw.
var errScript = errors.New("in the page")

// finish waits for an evaluation, loading its module first if the document turns out to lack it.
func finish[T any](ctx context.Context, w *Window, e evaluation) (value T, err error) {
	data, err := w.evaluated(ctx, e.document, e.pending)
	if err == nil && string(data) == script.Missing {
		e.document.send(script.Agent.Load())
		if e.module != script.Agent {
			e.document.send(e.module.Load())
		}
		data, err = w.evaluated(ctx, e.document, e.document.send(e.expression))
	}
	if err != nil || len(data) == 0 {
		return value, err
	}
	return value, json.Unmarshal(data, &value)
}

func (w *Window) evaluated(ctx context.Context, d *document, pending wire.Pending[runtime.EvaluateResult]) ([]byte, error) {
	if err := w.await(ctx, d.host, pending.Reply); err != nil {
		return nil, cmp.Or(fatal(ctx, err), errInterrupted) // Chrome refuses once the document has gone
	}
	result, err := pending.Result(ctx)
	if err != nil {
		return nil, err
	}
	if result.ExceptionDetails != nil {
		first, _, _ := strings.Cut(exceptionText(result.ExceptionDetails), "\n")
		return nil, fmt.Errorf("%w: %s", errScript, first)
	}
	return result.Result.Value, nil
}

// eval calls an export of a page script and returns its result.
func eval[T any](ctx context.Context, w *Window, d *document, module script.Module, function string, args ...any) (T, error) {
	if d == nil || read(w, func() bool { return w.silent(d.host) }) {
		return *new(T), errInterrupted
	}
	return finish[T](ctx, w, d.start(module, function, args...))
}

// An answer is one document's result.
type answer[T any] struct {
	document *document
	value    T
}

// evalAll calls an export of the agent in all of a tab's documents at once, and leaves out those that cannot answer.
func evalAll[T any](ctx context.Context, w *Window, t *tab, function string, args ...any) ([]answer[T], error) {
	return evalIn[T](ctx, w, read(w, func() []*document { return w.documents(t) }), function, args...)
}

func evalIn[T any](ctx context.Context, w *Window, documents []*document, function string, args ...any) ([]answer[T], error) {
	var started []evaluation
	for _, d := range documents {
		started = append(started, d.start(script.Agent, function, args...))
	}
	var answers []answer[T]
	for _, e := range started {
		value, err := finish[T](ctx, w, e)
		if err := fatal(ctx, err); err != nil {
			return nil, err
		}
		if err == nil {
			answers = append(answers, answer[T]{e.document, value})
		}
	}
	return answers, nil
}

func (w *Window) mainDocument(t *tab) *document {
	return read(w, func() *document { return t.root.document })
}
