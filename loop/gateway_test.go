package loop_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
)

// gateway answers in ways that the vendors themselves never do.
func gateway(t *testing.T, handler http.HandlerFunc) *fm.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &fm.Server{OpenAIURL: server.URL, AnthropicURL: server.URL, BedrockURL: server.URL + "/anthropic", GoogleURL: server.URL}
}

func TestAnswersOfProxies(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		ask := func(status int, header, value string) error {
			model := s.connect(gateway(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set(header, value)
				w.WriteHeader(status)
				fmt.Fprint(w, "<html><body>nginx</body></html>")
			}), fm.Key)
			_, err := model.Respond(context.Background(), loop.Request{History: []loop.Item{{Parts: []loop.Part{loop.Text("Go")}}}}, nil)
			return err
		}
		wait := func(err error) time.Duration {
			if temporary, ok := err.(*loop.TemporaryError); ok { //nolint:errorlint // adapters return it bare
				return temporary.RetryAfter.Round(10 * time.Minute)
			}
			return -1
		}
		same(t, "waits", []time.Duration{
			wait(ask(502, "Server", "nginx")),
			wait(ask(429, "Retry-After", "1200")),
			wait(ask(503, "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))),
			wait(ask(500, "X-Should-Retry", "false")),
			wait(ask(403, "Server", "nginx")),
		}, []time.Duration{0, 20 * time.Minute, time.Hour, -1, -1})
		contains(t, ask(200, "Server", "nginx").Error(), "web page", "_BASE_URL")
	})
}

func TestOpenAILeavesOutWhatIsRefused(t *testing.T) {
	var bodies []string
	model := service{entire: true}.connect(gateway(t, func(w http.ResponseWriter, r *http.Request) {
		body := string(must(io.ReadAll(r.Body)))
		bodies = append(bodies, body)
		w.Header().Set("Content-Type", "application/json")
		switch {
		case strings.Contains(body, `"summary":"auto"`):
			http.Error(w, `{"error":{"message":"Your organization must be verified.","param":"reasoning.summary"}}`, http.StatusBadRequest)
		case strings.Contains(body, "rs_old"):
			http.Error(w, `{"error":{"message":"Item with id 'rs_old' not found."}}`, http.StatusNotFound)
		default:
			fmt.Fprint(w, `{"id":"resp_1","status":"completed","store":false,"output":[]}`)
		}
	}), fm.Key)
	history := []loop.Item{{Raw: []byte(`{"type":"reasoning","id":"rs_old"}`)}, {Raw: []byte(`{"type":"message","role":"assistant","content":[]}`)}}
	reply := must(model.Respond(t.Context(), loop.Request{History: history}, nil))
	must(model.Respond(t.Context(), loop.Request{}, nil))
	same(t, "requests, and the cursor of a response that was not stored", []any{len(bodies), reply.Cursor}, []any{4, ""})
}

// behind puts a gateway before the world's model. It passes on the body that
// meddle returns, or nothing if that is nil.
func (s service) behind(t *testing.T, w *world, meddle func(http.ResponseWriter, []byte) []byte) {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(w.server.AnthropicURL)))
	front := gateway(t, func(out http.ResponseWriter, r *http.Request) {
		if body := meddle(out, must(io.ReadAll(r.Body))); body != nil {
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
			if s.dropsStreams {
				r.URL.Path = strings.NewReplacer(":streamG", ":g", ":streamR", ":r").Replace(r.URL.Path)
			}
			proxy.ServeHTTP(out, r)
		}
	})
	front.OpenAIURL += "/v1"
	w.agent.Model = s.connect(front, fm.Key)
}

func TestGatewayThatDoesNotStream(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, fm.Think("Go.").And(click(1)), fm.FailLate("invalid_prompt", "Not so."))
		s.dropsStreams = true
		s.behind(t, w, func(_ http.ResponseWriter, body []byte) []byte { return must(sjson.DeleteBytes(body, "stream")) })
		contains(t, w.run(loop.Errored).Text, "Not so.")
		w.wantDid("click (1, 10)")
		same(t, "requests", len(w.server.Requests()), 2)
	})
}

func TestOpenAIGoesOnWithoutWhatAnAccountLacks(t *testing.T) {
	for field, message := range map[string]string{
		"stream":               "Your organization must be verified to stream this model.",
		"previous_response_id": "Previous response cannot be used for this organization due to Zero Data Retention.",
	} {
		var refusals atomic.Int64
		w := chained.world(t, fm.Think("Go.").And(click(1)), click(2), click(3))
		chained.behind(t, w, func(out http.ResponseWriter, body []byte) []byte {
			if !gjson.GetBytes(body, field).Exists() {
				return body
			}
			refusals.Add(1)
			http.Error(out, fmt.Sprintf(`{"error":{"message":%q,"param":%q}}`, message, field), http.StatusBadRequest)
			return nil
		})
		same(t, "turns and refusals of "+field, []int{w.run(loop.Completed).Turns, int(refusals.Load())}, []int{4, 1})
	}
}

func TestFaultsThatNoWaitingMends(t *testing.T) {
	for _, test := range []struct {
		service
		status      int
		fault, want string
	}{
		{chained, 429, `{"code":"project_spend_limit_exceeded"}`, "add credit"},
		{claude, 429, `{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}`, "add credit"},
		{claude, 429, `{"type":"rate_limit_error","details":{"error_code":"contract_spend_limit_reached"}}`, "add credit"},
		{claude, 429, `{"type":"rate_limit_error","details":{"error_code":"linked_organization_spend_limit_reached"}}`, "add credit"},
		{chained, 429, `{"code":"api_key_spend_limit_exceeded"}`, "add credit"},
		{chained, 429, `{"code":"usage_limit_exceeded"}`, "add credit"},
		{service{model: "computer-use-preview"}, 404, `{"code":"model_not_found"}`, "down on 2026-07-23"},
		{local, 500, `{"message":"image input is not supported - hint: provide the mmproj"}`, "use a vision model"},
		{local, 400, `{"type":"exceed_context_size_error","message":"the request exceeds the available context size"}`, "a larger context"},
		{google, 400, `{"message":"The input token count (2000000) exceeds the maximum number of tokens allowed"}`, loop.ErrTooLong.Error()},
		{claude, 400, `{"type":"invalid_request_error","message":"Your credit balance is too low."}`, "add credit"},
		{claude, 400, `{"message":"input length and max_tokens exceed context limit: 9 + 9 > 10"}`, loop.ErrTooLong.Error()},
	} {
		w := newWorld(t, test.connect(gateway(t, func(out http.ResponseWriter, _ *http.Request) {
			http.Error(out, `{"error":`+test.fault+`}`, test.status)
		}), fm.Key))
		contains(t, w.run(loop.Errored).Text, test.want)
		same(t, "retries", len(eventsOf[loop.Retried](w)), 0)
	}
}

func TestEndlessReplyIsRefused(t *testing.T) {
	filler := bytes.Repeat([]byte("x"), 1<<20)
	w := newWorld(t, chained.connect(gateway(t, func(out http.ResponseWriter, _ *http.Request) {
		for _, err := io.WriteString(out, `{"id":"`); err == nil; {
			_, err = out.Write(filler)
		}
	}), fm.Key))
	contains(t, w.run(loop.Errored).Text, "limit of 64 MB")
}
