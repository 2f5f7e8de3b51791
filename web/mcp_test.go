package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

type bearer struct{}

func (bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+token)
	return http.DefaultTransport.RoundTrip(r)
}

// An agent is an MCP client that keeps to the session that it opened last.
type agent struct {
	t       *testing.T
	client  *mcp.ClientSession
	session string
	// last is the whole of the last answer.
	last *mcp.CallToolResult
}

func (r *rig) agent(t *testing.T, protocol string, options *mcp.ClientOptions) *agent {
	transport := &mcp.StreamableClientTransport{Endpoint: r.url + "/mcp", HTTPClient: &http.Client{Transport: bearer{}}}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
	connected := st.Must(client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol}))
	t.Cleanup(func() { _ = connected.Close() })
	return &agent{t: t, client: connected}
}

const passes, fails = false, true

// call returns the answer's text, which must hold all of says.
func (a *agent) call(isError bool, tool string, arguments object, says ...string) string {
	a.t.Helper()
	arguments["session"] = a.session
	a.last = st.Must(a.client.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments}))
	text := a.last.Content[0].(*mcp.TextContent).Text
	if a.last.IsError != isError || slices.ContainsFunc(says, func(part string) bool { return !strings.Contains(text, part) }) {
		a.t.Fatalf("%s %v: want %q, got (error %v):\n%s", tool, arguments, says, a.last.IsError, text)
	}
	if match := regexp.MustCompile(`^session: (\S+)`).FindStringSubmatch(text); match != nil {
		a.session = match[1]
	}
	return text
}

func (a *agent) picture() *mcp.ImageContent {
	picture, _ := a.last.Content[len(a.last.Content)-1].(*mcp.ImageContent)
	return picture
}

