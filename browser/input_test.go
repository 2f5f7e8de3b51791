package browser_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

func TestClicks(t *testing.T) {
	t.Parallel()
	r := page(t, `<button>Go</button><script>
		for (const type of ["mousedown", "mouseup", "click", "dblclick", "contextmenu"])
			$("button").addEventListener(type, (e) => { e.preventDefault(); log([type, e.button, e.buttons, e.detail, e.shiftKey ? "shift" : "", e.isTrusted].join(" ")); });
	</script>`)
	at := r.at("Go")
	r.do(
		actions.Action{Kind: actions.Click, At: at, Keys: []string{"SHIFT"}},
		actions.Action{Kind: actions.DoubleClick, AtPointer: true},
		actions.Action{Kind: actions.Click, At: at, Button: actions.Wheel},
		actions.Action{Kind: actions.MouseDown, At: at},
		actions.Action{Kind: actions.MouseUp, AtPointer: true},
	)
	r.expect(
		"mousedown 0 1 1 shift true", "mouseup 0 0 1 shift true", "click 0 0 1 shift true",
		"mousedown 0 1 1  true", "mouseup 0 0 1  true", "click 0 0 1  true",
		"mousedown 0 1 2  true", "mouseup 0 0 2  true", "click 0 0 2  true", "dblclick 0 0 2  true",
		"mousedown 1 4 1  true", "mouseup 1 0 1  true",
		"mousedown 0 1 1  true", "mouseup 0 0 1  true", "click 0 0 1  true",
	)
}

func TestRightClickLeavesThePageUsable(t *testing.T) {
	t.Parallel()
	r := page(t, `<input aria-label=Name oncontextmenu="log('menu')" oninput="log(value)">`)
	r.do(actions.Action{Kind: actions.Click, At: r.at("Name"), Button: actions.Right}, click(r.at("Name")), write("a"))
	r.expect("menu", "a")
}

func TestTextArrivesWhole(t *testing.T) {
	t.Parallel()
	var ascii strings.Builder
	for c := ' '; c <= '~'; c++ {
		ascii.WriteRune(c)
	}
	r := page(t, `<textarea aria-label=Text></textarea>`)
	r.click("Text")
	for _, text := range []string{ascii.String(), "Zażółć ąč Ё e\u0301 日本語\u3000مرحبا 👩‍👩‍👧 a😀b😀c", "one\ntwo\n\nfour", strings.Repeat("long ", 60)} {
		r.do(press("ctrl+a"), write(text))
		if got := r.one(browser.Query{Text: "Text"}).Value; got != text {
			t.Errorf("typed %q, and the field holds %q", text, got)
		}
	}
}

func TestKeyEvents(t *testing.T) {
	t.Parallel()
	r := page(t, `<script>onkeydown = (e) => { e.preventDefault(); log([e.key, e.code, e.keyCode, +e.ctrlKey, +e.shiftKey].join(" ")); }</script>`)
	r.do(write("aB."), press("CTRL", "K"), press("shift+/"), press("Page_Down"), press("RETURN"))
	r.expect("a KeyA 65 0 0", "B KeyB 66 0 1", ". Period 190 0 0", "Control ControlLeft 17 1 0", "k KeyK 75 1 0",
		"Shift ShiftLeft 16 0 1", "? Slash 191 0 1", "PageDown PageDown 34 0 0", "Enter Enter 13 0 0")
}

func TestHeldKeyRepeatsAndIsReleased(t *testing.T) {
	t.Parallel()
	r := page(t, `<script>let again; onkeydown = (e) => { again ||= e.repeat; }; onkeyup = (e) => log(e.key + " " + again)</script>`)
	r.do(actions.Action{Kind: actions.HoldKey, Keys: []string{"a"}, Duration: 1500 * time.Millisecond})
	r.expect("a true")
}

