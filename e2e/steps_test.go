package e2e_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/play"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// send runs steps, written as a YAML list without its brackets, as a client would.
func send(t *testing.T, r *rig, s *session.Session, steps string) (play.Verdicts, error) {
	var raw []json.RawMessage
	st.Check(t, st.Must(yamlfile.Parse("steps", []byte("["+steps+"]"))).Decode(&raw))
	answer, err := r.runner.Steps(t.Context(), s, raw)
	return answer.(play.Verdicts), err
}

func TestEveryStepPassesAndFails(t *testing.T) {
	t.Parallel()
	// The bad step runs after the good ones, without waiting. Only the good ones may reach the page.
	cases := []struct{ name, good, said, bad, why string }{
		{"goto", `{goto: /popup}, {expect: Got it}`, "", `goto: "mailto:x"`, "neither a path nor an address"},
		{"click", `{click: save}`, "saved", `click: Safe`, `Nearest     "Save`},
		{"click with a count", `{click: Cart}`, "cart", `click: Locked`, "is disabled"},
		{"right click", `{click: Save, button: right}`, "menu", `click: Behind`, `covered by <span> "Wait"`},
		{"click in a row", `{click: Order, in: Red cup}`, "cup", `click: Order`, `button "Order" in "Blue mug XL"`},
		{"click in a similar row", `{click: Order, in: Blue mug, partial: true}`, "xl", `click: Order, in: Blue mug`, "partial: true"},
		{"frames and shadow roots", `{click: Pay now}, {click: {role: button, text: Inside}}`, "paid shadow", `click: Pay, role: button`, `Nearest     button "Pay now"`},
		{"optional", `{click: Accept cookies, optional: true, timeout: 1ms}, {click: Save, optional: true}`, "saved", `click: {css: "a["}`, "selector"},
		{"optional but ambiguous", `{click: Pay, optional: true, timeout: 1ms}`, "", `click: Order, optional: true`, "fits 2 elements"},
		{"optional but covered", `{expect: Behind}`, "", `click: Behind, optional: true`, "is covered"},
		{"absent but for more words", `{expect: {element: {text: Red, partial: false}, visible: false}}`, "", `expect: {element: Red, visible: false}`, `more words: `},
		{"a dialog that is only a div", `{click: Ask}, {click: Save}`, "kept", `click: Order`, "fits 2 elements"},
		{"double_click", `{double_click: Save}`, "saved saved twice", `double_click: Gone`, "not on the page"},
		{"hover", `{hover: Account}, {click: Sign out}`, "out", `hover: Gone`, "not on the page"},
		{
			"fill", `{fill: {Name: "007", Size: Large, Day: 2027-01-31, Hour: "14:30", Volume: 3, Tint: "#ff0000", Gift: yes}}, {click: Send}`,
			"007,l,2027-01-31,14:30,3,#ff0000,on", `fill: {Code: x}`, "cannot be typed into",
		},
		{"fill again", `{fill: {Day: 2027-01-31}}, {fill: {Day: 2028-12-01, Name: ""}}, {expect: {field: Day, value: 2028-12-01}}, {expect: {field: Name, value: ""}}`, "", `fill: {Day: 31/01/2027}`, "like 2027-01-31"},
		{"select", `{select: {Size: large}}, {expect: {field: Size, value: Large}}`, "", `select: {Size: Larg}`, "Small, Large"},
		{"check", `{check: Gift}, {check: Gift}, {expect: {field: Gift, checked: true}}, {uncheck: Gift}, {expect: {field: Gift, checked: false}}`, "", `uncheck: Stuck`, "did not change"},
		{"type and press", `{press: [End, Backspace], into: Name}, {type: é}, {expect: {field: Name, value: olé, focused: true}}`, "", `press: Enter, into: Gone`, "not on the page"},
		{"type into a dialog", `{click: Delete}, {dialog: dismiss}`, "false", `type: "\nabc"`, "not typed"},
		{"scroll", `{scroll: {to: The end}}`, "", `scroll: {to: Gone}`, "not on the page"},
		{"scroll to the bottom", `{scroll: bottom}, {expect: The end}`, "", `scroll: up, over: Gone`, "not on the page"},
		{"drag", `{drag: Card, to: Done}`, "dropped", `drag: Card, to: Gone`, "not on the page"},
		{"upload", `{upload: note.txt, to: Photo}`, "hello", `upload: other.txt`, "not on offer"},
		{"dialog", `{click: Delete}, {dialog: dismiss}, {click: Rename}, {dialog: accept, reply: Ada}, {click: Delete}`, "false Ada", `dialog: accept, says: Really save`, "Really delete?"},
		{"tabs", `{click: Help}, {switch_to: Widgets}, {switch_to: popup}, {click: Got it}, {close_tab: /popup}, {click: Save}`, "popup saved", `switch_to: Help`, "fits 0 of the open tabs"},
		{"text", `{expect: [RED  CUP, Pay now]}, {expect: {text: In stock, in: Red cup}}`, "", `expect: {text: In stock, in: Blue mug XL}`, "is not in the row"},
		{"hidden text", `{expect: {no_text: Sign out}}`, "", `expect: Sign out`, "is not on the page"},
		{"no text", `{expect: {no_text: In stock, in: Blue mug XL}}`, "", `expect: {no_text: red cup}`, "is on the page"},
		{"url", `{goto: "/widgets?a=1&b=2"}, {expect: {url: "/wid*?b=2"}}`, "", `expect: {url: /widgets/*}`, "another address"},
		{"title", `{expect: {title: Wid*}}`, "", `expect: {title: Wid}`, `"Widgets"`},
		{"value", `{expect: {field: Code, value: "007"}}`, "", `expect: {field: Code, value: 7}`, "another value"},
		{"state", `{expect: {element: Locked, enabled: false}}, {expect: {element: Sign out, visible: false}}`, "", `expect: {element: Save, enabled: false}`, "is enabled"},
		{"count", `{expect: {element: Order, count: 2}}`, "", `expect: {element: Order, count: 3}`, "fits 2 elements"},
		{"request", `{click: Buy}, {expect: {request: POST /api/orders, status: 201, times: 1, body: {lines: [{n: 2}]}}}`, "", `expect: {request: POST /api/orders, body: {note: none}}`, `note is "gift"`},
		{"request's status", `{click: Fail}, {expect: {request: /api/*, status: 5xx}}`, "", `expect: {request: POST /api/orders}`, "→ 500"},
		{"request's count", `{double_click: Buy}, {expect: {request: POST /api/orders, times: 2}}`, "", `expect: {request: POST /api/orders, times: 1}`, "sent 2 times"},
		{"request of an earlier step", `{click: Buy}, {hover: Save}, {expect: {request: POST /api/orders, times: 0}}`, "", `expect: {request: POST /api/orders}`, "was not sent"},
		{"operation", `{click: Add}, {expect: {operation: Add, body: {id: 1}}}`, "", `expect: {operation: Remove}`, "POST /graphql Add"},
		{"download", `{click: Export}, {expect: {download: "*.csv", contains: "7,22"}}`, "", `expect: {download: orders.pdf}`, "orders.csv"},
		{"save", `{save: code, from: {css: "[readonly]"}}, {save: item, pattern: "(\\w+) cup"}, {fill: {Name: "${item}${code}$${x}"}}, {expect: {field: Name, value: "Red007$${x}"}}`, "", `save: x, pattern: "\\d{9}"`, "nothing fits"},
		{"http", `{http: "POST /api/seed?answer={\"mail\":[{\"text\":\"go+/popup\"}]}", json: {n: 1}, status: 201, save: {link: {path: "$.mail[0].text", pattern: "/\\w+"}}}, {goto: "${link}"}, {expect: Got it}`, "", `http: /api/mail, matches: {sent: true}`, "sent is missing"},
		{"http's status", `{http: "DELETE /api/x?status=404", status: 4xx}`, "", `http: "POST /api/x?status=500"`, "status 500"},
		{"http keeps secrets home", `{http: POST /api/x, form: {p: "${PASSWORD}"}}`, "", `http: "POST http://localhost:1/", body: "${PASSWORD}"`, "was not filled in"},
		{"console", `{expect: {no_console_errors: true}}, {click: Print}`, "", `expect: {no_console_errors: true}`, "out of ink"},
		{"exception", `{expect: Crash}`, "", `click: Crash`, "missing is not defined"},
	}
	r := newRig(t, func(c *session.Config) { c.Settings.Files = t.TempDir() })
	r.dir = r.sessions.Config().Settings.Files
	r.write("note.txt", "hello")
	open := func() *session.Session { return st.Must(r.sessions.Open(t.Context(), session.Options{})) }
	s := open()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.name == "console" || c.name == "tabs" { // these need a browser without a past
				s = open()
			}
			r.take()
			got, err := send(t, r, s, "{goto: /widgets}, "+c.good+", {"+c.bad+", timeout: 1ms}")
			st.Check(t, err)
			for i, step := range got.Steps {
				if explained := step.Explain(progress.Style{}, ""); step.Status.Bad() != (i == len(got.Steps)-1) {
					t.Fatalf("step %d is %s: %s", i, step.Status, explained)
				} else if step.Status.Bad() {
					holds(t, explained, c.why, "Screenshot")
				}
			}
			if said, _ := r.take(); !slices.Equal(slices.Sorted(slices.Values(said)), slices.Sorted(strings.FieldsSeq(c.said))) {
				t.Errorf("the page said %q, not %q", said, c.said)
			}
			st.Must(send(t, r, s, "{dialog: dismiss, optional: true, timeout: 1ms}"))
		})
	}
}

