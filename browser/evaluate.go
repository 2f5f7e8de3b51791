package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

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
