package ui_test

import (
	"context"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/browsertest"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

// fromDisk returns a page's markup once its scripts have run. Pillion's own windows open no files.
func fromDisk(t *testing.T, path string) string {
	ctx, cancel := context.WithTimeout(t.Context(), st.Timeout)
	defer cancel()
	args := []string{"--headless", "--user-data-dir=" + t.TempDir(), "--disable-background-networking", "--virtual-time-budget=2000", "--dump-dom"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	chrome := st.Must(browser.Find(browsertest.Options().Path))
	return string(st.Must(exec.CommandContext(ctx, chrome, append(args, "file://"+path)...).Output()))
}

func TestADownloadedReportOpensItsTraceFromDisk(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	f := newFolder(t, map[string]string{"a.test.yaml": "steps: [{click: Launch}, {expect: '</script><b>Landed', timeout: 1ms}]"})
	st.Must(s.pillion.Test(t.Context(), e2e.Options{Paths: []string{f.dir}}))
	downloaded := filepath.Join(t.TempDir(), "from CI")
	st.Check(t, os.CopyFS(downloaded, os.DirFS(s.out)))

	follow := func(from, markup, pattern string) string {
		link := regexp.MustCompile(pattern).FindStringSubmatch(markup)
		if link == nil {
			t.Fatalf("%s has no %s:\n%s", from, pattern, markup)
		}
		path := filepath.Join(filepath.Dir(from), link[1])
		st.Must(os.Stat(path))
		return path
	}
	report := filepath.Join(downloaded, "report.html")
	page := follow(report, string(st.Must(os.ReadFile(report))), `href="([^"]+)">Open the trace at this step`)
	drawn := regexp.MustCompile(`(?s)<body.*`).FindString(fromDisk(t, page))
	follow(page, drawn, `<img src="([^"]+)" alt="The page`)
	for _, want := range []string{"Click Launch", html.EscapeString("</script><b>Landed"), "a.test.yaml:1", "Expected"} {
		st.Check(t, contains(drawn, want))
	}
}
