package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	passing = "steps: [{expect: {url: /}}]\n"
	failing = "steps: [{expect: Never, timeout: 1ms}]\n"
)

func TestARetryHasFreshValuesAndAfterAlwaysRuns(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", `<script>fetch("/api/tries").then((r) => r.text()).then((n) => { $("output").append(n); })</script>`)
	r.write("a.test.yaml", `
before: [{http: POST /api/made, body: "${unique}"}]
steps:
  - expect: {no_text: "{}", timeout: 1ms}
  - http: POST /api/reached
after: [{http: POST /api/cleaned, body: "${unique}"}]`)
	var tries atomic.Int32
	r.sessions.Tap(func(body trace.Body) {
		if _, ended := body.(trace.StepEnded); ended && tries.Add(1) == 3 {
			r.show("/api/tries", "2")
		}
	})
	holds(t, r.run(e2e.Options{Retries: 2}, report.Flaky).printed, "passed on a retry", "a.test.yaml:4")
	_, writes := r.take()
	first, second := strings.Fields(writes[0])[1], strings.Fields(writes[2])[1]
	if want := []string{"/api/made " + first, "/api/cleaned " + first, "/api/made " + second, "/api/reached ", "/api/cleaned " + second}; first == second || !slices.Equal(writes, want) {
		t.Errorf("the app got %q", writes)
	}
}

func TestASignInIsReusedUntilItStopsWorking(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", `<script>document.cookie ? $("output").append("Hello ", document.cookie) : location.replace("/login")</script>`)
	r.show("/login", `<input aria-label="Name" onchange="post('/login', value); document.cookie = 'user=' + value">`)
	r.write("pillion.suite.yaml", "users:\n  ada: [{use: shared/in.yaml, with: {name: ada}}]\n  bob: [{use: shared/in.yaml}]")
	r.write("shared/in.yaml", "params: {name: bob}\nsteps:\n  - fill:\n      Name: ${name}\n  - press: Enter")
	r.write("a.test.yaml", "as: ada\nsteps: [{expect: user=ada}, {as: bob}, {expect: user=bob}, {as: guest}, {expect: {url: /login}}, {as: ada}, {expect: user=ada}]")
	r.write("b.test.yaml", "as: ada\nsteps: [{expect: user=ada}]")
	r.run(e2e.Options{Workers: 1}, report.Passed, report.Passed)
	r.wantWrites(`/login "ada"`, `/login "bob"`)

	r.show("/", `<script>sessionStorage.in ? $("output").append("user=ada") : location.replace("/login")</script>`)
	r.show("/login", `<input aria-label="Name" onchange="post('/login', value); sessionStorage.in = 1">`)
	r.run(e2e.Options{Workers: 1, Repeat: 2, Names: []string{"b"}}, report.Passed, report.Passed)
	r.wantWrites(`/login "ada"`)

	// The form and the inside have one address, and the saved token has been replaced.
	app := `<main></main><script>fetch("/token").then((r) => r.text()).then((live) => {
		$("main").innerHTML = localStorage.token === live ? "user=ada" :
			'<label>Name <input onchange="post(&quot;/login&quot;, value); localStorage.token = ' + live + '"></label>' })</script>`
	var loads atomic.Int32
	r.show("/", app)
	r.app.Handle("/token", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, (loads.Add(1)-1)/2 > 0) })
	r.run(e2e.Options{Workers: 1, Repeat: 2, Names: []string{"b"}}, report.Passed, report.Passed)
	r.wantWrites(`/login "ada"`, `/login "ada"`)
}

func TestASignInThatChecksNothingStillNoticesARefusal(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.test.yaml", "users: {ada: [{fill: {PIN: x}}, {click: Enter}]}\nas: ada\nsteps: [{expect: PIN}]")
	const form = `<label>PIN <input type="password"></label><button onclick="post('/login?status=%d')">Enter</button>`
	r.show("/", fmt.Sprintf(form, 401))
	holds(t, r.run(e2e.Options{}, report.Failed).printed, "the app refused the sign-in", "POST /login")
	r.show("/", fmt.Sprintf(form, 200))
	r.write("pillion.suite.yaml", "step_timeout: 1s")
	holds(t, r.run(e2e.Options{}, report.Failed).printed, "a password field is still shown")
}

func TestTheStartPageShowsWhatTheBeforeStepsHaveSeeded(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var seeds atomic.Int32
	r.app.Handle("/seed", func(http.ResponseWriter, *http.Request) { seeds.Add(1) })
	r.app.Handle("/count", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "<p>Seeded %d times", seeds.Load()) })
	r.write("a.test.yaml", "url: /count\nbefore: [{http: POST /seed}]\nsteps: [{expect: Seeded 1 times}]")
	r.run(e2e.Options{}, report.Passed)
}

func TestAnUncaughtErrorShowsOnlyThePagesOwnStack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", `<button onclick="setTimeout(function save() { null.x })">Save</button>`)
	r.write("a.test.yaml", "steps: [{click: Save}, {expect: Saved}]")
	printed := r.run(e2e.Options{}, report.Failed).printed
	if holds(t, printed, "at save ("); strings.Contains(printed, "<anonymous>") {
		t.Errorf("the agent's frames are shown:\n%s", printed)
	}
}

func TestALockKeepsTestsApart(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.test.yaml", "lock: stock\nsteps: [{http: POST /in}, {goto: /popup}, {expect: Got it}, {http: POST /out}]")
	r.run(e2e.Options{Workers: 3, Repeat: 3}, report.Passed, report.Passed, report.Passed)
	r.wantWrites(slices.Repeat([]string{"/in ", "/out "}, 3)...)
}

