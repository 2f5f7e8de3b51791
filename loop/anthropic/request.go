package anthropic

import (
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

const (
	defaultMaxTokens = 16000
	deepMaxTokens    = 64000 // at the two highest efforts, where thinking alone can use up the default
	oldMaxTokens     = 8192  // all that Claude 3.5 can write
	minThinking      = 1024
)

// The service clears old results far and seldom, since each clearing restarts the prompt cache.
const (
	clearAtTokens   = 60_000 // about 40 screenshots
	clearedTokens   = 30_000
	keptToolResults = 10 // each action is one, so these hold the last few turns
)

// thinkingBudgets stand for the efforts, in tokens, for models without adaptive thinking.
var thinkingBudgets = map[string]int64{"low": minThinking, "medium": 4096, "high": 8192, "xhigh": 12000, "max": 12000}

func (m *Model) params(request loop.Request) anthropic.BetaMessageNewParams {
	params := anthropic.BetaMessageNewParams{
		Model:     m.options.Model,
		MaxTokens: int64(m.maxTokens(request.Settings)),
		Messages:  m.messages(request.History),
		Betas:     slices.Clone(m.options.Betas),
	}
	if request.Instructions != "" {
		params.System = []anthropic.BetaTextBlockParam{{Text: request.Instructions, CacheControl: anthropic.NewBetaCacheControlEphemeralParam()}}
	}
	if request.Screen != (actions.Size{}) {
		params.Tools = append(params.Tools, m.computer(request.Screen))
		if beta := computerBetas[m.options.ComputerTool]; beta != "" {
			params.Betas = append(params.Betas, beta)
		}
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, m.declare(tool, request.Tools))
	}
	thinks := m.think(&params, request.Settings.Effort)
	if len(params.Tools) > 0 {
		params.ToolChoice = m.choice(request, thinks)
	}
	if m.generation >= boundThinking && len(params.Tools) > 0 {
		clearOldResults(&params)
	}
	return params
}

func (m *Model) maxTokens(settings loop.Settings) int {
	switch {
	case settings.MaxOutputTokens > 0:
		return settings.MaxOutputTokens
	case m.options.ComputerTool == computer20241022:
		return oldMaxTokens
	case m.generation >= adaptiveThinking && (settings.Effort == "xhigh" || settings.Effort == "max"):
		return deepMaxTokens
	default:
		return defaultMaxTokens
	}
}

// clearOldResults has the service forget old screenshots, which does not count as an edit of the conversation.
func clearOldResults(params *anthropic.BetaMessageNewParams) {
	edit := &anthropic.BetaClearToolUses20250919EditParam{}
	edit.Trigger.OfInputTokens = &anthropic.BetaInputTokensTriggerParam{Value: clearAtTokens}
	edit.ClearAtLeast.Value, edit.Keep.Value = clearedTokens, keptToolResults
	params.ContextManagement.Edits = []anthropic.BetaContextManagementConfigEditUnionParam{{OfClearToolUses20250919: edit}}
	params.Betas = append(params.Betas, clearingBeta)
}

// think turns thinking on where the model or the effort calls for it.
func (m *Model) think(params *anthropic.BetaMessageNewParams, effort string) bool {
	if m.generation < adaptiveThinking {
		budget := min(thinkingBudgets[effort], params.MaxTokens-1)
		if budget >= minThinking {
			params.Thinking.OfEnabled = &anthropic.BetaThinkingConfigEnabledParam{BudgetTokens: budget}
		}
		return budget >= minThinking
	}
	params.OutputConfig.Effort = anthropic.BetaOutputConfigEffort(effort)
	params.Thinking.OfAdaptive = &anthropic.BetaThinkingConfigAdaptiveParam{Display: anthropic.BetaThinkingConfigAdaptiveDisplaySummarized}
	if m.generation >= boundThinking {
		// Thinking is bound to all that came before it, so a resumed or shortened history would be an error.
		params.Thinking.OfAdaptive.BlockBinding.PrefixMismatchBehavior = anthropic.BetaThinkingPrefixMismatchBehaviorDropBlock
		params.Betas = append(params.Betas, bindingBeta)
	}
	return true
}

// choice asks for as much of the policy as the API can express. It has no
// allow-list, and a model that thinks cannot be forced to call a tool.
func (m *Model) choice(request loop.Request, thinks bool) (choice anthropic.BetaToolChoiceUnionParam) {
	var serial param.Opt[bool]
	if parallel := request.Settings.ParallelCalls; parallel != nil {
		serial = anthropic.Bool(!*parallel)
	}
	policy := request.Policy
	i := slices.IndexFunc(request.Tools, func(tool loop.Tool) bool { return tool.Name == policy.Tool })
	switch {
	case policy.Choice == loop.ChoiceNone:
		choice.OfNone = new(anthropic.NewBetaToolChoiceNoneParam())
	case policy.Choice != loop.ChoiceRequired || thinks:
		choice.OfAuto = &anthropic.BetaToolChoiceAutoParam{DisableParallelToolUse: serial}
	case i >= 0:
		choice.OfTool = &anthropic.BetaToolChoiceToolParam{Name: m.wireName(request.Tools[i], request.Tools), DisableParallelToolUse: serial}
	default:
		choice.OfAny = &anthropic.BetaToolChoiceAnyParam{DisableParallelToolUse: serial}
	}
	return choice
}

// The SDK has a type for each version of a tool. These are spelled out, so that any version can be named.
func native(fields map[string]any) anthropic.BetaToolUnionParam {
	return param.Override[anthropic.BetaToolUnionParam](fields)
}

func (m *Model) computer(screen actions.Size) anthropic.BetaToolUnionParam {
	fields := map[string]any{"type": m.options.ComputerTool}
	if m.browses() {
		fields["configs"] = browserConfigs
	}
	if m.toolset() == "" {
		fields["name"], fields["display_width_px"], fields["display_height_px"] = loop.ComputerTool, screen.Width, screen.Height
	}
	if m.options.ComputerTool == computer20251124 {
		fields["enable_zoom"] = true
	}
	return native(fields)
}

// wireName returns the name by which the model knows a tool. A shell or an
// editor goes by the fixed name of the native tool, unless another tool has it.
func (m *Model) wireName(tool loop.Tool, all []loop.Tool) string {
	name := map[loop.ToolKind]string{loop.Shell: "bash", loop.Editor: m.editorName()}[tool.Kind]
	if name == "" || slices.ContainsFunc(all, func(other loop.Tool) bool { return other.Name == name }) {
		return tool.Name
	}
	return name
}

func (m *Model) declare(tool loop.Tool, all []loop.Tool) anthropic.BetaToolUnionParam {
	name, schema := m.wireName(tool, all), service.Schema(tool)
	switch {
	case tool.Kind == loop.Shell && name == "bash":
		return native(map[string]any{"type": m.options.BashTool, "name": name})
	case tool.Kind == loop.Editor && name == m.editorName():
		return native(map[string]any{"type": m.options.EditorTool, "name": name})
	}
	return anthropic.BetaToolUnionParam{OfTool: &anthropic.BetaToolParam{
		Name: name, Description: anthropic.String(tool.Description),
		InputSchema: param.Override[anthropic.BetaToolInputSchemaParam](schema),
	}}
}
