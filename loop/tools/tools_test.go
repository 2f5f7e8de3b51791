package tools_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/anthropic"
	"github.com/pillion-dev/pillion/loop/chat"
	"github.com/pillion-dev/pillion/loop/gemini"
	"github.com/pillion-dev/pillion/loop/openai"
	"github.com/pillion-dev/pillion/loop/tools"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// call returns a tool's text, after "error: " and the error if there is one.
func call(t *testing.T, tool loop.Tool, input string) string {
	output, err := tool.Run(t.Context(), input)
	if err != nil {
		return strings.TrimSpace(fmt.Sprintf("error: %v\n%s", err, output.Text()))
	}
	return output.Text()
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.1000q", part, text)
		}
	}
}

// offer has every vendor's stand-in check the tools' names and schemas.
func offer(t *testing.T, all ...loop.Tool) {
	t.Helper()
	server := fakemodel.New(t, fakemodel.Turns())
	for _, model := range []loop.Model{
		must(openai.New(openai.Options{APIKey: fakemodel.Key, BaseURL: server.OpenAIURL})),
		must(anthropic.New(anthropic.Options{APIKey: fakemodel.Key, BaseURL: server.AnthropicURL})),
		must(gemini.New(gemini.Options{APIKey: fakemodel.Key, BaseURL: server.GoogleURL})),
		must(chat.New(chat.Options{Model: "any", APIKey: fakemodel.Key, BaseURL: server.OpenAIURL})),
	} {
		if _, err := must(loop.New(loop.Agent{Model: model, Tools: all}, loop.Env{})).Run(t.Context(), loop.Text("Go")); err != nil {
			t.Error(err)
		}
	}
}

// waitGone waits for a process to end. One that nobody has reaped yet counts as gone.
func waitGone(t *testing.T, pid string) {
	t.Helper()
	id := must(strconv.Atoi(strings.TrimSpace(pid)))
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
		if syscall.Kill(id, 0) != nil || strings.Contains(string(stat), ") Z") {
			return
		}
	}
	t.Errorf("process %d is still running", id)
}

func TestFunc(t *testing.T) {
	type line struct {
		SKU  string `json:"sku"`
		Note string `json:"note,omitempty"`
	}
	type order struct {
		Why   string `json:"why" jsonschema:"The reason."`
		ID    int64  `json:"id"`
		Lines []line `json:"lines,omitempty"`
		Rush  *bool  `json:"rush,omitempty"`
	}
	tool := tools.Func("order", "Places an order.", func(_ context.Context, o order) (order, error) {
		if o.ID < 0 {
			return o, errors.New("no such order")
		}
		return o, nil
	})
	offer(t, tool)
	contains(t, string(tool.StrictSchema), `"properties":{"why":{"type":"string","description":"The reason."},"id"`, `"required":["id","lines","rush","why"]`)
	equal(t, call(t, tool, `{"why":"a","id":9007199254740993,"lines":[{"sku":"m","note":null}],"rush":null}`), `{"why":"a","id":9007199254740993,"lines":[{"sku":"m"}]}`)
	equal(t, call(t, tool, `{"why":"a","id":-1}`), "error: no such order")
	contains(t, call(t, tool, `{"why":"a"}`), "error: the arguments do not fit", "id")
	contains(t, call(t, tool, `{"why":"a","id":"7"}`), "error: the arguments do not fit", "integer")

	shout := tools.Text("shout", "", func(_ context.Context, text string) (string, error) { return strings.ToUpper(text), nil })
	equal(t, call(t, shout, "not {json"), "NOT {JSON")
}