func TestEnterIsReleasedAfterTheFormHasLeft(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/": `<form action=/sent onsubmit="dirty = false"><input aria-label=Name onkeyup="dirty = true"></form>
			<script>let dirty; onbeforeunload = (e) => { if (dirty) e.preventDefault(); }</script>`,
		"/sent": "<body><script>done()</script>",
	})
	if view := r.do(click(r.at("Name")), write("mugs\n")); !isDone(t, view) {
		t.Errorf("the form was not sent: %v", view.Notes)
	}
}

func TestMacEditingChords(t *testing.T) {
	t.Parallel()
	r := page(t, `<input aria-label=From value=carry><input aria-label=To onchange="log(value)">`)
	r.do(click(r.at("From")), press("CMD", "A"), press("META", "X"), click(r.at("To")), press("cmd+v"), press("cmd+left"), write("to \n"))
	r.expect("to carry")
}

func TestNoCharacterIsLostWhenAScriptMovesTheFocus(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ box, later, want string }{
		"at once":        {`<input maxlength=1>`, "((f) => f())", "4 0 2 9 1 7"},
		"in a timer":     {`<input maxlength=1>`, "((f) => setTimeout(f, 30))", "4 0 2 9 1 7"},
		"in a frame":     {`<input maxlength=2 data-size=2>`, "requestAnimationFrame", "40 29 17   "},
		"without limits": {`<input>`, "setTimeout", "4 0 2 9 1 7"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := page(t, strings.Repeat(test.box, 6)+`<button onclick="log([...document.querySelectorAll('input')].map((i) => i.value).join(' '))">Check</button>
				<script>oninput = ({target}) => target.value.length >= (target.dataset.size ?? 1) && `+test.later+`(() => target.nextElementSibling.focus())</script>`)
			r.do(click(r.at("css:input:first-of-type")), write("402917"), click(r.at("Check")))
			r.expect(test.want)
		})
	}
}

func TestKeysWaitForAFrameThatMovesTheFocus(t *testing.T) {
	t.Parallel()
	for name, attributes := range map[string]string{
		"a script's frame":      `onclick="requestAnimationFrame(move)"`,
		"a frame after a timer": `onclick="setTimeout(() => requestAnimationFrame(move))"`,
		"a change of size":      `onclick="new ResizeObserver(move).observe(this); style.width = '500px'"`,
		"a transition":          `style="transition: .3s border-color" ontransitionend="move()"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := page(t, `<style>#first:focus { border-color: red }</style><input id=first `+attributes+`>
				<input id=second onchange="log(value)"><script>move = () => second.focus()</script>`)
			r.do(click(r.at("css:#first")), write("whole\t"))
			r.expect("whole")
		})
	}
}

func TestSecretsAreTypedOnlyWhereAllowed(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/":  `<input aria-label=Own type=password oninput="log(value); value.length == 2 && $('iframe').contentWindow.focus()"><iframe src=OTHER/f></iframe>`,
		"/f": `<input aria-label=Foreign><script>onkeydown = (e) => log("leaked " + e.key)</script>`,
	})
	r.click("Foreign")
	if got := must(r.Focus(t.Context()))(t); got != (browser.Focus{Origin: r.other()}) {
		t.Errorf("the focus is %+v", got)
	}
	own := func(origin string) bool { return origin == r.url }
	_, err := r.TypeSecret(t.Context(), "hunter2", own, browser.Settled)
	wantError(t, err, r.other())

	r.click("Own")
	if got := must(r.Focus(t.Context()))(t); got != (browser.Focus{Origin: r.url, Password: true}) {
		t.Errorf("the focus is %+v", got)
	}
	_, err = r.TypeSecret(t.Context(), "hunter2", own, browser.Settled)
	wantError(t, err, "cannot be typed")
	r.expect("h", "hu")
}

func TestScrollMovesWhatIsUnderThePointer(t *testing.T) {
	t.Parallel()
	r := page(t, `<div style="height:200px;overflow:auto" onscroll="log([scrollLeft, scrollTop])"><div style="width:3000px;height:3000px"></div></div>
		<div style="height:3000px"></div><script>onscroll = () => log(scrollY + " " + (innerWidth > document.documentElement.clientWidth))</script>`)
	scroll := func(at *actions.Point, x, y int) actions.Action {
		return actions.Action{Kind: actions.Scroll, At: at, ScrollX: x, ScrollY: y}
	}
	r.do(scroll(point(100, 100), 0, 240), scroll(point(100, 100), 120, 0), scroll(point(100, 500), 0, 900))
	r.expect("0,240", "120,240", "900 true")
}

