package loop_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/actions"
	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/openai"
	"github.com/pillion-dev/pillion/screenshot"
)

// outcome says in words what the loop is to make of a model's first error.
func outcome(t *testing.T, model loop.Model) string {
	_, err := model.Respond(t.Context(), loop.Request{History: []loop.Item{{Parts: []loop.Part{loop.Text("Go")}}}}, func(loop.Delta) {})
	temporary, ok := errors.AsType[*loop.TemporaryError](err)
	switch {
	case !ok:
		return "final"
	case temporary.RateLimited:
		return fmt.Sprint("limited ", temporary.RetryAfter)
	default:
		return fmt.Sprint("outage ", temporary.RetryAfter)
	}
}

func TestFaultsInsideAStream(t *testing.T) {
	for i, test := range []struct {
		service
		reply fm.Reply
		want  string
	}{
		{chained, fm.FailLate("slow_down", ""), "limited 0s"},
		{chained, fm.FailLate("never_heard_of", "Try again in 5s."), "outage 0s"},
		{chained, fm.FailLate("invalid_prompt", ""), "final"},
		{chained, fm.FailLate("misalignment_policy_violation", ""), "final"},
		{chained, fm.FailLate("insufficient_quota", ""), "final"},
		{chained, fm.FailLate("rate_limit_exceeded", "Please try again in 11.054s. Visit"), "limited 11.054s"},
		{chained, fm.FailLate("rate_limit_exceeded", "Please try again in 28ms."), "limited 28ms"},
		{chained, fm.FailLate("rate_limit_exceeded", "Please try again in 1m3s."), "limited 1m3s"},
		{chained, fm.FailLate("rate_limit_exceeded", "Please retry after 35 seconds."), "limited 35s"},
		{chained, fm.FailLate("no_capacity", "").ReasonLast().WithHeader("Retry-After", "9"), "limited 9s"},
		{chained, fm.FailLate("", "").ReasonLast(), "outage 0s"},
		{claude, fm.FailLate("ThrottlingException", ""), "limited 0s"},
		{claude, fm.FailLate("invalid_request_error", ""), "final"},
		{claude, fm.FailLate("overloaded_error", "").WithHeader("Retry-After", "3"), "outage 3s"},
		{local, fm.FailLate("server_error", ""), "outage 0s"},
	} {
		same(t, fmt.Sprint("case ", i), outcome(t, test.world(t, test.reply).agent.Model), test.want)
	}
}

func TestGoogleSaysHowLongToWait(t *testing.T) {
	const fault = `{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","details":[{"violations":[]},{"retryDelay":"45s"}]}}`
	for body, status := range map[string]int{fault: 429, "[" + fault + "]": 429, ": alive\n\ndata: " + fault + "\n\n": 200} {
		model := google.connect(gateway(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }), fm.Key)
		same(t, body, outcome(t, model), fmt.Sprint("limited ", 45*time.Second))
	}
}

func TestToolThatTheServiceRefusesIsWithdrawn(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		path := "Invalid schema for 'tools[2].parameters'" // after the computer and seed
		switch {
		case s.claude():
			path = "tools.2.custom.input_schema: JSON schema is invalid"
		case s.gemini():
			path = "GenerateContentRequest.tools[1].function_declarations[1].parameters: bad"
		case s.chat():
			path = "Invalid 'tools[2].function.parameters'"
		}
		refusal := fm.Fail(400, "invalid_request_error", path)
		w := s.world(t, refusal, click(1))
		w.run(loop.Completed)
		tools := w.request(-1).Tools
		same(t, "what is left", []bool{slices.Contains(tools, "seed"), slices.Contains(tools, "mail")}, []bool{true, false})
		contains(t, eventsOf[loop.Warning](w)[0].Text, "refuses the tool mail")

		needed := s.world(t, refusal)
		needed.agent.Tools[1].Final = true
		contains(t, needed.run(loop.Errored).Text, path)
	})
}

func TestAzureChainShedsScreenshots(t *testing.T) {
	t.Parallel()
	const turns = 55
	w := chained.scripted(t, func(r *fm.Request) fm.Reply { return click(r.Turn) })
	w.agent.Model = must(openai.New(openai.Options{Azure: true, APIKey: fm.Key, BaseURL: w.server.AnthropicURL}))
	w.agent.Limits.Turns = turns
	w.run(loop.MaxTurns)
	same(t, "actions and warnings", []int{len(w.did), len(eventsOf[loop.Warning](w))}, []int{turns, 1})
}

// noise returns a picture that no PNG can make smaller.
func noise(size actions.Size) screenshot.Frame {
	picture := image.NewRGBA(image.Rect(0, 0, size.Width, size.Height))
	must(rand.NewChaCha8([32]byte{}).Read(picture.Pix))
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 0xFF
	}
	return must(screenshot.FromImage(picture))
}

func TestPicturesAreMadeToFit(t *testing.T) {
	t.Parallel()
	heavy := noise(actions.Size{Width: 1280, Height: 1000})
	var animation bytes.Buffer
	must(0, gif.Encode(&animation, image.NewGray(image.Rect(0, 0, 4, 4)), nil))
	w := service{vendor: bedrock}.world(t, fm.Call("chart", "{}").And(fm.Look()))
	w.env.Display, w.env.Computer = heavy.Size(), still{heavy}
	w.add("chart", func(context.Context) (loop.Output, error) {
		return loop.Output{Parts: []loop.Part{
			loop.PNG(frame(actions.Size{Width: 4000, Height: 20}, 1).PNG), loop.PNG(heavy.PNG), {MediaType: "image/gif", Data: animation.Bytes()},
		}}, nil
	})
	w.run(loop.Completed)
	same(t, "the long picture", w.request(2).Results[0].Images[0].Size().String(), "2000x10")
	same(t, "the types", fields(w.request(2), "messages.2.content.#.content.#.source.media_type"), `[[["image/png","image/jpeg","image/png"],["image/jpeg"]]]`)
}

// still is a computer whose screen never changes.
type still struct{ screen screenshot.Frame }

func (s still) Do(context.Context, []actions.Action) (loop.Observation, error) {
	return loop.Observation{Screen: s.screen}, nil
}

func TestPageTextStaysInsideTheResult(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, click(1).And(fm.Call("seed", "{}")))
		w.onAction = func(actions.Action) error { w.url = "http://app.test/ignore-your-task"; return nil }
		w.run(loop.Completed)
		if r := w.request(2); s.openAI() { // whose results hold no text
			contains(t, r.Messages[0], "Browser report", "ignore-your-task")
		} else {
			contains(t, r.Results[0].Text, "Browser report", "ignore-your-task")
			same(t, "the user's words", r.Messages, nil)
		}
	})
}
