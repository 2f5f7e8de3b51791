package browser_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

func spellLine(line browser.TextLine) string {
	text := line.Text
	for mark, set := range map[string]bool{"live": line.Live, "toast": line.Toast, "error": line.StyledAsError, "row": line.Row != browser.NoRow} {
		if set {
			text += " +" + mark
		}
	}
	parts := strings.Split(text, " +")
	slices.Sort(parts[1:])
	return strings.TrimSpace(fmt.Sprintf("%s/%s %s", line.Section, strings.Join(parts, " +"), line.Label))
}

func TestASnapshotKnowsAnEmptyLayerOverThePage(t *testing.T) {
	const layer = `<p>Text<div style="position:fixed;inset:0;`
	for html, want := range map[string]bool{
		layer + `"></div>`:                     true,
		layer + `pointer-events:none"></div>`:  false,
		layer + `"><span>Our app</span></div>`: false,
		layer + `"></div><div style="position:fixed;inset:0 0 0 80%">A drawer</div>`: false,
	} {
		if got := must(page(t, html).Snapshot(t.Context(), nil))(t).Covered; got != want {
			t.Errorf("covered is %v for %s", got, html)
		}
	}
}

func TestACardThatIsOnlyAFormIsMarked(t *testing.T) {
	const card = `<div class=card><button style="width:200px;height:40px">Add</button><h2>New charge</h2><label>Item <input></label><label>Memo <input></label></div>`
	for html, want := range map[string]bool{card: true, card + card: false} {
		if got := must(page(t, html).Snapshot(t.Context(), []actions.Point{{X: 50, Y: 30}}))(t).Pressed[0]; got.Form != want || got.Control != "" {
			t.Errorf("%s gives %+v", html, got)
		}
	}
}

func TestALineKnowsItsColumn(t *testing.T) {
	r := page(t, `<table><tr><th>Name<th>Value<tr><td>docs<td><code>pages</code><tr><td colspan=2>End</table>
		<dl><dt>Ward:<dd>Cedar<dt>Bed<dd><b>Nine</b></dl><table><tr><th>Owner<td>Kim</table>
		<div><p class=field-label>Plan<p>Team</div><div><p>One<p>Two</div>`)
	got := map[string]string{}
	for _, line := range must(r.Snapshot(t.Context(), nil))(t).Lines {
		got[line.Text] = line.Column
	}
	for text, want := range map[string]string{"docs": "Name", "pages": "Value", "End": "", "Cedar": "Ward", "Nine": "Bed", "Bed": "", "Kim": "Owner", "Team": "Plan", "Two": ""} {
		if column, found := got[text]; !found || column != want {
			t.Errorf("%s is under %q, not %q", text, column, want)
		}
	}
}

func TestAFormsFieldsMayHaveAnyName(t *testing.T) {
	form := "<form><h2>Room %d</h2>"
	for name := range strings.FieldsSeq("id name children attributes className slot title style action method role hidden length elements dataset matches closest") {
		form += "<input type=hidden name=" + name + ">"
	}
	form += "<button>Book</button></form>"
	r := page(t, fmt.Sprintf(form, 1)+fmt.Sprintf(form, 2))
	book := r.one(browser.Query{Text: "Book", In: &browser.Query{Text: "Room 2"}})
	must(r.Describe(t.Context(), *book.Point))(t)
	must(r.Outline(t.Context()))(t)
	if page := must(r.Snapshot(t.Context(), []actions.Point{*book.Point}))(t); len(page.Lines) != 4 || len(page.Pressed) == 0 {
		t.Errorf("the snapshot is %+v", page)
	}
	if forms := must(r.Find(t.Context(), browser.Query{CSS: "form"}))(t); len(forms) != 2 {
		t.Errorf("the forms are %v", forms)
	}
}

func TestAComponentsPropertiesMayHaveAnyName(t *testing.T) {
	r := page(t, `<my-league><h2>Home</h2><button>Edit</button></my-league><my-league><h2>Away</h2><button>Edit</button></my-league><script>
		customElements.define("my-league", class extends HTMLElement {
			constructor() {
				super()
				for (const name of "matches closest children attributes id role title slot labels value name type hidden dataset part prefix".split(" "))
					Object.defineProperty(this, name, {value: [{}]})
			}
		})</script>`)
	edit := r.one(browser.Query{Text: "Edit", In: &browser.Query{Text: "Away"}})
	must(r.Describe(t.Context(), *edit.Point))(t)
	must(r.Outline(t.Context()))(t)
	if page := must(r.Snapshot(t.Context(), []actions.Point{*edit.Point}))(t); len(page.Lines) != 4 || len(page.Pressed) == 0 {
		t.Errorf("the snapshot is %+v", page)
	}
}

