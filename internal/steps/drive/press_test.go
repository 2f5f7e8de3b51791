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
