// Package fakemodel is a scripted stand-in for OpenAI's Responses and Chat
// Completions APIs, Anthropic's Messages API and Gemini's generateContent, also
// as Azure, Bedrock and Vertex serve them. It refuses what the real services are
// known to refuse, so that a client which passes here has kept to the protocol.
package fakemodel

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/screenshot"
)

// The credentials that a server takes.
const (
	Key = "sk-fake-0123456789abcdef"
	// SpanningKey is one of Anthropic's that spans workspaces, and so needs the Workspace named.
	SpanningKey = "sk-fake-spanning-0123456789"
	Workspace   = "wrkspc_fake"
)

// Every reply reports this usage.
const (
	InputTokens  = 1000
	OutputTokens = 50
)

const maxRequest = 32 << 20

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// A Server speaks all the protocols on a loopback port.
type Server struct {
	// The base URLs. Chat Completions is at OpenAI's, and Gemini and Vertex are at Google's.
	OpenAIURL, AnthropicURL, BedrockURL, GoogleURL string
	// Display is the screen on whose grid a model points until it has seen a screenshot.
	Display actions.Size

	script Script
	http   *httptest.Server

	mu         sync.Mutex
	serial     int
	requests   []*Request
	violations []string
	// stored holds the conversations by response ID, and spoken by the digest of an item.
	stored, spoken map[string]*conversation
}

// A conversation is what a server remembers after a reply.
type conversation struct {
	turn   int
	task   string
	screen screenshot.Frame
	owed   []gjson.Result // OpenAI's calls that await their outputs
	images int            // in a chained conversation
}

// Start serves a script until Close.
func Start(script Script) *Server {
	s := &Server{script: script, stored: map[string]*conversation{}, spoken: map[string]*conversation{}}
	mux := http.NewServeMux()
	const vertex = "/projects/{project}/locations/{location}/publishers/"
	for path, v := range map[string]vendor{
		"/v1/responses":                              openAI{Server: s},
		"/openai/v1/responses":                       openAI{Server: s, azure: true},
		"/v1/chat/completions":                       chat{s},
		"/v1/messages":                               anthropic{s, direct},
		"/anthropic/v1/messages":                     anthropic{s, bedrock},
		"/v1" + vertex + "anthropic/models/{call}":   anthropic{s, onVertex},
		"/v1beta/models/{call}":                      gemini{Server: s},
		"/v1beta1" + vertex + "google/models/{call}": gemini{Server: s, vertex: true},
	} {
		mux.HandleFunc("POST "+path, s.handler(v))
	}
	s.http = httptest.NewServer(mux)
	root := s.http.URL
	s.OpenAIURL, s.AnthropicURL, s.BedrockURL, s.GoogleURL = root+"/v1", root, root+"/anthropic", root
	s.Display = actions.Size{Width: 1280, Height: 800}
	return s
}

// T is the part of *testing.T that [New] needs.
type T interface {
	Cleanup(func())
	Errorf(format string, args ...any)
}

// New starts a server for a test, which fails if a request broke the protocol.
func New(t T, script Script) *Server {
	s := Start(script)
	t.Cleanup(func() {
		s.Close()
		for _, violation := range s.Violations() {
			t.Errorf("the model refused a request: %s", violation)
		}
	})
	return s
}

// Close ends open requests, and waits for their scripts.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Env returns the variables, as NAME=value, that point OpenAI's and Anthropic's clients here.
func (s *Server) Env() []string {
	return []string{
		"OPENAI_API_KEY=" + Key, "OPENAI_BASE_URL=" + s.OpenAIURL,
		"ANTHROPIC_API_KEY=" + Key, "ANTHROPIC_BASE_URL=" + s.AnthropicURL,
	}
}

// Requests returns those that have reached the script.
func (s *Server) Requests() []*Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Violations says why requests were refused.
func (s *Server) Violations() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.violations)
}

// Expire forgets OpenAI's stored responses.
func (s *Server) Expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.stored)
}

// A vendor's methods are called with the server's lock held.
type vendor interface {
	// read checks a request and fills in the rest of it.
	read(r *Request) error
	// write returns a reply as one body and as a stream's events.
	write(r *Request, reply Reply) (body object, events []object)
	errorBody(failure Reply) object
}

// A rejection is a refusal for which the client is not to blame.
type rejection struct {
	status        int
	code, message string
}

func (r rejection) Error() string { return r.message }

func (s *Server) handler(v vendor) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		request := &Request{Done: r.Context().Done(), Header: r.Header, Body: gjson.ParseBytes(data)}
		model, method, _ := strings.Cut(r.PathValue("call"), ":")
		request.Model = cmp.Or(model, request.Body.Get("model").Str)
		request.Path, request.method = r.URL.Path, method
		reply, ok := s.admit(v, request)
		if ok {
			reply = s.script(request)
		}
		w.Header().Set("Content-Type", "application/json")
		maps.Copy(w.Header(), reply.header)
		if reply.status != 0 {
			w.WriteHeader(reply.status)
			fmt.Fprint(w, encode(v.errorBody(reply)))
			return
		}
		s.mu.Lock()
		body, events := v.write(request, reply)
		s.mu.Unlock()
		if request.Body.Get("stream").Bool() || strings.HasPrefix(method, "stream") {
			stream(w, events, reply.ending == broken)
		} else if text := encode(body); reply.ending == broken {
			fmt.Fprint(w, text[:len(text)/2])
		} else {
			fmt.Fprint(w, text)
		}
	}
}

// admit returns ok if the request is for the script, and else the reply to it.
func (s *Server) admit(v vendor, request *Request) (reply Reply, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := v.read(request)
	if r, blameless := err.(rejection); blameless { //nolint:errorlint // read never wraps one
		return Fail(r.status, r.code, r.message), false
	}
	if err != nil {
		s.violations = append(s.violations, err.Error())
		return Fail(http.StatusBadRequest, "invalid_request_error", err.Error()), false
	}
	if _, isChat := v.(chat); isChat && request.Body.Get("max_tokens").Int() == 1 {
		return Say("Hello"), false // the client only wants its tokens counted
	}
	s.requests = append(s.requests, request)
	return Reply{}, true
}

func stream(w http.ResponseWriter, events []object, cut bool) {
	w.Header().Set("Content-Type", "text/event-stream")
	if cut {
		events = events[:len(events)-1]
	}
	for _, event := range events {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func (s *Server) newID(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s_%d", prefix, s.serial)
}
