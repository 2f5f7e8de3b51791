package e2e_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps/steptest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/tools"
)

const (
	orderTest = "steps:\n  - do: Order a blue mug with the note gift\n  - expect: Thanks\n"
	mugOrder  = `/orders {"name":"Blue mug","note":"gift"}`
	book      = "a.recording.json"
	// impatient is for a run that is expected not to find something.
	impatient = 700 * time.Millisecond
)

var replay = e2e.Options{Mode: "replay"}

// store is a list of goods. Each pair of changes replaces some of its source.
func store(changes ...string) string {
	return strings.NewReplacer(changes...).Replace(`<label>Note <input id="note"></label><ul></ul><script>
		const order = async (name) => { await post("/orders", { name, note: note.value }); $("output").append("Thanks"); };
		const row = (name) => "<li><span>" + name + "</span> <button onclick='order(previousElementSibling.textContent)'>Order</button>";
		$("ul").innerHTML = ["Red cup", "Blue mug"].map(row).join("");
	</script>`)
}

func recordOrder(t *testing.T, adjust ...func(*session.Config)) *rig {
	r := newRig(t, adjust...)
	r.show("/", store())
	r.write("a.test.yaml", orderTest)
	r.script(reply(fakemodel.Look()), clicks("Note", fakemodel.Type("gift")), clicksIn("Order", "Blue mug"))
	r.run(e2e.Options{}, report.Passed)
	r.wantWrites(mugOrder)
	r.script()
	return r
}

func TestAReplayPressesNothingWrongAndChecksItsWrites(t *testing.T) {
	t.Parallel()
	r := recordOrder(t)
	const sample = "internal/recording/testdata/v2.recording.json"
	if *update {
		st.Check(t, os.WriteFile(sample, []byte(r.read(book)), 0o644))
	}
	if got, want := r.read(book), string(st.Must(os.ReadFile(sample))); got != want {
		t.Errorf("the recording is\n%s", got)
	}
	const send = `await post("/orders", { name, note: note.value });`
	for name, c := range map[string]struct {
		page, why string
		writes    int
	}{
		"a similar row comes first": {store(`"Red cup"`, `"Blue mug XL"`), "", 1},
		"a new field":               {store("note: note", "via: 1, note: note"), "", 1},
		"a refresh and a retry":     {store(send, `await post("/orders?status=401"); await post("/token"); `+send), "", 3},
		"only a similar row":        {store(`"Blue mug"`, `"Blue mug XL"`), "is not on the page", 0},
		"a stressed similar row":    {store(`"Blue mug"`, `"Blue mug <b>XL</b>"`), "is not on the page", 0},
		"two such rows":             {store(`"Red cup"`, `"Blue mug"`), "fits 2 elements", 0},
		"a covered button":          {store("<ul>", `<p style="position: fixed; inset: 50px 0 0; margin: 0; z-index: 1">Sale</p><ul>`), "is covered", 0},
		"a refused write":           {store(`"/orders"`, `"/orders?status=500"`), "the app refused POST /orders", 1},
		"a late double":             {store(send, send+`setTimeout(() => post("/orders", { name, note: note.value }), 200);`), "more often", 2},
		"another product":           {store("{ name,", `{ name: "Red cup",`), `name="Red cup"`, 1},
		"another page":              {store(send, send+`history.pushState(null, "", "/oops");`), "another page", 1},
	} {
		r.show("/", c.page)
		options, want := replay, report.Passed
		if c.why != "" {
			options.StepTimeout, want = impatient, report.Failed
		}
		got := r.try(options)
		if _, writes := r.take(); got.Tests[0].Status != want || len(writes) != c.writes || !strings.Contains(got.printed, c.why) {
			t.Errorf("%s: the app got %q\n%s", name, writes, got.printed)
		}
	}
	if len(r.requests()) > 0 {
		t.Error("a replay asked the model")
	}
}

