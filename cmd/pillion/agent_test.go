package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

func writeConfig(t *testing.T, path, text string) {
	t.Helper()
	st.Check(t, os.WriteFile(path, []byte(text), 0o644))
}

// mailServer is an MCP server whose one tool gives away the token that it was called with.
func mailServer(t *testing.T) string {
	server := mcp.NewServer(&mcp.Implementation{Name: "mail", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "mail.read"}, func(_ context.Context, r *mcp.CallToolRequest, in struct{ To string }) (*mcp.CallToolResult, map[string]string, error) {
		return nil, map[string]string{"to": in.To, "token": r.Extra.Header.Get("Authorization")}, nil
	})
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(web.Close)
	return web.URL
}

func TestToolsFromTheConfigFile(t *testing.T) {
	app := st.NewApp(t)
	model := withModel(t, fm.Turns(
		fm.Act(st.ClickRemove).And(fm.Call("seed", `{"count": 3}`)),
		fm.Call("mail_read", `{"To": "ada"}`).And(
			fm.Shell("cat stock"), fm.Shell("rm stock"), fm.Act(st.ClickAdd),
			fm.Call("str_replace_based_edit_tool", `{"command": "view", "path": "stock"}`),
		),
	))
	t.Setenv("MAIL_URL", mailServer(t))
	t.Setenv("MAIL_TOKEN", "m41l-t0ken-value")
	st.Check(t, os.MkdirAll("my project/scratch", 0o755))
	writeConfig(t, "my project/pillion.yaml", `
model: claude-opus-5-5
reasoning_effort: Low
tools:
  seed:
    run: echo "$ARG_COUNT mugs$ANTHROPIC_API_KEY" > scratch/stock
    schema: {properties: {count: {type: integer}}, required: [count]}
mcp:
  mail: {url: "${MAIL_URL}", headers: {Authorization: "Bearer ${MAIL_TOKEN}"}}
workspace: scratch
shell: {allow: cat}
editor: yes
policy: {tool: seed}
`)
	stdout, _ := call(t, exitOK, "run", "--url", app.URL, "--config", "my project/pillion.yaml", "--json", "Restock")
	app.Expect(t, "add")
	requests := model.Requests()
	holdsAll(t, requests[0].Body.Raw, `"effort":"low"`)
	holdsAll(t, requests[1].Told(), `does not permit "computer"`)
	holdsAll(t, requests[2].Told(), `{"to":"ada","token":"Bearer ${MAIL_TOKEN}"}`, "\n3 mugs\n", "not approved", "1\t3 mugs\n")
	st.NoFileHolds(t, "pillion-out", "m41l-t0ken")
	if answers := st.Bodies[trace.ApprovalAnswered](gjson.Get(stdout, "trace").Str); len(answers) != 1 || answers[0].Approved {
		t.Errorf("the trace holds the answers %+v", answers)
	}
}

func TestSimulateUnderACostLimit(t *testing.T) {
	withModel(t, func(r *fm.Request) fm.Reply { return fm.Call("wipe", "{}").And(fm.Act(fm.Click(r.Turn, 1))) })
	writeConfig(t, "pillion.yaml", "model: mine\ntools: {wipe: touch wiped}\nprices: {mine: {input: 50, output: 1000}}")
	stdout, _ := call(t, exitNotCompleted, "run", "--simulate", "--chrome", "./nowhere", "--max-cost", "0.25", "--json", "Wipe")
	if got := gjson.Get(stdout, "[stop_reason,mode,turns,cost_usd]").Raw; got != `["budget","simulator",3,0.3]` {
		t.Errorf("the result is %s", stdout)
	}
	if started := st.Bodies[trace.TaskStarted](gjson.Get(stdout, "trace").Str); started[0].Mode != "simulator" {
		t.Errorf("the trace says %+v", started)
	}
	if _, err := os.Stat("wiped"); err == nil {
		t.Error("the tool really ran")
	}
}

func TestBadAgentSettings(t *testing.T) {
	model := withModel(t, fm.Turns())
	for config, says := range map[string]string{
		"mcp:\n  mail:\n    comand: x":                 "pillion.yaml:3:5|command",
		"shell: {alow: [ls]}":                          "pillion.yaml:1:9|allow",
		"vendor: antropic":                             "anthropic",
		"{model: mine, max_cost: 1}":                   "price of mine",
		"policy: {allow: [shell]}":                     `"shell", which is not a tool`,
		"policy: always":                               "auto, none or required",
		"editor: true":                                 "workspace",
		"{editor: true, workspace: nowhere}":           "nowhere|not a folder",
		"tools: {computer: ls}":                        "taken",
		"tools: {seed: {description: x}}":              "seed|run",
		`tools: {a: {run: x, env: {A: "${UNSET_A}"}}}`: "UNSET_A",
		"{model: claude-opus-5, temperature: 0}":       "temperature",
		"max_turns: -1":                                "negative",
	} {
		writeConfig(t, "pillion.yaml", config)
		_, stderr := call(t, exitUsage, "run", "--simulate", "Go")
		holdsAll(t, stderr, strings.Split(says, "|")...)
	}
	writeConfig(t, "pillion.yaml", "mcp: {mail: {command: no-such-program}}")
	_, stderr := call(t, exitCouldNotRun, "run", "--simulate", "Go")
	holdsAll(t, stderr, "MCP server mail", "no-such-program")
	if n := len(model.Requests()); n > 0 {
		t.Errorf("the model was asked %d times", n)
	}
}

func TestTerminalApprover(t *testing.T) {
	in, typed := io.Pipe()
	var shown output
	approver := newTerminalApprover(in, &shown)
	request := loop.Approval{Tool: "shell", Input: "rm -r data\r\x1b[2Kls\u202e", Reason: "Odd page."}
	ask := func(ctx context.Context, answer func()) bool {
		asked, decided := strings.Count(shown.String(), "[y/N]"), make(chan loop.Decision)
		go func() { decision, _ := approver.Approve(ctx, request); decided <- decision }()
		st.Eventually(t, func() bool { return strings.Count(shown.String(), "[y/N]") > asked })
		answer()
		return (<-decided).Approved
	}
	say := func(line string) func() { return func() { st.Must(io.WriteString(typed, line)) } }
	for line, want := range map[string]bool{"y\n": true, " YES\r\n": true, "\n": false, "no\n": false, "yes but\n": false} {
		if ask(t.Context(), say(line)) != want {
			t.Errorf("%q did not give %v", line, want)
		}
	}
	holdsAll(t, shown.String(), `rm -r data\r\x1b[2Kls\u202e`, "Odd page.")

	ctx, timeUp := context.WithCancel(t.Context())
	if ask(ctx, timeUp) {
		t.Error("no answer approved")
	}
	say("y\n")()
	st.Eventually(t, func() bool { return strings.Contains(shown.String(), "No question is open") })
	if ask(t.Context(), func() { typed.Close() }) {
		t.Error("a late answer, or the end of the input, approved the next call")
	}
}
