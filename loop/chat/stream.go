package chat

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// An answer gathers a completion, whole or from its chunks. It reads their JSON
// itself, since every server adds fields and bends the SDK's rules for joining them.
type answer struct {
	text, reasoning, refusal strings.Builder
	// details holds the entries of reasoning_details, and is nil if there was no such field.
	details []string
	calls   []*partialCall
	finish  string
	usage   gjson.Result
}

type partialCall struct {
	index     int64
	id, name  string
	arguments strings.Builder
}

func (m *Model) exchange(
	ctx context.Context, params openai.ChatCompletionNewParams, capture *service.Capture, live func(loop.Delta),
) (*answer, error) {
	a := &answer{}
	if m.options.NoStream {
		var body []byte
		if _, err := m.client.New(ctx, params, option.WithResponseBodyInto(&body)); err != nil {
			return nil, err
		}
		return a, a.addWhole(string(body))
	}
	params.StreamOptions.IncludeUsage = openai.Bool(true)
	stream := m.client.NewStreaming(ctx, params, option.WithMiddleware(capture.Catch))
	defer stream.Close()
	if capture.Whole != nil {
		return a, a.addWhole(string(capture.Whole))
	}
	for stream.Next() {
		if err := a.add(gjson.Parse(stream.Current().RawJSON()), "delta", live); err != nil {
			return nil, err
		}
	}
	if broken, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return nil, service.ReadFault(string(broken.Event.Data))
	}
	// Ollama ends a stream that failed as it ends any other, but for the finish reason and the usage.
	if stream.Err() != nil || a.finish == "" && (len(a.calls) == 0 || !a.usage.IsObject()) {
		return nil, cmp.Or(stream.Err(), service.ErrCut)
	}
	return a, nil
}

func (a *answer) addWhole(body string) error {
	if !gjson.Valid(body) {
		return service.ErrCut
	}
	return a.add(gjson.Parse(body), "message", func(loop.Delta) {})
}

// add reads a chunk or a whole completion, whose news are under field.
func (a *answer) add(chunk gjson.Result, field string, live func(loop.Delta)) error {
	choice := chunk.Get("choices.0")
	for _, holder := range []gjson.Result{chunk, choice} { // OpenRouter sends errors in either, with a status of 200
		if failure := holder.Get("error"); failure.IsObject() || failure.Str != "" {
			return service.ReadFault(holder.Raw)
		}
	}
	if usage := chunk.Get("usage"); usage.IsObject() {
		a.usage = usage
	}
	a.finish = cmp.Or(choice.Get("finish_reason").Str, a.finish)
	news := choice.Get(field)
	if reasoning := cmp.Or(news.Get("reasoning").Str, news.Get("reasoning_content").Str); reasoning != "" {
		a.reasoning.WriteString(reasoning)
		live(loop.Delta{Kind: loop.Reasoning, Text: reasoning})
	}
	if text := news.Get("content").Str; text != "" {
		a.text.WriteString(text)
		live(loop.Delta{Kind: loop.Commentary, Text: text})
	}
	a.refusal.WriteString(news.Get("refusal").Str)
	if details := news.Get("reasoning_details"); details.IsArray() && a.details == nil {
		a.details = []string{}
	}
	for _, detail := range news.Get("reasoning_details").Array() {
		a.details = append(a.details, detail.Raw)
	}
	for _, piece := range news.Get("tool_calls").Array() {
		a.addCall(piece)
	}
	return nil
}

// addCall joins pieces by their index. Some servers give every call the index 0, so a name after whole arguments begins a new one.
func (a *answer) addCall(piece gjson.Result) {
	index, name := piece.Get("index").Int(), piece.Get("function.name").Str
	var call *partialCall
	for _, earlier := range a.calls {
		if earlier.index == index {
			call = earlier
		}
	}
	if call == nil || name != "" && call.name != "" && (name != call.name || gjson.Valid(call.arguments.String())) {
		call = &partialCall{index: index}
		a.calls = append(a.calls, call)
	}
	call.id, call.name = cmp.Or(call.id, piece.Get("id").Str), cmp.Or(call.name, name)
	call.arguments.WriteString(piece.Get("function.arguments").String())
}
