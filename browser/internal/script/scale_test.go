package script_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/browser"
)

// bigPages make a page of some rows, each with a name, a field and a button.
var bigPages = map[string]func(rows int) string{
	"table": func(rows int) string {
		return "<table><tr><th>Name<th>Hours<th>" + repeat(rows, `<tr><td>Person %d<td><input><td><button><i></i>Edit</button>`) + "</table>"
	},
	"divs": func(rows int) string {
		return repeat(rows, `<div class=flex><b>Person %d</b><label>Hours <input></label><button><i></i>Edit</button></div>`)
	},
}

func repeat(rows int, format string) string {
	var markup strings.Builder
	for i := range rows {
		fmt.Fprintf(&markup, format, i)
	}
	return markup.String()
}

var bigQueries = map[string]browser.Query{
	"a button in a row": in(text("Edit"), "Person 17"),
	"a field in a row":  in(field("Hours"), "Person 17"),
	"every button":      text("Edit"),
	"every field":       field("Hours"),
	"a row by its role": {Role: "row", Text: "Person 17"},
	"nothing":           field("Absent"),
}

// counting counts the questions that scripts ask of the DOM. The count is the value of the field #count.
const counting = `<input id=count><script>
	let count = 0;
	for (const { prototype } of [Node, Element]) {
		for (const [name, { get, set, value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
			const counted = (call) => function (...args) { count++; return call.apply(this, args); };
			if (get) Object.defineProperty(prototype, name, { get: counted(get), set });
			else if (typeof value === "function" && name !== "constructor") prototype[name] = counted(value);
		}
	}
	Object.defineProperty(document.getElementById("count"), "value", { get: () => String(count) });
</script>`

func TestASearchIsLinearInThePagesSize(t *testing.T) {
	t.Parallel()
	const small, factor, mostGrowth = 40, 10, 12
	s := newStage(t)
	costs := func(markup string) map[string]int {
		s.show(t, counting+markup)
		counter := browser.Query{Handle: s.one(t, css("#count")).Handle}
		read := func() int {
			count, err := strconv.Atoi(s.one(t, counter).Value)
			if err != nil {
				t.Fatal(err)
			}
			return count
		}
		costs := map[string]int{}
		for name, query := range bigQueries {
			before := read()
			s.find(t, query)
			costs[name] = read() - before
		}
		return costs
	}
	for kind, page := range bigPages {
		few, many := costs(page(small)), costs(page(small*factor))
		for name := range bigQueries {
			t.Logf("%s, %s: %d and %d", kind, name, few[name], many[name])
			if many[name] <= few[name] || many[name] > mostGrowth*few[name] {
				t.Errorf("%s, %s: %d questions among %d rows, and %d among %d", kind, name, few[name], small, many[name], small*factor)
			}
		}
	}
}

func BenchmarkFind(b *testing.B) {
	s := newStage(b)
	for _, rows := range []int{400, 4000} {
		s.show(b, bigPages["table"](rows))
		for name, query := range bigQueries {
			b.Run(fmt.Sprintf("%s/%d rows", name, rows), func(b *testing.B) {
				for b.Loop() {
					s.find(b, query)
				}
			})
		}
	}
}
