package e2e_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/fakemodel"
)

// A roundTrip is a step that is recorded on one page, and replayed on others. Each page says what state it is in.
type roundTrip struct {
	// goal is "Do it" unless it is given.
	goal  string
	page  string
	moves []move
	state string
	// holds is a part of the recording.
	holds string
	// same and lost are changes to the page, as pairs of old and new text. After the first kind a replay must reach the same
	// state. After the second it must fail, and have pressed nothing.
	same, lost [][]string
}

func (c roundTrip) run(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.show("/", c.page)
	r.write("a.test.yaml", "steps: [{do: "+cmp.Or(c.goal, "Do it")+"}, {expect: Said}]")
	r.script(c.moves...)
	recorded := r.run(e2e.Options{}, report.Passed)
	if said, _ := r.take(); !slices.Equal(said, []string{c.state}) || r.read(book) == "" {
		t.Fatalf("recording led to %q\n%s", said, recorded.printed)
	}
	holds(t, r.read(book), c.holds)
	for i, changes := range slices.Concat(c.same, c.lost) {
		changed := strings.NewReplacer(changes...).Replace(c.page)
		if changed == c.page && len(changes) > 0 {
			t.Fatalf("%q changes nothing", changes)
		}
		options, status, want := replay, report.Passed, []string{c.state}
		if i >= len(c.same) {
			options.StepTimeout, status, want = impatient, report.Failed, nil
		}
		r.show("/", changed)
		got := r.try(options)
		if said, _ := r.take(); got.Tests[0].Status != status || !slices.Equal(said, want) {
			t.Errorf("after %q the replay led to %q\n%s\n%s", changes, said, got.printed, r.read(book))
		}
	}
}

// pixel is a point that is counted from the top left corner of an element.
func (r *rig) pixel(css string, x, y int) actions.Point {
	corner := r.find(browser.Query{CSS: css}).Box.Min
	return actions.Point{X: corner.X + x, Y: corner.Y + y}
}

func presses(css string, x, y int, then ...actions.Action) move {
	return func(r *rig) fakemodel.Reply {
		at := r.pixel(css, x, y)
		return fakemodel.Act(append([]actions.Action{fakemodel.Click(at.X, at.Y)}, then...)...)
	}
}

func drags(from string, x, y int, to string, toX, toY int) move {
	return func(r *rig) fakemodel.Reply {
		return fakemodel.Act(actions.Action{Kind: actions.Drag, Path: []actions.Point{r.pixel(from, x, y), r.pixel(to, toX, toY)}})
	}
}

// each is a script that fills the element #list with the markup of each item.
func each(items, markup string) string {
	return "<script>list.innerHTML += " + items + ".map((x, i) => `" + markup + "`).join('')</script>"
}

