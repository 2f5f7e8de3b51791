package chat

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// A wireCall is a call as the model made it, through the API or in its text.
type wireCall struct {
	id, name, arguments string
	// written is the call's text, and invalid why that could not be read.
	written, invalid string
}

func (a *answer) used() loop.Usage {
	count := func(path string) int { return int(a.usage.Get(path).Int()) }
	return loop.Usage{
		InputTokens:     count("prompt_tokens"),
		OutputTokens:    count("completion_tokens"),
		CachedTokens:    count("prompt_tokens_details.cached_tokens"),
		ReasoningTokens: count("completion_tokens_details.reasoning_tokens"),
	}
}

func (a *answer) reply(p prompt) loop.Reply {
	reply := loop.Reply{Usage: a.used()}
	if p.looksCut(reply.Usage.InputTokens) {
		reply.Warnings = []string{"The server counts far fewer tokens than it was sent, so it probably drops some. " +
			"Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH=16384)."}
	}
	switch {
	case a.refusal.Len() > 0 || a.finish == "content_filter":
		reply.Stop, reply.Why = loop.Refused, cmp.Or(a.refusal.String(), "The service's content filter ended the response.")
	case a.finish == "length":
		reply.Stop, reply.Why = loop.Incomplete, "The service cut the response off (max_tokens, or the end of its context)."
	case a.finish == "error":
		reply.Stop, reply.Why = loop.Incomplete, "The service cut the response off (error)."
	}
	thought, text := splitThinking(a.text.String())
	text, calls := a.callsIn(text, p.family.format)
	if reasoning := a.reasoning.String() + thought; reasoning != "" {
		reply.Items = append(reply.Items, loop.Item{Said: &loop.Said{Kind: loop.Reasoning, Text: reasoning}})
	}
	a.addTurn(&reply, p, text, calls)
	return reply
}

// callsIn returns the reply's calls, and its text without them. A server without a parser for the model leaves them there.
func (a *answer) callsIn(text string, format Format) (string, []wireCall) {
	var calls []wireCall
	for _, call := range a.calls {
		calls = append(calls, wireCall{id: call.id, name: call.name, arguments: cmp.Or(strings.TrimSpace(call.arguments.String()), "{}")})
	}
	if calls == nil {
		text, calls = parseTags(text)
	}
	if calls == nil {
		text, calls = parseUITARS(text, format == UITARS)
	}
	return strings.TrimSpace(text), calls
}

func (a *answer) addTurn(reply *loop.Reply, p prompt, text string, calls []wireCall) {
	said := &loop.Said{Kind: loop.Commentary, Text: text}
	words := stored{Text: text}
	if a.details != nil {
		words.Details = "[" + strings.Join(a.details, ",") + "]"
	}
	var items []loop.Item
	for _, wire := range calls {
		end, isEnd := endingOf(wire)
		if isEnd && len(calls) > 1 {
			continue // the model has yet to see what its other calls did
		}
		if isEnd && !end.failed {
			said.Text = cmp.Or(end.text, text, "Done.")
			words.Text = said.Text
			continue
		}
		wire.id = uniqueID(wire.id, slices.Concat(p.History, items))
		item := loop.Item{Raw: wire.stored().raw(), Call: p.readCall(wire)}
		if isEnd {
			reason, _ := sjson.Set("{}", "reason", cmp.Or(end.text, text)) // the path is fixed
			item.Call = &loop.Call{ID: wire.id, Tool: loop.GiveUpTool, Input: reason}
		}
		items = append(items, item)
	}
	switch {
	case items != nil:
	case said.Text == "" || calls == nil && p.family.format == UITARS && strings.HasPrefix(text, "Thought:"):
		reply.Unfinished, reply.Notes = true, []string{service.EmptyTurn}
	default:
		said.Kind = loop.Answer
	}
	if words.Text != "" || words.Details != "" {
		reply.Items = append(reply.Items, loop.Item{Raw: words.raw(), Said: said})
	}
	service.ShowLast(items)
	reply.Items = append(reply.Items, items...)
}

// stored returns the call as it can be sent back. Servers refuse a history with arguments that are not JSON.
func (c wireCall) stored() stored {
	s := stored{Name: cmp.Or(c.name, "unknown"), Arguments: c.arguments}
	if !gjson.Valid(c.arguments) || !gjson.Parse(c.arguments).IsObject() {
		s.Arguments = "{}"
	}
	if c.written != "" {
		s.Written = &stored{Text: c.written}
	}
	return s
}

// uniqueID makes up an ID where a server gives none, or the same one again and again.
func uniqueID(id string, history []loop.Item) string {
	taken := slices.ContainsFunc(history, func(item loop.Item) bool { return item.Call != nil && item.Call.ID == id })
	if id == "" || taken {
		return rand.Text()[:idLength]
	}
	return id
}

// idLength is the only one that Mistral's chat template takes.
const idLength = 9

func (p prompt) readCall(wire wireCall) *loop.Call {
	name := wire.name
	if i := slices.IndexFunc(p.Tools, func(tool loop.Tool) bool { return wireName(tool.Name) == name }); i >= 0 {
		call := service.FunctionCall(wire.id, p.Tools[i].Name, typed(wire, service.Schema(p.Tools[i])), p.Tools)
		call.Invalid = cmp.Or(wire.invalid, call.Invalid)
		return call
	}
	if name != computerFunction && wire.invalid == "" {
		return &loop.Call{ID: wire.id, Tool: name, Input: wire.arguments}
	}
	call := &loop.Call{ID: wire.id, Kind: loop.Screen, Tool: loop.ComputerTool, Invalid: wire.invalid}
	if wire.invalid != "" {
		return call
	}
	batch, err := p.actions(wire.arguments)
	if err != nil {
		call.Invalid = fmt.Sprintf("%.300s was not run: %v.", wire.arguments, err)
	}
	call.Actions = batch
	return call
}

// mostBytesPerToken is more than any tokenizer packs into a token of ordinary text.
const mostBytesPerToken = 8

// looksCut reports whether a server counted fewer tokens than the prompt's text alone must have.
func (p prompt) looksCut(tokens int) bool {
	size := 0
	for _, message := range p.messages() {
		size += len(loop.Output{Parts: message.Content}.Text())
	}
	return tokens > 0 && tokens < size/mostBytesPerToken
}
