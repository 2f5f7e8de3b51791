package browser_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/browser"
)

func TestOutlineTellsStatesTablesAndNamelessControls(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": `
		<table aria-label=Orders><thead><tr><th aria-sort=ascending>Item<th>Count<th></thead>
			<tr><td>Blue mug<td><input value=2 aria-label=Count><td><button><svg class="icon-trash" width=9 height=9></svg></button></table>
		<p role=alert>Not <b>saved</b></p><p role=status></p>
		<label>Email <input required aria-invalid=true></label>
		<label><input type=checkbox checked> Gift</label>
		<select aria-label=Size><option>Small<option selected>Large</select>
		<input type=date aria-label=Day readonly>
		<details><summary>More</summary>Hidden</details>
		<div role=tablist><button role=tab aria-selected=true>All</button></div>
		<a href=/mug><h3>Blue mug</h3></a>
		<div onclick=1>Red cup<br>$9</div>
		<p><button data-testid=close data-tooltip=Close style="width:20px;height:20px"></button></p>
		<p>He said "hi"</p><p style="visibility:hidden">Gone <a href=/>too</a></p>`})
	var got []string
	for _, line := range must(r.OutlineLines(t.Context()))(t) {
		got = append(got, strings.Repeat(" ", line.Depth)+line.Text)
		if strings.HasPrefix(line.Text, "checkbox") && !must(r.Find(t.Context(), browser.Query{Handle: line.Handle}))(t)[0].Checked {
			t.Error("the handle is not the checkbox's")
		}
	}
	want := `table "Orders"
 columns "Item" sorted up | "Count" | ""
 row "Blue mug" | "2" | ""
  textbox "Count" = "2"
  button (no name, "icon-trash", beside "Blue mug")
alert
 "Not saved"
textbox "Email" required invalid
checkbox "Gift" checked
combobox "Size" = "Large" options "Small", "Large"
textbox "Day" date readonly
button "More" collapsed
tablist
 tab "All" selected
link "Blue mug"
clickable "Red cup"
 "$9"
button (no name, tooltip "Close", test_id "close")
"He said \"hi\""`
	if diff := cmp.Diff(strings.Split(want, "\n"), got); diff != "" {
		t.Error(diff)
	}
}

func TestALongOutlineSaysThatItIsCut(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": "<h1>Log</h1>" + strings.Repeat("<p>A line of the log", 20_001)})
	lines := must(r.OutlineLines(t.Context()))(t)
	text := must(r.Outline(t.Context()))(t)
	if last := lines[len(lines)-1].Text; !strings.HasPrefix(last, "(cut") || !strings.HasSuffix(text, " more lines)") || lines[2000].InView {
		t.Errorf("the lines end with %q, and the text with %q", last, text[len(text)-40:])
	}
}
