package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// features is a set of the things that a request can do without.
type features uint32

const (
	summaries features = 1 << iota // of reasoning; an organisation that is not verified is refused them
	streaming                      // likewise
	storage                        // of responses; refused under zero data retention
	lookup                         // of reasoning that is sent without its encrypted content
)

func (f features) has(feature features) bool { return f&feature != 0 }

// refused returns the features of which a fault says that they cannot be had.
func refused(fault *service.Fault) features {
	switch {
	case fault.Status != http.StatusBadRequest && fault.Status != http.StatusNotFound:
	case fault.Param == "reasoning.summary" || fault.Param == "reasoning" || fault.Mentions("reasoning summaries"):
		return summaries
	case fault.Param == "stream":
		return streaming
	case fault.Mentions("zero data retention"):
		return storage | lookup
	case fault.Mentions("item with id"):
		return lookup
	}
	return 0
}

// Respond makes one request. If the service refuses something optional, such as
// reasoning summaries, streaming or storage, it asks again without that.
func (m *Model) Respond(ctx context.Context, request loop.Request, live func(loop.Delta)) (loop.Reply, error) {
	for using := ^features(m.without.Load()); ; {
		reply, err := m.exchange(ctx, request, using, live)
		fault, answered := errors.AsType[*service.Fault](err)
		switch {
		case err == nil:
			return reply, nil
		case !answered:
		case using.has(refused(fault)):
			using &^= refused(fault)
			if refused(fault) != lookup { // which fails only for the items of this conversation
				m.without.Or(uint32(refused(fault)))
			}
			continue
		case fault.Code == "previous_response_not_found" || fault.Param == "previous_response_id" || fault.Mentions("previous response with id"):
			err = fmt.Errorf("%w: %w", loop.ErrExpired, err)
		}
		if answered && fault.Status == http.StatusNotFound && m.preview() {
			err = fmt.Errorf("%w; OpenAI shut computer-use-preview down on %s: use --model %s", err, previewShutdown, DefaultModel)
		}
		return reply, m.endpoint.Explain(err, offeredNames(request))
	}
}

func (m *Model) exchange(ctx context.Context, request loop.Request, using features, live func(loop.Delta)) (loop.Reply, error) {
	var answer response
	var capture service.Capture
	var err error
	if params := m.params(request, using); using.has(streaming) {
		answer, err = m.stream(ctx, params, &capture, live)
	} else {
		_, err = m.client.New(ctx, params, option.WithResponseBodyInto(&answer))
	}
	if err != nil {
		return loop.Reply{}, capture.Advise(err)
	}
	if !using.has(storage) {
		answer.Store = new(false)
	}
	reply, err := m.read(answer, request.Tools)
	return reply, capture.Advise(err)
}

func (m *Model) stream(
	ctx context.Context, params responses.ResponseNewParams, capture *service.Capture, live func(loop.Delta),
) (answer response, err error) {
	stream := m.client.NewStreaming(ctx, params, option.WithMiddleware(capture.Catch))
	defer stream.Close()
	if capture.Whole != nil {
		err = json.Unmarshal(capture.Whole, &answer)
		return answer, err
	}
	var items []json.RawMessage
	speech := loop.Answer
	for stream.Next() {
		switch event := stream.Current(); event.Type {
		case "response.output_item.added":
			speech = speechOf(string(event.Item.Phase))
		case "response.output_text.delta":
			live(loop.Delta{Kind: speech, Text: event.Delta})
		case "response.reasoning_summary_text.delta":
			live(loop.Delta{Kind: loop.Reasoning, Text: event.Delta})
		case "response.reasoning_summary_part.done":
			live(loop.Delta{Kind: loop.Reasoning, Text: "\n"})
		case "response.output_item.done":
			items = append(items, json.RawMessage(event.Item.RawJSON()))
		case "error":
			return response{}, service.ReadFault(event.RawJSON())
		case "response.completed", "response.incomplete", "response.failed":
			err = json.Unmarshal([]byte(event.Response.RawJSON()), &answer)
			if len(answer.Output) == 0 { // some gateways send the items only once
				answer.Output = items
			}
			// Azure gives the reason for a failure only in the event after it.
			if err != nil || answer.Status != "failed" || answer.hasError() {
				return answer, err
			}
		}
	}
	if broken, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return response{}, service.ReadFault(string(broken.Event.Data))
	}
	if answer.Status == "failed" {
		return answer, nil
	}
	return response{}, cmp.Or(stream.Err(), service.ErrCut)
}
