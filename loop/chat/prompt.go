package chat

import (
	_ "embed" // for the descriptions of the actions
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/shared"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// computerFunction is the name under which Qwen's models and their kin know the computer.
const computerFunction = "computer_use"

// defaultMaxTokens ends the reply of a small model that has begun to repeat itself, which a server would let run on.
const defaultMaxTokens = 4096

var (
	//go:embed computer.json
	computerSchema []byte
	//go:embed uitars.md
	uiTARSActions string
)

// A prompt is a request on its way to one family of models.
type prompt struct {
	loop.Request
	family      family
	maxPictures int
}

// A function is a tool as the API spells it. Its schema stays raw, so that the properties keep their order.
type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

func (f function) declaration() map[string]any {
	return map[string]any{"type": "function", "function": f}
}

func (p prompt) hasComputer() bool { return p.Screen != (actions.Size{}) }

// wireName keeps a tool from taking the computer's name.
func wireName(tool string) string {
	if tool == computerFunction {
		return "tool_" + tool
	}
	return tool
}

// functions returns only the tools that the policy permits, since some servers ignore tool_choice.
func (p prompt) functions() (functions []function) {
	if p.hasComputer() && p.Policy.Permits(loop.ComputerTool) && p.family.format != UITARS {
		description := fmt.Sprintf("Use the mouse and the keyboard in the browser. The screen's resolution is %s. "+
			"Aim at the centre of an element. Each turn's last action is answered with a screenshot.", p.family.resolution(p.Screen))
		functions = append(functions, function{computerFunction, description, computerSchema})
	}
	for _, tool := range p.Tools {
		if p.Policy.Permits(tool.Name) {
			functions = append(functions, function{wireName(tool.Name), tool.Description, service.Schema(tool)})
		}
	}
	return functions
}

func (p prompt) toolNames() (names []string) {
	for _, function := range p.functions() {
		names = append(names, function.Name)
	}
	return names
}

func (p prompt) params(model string) openai.ChatCompletionNewParams {
	settings := p.Settings
	params := openai.ChatCompletionNewParams{
		Model: model, ReasoningEffort: shared.ReasoningEffort(settings.Effort),
		MaxTokens: openai.Int(defaultMaxTokens), // Ollama ignores max_completion_tokens
	}
	if settings.MaxOutputTokens > 0 {
		params.MaxTokens = openai.Int(int64(settings.MaxOutputTokens))
	}
	if settings.Temperature != nil {
		params.Temperature = openai.Float(*settings.Temperature)
	}
	for _, message := range p.messages() {
		params.Messages = append(params.Messages, param.Override[openai.ChatCompletionMessageParamUnion](message))
	}
	functions := p.functions()
	if p.family.format != ToolCalls || len(functions) == 0 {
		return params
	}
	for _, function := range functions {
		params.Tools = append(params.Tools, param.Override[openai.ChatCompletionToolUnionParam](function.declaration()))
	}
	if p.Policy.Choice == loop.ChoiceRequired { // as a string, which is the only form that llama.cpp takes
		params.ToolChoice.OfAuto = openai.String("required")
	}
	if settings.ParallelCalls != nil {
		params.ParallelToolCalls = openai.Bool(*settings.ParallelCalls)
	}
	return params
}

// system holds the task too, since Ollama silently drops the oldest of all other messages when its context is full.
func (p prompt) system() string {
	sections := []string{p.Instructions}
	if p.family.format == UITARS && p.hasComputer() {
		sections = append(sections, uiTARSActions)
	}
	if functions := p.functions(); p.family.format != ToolCalls && len(functions) > 0 {
		sections = append(sections, describe(functions))
	}
	if i := slices.IndexFunc(p.History, func(item loop.Item) bool { return item.FromUser }); i >= 0 && p.hasComputer() {
		sections = append(sections, "The user's first message was:\n"+loop.Output{Parts: p.History[i].Parts}.Text())
	}
	for i, section := range sections {
		sections[i] = strings.TrimSpace(section)
	}
	return strings.TrimSpace(strings.Join(sections, "\n\n"))
}

// describe offers tools in words, with the tags that Qwen's chat template would use.
func describe(functions []function) string {
	lines := []string{"You can call these functions:", "<tools>"}
	for _, function := range functions {
		declaration, _ := json.Marshal(function.declaration()) // the loop has checked the schema
		lines = append(lines, string(declaration))
	}
	return strings.Join(append(lines, "</tools>", "", "Write each call like this:",
		"<tool_call>", `{"name": <function-name>, "arguments": <args-json-object>}`, "</tool_call>"), "\n")
}
