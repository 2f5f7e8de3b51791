package e2etest_test

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pillion-dev/pillion/e2e/e2etest"
)

func newApp() http.Handler { return http.HandlerFunc(greet) }

func greet(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, "<h1>%s, %s</h1>", cmp.Or(os.Getenv("GREETING"), "Hello"), html.EscapeString(r.FormValue("name")))
}

func TestBrowser(t *testing.T) {
	server := httptest.NewServer(newApp())
	defer server.Close()
	e2etest.Run(t, server.URL, "testdata") // a subtest for each file
}

func TestABrokenAppFailsItsSubtest(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=TestBrowser")
	cmd.Env = append(os.Environ(), "GREETING=Bye", "PILLION_OUT="+t.TempDir())
	out, err := cmd.CombinedOutput()
	for _, want := range []string{"FAIL: TestBrowser/greet", "greet.test.yaml:4", "Bye, Ada", "pillion view"} {
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("no %q in (%v):\n%s", want, err, out)
		}
	}
}

func TestEachRowRunsOnce(t *testing.T) {
	var greeted atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("name") != "" {
			greeted.Add(1)
		}
		greet(w, r)
	}))
	defer server.Close()
	dir := t.TempDir()
	const test = "each: [{who: Ada}, {who: Bo}]\nsteps: [{goto: '/?name=${who}'}, {expect: 'Hello, ${who}'}]"
	if err := os.WriteFile(filepath.Join(dir, "rows.test.yaml"), []byte(test), 0o644); err != nil {
		t.Fatal(err)
	}
	e2etest.Run(t, server.URL, dir)
	if n := greeted.Load(); n != 2 {
		t.Errorf("two rows made %d requests", n)
	}
}
