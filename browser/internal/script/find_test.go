package script_test

import (
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/browser"
)

func TestElementsAreFoundByTheirWords(t *testing.T) {
	const plain = `<h1 id=title><span>Your</span> <span>cart</span></h1> <h2>Pay</h2> <button id=pay><b>Pay</b></button>
		<button id=less>-1</button> <button id=tip title="Remove this line"><img alt=Bin></button>
		<i id=icon data-tooltip="Print it" style="display:inline-block;width:9px;height:9px"></i>
		<p id=split>Che<b>ck</b>out</p> <p style="opacity:0">Faded</p> <button id=hover style="opacity:0">On hover</button>
		<p class=unseen>For screen readers</p> <button id=upper style="text-transform:uppercase">Größe</button>
		<input id=done type=checkbox><span id=task>Water the plants</span>`
	long := strings.Repeat("word ", 60)
	runSearches(t, []search{
		{"a control before a heading", plain, text("pay"), "pay"},
		{"words in several children", plain, text("Your cart"), "title"},
		{"a word in several children", plain, text("Checkout"), "split"},
		{"a sign", plain, text("+1"), ""},
		{"a tooltip", plain, text("Remove this line"), "tip"},
		{"a script's tooltip", plain, text("Print it"), "icon"},
		{"transparent text", plain, text("Faded"), ""},
		{"a transparent control", plain, text("On hover"), "hover"},
		{"clipped text", plain, text("For screen readers"), ""},
		{"capitals", plain, text("GRÖSSE"), "upper"},
		{"words beside a checkbox are words", plain, text("Water the plants"), "task"},
		{"and name it as a field", plain, field("Water the plants"), "done"},
		{"the end of a long name", `<a href=#a id=a>` + long + `one</a><a href=#b id=b>` + long + `two</a>`, text(long + "two"), "b"},
		{"what a search has highlighted", `<div role=option><b>Grape</b>fruit</div><div role=option id=more><b>Grape</b> juice</div>`,
			browser.Query{Role: "option", Text: "Grape"}, "~more"},
		{"a slot in a closed root", `<div id=host>Send</div><script>
			host.attachShadow({mode: "closed"}).innerHTML = "<button id=inner><slot></slot></button>"</script>`, text("Send"), "inner"},
		{"a dialog before the page", `<button>Delete</button><div role=dialog aria-modal=true>
			<div style="position:fixed;inset:20%"><button id=asked>Delete</button></div></div>`, text("Delete"), "asked"},
	})
}

func TestFieldsAreFoundByWhatAPersonTakesForTheirLabel(t *testing.T) {
	const fields = `
		<p><label for=colour>Colour</label><span id=colour role=combobox class=box>Red</span></p>
		<p><span id=s>Size</span><button id=size aria-haspopup=listbox aria-labelledby="s size">Large</button></p>
		<div><label for=hidden>Country</label><select id=hidden class=unseen aria-hidden=true data-testid=country></select>
			<span><span id=country role=combobox class=box>Peru</span></span></div>
		<div><label for=wrapped>Port</label><div id=port role=combobox class=box><select id=wrapped hidden></select>Any</div></div>
		<div><b id=v>Volume</b><div role=group aria-labelledby=v><div id=volume role=slider class=box></div></div></div>
		<div><label>Story</label><div><button aria-pressed=false>Bold</button></div><div><div id=story contenteditable class=box></div></div></div>
		<p><button id=news role=switch class=box></button><input type=checkbox aria-hidden=true style="opacity:0"><label for=news>News</label></p>
		<p><select id=fruit><option value="">Pick one<option selected>Fig</select></p>
		<div data-testid=wrapper><div><input id=inside></div></div>
		<div style="height:0;overflow:hidden"><div><label>Folded <input type=checkbox></label></div></div>
		<div><label for=body>Body</label><textarea id=body hidden></textarea><iframe id=frame srcdoc="<body contenteditable>"></iframe></div>`
	const open = `<label id=l for=city>City</label><input id=city role=combobox aria-controls=list>
		<ul id=list role=listbox aria-labelledby=l><li role=option>Bern</ul>`
	runSearches(t, []search{
		{"a label for a role", fields, field("Colour"), "colour"},
		{"a button that opens a list", fields, field("Size"), "size"},
		{"a widget beside a hidden select", fields, field("Country"), "country"},
		{"the same by the select's test id", fields, browser.Query{TestID: "country", Field: true}, "country"},
		{"a widget around a hidden select", fields, field("Port"), "port"},
		{"a group's label", fields, field("Volume"), "volume"},
		{"an editor under its toolbar", fields, field("Story"), "story"},
		{"a switch and its twin", fields, field("News"), "news"},
		{"a select's empty option", fields, field("Pick one"), "fruit"},
		{"a wrapper's test id", fields, browser.Query{TestID: "wrapper", Field: true}, "inside"},
		{"a field in a closed panel", fields, field("Folded"), ""},
		{"an editor's frame", fields, field("Body"), "frame"},
		{"a dropdown and its open list", open, field("City"), "city"},
	})
}

