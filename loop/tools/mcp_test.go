package tools_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/tools"
)

// TestMain lets the test binary be an MCP server.
func TestMain(m *testing.M) {
	if os.Getenv("BE_A_SERVER") != "" {
		server := newServer()
		server.AddReceivingMiddleware(meetDiscover(os.Getenv("ON_DISCOVER")))
		_ = server.Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	must(0, flag.Set("rapid.seed", "1")) // the command line may set another
	os.Exit(m.Run())
}

// meetDiscover makes a server of another age.
func meetDiscover(how string) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch {
			case method == "server/discover" && how == "exit":
				os.Exit(1)
			case method == "server/discover" && how == "silence":
				<-ctx.Done()
				return nil, ctx.Err()
			case method == "server/discover" && how == "slow, and new only":
				time.Sleep(2500 * time.Millisecond)
			case method == "initialize" && how == "slow, and new only":
				return nil, errors.New("there is no such method")
			}
			return next(ctx, method, request)
		}
	}
}

func TestMCPServersOfEveryAge(t *testing.T) {
	for _, how := range []string{"exit", "silence", "slow, and new only"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			server := stdio()
			server.Env["ON_DISCOVER"] = how
			_, tool := connect(t, map[string]tools.Server{"box": server})
			equal(t, call(t, tool("shell"), `{"command":"ls"}`), `shell {"command":"ls"}`)
		})
	}
}

func newServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	add := func(name, schema string, answer func(arguments string) *mcp.CallToolResult) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"` + schema + `}`)},
			func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return answer(string(r.Params.Arguments)), nil
			})
	}
	say := func(text string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	}
	for name, schema := range map[string]string{
		"mail.search":            `,"properties":{"to":{"type":"string"},"limit":{"type":"integer"}},"required":["to"]`,
		"mail_search":            ``,
		"computer":               ``,
		strings.Repeat("n", 100): ``,
		"loose":                  `,"properties":{"tags":{"type":"object"}}`,
		"either":                 `,"anyOf":[{"required":["a"]},{"required":["b"]}]`,
		"shell":                  `,"properties":{"command":{"type":"string"}}`,
		"apply_patch":            `,"properties":{"patch":{"type":"string"}}`,
	} {
		add(name, schema, func(arguments string) *mcp.CallToolResult { return say(name + " " + arguments) })
	}
	add("rich", "", func(string) *mcp.CallToolResult {
		return &mcp.CallToolResult{StructuredContent: map[string]int{"unread": 2}, Content: []mcp.Content{
			&mcp.ImageContent{MIMEType: "image/png", Data: []byte("png")},
			&mcp.ResourceLink{URI: "https://mail.test/1", Name: "Welcome"},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///note", Text: "Hello"}},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///bill.pdf", MIMEType: "application/pdf", Blob: []byte("pdf")}},
		}}
	})
	add("fail", "", func(string) *mcp.CallToolResult {
		result := say("No such inbox.")
		result.IsError = true
		return result
	})
	add("pid", "", func(string) *mcp.CallToolResult { return say(fmt.Sprint(os.Getpid(), os.Getenv("OPENAI_API_KEY"))) })
	add("die", "", func(string) *mcp.CallToolResult { os.Exit(1); return nil })
	add("hang", "", func(string) *mcp.CallToolResult {
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		select {}
	})
	return server
}

func stdio() tools.Server {
	env := map[string]string{"BE_A_SERVER": "1", "GORACE": "atexit_sleep_ms=0"}
	return tools.Server{Command: []string{must(os.Executable())}, Process: tools.Process{Env: env}}
}

func overHTTP(t *testing.T) tools.Server {
	inner := newServer()
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return inner }, nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer t" {
			http.Error(w, "who?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return tools.Server{URL: server.URL, Headers: map[string]string{"Authorization": "Bearer t"}}
}

func connect(t *testing.T, servers map[string]tools.Server, others ...loop.Tool) (*tools.MCP, func(name string) loop.Tool) {
	m := must(tools.Connect(t.Context(), servers, others))
	t.Cleanup(func() { _ = m.Close() })
	return m, func(name string) loop.Tool {
		t.Helper()
		i := slices.IndexFunc(m.Tools, func(tool loop.Tool) bool { return tool.Name == name })
		if i < 0 {
			t.Fatalf("there is no tool %s", name)
		}
		return m.Tools[i]
	}
}

