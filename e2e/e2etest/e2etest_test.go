package e2etest_test

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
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