func TestStrictSchemas(t *testing.T) {
	for name, test := range map[string]struct {
		property string
		strict   bool
	}{
		"default":      {`{"type":"integer","default":5}`, true},
		"python":       {`{"anyOf":[{"type":"string"},{"type":"null"}],"default":null}`, true},
		"reference":    {`{"allOf":[{"$ref":"#/$defs/point"}]}`, true},
		"alternatives": {`{"oneOf":[{"type":"string","format":"uri"},{"type":"array","uniqueItems":true,"items":{"$ref":"#/$defs/point"}}]}`, true},
		"map":          {`{"type":"object","additionalProperties":{"type":"string"}}`, false},
		"free_object":  {`{"type":"object"}`, false},
		"anything":     {`{}`, false},
		"bare_array":   {`{"type":"array"}`, false},
		"recursive":    {`{"$ref":"#/$defs/tree"}`, false},
		"null_clears":  {`{"type":["string","null"]}`, false},
	} {
		schema := `{"type":"object","properties":{"p":` + test.property + `},"$defs":{
			"point":{"type":"object","properties":{"x":{"type":"number"}}},
			"tree":{"type":"object","properties":{"left":{"$ref":"#/$defs/tree"},"right":{"$ref":"#/$defs/tree"}}}}}`
		tool := must(tools.Command{Run: "cat", Schema: json.RawMessage(schema)}.Tool(name))
		offer(t, tool)
		if (tool.StrictSchema != nil) != test.strict {
			t.Errorf("the strict schema of %s is %s", name, tool.StrictSchema)
		}
		if test.strict {
			equal(t, call(t, tool, `{"p":null}`), "{}")
		} else if name == "null_clears" {
			equal(t, call(t, tool, `{"p":null}`), `{"p":null}`)
		}
	}
}

func TestSchemasThatVendorsRefuseAreMended(t *testing.T) {
	for properties, arguments := range map[string]string{
		`"p":{"type":["array","null"]}`:                                              `{"p":[1]}`,
		`"p":{"type":"array","items":{}}`:                                            `{"p":[1]}`,
		`"p":{"type":"object","additionalProperties":{"type":"array","items":true}}`: `{"p":{"a":[1]}}`,
		`"p":{"type":"array","items":[{"type":"string"},{"type":"array"}]}`:          `{"p":["a",[]]}`,
		`"p":{"type":"array","prefixItems":[{"type":"number"}],"items":false}`:       `{"p":[1]}`,
		`"p":{"type":"string","maxLength":9007199254740991}`:                         `{"p":"a"}`,
		`"p":{"type":"number","minimum":0,"exclusiveMinimum":true,"required":true}`:  `{"p":1}`,
		`"maxLength":{"type":"object","default":{"required":true}}`:                  `{"maxLength":{}}`,
	} {
		tool := must(tools.Command{Run: "cat", Schema: json.RawMessage(`{"properties":{` + properties + `}}`)}.Tool("t"))
		offer(t, tool)
		equal(t, call(t, tool, arguments), arguments)
	}

	positive := must(tools.Command{Run: "cat", Schema: json.RawMessage(`{"properties":{"p":{"minimum":0,"exclusiveMinimum":true}}}`)}.Tool("t"))
	contains(t, call(t, positive, `{"p":0}`), "error: the arguments do not fit")
}

func TestArgumentNamesThatClaudeRefusesAreChanged(t *testing.T) {
	const text = `{"type":"string"}`
	schema := `{"properties":{"$filter":` + text + `,"filter":` + text + `,"ids[]":` + text + `},"required":["$filter"]}`
	tool := must(tools.Command{Run: "cat", Schema: json.RawMessage(schema)}.Tool("t"))
	offer(t, tool)
	contains(t, string(tool.Schema), `"required":["filter_2"]`)
	equal(t, call(t, tool, `{"filter_2":"a","filter":null,"ids":"c"}`), `{"$filter":"a","ids[]":"c"}`)
}

