package steps_test

import (
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/steptest"
)

func withoutSecrets(c *session.Config) { c.Secrets = nil }

func TestAMockAnswersInTheAppsPlace(t *testing.T) {
	t.Parallel()
	r, other := steptest.NewRig(t, withoutSecrets), steptest.NewApp(t)
	r.App.Show("/api/rates", `{"usd": 9}`)
	r.App.Show("/", `<script>
		const show = (text) => { $("output").textContent = text; };
		const ask = (...request) => { show("Loading"); fetch(...request).then(async (r) => show(r.status + " " + await r.text()), () => show("Offline")); };
		const operation = (name) => ask("/graphql", {method: "POST", body: JSON.stringify({query: "mutation " + name + " { x }"})});
	</script>`)
	r.Pass(t, `{goto: /}, {mock: GET /api/rates, json: {usd: 1}}, {mock: /api/r*, status: 503, body: Busy, times: 1},
		{script: ask("/api/rates")}, {expect: 503 Busy}, {script: ask("/api/rates?x")}, {expect: '200 {"usd":1}'},
		{mock: /api/rates, abort: true}, {script: ask("/api/rates")}, {expect: Offline},
		{mock: POST /graphql, operation: Pay, status: 500, json: {errors: [no]}},
		{script: operation("Pay")}, {expect: "500"}, {expect: {operation: Pay, status: 500}}, {script: operation("Add")}, {expect: "201"},
		{mock: "PUT `+other.URL+`/far", body: Near},
		{script: 'ask("`+other.URL+`/far", {method: "PUT", credentials: "include", headers: {"x-own": 1}})'}, {expect: 200 Near},
		{mock: /tag.js, body: show("Tagged")}, {script: 'document.body.append(Object.assign(document.createElement("script"), {src: "/tag.js"}))'}, {expect: Tagged},
		{mock: /api/slow, delay: 1h}, {script: ask("/api/slow")}, {expect: {text: Loading, no_text: "200"}}`)
	_, writes := r.App.Take()
	if _, far := other.Take(); len(far) > 0 || len(writes) != 1 || !strings.Contains(writes[0], "Add") {
		t.Errorf("the app got %q, and the other site %q", writes, far)
	}
}

func TestTheClockFiresWhatFallsDue(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t, withoutSecrets, func(c *session.Config) { c.Settings.TimeZone = "Asia/Tokyo" })
	r.App.Show("/", `<script>
		var fired = [], ticks = 0, rounds = 0;
		setTimeout(() => fired.push("late"), 20 * 60e3);
		setTimeout(async () => { await 0; fired.push("early"); setTimeout(() => fired.push("chained"), 60e3); }, 5 * 60e3);
		var doomed = setTimeout(() => fired.push("cleared"), 15 * 60e3);
		setInterval(() => ticks++, 4 * 60e3);
	</script>`)
	r.Pass(t, `{clock: 2031-01-31T09:00}, {goto: /},
		{script: "[new Date().getHours(), new Intl.DateTimeFormat('sv').format(), new Date(0) instanceof Date]", equals: [9, 2031-01-31, true]},
		{clock: +10min}, {script: "clearTimeout(doomed); fired.join() + ticks", equals: "early,chained2"},
		{clock: +1d}, {script: "fired.join() + ticks", equals: "early,chained,late362"},
		{script: performance.now() > 864e5, equals: true}, {script: "[].join()", equals: ""},
		{goto: /}, {script: new Date().toLocaleDateString("sv"), equals: "${today}"}, {script: new Date().getDate(), equals: 1},
		{script: 'setTimeout(() => $("output").append("Rang"), 60500)'}, {clock: +1min}, {expect: Rang}`)
}

func TestAScript(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t, withoutSecrets)
	r.App.Show("/", `<title>Shop</title><li>4<li>4<li>4<li>4`)
	r.Pass(t, `{goto: /}, {script: Promise.resolve(document.title.length), save: length}, {expect: {element: {role: listitem}, count: "${length}"}},
		{script: "const a = await 1; a + 1", equals: 2}, {script: "const a = 2; return {a, b: [a]}", equals: {b: [2]}},
		{script: "() => document.title", equals: Shop}, {script: window}, {script: alert(1)}, {dialog: accept}`)
	r.Fail(t, "script: missing()", "missing is not defined")
	r.Fail(t, `script: Promise.reject(new Error("no"))`, "Error: no")
	r.Fail(t, "script: 1 +", "SyntaxError")
	r.Fail(t, "script: 1 > 2, equals: true", "false, not true")
	r.Fail(t, "script: undefined, save: x", "no value to save")
}

func TestADownloadCanBeUploaded(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Show("/", `<a href=/export>Export</a>
		<label>Import <input type=file onchange="files[0].text().then((text) => $('output').append(files[0].name, ' ', text))"></label>`)
	r.Pass(t, "{goto: /}")
	r.Fail(t, `upload: "${download}"`, "no file has been downloaded")
	r.Pass(t, `{click: Export}, {upload: "${download}", to: Import}, {expect: "${download} id,total"}`)
	r.Fail(t, "upload: orders.csv", "offer")
}
