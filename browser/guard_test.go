package browser_test

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/browser"
)

// orders has a button in each row. It draws them anew, or puts other rows into the same elements as React does without keys.
const orders = `<ul></ul><script>
	const row = (name) => "<li><b>" + name + "</b> <button onclick='heard.push(this.previousElementSibling.textContent)'>Delete</button>";
	var draw = (...names) => { $("ul").innerHTML = names.map(row).join(""); };
	var reuse = (...names) => document.querySelectorAll("b").forEach((b, i) => { b.textContent = names[i]; });
	var heard = [];
	var veil = "<div style='position: fixed; inset: 0' onclick='heard.push(\"cover\")'></div>";
	var cover = () => document.body.insertAdjacentHTML("beforeend", veil);
	var onMove = (change) => addEventListener("pointermove", change, { once: true });
	draw("Kite", "Loom", "Moss");
	addEventListener("focusin", () => heard.push("focus"));
	addEventListener("pointerdown", () => heard.push("down"));
</script><style>b { display: inline-block; width: 80px }</style>`

func TestAGuardedPressLandsOnItsElementOrOnNothing(t *testing.T) {
	t.Parallel()
	r := page(t, orders)
	for name, c := range map[string]struct{ change, heard string }{
		"nothing changes":                  {`0`, "down focus Loom"},
		"the list is drawn anew":           {`draw("Kite", "Loom", "Moss")`, "down focus Loom"},
		"the pointer draws it anew":        {`onMove(() => draw("Kite", "Loom", "Moss"))`, "down focus Loom"},
		"a cover comes with the pointer":   {`onMove(cover)`, ""},
		"the row's own cover does":         {`onMove(() => $("li:nth-child(2)").insertAdjacentHTML("beforeend", veil))`, "down cover"},
		"the pointer changes its words":    {`onMove(() => { $("li:nth-child(2) button").textContent = "Delete?"; })`, "down focus Loom"},
		"the pointer gives it another row": {`onMove(() => reuse("Jute", "Kite", "Loom"))`, ""},
		"the pointer has it replaced":      {`onMove(() => { $("li:nth-child(2) button").outerHTML = "<button>Publish</button>"; })`, ""},
		"a frame takes its place":          {`$("li").insertAdjacentHTML("afterend", "<li><iframe></iframe>")`, ""},
		"the list moves":                   {`$("ul").insertAdjacentHTML("afterbegin", row("Jute"))`, ""},
		"the pointer moves it":             {`onMove(() => $("ul").insertAdjacentHTML("afterbegin", row("Jute")))`, ""},
		"it is drawn with a new row":       {`draw("Jute", "Kite", "Loom")`, ""},
		"the pointer draws a new row":      {`onMove(() => draw("Jute", "Kite", "Loom"))`, ""},
		"its element is given another row": {`reuse("Jute", "Kite", "Loom")`, ""},
		"something covers it":              {`cover()`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r.do(click(point(600, 600)), goTo(r.url))
			// Any action would use up the guard, so the page changes when it is next asked for its title.
			trap := `void Object.defineProperty(document, "title", { configurable: true, get() { delete document.title; ` + c.change + `; return ""; } })`
			must(r.RunScript(t.Context(), trap, time.Second))(t)
			e := r.one(browser.Query{Text: "Delete", In: &browser.Query{Text: "Loom"}})
			if err := r.Guard(t.Context(), e, *e.Point); err != nil {
				t.Fatal(err)
			}
			must(r.Tabs(t.Context()))(t)
			_, err := r.Do(t.Context(), click(e.Point), browser.Settled)
			if missed := errors.Is(err, browser.ErrMissed); missed != (c.heard == "") || err != nil && !missed {
				t.Errorf("the click ended with %v", err)
			}
			if heard := must(r.RunScript(t.Context(), `heard.join(" ")`, time.Second))(t); string(heard) != strconv.Quote(c.heard) {
				t.Errorf("the page heard %s, want %q", heard, c.heard)
			}
		})
	}
}