func TestInNeverLeavesItsRow(t *testing.T) {
	remove := text("Remove")
	const (
		rows = `<div class="item paid"><div><b>Mia</b></div><i>Paid</i><button id=mia>Remove</button></div>
			<div class="item late"><div><b>Noor</b></div><i>Late</i><span>Locked</span></div>`
		plainRows = `<div><div><span>Mia</span><button id=mia>Remove</button></div><div><span>Noor</span><span>Locked</span></div></div>`
		nameOnly  = `<div><div class=line>Mia <button id=mia>Remove</button></div><div class=line>Noor</div></div>`
		card      = `<main><div><div class=box><div style="background:#eee"><h3>Lamp</h3><span>New</span></div><p>Gift</p><button id=buy>Buy</button></div></div>
			<div class=box>Voucher <button id=voucher>Remove</button></div></main>`
		undrawn  = `<div><div><div><b>Lamp</b> <i>New</i></div><button id=buy>Buy</button></div></div><aside><button>Remove</button></aside>`
		sections = `<form><h2>Billing</h2><label>Street <input id=billing></label><h2>Shipping</h2><label>Street <input id=shipping></label>
			<label>Floor <input></label></form>`
		table = `<nav><a href=#>Noor</a><button>Remove</button></nav><table><tr><th>Name<th>Hours<th>Rate<th>
			<tr id=r1><td>Mia<td id=h1>7<td><input id=rate1><td><button id=mia>Remove</button>
			<tr id=r2><td>Noor Ali<td id=h2>9<td><input id=rate2><td><button id=noor>Remove</button></table>`
		split = `<main><div><table><thead><tr><th width=90>Name<th width=200>Rate</table></div>
			<div><table><tr><td width=90>Mia<td width=200><input id=rate></table></div>`
		titled = `<section><h1>Noor</h1><button>Remove</button><ul><li>Mia <button>Remove</button><li>Noor</ul></section>`
		nested = `<section><h2>Today</h2><ul><li>Mia <button id=today>Remove</button></ul></section>
			<section><h2>Later</h2><ul><li>Mia <button id=later>Remove</button></ul></section>`
	)
	runSearches(t, []search{
		{"a group whose name is in a slot", `<div id=host><button id=inner>Remove</button></div><button>Remove</button><script>
			host.attachShadow({mode: "open"}).innerHTML = "<fieldset><label><slot name=label>Plan</slot></label><slot></slot></fieldset>"</script>`,
			in(remove, "Plan"), "inner"},
		{"rows that differ by state", rows, in(remove, "Mia"), "mia"},
		{"one of those without the button", rows, in(remove, "Noor"), ""},
		{"rows without classes", plainRows, in(remove, "Mia"), "mia"},
		{"one of these without the button", plainRows, in(remove, "Noor"), ""},
		{"a row that is only its name", nameOnly, in(remove, "Noor"), ""},
		{"a card, past its header", card, in(text("Buy"), "Lamp"), "buy"},
		{"the only card", card, in(remove, "Lamp"), ""},
		{"a card with no edge", undrawn, in(text("Buy"), "Lamp"), "buy"},
		{"and what stands beside it", undrawn, in(remove, "Lamp"), ""},
		{"under a heading", sections, in(field("Street"), "Shipping"), "shipping"},
		{"up to the next heading", sections, in(field("Floor"), "Billing"), ""},
		{"a field by its column", table, in(field("Rate"), "Mia"), "rate1"},
		{"a cell by its column", table, in(text("Hours"), "Noor Ali"), "h2"},
		{"a row by its role", table, browser.Query{Text: "Remove", In: &browser.Query{Role: "row", Text: "Noor Ali"}}, "noor"},
		{"a row with more words", table, browser.Query{Text: "Remove", In: &browser.Query{Role: "row", Text: "Ali"}}, "~noor"},
		{"which may be allowed", table, browser.Query{Text: "Remove", In: &browser.Query{Text: "Ali", Partial: true}}, "noor"},
		{"the last row", table, browser.Query{Text: "Remove", In: &browser.Query{Role: "row", Nth: -1}}, "noor"},
		{"headings in a table of their own", split, in(field("Rate"), "Mia"), "rate"},
		{"a title that repeats a row's name", titled, in(remove, "Noor"), ""},
		{"a row in a section", nested, browser.Query{Text: "Remove", In: new(in(text("Mia"), "Later"))}, "later"},
	})
}

func TestEveryMatchAndAllItsTextAreReturned(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	long := strings.Repeat("All is well. ", 1000) + "The end"
	s.show(t, strings.Repeat("<li>Item", 1500)+"<li>Last</li><p>"+long)
	if items := s.find(t, css("li")); len(items) != 1501 || items[1500].Text != "Last" {
		t.Errorf("found %d items", len(items))
	}
	if got := s.one(t, css("p")).Text; got != long {
		t.Errorf("got %d of %d characters", len(got), len(long))
	}
}
