package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/loop"
)

// maxVariable keeps an argument that is too long for the environment on standard input alone.
const maxVariable = 32 << 10

var notInVariable = regexp.MustCompile(`[^A-Z0-9_]`)

// A Command is a command line that the model can call as a function. The model
// supplies only data, which never becomes part of the line: the arguments are
// on standard input as JSON, and each is also in a variable ARG_<NAME>.
type Command struct {
	Run         string `yaml:"run,short"`
	Description string `yaml:"description"`
	// Schema is the JSON Schema of the arguments, if there are any.
	Schema json.RawMessage `yaml:"schema"`
	// FreeText makes it take plain text on standard input in place of arguments.
	FreeText      bool `yaml:"free_text"`
	NeedsApproval bool `yaml:"needs_approval"`
	Process       `yaml:",inline"`
}

// Tool returns the command as a tool. Its output is the result, and an exit code other than 0 an error.
func (c Command) Tool(name string) (loop.Tool, error) {
	args, err := parseArguments(c.Schema)
	switch {
	case strings.TrimSpace(c.Run) == "":
		return loop.Tool{}, fmt.Errorf("tool %s has nothing to run: give it a command line under run", name)
	case err != nil:
		return loop.Tool{}, fmt.Errorf("tool %s: %w", name, err)
	case args.validator == nil:
		_, err = args.root.Resolve(nil)
		return loop.Tool{}, fmt.Errorf("tool %s: its schema cannot be used: %w", name, err)
	case c.FreeText && len(c.Schema) > 0:
		return loop.Tool{}, fmt.Errorf("tool %s takes free text, so it cannot have a schema: remove one of the two", name)
	}
	tool := args.tool(name, c.Description, func(ctx context.Context, input string) (loop.Output, error) {
		checked, err := args.check(input)
		if err != nil {
			return loop.Output{}, err
		}
		return c.call(ctx, string(checked), variables(checked))
	})
	if c.FreeText {
		tool = loop.Tool{Name: name, Description: c.Description, Kind: loop.FreeText}
		tool.Run = func(ctx context.Context, input string) (loop.Output, error) { return c.call(ctx, input, nil) }
	}
	tool.Timeout = c.timeout() + timeoutMargin
	if c.NeedsApproval {
		tool = Guard(tool)
	}
	return tool, nil
}

func (c Command) call(ctx context.Context, stdin string, env []string) (loop.Output, error) {
	result, err := c.run(ctx, c.timeout(), c.Run, stdin, env...)
	text := loop.Output{Commands: []loop.CommandOutput{result}}.Text()
	switch {
	case result.TimedOut:
		err = fmt.Errorf("the command was stopped after %v", c.timeout())
	case result.ExitCode != 0:
		err = errors.New("the command failed")
	case err == nil:
		text = cmp.Or(text, "Done.")
	}
	return loop.TextOutput(text), err
}

func variables(arguments json.RawMessage) (env []string) {
	for name, field := range gjson.ParseBytes(arguments).Map() {
		if value := field.String(); len(value) <= maxVariable && !strings.Contains(value, "\x00") {
			env = append(env, "ARG_"+notInVariable.ReplaceAllString(strings.ToUpper(name), "_")+"="+value)
		}
	}
	return env
}
