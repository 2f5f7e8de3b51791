package targets

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/waiter"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// scriptObjects names the handles that a test's script leaves, so that they can be released together.
const scriptObjects = "pillion-script"

// RunScript runs code as the console would, calls its value if that is a function, and awaits it. It returns the value as JSON.
func (d *Document) RunScript(ctx context.Context, code string, limit time.Duration) (json.RawMessage, error) {
	defer wire.Send(d.Host.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: scriptObjects})
	// The block keeps the code's names from the page's, and has the value of its last statement.
	value, err := d.evaluateAsConsole(ctx, "{"+code+"\n}", limit)
	if errors.Is(err, ErrScript) && strings.Contains(err.Error(), "Illegal return statement") {
		value, err = d.evaluateAsConsole(ctx, "async () => {"+code+"\n}", limit)
	}
	if err != nil {
		return nil, err
	}
	if value.Type == "string" { // as an argument, an empty one would be left out
		return json.RawMessage(value.Value), nil
	}
	argument := &runtime.CallArgument{ObjectID: value.ObjectID, Value: value.Value, UnserializableValue: value.UnserializableValue}
	pending := wire.Send(d.Host.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: script.Agent.Method("resultOf"), UniqueContextID: d.unique, Arguments: []*runtime.CallArgument{argument},
		AwaitPromise: new(true), ReturnByValue: new(true), Silent: new(true), UserGesture: new(true),
	})
	result, err := awaitScript(ctx, d, pending, limit)
	if err != nil {
		return nil, err
	}
	if result.ExceptionDetails != nil {
		return nil, thrown(result.ExceptionDetails)
	}
	var text string
	err = json.Unmarshal(result.Result.Value, &text)
	return json.RawMessage(text), err
}

func (d *Document) evaluateAsConsole(ctx context.Context, expression string, limit time.Duration) (*runtime.RemoteObject, error) {
	pending := wire.Send(d.Host.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: d.unique, ObjectGroup: scriptObjects,
		ReplMode: new(true), Silent: new(true), UserGesture: new(true),
	})
	result, err := awaitScript(ctx, d, pending, limit)
	if err == nil && result.ExceptionDetails != nil {
		err = thrown(result.ExceptionDetails)
	}
	return result.Result, err
}

// awaitScript does not take a slow answer for a frozen page, since a promise may take its time.
func awaitScript[R any](ctx context.Context, d *Document, pending wire.Pending[R], limit time.Duration) (result R, err error) {
	err = d.Host.tree.Waiter.Until(ctx, limit, pending.Done(), d.Host.Silent)
	switch {
	case errors.Is(err, waiter.ErrLate):
		return result, fmt.Errorf("%w: it did not end within %v", ErrScript, limit)
	case err != nil || !pending.Answered():
		return result, FatalOrInterrupted(ctx, err)
	}
	if result, err = pending.Result(ctx); err != nil {
		return result, FatalOrInterrupted(ctx, err)
	}
	return result, nil
}

func thrown(details *runtime.ExceptionDetails) error {
	first, _, _ := strings.Cut(script.ExceptionText(details), "\n")
	return fmt.Errorf("%w: %s", ErrScript, first)
}
