package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

var impatientReplay = e2e.Options{Mode: "replay", StepTimeout: impatient}

// basket is a list of goods with ids that differ on each load, and a cart that is kept on the server or in the browser.
func basket(changes ...string) string {
	return strings.NewReplacer(changes...).Replace(`<ul id="goods"></ul><h2>Cart</h2><ul id="cart"><li>Towel</ul><p>Total: <b>$4.25</b></p><script>
		const goods = [["Red cup", 7], ["Blue mug", 12.5]].map(([name, price]) => ({ name, price, id: crypto.randomUUID() }));
		const add = async (good) => {
			await post("/cart", { productId: good.id, quantity: 1, nonce: Math.random() });
			$("#cart").insertAdjacentHTML("beforeend", "<li>" + good.name);
			$("b").textContent = "$" + (4.25 + good.price).toFixed(2);
		};
		$("#goods").innerHTML = goods.map((good, i) => "<li data-id=" + good.id + "><span>" + good.name + "</span> <span>$" + good.price +
			"</span> <button onclick='add(goods[" + i + "])'>Add</button>").join("");
	</script>`)
}

func recordBasket(t *testing.T, page string) *rig {
	r := newRig(t)
	r.show("/", page)
	r.write("a.test.yaml", "steps: [{do: Add a blue mug}, {expect: Cart}]")
	r.script(clicksIn("Add", "Blue mug"))
	r.run(e2e.Options{Verify: true}, report.Passed)
	r.script()
	return r
}

func TestAReplayIsHeldToItsRowAndItsPage(t *testing.T) {
	t.Parallel()
	r := recordBasket(t, basket())
	for why, page := range map[string]string{
		"1 passed":                  basket("12.5", "14", `[["Red`, `[["Bowl", 3], ["Red`, "Total", "To pay"),
		`not the id of "Blue mug"`:  basket("productId: good", "productId: goods[0]"),
		"no more often than before": basket(`"<li>" + good.name`, `"<li>" + goods[0].name`),
		"went from 4.25 to 11.25":   basket("4.25 + good", "4.25 + goods[0]"),
		"shows the error":           basket(`$("b")`, `document.body.insertAdjacentHTML("beforeend", "<p role=alert>Not saved"); $("b")`),
	} {
		r.show("/", page)
		holds(t, r.try(impatientReplay).printed, why)
	}
}

func TestAReplayPressesItsRowThoughThePageMoves(t *testing.T) {
	t.Parallel()
	r := recordBasket(t, basket())
	const push = `addEventListener("pointermove", () => $("#goods").prepend($("#goods li").cloneNode(true)), { once: true });`
	r.show("/", basket("</script>", push+"</script>"))
	r.run(impatientReplay, report.Passed)
}

func TestWhatIsOnlyStoredInTheBrowserIsChecked(t *testing.T) {
	t.Parallel()
	const send = `await post("/cart", { productId: good.id, quantity: 1, nonce: Math.random() });`
	r := recordBasket(t, basket(send, `localStorage.cart = JSON.stringify([good.id]);`))
	r.show("/", basket(send, `localStorage.cart = JSON.stringify([goods[0].id]);`))
	holds(t, r.run(impatientReplay, report.Failed).printed, "STORE localStorage/cart lost a value")
}

func TestAChangedWriteWaitsToBeAccepted(t *testing.T) {
	t.Parallel()
	r := recordBasket(t, basket())
	old, junit := r.read(book), filepath.Join(t.TempDir(), "junit.xml")

	r.show("/", basket(`"/cart"`, `"/v2/cart"`, "productId: good", "productId: goods[0]"))
	r.run(impatientReplay, report.Failed)
	if _, err := e2e.Accept(r.out); err == nil {
		t.Error("a write that has lost its row was on offer")
	}

	r.show("/", basket(`await post("/cart"`, `await post("/seen"); await post("/v2/cart"`, "quantity", "count"))
	got := r.run(e2e.Options{Mode: "replay", JUnit: junit}, report.Changed)
	holds(t, got.printed, "POST /cart has moved to POST /v2/cart", "POST /seen is a write that", "1 changed", "--accept")
	holds(t, string(st.Must(os.ReadFile(junit))), "<failure", "has moved")
	if got.Verdict() != report.Failed || r.read(book) != old {
		t.Error("a change passed, or was saved, before it was accepted")
	}
	downloaded := filepath.Join(t.TempDir(), "artifact")
	st.Check(t, os.CopyFS(downloaded, os.DirFS(r.out)))
	st.Must(e2e.Accept(downloaded))
	holds(t, r.read(book), `"/seen"`, `"field": "count"`, `"is": "id"`, `"number": "total"`)
	r.run(replay, report.Passed)
}