func serveApp(t *testing.T, pages map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, ok := pages[r.URL.Path]; ok {
			w.Header().Set("Content-Type", map[bool]string{false: "text/html", true: "application/json"}[strings.HasPrefix(page, "{")])
			fmt.Fprint(w, page)
		} else {
			http.Error(w, "no such thing", http.StatusNotFound)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestMCP(t *testing.T) {
	r := newRig(t, fakemodel.Turns(fakemodel.Act(st.ClickAdd), fakemodel.Say("Added.")))
	a := r.agent(t, "", nil)
	a.call(fails, "screenshot", object{}, "call open")
	a.call(fails, "open", object{"url": "file:///"}, "only http")
	a.call(passes, "open", object{"url": r.app.URL}, `"Test app"`, `button "Add" [e`)
	if a.picture() != nil {
		t.Error("a picture came unasked")
	}
	a.call(passes, "act", object{"actions": []any{st.ClickRemove}}, "sent: #", "POST /say → 200")
	if a.picture().MIMEType != "image/png" {
		t.Error("the picture is no PNG")
	}
	a.call(fails, "act", object{"actions": []any{fakemodel.Click(9000, 1)}}, "9000")
	a.call(fails, "click", object{"text": "Buy"}, "Red mug")
	a.call(fails, "click", object{"text": "Sign"}, `The nearest is button "Sign in"`)
	a.call(passes, "click", object{"text": "Export"}, `downloaded: "report.html"`)
	a.call(passes, "click", object{"text": "Buy", "in": "Red mug"})
	a.call(fails, "fill", object{"text": "Add", "value": "x"}, `the field "Add" is not`)
	a.call(passes, "fill", object{"text": "Name", "value": "${HOME} ${"}, `~`, `textbox "Name" = "${HOME} ${"`)
	a.call(passes, "fill", object{"text": "Name", "value": ""})
	a.call(passes, "fill", object{"text": "Name", "value": "${PASSWORD}"}, `= "${PASSWORD}"`)
	a.call(passes, "fill", object{"text": "Password", "value": "pw", "enter": true}, "POST /login → 401")
	a.call(passes, "run_task", object{"task": "Add one"}, "answer: Added.")
	a.call(passes, "save_test", object{}, "# Left out", "a call of act", "secrets: [PASSWORD]", "- click: {text: Buy, in: Red mug}", "- do: Add one")
	a.call(passes, "close", object{}, "Closed")
	a.call(fails, "screenshot", object{}, "over")
	r.app.Expect(t, "remove", "red", st.Password+":pw", "add")
	if listed := r.expect(200, "GET", "/v1/sessions", nil).Get("sessions.0"); listed.Get("id").Str != a.session || listed.Get("source").Str != "mcp" {
		t.Errorf("listed as %s", listed)
	}
	for tool, err := range a.client.Tools(t.Context(), nil) {
		st.Check(t, err)
		if tool.Name == "run_tests" {
			t.Error("a client over HTTP may run this machine's files")
		}
	}
}

func TestMCPStepsRefsAndFaults(t *testing.T) {
	app := serveApp(t, map[string]string{"/echo": "", "/graphql": `{"errors": [{"message": "Sold out"}]}`, "/": `<title>Stock</title><h1>Stock</h1><p>` + strings.Repeat("Counted by hand. ", 20) + `
		<table><tr><th>Item<th>Count<th>
		<tr><td>Blue mug<td><input aria-label=Count><td><button onclick="this.closest('tr').remove()">Remove</button>
		<tr><td>Red cup<td><input aria-label=Count><td><button onclick="this.closest('tr').remove()">Remove</button></table>
		<button onclick="console.log('syncing'); console.error('no luck'); fetch('/sync', {method: 'POST', body: 'a=1'})">Sync</button>
		<button onclick="new Image().src = '/mug.png';
			fetch('/graphql', {method: 'POST', body: JSON.stringify({query: 'mutation Order { order }'})})">Order</button>
		<button onclick="null.x">Crash</button>`})
	a := newRig(t, fakemodel.Turns()).agent(t, "", nil)
	a.call(passes, "open", object{"url": app}, `columns "Item" | "Count"`, `button "Remove" [e4]`)
	a.call(fails, "steps", object{"steps": "- click: Sync\n- clik: Sync"}, `unknown step "clik"`)
	text := a.call(passes, "steps", object{"steps": "- fill: '7'\n  into: {ref: e1}\n- click: {ref: e4}\n- expect: {no_text: Red cup}"},
		"✓ 3 passed", "Changes:", `+ row "Blue mug" | "7"`, `- row "Red cup"`)
	if strings.Contains(text, "ync") {
		t.Errorf("the answer repeats the page, or the first list was run:\n%s", text)
	}
	a.call(fails, "steps", object{"steps": "click: {ref: e4}"}, "e4 is no longer on the page")
	a.call(fails, "click", object{"ref": "e99"}, `no outline of this session has the reference "e99"`)
	a.call(fails, "steps", object{"steps": `[{"expect": "Stock"}, {"expect": "Green bowl", "timeout": "50ms"}, {"click": "Sync"}]`}, "✗ step 2 of 3", "unchanged")

	text = a.call(passes, "steps", object{"steps": "- click: Sync", "screenshot": true}, "POST /sync → 404", `console error: "no luck"`)
	id := st.Must(strconv.Atoi(regexp.MustCompile(`failed: #(\d+)`).FindStringSubmatch(text)[1]))
	a.call(passes, "logs", object{}, "GET / → 200", `log: "syncing"`)
	a.call(passes, "logs", object{"request": id}, "a=1", "no such thing")
	a.call(passes, "steps", object{"steps": "- http: POST /echo\n  json: {ref: e1}"})
	a.call(passes, "click", object{"text": "Order"},
		"GET /mug.png → 404", `POST /graphql Order → 200, saying "Sold out"`)
	a.call(fails, "steps", object{"steps": "- click: Crash"}, "did not catch", "uncaught: ")
	a.call(passes, "open", object{"url": app + "/gone"}, "GET /gone → 404", "no such thing")
	a.call(passes, "save_test", object{}, "url: "+app, "into: {text: Count, in: Blue mug}", "- click: {text: Remove, in: Red cup}", "json: {ref: e1}")
}

func TestMCPAnswersStaySmall(t *testing.T) {
	app := serveApp(t, map[string]string{"/": `<canvas width=1280 height=800 style="position:fixed;inset:0"></canvas><script>
		const pen = document.querySelector("canvas").getContext("2d"), noise = pen.createImageData(1280, 800);
		noise.data.forEach((_, i) => noise.data[i] = i % 4 == 3 ? 255 : Math.random() * 256);
		pen.putImageData(noise, 0, 0);
		for (let i = 1; i <= 3000; i++) document.write("<p>Entry " + i)</script>`})
	a := newRig(t, fakemodel.Turns()).agent(t, "", nil)
	a.call(passes, "open", object{"url": app, "screenshot": true}, "of 3001: call outline with from: ")
	size, format, err := image.DecodeConfig(bytes.NewReader(a.picture().Data))
	display := regexp.MustCompile(`display: (\S+)`).FindStringSubmatch(a.last.Content[0].(*mcp.TextContent).Text)[1]
	if sent := len(st.Must(json.Marshal(a.last))); err != nil || format != "jpeg" || fmt.Sprint(size.Width, "x", size.Height) != display || sent > 1<<20 {
		t.Errorf("an answer of %d bytes has a %s that is %d wide (%v)", sent, format, size.Width, err)
	}
	a.call(passes, "outline", object{"from": 2900}, `"Entry 3000"`)
	if text := a.call(passes, "outline", object{"find": "entry 2999"}); text != `"Entry 2999"` {
		t.Errorf("find gave %q", text)
	}
}

func TestMCPTaskReportsProgressAndCanBeStopped(t *testing.T) {
	asked, left := make(chan struct{}, 3), make(chan struct{}, 3)
	r := newRig(t, func(request *fakemodel.Request) fakemodel.Reply {
		asked <- struct{}{}
		<-request.Done
		left <- struct{}{}
		return fakemodel.Say("Too late.")
	})
	await := func(what string, happened <-chan struct{}) {
		t.Helper()
		select {
		case <-happened:
		case <-time.After(st.Timeout):
			t.Fatal("waiting for " + what)
		}
	}
	progress := make(chan struct{}, 100)
	a := r.agent(t, "2025-11-25", &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { progress <- struct{}{} },
	})
	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	params := &mcp.CallToolParams{Name: "run_task", Arguments: object{"task": "Wait"}, Meta: mcp.Meta{"progressToken": "p"}}
	calls.Go(func() { _, _ = a.client.CallTool(ctx, params) })
	await("the task", asked)
	await("progress", progress)
	giveUp()
	await("the task to stop", left)

	// A notification alone, and then a disconnect alone.
	connected, disconnect := context.WithCancel(t.Context())
	defer disconnect()
	post := func(client, message string) {
		request := st.Must(http.NewRequestWithContext(connected, http.MethodPost, r.url+"/mcp", strings.NewReader(`{"jsonrpc":"2.0",`+message+`}`)))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Session-Id": {client}}
		if response, err := (bearer{}).RoundTrip(request); err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
		}
	}
	for _, client := range []string{"ada", "grace"} {
		calls.Go(func() {
			post(client, `"id":7,"method":"tools/call","params":{"name":"run_task","arguments":{"task":"Wait"}}`)
		})
		await("a task", asked)
	}
	post("ada", `"method":"notifications/cancelled","params":{"requestId":7}`)
	await("the cancelled task to stop", left)
	if running := r.expect(200, "GET", "/v1/sessions", nil).Get(`sessions.#(status=="running")#`); len(running.Array()) == 0 {
		t.Error("the other client's task was stopped too")
	}
	disconnect()
	await("the abandoned task to stop", left)
}
