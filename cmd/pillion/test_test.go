package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestFromInitToAFailingBuild(t *testing.T) {
	inScratch(t)
	for name, value := range map[string]string{"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md", "GITHUB_WORKSPACE": ""} {
		t.Setenv(name, value)
	}
	app := st.NewApp(t)
	st.Check(t, os.WriteFile(".gitignore", []byte("dist\r\nlogs"), 0o644))
	call(t, exitUsage, "test", "--url", app.URL)
	call(t, exitOK, "init", "--url", app.URL)
	stdout, _ := call(t, exitOK, "init")
	if ignored := string(st.Must(os.ReadFile(".gitignore"))); ignored != "dist\r\nlogs\r\npillion-out/\r\n.env\r\n" || strings.Contains(stdout, "Wrote") {
		t.Errorf("a second init changed something: %q\n%s", ignored, stdout)
	}
	st.Check(t, os.WriteFile("tests/add.test.yaml", []byte("tags: new\nsteps:\n  - do: Add one\n  - expect: '1'"), 0o644))
	stdout, _ = call(t, exitOK, "test", "--list")
	holdsAll(t, stdout, "tests/add.test.yaml  add  [new]", "The home page loads")

	stdout, stderr := call(t, exitNotCompleted, "test", "--json", "--junit", "reports/junit.xml")
	if got := gjson.Get(stdout, "[mode,tests.#.status]").Raw; got != `["replay",["failed","passed"]]` {
		t.Errorf("got %s", got)
	}
	holdsAll(t, stderr, "::error file=tests/add.test.yaml,line=3,")
	for file, want := range map[string]string{"reports/junit.xml": "<failure", "summary.md": "1 failed, 1 passed", "pillion-out/report.html": "has no recording"} {
		holdsAll(t, string(st.Must(os.ReadFile(file))), want)
	}
	call(t, exitCouldNotRun, "test", "--tag", "new", "--mode", "auto")
	call(t, exitUsage, "test", "--accept")
	stopped := httptest.NewServer(http.NotFoundHandler())
	stopped.Close()
	stdout, stderr = call(t, exitCouldNotRun, "test", "tests/home.test.yaml", "--url", stopped.URL, "--app-wait", "0")
	holdsAll(t, stdout+stderr, "nothing is listening", "Start the app, or give --start")
	call(t, exitUsage, "report", "merge", "pillion-out", "--out", "merged")
}

func TestTheStarterTestFollowsThePathAndIsFoundFromBelow(t *testing.T) {
	inScratch(t)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			http.NotFound(w, r)
		}
	}))
	defer app.Close()
	call(t, exitOK, "init", "--url", app.URL+"/my app/?x=1#/home")
	t.Chdir("tests")
	_, stderr := call(t, exitUsage, "test")
	holdsAll(t, stderr, "--url")
	st.Check(t, os.Mkdir("../.git", 0o755))
	call(t, exitOK, "test")
	st.Must(os.Stat("../pillion-out/report.html"))
}

func TestStepsOverHTTP(t *testing.T) {
	inScratch(t)
	app := st.NewApp(t)
	url, token := spawn(t, "serve", "--addr", "127.0.0.1:0").link(t)
	post := func(path, body string, status int) gjson.Result {
		request := st.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/v1/sessions"+path, strings.NewReader(body)))
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		st.Check(t, err)
		defer response.Body.Close()
		answer := gjson.ParseBytes(st.Must(io.ReadAll(response.Body)))
		if response.StatusCode != status {
			t.Fatalf("%s: %s", response.Status, answer.Raw)
		}
		return answer
	}
	steps := "/" + post("", `{"url": "`+app.URL+`"}`, http.StatusCreated).Get("id").Str + "/steps"
	holdsAll(t, post(steps, `{"steps": [{"click": "Add"}, {"clik": "Add"}]}`, http.StatusBadRequest).Raw, "steps[1]", "click")
	got := post(steps, `{"steps": [{"click": "Add"}, {"expect": "Caf\u00e9 \/ \ud83d\ude00", "timeout": "1ms"}, {"click": "Remove"}]}`, http.StatusOK)
	if verdicts := got.Get("[status,steps.#.status,steps.1.text]").Raw; verdicts != `["failed",["passed","failed","skipped"],"Café / 😀, timeout: 1ms"]` {
		t.Errorf("got %s", got.Raw)
	}
	app.Expect(t, "add")
}
