package drive_test

import (
	"html"
	"testing"

	"github.com/pillion-dev/pillion/internal/steps/steptest"
)

// pushing makes a page move down by a row as the pointer first comes to it, and so just before the press.
const pushing = `<style>body > * { display: block; height: 40px; margin: 0 }</style>
	<script>addEventListener("pointermove", () => document.body.prepend(document.createElement("p")), { once: true })</script>`

func TestAPressFollowsATargetThatMoves(t *testing.T) {
	const buttons = `<button onclick="hear('Delete')">Delete</button><button onclick="hear('Keep')">Keep</button>`
	const fields = `<input aria-label=Name oninput="hear('name')"><input aria-label=Town oninput="hear(value)">`
	const boxes = `<input type=checkbox aria-label=Ads onchange="hear('Ads')"><input type=checkbox aria-label=Terms onchange="hear('Terms')">`
	const frame = `<button onclick="hear('Delete')">Delete</button><iframe style="border: 0" srcdoc="`
	inner := `<body style="margin: 0"><button onclick="parent.hear('Keep')"
		onpointermove="parent.document.body.prepend(document.createElement('p')); onpointermove = null">Keep</button>`
	runUses(t, []use{
		{"a button", pushing + buttons, `{click: Keep}`, "Keep"},
		{"a double click", pushing + buttons, `{double_click: Keep}`, "Keep / Keep"},
		{"a field", pushing + fields, `{fill: {Town: O}}`, "O"},
		{"keys into a field", pushing + fields, `{press: x, into: Town}`, "x"},
		{"a box", pushing + boxes, `{check: Terms}`, "Terms"},
		{"under a frame", pushing + `<iframe srcdoc="<body onclick=parent.hear('ad') style='height: 40px; margin: 0'>"></iframe><button onclick="hear('Keep')">Keep</button>`,
			`{click: Keep}`, "Keep"},
		{"a frame", `<style>body > * { display: block; height: 40px; margin: 0 }</style>` + frame + html.EscapeString(inner) + `"></iframe>`, `{click: Keep}`, "Keep"},
	})
}

func TestATargetThatAlwaysMovesAwayIsNotPressed(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	open(t, r, `<button onpointermove="style.marginLeft = style.marginLeft ? '' : '300px'" onclick="hear(1)">Keep</button>`)
	r.Fail(t, `click: Keep`, `button "Keep"`, "moved")
	r.Pass(t, `{expect: {no_text: heard}}`)
}

func TestWhatAPageAlwaysDoesIsNoMiss(t *testing.T) {
	const ticking = `<script>let n = 0; (function tick() { $("b").textContent = ++n; requestAnimationFrame(tick); })()</script>`
	const card = `<style>div { position: relative; width: 200px } div:hover { translate: 0 -4px } a { display: none; position: absolute; inset: 0 }
		div:hover a { display: block }</style><div><h3>Blue mug</h3><a onclick="hear('card')"></a></div>`
	const overlay = `<h3 onpointerenter="$('div').hidden = false">Blue mug</h3>
		<div hidden style="position: absolute; inset: 5px" onpointerleave="hidden = true" onclick="hear('overlay')"></div>`
	closing := html.EscapeString(`<button onclick="parent.hear('Close'); frameElement.hidden = true">Close</button>`)
	runUses(t, []use{
		{"words that keep changing", `<button data-testid=stop onclick="hear('Stop')">Stop at lap <b></b></button>` + ticking, `{click: {test_id: stop}}`, "Stop"},
		{"a row whose title does", `<ul><li>Uploading <b></b> KB <p><button onclick="hear('Cancel')">Cancel</button></ul>` + ticking, `{click: Cancel}`, "Cancel"},
		{"a card that lifts under its own overlay", card, `{click: Blue mug}`, "card"},
		{"an overlay that follows the pointer", overlay, `{click: Blue mug}`, "overlay"},
		{"a date under its icon", `<label style="position: relative"><i style="position: absolute; width: 20px; height: 20px"></i><input aria-label=Day type=date
			onblur="hear(value)"></label><button>Save</button>`, `{fill: {Day: 2031-03-09}}, {click: Save}`, "2031-03-09"},
		{"a frame as the target", `<iframe srcdoc="<body onclick=parent.hear('map') style='height: 150px'>"></iframe>`, `{click: {css: iframe}}`, "map"},
		{"a frame that the first of two clicks hides", `<iframe srcdoc="` + closing + `"></iframe>`, `{double_click: Close}`, "Close"},
	})
}
