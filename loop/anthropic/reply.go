package anthropic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

func (m *Model) read(a answer, tools []loop.Tool) (loop.Reply, error) {
	u := a.Usage
	reply := loop.Reply{Usage: loop.Usage{
		InputTokens:      int(u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens),
		OutputTokens:     int(u.OutputTokens),
		CachedTokens:     int(u.CacheReadInputTokens),
		CacheWriteTokens: int(u.CacheCreationInputTokens),
		ReasoningTokens:  int(u.OutputTokensDetails.ThinkingTokens),
	}}
	speech := loop.Commentary
	switch a.StopReason {
	case anthropic.BetaStopReasonEndTurn, anthropic.BetaStopReasonStopSequence:
		speech = loop.Answer
	case anthropic.BetaStopReasonToolUse, anthropic.BetaStopReasonPauseTurn, anthropic.BetaStopReasonCompaction:
		reply.Unfinished = true
	case anthropic.BetaStopReasonRefusal:
		reply.Stop, reply.Why = loop.Refused, cmp.Or(a.StopDetails.Explanation, "The model refused to go on.")
	case anthropic.BetaStopReasonModelContextWindowExceeded:
		return reply, loop.ErrTooLong
	default:
		reply.Stop, reply.Why = loop.Incomplete, fmt.Sprintf("The service cut the response off (%s).", a.StopReason)
	}
	for _, b := range a.Content {
		item := loop.Item{Raw: json.RawMessage(b.RawJSON()), Link: cmp.Or(b.ToolUseID, b.ID)}
		switch b.Type {
		case "text":
			if strings.TrimSpace(b.Text) == "" {
				continue // the API does not take it back
			}
			item.Said = &loop.Said{Kind: speech, Text: b.Text}
		case "thinking":
			item.Said = &loop.Said{Kind: loop.Reasoning, Text: b.Thinking}
		case "tool_use":
			item.Call = m.call(b, cmp.Or(a.broken[b.ID], string(b.Input)), tools)
		case "redacted_thinking", "compaction":
		default:
			reply.Warnings = append(reply.Warnings, fmt.Sprintf("The model sent a block of the unknown type %.80q, which was ignored.", b.Type))
		}
		reply.Items = append(reply.Items, item)
	}
	service.ShowLast(reply.Items)
	if gjson.Get(a.RawJSON(), `input_transformations.#(reason=="prefix_binding_mismatch")`).Exists() {
		reply.Warnings = append(reply.Warnings, "The service dropped some of Claude's earlier thinking, because the history was shortened or resumed.")
	}
	if speech == loop.Answer && onlyThinking(reply.Items) {
		// Claude at times ends a turn without a word when text follows the results. That is no answer.
		reply.Unfinished, reply.Notes = true, []string{service.EmptyTurn}
	}
	return reply, nil
}

func (m *Model) call(b anthropic.BetaContentBlockUnion, input string, tools []loop.Tool) *loop.Call {
	switch {
	case b.ToolsetName == loop.ComputerTool:
		return computerCall(b.ID, b.Name, input)
	case b.ToolsetName == "browser":
		return browserCall(b.ID, b.Name, input)
	case b.Name == loop.ComputerTool && m.toolset() == "":
		return computerCall(b.ID, gjson.Get(input, "action").Str, input)
	}
	name := b.Name
	if i := slices.IndexFunc(tools, func(tool loop.Tool) bool { return m.wireName(tool, tools) == name }); i >= 0 {
		name = tools[i].Name
	}
	call := service.FunctionCall(b.ID, name, input, tools)
	if command := gjson.Get(input, "command"); call.Kind == loop.Shell && command.Type == gjson.String && gjson.Valid(input) {
		call.Input = `{"commands":[` + command.Raw + `]}`
	}
	return call
}
