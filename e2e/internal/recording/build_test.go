package recording

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
)

func control(name string) *Element {
	return &Element{Target: browser.Target{Name: name}, Handle: browser.Handle(name[0]), Kind: browser.Control, Unique: true, Whole: true}
}

func on(kind actions.Kind, e *Element) Event {
	return Event{Action: actions.Action{Kind: kind}, Context: Context{Under: e}}
}

func spelled(t *testing.T, events []Event, end State) string {
	t.Helper()
	built, err := Build(events, Context{State: end}, origin.App{Start: "http://app:3000"})
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, a := range built {
		line := a.String()
		for word, is := range map[string]bool{" (detour)": a.Detour, " (always)": a.Always && !a.ToEnd, " (to the end)": a.ToEnd, " (optional)": a.Optional} {
			if is {
				line += word
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestBuildJoinsADragAndDropsTheHost(t *testing.T) {
	at := func(kind actions.Kind, name string, x int) Event {
		e := on(kind, control(name))
		e.Point.X = x
		return e
	}
	got := spelled(t, []Event{
		{Action: actions.Action{Kind: actions.Goto, URL: "http://app:3000/board?key=${KEY}"}}, {Action: actions.Action{Kind: actions.Wait}},
		at(actions.Move, "Card", 1), at(actions.MouseDown, "Card", 1), at(actions.Move, "Next", 50), at(actions.MouseUp, "Done", 90),
	}, State{})
	if got != `goto /board?key=${KEY}; drag "Card" to "Done"` {
		t.Errorf("got %s", got)
	}
}

func TestMendedTyping(t *testing.T) {
	// Each step is "click", a key in brackets or typed text, and then what the field holds after it.
	for name, c := range map[string]struct {
		start string
		steps []string
		want  string
	}{
		"tidy typing is kept": {"", []string{"click=", "Ada=Ada"}, `click "Name"; type "Ada" in "Name"`},
		"a slip becomes the value": {
			"", []string{"click=", "Adda=Adda", "[ArrowLeft]=Adda", "[Backspace]=Ada", "[Enter]=Ada"}, `set "Ada" in "Name"; keypress Enter on "Name"`,
		},
		"typing it all again": {"", []string{"Bo=Bo", "[Control+a]=Bo", "Ada=Ada"}, `set "Ada" in "Name"`},
		"the app's own text is left to it": {
			"Dr ", []string{"click=Dr ", "Adx=Dr Adx", "[Backspace]=Dr Ad", "a=Dr Ada"}, `click "Name"; type "Ada" in "Name"`,
		},
		"replacing what was there is no slip": {
			"Bo", []string{"[Control+a]=Bo", "Ada=Ada"}, `keypress Control+a on "Name"; type "Ada" in "Name"`,
		},
		"a field that makes tags": {
			"", []string{"a,=", "[Backspace]=", "b,="}, `type "a," in "Name"; keypress Backspace on "Name"; type "b," in "Name"`,
		},
		"a secret is not cut": {"", []string{"${KEY}=${KEY}", "[Backspace]=hunter"}, `type "${KEY}" in "Name"; keypress Backspace on "Name"`},
	} {
		var events []Event
		state, value := State{}, c.start
		for _, step := range c.steps {
			field := control("Name")
			field.Editor, field.Value = OneLine, value
			e := on(actions.Type, field)
			e.State = state
			if e.Text, value, _ = strings.Cut(step, "="); e.Text == "click" {
				e.Action = actions.Action{Kind: actions.Click}
			} else if e.Text[0] == '[' {
				e.Action = actions.Action{Kind: actions.Keypress, Keys: []string{strings.Trim(e.Text, "[]")}}
			}
			events, state = append(events, e), State{Last: &Reading{Reading: browser.Reading{Value: value}, Handle: field.Handle}}
		}
		if got := spelled(t, events, state); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAnInsertionGivesTheNewText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("aéè ")), 1, 6, -1)
		before, added, after := text.Draw(t, "before"), text.Draw(t, "added"), text.Draw(t, "after")
		at, inserted := insertion(before+after, before+added+after)
		if at.Before+at.After != before+after || at.Before+inserted+at.After != before+added+after || inserted != strings.ToValidUTF8(inserted, "") {
			t.Errorf("got %q at %+v", inserted, at)
		}
	})
}

func TestDetours(t *testing.T) {
	// Each click is a name, how the page looked before it, and how many writes had been made by then.
	for clicks, detours := range map[string]int{
		"Help:a0 Help:b0 File:a0":                 2,
		"Help:a0 Cancel:b0 File:a0":               2,
		"Help:a0 More:b0 More:c0 Help:b0 File:a0": 4,
		"Like:a0 Like:b1 File:a2":                 0, // it wrote
		"Menu:a0 Copy:b0 File:a0":                 0, // something was chosen, though nothing shows it
		"Next:a0 Next:b0 File:c0":                 0,
		"Beep:a0 Beep:a0 File:a0":                 0,
		"File:a0 Help:b0 Help:c0":                 0, // it may be the task
	} {
		var events []Event
		for click := range strings.FieldsSeq(clicks) {
			name, state, _ := strings.Cut(click, ":")
			e := on(actions.Click, control(name))
			e.Looks, e.Writes = state[:1], int(state[1]-'0')
			events = append(events, e)
		}
		if got := spelled(t, events, State{Activity: browser.Activity{Looks: "b"}}); strings.Count(got, "(detour)") != detours {
			t.Errorf("%s: got %s", clicks, got)
		}
	}
}

func TestWhichScrollsAreTheTask(t *testing.T) {
	inside, outside := image.Rect(0, 10, 50, 20), image.Rect(0, 300, 50, 320)
	for want, c := range map[string]struct {
		scrolled, room int
		next           image.Rectangle
	}{
		`scroll "List"; click "Go"`:              {200, 500, inside},
		`scroll "List" (always); click "Go"`:     {200, 500, outside},
		`scroll "List" (to the end); click "Go"`: {200, 0, inside},
		`scroll "Map" (always); click "Go"`:      {0, 500, inside},
	} {
		scroll, click := on(actions.Scroll, control("Map")), on(actions.Click, control("Go"))
		scroll.ScrollY, scroll.Scroller = 200, control("List")
		scroll.Scroller.Box, click.Under.Box = image.Rect(0, 0, 100, 100), c.next
		click.Scrolled = &Reading{Handle: scroll.Scroller.Handle, Reading: browser.Reading{Scrolled: image.Pt(0, c.scrolled), Room: image.Pt(0, c.room)}}
		if got := spelled(t, []Event{scroll, click}, State{}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestClicksOnWhatIsNoControl(t *testing.T) {
	for _, c := range []struct {
		kind            browser.Kind
		unique, changes bool
		want            string
	}{
		{browser.Background, false, true, "click the page"},
		{browser.Feature, false, false, "click the page (optional)"},
		{browser.Words, true, false, "click the page (optional)"},
		{browser.Feature, true, true, "click <div>"},
		{browser.Feature, false, true, "nothing tells <div> from the others"},
	} {
		click := on(actions.Click, &Element{Target: browser.Target{Hint: "div"}, Kind: c.kind, Unique: c.unique})
		click.Changes = "false"
		got := spelled(t, []Event{click}, State{Activity: browser.Activity{Changes: fmt.Sprint(c.changes)}})
		if got != c.want && !strings.HasPrefix(got, c.want+" like it") {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestChoose(t *testing.T) {
	clue := func(kind browser.ClueKind, text string, shared ...int) browser.Clue {
		return browser.Clue{Kind: kind, Text: strings.TrimSuffix(text, "!"), Essential: strings.HasSuffix(text, "!"), Shared: shared}
	}
	const row, in, near = browser.RowClue, browser.InClue, browser.NearClue
	// The element is the second of three.
	for want, c := range map[string]struct {
		goal     string
		siblings []int
		clues    []browser.Clue
	}{
		`"Go" in "Mug"`:          {clues: []browser.Clue{clue(row, "Mug!", 1), clue(row, "$4", 1)}},
		`"Go" in "Mug, Blue"`:    {clues: []browser.Clue{clue(row, "Mug!", 0, 1), clue(row, "New", 0, 1, 2), clue(row, "Blue", 1, 2)}},
		`"Go" in "Mug, Ada"`:     {goal: "Order Ada's mug, for Ada", clues: []browser.Clue{clue(row, "Mug!", 1), clue(row, "Ada", 1, 2)}},
		`"Go" in "Ada"`:          {goal: "Ship to Ada", clues: []browser.Clue{clue(row, "Order *!", 0, 1, 2), clue(row, "Ada", 1)}},
		`"Go" in "Exports"`:      {goal: "Reply to Exports", clues: []browser.Clue{clue(row, "Exports!", 1), clue(row, "Reply", 0, 1, 2)}},
		`"Go" near "Volume"`:     {clues: []browser.Clue{clue(in, "Sound", 0, 1), clue(near, "Volume", 1)}},
		`"Go" in "Friday"`:       {goal: "Skip it on Friday", clues: []browser.Clue{clue(in, "Soon", 1), clue(in, "Friday", 1)}},
		`"Go" in "Sum" (1 of 2)`: {siblings: []int{1, 2}, clues: []browser.Clue{clue(in, "Sum", 1, 2), clue(near, "Sum", 1, 2)}},
		`twins: "Go" in "Mug"`:   {siblings: []int{1}, clues: []browser.Clue{clue(row, "Mug!", 0, 1)}},
	} {
		target, unique := Choose(browser.Likeness{Base: browser.Target{Name: "Go"}, Count: 3, Index: 1, Siblings: c.siblings, Clues: c.clues}, c.goal)
		got := target.String()
		if !unique {
			got = "twins: " + got
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestShortCaret(t *testing.T) {
	for text, want := range map[string]string{
		"one two three |four five six": "two three |four five",
		"one two thr|ee four five":     "two thr|ee four",
		"a b c d e x b c| d e":         "e x b c| d e",
		"whatever is there|":           "end",
		"|whatever is there":           "start",
	} {
		before, after, _ := strings.Cut(text, "|")
		short := ShortCaret(browser.Caret{Before: before, After: after})
		if got := short.Before + "|" + short.After; got != want && string(short.Edge) != want {
			t.Errorf("%q: got %+v", text, short)
		}
	}
}

func TestAValueInALinksPathIsStoredByItsName(t *testing.T) {
	name := strings.NewReplacer("ada", "${user}", "input", "${kind}").Replace
	for hint, want := range map[string]string{"a /ada/settings": "a /${user}/settings", "input ada": "input ada"} {
		click := Action{Do: actions.Click, Place: Place{Target: &browser.Target{Hint: hint}}}
		if got := (Mapping{Typed: name, Shown: name}).Actions([]Action{click})[0].Target.Hint; got != want {
			t.Errorf("%q is stored as %q", hint, got)
		}
	}
}

func TestASectionsTitleIsKeptOnlyIfTheGoalNamesIt(t *testing.T) {
	for _, c := range []struct {
		title, goal string
		kept        bool
	}{
		{"New guest", "Add a guest", false},
		{"Crews", "Crews are listed: add Apex", true},
		{"Order for Ada Byron", "Cancel Ada's order", true},
		{"Order for Ada Byron", "Order lunch", false},
		{"Check for table 12", "Send the risotto to table 12", true},
		{"Check for table 120", "Send 12 rolls", false},
	} {
		clues := []browser.Clue{{Kind: browser.RowClue, Text: c.title, Essential: true, Shared: []int{0}}}
		target, _ := Choose(browser.Likeness{Base: browser.Target{Name: "Go"}, Count: 1, InSection: true, Clues: clues}, c.goal)
		if kept := len(target.Row) > 0; kept != c.kept {
			t.Errorf("%q for %q: kept is %v", c.title, c.goal, kept)
		}
	}
}
