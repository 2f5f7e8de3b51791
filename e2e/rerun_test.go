package e2e_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestLastFailed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	again := e2e.Options{Paths: []string{r.dir}, LastFailed: true, Workers: 1, FailFast: true}
	r.write("a.test.yaml", passing)
	r.write("b.test.yaml", failing)
	r.write("c.test.yaml", failing)
	_, err := r.runner.Run(t.Context(), again)
	holds(t, err.Error(), "no tests have been run")

	r.run(e2e.Options{}, report.Passed, report.Failed, report.Failed)
	r.run(again, report.Failed, report.Skipped)
	r.write("b.test.yaml", "steps: [{mistyped: x}]")
	if _, err := r.runner.Run(t.Context(), again); err == nil {
		t.Error("a broken file ran")
	}
	r.write("b.test.yaml", "name: Renamed\n"+passing)
	r.write("c.test.yaml", passing)
	r.run(again, report.Passed, report.Passed)
	if got := st.Must(r.runner.Run(t.Context(), again)); len(got.Results) > 0 {
		t.Errorf("%v ran", got.Results)
	}
}

// rounds hands on what was printed each time that the runner begins to wait for a change.
type rounds struct {
	text strings.Builder
	ends chan string
}

func (r *rounds) Write(data []byte) (int, error) {
	r.text.Write(data)
	if strings.Contains(string(data), "Waiting for a file") {
		r.ends <- r.text.String()
		r.text.Reset()
	}
	return len(data), nil
}

func TestOnChangeRunsTheTestsOfTheSavedFile(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.test.yaml", "steps: [{use: shared.yaml}]")
	r.write("shared.yaml", passing)
	r.write("b.test.yaml", passing)
	printed, result := &rounds{ends: make(chan string, 16)}, make(chan error, 1)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, err := r.runner.Run(ctx, e2e.Options{Paths: []string{r.dir}, OnChange: true, Progress: printed})
		result <- err
	}()
	for _, round := range []struct{ file, text, want, not string }{
		{want: "✓ b", not: "✗"},
		{"shared.yaml", "steps: [{mistyped: x}]", "shared.yaml:1", "✓"},
		{"shared.yaml", failing, "✗ a", "✓ b"},
		{"c.test.yaml", passing, "✓ c", "✗ a"},
	} {
		if round.file != "" {
			r.write(round.file, round.text)
		}
		select {
		case got := <-printed.ends:
			if !strings.Contains(got, round.want) || strings.Contains(got, round.not) {
				t.Errorf("after saving %q:\n%s", round.file, got)
			}
		case <-time.After(st.Timeout):
			t.Errorf("nothing ran after saving %q", round.file)
		}
	}
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("it ended with %v", err)
	}
}

func TestLastFailedOfVersion1IsRead(t *testing.T) {
	r := newRig(t)
	st.Check(t, os.CopyFS(r.out, os.DirFS("testdata/v1")))
	r.write("a.test.yaml", passing)
	r.write("b.test.yaml", passing)
	t.Chdir(r.dir)
	if got := st.Must(r.runner.List(e2e.Options{LastFailed: true})); len(got) != 1 || got[0].Name != "b" {
		t.Errorf("it selects %v", got)
	}
}
