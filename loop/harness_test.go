package loop_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/anthropic"
	"github.com/pillion-dev/pillion/loop/chat"
	"github.com/pillion-dev/pillion/loop/gemini"
	"github.com/pillion-dev/pillion/loop/openai"
	"github.com/pillion-dev/pillion/screenshot"
)

func TestMain(m *testing.M) {
	must(0, flag.Set("rapid.seed", "1")) // the command line may set another
	os.Exit(m.Run())
}

var display = actions.Size{Width: 320, Height: 200}

// The vendors. The zero value is OpenAI.
const (
	claudeAPI    = "anthropic"
	bedrock      = "bedrock"
	vertex       = "vertex"
	geminiAPI    = "gemini"
	geminiVertex = "gemini-on-vertex"
	chatServer   = "chat"
)

// A service is one way of talking to one vendor.
type service struct {
	name, vendor, model string
	stateless, entire   bool
	// dropsStreams has a gateway ask Google for whole replies.
	dropsStreams bool
}

var (
	chained  = service{name: "openai"}
	claude   = service{name: "anthropic", vendor: claudeAPI}
	google   = service{name: "gemini", vendor: geminiAPI}
	local    = service{name: "chat", vendor: chatServer, model: "qwen3-vl:8b"}
	services = []service{
		chained,
		{name: "openai-unstreamed", entire: true},
		{name: "openai-stateless", stateless: true},
		claude,
		{name: "anthropic-unstreamed", vendor: claudeAPI, entire: true},
		{name: "anthropic-older-tool", vendor: claudeAPI, model: "claude-sonnet-4-5"},
		{name: "anthropic-on-bedrock", vendor: bedrock},
		{name: "anthropic-on-vertex", vendor: vertex},
		google,
		{name: "gemini-on-vertex-unstreamed", vendor: geminiVertex, entire: true},
		local,
		{name: "chat-in-pixels-unstreamed", vendor: chatServer, model: "gemma4", entire: true},
	}
)

func (s service) openAI() bool { return s.vendor == "" }
func (s service) claude() bool {
	return s.vendor == claudeAPI || s.vendor == bedrock || s.vendor == vertex
}
func (s service) gemini() bool { return s.vendor == geminiAPI || s.vendor == geminiVertex }
func (s service) chat() bool   { return s.vendor == chatServer }

func (s service) keyVariable() string {
	return map[string]string{
		"": "OPENAI_API_KEY", chatServer: "OPENAI_API_KEY", claudeAPI: "ANTHROPIC_API_KEY", bedrock: "AWS_BEARER_TOKEN_BEDROCK",
		geminiAPI: "_API_KEY", vertex: "GOOGLE_OAUTH_ACCESS_TOKEN", geminiVertex: "GOOGLE_OAUTH_ACCESS_TOKEN",
	}[s.vendor]
}