func TestAClientCannotReadTheMachine(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	s := st.Must(r.sessions.Open(t.Context(), session.Options{}))
	for _, steps := range []string{`{type: "${env:HOME}"}`, `{use: x.yaml}`, `{expect: {screenshot: x}}`, `{clik: x}`, ``} {
		if _, err := send(t, r, s, steps); !errors.Is(err, session.ErrInvalid) {
			t.Errorf("%s: %v", steps, err)
		}
	}
}

func TestNoiseHidesNoError(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", `<button onclick="for (let n = 0; n < 12000; n++) console.log(n); console.error('out of ink')">Print</button>
		<button onclick="setTimeout(() => { for (let n = 0; n < 10; n++) post('/bulk', 'x'.repeat(250000)); }); missing()">Crash</button>`)
	r.write("a.test.yaml", "steps: [{click: Print}, {expect: {no_console_errors: true}}]")
	r.write("b.test.yaml", "steps: [{click: Crash}, {expect: Crash}]")
	holds(t, r.run(e2e.Options{}, report.Failed, report.Failed).printed, "out of ink", "missing is not defined")
}

func TestScreenshots(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	page := func(colour string) string {
		return `<main style="background: ` + colour + `">Total <time style="display: inline-block; width: 200px"></time></main><script>$("time").append(Math.random())</script>`
	}
	r.show("/", page("white"))
	r.write("a.test.yaml", "steps:\n  - expect: {screenshot: total, region: {role: main}, mask: {css: time}, tolerance: 0.1%, timeout: 300ms}")
	holds(t, r.run(e2e.Options{}, report.Failed).printed, "no baseline", "--update-screenshots")
	r.write("a.test.yaml", strings.Replace(r.read("a.test.yaml"), "300ms", "30s", 1))
	holds(t, r.run(e2e.Options{UpdateScreenshots: true}, report.Passed).printed, "a.screenshots/total.png")
	r.run(e2e.Options{}, report.Passed)
	r.show("/", page("red"))
	r.write("a.test.yaml", strings.Replace(r.read("a.test.yaml"), "30s", "1ms", 1))
	holds(t, r.run(e2e.Options{}, report.Failed).printed, "differs from its baseline", "Difference")
}
