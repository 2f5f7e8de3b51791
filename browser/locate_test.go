package browser_test

import (
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

func TestWhatIsMerelySimilarIsPartial(t *testing.T) {
	r := visit(t, pages{"/": `<a href=#>Cart <b>2</b></a> <button>Inbox (3)</button> <button>Size 10</button> <button>Save and close</button>
		<ul><li>Blue mug <b>XL</b> <button>Order</button><li>Red cup <button>Order</button> <span>In stock</span></ul>`})
	for query, partial := range map[browser.Query]bool{
		{Text: "Cart"}: false, {Text: "Inbox"}: false, {Text: "Size"}: true, {Text: "Save"}: true,
		{Text: "Order", In: &browser.Query{Text: "Red cup"}}: false, {Text: "Order", In: &browser.Query{Text: "Blue mug"}}: true, {In: &browser.Query{Text: "Red cup"}}: false,
	} {
		if found := must(r.Find(t.Context(), query))(t); len(found) != 1 || found[0].Partial != partial {
			t.Errorf("%+v: found %v", query, found)
		}
	}
}

// targetAt returns what the element at a point is known by whatever else is on the page.
func (r *rig) targetAt(at actions.Point) browser.Target {
	return must(r.Identify(r.t.Context(), browser.AtPoint, at))(r.t).Likeness.Base
}

func TestADialogsButtonIsNotThePages(t *testing.T) {
	r := visit(t, pages{"/": `<button>Delete</button>`})
	target := must(r.Find(t.Context(), browser.Query{Text: "Delete"}))(t)[0].Target
	for region, want := range map[string]int{"main": 1, "dialog": 0} {
		if target.Region = region; len(must(r.Locate(t.Context(), target))(t)) != want {
			t.Errorf("a button of the %s is not found %d times", region, want)
		}
	}
}

func TestTheWordsOnAControlCountWhereItsNameHidesThem(t *testing.T) {
	tag := func(text string) string { return `<button aria-label="Add tag">` + text + `</button>` }
	r := visit(t, pages{"/": tag("Stock"), "/both": tag("Sold") + tag("Stock"), "/other": tag("Sold")})
	target := r.targetAt(*r.one(browser.Query{Text: "Stock"}).Point)
	for path, want := range map[string]int{"/both": 1, "/other": 0} {
		r.do(goTo(r.url + path))
		if found := must(r.Locate(t.Context(), target))(t); len(found) != want || want == 1 && found[0].Text != "Stock" {
			t.Errorf("%s finds %v in %s", target, found, path)
		}
	}
}

func TestACardIsNotClickedOnItsButton(t *testing.T) {
	r := visit(t, pages{"/": `<div id=card style="width: 300px; text-align: center"><button>Delete</button></div>`})
	card := must(r.Find(t.Context(), browser.Query{CSS: "#card"}))(t)[0]
	if under := must(r.Describe(t.Context(), *card.Point))(t); under.Tag != "div" {
		t.Errorf("the click would go to %s", under)
	}
}

func TestACardThatHasOpenedAFormIsStillARow(t *testing.T) {
	cards := func(tag string) string {
		return "<" + tag + " class=course><h3>Algebra</h3><button>Add</button></" + tag + "><" + tag + " class=course><h3>Botany</h3><form><label>Note <input></label><button>Enrol</button></form></" + tag + ">"
	}
	r := visit(t, pages{"/": cards("article"), "/divs": cards("div")})
	target := r.targetAt(*r.one(browser.Query{Text: "Enrol"}).Point)
	target.Row = []string{"Botany"}
	r.do(goTo(r.url + "/divs"))
	if found := must(r.Locate(t.Context(), target))(t); len(found) != 1 {
		t.Errorf("%s finds %v", target, found)
	}
}

func TestDataIsPartOfATargetOnlyWhereNothingElseTellsIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		html, later string
		found       int
	}{
		"in its name":       {`<button id=own>Express €12.00</button><button>Standard €4.00</button>`, `<button>Express 1.250,00 €</button>`, 1},
		"in its row":        {`<li><b>Baler - £185 a day</b> <button id=own>Hire</button><li><b>Plough - £90 a day</b> <button>Hire</button>`, `<li><b>Baler - £200 a day</b> <button>Hire</button>`, 1},
		"among other sums":  {`<button id=own>Gift card $25</button><button>Gift card $50</button>`, `<button>Gift card $50</button>`, 0},
		"among such rows":   {`<li><b>Gift card $25</b> <button id=own>Add</button><li><b>Gift card $50</b> <button>Add</button>`, `<li><b>Gift card $50</b> <button>Add</button>`, 0},
		"a day in its row":  {`<li><b>Wednesday 6 Jan</b> <button id=own>Swap</button><li><b>Thursday 7 Jan</b> <button>Swap</button>`, `<li><b>Wednesday 13 Jan</b> <button>Swap</button>`, 1},
		"among other days":  {`<li><b>Class on 6 Jan</b> <button id=own>Book</button><li><b>Class on 7 Jan</b> <button>Book</button>`, `<li><b>Class on 7 Jan</b> <button>Book</button>`, 0},
		"an ordinal day":    {`<li><b>Review, 1st January 2027</b> <button id=own>Move</button><li><b>Lunch, May 3rd</b> <button>Move</button>`, `<li><b>Review, February 22nd, 2027</b> <button>Move</button>`, 1},
		"among such days":   {`<li><b>Class on 1st May 2027</b> <button id=own>Book</button><li><b>Class on 2nd May 2027</b> <button>Book</button>`, `<li><b>Class on 2nd May 2027</b> <button>Book</button>`, 0},
		"a level":           {`<li><b>E-231 · 82% charged</b> <button id=own>Take</button><li><b>E-17 · 9% charged</b> <button>Take</button>`, `<li><b>E-231 · 69% charged</b> <button>Take</button>`, 1},
		"beside a number":   {`<li><b id=own onclick=f()>204</b> <p>To clean, $5</p><li><b onclick=f()>205</b> <p>Clean</p>`, `<li><b onclick=f()>204</b> <p>Dirty</p>`, 1},
		"a card's number":   {`<button id=own>VPN drops hourly #51 · High</button>`, `<button>VPN drops hourly #77 · High</button>`, 1},
		"an order's number": {`<button id=own>Order #51 · Paid</button><button>Order #52 · Due</button>`, `<button>Order #77 · Paid</button>`, 0},
		"as its only words": {`<button id=own>$25</button>`, `<button>$50</button>`, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := visit(t, pages{"/": "<meta charset=utf-8>" + c.html, "/later": "<meta charset=utf-8>" + c.later})
			likeness := must(r.Identify(t.Context(), browser.AtPoint, *r.one(browser.Query{CSS: "#own"}).Point))(t).Likeness
			target := likeness.Base
			for _, clue := range likeness.Clues {
				if target.Row = append(target.Row, clue.Text); len(clue.Shared) == 1 {
					break
				}
			}
			r.do(goTo(r.url + "/later"))
			if found := must(r.Locate(t.Context(), target))(t); len(found) != c.found {
				t.Errorf("%s finds %v", target, found)
			}
		})
	}
}

