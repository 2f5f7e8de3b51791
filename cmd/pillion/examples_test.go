//go:build examples

package main

import (
	"cmp"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

// These tests are behind a tag because they need more than Go.

func TestExampleClients(t *testing.T) {
	doc := manual()["docs/api.md"]
	withModel(t, fakemodel.Turns(fakemodel.Act(st.ClickAdd), fakemodel.Say("Added.")))
	url, token := spawn(t, "serve", "--addr", "127.0.0.1:0").link(t)
	for language, c := range map[string]struct{ run, prints, leaves string }{
		"sh":     {"sh -e example.sh", "completed: Added.", "trace.zip"},
		"python": {"python3 example.python", "Test app", "page.png"},
		"ts":     {`"$ROOT/node_modules/.bin/esbuild" example.ts --outfile=example.mjs && node example.mjs`, "click (100, 25)\ncompleted", "example.mjs"},
	} {
		t.Run(language, func(t *testing.T) {
			app := st.NewApp(t)
			st.Check(t, os.WriteFile("example."+language, []byte(blocks(doc, language)[0]), 0o644))
			cmd := exec.CommandContext(t.Context(), "sh", "-c", c.run)
			cmd.Env = append(os.Environ(), "ROOT="+repository, "PILLION="+url, "PILLION_TOKEN="+token, "APP="+app.URL)
			printed, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, printed)
			}
			holdsAll(t, string(printed), c.prints)
			app.Expect(t, "add")
			st.Must(os.Stat(c.leaves))
		})
	}
}

// notRun matches the commands that other checks stand for: CI's own make targets, `make image-test`, the tests of a remote Chrome,
// and setting up a shell.
var notRun = regexp.MustCompile(`^(docker|cp|export|go (test|install)) | --cdp-url `)

// waitsFor is what a command that does not end by itself prints once it works.
var waitsFor = map[string]string{
	"pillion serve": "API and MCP", "pillion view": "Dashboard", "pillion record": "#token=", ":12 --hold": "#token=",
	"--by-hand": "Your turn in Buy a mug", "--on-change": "Waiting for a file",
}

// TestExampleCommands runs each page's commands in order, in a project that has the README's test, a run and a heal.
func TestExampleCommands(t *testing.T) {
	shop := st.Must(os.ReadFile("testdata/shop.html"))
	withModel(t, fakemodel.Turns(fakemodel.Act(st.ClickAdd)))
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			w.WriteHeader(http.StatusCreated)
		}
		_, _ = w.Write(shop)
	}))
	defer app.Close()
	for name, value := range map[string]string{"PREVIEW_URL": app.URL, "PASSWORD": "sesame", "SHOP_PASSWORD": "sesame", "PILLION_ADDR": "127.0.0.1:0", "CI": "", "GITHUB_ACTIONS": ""} {
		t.Setenv(name, value)
	}
	pages := manual()
	for page, text := range pages {
		lines := strings.Join(blocks(text, "console", "sh"), "")
		if page == "docs/api.md" {
			lines = strings.Join(blocks(text, "console"), "")
		}
		if lines == "" || page == tutorial {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Chdir(t.TempDir())
			run := newProject(t, app.URL, cmp.Or(wholeTest(text), wholeTest(pages["README.md"])))
			actual := strings.NewReplacer("http://localhost:3000", app.URL, "localhost:3000", app.URL, "https://shop.example", app.URL,
				"pillion-out/ID", run, "pillion-out/20260301-100000-k3v7qa", run, "~/Downloads/out", "downloaded")
			for line := range strings.Lines(lines) {
				line, _, _ = strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "$ ")), " #")
				runLine(t, actual.Replace(strings.TrimSuffix(line, " &")))
			}
		})
	}
}

func wholeTest(page string) string {
	all := blocks(page, "yaml")
	if i := slices.IndexFunc(all, func(block string) bool { return strings.Contains(block, "\nname: ") }); i >= 0 {
		return all[i]
	}
	return ""
}

// newProject fills the working folder, and returns the trace of a run that can be resumed.
func newProject(t *testing.T, url, test string) string {
	heal := os.DirFS(filepath.Join(repository, "e2e/testdata/v1"))
	st.Check(t, errors.Join(os.CopyFS(".", heal), os.CopyFS("pillion-out", heal), os.CopyFS("downloaded", heal), os.Mkdir("tests", 0o755)))
	st.Check(t, os.WriteFile("tests/checkout.test.yaml", []byte(test), 0o644))
	st.Check(t, os.WriteFile(".env", nil, 0o644))
	st.Check(t, os.WriteFile("pillion.yaml", []byte("url: "+url), 0o644))
	t.Setenv("OPENAI_API_KEY", "sk-revoked")
	result, _ := call(t, exitCouldNotRun, "run", "--json", "Buy a blue mug")
	t.Setenv("OPENAI_API_KEY", fakemodel.Key)
	return gjson.Get(result, "trace").Str
}

func runLine(t *testing.T, line string) {
	t.Log(line)
	switch words := strings.Fields(line); {
	case line == "" || notRun.MatchString(line):
		return
	case words[0] == "make":
		st.Must(exec.CommandContext(t.Context(), "make", "--dry-run", "-C", repository, words[1]).Output())
		return
	case words[0] != "pillion":
		t.Fatal("this command is unknown")
	}
	args := argumentsOf(t, line)
	for sign, output := range waitsFor {
		if strings.Contains(line, sign) {
			p := spawn(t, args...)
			st.Eventually(t, func() bool { return strings.Contains(p.stderr.String(), output) })
			_ = p.stop(os.Interrupt)
			return
		}
	}
	switch {
	case slices.Contains(args, "--prove"): // the page shows an unproven test
		call(t, exitNotCompleted, args...)
	case slices.Contains(args, "ask"): // there is no terminal to ask in
		call(t, exitOK, append(args, "--watch")...)
	default:
		call(t, exitOK, args...)
	}
}

// argumentsOf splits a command as a shell does, and drops its name.
func argumentsOf(t *testing.T, line string) []string {
	words := st.Must(exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+line).Output())
	return strings.Split(strings.TrimSpace(string(words)), "\n")[1:]
}
