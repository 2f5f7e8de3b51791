package browser_test

import (
	"fmt"
	"image/color"
	"net/http"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/screenshot"
)

// beneath is a button under every popup, and logs the events of the controls.
const beneath = `<br><button style="width:900px;height:500px" onclick="log('fell through')">Beneath</button><script>
	for (const type of ["input", "change"]) addEventListener(type, (e) => {
		log(type + " " + e.target.value + (e.isTrusted ? "" : " untrusted"));
	});
</script>`

const fruit = `<select aria-label=Fruit><option>Apple<optgroup label="Stone fruit"><option disabled>Apricot<option style="background:#00c800">Cherry</optgroup>
	<option hidden>Secret<option>Éclair 日本 🍒</select>`

// openPicker clicks the icon at the end of the page's input.
func (r *rig) openPicker() browser.View {
	r.t.Helper()
	box := r.one(browser.Query{CSS: "input"}).Box
	return keep(r.t, r.do(click(point(box.Max.X-12, box.Min.Y+box.Dy()/2))))
}

func TestSelect(t *testing.T) {
	t.Parallel()
	strict := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; require-trusted-types-for 'script'")
		fmt.Fprint(w, `<!doctype html><meta charset=utf-8><link rel=stylesheet href=/s.css><script src=/s.js></script>`, fruit, "<br><button>Beneath</button>")
	}
	for name, front := range map[string]any{
		"page":             fruit + beneath,
		"cross-site frame": `<iframe src=OTHER/f style="margin:80px;width:600px;height:60px;scale:1.2"></iframe>` + beneath,
		"closed shadow root": `<div></div><script>const root = $("div").attachShadow({mode: "closed"}); root.innerHTML = ` + "`" + fruit + "`" + `;
			for (const type of ["input", "change"]) root.addEventListener(type, (e) => log(e.isTrusted && type + " " + e.target.value))</script><br><button>Beneath</button>`,
		"modal dialog": `<dialog onclose="log('closed')">` + fruit + beneath + `</dialog><script>$("dialog").showModal()</script>`,
		"strict CSP":   strict,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := visit(t, pages{
				"/": front, "/f": fruit + beneath, "/s.css": typed("text/css", "option:nth-child(2) { background: #00c800 }"),
				"/s.js": typed("text/javascript", `let n = 0; for (const type of ["input", "change"]) addEventListener(type, (e) => navigator.sendBeacon("/log?n=" + n++, type + " " + e.target.value))`),
			})
			cherry := area(t, keep(t, r.click("Fruit")), green)
			if cherry.Empty() {
				t.Fatal("the list is not on the screenshot")
			}
			r.click("Apricot") // disabled
			view := r.do(click(point(cherry.Min.X+10, cherry.Min.Y+10)))
			r.expect("input Cherry", "change Cherry")
			if !area(t, view, green).Empty() {
				t.Error("the list is still open")
			}
		})
	}
}

func TestSelectLeavesNoTrace(t *testing.T) {
	t.Parallel()
	r := page(t, fruit+`<script>
		addEventListener("load", () => new MutationObserver(() => log("mutated")).observe(document, {subtree: true, childList: true, attributes: true}));
		for (const type of ["keydown", "keyup", "focusout", "change", "click"]) addEventListener(type, () => log(type));
	</script>`)
	at := r.at("Fruit")
	before := r.do(click(at), press("esc"))
	after := r.do(click(at), press("down"), click(at))
	r.do(click(at), press("down"), press("enter"), click(at), press("home"), press("enter"))
	r.expect("click", "click", "click", "change", "click", "change")
	if diff := must(screenshot.Compare(before.Frame, after.Frame))(t); diff.Pixels > 0 {
		t.Errorf("the closed control changed in %v", diff.Bounds)
	}
}

func TestLongSelectByKeysAndWheel(t *testing.T) {
	t.Parallel()
	var options strings.Builder
	for n := range 300 {
		fmt.Fprintf(&options, "<option>Room %d", n)
	}
	r := page(t, `<select aria-label=Room style="position:fixed;bottom:20px">`+options.String()+`</select><script>onchange = (e) => log(e.target.value)</script>`)
	at := r.at("Room")
	r.do(click(at), write("room 25\n"), press("space"), press("down"), press("down"), press("enter"), click(at))
	list := r.one(browser.Query{Role: "listbox"})
	keep(t, r.do(actions.Action{Kind: actions.Scroll, At: list.Point, ScrollY: 100_000}))
	r.do(click(point(list.Box.Min.X+20, list.Box.Max.Y-10)))
	r.do(click(at))
	r.click("Room 100")
	r.expect("Room 25", "Room 27", "Room 299", "Room 100")
}

func TestAClickBesideAListClosesItAndLands(t *testing.T) {
	t.Parallel()
	r := page(t, fruit+beneath)
	if view := r.do(click(r.at("Fruit")), click(point(700, 400))); !area(t, view, green).Empty() {
		t.Error("the list is still open")
	}
	r.expect("fell through")
}

