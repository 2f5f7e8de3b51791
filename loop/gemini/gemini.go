// Package gemini connects the loop to Gemini's computer use through
// generateContent, at Google's Gemini API or on Vertex AI.
package gemini

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"

	"google.golang.org/genai"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/internal/service"
	"github.com/pillion-dev/pillion/loop/internal/vertex"
)

// DefaultModel is used when no other is named.
const DefaultModel = "gemini-3.8-flash"

// Options set up a [Model]. The zero value takes everything from the environment.
type Options struct {
	Model string
	// APIKey and BaseURL default to GOOGLE_API_KEY, or else GEMINI_API_KEY, and GOOGLE_GEMINI_BASE_URL.
	APIKey, BaseURL string
	// Vertex uses Vertex AI, with Google's default credentials or an access token as the APIKey.
	Vertex bool
	// Project and Location are Vertex's. They default to GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION.
	Project, Location string
	// NoStream asks for each reply in one piece.
	NoStream bool
}

// A Model is a [loop.Model] at Google.
type Model struct {
	options  Options
	endpoint service.Endpoint
	client   *genai.Models
}

// New checks the options. It makes no request.
func New(options Options) (*Model, error) {
	options.Model = cmp.Or(options.Model, DefaultModel)
	connect := options.api
	if options.Vertex {
		connect = options.vertex
	}
	endpoint, config, err := connect()
	if err != nil {
		return nil, err
	}
	config.HTTPOptions.BaseURL = endpoint.URL
	client, err := genai.NewClient(context.Background(), &config) // given an HTTP client, it looks for no credentials
	if err != nil {
		return nil, errors.New("the Gemini SDK refuses the settings: check the GOOGLE_ variables") // its own text would hold the key
	}
	return &Model{options: options, endpoint: endpoint, client: client.Models}, nil
}

func (o Options) api() (service.Endpoint, genai.ClientConfig, error) {
	e := service.Endpoint{Vendor: "Gemini", KeyVar: "GEMINI_API_KEY", URLVar: "GOOGLE_GEMINI_BASE_URL"}
	if os.Getenv("GOOGLE_API_KEY") != "" {
		e.KeyVar = "GOOGLE_API_KEY"
	}
	e.Key = cmp.Or(o.APIKey, os.Getenv(e.KeyVar))
	e.URL = cmp.Or(o.BaseURL, os.Getenv(e.URLVar), "https://generativelanguage.googleapis.com/")
	err := e.Check()
	return e, genai.ClientConfig{
		Backend: genai.BackendGeminiAPI, APIKey: e.Key, HTTPOptions: genai.HTTPOptions{APIVersion: "v1beta"},
		HTTPClient: &http.Client{Transport: transport(http.DefaultTransport.RoundTrip)},
	}, err
}

func (o Options) vertex() (service.Endpoint, genai.ClientConfig, error) {
	project, err := vertex.Open(o.Project, o.Location, o.APIKey, o.BaseURL, "GOOGLE_VERTEX_BASE_URL")
	if err != nil {
		return service.Endpoint{}, genai.ClientConfig{}, err
	}
	send := func(request *http.Request) (*http.Response, error) {
		return project.Authorize(request, http.DefaultTransport.RoundTrip)
	}
	return project.Endpoint, genai.ClientConfig{
		Backend: genai.BackendVertexAI, Project: project.ID, Location: project.Location,
		HTTPClient: &http.Client{Transport: transport(send)},
	}, nil
}

// Name returns the model's name.
func (m *Model) Name() string { return m.options.Model }

// Screen returns display: Gemini takes any size, and points on a grid.
func (m *Model) Screen(display actions.Size) actions.Size { return display }

var (
	// secondGeneration takes no thinking level, and signs no calls.
	secondGeneration = regexp.MustCompile(`gemini-2`)
	legacyActions    = regexp.MustCompile(`gemini-(2|3-|3\.1-)`)
)

// Check reports the settings and tools that the API has no place for. [loop.Agent.Validate] calls it.
func (m *Model) Check(settings loop.Settings, tools []loop.Tool) error {
	if settings.Effort != "" && secondGeneration.MatchString(m.Name()) {
		return fmt.Errorf("%s takes no reasoning effort: leave it out", m.Name())
	}
	return service.RefuseHosted(tools)
}

// Respond makes one request.
func (m *Model) Respond(ctx context.Context, request loop.Request, live func(loop.Delta)) (loop.Reply, error) {
	wire := &received{}
	answer, err := m.exchange(context.WithValue(ctx, receivedKey{}, wire), request, wire, live)
	if sdk, ok := errors.AsType[genai.APIError](err); ok {
		body, _ := json.Marshal(sdk) // it was decoded from JSON
		err = service.ReadFault(string(body))
	}
	if fault, ok := errors.AsType[*service.Fault](err); ok {
		err = fault // without the SDK's words around it
	}
	if err != nil {
		return loop.Reply{}, m.endpoint.Explain(wire.capture.Advise(err), service.Names(request.Tools))
	}
	return answer.reply(request), nil
}

func (m *Model) exchange(ctx context.Context, request loop.Request, wire *received, live func(loop.Delta)) (*answer, error) {
	contents, settings := m.contents(request), m.settings(request)
	a := &answer{}
	if m.options.NoStream {
		response, err := m.client.GenerateContent(ctx, m.Name(), contents, settings)
		if err == nil {
			a.add(response, func(loop.Delta) {})
		}
		return a, cmp.Or(wire.readErr, wire.wholeFault(), err, a.cut())
	}
	for response, err := range m.client.GenerateContentStream(ctx, m.Name(), contents, settings) {
		switch {
		case wire.capture.Whole != nil:
			return a, cmp.Or(wire.wholeFault(), a.addWhole(wire.capture.Whole))
		case err != nil:
			return nil, cmp.Or(wire.readErr, err)
		}
		a.add(response, live)
	}
	return a, cmp.Or(wire.readErr, a.cut())
}