func TestEveryKindOfWidgetReplays(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(c *session.Config) { c.Settings.Files = t.TempDir() })
	st.Check(t, os.WriteFile(filepath.Join(r.sessions.Config().Settings.Files, "note.txt"), []byte("hello"), 0o644))
	r.write("a.test.yaml", "url: /widgets\nvars: {who: '${unique}'}\nsteps:\n  - do: Use everything, as ${who}\n  - expect: Said out")
	r.script(
		func(r *rig) fakemodel.Reply {
			who := strings.TrimPrefix(r.requests()[0].Task, "Use everything, as ")
			return clicks("Name", fakemodel.Press("ctrl", "a"), fakemodel.Type(who+"${PASSWORD}"))(r)
		},
		clicks("Size", fakemodel.Press("ArrowDown"), fakemodel.Press("Enter")),
		clicks("Gift"),
		func(r *rig) fakemodel.Reply {
			box := r.find(browser.Query{Text: "Day"}).Box
			return fakemodel.Act(fakemodel.Click(box.Max.X-10, box.Min.Y+10))
		},
		clicks("Today"), clicks("Send"),
		clicks("Photo"), aim(actions.DoubleClick, browser.Query{Text: "note.txt"}),
		clicks("Rename", fakemodel.Type("Ada"), fakemodel.Press("Enter")),
		clicks("Delete"), clicks("OK"),
		clicks("Help"), clicks("Got it", fakemodel.Press("ctrl", "w")),
		clicks("Pay now"), clicks("Inside"),
		func(r *rig) fakemodel.Reply {
			path := []actions.Point{*r.find(browser.Query{Text: "Card"}).Point, *r.find(browser.Query{Text: "Done"}).Point}
			return fakemodel.Act(actions.Action{Kind: actions.Drag, Path: path})
		},
		aim(actions.Move, browser.Query{Text: "Account"}), clicks("Sign out"),
	)
	holds(t, r.run(e2e.Options{}, report.Passed).printed, "no checked effect")
	recorded, _ := r.take()
	holds(t, r.read(book), `"text": "${who}${PASSWORD}"`, `"do": "set"`, `"origin": "app"`, `"tab": 2`, `"dialog": "Really delete?"`)
	if strings.Contains(r.read(book), "127.0.0.1") {
		t.Errorf("the recording holds a host:\n%s", r.read(book))
	}

	// Elsewhere, lower down, and with the options the other way round.
	other := newRig(t, withoutModel, func(c *session.Config) { c.Settings.Files = r.sessions.Config().Settings.Files })
	other.dir = r.dir
	other.show("/widgets", `<h1 style="height: 700px">Sale</h1>`+strings.Replace(steptest.Page("widgets"),
		`<option value="s">Small<option value="l">Large`, `<option value="l">Large<option value="s" selected>Small`, 1))
	other.run(replay, report.Passed)
	replayed, _ := other.take()
	const uniqueLength = 10
	if got, want := strings.Join(replayed, " "), strings.Join(recorded, " "); len(recorded) != 9 || got[uniqueLength:] != want[uniqueLength:] || got == want {
		t.Errorf("the replay said\n%s, and the model\n%s", got, want)
	}
	st.NoFileHolds(t, r.dir, "tr0ub4dor")
	st.NoFileHolds(t, other.out, "tr0ub4dor")
}

func TestAListThatDrawsOnlyWhatIsInViewIsScrolled(t *testing.T) {
	t.Parallel()
	list := func(place int) string {
		return fmt.Sprintf(`<div style="height: 4000px"></div><script>addEventListener("scroll", () => {
			const near = Math.abs(scrollY - %d) < 400;
			if (near && !$("button")) document.body.insertAdjacentHTML("beforeend", '<button style="position: absolute; top: %[1]dpx" onclick="say(1)">Pick</button>');
			if (!near) $("button")?.remove();
		})</script>`, place)
	}
	r := newRig(t)
	r.show("/", list(800))
	r.write("a.test.yaml", "steps: [{do: Pick it}, {expect: Said 1}]")
	r.script(reply(fakemodel.Act(actions.Action{Kind: actions.Scroll, At: &actions.Point{X: 300, Y: 300}, ScrollY: 600})), clicks("Pick"))
	r.run(e2e.Options{}, report.Passed)
	r.show("/", list(2000))
	r.run(replay, report.Passed)
}