func TestARecordingOfVersion1IsCheckedAndLeftAsItIs(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	v1 := string(st.Must(os.ReadFile("internal/recording/testdata/v1.recording.json")))
	r.write("a.test.yaml", orderTest)
	r.write(book, v1)
	r.show("/", store("note: note", "comment: note"))
	r.run(e2e.Options{Verify: true}, report.Passed)
	r.show("/", store("note: note.value", `note: ""`))
	if r.run(e2e.Options{}, report.Failed); r.read(book) != v1 {
		t.Errorf("the file was rewritten:\n%s", r.read(book))
	}
	r.show("/", store(">Order<", ">Buy<"))
	r.script(clicksIn("Buy", "Blue mug"))
	r.run(e2e.Options{StepTimeout: impatient}, report.Healed)
	st.Must(e2e.Accept(r.out))
	holds(t, r.read(book), `"version": 2`, `"fields": ["name", "note"]`)
}

func TestAStepThatIsFinishedByHandIsHeldToItsRecording(t *testing.T) {
	t.Parallel()
	r := recordOrder(t)
	old, hold := r.read(book), e2e.Options{Mode: "replay", Hold: true, StepTimeout: impatient}
	at := func(row string) *actions.Point {
		return r.find(browser.Query{Text: "Buy", In: &browser.Query{Text: row}}).Point
	}
	for why, c := range map[string]struct {
		page, row string
		kind      actions.Kind
	}{
		"note is not there":  {store(">Order<", ">Buy<", ", note: note.value", ""), "Blue mug", actions.Click},
		`name is "Red cup"`:  {store(">Order<", ">Buy<"), "Red cup", actions.Click},
		"is not on the page": {store(">Order<", ">Buy<"), "Blue mug", actions.Move},
	} {
		r.show("/", c.page)
		got := byHand(r, hold, "held", func(do func(actions.Action)) { do(actions.Action{Kind: c.kind, At: at(c.row)}) })
		if holds(t, got.printed, "1 failed", why); r.read(book) != old {
			t.Fatalf("%s: the recording is now\n%s", why, r.read(book))
		}
	}
}

func TestAHealThatWritesNothingMustStillTakeTheSameRow(t *testing.T) {
	t.Parallel()
	page := func(label string) string {
		return store(`await post("/orders", { name, note: note.value });`, "", ">Order<", ">"+label+"<")
	}
	r := newRig(t)
	r.show("/", page("Order"))
	r.write("a.test.yaml", orderTest)
	r.script(clicksIn("Order", "Blue mug"))
	r.run(e2e.Options{}, report.Passed)
	r.show("/", page("Buy"))
	r.script(clicksIn("Buy", "Red cup"))
	holds(t, r.run(e2e.Options{StepTimeout: impatient}, report.Failed).printed, `another row than "Blue mug"`)
}

func TestProof(t *testing.T) {
	t.Parallel()
	r := newRig(t, withoutModel)
	var mu sync.Mutex
	var kept []string
	r.app.Handle("/notes", func(w http.ResponseWriter, request *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if note := string(st.Must(io.ReadAll(request.Body))); note != "" {
			kept = append(kept, note)
			fmt.Fprint(w, note) // the page shows what it is answered
		} else {
			fmt.Fprint(w, strings.Join(kept, " "))
		}
	})
	r.show("/", `<label>Note <input></label><button onclick="show({ method: 'POST', body: $('input').value })">Save</button><p></p><script>
		const show = async (options) => $("p").append(" ", await (await fetch("/notes", options)).text());
		show();</script>`)
	const test = "before: [{fill: {Note: first}}, {click: Save}]\nsteps:\n  - fill: {Note: '${unique}'}\n  - click: Save\n  - expect: ${unique}\n"
	prove := e2e.Options{Prove: true, StepTimeout: impatient}
	r.write("a.test.yaml", test)
	got := r.run(prove, report.Unproven)
	if holds(t, got.printed, "passes although POST /notes never reaches", "goto: /", "http: GET /notes"); got.Verdict() != report.Failed {
		t.Error("an unproven test passed the suite")
	}
	r.write("a.test.yaml", test+"  - goto: /\n  - expect: ${unique}\n")
	r.run(prove, report.Passed)
	if len(kept) != 6 { // four runs of the before steps, and two of the steps
		t.Errorf("the app got %q", kept)
	}
}