func TestCommand(t *testing.T) {
	dir := t.TempDir()
	schema := json.RawMessage(`{"properties":{"user-name":{"type":"string"},"count":{"type":"integer","maximum":9}},"required":["user-name"]}`)
	greet := must(tools.Command{Run: `echo "$ARG_USER_NAME/$ARG_COUNT"; cat; ls`, Schema: schema, Process: tools.Process{Dir: dir}}.Tool("greet"))
	equal(t, call(t, greet, `{"user-name":"$(touch x); a","count":2}`), "$(touch x); a/2\n"+`{"count":2,"user-name":"$(touch x); a"}`)
	contains(t, call(t, greet, `{"user-name":"a","count":10}`), "error: the arguments do not fit")

	equal(t, call(t, must(tools.Command{Run: "tr a-z A-Z", FreeText: true}.Tool("up")), "select 1"), "SELECT 1")
	equal(t, call(t, must(tools.Command{Run: "echo oops >&2; exit 3"}.Tool("bad")), "{}"), "error: the command failed\noops\n[exit code 3]")
	equal(t, must(tools.Command{Run: "true", NeedsApproval: true}.Tool("wipe")).NeedsApproval("{}"), true)

	for want, command := range map[string]tools.Command{
		"nothing to run":       {},
		"must be one object":   {Run: "true", Schema: json.RawMessage(`{"type":"string"}`)},
		"not a JSON Schema":    {Run: "true", Schema: json.RawMessage(`{"required":5}`)},
		"cannot be used":       {Run: "true", Schema: json.RawMessage(`{"properties":{"a":{"$ref":"#/nowhere"}}}`)},
		"cannot have a schema": {Run: "true", FreeText: true, Schema: schema},
	} {
		_, err := command.Tool("x")
		contains(t, fmt.Sprint(err), want)
	}
}

func TestShellEnvironment(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-hidden")
	t.Setenv("SHOP_LOGIN", "also-hidden")
	env := call(t, tools.Shell(tools.Process{Env: map[string]string{"STAGE": "test"}}), `{"commands":["env"]}`)
	contains(t, env, "STAGE=test", "PATH=")
	equal(t, strings.Contains(env, "hidden"), false)
}

func TestShellLimits(t *testing.T) {
	shell := tools.Shell(tools.Process{Dir: t.TempDir()})
	run := func(input string) []loop.CommandOutput { return must(shell.Run(t.Context(), input)).Commands }

	got := run(`{"commands":["echo a; exit 2","yes | head -c 5000000; echo last"],"max_output_length":9,"timeout_ms":null}`)
	equal(t, got[0], loop.CommandOutput{Stdout: "a\n", ExitCode: 2})
	contains(t, got[1].Stdout, "last\n", "5000005 bytes")
	equal(t, len(got[1].Stdout) < 400<<10, true)

	got = run(`{"commands":["sleep 600","echo never"],"timeout_ms":50}`)
	equal(t, fmt.Sprint(got), fmt.Sprint([]loop.CommandOutput{{TimedOut: true}}))
	equal(t, run(`{"commands":["kill -9 $$"]}`)[0].ExitCode, 137)
	waitGone(t, run(`{"commands":["sleep 600 & echo $!"]}`)[0].Stdout)

	equal(t, call(t, shell, `{"restart":true}`), "The shell was restarted.")
	contains(t, call(t, shell, `{"commands":"ls"}`), "error: the arguments do not fit")
}

func TestShellAllowList(t *testing.T) {
	needs := func(tool loop.Tool, lines ...string) bool {
		return tool.NeedsApproval(string(must(json.Marshal(map[string]any{"commands": lines}))))
	}
	shell := tools.Shell(tools.Process{}, "ls", "git status", "")
	for _, line := range []string{"ls", " ls  -l 'a b' *.go", "git status -s"} {
		equal(t, needs(shell, line), false)
	}
	for _, line := range []string{
		"lsof", "git push", "git", "ls; rm x", "ls && rm x", "ls | sh", "ls > x", "ls $(rm x)", "ls `rm x`", "ls\nrm x", "PATH=. ls", "ls\u00a0/../x", "",
	} {
		if !needs(shell, "ls", line) {
			t.Errorf("%q needs no approval", line)
		}
	}
	equal(t, needs(tools.Shell(tools.Process{}), "ls"), true)
	equal(t, needs(tools.Shell(tools.Process{}, "*"), "ls | wc"), false)
}
