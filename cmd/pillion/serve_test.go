package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

// request calls the API of a process, and returns the answer's status and body.
func request(t testing.TB, p *process, method, path, body string) (int, []byte) {
	t.Helper()
	url, token := p.link(t)
	r := st.Must(http.NewRequest(method, url+path, strings.NewReader(body)))
	r.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(r)
	st.Check(t, err)
	defer response.Body.Close()
	return response.StatusCode, st.Must(io.ReadAll(response.Body))
}

func get(t testing.TB, p *process, path string) gjson.Result {
	t.Helper()
	_, body := request(t, p, "GET", path, "")
	return gjson.ParseBytes(body)
}

func openSession(t testing.TB, p *process, body string) (path string) {
	t.Helper()
	status, answer := request(t, p, "POST", "/v1/sessions", body)
	if status != http.StatusCreated {
		t.Fatalf("%d: %s", status, answer)
	}
	return "/v1/sessions/" + gjson.GetBytes(answer, "id").Str
}

func TestTracesOutliveTheServerAndOpenFromAZip(t *testing.T) {
	inScratch(t)
	ofARun := string(st.Must(os.ReadFile(filepath.Join(sampleTrace, "events.jsonl"))))
	ofAClient := strings.Replace(ofARun, `"source":"run"`, `"source":"api"`, 1)
	st.Check(t, os.MkdirAll("pillion-out/old", 0o755))
	st.Check(t, os.WriteFile("pillion-out/old/events.jsonl", []byte(ofAClient), 0o644))
	serve := []string{"serve", "--addr", "127.0.0.1:0", "--url", st.NewApp(t).URL}
	first := spawn(t, append(serve, "--keep-for", "0")...)
	path := openSession(t, first, "{}")
	request(t, first, "POST", path+"/actions", `{"actions": [{"type": "click", "x": 100, "y": 25}]}`)
	events := strings.TrimSuffix(get(t, first, path+"/events").Get("events").Raw, "]")
	if total := get(t, first, "/v1/sessions").Get("total").Int(); total != 2 {
		t.Errorf("with pruning off there are %d sessions", total)
	}
	_ = first.stop(os.Kill)

	second := spawn(t, append(serve, "--keep-for", "1d")...)
	if got := get(t, second, path+"/events").Get("events").Raw; !strings.HasPrefix(got, events) || get(t, second, path).Get("status").Str != "interrupted" {
		t.Errorf("after a kill: %s", get(t, second, path))
	}
	st.Eventually(t, func() bool { return get(t, second, "/v1/sessions").Get("total").Int() == 1 })

	_, zip := request(t, second, "GET", path+"/trace.zip", "")
	st.Check(t, os.WriteFile("trace.zip", zip, 0o644))
	viewer := spawn(t, "view", "--addr", "127.0.0.1:0", "trace.zip")
	if status, _ := request(t, viewer, "GET", path+"/images/"+get(t, viewer, path).Get("image").Str, ""); status != http.StatusOK {
		t.Errorf("the zip's screenshot: %d", status)
	}
	for _, p := range []*process{second, viewer} {
		if code := p.stop(os.Interrupt); code != exitOK {
			t.Errorf("%q: %v", p.Args[1], code)
		}
	}
}

var sampleTrace = st.Must(filepath.Abs("../../internal/trace/testdata/v1"))

func TestViewSaysWhyThereIsNothingToShow(t *testing.T) {
	inScratch(t)
	st.Check(t, os.MkdirAll("newer/one", 0o755))
	st.Check(t, os.WriteFile("newer/one/events.jsonl", []byte(`{"seq":1,"type":"session_started","id":"x","version":99}`+"\n"), 0o644))
	st.Check(t, os.WriteFile("notes.txt", nil, 0o644))
	for path, says := range map[string]string{"missing": "no such file", ".": "holds no trace", "newer": "version 99", "notes.txt": "not a valid zip"} {
		_, stderr := call(t, exitUsage, "view", path)
		holdsAll(t, stderr, says)
	}
}

func TestSIGTERMLetsATaskFinish(t *testing.T) {
	finish := make(chan struct{})
	withModel(t, func(r *fakemodel.Request) fakemodel.Reply {
		select {
		case <-finish:
		case <-r.Done:
		}
		return fakemodel.Say("Finished.")
	})
	p := spawn(t, "serve", "--addr", "127.0.0.1:0", "--url", st.NewApp(t).URL)
	openSession(t, p, `{"task": "Take your time"}`)
	st.Check(t, p.Process.Signal(syscall.SIGTERM))
	st.Eventually(t, func() bool { return get(t, p, "/readyz").Get("status").Int() == http.StatusServiceUnavailable })
	close(finish)
	st.Check(t, p.Wait())
	if stored := st.Must(trace.NewStore("pillion-out").List())[0]; stored.Status != trace.Ended || stored.Outcome != "completed" {
		t.Errorf("the trace is %+v", stored.Summary)
	}
}

func TestMCPOnStdio(t *testing.T) {
	inScratch(t)
	app := st.NewApp(t)
	server := command("mcp", "--url", app.URL)
	client := st.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server, TerminateDuration: st.Timeout}, nil))
	for _, params := range []*mcp.CallToolParams{{Name: "open"}, {Name: "click", Arguments: map[string]string{"text": "Add"}}} {
		if result := st.Must(client.CallTool(t.Context(), params)); result.IsError {
			t.Errorf("%s: %+v", params.Name, result.Content[0])
		}
	}
	app.Expect(t, "add")
	st.Check(t, client.Close())
	if stored := st.Must(trace.NewStore("pillion-out").List())[0]; stored.Status != trace.Ended || stored.Source != "mcp" {
		t.Errorf("the trace is %+v", stored.Summary)
	}
}