func TestOnlyAPassedTestIsRecordedAndOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	r := recordOrder(t)
	first := r.read(book)
	r.write("a.test.yaml", orderTest+"  - do: Order a red cup\n  - expect: {text: Never, timeout: 1ms}")
	holds(t, r.run(replay, report.Failed).printed, "has no recording")
	r.script(clicksIn("Order", "Red cup"))
	if r.run(e2e.Options{}, report.Failed); r.read(book) != first {
		t.Error("a failed test was recorded")
	}
	r.write("a.test.yaml", orderTest+"  - do: Order a red cup\n  - expect: ThanksThanks")
	r.script(clicksIn("Order", "Red cup"))
	r.take()
	if got := r.run(e2e.Options{Verify: true}, report.Passed); got.Model.Turns != 2 || len(got.Tests[0].Saved) != 1 {
		t.Errorf("the second step was not recorded alone:\n%s", got.printed)
	}
	const cupOrder = `/orders {"name":"Red cup","note":"gift"}`
	r.wantWrites(mugOrder, cupOrder, mugOrder, cupOrder)
	r.script(clicks("Note", fakemodel.Type("gi"), fakemodel.Type("ft")), clicksIn("Order", "Blue mug"), reply(fakemodel.GiveUp("no cups")))
	before := r.read(book)
	if holds(t, r.run(e2e.Options{Mode: "record"}, report.Failed).printed, "gave up: no cups"); r.read(book) != before {
		t.Error("a failed run changed the recording")
	}
	recordAnew := func() (saved bool) {
		r.script(clicks("Note", fakemodel.Type("gift")), clicksIn("Order", "Blue mug"), done, clicksIn("Order", "Red cup"))
		return len(r.run(e2e.Options{Mode: "record"}, report.Passed).Tests[0].Saved) > 0
	}
	recordAnew() // which lacks what only --verify could be sure of
	if before = r.read(book); recordAnew() {
		t.Errorf("the same recording was written again:\n%s", cmp.Diff(before, r.read(book)))
	}
	r.write(book, `{"version": 3}`)
	_, err := r.runner.Run(t.Context(), e2e.Options{Paths: []string{r.dir}, Mode: "record"})
	holds(t, fmt.Sprint(err), book, "format 3")
}

func TestALateWriteIsRecordedAndAnAutosaveIsPointedOut(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.runner.SetLinger(4 * time.Second)
	page := `<button onclick="say(1); setTimeout(() => [1, 2, 3].map(() => post('/draft')), 1600)">Save</button>`
	r.show("/", page)
	r.write("a.test.yaml", "steps: [{do: Save}, {expect: Said 1}]")
	r.script(clicks("Save"))
	const advice = `at_least_once: ["POST /draft"]`
	holds(t, r.run(e2e.Options{}, report.Passed).printed, advice)
	r.show("/", `<button onclick="say(1); post('/draft')">Save</button>`)
	holds(t, r.run(e2e.Options{Mode: "replay", StepTimeout: impatient}, report.Failed).printed, "never sent", advice)
	r.write("a.test.yaml", "writes: {"+advice+"}\n"+r.read("a.test.yaml"))
	r.run(replay, report.Passed)
}

func TestADebouncedDraftIsNotCountedButClicksAre(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	editor := func(changes ...string) string {
		return strings.NewReplacer(changes...).Replace(`<label>Note <input id="note" oninput="clearTimeout(this.timer); this.timer = setTimeout(draft, 200)"></label>
			<button onclick="put('/count', {})">More</button> <button onclick="post('/notes', { note: note.value }); say(1)">Save</button>
			<script>
				const put = (path, body) => fetch(path, { method: "PUT", body: JSON.stringify(body) });
				const draft = () => put("/draft", { note: note.value });
			</script>`)
	}
	r.show("/", editor())
	r.write("a.test.yaml", "steps: [{do: Write and save}, {expect: Said 1}]")
	r.script(clicks("Note", fakemodel.Type("Blue")), reply(fakemodel.Act(fakemodel.Type(" mug"))), clicks("More"), clicks("More"), clicks("Save"))
	r.run(e2e.Options{}, report.Passed)
	const draft, count = `put("/draft", { note: note.value })`, `put('/count', {})`
	for why, page := range map[string]string{
		"1 passed":                   editor(draft, `window.once ??= put("/draft", { note: "B" })`),
		"1 passed ":                  editor(draft, "0"),
		"the app refused PUT /draft": editor(`"/draft"`, `"/draft?status=500"`),
		"PUT /count was never sent":  editor(count, "window.once ??= "+count),
		"POST /notes lost a value":   editor("'/notes', { note: note.value }", "'/notes', { note: '' }"),
	} {
		r.show("/", page)
		holds(t, r.try(e2e.Options{Mode: "replay", StepTimeout: impatient}).printed, why)
	}
}

