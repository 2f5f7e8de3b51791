package loop_test

import (
	"fmt"
	"strings"
	"testing"

	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/openai"
	"github.com/pillion-dev/pillion/loop/tools"
)

var openAIServices = []service{chained, {stateless: true}, {model: "computer-use-preview"}, {model: "computer-use-preview", stateless: true}}

// fields returns parts of a request as JSON with sorted keys.
func fields(r *fm.Request, paths ...string) string {
	return r.Body.Get("[" + strings.Join(paths, ",") + `]|@pretty:{"sortKeys":true}|@ugly`).Raw
}

func TestOpenAIRequest(t *testing.T) {
	w := chained.world(t, click(1))
	w.agent.Settings = loop.Settings{Effort: "low", Temperature: new(0.0), MaxOutputTokens: 900, ParallelCalls: new(false)}
	w.run(loop.Completed)
	same(t, "settings", fields(w.request(1), "tools.0", "reasoning", "temperature", "max_output_tokens", "parallel_tool_calls", "truncation", "store"),
		`[{"type":"computer"},{"effort":"low","summary":"auto"},0,900,false,"auto"]`)
	same(t, "the chained input", fields(w.request(2), "previous_response_id", "input.#.type", "input.0.output.detail"),
		`["resp_1",["computer_call_output"],"original"]`)

	w = service{model: "computer-use-preview", stateless: true}.world(t, click(1))
	w.run(loop.Completed)
	same(t, "the preview tool", fields(w.request(2), "tools.0", "store", "include", "previous_response_id"),
		`[{"display_height":200,"display_width":320,"environment":"browser","type":"computer_use_preview"},false,["reasoning.encrypted_content"]]`)
	w.wantDid("click (1, 10)")
}

func TestOpenAIToolChoice(t *testing.T) {
	const seed, giveUp = `{"name":"seed","type":"function"}`, `{"name":"give_up","type":"function"}`
	allowed := func(mode string) string {
		return `[{"mode":"` + mode + `","tools":[{"type":"computer"},` + seed + `,` + giveUp + `],"type":"allowed_tools"}]`
	}
	for _, test := range []struct {
		policy        loop.Policy
		before, after string
	}{
		{loop.Policy{}, `[]`, `[]`},
		{loop.Policy{Choice: loop.ChoiceNone}, `["none"]`, `["none"]`},
		{loop.Policy{Choice: loop.ChoiceRequired}, `["required"]`, `[]`},
		{loop.Policy{Tool: "seed"}, "[" + seed + "]", `[]`},
		{loop.Policy{Choice: loop.ChoiceRequired, Allow: []string{"computer", "seed"}}, allowed("required"), allowed("auto")},
	} {
		w := chained.world(t, fm.Call("seed", "{}"))
		w.agent.Policy = test.policy
		w.run(loop.Completed)
		same(t, fmt.Sprint(test.policy), []string{fields(w.request(1), "tool_choice"), fields(w.request(2), "tool_choice")}, []string{test.before, test.after})
	}
}

func TestSafetyCheckApproved(t *testing.T) {
	for _, s := range openAIServices {
		w := s.world(t, click(1).Flagged("Odd page."))
		w.approve(func(request loop.Approval) bool {
			request.CallID = ""
			same(t, "the request", request, loop.Approval{Kind: loop.SafetyApproval, Tool: "computer", Input: "click (1, 10)", Reason: "Odd page."})
			return true
		})
		w.run(loop.Completed)
		w.wantDid("click (1, 10)")
		contains(t, w.request(2).Body.Raw, "acknowledged_safety_checks")
	}
}

func TestSafetyCheckIsNeverAcknowledgedUnasked(t *testing.T) {
	for _, s := range openAIServices {
		w := s.world(t, click(1), fm.Call("seed", "{}").And(fm.Think("Hm."), click(2).Flagged("Odd page."), click(3)))
		contains(t, w.run(loop.Denied).Text, "Odd page.")
		w.run(loop.Completed)
		w.wantDid("click (1, 10)", "seed{}")
		contains(t, w.request(3).Told(), "seed is done", "click (2, 10): denied")

		blocked := s.world(t, click(2).Flagged("Odd page."))
		blocked.agent.Policy.Allow = []string{"seed"}
		blocked.run(loop.Completed)
		same(t, "whether a check was acknowledged", strings.Contains(w.request(3).Body.Raw+blocked.request(2).Body.Raw, "acknowledged"), false)
	}
}

