package script_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/browser"
)

func TestTextIsWhatScrollingCanBringIntoView(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	const (
		drawer = `position:fixed;top:0;width:200px;height:100%;`
		slides = `<div style="width:200px;overflow:hidden"><div style="display:flex;transform:translateX(-200px)">
			<p style="flex:0 0 200px">One<p style="flex:0 0 200px">Two<p style="flex:0 0 200px">Three</div></div>`
	)
	for markup, want := range map[string]string{
		`<div style="` + drawer + `right:0">Open</div><div style="` + drawer + `right:-200px">Shut</div>`:                           "Open",
		`<div style="` + drawer + `left:0;translate:-100%;overflow:auto"><p>Shut</div>Page`:                                         "Page",
		`<nav style="width:200px;margin-left:-300px">Shut</nav>Page`:                                                                "Page",
		`<body style="overflow-x:hidden"><div style="position:absolute;left:100%">Shut</div>Page`:                                   "Page",
		`<div style="height:0;overflow:hidden"><p>Folded</p><p style="position:fixed;top:0">Escaped</p></div>`:                      "Escaped",
		`<div style="height:50px;overflow:auto"><p style="margin:900px 0 0 2000px">Far</div><p style="margin-top:200vh">Low`:        "Far\nLow",
		`<body style="overflow:hidden"><p style="margin-top:200vh">Behind a dialog`:                                                 "Behind a dialog",
		`<html dir=rtl><p style="margin-right:200vw;width:90px">Left`:                                                               "Left",
		`<div style="position:fixed;inset:0;overflow:hidden"><div style="translate:0 -9px"><p>Top<p style="margin-top:200vh">Eased`: "Top\nEased",
		`<div style="height:40px;overflow:auto;display:flex;flex-direction:column-reverse"><p>New<p>Old<p>Oldest</div>`:             "New\nOld\nOldest",
		`<span class=unseen>Spoken</span><details><summary>More</summary>Folded</details>`:                                          "More",
		"1\u202f200\u00a0€": "1\u202f200 €",
		slides:              "Two",
	} {
		s.show(t, markup)
		if got := s.text(t); got != want {
			t.Errorf("%s\nreads %q, want %q", markup, got, want)
		}
	}
}

func TestBlocksSayOnlyWhatThePageDoes(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	for markup, want := range map[string][]string{
		`<p>Order<p>Not <b>pa</b>id <i>yet</i><p>Thanks`:                              {"Not paid yet"},
		`<table><tr><td>Un<td>Paid<tr><td>Due</table>`:                                {"Un Paid"},
		`<p><input type=submit value=Paid>`:                                           {"Paid"},
		`<p><select><option>Due<option>Paid</select>`:                                 {""},
		`<div style="opacity:0"><p>Paid</div>`:                                        {""},
		`<div hidden><p>Paid</div>`:                                                   {""},
		`<details><summary>More</summary><p>Paid</details>`:                           {""},
		`<canvas><p>Paid</canvas>`:                                                    {""},
		`<div style="height:0;overflow:hidden"><p>Paid</div>`:                         {""},
		`<p title=Paid>Due<script>"Paid"</script>`:                                    nil,
		`<div><template shadowrootmode=open><p>Is <slot></slot></template>Paid</div>`: {"Is Paid"},
	} {
		s.show(t, markup)
		got, err := s.BlocksWith(t.Context(), "paid")
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", markup, err, diff)
		}
	}
}

