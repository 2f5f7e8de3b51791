package steps_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps/steptest"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

func TestAServerErrorFailsItsStepUnlessItIsDeclared(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Handle("/down", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Oops", http.StatusInternalServerError) })
	r.App.Show("/", `<button onclick="post('/api/save?status=503'); $('output').append('Saved')">Save</button>
		<button onclick="fetch('/api/news?status=500')">Read</button>`)
	r.Pass(t, "{goto: /}, {click: Read}, {click: Save}, {expect: Saved}, {expect: {request: POST /api/save, status: 5xx}}")
	r.Pass(t, "{click: Save}, {expect: {request: POST /api/save, refused: true}}")
	for _, list := range []string{"{click: Save}, {expect: Saved}", "{click: Save}, {expect: {request: POST /api/save, status: 500}}"} {
		if got := st.Must(r.Send(t, list))[0]; got.Failure == nil || got.Failure.Message != "the app answered POST /api/save with status 503" {
			t.Errorf("%s: %+v", list, got)
		}
	}
	r.Fail(t, "goto: /down", "GET /down with status 500")
	r.Pass(t, "{goto: /down}, {expect: {request: GET /down, status: 500}}")
}

func TestOnlyTheAppsExceptionsCount(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Show("/throws", `<script>onmessage = () => { parent.postMessage("Thrown", "*"); throw new Error("no slot"); }</script>`)
	elsewhere := strings.Replace(r.App.URL, "127.0.0.1", "localhost", 1)
	r.App.Show("/", `<iframe sandbox=allow-scripts src=/throws></iframe><iframe src="`+elsewhere+`/throws"></iframe><iframe src=/throws></iframe>
		<script>onmessage = (e) => $("output").append(e.data, " ")</script>
		<button onclick="frames[0].postMessage(0, '*'); frames[1].postMessage(0, '*')">Others</button>
		<button onclick="frames[2].postMessage(0, '*')">Own</button>`)
	r.Pass(t, "{goto: /}, {click: Others}, {expect: Thrown Thrown}")
	results := st.Must(r.Send(t, "{click: Own}, {expect: Thrown Thrown Thrown}, {hover: Own}"))
	if !slices.ContainsFunc(results, func(s verdict.Step) bool { return s.Failure != nil && strings.Contains(s.Failure.Seen, "no slot") }) {
		t.Errorf("the app's own frame threw unnoticed: %+v", results)
	}
}

func TestAPageThatMayRunNoScriptsCanBeUsed(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Handle("/attachment", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox")
		_, _ = w.Write([]byte(`<h1>Notes</h1><input aria-label=Name> <a href=/>Back</a>`))
	})
	r.App.Show("/", "<a href=/attachment>Open</a>")
	r.Pass(t, `{goto: /}, {click: Open}, {expect: Notes}, {fill: {Name: Ada}}, {expect: {field: Name, value: Ada}}, {scroll: down}, {click: Back}, {expect: Open}`)
}

func TestWhatHeldBeforeIsWarnedOfButNotAfterAReload(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Show("/", "<button>Save</button> Saved")
	var warned []int
	for i, result := range r.Pass(t, "{goto: /}, {click: Save}, {expect: Saved}, {press: F5}, {expect: Saved}, {goto: /}, {expect: Saved}") {
		if len(result.Warnings) > 0 {
			warned = append(warned, i)
		}
	}
	if !slices.Equal(warned, []int{2}) {
		t.Errorf("steps %v have warnings", warned)
	}
}

func TestAMissingTargetIsExplainedByTheStepBeforeIt(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Show("/", `Note <button onclick="post('/api/login?status=401')">Save note</button>`)
	failure := st.Must(r.Send(t, "{goto: /}, {click: Save note}, {click: Add note, timeout: 1ms}"))[2].Failure
	if failure == nil || !strings.Contains(strings.Join(failure.Clues, "\n"), "401") || failure.Nearest != `"Save note"` {
		t.Errorf("the failure is %+v", failure)
	}
}

func TestARequestThatBreaksFailsItsStep(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t, withoutSecrets)
	r.App.Handle("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	r.App.Handle("/held", func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	r.App.Show("/", `<a href=/drop>Go</a> <script>const save = (path, signal) => fetch(path, {method: "POST", signal}).catch(() => {})</script>
		<button onclick="save('/drop')">Save</button> <button onclick="save('/api/offline')">Queue</button>
		<button onclick="const c = new AbortController(); save('/held', c.signal); c.abort()">Cancel</button>`)
	r.Pass(t, "{goto: /}, {click: Cancel}, {mock: POST /api/offline, abort: true}, {click: Queue}")
	for step, route := range map[string]string{"{click: Save}": "POST /drop", "{click: Go}": "GET /drop"} {
		r.Pass(t, "{goto: /}")
		if got := st.Must(r.Send(t, step))[0]; got.Failure == nil || got.Failure.Message != route+" got no answer that the page could read" {
			t.Errorf("%s: %+v", step, got)
		}
	}
}

func TestRequestsCountFromTheLastStepThatDidSomething(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Show("/", `<button onclick="post('/api/save')">Save</button> <button onclick="post('/api/remove'); confirm('Sure?')">Remove</button>`)
	r.Pass(t, "{goto: /}, {click: Save}, {click: Accept cookies, optional: true, timeout: 1ms}, {expect: {request: POST /api/save, times: 1}}")
	r.Pass(t, "{click: Remove}, {dialog: dismiss}, {expect: {request: POST /api/remove, times: 1}}")
}

func TestWhatIsHalfDoneOrNeverStartedDoesNotPass(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t, withoutSecrets)
	r.App.Show("/", `<input aria-label=Name><script type=module src=/missing.js></script>`)
	r.Pass(t, `{goto: /}, {script: "[NaN, new Set([1]), new Map([['a', 2]])]", equals: ["NaN", [1], {a: 2}]}`)
	r.Fail(t, "fill: {Name: Ada, Zip: a}, optional: true", "Zip")
	r.Fail(t, "expect: {no_console_errors: true}", "could not load GET /missing.js")
}
