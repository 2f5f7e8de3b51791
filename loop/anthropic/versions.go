package anthropic

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/actions"
)

// DefaultModel is used when no other is named.
const DefaultModel = "claude-sonnet-5-5"

// The versions of the computer tool.
const (
	browserToolset   = "browser_toolset_20260801"
	computerToolset  = "computer_toolset_20260801"
	computer20251124 = "computer_20251124"
	computer20250124 = "computer_20250124"
	computer20241022 = "computer_20241022"
)

// computerTools also admits the versions that are yet to come.
var computerTools = regexp.MustCompile(`^(computer_(toolset_)?|browser_toolset_)\d+$`)

// The versions of the tools that go with it.
const (
	bash20250124   = "bash_20250124"
	bash20241022   = "bash_20241022"
	editor20250728 = "text_editor_20250728"
	editor20250124 = "text_editor_20250124"
	editor20241022 = "text_editor_20241022"
)

const (
	bindingBeta  = "thinking-binding-controls-2026-08-01"
	clearingBeta = "context-management-2025-06-27"
)

// What a request holds on every platform, with room for the pictures' default 16 MB within Bedrock's 20.
const (
	maxPictures  = 100
	maxTextBytes = 2 << 20
)

var computerBetas = map[string]string{
	computer20251124: "computer-use-2025-11-24",
	computer20250124: "computer-use-2025-01-24",
	computer20241022: "computer-use-2024-10-22",
}

// A generation is a model's version as a number: 405 for claude-opus-4-5.
type generation int

// The generations at which the API changed.
const (
	adaptiveThinking generation = 406
	largeImages      generation = 407
	toolsets         generation = 408
	boundThinking    generation = 501
	// newest stands for a name without a version, such as a gateway's alias.
	newest generation = 9900
)

var versionInName = regexp.MustCompile(`claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d{1,2}))?(?:\D|$)`)

func generationOf(model string) generation {
	match := versionInName.FindStringSubmatch(model)
	if match == nil {
		return newest
	}
	major, _ := strconv.Atoi(match[1]) // the pattern admits only digits, and no minor is 0
	minor, _ := strconv.Atoi(match[2])
	return generation(major*100 + minor)
}

// withVersions fills in the tool versions that go with the model and its platform.
func (o Options) withVersions() Options {
	computer, bash, editor := computerToolset, bash20250124, editor20250728
	switch g := generationOf(o.Model); {
	case g >= toolsets && o.Platform != Bedrock:
	case g >= 406 || g == 405 && strings.Contains(o.Model, "opus"):
		computer = computer20251124
	case g >= 400:
		computer = computer20250124
	case g >= 307:
		computer, editor = computer20250124, editor20250124
	default:
		computer, bash, editor = computer20241022, bash20241022, editor20241022
	}
	o.ComputerTool, o.BashTool, o.EditorTool = cmp.Or(o.ComputerTool, computer), cmp.Or(o.BashTool, bash), cmp.Or(o.EditorTool, editor)
	return o
}

// toolset returns the name of the toolset in use, "computer" or "browser", and "" for one of the older tools.
func (m *Model) toolset() string {
	name, _, found := strings.Cut(m.options.ComputerTool, "_toolset_")
	if !found {
		return ""
	}
	return name
}

func (m *Model) browses() bool { return m.toolset() == "browser" }

func (m *Model) editorName() string {
	if m.options.EditorTool == editor20241022 || m.options.EditorTool == editor20250124 {
		return "str_replace_editor"
	}
	return "str_replace_based_edit_tool"
}

// fits reports whether the model takes a picture without the service scaling
// or refusing it. Newer models take 2576 pixels a side, but only 2000 once a
// request holds more than 20 pictures.
func (g generation) fits(size actions.Size) bool {
	const patch = 28
	maxSide, maxTokens := 1568, 1568
	if g >= largeImages {
		maxSide, maxTokens = 2000, 4784
	}
	tokens := ((size.Width + patch - 1) / patch) * ((size.Height + patch - 1) / patch)
	return max(size.Width, size.Height) <= maxSide && tokens <= maxTokens
}
