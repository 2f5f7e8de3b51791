package browser_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/browser"
)

func rows(names ...string) string {
	var html strings.Builder
	for i, name := range names {
		fmt.Fprintf(&html, `<tr id=r%d><td>%d minutes ago<td>%s<td><button onclick="log('%[3]s')"><b>Order</b></button>`, i, len(names)+i, name)
	}
	return "<table>" + html.String() + "</table>"
}

func TestAnElementIsDescribedAndFoundAgain(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/":        `<iframe title=Shop src=OTHER/first style="margin:100px;width:500px"></iframe>`,
		"/first":   rows("Red cup", "Blue mug", "Blue mug XL"),
		"/changed": `<div style="height:2000px"></div><iframe title=Shop src=OTHER/second></iframe>`,
		"/second":  `<div style="height:900px"></div>` + rows("Blue mug XL", "Pot", "Bowl", "Blue mug"),
		"/gone":    `<iframe title=Shop src=OTHER/third></iframe>`,
		"/third":   rows("Blue mug XL"),
	})
	e := must(r.Describe(t.Context(), *r.one(browser.Query{Text: "order", In: &browser.Query{Text: "Blue mug"}}).Point))(t)
	want := browser.Target{Role: "button", Name: "Order", Row: []string{"Blue mug"}, Hint: "button", Frames: []browser.Frame{{Origin: r.other(), Title: "Shop"}}}
	if diff := cmp.Diff(want, e.Target); diff != "" {
		t.Fatal(diff)
	}

	r.do(goTo(r.url + "/changed"))
	found := must(r.Locate(t.Context(), want))(t)
	if len(found) != 1 || found[0].Usable() {
		t.Fatalf("found %+v", found)
	}
	if e = must(r.Reach(t.Context(), found[0]))(t); !e.Usable() {
		t.Fatalf("not reached: %+v", e)
	}
	r.do(click(e.Point))
	r.expect("Blue mug")

	r.do(goTo(r.url + "/gone"))
	if found := must(r.Locate(t.Context(), want))(t); len(found) > 0 {
		t.Errorf("a similar row was found: %v", found)
	}
}

func TestElementStates(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": `
		<label>Email * <input data-testid=mail value=ada></label> <div>Age</div><input> <input type=password placeholder=Password value=abc>
		<label><input type=checkbox checked hidden> Gift wrap</label> <button disabled>Pay</button> <button hidden>Ghost</button>
		<div style="position:relative"><button>Under</button><iframe src=/f></iframe><div role=dialog aria-label=Cookies style="position:absolute;inset:0"></div></div>`,
		"/f": "<button>Framed</button>"})
	for text, want := range map[string]string{
		"email":     `textbox "Email *" mail "ada" checked=false usable=true `,
		"Age":       `textbox "Age"  "" checked=false usable=true `,
		"Password":  `textbox "Password"  "•••" checked=false usable=true `,
		"Gift wrap": `checkbox "Gift wrap"  "" checked=true usable=true `,
		"Pay":       `button "Pay"  "" checked=false usable=false `,
		"Under":     `button "Under"  "" checked=false usable=false dialog "Cookies"`,
		"Framed":    `button "Framed"  "" checked=false usable=false dialog "Cookies"`,
	} {
		e := r.one(browser.Query{Text: text})
		name := e.Label
		if name == "" {
			name = e.Name
		}
		if got := fmt.Sprintf("%s %q %s %q checked=%v usable=%v %s", e.Role, name, e.TestID, e.Value, e.Checked, e.Usable(), e.CoveredBy); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if found := must(r.Find(t.Context(), browser.Query{Text: "Ghost"}))(t); len(found) > 0 {
		t.Errorf("found %v", found)
	}
	r.click("Email")
	if e := must(r.Focused(t.Context()))(t); e.TestID != "mail" {
		t.Errorf("the focus is on %v", e)
	}
}

func TestTextAndOutline(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/": `<nav><a href=/ style="position:fixed;left:0;top:0;width:100px;height:20px">Home</a></nav><h1>Cart</h1><p>Two <b>blue</b> mugs<span hidden>!</span></p>
			<p style="opacity:0">Faded</p><div id=host></div><iframe title=Help src=OTHER/f></iframe><button disabled style="margin-top:2000px">Pay</button>
			<script>host.attachShadow({mode: "closed"}).innerHTML = "<p>In the shadow</p>"</script>`,
		"/f": "Ask us",
	})
	if got, want := must(r.Text(t.Context()))(t), "Home\nCart\nTwo blue mugs\nIn the shadow\nPay\nAsk us"; got != want {
		t.Errorf("the text is %q, want %q", got, want)
	}
	want := `navigation
  link "Home" (50, 10)
heading "Cart"
"Two blue mugs"
"In the shadow"
button "Pay" disabled (out of view)
frame "Help"
  "Ask us"`
	if diff := cmp.Diff(want, must(r.Outline(t.Context()))(t)); diff != "" {
		t.Error(diff)
	}
}

func TestAMarginPartsWords(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": `<p>Depot<a style="margin-left:24px">Roster</a><p><i><b style="margin-right:4px">Total</b></i><span>5</span>
		<p><a style="padding:8px">Home</a><a style="padding:8px">About</a>
		<p><mark style="padding:4px">Grape</mark>fruit<p>$<span style="margin-left:4px">22</span>`})
	if got, want := must(r.Text(t.Context()))(t), "Depot Roster\nTotal 5\nHome About\nGrapefruit\n$22"; got != want {
		t.Errorf("the text is %q, want %q", got, want)
	}
	if got := must(r.BlocksWith(t.Context(), "Total 5"))(t); !slices.Equal(got, []string{"Total 5"}) {
		t.Errorf("the blocks are %q", got)
	}
}

func TestABlankPointIsKnownByWhatItIsIn(t *testing.T) {
	t.Parallel()
	column := func(title string) string {
		return `<div class=lane style="float:left;width:200px"><div><div>0</div><div>` + title + `</div></div><div style="height:200px"></div></div>`
	}
	editor := `<div role=code style="clear:both"><div style="height:50px"></div><div style="height:50px"></div></div>`
	r := visit(t, pages{"/": column("To do") + column("Done") + editor, "/changed": editor + column("Done") + column("Doing") + column("To do")})
	var targets []browser.Target
	for _, y := range []int{150, 330} {
		targets = append(targets, r.targetAt(*point(300, y)))
	}
	r.do(goTo(r.url + "/changed"))
	for i, want := range []string{`group "Done" at (20,120)`, "code <div> at (20,20)"} {
		if found := must(r.Locate(t.Context(), targets[i]))(t); len(found) != 1 || fmt.Sprint(targets[i], " at ", found[0].Box.Min) != want {
			t.Errorf("%v is found as %+v, want %s", targets[i], found, want)
		}
	}
}
