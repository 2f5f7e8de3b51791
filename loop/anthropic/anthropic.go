// Package anthropic connects the loop to Claude through the Messages API,
// at Anthropic, on Amazon Bedrock or on Google's Vertex AI.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
	"github.com/pillion-dev/pillion/screenshot"
)

// Options set up a [Model]. The zero value takes everything from the environment.
type Options struct {
	Model    string
	Platform Platform
	// APIKey and BaseURL default to ANTHROPIC_API_KEY, or else the bearer
	// token in ANTHROPIC_AUTH_TOKEN, and ANTHROPIC_BASE_URL. On Vertex the key is an access token.
	APIKey, BaseURL string
	// WorkspaceID defaults to ANTHROPIC_WORKSPACE_ID. A key that spans workspaces needs one.
	WorkspaceID string
	// Project is Vertex's, and Region either platform's.
	Project, Region string
	// ComputerTool, BashTool and EditorTool override the versions that follow from the model's name.
	// The ComputerTool browser_toolset_20260801 lets Claude read the page as text too, and click by reference.
	ComputerTool, BashTool, EditorTool string
	// Betas are sent beside the beta headers that those versions need.
	Betas []string
	// NoStream asks for each reply in one piece.
	NoStream bool
}

// A Model is a [loop.Model] at Anthropic. The API takes no temperature, and
// cannot ask for approval of hosted MCP calls: an agent with either is refused.
type Model struct {
	options    Options
	generation generation
	endpoint   service.Endpoint
	client     anthropic.BetaMessageService
}

// New checks the options. It makes no request.
func New(options Options) (*Model, error) {
	options.Model = cmp.Or(options.Model, DefaultModel)
	if options.Platform == Bedrock && strings.HasPrefix(options.Model, "claude-") {
		options.Model = "anthropic." + options.Model
	}
	options = options.withVersions()
	if !computerTools.MatchString(options.ComputerTool) {
		const advice = "%q is not one of Anthropic's computer tools: use one such as %s, %s or %s"
		return nil, fmt.Errorf(advice, options.ComputerTool, computerToolset, browserToolset, computer20251124)
	}
	endpoint, setup, err := options.connect()
	if err != nil {
		return nil, err
	}
	setup = append(setup, option.WithBaseURL(endpoint.URL), option.WithMaxRetries(0), option.WithMiddleware(service.Intercept))
	client := anthropic.NewBetaMessageService(setup...)
	return &Model{options: options, generation: generationOf(options.Model), endpoint: endpoint, client: client}, nil
}

// Name returns the model's name.
func (m *Model) Name() string { return m.options.Model }

// Screen returns the largest size of the display's shape that the model takes.
func (m *Model) Screen(display actions.Size) actions.Size {
	return screenshot.Fit(display, m.generation.fits)
}

// Check reports the settings and tools that the API has no place for. [loop.Agent.Validate] calls it.
func (m *Model) Check(settings loop.Settings, tools []loop.Tool) error {
	if settings.Temperature != nil {
		return errors.New("a temperature cannot be set for Claude: leave it out")
	}
	return service.RefuseHosted(tools)
}

// HistoryLimits lets the history of a model with bound thinking grow for as long as a request can hold it.
// The service clears old results instead, which unlike a cut of ours costs no thinking.
func (m *Model) HistoryLimits() loop.HistoryLimits {
	if m.generation < boundThinking {
		return loop.HistoryLimits{}
	}
	return loop.HistoryLimits{Pictures: maxPictures, TextBytes: maxTextBytes}
}

// Respond makes one request.
func (m *Model) Respond(ctx context.Context, request loop.Request, live func(loop.Delta)) (loop.Reply, error) {
	var capture service.Capture
	var reply loop.Reply
	answer, err := m.exchange(ctx, m.params(request), &capture, live)
	if err == nil {
		reply, err = m.read(answer, request.Tools)
	}
	if err == nil {
		return reply, nil
	}
	if sdk, ok := errors.AsType[*anthropic.Error](err); ok {
		err = service.ReadFault(sdk.RawJSON())
	}
	if fault, ok := errors.AsType[*service.Fault](err); ok && fault.Mentions("anthropic-workspace-id") {
		err = fmt.Errorf("%w; set %s to the ID of one of the key's workspaces", err, workspaceVar)
	}
	names := service.Names(request.Tools)
	if request.Screen != (actions.Size{}) {
		names = slices.Insert(names, 0, loop.ComputerTool)
	}
	return reply, m.endpoint.Explain(capture.Advise(err), names)
}

// An answer is a message, and the arguments that the SDK emptied because they were not JSON.
type answer struct {
	anthropic.BetaMessage
	broken map[string]string
}

func (m *Model) exchange(
	ctx context.Context, params anthropic.BetaMessageNewParams, capture *service.Capture, live func(loop.Delta),
) (answer, error) {
	if m.options.NoStream {
		// Without a timeout of its own the SDK refuses to wait for a long reply. The loop's is shorter.
		message, err := m.client.New(ctx, params, option.WithRequestTimeout(time.Hour))
		if err != nil {
			return answer{}, err
		}
		return readWhole([]byte(message.RawJSON()))
	}
	return m.stream(ctx, params, capture, live)
}

// readWhole reads a reply that came in one piece. A gateway may send an error so, with a status of 200.
func readWhole(body []byte) (answer, error) {
	var a answer
	if gjson.GetBytes(body, "error").IsObject() {
		return a, service.ReadFault(string(body))
	}
	err := json.Unmarshal(body, &a.BetaMessage)
	return a, err
}

func (m *Model) stream(
	ctx context.Context, params anthropic.BetaMessageNewParams, capture *service.Capture, live func(loop.Delta),
) (answer, error) {
	stream := m.client.NewStreaming(ctx, params, option.WithMiddleware(capture.Catch))
	defer stream.Close()
	if capture.Whole != nil {
		return readWhole(capture.Whole)
	}
	a := answer{broken: map[string]string{}}
	for stream.Next() {
		event := stream.Current()
		if i := int(event.Index); event.Type == "content_block_stop" && i >= 0 && i < len(a.Content) {
			if block := a.Content[i]; block.Type == "tool_use" && !json.Valid(block.Input) {
				a.broken[block.ID] = string(block.Input)
			}
		}
		if err := a.Accumulate(event); err != nil {
			return answer{}, err
		}
		switch {
		case event.Type == "message_stop":
			return a, nil
		case event.Delta.Type == "thinking_delta":
			live(loop.Delta{Kind: loop.Reasoning, Text: event.Delta.Thinking})
		case event.Delta.Type == "text_delta": // whether it is the answer is known only at the end
			live(loop.Delta{Kind: loop.Commentary, Text: event.Delta.Text})
		}
	}
	return answer{}, cmp.Or(stream.Err(), service.ErrCut)
}
