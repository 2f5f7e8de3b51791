// Package fakemodel is a scripted stand-in for OpenAI's Responses API and
// Anthropic's Messages API. It refuses what the real services are known to
// refuse, so that a client which passes here has kept to the protocol.
package fakemodel

import (
	"encoding/base64"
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

	"github.com/pillion-dev/pillion/screenshot"
)

// Key is the only API key that a server takes.
const Key = "sk-fake-0123456789abcdef"

// Every reply reports this usage.
const (
	InputTokens  = 1000
	OutputTokens = 50
)

const maxRequest = 32 << 20

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// A Server speaks both protocols on a loopback port.
type Server struct {
	// OpenAIURL and AnthropicURL are the base URLs for the two SDKs.
	OpenAIURL, AnthropicURL string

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
}

// Start serves a script until Close.
func Start(script Script) *Server {
	s := &Server{script: script, stored: map[string]*conversation{}, spoken: map[string]*conversation{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/responses", s.handler(openAI{s}))
	mux.HandleFunc("POST /openai/v1/responses", s.handler(openAI{s}))
	mux.HandleFunc("POST /v1/messages", s.handler(anthropic{s}))
	s.http = httptest.NewServer(mux)
	s.OpenAIURL, s.AnthropicURL = s.http.URL+"/v1", s.http.URL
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

// Env returns the variables, as NAME=value, that point both vendors' clients here.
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
	errorBody(code, message string) object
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
		reply, ok := s.admit(v, request)
		if ok {
			reply = s.script(request)
		}
		w.Header().Set("Content-Type", "application/json")
		if reply.status != 0 {
			maps.Copy(w.Header(), reply.header)
			w.WriteHeader(reply.status)
			fmt.Fprint(w, encode(v.errorBody(reply.code, reply.message)))
			return
		}
		s.mu.Lock()
		body, events := v.write(request, reply)
		s.mu.Unlock()
		if request.Body.Get("stream").Bool() {
			stream(w, events, reply.ending == broken)
		} else if text := encode(body); reply.ending == broken {
			fmt.Fprint(w, text[:len(text)/2])
		} else {
			fmt.Fprint(w, text)
		}
	}
}

func (s *Server) admit(v vendor, request *Request) (refusal Reply, ok bool) {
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
	s.requests = append(s.requests, request)
	return Reply{}, true
}

func stream(w http.ResponseWriter, events []object, cut bool) {
	w.Header().Set("Content-Type", "text/event-stream")
	if cut {
		events = events[:len(events)-1]
	}
	for _, event := range events {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encode(event))
	}
}

func (s *Server) newID(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s_%d", prefix, s.serial)
}

// follow places a request after an earlier turn, or at the start if that is nil.
func (r *Request) follow(before *conversation, firstMessage string) {
	if before == nil {
		before = &conversation{task: firstMessage}
	}
	r.Turn, r.Task = before.turn+1, before.task
	if r.Screen.PNG == nil {
		r.Screen = before.screen
	}
}

func (r *Request) conversation() *conversation {
	return &conversation{turn: r.Turn, task: r.Task, screen: r.Screen}
}

// see decodes a picture. One of a single pixel only stands in for a screenshot.
func (r *Request) see(mediaType, encoded string) (screenshot.Frame, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || http.DetectContentType(data) != mediaType {
		return screenshot.Frame{}, fmt.Errorf("an image is not valid %s", mediaType)
	}
	if mediaType != "image/png" {
		return screenshot.Frame{}, nil
	}
	frame, err := screenshot.FromPNG(data)
	if frame.Width > 1 {
		r.Screen = frame
	}
	return frame, err
}

// chunks cuts text as a stream would, in the middle of words.
func chunks(text string) []string {
	var pieces []string
	for piece := range slices.Chunk([]rune(text), 7) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}

// with returns a copy of an object with some fields replaced.
func with(o, fields object) object {
	o = maps.Clone(o)
	maps.Copy(o, fields)
	return o
}

func parse(text string) object {
	o, ok := gjson.Parse(text).Value().(object)
	if !ok || !gjson.Valid(text) {
		return object{}
	}
	return o
}

func unknownField(o gjson.Result, known string) error {
	for name := range o.Map() {
		if !slices.Contains(strings.Fields(known), name) {
			return fmt.Errorf("unknown parameter %q in %.80s", name, o.Raw)
		}
	}
	return nil
}
