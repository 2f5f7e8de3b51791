package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/loop"
)

const maxCommands = 32

// shellSyntax holds the characters with which a line can do more than start one program.
const shellSyntax = ";&|<>$`(){}\\\n\r"

type shellInput struct {
	Commands  []string `json:"commands" jsonschema:"Command lines, run in order."`
	TimeoutMS int64    `json:"timeout_ms,omitempty" jsonschema:"A time limit for all of them."`
	Restart   bool     `json:"restart,omitempty"`
}

// Shell returns OpenAI's shell and Anthropic's bash. It is a real shell, with
// the rights of this process: nothing but a container around it confines it.
//
// A call needs approval unless each of its commands is allowed. An entry of
// allow, such as "git status", allows a line that begins with those words and
// has no pipe, redirection, substitution or second command. "*" allows all.
func Shell(p Process, allow ...string) loop.Tool {
	description := fmt.Sprintf("Each shell command runs in a new shell in %q, so cd and variables do not carry over. "+
		"A call may take %v, and what it leaves running is stopped.", p.Dir, p.timeout())
	return shellTool("shell", description, p.timeout(), allow, func(ctx context.Context, in shellInput) (loop.Output, error) {
		limit := p.timeout()
		if in.TimeoutMS > 0 && in.TimeoutMS < limit.Milliseconds() {
			limit = time.Duration(in.TimeoutMS) * time.Millisecond
		}
		deadline := time.Now().Add(limit)
		var output loop.Output
		for _, line := range in.Commands {
			result, err := p.run(ctx, time.Until(deadline), line, "")
			output.Commands = append(output.Commands, result)
			if err != nil || result.TimedOut {
				return output, err
			}
		}
		return output, nil
	})
}

func shellTool(name, description string, timeout time.Duration, allow []string, run func(context.Context, shellInput) (loop.Output, error)) loop.Tool {
	tool := nativeTool(name, description, loop.Shell, func(ctx context.Context, in shellInput) (loop.Output, error) {
		switch {
		case len(in.Commands) == 0 && in.Restart:
			return loop.TextOutput("The shell was restarted."), nil
		case len(in.Commands) == 0:
			return loop.Output{}, errors.New("there is no command to run")
		case len(in.Commands) > maxCommands:
			return loop.Output{}, fmt.Errorf("a call may hold at most %d commands", maxCommands)
		}
		return run(ctx, in)
	})
	tool.Timeout = timeout + timeoutMargin
	tool.NeedsApproval = func(input string) bool {
		var in shellInput
		_ = json.Unmarshal([]byte(input), &in) // what does not decode does not run
		return slices.ContainsFunc(in.Commands, func(line string) bool { return !allowed(line, allow) })
	}
	return tool
}

// nativeTool decodes leniently, since the vendor owns the input's shape and may add to it.
func nativeTool[In any](name, description string, kind loop.ToolKind, run func(context.Context, In) (loop.Output, error)) loop.Tool {
	tool := argumentsFor[In](name).tool(name, description, func(ctx context.Context, input string) (loop.Output, error) {
		var in In
		if err := json.Unmarshal([]byte(input), &in); err != nil {
			return loop.Output{}, fmt.Errorf("%w: %w", loop.ErrBadArguments, err)
		}
		return run(ctx, in)
	})
	tool.Kind = kind
	return tool
}

func allowed(line string, allow []string) bool {
	// Only a space or a tab parts words for a shell, and not all that Unicode calls space.
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	return slices.ContainsFunc(allow, func(entry string) bool {
		start := strings.Fields(entry)
		return entry == "*" || !strings.ContainsAny(line, shellSyntax) &&
			len(start) > 0 && len(words) >= len(start) && slices.Equal(words[:len(start)], start)
	})
}