// connect always gives a key and a loopback address, so that no client goes looking for either.
func (s service) connect(server *fakemodel.Server, key string) loop.Model {
	options := anthropic.Options{Model: s.model, APIKey: key, BaseURL: server.AnthropicURL, NoStream: s.entire}
	switch s.vendor {
	case "":
		return must(openai.New(openai.Options{Model: s.model, APIKey: key, BaseURL: server.OpenAIURL, NoStream: s.entire, Stateless: s.stateless}))
	case chatServer:
		return must(chat.New(chat.Options{Model: s.model, APIKey: key, BaseURL: server.OpenAIURL, NoStream: s.entire}))
	case geminiAPI, geminiVertex:
		return must(gemini.New(gemini.Options{
			Model: s.model, APIKey: key, BaseURL: server.GoogleURL, NoStream: s.entire, Vertex: s.vendor == geminiVertex, Project: "shop",
		}))
	case bedrock:
		options.Platform, options.BaseURL = anthropic.Bedrock, server.BedrockURL
	case vertex:
		options.Platform, options.BaseURL, options.Project = anthropic.Vertex, server.GoogleURL, "shop"
	}
	return must(anthropic.New(options))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachService runs a test against every service, which is the contract that the adapters share.
func eachService(t *testing.T, test func(*testing.T, service)) {
	t.Parallel()
	for _, s := range services {
		t.Run(s.name, func(t *testing.T) { t.Parallel(); test(t, s) })
	}
}

// tester is what *testing.T and *rapid.T share.
type tester interface {
	fakemodel.T
	Helper()
	Fatalf(string, ...any)
}

// A world is everything around a conversation, and remembers what was done to it.
type world struct {
	t      tester
	server *fakemodel.Server
	agent  loop.Agent
	env    loop.Env
	talk   *loop.Conversation

	// did lists the actions and the tool calls that really ran.
	did        []string
	events     []loop.Event
	checkpoint []byte
	pointer    actions.Point
	url        string
	// frozen keeps the screen from changing with each action.
	frozen   bool
	onAction func(actions.Action) error
	onSave   func()
	mail     func() loop.Mail
}

func (s service) world(t tester, replies ...fakemodel.Reply) *world {
	return s.scripted(t, fakemodel.Sequence(replies...))
}

func (s service) scripted(t tester, script fakemodel.Script) *world {
	server := fakemodel.New(t, script)
	server.Display = display
	w := newWorld(t, s.connect(server, fakemodel.Key))
	w.server = server
	return w
}

func newWorld(t tester, model loop.Model) *world {
	w := &world{t: t, url: "http://app.test/"}
	w.agent = loop.Agent{Model: model, Tools: []loop.Tool{w.tool("seed"), w.tool("mail"), w.tool("wipe")}}
	w.agent.Tools[2].NeedsApproval = func(string) bool { return true }
	w.env = loop.Env{Computer: w, Display: display, Journal: w, Store: w, Inbox: w}
	return w
}

func (w *world) tool(name string) loop.Tool {
	return loop.Tool{Name: name, Run: func(_ context.Context, input string) (loop.Output, error) {
		w.did = append(w.did, name+input)
		return loop.TextOutput(name + " is done"), nil
	}}
}

func (w *world) add(name string, run func(context.Context) (loop.Output, error)) *loop.Tool {
	w.agent.Tools = append(w.agent.Tools, loop.Tool{Name: name, Run: func(ctx context.Context, _ string) (loop.Output, error) { return run(ctx) }})
	return &w.agent.Tools[len(w.agent.Tools)-1]
}

func (w *world) approve(decide func(loop.Approval) bool) {
	w.env.Approver = loop.ApproverFunc(func(_ context.Context, request loop.Approval) (loop.Decision, error) {
		return loop.Decision{Approved: decide(request), Reason: "Not today."}, nil
	})
}

var frames sync.Map

// frame returns a picture that differs with its shade.
func frame(size actions.Size, shade int) screenshot.Frame {
	key := fmt.Sprint(size, shade%256)
	if known, ok := frames.Load(key); ok {
		return known.(screenshot.Frame)
	}
	picture := image.NewGray(image.Rect(0, 0, size.Width, size.Height))
	picture.SetGray(0, 0, color.Gray{Y: uint8(shade)})
	made := must(screenshot.FromImage(picture))
	frames.Store(key, made)
	return made
}

func (w *world) screen() screenshot.Frame {
	if w.frozen {
		return frame(w.env.Display, 0)
	}
	return frame(w.env.Display, len(w.did))
}

func (w *world) Do(_ context.Context, batch []actions.Action) (loop.Observation, error) {
	var failure *loop.Failure
	for i, action := range batch {
		if err := action.Validate(w.env.Display); err != nil {
			failure = &loop.Failure{Index: i, Message: err.Error()}
			break
		}
		if action.Kind != actions.Screenshot {
			w.did = append(w.did, action.String())
		}
		if action.At != nil {
			w.pointer = *action.At
		}
		if w.onAction != nil {
			if err := w.onAction(action); err != nil {
				return loop.Observation{}, err
			}
		}
	}
	return loop.Observation{Screen: w.screen(), URL: w.url, Title: "App", Pointer: w.pointer, Failure: failure}, nil
}

func (w *world) Record(event loop.Event) error {
	w.events = append(w.events, event)
	return nil
}

func (w *world) Save(checkpoint []byte) error {
	w.checkpoint = checkpoint
	if w.onSave != nil {
		w.onSave()
	}
	return nil
}

func (w *world) Take(_ context.Context) (loop.Mail, error) {
	if w.mail == nil {
		return loop.Mail{}, nil
	}
	return w.mail(), nil
}

// replied returns the turn whose reply has just come, or 0.
func (w *world) replied() int {
	answered, _ := w.events[len(w.events)-1].(loop.Answered)
	return answered.Turn
}

// after delivers mail once a turn's reply has come, and before anything is done about it.
func (w *world) after(turn int, mail loop.Mail) {
	w.mail = func() loop.Mail {
		if w.replied() != turn {
			return loop.Mail{}
		}
		w.mail = nil
		return mail
	}
}

func (w *world) run(want loop.StopReason) loop.Result {
	w.t.Helper()
	return w.runWith(context.Background(), want, loop.Text("Buy a mug"))
}

func (w *world) runWith(ctx context.Context, want loop.StopReason, input ...loop.Part) loop.Result {
	w.t.Helper()
	if w.talk == nil {
		w.talk = must(loop.New(w.agent, w.env))
	}
	result, err := w.talk.Run(ctx, input...)
	if result.StopReason != want || (err != nil) != (want == loop.Errored) {
		w.t.Fatalf("the run ended as %s (%s, %v), want %s", result.StopReason, result.Text, err, want)
	}
	return result
}

// resume goes on from a checkpoint as a new process would.
func (w *world) resume(checkpoint []byte, want loop.StopReason) loop.Result {
	w.t.Helper()
	w.talk, w.onSave = must(loop.Restore(w.agent, w.env, checkpoint)), nil
	return w.runWith(context.Background(), want)
}

// request returns the nth that the model got, from 1, or from the end if n is negative.
func (w *world) request(n int) *fakemodel.Request {
	w.t.Helper()
	all := w.server.Requests()
	if n < 0 {
		n += len(all) + 1
	}
	if n < 1 || n > len(all) {
		w.t.Fatalf("the model got only %d requests", len(all))
	}
	return all[n-1]
}

func (w *world) wantDid(want ...string) {
	w.t.Helper()
	same(w.t, "what ran", w.did, want)
}

func (w *world) wantStatuses(want ...loop.CallStatus) {
	w.t.Helper()
	var got []loop.CallStatus
	for _, ended := range eventsOf[loop.CallEnded](w) {
		got = append(got, ended.Status)
	}
	same(w.t, "how the calls ended", got, want)
}

func eventsOf[T loop.Event](w *world) (events []T) {
	for _, event := range w.events {
		if event, ok := event.(T); ok {
			events = append(events, event)
		}
	}
	return events
}

func same[T any](t tester, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t tester, text string, parts ...string) {
	t.Helper()
	if i := slices.IndexFunc(parts, func(part string) bool { return !strings.Contains(text, part) }); i >= 0 {
		t.Fatalf("%q is missing from:\n%.2000s", parts[i], text)
	}
}

var errBroken = errors.New("the disk is full")
