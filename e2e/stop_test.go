package e2e_test

import (
	"testing"

	"github.com/pillion-dev/pillion/e2e"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

func TestAStoppedTestCleansUpAndIsNotTriedAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", "<p>Waiting</p>")
	r.write("a.test.yaml", "steps: [{expect: Never, timeout: 5m}]\nafter: [{http: POST /api/cleaned, body: all}]")
	result := make(chan run)
	go func() { result <- r.try(e2e.Options{Retries: 2}) }()
	st.Eventually(t, func() bool { return len(r.sessions.Live()) == 1 })
	s := r.sessions.Live()[0]
	st.Await(t, s.Dir(), func(trace.StepStarted) bool { return true })
	st.Must(s.TakeOver("ada"))
	st.Check(t, s.Stop())
	_ = s.Stop() // a double click, which may come after the end
	holds(t, (<-result).printed, "a person stopped it")
	r.wantWrites("/api/cleaned all")
}