func TestARecordingIsNotUsedForOtherValues(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", store())
	test := "vars: {place: second}\nsteps: [{do: 'Order the ${place} thing'}, {expect: Thanks}]"
	r.write("a.test.yaml", test)
	r.script(clicksIn("Order", "Blue mug"))
	r.run(e2e.Options{}, report.Passed)
	r.write("a.test.yaml", strings.Replace(test, "second", "first", 1))
	holds(t, r.run(replay, report.Failed).printed, `when ${place} was "second"`)
}

func TestWhatCannotBeReplayedIsNotRecorded(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(c *session.Config) {
		plain := c.Agent
		c.Agent = func(ctx context.Context) (loop.Agent, error) {
			agent, err := plain(ctx)
			agent.Tools = []loop.Tool{tools.Func("stock", "Look up stock.", func(context.Context, struct{}) (string, error) { return "2", nil })}
			return agent, err
		}
	})
	r.show("/", store(`"Red cup"`, `"Blue mug"`, `"/orders"`, `"`+strings.Replace(r.url, "127.0.0.1", "localhost", 1)+`/orders"`, "await post", "post", "note.value })", "note.value }).catch(() => {})"))
	r.write("a.test.yaml", "steps: [{do: Ask}, {do: Order}, {do: Type}, {expect: Thanks}]")
	r.script(reply(fakemodel.Call("stock", "{}")), done, aim(actions.Click, browser.Query{CSS: "li:last-child button"}), done, clicks("Note", fakemodel.Type("x")), reply(fakemodel.Act(fakemodel.Press("Tab"))))
	holds(t, r.run(e2e.Options{}, report.Passed).printed, "it used stock", "nothing tells")
	if got := r.read(book); strings.Count(got, `"route"`) != 1 {
		t.Errorf("only the last step can be replayed:\n%s", got)
	}
}

func TestHealing(t *testing.T) {
	t.Parallel()
	r := recordOrder(t)
	old, auto := r.read(book), e2e.Options{StepTimeout: impatient}
	r.show("/", store(">Order<", ">Buy<"))

	r.script(clicksIn("Buy", "Red cup"))
	holds(t, r.run(auto, report.Failed).printed, "could not be healed", "lost a value")
	r.script(clicksIn("Buy", "Blue mug"), clicksIn("Buy", "Blue mug"))
	holds(t, r.run(auto, report.Failed).printed, "more often")
	r.script(reply(fakemodel.Fail(401, "invalid_api_key", "no")))
	r.run(auto, report.Errored)
	if _, err := e2e.Accept(r.out); err == nil {
		t.Error("a failed heal was on offer")
	}

	r.take()
	r.script(clicksIn("Buy", "Blue mug"))
	holds(t, r.run(auto, report.Healed).printed, "Before", "After", "pillion test --accept")
	holds(t, r.requests()[0].Task, "must not be repeated", `type "gift"`)
	if r.wantWrites(mugOrder); r.read(book) != old {
		t.Error("the recording changed before the heal was accepted")
	}
	downloaded := filepath.Join(t.TempDir(), "artifact")
	st.Check(t, os.CopyFS(downloaded, os.DirFS(r.out)))
	st.Must(e2e.Accept(downloaded))
	if got := r.read(book); got != strings.Replace(old, `"name": "Order"`, `"name": "Buy"`, 1) {
		t.Errorf("the heal changed more than the button:\n%s", got)
	}
	r.run(replay, report.Passed)

	r.show("/", store(">Order<", ">Get<", "await post(", `await post("/subscribe"); await post(`))
	r.script(clicksIn("Get", "Blue mug"))
	holds(t, r.run(auto, report.Failed).printed, "POST /subscribe is a write that the recording does not have")
}

// byHand runs the tests while a person does something in the first session that waits for one.
func byHand(r *rig, o e2e.Options, kind string, work func(do func(actions.Action))) run {
	result := make(chan run)
	go func() { result <- r.try(o) }()
	st.Eventually(r.t, func() bool { return len(r.sessions.Live()) == 1 })
	s := r.sessions.Live()[0]
	st.Await(r.t, s.Dir(), func(n trace.Note) bool { return n.Kind == kind })
	control := st.Must(s.TakeOver(""))
	work(func(a actions.Action) { st.Check(r.t, control.Do(r.t.Context(), a)) })
	control.HandBack()
	return <-result
}