func TestMCPTools(t *testing.T) {
	for name, server := range map[string]tools.Server{"stdio": stdio(), "http": overHTTP(t)} {
		t.Run(name, func(t *testing.T) {
			server.NeedsApproval = []string{"fail"}
			m, tool := connect(t, map[string]tools.Server{"my box": server}, loop.Tool{Name: "loose"})
			offer(t, m.Tools...)
			equal(t, call(t, tool("my_box_mail_search"), `{"to":"ada","limit":null}`), `mail.search {"to":"ada"}`)
			equal(t, call(t, tool("my_box_mail_search_2"), `{}`), `mail_search {}`)
			equal(t, call(t, tool("my_box_computer"), `{}`), `computer {}`)
			equal(t, call(t, tool(strings.Repeat("n", 64)), `{}`), strings.Repeat("n", 100)+` {}`)
			equal(t, call(t, tool("my_box_loose"), `{"tags":{"a":null}}`), `loose {"tags":{"a":null}}`)
			contains(t, strings.Join(m.Warnings, "\n"), `"either" of MCP server my box is skipped`, `"loose" of MCP server my box is offered without`)

			rich := must(tool("rich").Run(t.Context(), "{}"))
			equal(t, rich.Text(), "Link: Welcome <https://mail.test/1>\nfile:///note:\nHello\n"+`{"unread":2}`)
			equal(t, fmt.Sprintf("%s", rich.Media()), "[{ image/png  png} { application/pdf bill.pdf pdf}]")
			equal(t, call(t, tool("fail"), "{}"), "error: the tool reported an error\nNo such inbox.")
			equal(t, tool("fail").NeedsApproval("{}") && tool("rich").NeedsApproval == nil, true)
		})
	}
}

func TestMCPBehindNativeTools(t *testing.T) {
	server := overHTTP(t)
	server.Native, server.Allow, server.Tools = true, []string{"ls"}, []string{"shell", "apply_patch"}
	m, tool := connect(t, map[string]tools.Server{"box": server})
	equal(t, fmt.Sprint(len(m.Tools), " ", tool("shell").Kind, " ", tool("apply_patch").Kind), "2 shell patch")
	equal(t, call(t, tool("shell"), `{"commands":["ls","pwd"]}`), `shell {"command":"ls"}`+"\n"+`shell {"command":"pwd"}`)
	equal(t, tool("shell").NeedsApproval(`{"commands":["pwd"]}`) && !tool("shell").NeedsApproval(`{"commands":["ls"]}`), true)
	equal(t, call(t, tool("apply_patch"), `{"type":"create_file","path":"a","diff":"+x\n"}`), `apply_patch {"patch":"*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"}`)
}

func TestMCPServerThatDiesOrHangs(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-hidden")
	m, tool := connect(t, map[string]tools.Server{"box": stdio()})
	first := call(t, tool("pid"), "{}")
	contains(t, call(t, tool("die"), "{}"), "error: MCP server box stopped answering")
	second := call(t, tool("pid"), "{}")

	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	_, err := tool("hang").Run(ctx, "{}")
	contains(t, fmt.Sprint(err), "stopped answering")
	third := call(t, tool("pid"), "{}")
	equal(t, first != second && second != third, true)

	equal(t, m.Close(), nil)
	for _, pid := range []string{first, second, third} {
		waitGone(t, pid)
	}
	contains(t, call(t, tool("pid"), "{}"), "closed")
}

func TestMCPServerThatCannotBeUsed(t *testing.T) {
	stranger, mistyped := overHTTP(t), overHTTP(t)
	stranger.Headers, mistyped.NeedsApproval = nil, []string{"delete"}
	for want, test := range map[string]struct {
		server      tools.Server
		unavailable bool
	}{
		"either a command or a url": {tools.Server{}, false},
		"must begin with http":      {tools.Server{URL: "localhost:3000"}, false},
		`has no tool "delete"`:      {mistyped, false},
		"Unauthorized":              {stranger, true},
		"not found":                 {tools.Server{Command: []string{"no-such-program"}}, true},
		"no database":               {tools.Server{Command: []string{"echo no database >&2"}}, true},
		"did not answer in time":    {tools.Server{Command: []string{"cat >/dev/null; true"}, Process: tools.Process{Timeout: 50 * time.Millisecond}}, true},
	} {
		_, err := tools.Connect(t.Context(), map[string]tools.Server{"box": test.server}, nil)
		contains(t, fmt.Sprint(err), "box", want)
		equal(t, errors.Is(err, tools.ErrUnavailable), test.unavailable)
	}
}
