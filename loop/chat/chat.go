// Package chat connects the loop to any vision model behind the Chat
// Completions API, as Ollama, llama.cpp, vLLM and OpenRouter serve it.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// defaultPictures is what the makers of such models advise, and small contexts hold.
const defaultPictures = 3

// Options set up a [Model].
type Options struct {
	// Model is the server's name for it. There is no default.
	Model string
	// APIKey and BaseURL default to OPENAI_API_KEY and OPENAI_BASE_URL. Only the URL is required.
	APIKey, BaseURL string
	// Coordinates and Format override what follows from the model's name.
	Coordinates Coordinates
	Format      Format
	// MaxPictures is how many of the latest screenshots a request holds, by default 3.
	MaxPictures int
	// NoStream asks for each reply in one piece.
	NoStream bool
}

// A Model is a [loop.Model] on a Chat Completions server.
type Model struct {
	options  Options
	family   family
	endpoint service.Endpoint
	client   openai.ChatCompletionService
	// What the server has said that it cannot do holds for all later requests.
	noTools     atomic.Bool
	maxPictures atomic.Int64
	// toolsArrive is set once the model is known to see the tools that a request offers.
	toolsArrive atomic.Bool
}

// New checks the options. It makes no request.
func New(options Options) (*Model, error) {
	e := service.Endpoint{Vendor: "The chat server", KeyVar: "OPENAI_API_KEY", URLVar: "OPENAI_BASE_URL", KeyOptional: true}
	e.Key, e.URL = cmp.Or(options.APIKey, os.Getenv(e.KeyVar)), cmp.Or(options.BaseURL, os.Getenv(e.URLVar))
	family, err := familyOf(options)
	switch {
	case err != nil:
		return nil, err
	case options.Model == "":
		return nil, errors.New("a chat server has no default model: name one, as in --model qwen3-vl:8b")
	case e.URL == "":
		return nil, fmt.Errorf("a chat server needs an address: set %s, for Ollama to http://localhost:11434/v1", e.URLVar)
	case options.MaxPictures < 0:
		return nil, errors.New("the number of screenshots to keep cannot be negative")
	}
	if err := e.Check(); err != nil {
		return nil, err
	}
	setup := []option.RequestOption{option.WithBaseURL(e.URL), option.WithMaxRetries(0), option.WithMiddleware(service.Intercept)}
	if e.Key != "" {
		setup = append(setup, option.WithAPIKey(e.Key))
	}
	m := &Model{options: options, family: family, endpoint: e, client: openai.NewChatCompletionService(setup...)}
	m.maxPictures.Store(int64(cmp.Or(options.MaxPictures, defaultPictures)))
	return m, nil
}

// Name returns the model's name.
func (m *Model) Name() string { return m.options.Model }

// Screen returns the size in whose pixels the model points.
func (m *Model) Screen(display actions.Size) actions.Size { return m.family.screen(display) }

// Check reports the tools that the API has no place for. [loop.Agent.Validate] calls it.
func (m *Model) Check(_ loop.Settings, tools []loop.Tool) error { return service.RefuseHosted(tools) }

// Respond makes one request. If the server refuses or drops tools, or takes fewer pictures, it asks again as the server wants.
func (m *Model) Respond(ctx context.Context, request loop.Request, live func(loop.Delta)) (loop.Reply, error) {
	var used loop.Usage
	for {
		p := prompt{Request: request, family: m.family, maxPictures: int(m.maxPictures.Load())}
		if p.family.format == ToolCalls && m.noTools.Load() {
			p.family.format = Tags
		}
		var capture service.Capture
		answer, err := m.exchange(ctx, p.params(m.Name()), &capture, live)
		if err == nil {
			dropped, probed := m.droppedTools(ctx, p, answer)
			used = used.Add(answer.used()).Add(probed)
			if dropped {
				m.noTools.Store(true)
				continue
			}
			reply := answer.reply(p)
			reply.Usage = used
			return reply, nil
		}
		fault, answered := errors.AsType[*service.Fault](err)
		switch {
		case !answered:
		case m.adapt(fault, p):
			continue
		case fault.Mentions("image input is not supported", "not a multimodal model", "support image input", "support multimodal", "support vision"):
			err = service.SetupError{Err: fmt.Errorf("%w; use a vision model, and with llama.cpp give it --mmproj", err)}
		case fault.Mentions("exceeds the available context size") && fault.Status == http.StatusBadRequest:
			err = fmt.Errorf("%w; give the server a larger context, or lower max_screenshots", err)
		}
		return loop.Reply{Usage: used}, m.endpoint.Explain(capture.Advise(err), p.toolNames())
	}
}

var pictureLimit = regexp.MustCompile(`(?i)at most (\d{1,3}) image`)

// adapt takes note of what a server cannot do, and reports whether the next prompt will differ.
func (m *Model) adapt(fault *service.Fault, p prompt) bool {
	if p.family.format == ToolCalls && fault.Mentions("does not support tools", "--enable-auto-tool-choice", "--tool-call-parser", "--jinja", "support tool use") {
		m.noTools.Store(true)
		return true
	}
	match := pictureLimit.FindStringSubmatch(fault.Message)
	if match == nil {
		return false
	}
	limit, _ := strconv.Atoi(match[1]) // the pattern admits only digits
	if limit == 0 || limit >= p.maxPictures {
		return false
	}
	m.maxPictures.Store(int64(limit))
	return true
}