func TestARowIsKnownWithoutItsCounts(t *testing.T) {
	rows := func(waiting string) string {
		return "<ul><li><h3>Salt</h3><p>Audio · 5 waiting</p><button>Hold</button><li><h3>Salt</h3><p>Book · " + waiting + " waiting</p><button id=own>Hold</button></ul>"
	}
	r := visit(t, pages{"/": rows("2"), "/later": rows("7")})
	likeness := must(r.Identify(t.Context(), browser.AtPoint, *r.one(browser.Query{CSS: "#own"}).Point))(t).Likeness
	target := likeness.Base
	target.Row = []string{likeness.Clues[0].Text, likeness.Clues[1].Text}
	r.do(goTo(r.url + "/later"))
	if found := must(r.Locate(t.Context(), target))(t); len(found) != 1 {
		t.Errorf("%s finds %v", target, found)
	}
}

func TestANameThatHasItsRowsTitleNeedsNoRow(t *testing.T) {
	r := page(t, `<ul><li><p>Ada Byron <small>95% present</small></p><button aria-label="Edit Ada Byron">Edit</button><li><p>Kim Lee</p></ul>`)
	for name, want := range map[string]int{"Ada Byron": 1, "Kim Lee": 0} {
		target := browser.Target{Role: "button", Name: "Edit Ada Byron", Row: []string{name}}
		if found := must(r.Locate(t.Context(), target))(t); len(found) != want {
			t.Errorf("%s finds %v", target, found)
		}
	}
}
