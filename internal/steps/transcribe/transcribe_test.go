package transcribe

import (
	"image"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/traffic"
)

func named(kind Kind, words string) Element {
	return Element{Name: Name{Text: words}, Kind: kind, Words: words}
}

func in(row string, e Element) Element {
	e.Name.In = row
	return e
}

func click(e Element) Event                { return Clicked{On: e} }
func change(e Element, value string) Event { return Changed{Field: e, Values: []string{value}} }

// compare also checks that a test file could hold each step.
func compare(t *testing.T, got []string, want string) {
	t.Helper()
	for _, step := range got {
		if _, err := spec.StepYAML([]byte(step)); err != nil {
			t.Errorf("%s: %v", step, err)
		}
	}
	if diff := cmp.Diff(want, strings.Join(got, " | ")); diff != "" {
		t.Error(diff)
	}
}

func TestSteps(t *testing.T) {
	var (
		email, password, save = named(Field, "Email"), named(Field, "Password"), named(Plain, "Save")
		size                  = Element{Name: Name{Text: "Size"}, Kind: Picker, Lists: true}
		day, country          = named(Picker, "Day"), named(Dropdown, "Country")
		gift, ticked          = named(Checkbox, "Gift"), Element{Name: Name{Text: "Gift"}, Kind: Checkbox, Checked: true}
		nameless              = Element{Name: Name{TestID: "code"}, Kind: Field}
		tab, enter            = Pressed{"Tab"}, Pressed{"Enter"}
	)
	for name, c := range map[string]struct {
		events []Event
		want   string
	}{
		"a form is one fill": {
			[]Event{click(email), change(email, "a"), change(email, "a@b.test"), tab, change(password, "${PASSWORD}"), click(save)},
			"fill:\n  Email: a@b.test\n  Password: ${PASSWORD} | click: Save",
		},
		"a corrected field goes last, for Enter": {
			[]Event{change(email, "x"), change(password, "y"), click(email), change(email, "z"), enter},
			"fill:\n  Password: y\n  Email: z | press: Enter",
		},
		"an emptied field":             {[]Event{Clicked{On: email, Double: true}, change(email, "")}, "fill:\n  Email: \"\""},
		"leaving a field can matter":   {[]Event{change(email, "x"), tab}, "fill:\n  Email: x | press: Tab"},
		"a field that opens something": {[]Event{click(email), click(named(Plain, "15"))}, "click: Email | click: 15"},
		"Enter in an unchanged field":  {[]Event{click(email), enter, change(password, "y")}, "click: Email | press: Enter | fill:\n  Password: y"},
		"rows are filled apart": {
			[]Event{change(in("Mug", email), "1"), change(in("Mug", password), "2"), change(in("Cup", email), "3")},
			"fill:\n  Email: 1\n  Password: 2\nin: Mug | fill:\n  Email: 3\nin: Cup",
		},
		"a field without a label": {[]Event{change(nameless, "1"), change(nameless, "12")}, "fill: 12\ninto: {test_id: code}"},
		"a select":                {[]Event{click(size), change(size, "Small"), change(size, "Large")}, "select: {Size: Large}"},
		"a select left as it was": {[]Event{click(size), click(save)}, "click: Save"},
		"a date joins its form":   {[]Event{change(email, "x"), click(day), change(day, "2027-01-31")}, "fill:\n  Email: x\n  Day: 2027-01-31"},
		"a dropdown of the page":  {[]Event{click(country), click(named(Option, "Peru"))}, "select: {Country: Peru}"},
		"a dropdown that is searched": {
			[]Event{click(country), change(country, "Pe"), click(named(Option, "Peru"))}, "fill:\n  Country: Pe | click: Peru",
		},
		"boxes":           {[]Event{click(gift), click(ticked), click(named(Radio, "Card"))}, "check: Gift | uncheck: Gift | check: Card"},
		"by the keyboard": {[]Event{tab, Clicked{On: gift, ByKey: true}, tab, tab, Clicked{On: save, ByKey: true}}, "check: Gift | click: Save"},
		"keys in a row":   {[]Event{Pressed{"ArrowDown"}, Pressed{"Control+k"}, Typed{"g"}, Typed{"o"}}, "press: [ArrowDown, Control+k] | type: go"},
		"other clicks": {
			[]Event{Clicked{On: in("Mug", save), Button: "right"}, Clicked{On: save, Double: true, Hold: []string{"Shift"}}},
			"click: Save\nin: Mug\nbutton: right | double_click: Save\nhold: Shift",
		},
		"a canvas": {[]Event{Clicked{On: Element{Name: Name{CSS: "canvas", Nth: 2}}, At: &image.Point{X: 5, Y: 50}}}, "click: {css: canvas}\nnth: 2\nat: [5%, 50%]"},
		"a drag":   {[]Event{Dragged{save, in("Board", named(Plain, "Done"))}}, "drag: Save\nto: {text: Done, in: Board}"},
		"a prompt": {[]Event{click(save), Answered{true, "Name?", new("Ada")}}, "click: Save | dialog: accept\nsays: Name?\nreply: Ada"},
		"uploads": {
			[]Event{click(save), Uploaded{}, click(save), Uploaded{[]string{"cv.pdf"}}}, "upload: cv.pdf\nto: Save",
		},
		"an address":            {[]Event{click(email), Opened{"/cart"}}, "goto: /cart"},
		"a page's own template": {[]Event{click(named(Plain, "Pay ${x}: #1"))}, `click: "Pay $${x}: #1"`},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, step := range Steps(c.events) {
				got = append(got, step.Text)
			}
			compare(t, got, c.want)
		})
	}
}

