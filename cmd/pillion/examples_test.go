//go:build examples

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

// TestDocExamples is behind a tag because it needs more than Go.
func TestDocExamples(t *testing.T) {
	root := st.Must(filepath.Abs("../.."))
	doc := st.Must(os.ReadFile(filepath.Join(root, "docs/api.md")))
	withModel(t, fakemodel.Turns(fakemodel.Act(st.ClickAdd), fakemodel.Say("Added.")))
	url, token := spawn(t, "serve", "--addr", "127.0.0.1:0").link(t)
	for language, c := range map[string]struct{ run, prints, leaves string }{
		"sh":     {"sh -e example.sh", "completed: Added.", "trace.zip"},
		"python": {"python3 example.python", "Test app", "page.png"},
		"ts":     {`"$ROOT/node_modules/.bin/esbuild" example.ts --outfile=example.mjs && node example.mjs`, "click (100, 25)\ncompleted", "example.mjs"},
	} {
		t.Run(language, func(t *testing.T) {
			app := st.NewApp(t)
			source := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(doc)[1]
			st.Check(t, os.WriteFile("example."+language, source, 0o644))
			cmd := exec.CommandContext(t.Context(), "sh", "-c", c.run)
			cmd.Env = append(os.Environ(), "ROOT="+root, "PILLION="+url, "PILLION_TOKEN="+token, "APP="+app.URL)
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
