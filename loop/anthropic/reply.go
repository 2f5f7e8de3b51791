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
)

func (m *Model) read(a answer, tools []loop.Tool) loop.Reply {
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
	showLast(reply.Items)
	if speech == loop.Answer && onlyThinking(reply.Items) {
		// Claude at times ends a turn without a word when text follows the results. That is no answer.
		reply.Unfinished, reply.Notes = true, []string{"Your last turn was empty. Go on, or give your final message if the task is done."}
	}
	return reply
}

// showLast has a turn's last action answered with a screenshot, which the
// model would otherwise spend a turn asking for.
func showLast(items []loop.Item) {
	for _, item := range slices.Backward(items) {
		if item.Call != nil && item.Call.Kind == loop.Screen {
			item.Call.Wants = cmp.Or(item.Call.Wants, loop.WantScreen)
			return
		}
	}
}

func (m *Model) call(b anthropic.BetaContentBlockUnion, input string, tools []loop.Tool) *loop.Call {
	switch {
	case b.ToolsetName == loop.ComputerTool:
		return computerCall(b.ID, b.Name, input)
	case b.Name == loop.ComputerTool && !m.toolset():
		return computerCall(b.ID, gjson.Get(input, "action").Str, input)
	}
	call := &loop.Call{ID: b.ID, Tool: b.Name, Input: input}
	i := slices.IndexFunc(tools, func(tool loop.Tool) bool { return m.wireName(tool, tools) == b.Name })
	if i < 0 {
		return call
	}
	call.Tool, call.Kind = tools[i].Name, tools[i].Kind
	command, text := gjson.Get(input, "command"), gjson.Get(input, "input")
	switch {
	case call.Kind == loop.FreeText && (text.Type != gjson.String || !gjson.Valid(input)):
		call.Invalid = `the arguments must be {"input": "the text"}`
	case call.Kind == loop.FreeText:
		call.Input = text.Str
	case call.Kind == loop.Shell && command.Type == gjson.String && gjson.Valid(input):
		call.Input = `{"commands":[` + command.Raw + `]}`
	}
	return call
}