func TestAFieldsValueIsWhatItShows(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	const search = `<input role=combobox style="width:2px;border:0" aria-label=`
	s.show(t, `
		<div class=box><span>Bern</span>`+search+`One><span>▾</span></div>
		<div class=box><div>Tea <button>Remove</button></div><div>Rice <span>×</span></div>`+search+`Several></div>
		<div class=box><span id=hint>Choose</span>`+search+`Described aria-describedby=hint></div>
		<div class=box><span class=placeholder style="color:#aaa">Choose</span>`+search+`Greyed></div>
		<div class=box><span class=placeholder>Bern</span>`+search+`Black></div>
		<div class=box><span>Bern</span><input role=combobox aria-label=Typed value=Ba></div>
		<p>Sort by <input role=combobox aria-label=Plain> and more</p>
		<button role=combobox aria-label=Unset data-placeholder><span>Choose</span><span>▾</span></button>
		<div role=combobox aria-label=Listed><div role=listbox><div role=option aria-selected=true>Bern</div></div></div>
		<button aria-haspopup=listbox aria-label=Button>Bern</button>
		<input type=password aria-label=Password value=opal>`)
	for label, want := range map[string]string{
		"One": "Bern", "Several": "Tea, Rice", "Described": "", "Greyed": "", "Black": "Bern", "Typed": "Ba",
		"Listed": "Bern", "Plain": "", "Unset": "", "Button": "Bern", "Password": "••••",
	} {
		if got := s.one(t, field(label)).Value; got != want {
			t.Errorf("%s holds %q, want %q", label, got, want)
		}
	}
	if got := s.one(t, field("Password")).Password(); got != "opal" {
		t.Errorf("the password is %q", got)
	}
}

func TestOnlySomeElementsCanBeChecked(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.show(t, `<input aria-label=Text> <input type=radio aria-label=Radio checked> <button aria-pressed=false>Toggle</button>
		<button>Button</button> <div role=checkbox aria-checked=mixed>Some</div>`)
	type state struct{ Checkable, Checked, Mixed bool }
	for label, want := range map[string]state{
		"Text": {}, "Button": {}, "Radio": {true, true, false}, "Toggle": {true, false, false}, "Some": {true, false, true},
	} {
		if e := s.one(t, text(label)); (state{e.Checkable, e.Checked, e.Mixed}) != want {
			t.Errorf("%s: checkable %v, checked %v, mixed %v", label, e.Checkable, e.Checked, e.Mixed)
		}
	}
}

func TestATableIsReadByItsHeadings(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.show(t, `<table><caption>Plain</caption><tr><th>Item<th>Count<tr><th>Tea<td><input value=2><tr hidden><td>Gone<td>0</table>
		<section><h2>Split</h2><div><table><thead><tr><th>Item<th>Count</table></div><div><table><tr><td>Tea<td>2</table></div></section>
		<div role=grid aria-label=Divs><div role=row class=flex><b role=columnheader>Item</b><b role=columnheader>Count</b></div>
			<div role=rowgroup><div role=row class=flex><i role=gridcell>Tea</i><i role=gridcell>2</i></div></div></div>
		<table aria-label=Grouped><tr><th colspan=2>Order<tr><th>Item<th>Count<tr><td>Tea<td>2</table>`)
	want := &browser.Table{Columns: []string{"Item", "Count"}, Rows: [][]string{{"Tea", "2"}}}
	for _, name := range []string{"Plain", "Split", "Divs", "Grouped"} {
		if diff := cmp.Diff(want, s.one(t, browser.Query{Text: name, Table: true}).Table); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAClickIsAimedWhereItReachesTheElement(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	const tall = `<div style="height:2000px"></div>`
	for name, c := range map[string]struct{ markup, coveredBy string }{
		"under a tall sticky header": {`<div style="position:sticky;top:0;height:70vh;background:tan"></div>` + tall + `<button>Go</button>` + tall, ""},
		"under a sticky column": {`<div style="width:400px;overflow:auto"><div class=flex style="width:1500px"><div style="width:500px"></div>
			<button>Go</button><div style="position:sticky;right:0;margin-left:auto;width:150px;background:tan"></div></div></div>`, ""},
		"a label on a shape":        {`<svg><rect width=90 height=40 /><text x=9 y=25 pointer-events=none>Go</text></svg>`, ""},
		"under a transparent input": {`<div style="position:relative"><b>Go</b><input type=file style="position:absolute;inset:0;opacity:0"></div>`, ""},
		"behind a backdrop":         {`<button>Go</button><div role=dialog aria-label=News style="position:fixed;inset:0"></div>`, `dialog "News"`},
		"behind a blank layer":      {`<button>Go</button><div id=promo style="position:fixed;inset:0"></div>`, `<div#promo>`},
	} {
		s.show(t, c.markup)
		e, err := s.Reach(t.Context(), s.one(t, text("Go")))
		if err != nil || e.Point == nil || e.CoveredBy != c.coveredBy {
			t.Errorf("%s: at %v, covered by %q: %v", name, e.Point, e.CoveredBy, err)
		}
	}
}
