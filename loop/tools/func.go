// Package tools makes the tools that a model can use beside the computer: Go
// functions, commands, MCP servers, a shell and two ways to edit files.
package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/pillion-dev/pillion/loop"
)

// Func makes a tool of a function. The schema is derived from the struct In: a
// field is required unless it is omitempty or omitzero, and its jsonschema tag
// describes it. Arguments that break the schema never reach fn. An Out that is
// a string or a [loop.Output] goes to the model as it is, and any other as JSON.
//
// Func panics if In is not a struct that JSON can express.
func Func[In, Out any](name, description string, fn func(context.Context, In) (Out, error)) loop.Tool {
	args := argumentsFor[In](name)
	return args.tool(name, description, func(ctx context.Context, input string) (loop.Output, error) {
		in, err := decode[In](args, input)
		if err != nil {
			return loop.Output{}, err
		}
		out, err := fn(ctx, in)
		if err != nil {
			return loop.Output{}, err
		}
		return outputOf(out)
	})
}

// Text makes a tool of a function that takes free text, such as a query.
func Text(name, description string, fn func(ctx context.Context, text string) (string, error)) loop.Tool {
	return loop.Tool{
		Name: name, Description: description, Kind: loop.FreeText,
		Run: func(ctx context.Context, input string) (loop.Output, error) {
			text, err := fn(ctx, input)
			return loop.TextOutput(text), err
		},
	}
}

// Guard returns the tool with each of its calls in need of approval.
func Guard(tool loop.Tool) loop.Tool {
	tool.NeedsApproval = func(string) bool { return true }
	return tool
}

func argumentsFor[In any](name string) *arguments {
	schema, err := jsonschema.For[In](nil)
	var args *arguments
	if err == nil {
		args, err = newArguments(schema, true)
	}
	if err != nil {
		panic(fmt.Sprintf("tools: the arguments of %s: %v", name, err))
	}
	return args
}

func decode[In any](args *arguments, input string) (in In, err error) {
	checked, err := args.check(input)
	if err != nil {
		return in, err
	}
	if err := json.Unmarshal(checked, &in); err != nil {
		return in, fmt.Errorf("%w: %w", loop.ErrBadArguments, err)
	}
	return in, nil
}

func outputOf(value any) (loop.Output, error) {
	switch value := value.(type) {
	case string:
		return loop.TextOutput(value), nil
	case loop.Output:
		return value, nil
	}
	data, err := json.Marshal(value)
	return loop.TextOutput(string(data)), err
}
