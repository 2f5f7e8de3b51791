// Package openai connects the loop to OpenAI's Responses API, at OpenAI, on
// Azure or behind a gateway.
package openai

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop/internal/service"
)

// DefaultModel is used when no other is named.
const DefaultModel = "gpt-5.6-sol"

// The versions of the computer tool.
const (
	computerTool    = "computer"
	computerPreview = "computer_use_preview"
)

// previewShutdown is when OpenAI stopped serving computer-use-preview. Azure and gateways may still do so.
const previewShutdown = "2026-07-23"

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
	// without holds the features that the options or the service have ruled out.
	without atomic.Uint32
}

// New checks the options. It makes no request.
func New(options Options) (*Model, error) {
	options.Model = cmp.Or(options.Model, DefaultModel)
	options.Truncation = cmp.Or(options.Truncation, "auto")
	if strings.Contains(options.Model, "computer-use-preview") {
		options.ComputerTool = cmp.Or(options.ComputerTool, computerPreview)
	}
	options.ComputerTool = cmp.Or(options.ComputerTool, computerTool)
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
	m := &Model{options: options, endpoint: endpoint, client: openai.NewClient(setup...).Responses}
	if options.NoStream {
		m.without.Or(uint32(streaming))
	}
	if options.Stateless {
		m.without.Or(uint32(storage | lookup))
	}
	return m, nil
}

func (o Options) check() error {
	switch {
	case o.ComputerTool != computerTool && o.ComputerTool != computerPreview:
		return fmt.Errorf("OpenAI has no computer tool %q: use %s or %s", o.ComputerTool, computerTool, computerPreview)
	case o.Truncation != "auto" && o.Truncation != "disabled":
		return fmt.Errorf("the truncation %q is unknown: use auto or disabled", o.Truncation)
	case o.ComputerTool == computerPreview && o.Truncation != "auto":
		return fmt.Errorf("%s needs the truncation auto", computerPreview)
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

func (m *Model) preview() bool { return m.options.ComputerTool == computerPreview }