func TestWarningsLimitsAndStopping(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.test.yaml", "url: /widgets\nallow_exceptions: missing is not\nsteps:\n  - click: Crash\n  - expect: Red cup")
	r.write("b.test.yaml", "skip: it is being rewritten\n"+failing)
	r.write("c.test.yaml", "timeout: 200ms\nsteps: [{expect: Never, timeout: 1h}]")
	r.write("d.test.yaml", passing)
	got := r.run(e2e.Options{Workers: 1, FailFast: true}, report.Passed, report.Skipped, report.Failed, report.Skipped)
	holds(t, got.printed, "a.test.yaml:5  this expectation held before", "time limit of 200ms", "under --fail-fast")
	if got = r.run(e2e.Options{Names: []string{"b"}}, report.Skipped); got.Verdict() != report.Failed {
		t.Error("a suite that checked nothing passed")
	}
}

func TestNothingRunsUnlessAllIsRight(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct {
		file string
		e2e.Options
	}{
		"select none":             {passing, e2e.Options{Tags: []string{"smoke"}}},
		"did you mean":            {passing, e2e.Options{Mode: "replai"}},
		"such as 2/8":             {passing, e2e.Options{Shard: "0/8"}},
		"b.test.yaml:1:10":        {"steps: [{clik: x}]", e2e.Options{}},
		"NO_SUCH_SECRET":          {"secrets: NO_SUCH_SECRET\n" + passing, e2e.Options{}},
		"there is no file cv.pdf": {"steps: [{upload: cv.pdf}, {expect: x}]", e2e.Options{}},
	} {
		r := newRig(t)
		r.write("a.test.yaml", passing)
		r.write("b.test.yaml", c.file)
		c.Paths = []string{r.dir}
		_, err := r.runner.Run(t.Context(), c.Options)
		if holds(t, fmt.Sprint(err), want); !errors.Is(err, session.ErrInvalid) || len(st.Must(os.ReadDir(r.out))) > 0 {
			t.Errorf("%s: something ran: %v", want, err)
		}
	}
}

func TestItWaitsForTheApp(t *testing.T) {
	t.Parallel()
	var probes atomic.Int32
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if probes.Add(1) < 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer api.Close()
	r := newRig(t, func(c *session.Config) {
		c.Origins, c.Settings.AppWait = map[string]string{"api": api.URL}, st.Timeout
	})
	r.write("a.test.yaml", `steps: [{http: "POST ${api}/seed", status: 200}]`)
	r.run(e2e.Options{}, report.Passed)

	api.Close()
	r = newRig(t, func(c *session.Config) { c.URL = api.URL })
	r.write("a.test.yaml", passing)
	if got := r.run(e2e.Options{Repeat: 2, Workers: 1}, report.Errored, report.Skipped); got.Verdict() != report.Errored {
		t.Errorf("an app that is down gives %s", got.Verdict())
	}
}

func TestAnInterruptedSuiteCleansUpAndReports(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.test.yaml", "steps: [{expect: Never, timeout: 1h}]\nafter: [{http: POST /cleaned}]")
	ctx, cancel := context.WithCancel(t.Context())
	r.sessions.Tap(func(body trace.Body) {
		if _, ok := body.(trace.StepStarted); ok {
			cancel()
		}
	})
	result, err := r.runner.Run(ctx, e2e.Options{Paths: []string{r.dir}})
	if !errors.Is(err, context.Canceled) || result.Verdict == e2e.Passed {
		t.Errorf("got %v and %s", err, result.Verdict)
	}
	r.wantWrites("/cleaned ")
	st.Must(os.Stat(filepath.Join(r.out, "report.html")))
}

func TestTheCostCapHoldsAcrossTests(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.test.yaml", "steps: [{do: Look}, {expect: {url: /}}]")
	r.script(reply(fakemodel.Look()), done, reply(fakemodel.Look()))
	one := r.run(e2e.Options{}, report.Passed).Model.Dollars()
	r.script(reply(fakemodel.Look()), done, reply(fakemodel.Look()))
	got := r.run(e2e.Options{Mode: "record", Repeat: 2, Workers: 1, MaxCost: one * 1.2}, report.Passed, report.Failed)
	holds(t, got.printed, "cost cap", "3 model calls")
}

func TestShardsAreMerged(t *testing.T) {
	t.Parallel()
	first := newRig(t)
	first.write("a.test.yaml", "lock: x\n"+passing)
	first.write("b.test.yaml", failing)
	first.write("c.test.yaml", "lock: x\n"+passing)
	second, out := newRig(t), t.TempDir()
	first.run(e2e.Options{Shard: "1/2"}, report.Passed, report.Passed)
	if partial := st.Must(e2e.Merge([]string{first.out}, out, e2e.Options{})); partial.Verdict != e2e.Failed {
		t.Error("a suite with a missing shard passed")
	}
	second.run(e2e.Options{Shard: "2/2", Paths: []string{first.dir}}, report.Failed)
	junit := filepath.Join(out, "junit.xml")
	st.Must(e2e.Merge([]string{first.out, second.out}, out, e2e.Options{JUnit: junit}))
	holds(t, string(st.Must(os.ReadFile(junit))), `tests="3" failures="1"`)
	picture := st.Must(report.Read(filepath.Join(out, "report.json"))).Tests[1].Notable()[0].Pictures[0]
	st.Must(os.Stat(filepath.Join(out, picture.Path)))
}
