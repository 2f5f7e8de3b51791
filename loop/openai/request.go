package openai

import (
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

func (m *Model) params(request loop.Request, using features) responses.ResponseNewParams {
	params := responses.ResponseNewParams{
		Model:      m.options.Model,
		Truncation: responses.ResponseNewParamsTruncation(m.options.Truncation),
	}
	history := request.History
	if !using.has(storage) {
		params.Store = openai.Bool(false)
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	} else if request.Cursor != "" {
		params.PreviousResponseID, history = openai.String(request.Cursor), history[request.Sent:]
	}
	params.Input.OfInputItemList = m.input(history, using.has(lookup))
	if request.Instructions != "" {
		params.Instructions = openai.String(request.Instructions)
	}
	if m.options.CompactAt > 0 {
		params.ContextManagement = []responses.ResponseNewParamsContextManagement{
			{Type: "compaction", CompactThreshold: openai.Int(int64(m.options.CompactAt))},
		}
	}
	if using.has(summaries) && m.preview() {
		params.Reasoning.Summary = shared.ReasoningSummaryConcise
	} else if using.has(summaries) {
		params.Reasoning.Summary = shared.ReasoningSummaryAuto
	}
	tune(&params, request.Settings)
	m.offer(&params, request)
	return params
}

func tune(params *responses.ResponseNewParams, settings loop.Settings) {
	params.Reasoning.Effort = shared.ReasoningEffort(settings.Effort)
	if settings.Temperature != nil {
		params.Temperature = openai.Float(*settings.Temperature)
	}
	if settings.MaxOutputTokens > 0 {
		params.MaxOutputTokens = openai.Int(int64(settings.MaxOutputTokens))
	}
	if settings.ParallelCalls != nil {
		params.ParallelToolCalls = openai.Bool(*settings.ParallelCalls)
	}
}

// A reference names a tool in tool_choice.
type reference = map[string]any

// offer declares the tools, and asks the service to keep to the policy.
func (m *Model) offer(params *responses.ResponseNewParams, request loop.Request) {
	policy := request.Policy
	var permitted []reference
	var named reference
	add := func(name string, tool responses.ToolUnionParam, ref reference) {
		params.Tools = append(params.Tools, tool)
		if policy.Permits(name) {
			permitted = append(permitted, ref)
		}
		if name == policy.Tool {
			named = ref
		}
	}
	if request.Screen != (actions.Size{}) {
		add(loop.ComputerTool, m.computer(request.Screen), reference{"type": m.options.ComputerTool})
	}
	for _, tool := range offered(request) {
		declared, ref := declare(tool)
		add(tool.Name, declared, ref)
	}
	switch choice := &params.ToolChoice; {
	case len(params.Tools) == 0:
	case len(permitted) == 0:
		choice.OfToolChoiceMode = openai.Opt(responses.ToolChoiceOptionsNone)
	case named != nil:
		*choice = param.Override[responses.ResponseNewParamsToolChoiceUnion](named)
	case len(permitted) < len(params.Tools):
		choice.OfAllowedTools = &responses.ToolChoiceAllowedParam{Mode: responses.ToolChoiceAllowedMode(policy.Choice), Tools: permitted}
	case policy.Choice == loop.ChoiceRequired:
		choice.OfToolChoiceMode = openai.Opt(responses.ToolChoiceOptionsRequired)
	}
}

// offered leaves out the hosted servers that the policy excludes. The loop
// cannot stop a call that the service makes itself in any other way.
func offered(request loop.Request) []loop.Tool {
	return slices.DeleteFunc(slices.Clone(request.Tools), func(tool loop.Tool) bool {
		return tool.Kind == loop.Hosted && !request.Policy.Permits(tool.Name)
	})
}

func offeredNames(request loop.Request) []string {
	names := service.Names(offered(request))
	if request.Screen != (actions.Size{}) {
		names = slices.Insert(names, 0, loop.ComputerTool)
	}
	return names
}

func (m *Model) computer(screen actions.Size) responses.ToolUnionParam {
	if !m.preview() {
		return responses.ToolUnionParam{OfComputer: new(responses.NewComputerToolParam())}
	}
	return responses.ToolUnionParam{OfComputerUsePreview: &responses.ComputerUsePreviewToolParam{
		DisplayWidth: int64(screen.Width), DisplayHeight: int64(screen.Height),
		Environment: responses.ComputerUsePreviewToolEnvironmentBrowser,
	}}
}

func declare(tool loop.Tool) (responses.ToolUnionParam, reference) {
	switch tool.Kind {
	case loop.Shell:
		local := responses.FunctionShellToolEnvironmentUnionParam{OfLocal: &responses.LocalEnvironmentParam{}}
		return responses.ToolUnionParam{OfShell: &responses.FunctionShellToolParam{Environment: local}}, reference{"type": "shell"}
	case loop.Patch:
		return responses.ToolUnionParam{OfApplyPatch: &responses.ApplyPatchToolParam{}}, reference{"type": "apply_patch"}
	case loop.FreeText:
		custom := &responses.CustomToolParam{Name: tool.Name, Description: openai.String(tool.Description)}
		return responses.ToolUnionParam{OfCustom: custom}, reference{"type": "custom", "name": tool.Name}
	case loop.Hosted:
		return responses.ToolUnionParam{OfMcp: hosted(tool)}, reference{"type": "mcp", "server_label": tool.Name}
	default:
		schema, strict := tool.StrictSchema, tool.StrictSchema != nil
		if !strict {
			schema = service.Schema(tool)
		}
		function := &responses.FunctionToolParam{Name: tool.Name, Description: openai.String(tool.Description), Strict: openai.Bool(strict)}
		// As raw JSON the schema keeps the order of its properties, in which the model writes them.
		function.SetExtraFields(map[string]any{"parameters": schema})
		return responses.ToolUnionParam{OfFunction: function}, reference{"type": "function", "name": tool.Name}
	}
}

func hosted(tool loop.Tool) *responses.ToolMcpParam {
	server := &responses.ToolMcpParam{ServerLabel: tool.Name, ServerURL: openai.String(tool.Server.URL), Headers: tool.Server.Headers}
	server.AllowedTools.OfMcpAllowedTools = tool.Server.Tools
	server.RequireApproval.OfMcpToolApprovalSetting = openai.String("always")
	if tool.Description != "" {
		server.ServerDescription = openai.String(tool.Description)
	}
	return server
}
