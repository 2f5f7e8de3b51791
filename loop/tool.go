package loop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"
)

// The names of the loop's own tools.
const (
	ComputerTool = "computer"
	GiveUpTool   = "give_up"
)

// A ToolKind says how a tool is offered. A vendor without a form of its own
// for a kind offers the tool as a function with its Schema.
type ToolKind string

// The kinds of tool. The zero value is Function.
const (
	Function ToolKind = ""
	FreeText ToolKind = "free_text" // takes plain text
	Shell    ToolKind = "shell"     // takes {"commands": […], "timeout_ms": …, "restart": …}
	Patch    ToolKind = "patch"     // takes an operation of OpenAI's apply_patch
	Editor   ToolKind = "editor"    // takes a command of Anthropic's text editor
	Hosted   ToolKind = "hosted"    // an MCP server that the vendor calls; its calls are requests for approval
	Screen   ToolKind = "computer"  // only calls are of this kind
)

func (k ToolKind) native() bool { return k == Shell || k == Patch || k == Editor }

// ErrBadArguments is wrapped by a tool that refuses its input before doing
// anything. Such a call does not fulfil a [Policy] that requires one.
var ErrBadArguments = errors.New("the arguments do not fit")

// A Tool is something that a model can call. Package tools makes the usual ones.
type Tool struct {
	Name        string
	Description string
	Kind        ToolKind
	// Schema is the JSON Schema of the arguments.
	Schema json.RawMessage
	// StrictSchema, if set, is Schema in the form that OpenAI can enforce.
	StrictSchema json.RawMessage
	// Run carries out a call. Its error or panic is the model's to deal with,
	// and never ends the run. It must return soon after ctx ends.
	Run func(ctx context.Context, input string) (Output, error)
	// NeedsApproval says whether a call must be approved first. Nil means never.
	NeedsApproval func(input string) bool
	// Timeout bounds a call, by default to [DefaultToolTimeout].
	Timeout time.Duration
	// Final makes a call that succeeds complete the task, with its output as the answer.
	Final bool
	// Server describes a [Hosted] tool, which has no Run.
	Server *HostedServer
}

// A HostedServer is an MCP server that the vendor connects to. Each of its calls needs approval.
type HostedServer struct {
	URL     string
	Headers map[string]string
	// Tools, if not empty, names the only ones to offer.
	Tools []string
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func checkTools(tools []Tool) error {
	taken := map[string]bool{ComputerTool: true, GiveUpTool: true}
	native := map[ToolKind]string{}
	for _, tool := range tools {
		switch {
		case !toolName.MatchString(tool.Name):
			return fmt.Errorf("tool %q: a name is 1 to 64 letters, digits, _ and -", tool.Name)
		case taken[tool.Name]:
			return fmt.Errorf("tool %q: the name is taken; give it another", tool.Name)
		case tool.Kind == Hosted && tool.Server == nil:
			return fmt.Errorf("tool %q: a hosted tool needs a Server", tool.Name)
		case tool.Kind != Hosted && tool.Run == nil:
			return fmt.Errorf("tool %q has no Run function", tool.Name)
		case len(tool.Schema) > 0 && !json.Valid(tool.Schema):
			return fmt.Errorf("tool %q: its schema is not JSON", tool.Name)
		case native[tool.Kind] != "":
			return fmt.Errorf("tools %q and %q are both of kind %s; keep one", native[tool.Kind], tool.Name, tool.Kind)
		}
		taken[tool.Name] = true
		if tool.Kind.native() {
			native[tool.Kind] = tool.Name
		}
	}
	return nil
}
