package e2e_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

func TestARunThatCannotBeginLeavesNoGreenReport(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	o := e2e.Options{Paths: []string{r.dir}, JUnit: filepath.Join(t.TempDir(), "junit.xml")}
	r.write("a.test.yaml", passing)
	r.run(o, report.Passed)
	r.write("a.test.yaml", "steps: [{expcet: Home}]")
	if _, err := r.runner.Run(t.Context(), o); !errors.Is(err, session.ErrInvalid) {
		t.Fatalf("got %v", err)
	}
	holds(t, string(st.Must(os.ReadFile(o.JUnit))), `errors="1"`, "expcet")
	if left := st.Must(filepath.Glob(filepath.Join(r.out, "report.*"))); len(left) > 0 {
		t.Errorf("%v still say that all is well", left)
	}
}

func TestRunsThatShareAFolderKeepTheirReports(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.test.yaml", passing)
	r.write("b.test.yaml", failing)
	other := st.Must(report.Claim(r.out))
	holds(t, r.run(e2e.Options{Shard: "2/2"}, report.Failed).printed, "report.2.html")
	st.Check(t, os.WriteFile(other.JSON(), nil, 0o644))
	other.Release()
	st.Must(report.Read(filepath.Join(r.out, "report.2.json")))

	r.run(e2e.Options{Names: []string{"a"}}, report.Passed)
	if left := st.Must(filepath.Glob(filepath.Join(r.out, "report.2.*"))); len(left) > 0 {
		t.Errorf("%v outlived the next run", left)
	}
}

func TestAFailureLeavesAPageThatExplainsIt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", "<h1>Basket ``` end</h1>"+`<button onclick="post('/pay?status=402&answer=NoFunds'); console.error('declined')">Pay</button>`)
	r.write("a.test.yaml", "steps:\n  - click: Pay\n  - {expect: Thank you, timeout: 1ms}")
	got := r.run(e2e.Options{}, report.Failed)
	path := filepath.Join(r.out, got.Tests[0].Notable()[0].Details)
	holds(t, got.printed, path)
	holds(t, string(st.Must(os.ReadFile(path))), "a.test.yaml:3", "Thank you", "POST /pay", "answer: NoFunds", "declined", "Basket", ".png", "``````text")
}

func TestAfterStepsRunWhenTheBrowserHasEnded(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.test.yaml", "steps: [{expect: Never, timeout: 1h}]\nafter: [{http: POST /unlock}, {http: POST /reset}]")
	began, ended := make(chan struct{}), make(chan error, 1)
	r.sessions.Tap(func(body trace.Body) {
		if step, ok := body.(trace.StepStarted); ok && step.Kind == "expect" {
			close(began)
		}
	})
	go func() {
		<-began
		ended <- r.sessions.Live()[0].Close(trace.SessionEnded{})
	}()
	r.run(e2e.Options{}, report.Errored)
	st.Check(t, <-ended)
	r.wantWrites("/unlock ", "/reset ")
}

func TestNoReportOfAFailureHoldsASecret(t *testing.T) {
	t.Parallel()
	const token = "Zq7Lm2Vx9Rb4Kd8Ts3Wn6Hc5"
	r := newRig(t)
	r.show("/", `<input aria-label=Key onchange="history.pushState(0, '', '#access_token=`+token+`'); $('output').append('Got ' + value); throw new Error('Bad ' + value)">`)
	r.write("a.test.yaml", "steps: [{fill: {Key: '${PASSWORD}'}}, {press: Tab}, {expect: Got}]")
	r.write("b.test.yaml", "allow_exceptions: Bad\nsteps: [{fill: {Key: '${PASSWORD}'}}, {press: Tab}, {expect: {url: /home}, timeout: 1ms}]")
	o := e2e.Options{JUnit: filepath.Join(r.out, "junit.xml")}
	printed := r.run(o, report.Failed, report.Failed).printed
	for _, text := range []string{printed, string(st.Must(os.ReadFile(o.JUnit)))} {
		holds(t, text, "Bad ${PASSWORD}", "access_token=${HIDDEN}")
	}
	for _, start := range []string{st.Password[:8], token[:8]} {
		if st.NoFileHolds(t, r.out, start); strings.Contains(printed, start) {
			t.Errorf("%s is in:\n%s", start, printed)
		}
	}
}
