package drive_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/browsertest"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps/steptest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// listening lets a page call hear with what it has received, and shows the list of those.
const listening = `<script>var heard = [], hear = (what) => { heard.push(what); $("output").textContent = "heard " + heard.join(" / ") + " only"; }</script>`

// A use is some steps on a page, and all that the page must hear of them.
type use struct{ name, markup, steps, heard string }

// open goes to a new page with this markup.
func open(t *testing.T, r *steptest.Rig, markup string) {
	t.Helper()
	r.App.Show("/case", listening+markup)
	r.Pass(t, "{goto: /case}")
}

func runUses(t *testing.T, uses []use) {
	t.Parallel()
	r := steptest.NewRig(t)
	st.Check(t, os.WriteFile(filepath.Join(r.Files, "note.txt"), []byte("Ring twice"), 0o600))
	for _, u := range uses {
		t.Run(u.name, func(t *testing.T) {
			open(t, r, u.markup)
			r.Pass(t, fmt.Sprintf("%s, {expect: %q}", u.steps, "heard "+u.heard+" only"))
		})
	}
}

func fixture(name string) string {
	return string(st.Must(os.ReadFile(filepath.Join("testdata", name+".html"))))
}

func TestSelectWorksEveryKindOfList(t *testing.T) {
	const native = `<label>Size <select oninput="hear('input')" onchange="hear([value, event.isTrusted])">
		<option>Small<option disabled>Medium<option>Large<option selected>Huge</select></label>`
	lists := fixture("lists")
	runUses(t, []use{
		{"native, with one trusted change", native, `{select: {Size: large}}`, "input / Large,true"},
		{"native, the first", native, `{select: {Size: Huge}}, {select: {Size: Small}}`, "input / Small,true"},
		{"native, with its keys blocked", `<select aria-label=Size onkeydown="return false" onchange="hear(value)"><option>S<option>M<option>L</select>`,
			`{select: {Size: L}}`, "L"},
		{"native, several", `<select aria-label=Days multiple><option selected>Mon<option>Tue<option>Wed</select><button onclick="hear(1)">Save</button>`,
			`{select: {Days: [Tue, Wed]}}, {expect: {field: Days, value: "Tue, Wed"}}, {click: Save}`, "1"},
		{"options without roles", lists, `{select: {Plain: Fig}}, {expect: {field: Plain, value: Fig}}`, "Fig"},
		{"only some options drawn", lists, `{select: {Virtual: Item 47}}, {select: {Virtual: Item 2}}`, "Item 47 / Item 2"},
		{"options that typing fetches", lists, `{select: {Search: Kiwi}}`, "Kiwi"},
		{"a list that stays open", lists, `{select: {Several: [Fig, Lime]}}, {select: {Several: [Fig]}}, {click: Done}`, "Fig / Lime / done"},
		{"fill chooses where it cannot type", lists, `{fill: {Plain: Lime}}`, "Lime"},
	})
}

func TestFillWorksEveryKindOfField(t *testing.T) {
	const save = `<button onclick="hear($('input').validity.badInput ? 'half' : $('input').value || 'empty')">Save</button>`
	input := func(attributes string) string { return `<label>Field <input ` + attributes + `></label>` + save }
	fill := func(value string) string { return fmt.Sprintf(`{fill: {Field: %q}}, {click: Save}`, value) }
	runUses(t, []use{
		{"a time with seconds", input("type=time step=1"), fill("14:05:09"), "14:05:09"},
		{"seconds left out", input("type=datetime-local step=1"), fill("2031-12-24 08:15"), "2031-12-24T08:15"},
		{"a year that ends by itself", input("type=datetime-local max=2099-01-01T00:00"), fill("2031-12-24T18:15"), "2031-12-24T18:15"},
		{"an emptied date", input("type=datetime-local value=2031-12-24T18:15"), fill(""), "empty"},
		{"a long slider", input("type=range max=1000 value=0"), fill("537"), "537"},
		{"a slider in tenths, from right to left", input("type=range dir=rtl max=1 step=0.1"), fill("0.3"), "0.3"},
		{"a slider with two keys", `<div role=slider aria-label=Field aria-valuenow=4 tabindex=0 style="width:20px;height:20px"
			onkeydown="this.ariaValueNow -= {ArrowLeft: 2, ArrowRight: -2}[event.key] ?? 0"></div><button onclick="hear($('div').ariaValueNow)">Save</button>`, fill("10"), "10"},
		{"an editor in a frame", `<label>Field</label><iframe srcdoc="<body contenteditable>Old"></iframe>
			<button onclick="hear(frames[0].document.body.textContent)">Save</button>`, fill("New"), "New"},
		{"a calendar left open", `<label>Field <input onfocus="days.hidden = false" onblur="days.hidden = true"></label>` + save +
			`<div id=days hidden style="position:absolute;inset:0 0 0 230px"></div>`, fill("today"), "today"},
		{"a box that is partly checked", `<label><input type=checkbox onchange="hear(checked)">All</label><script>$("input").indeterminate = true</script>`,
			`{uncheck: All}`, "true / false"},
		{"a cell that a double click edits", `<table><tr><th>Name<th>Hours<tr><td>Mia<td>1<tr><td>Noor
			<td ondblclick="this.innerHTML = '<input value=2 onchange=hear(value)>'; this.firstChild.focus()">2</table>`,
			`{fill: {Hours: 9}, in: Noor}, {press: Enter}`, "9"},
		{"a drop zone", `<div ondragover="return false" ondrop="event.dataTransfer.files[0].text().then(hear); return false">Drop here</div>`,
			`{upload: note.txt, to: Drop here}`, "Ring twice"},
		{"the browser's refusal", `<form onsubmit="return false"><input aria-label=Code oninput="setCustomValidity('Too short'); checkValidity()"><button onclick="hear(1)">Send</button></form>`,
			`{fill: {Code: a}}, {expect: {no_text: Too short}}, {click: Send}, {expect: Too short}, {press: Tab}, {expect: {no_text: Too short}}`, "1"},
	})
}

