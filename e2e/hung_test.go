package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestAChromeThatHangsIsNotTheAppsFailure(t *testing.T) {
	t.Parallel()
	// The wrapper becomes a Chrome of this test's own, and leaves the id of its process group.
	wrapper := filepath.Join(t.TempDir(), "chrome")
	script := fmt.Sprintf("#!/bin/sh\necho $$ > \"$0.pid\"\nexec %q \"$@\"\n", st.Must(browser.Find(browsertest.Options().Path)))
	st.Check(t, os.WriteFile(wrapper, []byte(script), 0o700))
	r := newRig(t, func(c *session.Config) { c.Borrowed, c.Chrome.Path = nil, wrapper })
	r.app.Handle("/hang", func(http.ResponseWriter, *http.Request) {
		group := st.Must(strconv.Atoi(strings.TrimSpace(string(st.Must(os.ReadFile(wrapper + ".pid"))))))
		_ = syscall.Kill(-group, syscall.SIGSTOP)
	})
	r.show("/", `<button onclick="fetch('/hang')">Start</button>`)
	r.write("a.test.yaml", "steps: [{click: Start}, {expect: Finished, timeout: 2s}]")
	holds(t, r.run(e2e.Options{}, report.Errored).printed, "the session has ended: the browser")
}