func TestPickers(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		input  string
		clicks []string
		keys   []actions.Action
		want   []string
	}{
		"date":         {"type=date value=2026-03-01 min=2025-03-01 max=2026-04-20", []string{"Next month", "April 25, 2026", "April 9, 2026"}, nil, []string{"2026-04-09"}},
		"date by keys": {"type=date value=2026-01-31", nil, []actions.Action{press("pagedown"), press("up"), press("enter")}, []string{"2026-02-21"}},
		"cleared":      {"type=date value=2026-03-01", []string{"Clear"}, nil, []string{""}},
		"month":        {"type=month value=2026-03", []string{"Previous year", "July 2025"}, nil, []string{"2025-07"}},
		"week":         {"type=week value=2026-W52", []string{"January 2, 2027"}, nil, []string{"2026-W53"}},
		"time":         {"type=time value=09:30", []string{"Minute 45", "Period PM"}, []actions.Action{press("enter")}, []string{"09:45", "21:45"}},
		"datetime":     {"type=datetime-local value=2026-03-01T08:00", []string{"March 5, 2026", "Hour 11"}, nil, []string{"2026-03-05T08:00", "2026-03-05T11:00"}},
		"one year":     {"type=date value=2026-03-01 min=2026-03-01 max=2026-04-20", []string{"March 9, 2026"}, nil, []string{"2026-03-09"}},
		"colour":       {"type=color value=#336699", []string{"Pure red"}, nil, []string{"#ff0000"}},
		"colour typed": {"type=color", nil, []actions.Action{write("#12ab9f\n")}, []string{"#12ab9f"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := page(t, "<input "+test.input+">"+beneath, browser.Settings{Locale: "en-US"})
			r.openPicker()
			for _, text := range test.clicks {
				r.click(text)
			}
			r.do(test.keys...)
			var want []string
			for _, value := range test.want {
				want = append(want, "input "+value, "change "+value)
			}
			r.expect(want...)
		})
	}
}

func TestAScriptMayOpenAPicker(t *testing.T) {
	t.Parallel()
	r := page(t, `<input type=date value=2026-03-01 style="opacity:0;width:0">`+button("$('input').showPicker()")+beneath, browser.Settings{Locale: "de-DE"})
	keep(t, r.click("Go"))
	r.click("17. März 2026")
	r.expect("input 2026-03-17", "change 2026-03-17")
}

func TestDatalist(t *testing.T) {
	t.Parallel()
	r := page(t, `<input aria-label=City list=cities onchange="log(value)" onkeydown="event.key == 'Enter' && log('enter')">
		<datalist id=cities><option>Oslo<option value=Porto label=Portugal><option>Portland</datalist><p style="height:400px;background:#ff0" onclick="log('fell through')">`)
	yellow := color.RGBA{255, 255, 0, 255}
	at := r.at("City")
	keep(t, r.do(click(at), write("por")))
	if text := must(r.Text(t.Context()))(t); strings.Contains(text, "Oslo") || !strings.Contains(text, "Portugal") {
		t.Errorf("the suggestions are %q", text)
	}
	r.click("Portland")
	view := r.do(press("ctrl+a"), write("o"), press("down"), press("down"), press("enter"))
	if img := must(view.Frame.Image())(t); img.RGBAAt(at.X, area(t, view, yellow).Min.Y+5) != yellow {
		t.Error("the list is still open")
	}
	r.do(press("ctrl+a"), write("Os\n"))
	r.expect("Portland", "Porto", "enter", "Os")
}

func TestAPickerFitsASmallDisplay(t *testing.T) {
	t.Parallel()
	r := page(t, `<input type=datetime-local value=2026-03-01T08:00 onchange="log(value)">`,
		browser.Settings{Locale: "en-US", Display: actions.Size{Width: 320, Height: 300}})
	r.openPicker()
	r.click("Period PM")
	r.expect("2026-03-01T20:00")
}

func TestAListThatOpensAfterTheActionCanBeClicked(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{})
	r := visit(t, pages{
		"/":      fruit + button("fetch('/later').then(() => { $('select').showPicker(); log('open'); })") + beneath,
		"/later": func(http.ResponseWriter, *http.Request) { <-asked },
	})
	_, err := r.Do(t.Context(), click(r.at("Go")), browser.Delivered)
	close(asked)
	must(0, err)(t)
	r.expect("open")
	cherry := area(t, r.do(), green)
	r.do(click(point(cherry.Min.X+10, cherry.Min.Y+10)))
	r.expect("open", "input Cherry", "change Cherry")
}

func TestAChoiceCountsAsAPersonsGesture(t *testing.T) {
	t.Parallel()
	// Opening the list by script uses up the click's activation.
	r := page(t, `<select onchange="log(navigator.userActivation.isActive)"><option>Camera<option>Upload</select>`+button("$('select').showPicker()"))
	r.click("Go")
	r.do(press("down"), press("enter"))
	r.expect("true")
}
