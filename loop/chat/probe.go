package chat

import (
	"context"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// fewestSchemaTokens is less than the words of the computer's schema come to, and more than the rest of a probe does.
const fewestSchemaTokens = 100

// droppedTools reports whether the model answered without having seen the prompt's tools, and what it cost to find out.
// llama.cpp drops them, with no error, if the model's chat template has no place for them.
func (m *Model) droppedTools(ctx context.Context, p prompt, a *answer) (bool, loop.Usage) {
	if len(a.calls) > 0 {
		m.toolsArrive.Store(true)
	}
	if m.toolsArrive.Load() || p.family.format != ToolCalls || len(p.functions()) == 0 {
		return false, loop.Usage{}
	}
	answer, err := m.exchange(ctx, probe(m.Name()), &service.Capture{}, func(loop.Delta) {})
	if err != nil {
		return false, loop.Usage{} // nothing was learnt, so the model's answer stands
	}
	used := answer.used()
	dropped := used.InputTokens > 0 && used.InputTokens < fewestSchemaTokens
	m.toolsArrive.Store(!dropped)
	return dropped, used
}

// probe is a few words beside one long tool, so that the server's count of tokens shows whether it kept the tool.
func probe(model string) openai.ChatCompletionNewParams {
	tool := function{computerFunction, "Use the browser.", computerSchema}
	return openai.ChatCompletionNewParams{
		Model: model, MaxTokens: openai.Int(1),
		// Without a system message, some templates put in a long one of their own.
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage("Be brief."), openai.UserMessage("Hello.")},
		Tools:    []openai.ChatCompletionToolUnionParam{param.Override[openai.ChatCompletionToolUnionParam](tool.declaration())},
	}
}