func TestATargetIsNarrowedAndAimed(t *testing.T) {
	var rows strings.Builder
	for i := range 30 {
		fmt.Fprintf(&rows, `<li>Row %d <button onclick="hear(%[1]d)">Open</button>`, i+1)
	}
	const frames = `<section><h2>Lamp</h2><iframe srcdoc="<button onclick=parent.hear(1)>Pay</button>"></iframe></section>
		<iframe title=Second srcdoc="<button onclick=parent.hear(2)>Pay</button>"></iframe>`
	const plan = `<div data-testid=plan style="width:400px;height:3000px" onclick="hear([event.offsetX, event.offsetY])"></div>`
	runUses(t, []use{
		{"nth", rows.String(), `{click: Open, nth: 25}, {click: {name: Open, role: button, nth: first}}, {click: Open, nth: last}`, "25 / 1 / 30"},
		{"nth of the rows", rows.String(), `{click: Open, in: {role: listitem, nth: 3}}`, "3"},
		{"at", plan, `{click: {test_id: plan}, at: [25%, 40]}, {click: {test_id: plan}, at: [10, 90%]}`, "100,40 / 10,2700"},
		{"a frame in a card", frames, `{expect: {text: Pay, in: Lamp}}, {click: Pay, in: Lamp}, {click: Pay, in: Second}`, "1 / 2"},
		{"a handler that a timer attaches", `<button>Go</button><script>setTimeout(() => { $("button").onclick = () => hear(1) }, 950)</script>`, `{click: Go}`, "1"},
		{"a handler that a scroll fetches", `<button style="margin-top:3000px">Go</button><script>new IntersectionObserver(async ([seen]) => {
			if (seen.isIntersecting) await fetch("/api/code").then(() => setTimeout(() => { $("button").onclick = () => hear(1) }, 300))
		}).observe($("button"))</script>`, `{click: Go}`, "1"},
	})
}

func TestAFailureGivesTheTrueReason(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	open(t, r, fixture("lists")+`
		<ul><li>Mia <button>Remove</button><li><b>Noor</b> <i>Locked</i><li>Omar Haddad</ul> <a href=#>Help</a> <menu hidden><button>Sign out</button></menu>
		<p><button disabled style="pointer-events:none">Pay</button> <a href=# style="pointer-events:none">Next</a>
		<p><input aria-label=Note> <input aria-label=Total readonly> <input type=radio aria-label=Post checked> <input type=time aria-label=Start>
		<p><textarea aria-label=Query style="all:unset;width:1px;height:1px;position:absolute"></textarea> <span style="display:inline-block;height:0;overflow:hidden"><textarea aria-label=Reply></textarea></span>
		<p><input type=range aria-label=Level step=10> <select aria-label=Size><option>Small<option disabled>Large</select>`)
	for _, c := range [][2]string{
		{`click: Remove, in: Noor`, `in: keeps to the part that reads "Noor Locked"`},
		{`click: Delete, in: Mia`, `in: "Mia" holds button "Remove"`},
		{`click: Remove, in: Pia`, `no row, card or dialog is named "Pia"`},
		{`click: "#pay"`, `write {css: "#pay"}`},
		{`dialog: accept`, "click its button"},
		{`click: Remove, in: Omar`, `is only a part of "Omar Haddad"`},
		{`click: Help, at: [500, 5]`, "at is outside"},
		{`click: {role: button, text: Help}`, "those words are on a link"},
		{`click: Sign out`, "in the page but hidden"},
		{`fill: {Reply: a}`, "in the page but hidden"},
		{`fill: {Query: a}`, "click the editor, and use type"},
		{`click: Remove, nth: 2`, "fits only 1 element"},
		{`click: Pay`, "is disabled"},
		{`click: Next`, "pointer-events: none"},
		{`uncheck: Note`, "cannot be checked"},
		{`uncheck: Post`, "check another of its group"},
		{`fill: {Total: 3}`, "it is read-only"},
		{`fill: {Start: "10:00:30"}`, "has no seconds"},
		{`fill: {Level: 44}`, "does not stop at that value"},
		{`upload: note.txt, to: Mia`, "is not among those on offer"},
		{`select: {Plain: Pear}`, "Fig, Lime"},
		{`select: {Size: Large}`, `option "Large" is disabled`},
	} {
		r.Fail(t, c[0], c[1])
	}
}

func TestNothingIsAbsentFromAPageThatADialogHides(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	open(t, r, `<ul><li>Mia <button onclick="confirm('Sure?') && this.parentNode.remove()">Remove</button></ul>`)
	r.Pass(t, `{click: Remove}, {expect: "Sure?"}, {expect: {in: {role: dialog}, no_text: Mia}}, {expect: {request: DELETE /mia, times: 0}}`)
	for _, absence := range []string{
		"no_text: Mia", "element: Mia, visible: false", "element: Mia, count: 0", "element: Mia, count: {at_most: 1}", "element: {css: li}, texts: []",
	} {
		r.Fail(t, "expect: {"+absence+"}", "cannot be read while a dialog is open")
	}
	r.Fail(t, "click: Remove, in: Mia", "as dialog: accept does")
	r.Pass(t, "{dialog: accept}, {expect: {no_text: Mia}}")
}
