package targets

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// ErrScript wraps what a page script threw.
var ErrScript = errors.New("in the page")

// An evaluation is a call of a page script that is under way.
type evaluation struct {
	document   *Document
	module     script.Module
	expression string
	pending    wire.Pending[runtime.EvaluateResult]
}

// Send evaluates an expression in the document, without waiting.
func (d *Document) Send(expression string) wire.Pending[runtime.EvaluateResult] {
	return wire.Send(d.Host.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: d.unique, ReturnByValue: new(true), AwaitPromise: new(true), Silent: new(true),
	})
}

// Activate gives the document the rights that follow a person's click, such as to open a file chooser.
func (d *Document) Activate() {
	wire.Send(d.Host.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0", UniqueContextID: d.unique, UserGesture: new(true)})
}

// start calls an export of a page script, without waiting.
func (d *Document) start(module script.Module, function string, args ...any) evaluation {
	if module != script.Agent && !d.hasBeenSent(module) {
		d.Send(module.Load())
	}
	expression := module.Call(function, args...)
	return evaluation{d, module, expression, d.Send(expression)}
}

// hasBeenSent is false the first time that it is asked about a module.
func (d *Document) hasBeenSent(module script.Module) bool {
	_, sent := d.modules.LoadOrStore(module, true)
	return sent
}

// finish waits for an evaluation, loading its module first if the document turns out to lack it.
func finish[T any](ctx context.Context, e evaluation) (value T, err error) {
	d := e.document
	data, err := d.Result(ctx, e.pending)
	if err == nil && string(data) == script.Missing {
		d.Send(script.Agent.Load())
		if e.module != script.Agent {
			d.Send(e.module.Load())
		}
		data, err = d.Result(ctx, d.Send(e.expression))
	}
	if err != nil || len(data) == 0 {
		return value, err
	}
	return value, json.Unmarshal(data, &value)
}

// Result waits for what Send began, and returns its value as JSON.
func (d *Document) Result(ctx context.Context, pending wire.Pending[runtime.EvaluateResult]) ([]byte, error) {
	if err := d.Host.Await(ctx, pending.Reply); err != nil {
		return nil, FatalOrInterrupted(ctx, err)
	}
	result, err := pending.Result(ctx)
	if err != nil {
		return nil, err
	}
	if result.ExceptionDetails != nil {
		first, _, _ := strings.Cut(script.ExceptionText(result.ExceptionDetails), "\n")
		return nil, fmt.Errorf("%w: %s", ErrScript, first)
	}
	return result.Result.Value, nil
}

// Eval calls an export of a page script and returns its result. A nil document is an interruption.
func Eval[T any](ctx context.Context, d *Document, module script.Module, function string, args ...any) (T, error) {
	if d == nil || d.Host.Silent() {
		return *new(T), ErrInterrupted
	}
	return finish[T](ctx, d.start(module, function, args...))
}

// Run is Eval for an export that returns nothing.
func Run(ctx context.Context, d *Document, module script.Module, function string, args ...any) error {
	_, err := Eval[struct{}](ctx, d, module, function, args...)
	return err
}

// An Answer is one document's result.
type Answer[T any] struct {
	Document *Document
	Value    T
}

// EvalAll calls an export of the agent in several documents at once, and leaves out those that cannot answer.
func EvalAll[T any](ctx context.Context, documents []*Document, function string, args ...any) ([]Answer[T], error) {
	var started []evaluation
	for _, d := range documents {
		started = append(started, d.start(script.Agent, function, args...))
	}
	var answers []Answer[T]
	for _, e := range started {
		value, err := finish[T](ctx, e)
		if err := Fatal(ctx, err); err != nil {
			return nil, err
		}
		if err == nil {
			answers = append(answers, Answer[T]{e.document, value})
		}
	}
	return answers, nil
}

// RunAll calls an export of the agent that returns nothing, in all of the tab's documents at once.
func (tab *Tab) RunAll(ctx context.Context, function string, args ...any) error {
	_, err := EvalAll[struct{}](ctx, tab.Documents(), function, args...)
	return err
}

// CallOn calls a function of a page script with a node that Chrome has named.
func (d *Document) CallOn(ctx context.Context, node cdp.BackendNodeID, function string, args ...*runtime.CallArgument) error {
	resolved, err := Ask(ctx, d.Host, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: d.id})
	if err != nil {
		return FatalOrInterrupted(ctx, err)
	}
	id := resolved.Object.ObjectID
	defer wire.Send(d.Host.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: id})
	_, err = Ask(ctx, d.Host, runtime.CallFunctionOn, runtime.CallFunctionOnParams{ObjectID: id, FunctionDeclaration: function, Arguments: args})
	return err
}

// OnReport handles the reports of one kind that the agents in a host send unasked.
func OnReport[T any](h *Host, kind string, handle func(report T, from runtime.ExecutionContextID)) {
	wire.On(h.Session, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		var report T
		data, ok := strings.CutPrefix(e.Payload, kind+" ")
		if ok && e.Name == script.Binding && json.Unmarshal([]byte(data), &report) == nil {
			handle(report, e.ExecutionContextID)
		}
	})
}