func TestOddComputerCalls(t *testing.T) {
	call := func(id, rest string) fm.Reply {
		return fm.Raw(`{"type":"computer_call","id":"cu_` + id + `","call_id":"` + id + `"` + rest + `}`)
	}
	const at = `{"type":"click","button":"left","keys":null,"y":10,"x":`
	output := fm.Raw(`{"type":"computer_call_output","id":"cuo_d","call_id":"done","output":{"type":"computer_screenshot","image_url":"` + frame(display, 0).DataURL() + `"}}`)
	for _, s := range openAIServices[:2] {
		w := s.world(t,
			call("none", ""),
			call("single", `,"status":"in_progress","pending_safety_checks":[],"action":`+at+`1}`),
			call("done", `,"actions":[`+at+`2}]`).And(output, click(3)),
			call("typo", `,"actions":[`+at+`4},`+at+`"five"},`+at+`6}]`),
			fm.Look().And(fm.Raw(`{"type":"teleport_call","id":"t","call_id":"odd"}`), click(8)),
			call("half", `,"status":"incomplete","actions":[`+at+`7}]`),
		)
		w.run(loop.Incomplete)
		w.wantDid("click (1, 10)", "click (3, 10)", "click (4, 10)", "click (8, 10)")
		contains(t, w.request(5).Told(), "Action 2", "five")
		contains(t, w.request(6).Told(), "teleport_call")
	}
}

func TestHostedMCPApprovals(t *testing.T) {
	ask := func(id string) fm.Reply {
		return fm.Raw(`{"type":"mcp_approval_request","id":"` + id + `","server_label":"wiki","name":"edit","arguments":"{\"page\":\"` + id + `\"}"}`)
	}
	for _, s := range openAIServices[:2] {
		w := s.world(t, ask("yes").And(ask("no")), fm.Raw(`{"type":"mcp_call","id":"m","approval_request_id":"yes"}`).And(fm.Say("Edited.")))
		hosted := must(tools.Connect(t.Context(), map[string]tools.Server{"wiki": {URL: "https://wiki.test/mcp", Hosted: true}}, nil))
		w.agent.Tools = hosted.Tools
		w.approve(func(r loop.Approval) bool { return r.Kind == loop.MCPApproval && r.Input == `edit {"page":"yes"}` })
		same(t, "calls", w.run(loop.Completed).ToolCalls, 1)
		same(t, "the tool", fields(w.request(1), "tools.1"), `[{"require_approval":"always","server_label":"wiki","server_url":"https://wiki.test/mcp","type":"mcp"}]`)
		same(t, "the answers", w.request(2).Results, []fm.Result{{CallID: "yes"}, {CallID: "no", Failed: true, Text: "Not run: it was not approved. Not today."}})

		w.agent.Policy.Allow, w.talk = []string{"computer"}, nil
		w.run(loop.Completed)
		same(t, "the tools when it is excluded", w.request(3).Tools, []string{"computer", "give_up"})
	}
}

func TestNativeTools(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		dir := t.TempDir()
		create := fm.Raw(`{"type":"apply_patch_call","id":"ap","call_id":"p","operation":{"type":"create_file","path":"a.txt","diff":"+hello\n"}}`)
		want := `[["computer","shell","apply_patch","function","function"]]`
		if s.gemini() || s.chat() {
			create, want = fm.Call("apply_patch", `{"type":"create_file","path":"a.txt","diff":"+hello\n"}`), ""
		} else if s.claude() {
			create = fm.Call("str_replace_based_edit_tool", `{"command":"create","path":"`+dir+`/a.txt","file_text":"hello\n"}`)
			want = `"bash_20250124","text_editor_20250728"]]`
		}
		w := s.world(t, create.And(fm.Shell("cat a.txt"), fm.Shell("rm a.txt"), fm.Shell("cat a.txt")))
		w.agent.Tools = []loop.Tool{tools.Shell(tools.Process{Dir: dir}, "cat"), tools.ApplyPatch(dir), tools.Editor(dir)}
		w.run(loop.Completed)
		contains(t, fields(w.request(1), "tools.#.type"), want)
		contains(t, w.request(1).Instructions, dir, "new shell")
		w.wantStatuses(loop.CallOK, loop.CallOK, loop.CallDenied, loop.CallOK)
		same(t, "the denied call in words", eventsOf[loop.CallEnded](w)[2].Input, "rm a.txt")
		results := w.request(2).Results
		same(t, "results", []any{results[0].Failed, results[2].Failed, strings.TrimSpace(results[3].Text)}, []any{false, true, "hello"})
	})
}

func TestAzure(t *testing.T) {
	server := fm.New(t, fm.Turns())
	t.Setenv("AZURE_OPENAI_API_KEY", fm.Key+"\r\n")
	for _, path := range []string{"", "/", "/openai/v1/"} {
		t.Setenv("AZURE_OPENAI_ENDPOINT", server.AnthropicURL+path)
		newWorld(t, must(openai.New(openai.Options{Azure: true, Model: "my-deployment"}))).run(loop.Completed)
	}
	same(t, "the api-key header", server.Requests()[2].Header.Get("Api-Key"), fm.Key)
}