func TestASnapshotHasThePagesLines(t *testing.T) {
	r := page(t, `<section><h2>Cart</h2><ul><li>Mug <b>XL</b> <button>Remove</button></ul><dl><dt>Total<dd>$4</dl></section>
		<p hidden>Hidden</p><select><option>Choice</select><p role=status>Saved</p><div class=toast style="color: #c00">Oh</div>
		<span class=text-danger>Sale</span><p class=field-error>Too short</p><iframe srcdoc="<p>Inside"></iframe>`)
	var got []string
	for _, line := range must(r.Snapshot(t.Context(), nil))(t).Lines {
		got = append(got, spellLine(line))
	}
	want := []string{
		"/Cart", "Cart/Mug XL +row", "Cart/Remove +row", "Cart/Total", "Cart/$4 Total",
		"/Saved +live", "/Oh +error +toast", "/Sale", "/Too short +error", "/Inside",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestASnapshotHasTheRowThatIsPressed(t *testing.T) {
	r := page(t, `<div><div class=mail data-list=1 id=m7><span>Lunch</span> <a href=/m/7>Open</a></div>
		<div class=mail data-list=1 id=m8><small>New</small><h3>Roof</h3> <button name=do value=drop>Delete</button></div></div>`)
	got := must(r.Snapshot(t.Context(), []actions.Point{*r.at("Delete")}))(t).Pressed
	button := []browser.Attribute{{Name: "name", Value: "do"}, {Name: "value do", Value: "drop"}}
	own := []browser.Attribute{{Name: "data-list", Value: "1", Shared: true}, {Name: "id", Value: "m8"}}
	want := []browser.Pressed{
		{Texts: []string{"Roof", "New"}, Rank: 1, Attributes: slices.Concat(own, button)},
		{Control: "submit", Texts: []string{"Delete"}, Attributes: button},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheOptionsInARowAreNotItsIDs(t *testing.T) {
	r := page(t, `<div class=card id=bar>Two cows <select><option value=p1>Top Field<option value=p2>Meadow</select> <button>Move</button></div>`)
	got := must(r.Snapshot(t.Context(), []actions.Point{*r.at("Move")}))(t).Pressed[0].Attributes
	if diff := cmp.Diff([]browser.Attribute{{Name: "id", Value: "bar"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestARowThatIsOneButtonHoldsData(t *testing.T) {
	r := page(t, `<ul><li><button id=own><b>VPN drops</b><br>High</button><li><button><b>Printer</b><br>Low</button><li><button><i>Load more</i></button></ul>`)
	got := must(r.Snapshot(t.Context(), []actions.Point{*r.one(browser.Query{CSS: "#own"}).Point}))(t)
	if row := got.Pressed[0]; row.Control != "" || !slices.Equal(row.Texts, []string{"VPN drops", "High"}) {
		t.Errorf("pressed %+v", row)
	}
	for _, line := range got.Lines {
		if line.Control != (line.Text == "Load more") {
			t.Errorf("%q: control is %v", line.Text, line.Control)
		}
	}
}

func TestASnapshotKeepsWhatWasEnteredIntoAFieldThatIsCleared(t *testing.T) {
	r := page(t, `<form onsubmit="this.reset(); return false"><label>Note <input name=note aria-invalid=true></label></form><input type=password value=x>`)
	must(r.Snapshot(t.Context(), nil))(t)
	r.do(click(r.at("Note")), write("gift"), press("Enter"))
	fields := must(r.Snapshot(t.Context(), nil))(t).Fields
	if f := fields[0]; f.Name != "note" || f.Label != "Note" || f.Value != "" || f.Entered != "gift" || f.Edits == 0 || !f.Invalid || fields[1].Value != "" {
		t.Errorf("got %+v", fields)
	}
}

func TestRowsThatLookAlikeHaveOneLook(t *testing.T) {
	rows := must(page(t, `<ul><li><b>Milk</b><li><b>Tax</b><li><b class=read>Jam</b></ul>`).Snapshot(t.Context(), nil))(t).Rows
	if rows[0].Look != rows[1].Look || rows[0].Look == rows[2].Look {
		t.Errorf("got %+v", rows)
	}
}

func TestASnapshotHasTheStateOfLinesAndSwitches(t *testing.T) {
	r := page(t, `<s>Old</s><div role=dialog><button role=switch aria-checked=true>Alerts</button></div>`)
	got := must(r.Snapshot(t.Context(), []actions.Point{*r.at("Alerts")}))(t)
	old, alerts, field, pressed := got.Lines[0], got.Lines[1], got.Fields[0], got.Pressed[0]
	if !old.Struck || old.Control || old.Dialog || alerts.Struck || !alerts.Control || !alerts.Dialog {
		t.Errorf("got the lines %+v", got.Lines)
	}
	if field.Type != "switch" || !field.Checked || pressed.Field != field.Ref || !pressed.Dialog {
		t.Errorf("got %+v for %+v", pressed, field)
	}
}
