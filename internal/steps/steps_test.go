package steps_test

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/steptest"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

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
	r := steptest.NewRig(t)
	st.Check(t, os.WriteFile(filepath.Join(r.Files, "note.txt"), []byte("hello"), 0o644))
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.name == "console" || c.name == "tabs" {
				r.Reopen(t)
			}
			r.App.Take()
			r.Pass(t, "{goto: /widgets}, "+c.good)
			r.Fail(t, c.bad, c.why, "Screenshot")
			said, _ := r.App.Take()
			if !slices.Equal(slices.Sorted(slices.Values(said)), slices.Sorted(strings.FieldsSeq(c.said))) {
				t.Errorf("the page said %q, not %q", said, c.said)
			}
			r.Pass(t, "{dialog: dismiss, optional: true, timeout: 1ms}")
		})
	}
}

func TestAClientCannotReadTheMachineOrItsSecrets(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	for _, list := range []string{`{type: "${env:HOME}"}`, `{use: x.yaml}`, `{expect: {screenshot: x}}`, `{mock: /x, file: x}`, `{mock: /x}`, `{script: x}`, `{clik: x}`, ``} {
		if _, err := r.Send(t, list); !errors.Is(err, session.ErrInvalid) {
			t.Errorf("%s: %v", list, err)
		}
	}
}

// lateFault is a delegate whose do steps go wrong only at their last check.
type lateFault struct{ steps.Model }

func (lateFault) Do(_ context.Context, run *steps.Run, _ spec.Do) error {
	run.CheckLast(func(context.Context) error { return verdict.Errorf("it was sent twice") })
	return nil
}

func TestAStepEndsOnceAndWithItsLastCheck(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	runner := steps.Runner{Page: page.New(r.Session, traffic.App{Start: r.App.URL}), Scope: vars.NewScope(time.Now(), r.Session.Secrets()), Delegate: lateFault{}}
	results := runner.RunAll(t.Context(), []*spec.Step{
		st.Must(spec.NewStep("do", "Order", spec.Do{Goal: "Order"})),
		st.Must(spec.NewStep("expect", "/", spec.Expect{URL: "/"})),
		st.Must(spec.NewStep("goto", "/popup", spec.Goto{URL: "/popup"})),
	})
	var statuses, outcomes []string
	for _, result := range results {
		statuses = append(statuses, string(result.Status))
	}
	for _, ended := range st.Bodies[trace.StepEnded](r.Session.Dir()) {
		outcomes = append(outcomes, ended.Outcome+" "+ended.Error)
	}
	if !slices.Equal(statuses, []string{"failed", "passed", "skipped"}) || !slices.Equal(outcomes, []string{"passed ", "failed it was sent twice"}) {
		t.Errorf("the results are %q, and the trace has %q", statuses, outcomes)
	}
}

func TestTheTraceShowsThePageAfterEachStep(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Show("/shades", `<body oninput="style.background = 'rgb(0 0 ' + event.target.value + ')'">
		<input aria-label=Above><input aria-label=Below style="display: block; margin-top: 3000px">
		<select aria-label=Shade><option>0<option>130</select>`)
	r.Pass(t, `{goto: /shades}, {fill: {Above: 110}}, {fill: {Above: 115, Below: 120}}, {select: {Shade: 130}}`)
	st.Check(t, r.Session.Close(trace.SessionEnded{}))

	var shades []uint32
	for _, shot := range st.Bodies[trace.Screenshot](r.Session.Dir()) {
		data := st.Must(os.ReadFile(filepath.Join(r.Session.Dir(), trace.ImagesDir, shot.Image)))
		if red, _, blue, _ := st.Must(png.Decode(bytes.NewReader(data))).At(1, 1).RGBA(); red == 0 {
			shades = append(shades, blue>>8)
		}
	}
	if want := []uint32{110, 115, 120, 130}; !slices.Equal(slices.Compact(shades), want) {
		t.Errorf("the pictures show %v, want %v", shades, want)
	}
}