func TestRecordingByHand(t *testing.T) {
	t.Parallel()
	r := newRig(t, withoutModel)
	page := func(label string) string {
		return store("<ul>", `<input type="password" aria-label="PIN"><ul>`, ">Order<", ">"+label+"<")
	}
	r.show("/", page("Order"))
	r.write("a.test.yaml", orderTest)
	holds(t, r.run(e2e.Options{}, report.Errored).printed, "--by-hand")
	holds(t, byHand(r, e2e.Options{ByHand: true}, "by_hand", func(func(actions.Action)) {}).printed, "1 failed", "nothing was done")
	visit := func(do func(actions.Action), q browser.Query, keys string) {
		at := r.find(q).Point
		do(actions.Action{Kind: actions.Move, At: at})
		do(actions.Action{Kind: actions.Click, At: at})
		for _, key := range keys {
			if key == '\b' {
				do(fakemodel.Press("Backspace"))
			} else {
				do(fakemodel.Type(string(key)))
			}
		}
	}
	got := byHand(r, e2e.Options{Mode: "record", ByHand: true}, "by_hand", func(do func(actions.Action)) {
		visit(do, browser.Query{Text: "PIN"}, st.Password)
		visit(do, browser.Query{Text: "Note"}, "gig\bft")
		visit(do, browser.Query{Text: "Order", In: &browser.Query{Text: "Blue mug"}}, "")
	})
	holds(t, got.printed, "1 passed")
	holds(t, r.read(book), `"text": "gift"`, `"text": "${PASSWORD}"`, `"field": "note"`)
	if n := strings.Count(r.read(book), `"do":`); n != 6 {
		t.Errorf("idle moves or single keys were kept:\n%s", r.read(book))
	}

	r.show("/", page("Buy"))
	got = byHand(r, e2e.Options{Hold: true, StepTimeout: impatient}, "held", func(do func(actions.Action)) {
		visit(do, browser.Query{Text: "Buy", In: &browser.Query{Text: "Blue mug"}}, "")
	})
	holds(t, got.printed, "1 passed", "Saved")
	r.run(replay, report.Passed)
	r.wantWrites(mugOrder, mugOrder, mugOrder)

	r.write("a.test.yaml", failing)
	holds(t, byHand(r, e2e.Options{Hold: true}, "held", func(func(actions.Action)) {}).printed, "1 failed")
}

func TestJudging(t *testing.T) {
	t.Parallel()
	r, keyless := newRig(t), newRig(t, withoutModel)
	keyless.dir = r.dir
	page := func(total string) string {
		return `<main>Total ` + total + `</main><script>document.body.append(Math.random())</script>`
	}
	r.show("/", page("22"))
	keyless.show("/", page("22"))
	r.write("a.test.yaml", "steps: [{do: Say a story}, {judge: The total is 22, region: {role: main}}]")
	verdict := func(word string) move {
		return reply(fakemodel.Call("verdict", `{"reason": "It says so.", "verdict": "`+word+`"}`))
	}
	for _, word := range []string{"fail", "unsure"} {
		r.script(done, verdict(word))
		holds(t, r.run(e2e.Options{}, report.Failed).printed, "verdict is "+word, "It says so.")
	}
	if asked := r.requests()[1]; asked.Turn != 1 || strings.Contains(asked.Body.Raw, "story") || asked.Screen.Height > 50 {
		t.Errorf("the judge saw more than its claim and its region: %.500s", asked.Body.Raw)
	}
	r.write("a.test.yaml", "steps: [{judge: The total is 22, region: {role: main}}]")
	holds(t, keyless.run(replay, report.Failed).printed, "unchecked")
	r.script(verdict("pass"))
	r.run(e2e.Options{}, report.Passed)
	keyless.run(replay, report.Passed)
	keyless.show("/", page("23"))
	holds(t, keyless.run(e2e.Options{StepTimeout: impatient}, report.Failed).printed, "unchecked: the screen has changed")
	holds(t, keyless.run(e2e.Options{StepTimeout: impatient, SkipUnchecked: true}, report.Passed).printed, "skipped as unchecked")
}
