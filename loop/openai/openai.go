// Package openai connects the loop to OpenAI's Responses API, at OpenAI, on
// Azure or behind a gateway.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// DefaultModel is used when no other is named.
const DefaultModel = "gpt-5.6-sol"

// The versions of the computer tool.
const (
	Computer        = "computer"
	ComputerPreview = "computer_use_preview"
)

// Options set up a [Model]. The zero value takes everything from the environment.
type Options struct {
	// Model is the model's name, or on Azure the deployment's.
	Model string
	// APIKey and BaseURL default to OPENAI_API_KEY and OPENAI_BASE_URL.
	APIKey, BaseURL string
	// Azure makes them default to AZURE_OPENAI_API_KEY and AZURE_OPENAI_ENDPOINT.
	Azure bool
	// ComputerTool overrides the version that follows from the model's name.
	ComputerTool string
	// Stateless has the service store nothing, and sends the history with each request.
	Stateless bool
	// NoStream asks for each reply in one piece.
	NoStream bool
	// Truncation is "auto", the default, or "disabled".
	Truncation string
	// CompactAt is the number of tokens at which the service compacts the conversation, if any.
	CompactAt int
}

// A Model is a [loop.Model] at OpenAI.
type Model struct {
	options  Options
	endpoint service.Endpoint
	client   responses.ResponseService
	// noSummaries is set once the service has refused to summarise its reasoning.
	noSummaries atomic.Bool
}

// New checks the options. It makes no request.
func New(options Options) (*Model, error) {
	options.Model = cmp.Or(options.Model, DefaultModel)
	options.Truncation = cmp.Or(options.Truncation, "auto")
	if strings.Contains(options.Model, "computer-use-preview") {
		options.ComputerTool = cmp.Or(options.ComputerTool, ComputerPreview)
	}
	options.ComputerTool = cmp.Or(options.ComputerTool, Computer)
	endpoint := options.endpoint()
	if err := cmp.Or(options.check(), endpoint.Check()); err != nil {
		return nil, err
	}
	setup := []option.RequestOption{
		option.WithBaseURL(endpoint.URL), option.WithAPIKey(endpoint.Key),
		option.WithMaxRetries(0), option.WithMiddleware(service.Intercept),
	}
	if options.Azure {
		setup = append(setup, option.WithHeader("api-key", endpoint.Key))
	}
	return &Model{options: options, endpoint: endpoint, client: openai.NewClient(setup...).Responses}, nil
}

func (o Options) check() error {
	switch {
	case o.ComputerTool != Computer && o.ComputerTool != ComputerPreview:
		return fmt.Errorf("OpenAI has no computer tool %q: use %s or %s", o.ComputerTool, Computer, ComputerPreview)
	case o.Truncation != "auto" && o.Truncation != "disabled":
		return fmt.Errorf("the truncation %q is unknown: use auto or disabled", o.Truncation)
	case o.ComputerTool == ComputerPreview && o.Truncation != "auto":
		return fmt.Errorf("%s needs the truncation auto", ComputerPreview)
	}
	return nil
}

func (o Options) endpoint() service.Endpoint {
	e := service.Endpoint{Vendor: "OpenAI", KeyVar: "OPENAI_API_KEY", URLVar: "OPENAI_BASE_URL"}
	if o.Azure {
		e = service.Endpoint{Vendor: "Azure OpenAI", KeyVar: "AZURE_OPENAI_API_KEY", URLVar: "AZURE_OPENAI_ENDPOINT"}
	}
	e.Key, e.URL = cmp.Or(o.APIKey, os.Getenv(e.KeyVar)), cmp.Or(o.BaseURL, os.Getenv(e.URLVar))
	if o.Azure {
		resource := strings.TrimSuffix(strings.TrimRight(e.URL, "/ "), "/v1")
		e.URL = strings.TrimSuffix(resource, "/openai") + "/openai/v1/"
	}
	e.URL = cmp.Or(e.URL, "https://api.openai.com/v1/")
	return e
}

// Name returns the model's name.
func (m *Model) Name() string { return m.options.Model }

// Screen returns display: screenshots are sent at their original detail.
func (m *Model) Screen(display actions.Size) actions.Size { return display }

func (m *Model) preview() bool { return m.options.ComputerTool == ComputerPreview }

// Respond makes one request. It leaves out, and asks again without, the two
// optional things that a service may refuse: reasoning summaries, and
// reasoning of which it no longer has the content.
func (m *Model) Respond(ctx context.Context, request loop.Request, live func(loop.Delta)) (loop.Reply, error) {
	summaries, forgotten := !m.noSummaries.Load(), m.options.Stateless
	for {
		reply, err := m.exchange(ctx, m.params(request, summaries, forgotten), request.Tools, live)
		fault, _ := errors.AsType[*service.Fault](err)
		switch {
		case err == nil:
			return reply, nil
		case fault == nil:
		case summaries && fault.Status == http.StatusBadRequest && (fault.Param == "reasoning.summary" || fault.Param == "reasoning"):
			m.noSummaries.Store(true)
			summaries = false
			continue
		case !forgotten && fault.Status == http.StatusNotFound && strings.Contains(fault.Message, "Item with id"):
			forgotten = true
			continue
		case fault.Code == "previous_response_not_found" || fault.Param == "previous_response_id":
			err = fmt.Errorf("%w: %w", loop.ErrExpired, err)
		case fault.Code == "context_length_exceeded" || fault.Status == http.StatusRequestEntityTooLarge:
			err = fmt.Errorf("%w: %w", loop.ErrTooLong, err)
		}
		return loop.Reply{}, m.endpoint.Explain(err)
	}
}

func (m *Model) exchange(ctx context.Context, params responses.ResponseNewParams, tools []loop.Tool, live func(loop.Delta)) (loop.Reply, error) {
	var answer response
	var err error
	if m.options.NoStream {
		_, err = m.client.New(ctx, params, option.WithResponseBodyInto(&answer))
	} else {
		answer, err = m.stream(ctx, params, live)
	}
	if err != nil {
		return loop.Reply{}, err
	}
	return m.read(answer, tools)
}

func (m *Model) stream(ctx context.Context, params responses.ResponseNewParams, live func(loop.Delta)) (response, error) {
	stream := m.client.NewStreaming(ctx, params)
	defer stream.Close()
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
			var answer response
			err := json.Unmarshal([]byte(event.Response.RawJSON()), &answer)
			if len(answer.Output) == 0 { // some gateways send the items only once
				answer.Output = items
			}
			return answer, err
		}
	}
	if broken, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return response{}, service.ReadFault(string(broken.Event.Data))
	}
	return response{}, cmp.Or(stream.Err(), service.ErrCut)
}