func TestHoverStylesAndWebGL(t *testing.T) {
	t.Parallel()
	r := page(t, `<style>canvas { display: none } @media (hover: hover) and (pointer: fine) { b:hover + canvas { display: block } }</style><b>Menu</b><canvas></canvas>
		<script>const gl = $("canvas").getContext("webgl"); gl.clearColor(0, 200 / 255, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT)</script>`)
	if !isDone(t, r.do(actions.Action{Kind: actions.Move, At: r.at("Menu")})) {
		t.Error("the canvas is not on the screenshot")
	}
}

func TestHTML5Drag(t *testing.T) {
	t.Parallel()
	r := page(t, `<p draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')" ondragend="log('end')">Card</p>
		<p style="margin-top:200px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); log(event.dataTransfer.getData('text/plain'))">Done</p>`)
	r.do(drag(*r.at("Card"), *r.at("Done")))
	r.expect("card", "end")
}

func TestADragWaitsForLongPressesAndSlidingRows(t *testing.T) {
	t.Parallel()
	r := page(t, `<body style="user-select:none"><p>Row</p><script>let held, sliding, at;
		onpointerdown = () => setTimeout(() => { held = true; }, 200);
		onpointermove = (e) => {
			if (!held || sliding || at == e.y) return;
			at = e.y;
			sliding = $("p").animate({translate: "0 9px"}, 150).finished.then(() => { sliding = null; });
		};
		onpointerup = () => log(at)</script>`)
	r.do(drag(*point(100, 100), *point(100, 200)))
	r.expect("200")
}

func TestPointerDragIsPaced(t *testing.T) {
	t.Parallel()
	r := page(t, `<body style="user-select:none"><script>const seen = []; onpointermove = (e) => e.buttons && seen.push(e.x + "," + e.y); onpointerup = () => log(seen.join(" "))</script>`)
	r.do(drag(*point(100, 100), *point(300, 100), *point(300, 250)))
	if !eventually(func() bool { return len(r.log()) == 1 }) {
		t.Fatal("the button was not released")
	}
	if seen := strings.Fields(r.log()[0]); len(seen) < 10 || !slices.Contains(seen, "300,100") || seen[len(seen)-1] != "300,250" {
		t.Errorf("the pointer passed %v", seen)
	}
}

func TestBrowserShortcuts(t *testing.T) {
	t.Parallel()
	named := func(name string) string { return fmt.Sprintf(`<script>log(%q)</script>`, name) }
	r := visit(t, pages{"/": named("one"), "/two": named("two"), "/three": named("three")})
	r.do(press("ALT", "LEFT")) // there is nothing to go back to
	r.do(press("CTRL", "L"), write(strings.TrimPrefix(r.url, "http://")+"/two"), press("ENTER"), press("ctrl+l"), write(r.url+"/three\n"))
	r.do(press("alt+left"), press("F5"), press("alt+right"))
	r.do(actions.Action{Kind: actions.Click, Button: actions.Back, At: point(5, 5)})
	view := r.do(actions.Action{Kind: actions.Click, Button: actions.Forward, At: point(5, 5)})
	r.expect("one", "two", "three", "two", "two", "three", "two", "three")
	if view.URL != r.url+"/three" {
		t.Errorf("the URL is %s", view.URL)
	}
}

func TestThePageMayTakeAShortcut(t *testing.T) {
	t.Parallel()
	r := page(t, `<script>log("load"); onkeydown = (e) => { e.preventDefault(); e.key == "Control" || log(e.key); }</script>`)
	r.do(press("F5"), press("ctrl+l"), write("x"))
	r.expect("load", "F5", "l", "x")
}

func TestOnlyWebAddressesOpen(t *testing.T) {
	t.Parallel()
	r := page(t, `<a href="file:///">Files</a>`)
	r.click("Files")
	keep(t, r.do(press("ctrl+l"), write("file:///")))
	_, err := r.Do(t.Context(), press("enter"), browser.Settled)
	wantError(t, err, "only http")
	_, err = r.Do(t.Context(), goTo("chrome://version"), browser.Settled)
	wantError(t, err, "only http")
	if view := r.do(); view.URL != r.url+"/" {
		t.Errorf("the tab went to %s", view.URL)
	}
}