func TestTargetsKeepTheirIdentity(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]roundTrip{
		"a field by its row and column": {
			page: `<table><thead><tr><th>Item<th>Price<th>Min<th>Max<tbody id=list></table>` + each(`["Pan", "Wok"]`,
				`<tr><td>${x}<td>${4 + i}.00<td><input name=min${i}><td><input name=max${i} oninput="say('${x} max')">`),
			moves: []move{presses("[name=max1]", 5, 5, fakemodel.Type("7"))}, state: "Wok max", holds: `"column": "Max", "row": ["Wok"]`,
			same: [][]string{{`"Pan", "Wok"`, `"Wok", "Pot", "Pan"`}},
			lost: [][]string{{`"Wok"`, `"Pot"`}},
		},
		"a name whatever its case, punctuation, count and role": {
			page:  `<h1>Send</h1><button onclick="say(1)">Send now <b style="background: tan">2</b></button>`,
			moves: []move{presses("button", 5, 5)}, state: "1", holds: `"name": "Send now"`,
			same: [][]string{{"button", "a", " onclick", ` href="#" onclick`, "Send now", "SEND, NOW!", ">2<", ">3<"}},
			lost: [][]string{{"button", "h2", "onclick", "onmousedown"}},
		},
		"a button that a link of its name stood beside": {
			page:  `<a href="#" onclick="say('link')">Join</a> <button onclick="say('button')">Join</button>`,
			moves: []move{presses("button", 5, 5)}, state: "button", holds: `"exact": true`,
			lost: [][]string{{"<button", "<button hidden"}},
		},
		"an icon by its shape, in its row": {
			page: `<ul id=list></ul><script>const icons = { pin: "M0 0h9v9z", cut: "M0 9h9V0z" }</script>` + each(`["Ada", "Bo"]`,
				`<li>${x} ${["pin", "cut"].map((icon) => "<button id=" + icon + i + " onclick=\"say('" + icon + x + "')\"><svg width=9 height=9><path d='" + icons[icon] + "'/></svg></button>").join("")}`),
			moves: []move{presses("#cut1", 9, 9)}, state: "cutBo", holds: `"row": ["Bo"]`,
			same: [][]string{{`"pin", "cut"`, `"cut", "pin"`, `"Ada", "Bo"`, `"Bo", "Ada"`}},
			lost: [][]string{{`"pin", "cut"`, `"pin"`}},
		},
		"a form's button whatever its card's caption": {
			page: `<div class=card><h2>New guest</h2><label>Name <input></label><label>Email <input></label>
				<button onclick="say(1)">Add</button></div>`,
			moves: []move{presses("button", 5, 5)}, state: "1", holds: `"name": "Add"`,
			same: [][]string{{"New guest", "Invite someone"}},
		},
		"a list's button whatever its card's caption": {
			page: `<section class=card><h2>Crews</h2><ul><li>Apex<li>Brick</ul><button onclick="say(1)">Add</button></section>
				<section class=card><h2>Weather</h2><p>Dry</section>`,
			moves: []move{presses("button", 5, 5)}, state: "1", holds: `"name": "Add"`,
			same: [][]string{{"Crews", "Who was on site"}},
		},
		"a size whatever the price that touches it": {
			page:  `<button onclick="say(1)">Cello 3/4<b>£26 a month</b></button>`,
			moves: []move{presses("button", 5, 5)}, state: "1", holds: `"name": "Cello 3/4* a month"`,
			same: [][]string{{"26", "31"}}, lost: [][]string{{"3/4", "3/8"}},
		},
		"a wizard's button whatever its step's caption": {
			page:  `<div class=card><h2>Vehicle</h2><label>Plate <input></label><button onclick="say(1)">Next</button></div>`,
			moves: []move{presses("button", 5, 5)}, state: "1", holds: `"name": "Next"`,
			same: [][]string{{"Vehicle", "Your car"}},
		},
		"a choice whatever the question": {
			page:  `<div class=card><h2>Who is coming in?</h2><button onclick="say(1)">Biscuit</button></div>`,
			moves: []move{presses("button", 5, 5)}, state: "1", holds: `"name": "Biscuit"`,
			same: [][]string{{"Who is coming in?", "Your pet"}},
		},
		"a row whose title gains a time": {
			page:  `<ul><li><b>Omar Diaz</b> <button onclick="say(1)">Reply</button><li><b>Kim Lee</b> <button onclick="say(2)">Reply</button></ul>`,
			moves: []move{presses("li:first-child button", 5, 5)}, state: "1", holds: `"row": ["Omar Diaz"]`,
			same: [][]string{{"Diaz", "Diaz · 03:15"}}, lost: [][]string{{"Diaz", "Diaz · Junior"}},
		},
		"the only card's button by that card's title": {
			page:  `<div class=card><h2>Blue mug</h2><label>Quantity <input></label><button onclick="say(1)">Remove</button></div>`,
			moves: []move{presses("button", 5, 5)}, state: "1", holds: `"row": ["Blue mug"]`,
			lost: [][]string{{"Blue mug", "Red cup"}},
		},
		"the only card's button by the name that ends its title": {
			goal:  "Book what Birch Dental has paid",
			page:  `<div class=card><h2>Payment from Birch Dental</h2><button onclick="say(1)">Post</button></div>`,
			moves: []move{presses("button", 5, 5)}, state: "1", holds: `"row": ["… Birch Dental"]`,
			same: [][]string{{"Payment from", "What came in from"}}, lost: [][]string{{"Birch", "Oak"}, {"Dental", "Dental North"}, {"Birch", "Silverbirch"},
				{"Birch Dental</h2>", "Oak Dental</h2><p>Sent on by Birch Dental</p>"}},
		},
		"the only card's button by the line that the step names": {
			goal:  "Book a visit for Biscuit",
			page:  `<div class=card><h2>Summary</h2><dl><dt>Pet<dd>Biscuit</dl><button onclick="say(1)">Book</button></div>`,
			moves: []move{presses("button", 5, 5)}, state: "1", holds: `"row": ["Biscuit"]`,
			same: [][]string{{"Summary", "Your visit"}}, lost: [][]string{{"Biscuit", "Pickle"}},
		},
		"the only editor in a list, and not by words that every row has": {
			page:  `<ul><li>Low Water <p>4200 words<li><input aria-label=Title oninput="say(value)"> <p>5130 words<li>Landfall <p>6010 words</ul>`,
			moves: []move{presses("input", 5, 5, fakemodel.Type("Q"))}, state: "Q", holds: `"name": "Title"`,
			same: [][]string{{" words", " words, Louis"}},
		},
		"a swatch by its colour": {
			page: `Colour <span id=list></span> or none` + each(`["red", "teal", "navy"]`,
				`<button style="background: ${x}; width: 30px; height: 30px" onclick="say('${x}')"></button>`),
			moves: []move{presses("button:last-child", 9, 9)}, state: "navy", holds: `"color": "#000080"`,
			same: [][]string{{`"red", "teal", "navy"`, `"navy", "red", "teal"`}},
			lost: [][]string{{`"navy"`, `"blue"`}},
		},
		"a radio button by its value": {
			page:  `<form id=list></form>` + each(`["post", "van"]`, `<input type=radio name=by value=${x} onclick="say(value)">`),
			moves: []move{presses("[value=van]", 6, 6)}, state: "van", holds: `"value": "van"`,
			same: [][]string{{`"post", "van"`, `"van", "air", "post"`}},
			lost: [][]string{{`"van"`, `"air"`}},
		},
		"one of two inputs by what it holds": {
			page:  `<div id=list></div>` + each(`["north", "south"]`, `<input value=${x} oninput="say(value)">`),
			moves: []move{presses("[value=south]", 120, 9, fakemodel.Type("!"))}, state: "south!", holds: `"value": "south"`,
			same: [][]string{{`"north", "south"`, `"south", "north"`}},
		},
		"a slider's track by its label, at the same share": {
			page: `<div id=list></div>` + each(`["Heat", "Fan"]`, `${x}<div id=${x} style="width: 200px; height: 16px; background: gray"
				onmousedown="say(id + Math.round(4 * event.offsetX / offsetWidth))"></div>`),
			moves: []move{presses("#Fan", 150, 8)}, state: "Fan3",
			same: [][]string{{`"Heat", "Fan"`, `"Fan", "Heat"`, "200px", "480px"}},
			lost: [][]string{{`"Fan"`, `"Light"`}},
		},
		"a child of a clickable list": {
			page:  `<div id=list style="cursor: pointer" onclick="say(event.target.innerText)"></div>` + each(`["Oak", "Elm"]`, `<div>${x}</div>`),
			moves: []move{presses("#list > :last-child", 9, 9)}, state: "Elm",
			same: [][]string{{`"Oak", "Elm"`, `"Elm", "Ash", "Oak"`}},
			lost: [][]string{{`"Elm"`, `"Ash"`}},
		},
		"rows of one title by their section": {
			page:  `<div id=list></div>` + each(`["Monday", "Friday"]`, `<h2>${x}</h2><ul><li>Standup <button id=b${i} onclick="say('${x}')">Skip</button></ul>`),
			moves: []move{presses("#b1", 5, 5)}, state: "Friday", holds: `"in": ["Friday"]`,
			same: [][]string{{`"Monday", "Friday"`, `"Friday", "Sunday"`}},
			lost: [][]string{{`"Monday", "Friday"`, `"Monday"`}},
		},
		"an empty slot by the headings of its grid": {
			page: `<div id=list style="display: grid; grid-template: repeat(3, 40px) / repeat(3, 90px)"><i></i></div><script>const days = ["Mon", "Tue"];
				list.innerHTML += days.map((day) => "<b>" + day + "</b>").join("")</script>` + each(`["09:00", "10:00"]`,
				`<b>${x}</b>${days.map((day) => "<div style='border: 1px solid' onmousedown=\"say('" + day + x + "')\"></div>").join("")}`),
			moves: []move{presses("#list > :last-child", 20, 20)}, state: "Tue10:00", holds: `"near": ["Tue", "10:00"]`,
			same: [][]string{{`"Mon", "Tue"`, `"Tue", "Wed"`, `"09:00", "10:00"`, `"10:00", "11:00"`}},
			lost: [][]string{{`"Tue"`, `"Wed"`}},
		},
		"the closing cross of a tab": {
			page: `<div id=list></div>` + each(`["Notes", "Plan"]`, `<span role=tab onclick="say(event.target.className + '${x}')">${x}
				<span class=shut style="display: inline-block; width: 14px; height: 14px; background: gray"></span></span>`),
			moves: []move{presses("[role=tab]:last-child .shut", 5, 5)}, state: "shutPlan",
			same: [][]string{{`"Notes", "Plan"`, `"Plan", "A much longer name"`}},
			lost: [][]string{{"class=shut", "class=pin"}},
		},
		"a port by its place in its node": {
			page: `<svg id=list width=600 height=200></svg>` + each(`["Source", "Sink"]`, `<g transform="translate(${20 + 200 * i} 20)">
				<rect width=100 height=60 fill=tan /><text x=20 y=35>${x}</text>
				<circle cx=100 cy=15 r=7 onmousedown="say('${x}1')" /><circle id=p${i} cx=100 cy=45 r=7 onmousedown="say('${x}2')" /></g>`),
			moves: []move{presses("#p1", 9, 7)}, state: "Sink2", holds: `"in": ["Sink"], "nth": 2, "of": 2`,
			same: [][]string{{`"Source", "Sink"`, `"Sink", "Filter", "Source"`}},
			lost: [][]string{{`"Sink"`, `"Drain"`}},
		},
		"a port in a node that no markup marks": {
			page: `<div id=list></div>` + each(`["Source", "Sink"]`, `<div><div style="position: absolute; left: ${20 + 200 * i}px; border: 1px solid">${x}
				${[1, 2].map((n) => "<div id=p" + i + n + " style='width: 20px; height: 20px; background: tan' onmousedown=\"say('" + x + n + "')\"></div>").join("")}</div></div>`),
			moves: []move{presses("#p12", 9, 9)}, state: "Sink2", holds: `"in": ["Sink"], "nth": 2, "of": 2`,
			same: [][]string{{`"Source", "Sink"`, `"Sink", "Source"`}},
		},
		"a wire by the nodes that it joins": {
			page: `<svg id=list width=700 height=200></svg><script>const names = ["One", "Two", "Three"]</script>` + each(`names`,
				`<rect x=${200 * i} y=20 width=100 height=60 fill=tan /><text x=${20 + 200 * i} y=55>${x}</text>
				${i ? "<path d='M" + (200 * i - 100) + " 50h100' fill=none stroke=red stroke-width=6 onmousedown=\"say('" + names[i - 1] + x + "')\" />" : ""}`),
			moves: []move{presses("svg", 350, 50)}, state: "TwoThree", holds: `"near": ["Two → Three"]`,
			same: [][]string{{`"One", "Two", "Three"`, `"Two", "Three", "One"`}},
			lost: [][]string{{`"One", "Two", "Three"`, `"One", "Three", "Two"`}},
		},
		"a diagram's grid and background as its empty part": {
			page: `<svg id=list width=600 height=300 onmousedown="say(event.offsetX)"><rect width=600 height=300 fill=snow /><text y=99>Start</text></svg>` +
				each(`Array(12).fill(50)`, `<line x1=${x * i} x2=${x * i} y2=300 stroke=gray stroke-width=4 />`),
			moves: []move{presses("svg", 250, 50)}, state: "250", holds: `"hint": "svg"`,
			same: [][]string{{"Array(12).fill(50)", "Array(15).fill(40)", "Start", "Finish"}},
		},
		"an empty part of a diagram only while it is empty": {
			page:  `<svg width=400 height=200 onmousedown="say(event.target.localName)"><rect x=0 width=100 height=200 /></svg>`,
			moves: []move{presses("svg", 250, 50)}, state: "svg",
			same: [][]string{{"<svg", "<h1>Plan</h1><svg"}},
			lost: [][]string{{"x=0", "x=200"}},
		},
	} {
		t.Run(name, c.run)
	}
}