func TestAGuessedNameMarksItsStep(t *testing.T) {
	guessed := Element{Name: Name{Text: "Note"}, Kind: Field, Unproven: true}
	steps := Steps([]Event{change(named(Field, "Email"), "x"), change(guessed, "y"), click(named(Plain, "Save"))})
	if len(steps) != 2 || !steps[0].Unproven || steps[1].Unproven {
		t.Errorf("got %+v", steps)
	}
}

func TestNames(t *testing.T) {
	for name, c := range map[string]struct {
		element browser.Element
		want    []Name // the first few
	}{
		"words, then a role, then a row": {
			browser.Element{Role: "button", Name: "Add", Around: []string{"$22.00", "Blue mug", "Add"}},
			[]Name{{Text: "Add"}, {Text: "Add", Role: "button"}, {Text: "Add", In: "Blue mug"}, {Text: "Add", In: "$22.00"}},
		},
		"a count is left off":  {browser.Element{Name: "Cart (2)"}, []Name{{Text: "Cart"}, {Text: "Cart (2)"}}},
		"a label goes first":   {browser.Element{Label: "Email", Name: "you@x", Editable: true}, []Name{{Text: "Email"}, {Text: "you@x"}}},
		"an icon":              {browser.Element{Role: "button", TestID: "x", Tag: "a"}, []Name{{TestID: "x"}, {Role: "button"}, {CSS: "a"}}},
		"an editor's own text": {browser.Element{Role: "textbox", Name: "Hi", Text: "Hi", Editable: true}, []Name{{Role: "textbox"}}},
		"a time goes after a test id": {
			browser.Element{Name: "Saved 10:42", Text: "Saved 10:42", TestID: "t", Target: browser.Target{Name: "Saved *"}},
			[]Name{{TestID: "t"}, {Text: "Saved 10:42"}},
		},
	} {
		if got := Names(c.element); !cmp.Equal(got[:min(len(got), len(c.want))], c.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func stepsOf(offers []Offer) (steps []string) {
	for _, offer := range offers {
		steps = append(steps, offer.Step)
	}
	return steps
}

func TestExpectations(t *testing.T) {
	price := Pointed{
		Element: browser.Element{Text: "$22.00", TestID: "price"}, Name: Name{Text: "$22.00"},
		Row: "Blue mug", Group: "row", Count: 3, URL: "http://app.test/v2/orders/1042?tab=1",
	}
	compare(t, stepsOf(Expectations(price)), "expect: {element: {test_id: price}, text: $22.00} | expect: {text: $22.00, in: Blue mug} | "+
		"expect: $22.00 | expect: {element: {role: row}, count: 3} | expect: {url: /v2/orders/*} | hover: $22.00")
	field := Pointed{Element: browser.Element{Editable: true}, Name: Name{Text: "Email"}, Value: "a, b"}
	compare(t, stepsOf(Expectations(field)), `expect: {field: Email, value: "a, b"} | expect: {element: Email, enabled: false} | hover: Email`)
	box := Pointed{Element: browser.Element{Role: "switch", Checked: true}, Name: Name{Text: "Gift"}}
	compare(t, stepsOf(Expectations(box))[:1], "expect: {field: Gift, checked: true}")
}

func TestWrites(t *testing.T) {
	write := func(method, path string, status int, body string) traffic.Call {
		request := browser.Request{Method: method, Status: status}
		return traffic.Call{Request: request, Ours: true, Path: path, Kind: traffic.Write, Body: gjson.Parse(body)}
	}
	poll, foreign, read, mutation := write("POST", "/ping", 200, ""), write("POST", "/x", 200, ""), write("GET", "/x", 200, ""), write("POST", "/gql", 200, "")
	poll.Idle, foreign.Ours, read.Kind, mutation.Operation = true, false, traffic.Read, "AddItem"
	calls := []traffic.Call{
		poll, foreign, read, mutation,
		write("POST", "/api/orders", 201, `{"csrf": "f00", "to": {"zip": "01234"}, "shipping": "express", "gift": true}`),
		write("PUT", "/api/items/7", 200, ""), write("PUT", "/api/items/8", 200, ""),
	}
	compare(t, stepsOf(Writes(calls, []string{"01234", "Express"})), "expect: {operation: AddItem, times: 1} | "+
		`expect: {request: POST /api/orders, times: 1, body: {to: {zip: "01234"}, shipping: express, gift: true}} | `+
		"expect: {request: PUT /api/items/*}")
}

func TestAComingDateIsOfferedFromToday(t *testing.T) {
	for step, want := range map[string]string{
		"fill:\n  From: 2026-12-29\n  To: 2027-01-05":              "fill:\n  From: ${today}\n  To: ${today+7d}",
		"expect: {request: POST /trips, body: {on: [2027-01-05]}}": `expect: {request: POST /trips, body: {on: ["${today+7d}"]}}`,
		"fill:\n  Born: 2026-12-28":                                "",
		"fill:\n  Expires: 2031-01-31":                             "",
		"fill:\n  2027-01-05: Closed":                              "",
		"type: 2027-01-05 # the sale's last day":                   "",
	} {
		var got []string
		if offer, ok := FromToday(step, "2026-12-29"); ok {
			got = append(got, offer.Step)
		}
		compare(t, got, want)
	}
}
