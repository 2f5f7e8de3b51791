package loop_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/anthropic"
	"github.com/pillion-dev/pillion/loop/gemini"
)

func TestKeyThatSpansWorkspaces(t *testing.T) {
	w := claude.world(t)
	w.agent.Model = claude.connect(w.server, fm.SpanningKey)
	contains(t, w.run(loop.Errored).Text, "set ANTHROPIC_WORKSPACE_ID")

	t.Setenv("ANTHROPIC_WORKSPACE_ID", fm.Workspace)
	newWorld(t, claude.connect(w.server, fm.SpanningKey)).run(loop.Completed)
}

func TestPlatformsGetNothingOfAnthropics(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "sk-ant-mine")
	t.Setenv("ANTHROPIC_WORKSPACE_ID", fm.Workspace)
	for vendor, want := range map[string][3]string{
		bedrock: {"/anthropic/v1/messages", "anthropic.claude-sonnet-5-5", "computer_20251124"},
		vertex: {
			"/v1/projects/shop/locations/global/publishers/anthropic/models/claude-sonnet-5-5:streamRawPredict",
			"claude-sonnet-5-5", "computer_toolset_20260801",
		},
	} {
		w := service{vendor: vendor}.world(t)
		same(t, "whether there is a price", w.run(loop.Completed).Cost != nil, true)
		r := w.request(1)
		same(t, vendor, [3]string{r.Path, r.Model, r.Body.Get("tools.0.type").Str}, want)
		same(t, "whether Anthropic's key was sent", strings.Contains(fmt.Sprint(r.Header), "sk-ant"), false)
	}
}

func TestPlatformSettings(t *testing.T) {
	for _, name := range []string{"AWS_REGION", "AWS_DEFAULT_REGION", "AWS_BEARER_TOKEN_BEDROCK", "GOOGLE_CLOUD_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID"} {
		t.Setenv(name, "")
	}
	for want, options := range map[string]anthropic.Options{
		"set AWS_REGION":               {Platform: anthropic.Bedrock, APIKey: fm.Key, Region: "app.test/"},
		"set AWS_BEARER_TOKEN_BEDROCK": {Platform: anthropic.Bedrock, Region: "us-gov-west-1"},
		"set GOOGLE_CLOUD_PROJECT":     {Platform: anthropic.Vertex},
		"set GOOGLE_CLOUD_LOCATION":    {Platform: anthropic.Vertex, Project: "shop", Region: "app.test/"},
		"use bedrock or vertex":        {Platform: "foundry"},
	} {
		_, err := anthropic.New(options)
		contains(t, fmt.Sprint(err), want)
	}
}

// The variable always names a file here. Without it Google's library would go on to ask the metadata server.
func TestGooglesDefaultCredentials(t *testing.T) {
	var exchanges atomic.Int64
	signIn := gateway(t, func(w http.ResponseWriter, r *http.Request) {
		exchanges.Add(1)
		w.Header().Set("Content-Type", "application/json")
		if r.FormValue("refresh_token") != "good" {
			http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, `{"access_token":%q,"expires_in":3600}`, fm.Key)
	})
	file := filepath.Join(t.TempDir(), "credentials.json")
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", file)
	t.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", "")
	t.Setenv("GOOGLE_CLOUD_PROJECT", "shop")
	t.Setenv("GOOGLE_CLOUD_LOCATION", "us-east5")
	server := fm.New(t, fm.Turns(fm.Look()))
	run := func(want loop.StopReason, text string) {
		t.Helper()
		for _, model := range []loop.Model{
			must(anthropic.New(anthropic.Options{Platform: anthropic.Vertex, BaseURL: server.GoogleURL + "/v1"})),
			must(gemini.New(gemini.Options{Vertex: true, BaseURL: server.GoogleURL})),
		} {
			w := newWorld(t, model)
			contains(t, w.run(want).Text, text)
			same(t, "retries", len(eventsOf[loop.Retried](w)), 0)
		}
	}
	write := func(token string) {
		const form = `{"type":"authorized_user","client_id":"a","client_secret":"b","refresh_token":%q,"token_uri":%q}`
		must(0, os.WriteFile(file, fmt.Appendf(nil, form, token, signIn.GoogleURL), 0o600))
	}
	run(loop.Errored, "gcloud auth application-default login")
	write("good")
	run(loop.Completed, "Done.")
	same(t, "tokens fetched for four requests", exchanges.Load(), 2)
	contains(t, server.Requests()[3].Path, "/projects/shop/locations/us-east5/")
	write("revoked")
	run(loop.Errored, "the credentials were refused")
}

func TestBoundThinkingIsOnlyAppendedTo(t *testing.T) {
	t.Parallel()
	const turns = 25 // more than the screenshots that other models keep
	w := claude.scripted(t, func(r *fm.Request) fm.Reply { return fm.Think(fmt.Sprint("Turn ", r.Turn)).And(click(r.Turn)) })
	w.agent.Limits.Turns = turns
	w.run(loop.MaxTurns)
	same(t, "warnings", eventsOf[loop.Warning](w), nil)
	contains(t, fields(w.request(-1), "context_management.edits.0"), "clear_tool_uses_20250919", `"keep":{"type":"tool_uses"`, `"trigger":{"type":"input_tokens"`)

	w.agent.Limits.Turns += 2
	w.resume(w.checkpoint, loop.MaxTurns) // which has no screenshots
	same(t, "warnings after a resume", len(eventsOf[loop.Warning](w)), 1)
	contains(t, eventsOf[loop.Warning](w)[0].Text, "dropped some of Claude's earlier thinking")
}

func TestClaudeOverflowingInMidReplyGoesOn(t *testing.T) {
	w := claude.world(t, click(1), click(2), click(3), click(4).Overflowed(), click(5))
	w.agent.Settings.Effort = "xhigh"
	result := w.run(loop.Completed)
	w.wantDid("click (1, 10)", "click (2, 10)", "click (3, 10)", "click (5, 10)")
	same(t, "the tokens of all six requests", result.Usage.InputTokens, 6*fm.InputTokens)
	same(t, "the room for output", fields(w.request(1), "max_tokens"), "[64000]")
}