func TestAReplayReachesTheSameState(t *testing.T) {
	t.Parallel()
	const (
		// Each character is 12 pixels wide, and each line 30 high.
		grid = `<style>#text { font: 20px/30px monospace; width: 400px; padding: 0; border: 0; margin: 30px }</style>`
		save = `<button onclick="say(text.value ?? text.innerText.replace(/\s+/g, ' '))">Save</button>`
	)
	narrower := []string{"400px", "130px"}
	for name, c := range map[string]roundTrip{
		"a caret in a field that has to scroll": {
			page:  grid + `<input id=text type=email value="first.middle.last@shop.test">` + save,
			moves: []move{presses("#text", 18*12, 15, fakemodel.Type("my")), clicks("Save")}, state: "first.middle.last@myshop.test",
			same: [][]string{narrower},
			lost: [][]string{{"first.middle.last@shop.test", "nobody@else.test"}},
		},
		"a caret in lines that wrap": {
			page:  grid + "<textarea id=text rows=2>Dear all\nthe sale ends on Monday</textarea>" + save,
			moves: []move{presses("#text", 17*12, 45, fakemodel.Type("next ")), clicks("Save")}, state: "Dear all\nthe sale ends on next Monday",
			holds: `"caret": {"before": "ends on ", "after": "Monday"}`,
			same:  [][]string{narrower},
		},
		"a caret in rich text": {
			page:  grid + `<div id=text contenteditable><div>Dear all</div><div>the <b>sale</b> ends on Monday</div></div>` + save,
			moves: []move{presses("#text", 9*12, 45, fakemodel.Type("now ")), clicks("Save")}, state: "Dear all the sale now ends on Monday",
			same: [][]string{narrower},
		},
		"a selection across paragraphs": {
			page:  grid + `<div id=text><div>One two three four</div><div>five six</div></div><button onclick="say(getSelection())">Quote</button>`,
			moves: []move{drags("#text", 14*12, 15, "#text", 4*12, 45), clicks("Quote")}, state: "four\nfive",
			same: [][]string{narrower},
		},
		"a selection in a field that has to scroll": {
			page:  grid + `<input id=text value="one two three four five">` + save,
			moves: []move{drags("#text", 4*12, 15, "#text", 18*12, 15), reply(fakemodel.Act(fakemodel.Type("and"))), clicks("Save")}, state: "one and five",
			same: [][]string{narrower},
		},
		"a slip that is mended": {
			page: grid + `<input id=text aria-label=City>` + save,
			moves: []move{
				clicks("City", fakemodel.Type("Lisbin"), fakemodel.Press("ArrowLeft"), fakemodel.Press("Backspace"), fakemodel.Type("o")), clicks("Save"),
			},
			state: "Lisbon", holds: `{"do": "set", "target": {"role": "textbox", "name": "City", "hint": "input"}, "text": "Lisbon"}`,
			same: [][]string{nil},
		},
		"a scroll to the end": {
			page: `<div id=box style="height: 90px; overflow: auto"><p style="height: 300px">Terms</p></div>
				<button onclick="say(box.scrollTop + 91 > box.scrollHeight)">Agree</button>`,
			moves: []move{func(r *rig) fakemodel.Reply {
				return fakemodel.Act(actions.Action{Kind: actions.Scroll, At: new(r.pixel("#box", 200, 40)), ScrollY: 400})
			}, clicks("Agree")},
			state: "true", holds: `"to_end": true`,
			same: [][]string{{"300px", "3000px"}},
		},
		"a stray click on words that then change": {
			page:  `<p id=count>3 items</p><button onclick="say(1)">Go</button>`,
			moves: []move{presses("#count", 9, 9), clicks("Go")}, state: "1",
			same: [][]string{{`<p id=count>3 items</p>`, `<button onclick="say('wrong')" style="width: 100%; height: 60px">Buy</button>`}},
		},
		"a date with slashes that starts with its year": {
			page:  `<input id=day type=date><button onclick="say(day.value)">Save</button>`,
			moves: []move{presses("#day", 8, 10, fakemodel.Type("2031/4/5")), clicks("Save")}, state: "2031-04-05",
		},
		"a date and a time as a model types them": {
			page: `<input id=day type=date><input id=hour type=time><button onclick="say(day.value + hour.value)">Save</button>`,
			moves: []move{
				presses("#day", 8, 10, fakemodel.Type("2031-04-05")), presses("#hour", 8, 10, fakemodel.Type("7:05 pm")), clicks("Save"),
			},
			state: "2031-04-0519:05", same: [][]string{nil},
		},
	} {
		t.Run(name, c.run)
	}
}
