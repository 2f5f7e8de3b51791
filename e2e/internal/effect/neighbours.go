package effect

// The rows that a step is not about. None may go, change, move or come twice.

import (
	"maps"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
)

const (
	// nameLength is how many words of another row are taken for its name.
	nameLength = 2
	// ambiguous is the place of a title that several rows have.
	ambiguous = -1
)

// lostRow returns a row that has gone from beside one that was pressed, or "".
func (d stateDiff) lostRow() string {
	// A row goes by its first words, since what follows them may be drawn anew.
	start := func(text string) string {
		parts := strings.Fields(labelOf(steady(text)))
		return strings.Join(parts[:min(len(parts), nameLength)], " ")
	}
	pressed, left := d.pressedRows(), map[string]bool{}
	for _, line := range d.step.End.Lines {
		left[start(line.Text)] = true
	}
	for _, row := range pressed {
		if !row.stays && d.step.openedAndClosed(row.name) {
			continue
		}
		// A row that moves has neighbours in the list that it comes to as well.
		others := slices.DeleteFunc(rowViews(row.base), func(other rowView) bool {
			return !row.stays || tagsOf(other.title()) != tagsOf(row.after.title()) || tagsOf(other.title()) == tagsOf(row.before.title())
		})
		for _, other := range slices.Concat(row.before.beside(row.base), others) {
			title := other.title().Text
			isPressed := slices.ContainsFunc(pressed, func(own rowChange) bool { return own.before.title().Text == title })
			if title != "" && !isPressed && !left[start(title)] {
				return title
			}
		}
	}
	return ""
}

// lostAnyRow is lostRow for every list on the page. With other data a list may be full, and a new row push out its last.
func (d stateDiff) lostAnyRow() string {
	start, left := d.step.startOfLastPage(), map[string]bool{}
	for _, line := range d.step.End.Lines {
		left[d.step.withoutChanging(line.Text)] = true
	}
	for _, title := range slices.Sorted(maps.Keys(d.linesOfOthers(start))) {
		if !left[d.step.withoutChanging(title)] {
			return title
		}
	}
	return ""
}

// changedRow returns a row that has lost a line although the step is not about it, or "".
func (d stateDiff) changedRow() string {
	start := d.step.startOfLastPage()
	before, after := d.linesOfOthers(start), d.linesOfOthers(d.step.End)
	for _, title := range slices.Sorted(maps.Keys(before)) {
		for i, was := range before[title] {
			if len(after[title]) == len(before[title]) && len(missingFrom(append(after[title][i], ""), was)) > 0 {
				return title
			}
		}
	}
	return ""
}

// movedRow returns a row that has changed places with another, or gone to another list, although the step is not about it, or "".
func (d stateDiff) movedRow() string {
	start, places, sections := d.step.startOfLastPage(), map[string]int{}, map[string]bool{}
	for _, line := range start.Lines {
		sections[sectionOf(line.Text)] = sections[sectionOf(line.Text)] || line.Heading
	}
	before := d.otherRows(start)
	for i, view := range before {
		title := view.title().Text
		if _, twice := places[title]; twice {
			i = ambiguous
		}
		places[title] = i
	}
	last := 0
	for _, view := range d.otherRows(d.step.End) {
		if place, known := places[view.title().Text]; known && place != ambiguous {
			if now := bySection(view.title()); place < last || now != bySection(before[place].title()) && sections[now] {
				return view.title().Text
			}
			last = place
		}
	}
	return ""
}

// otherRows returns the rows with a title that the step did not press, and that showed none of its inputs when they were first seen.
func (d stateDiff) otherRows(page browser.Snapshot) []rowView {
	inputs, wasOther := d.step.ownInputs(), map[string]bool{}
	for _, view := range rowViews(d.step.startOfLastPage()) {
		wasOther[view.title().Text] = !slices.ContainsFunc(inputs, view.shows)
	}
	return slices.DeleteFunc(rowViews(page), func(view rowView) bool {
		title := view.title().Text
		isPressed := slices.ContainsFunc(d.step.rows, func(own row) bool { return !own.old && own.control == "" && own.is(title) })
		return title == "" || isPressed || !wasOther[title] && slices.ContainsFunc(inputs, view.shows)
	})
}

// ownInputs returns the texts that the step entered and that mark a row as its own.
func (st *step) ownInputs() (texts []string) {
	for _, in := range st.inputs {
		if !in.old && !weak(in.Text) && !st.isSearch(in) {
			texts = append(texts, in.Text)
		}
	}
	return texts
}

// isSearch reports whether an input is only a part of the name of a row that was pressed, as "Raman" is of "Priya Raman".
func (st *step) isSearch(in Input) bool {
	return !in.label && slices.ContainsFunc(st.rows, func(own row) bool {
		return !own.old && own.control == "" && own.name != in.Text && strings.Contains(own.name, in.Text)
	})
}

// linesOfOthers returns the words of the other rows, by their titles. Their numbers and times are left out.
func (d stateDiff) linesOfOthers(page browser.Snapshot) map[string][][]string {
	rows := map[string][][]string{}
	for _, view := range d.otherRows(page) {
		title := view.title().Text
		var lines []string
		for _, line := range view.lines {
			lines = append(lines, strings.Join(d.wordsOf([]browser.TextLine{line}, false), " "))
		}
		rows[title] = append(rows[title], lines)
	}
	return rows
}

// doubledRow returns the name of a pressed row that its list has more often than before, or "".
func (d stateDiff) doubledRow() string {
	count := func(page browser.Snapshot, own rowView, name string) (rows int) {
		for _, other := range own.beside(page) {
			if other.shows(name) {
				rows++
			}
		}
		return rows
	}
	for _, row := range d.pressedRows() {
		stayed := row.stays && tagsOf(row.before.title()) == tagsOf(row.after.title())
		if stayed && count(d.step.End, row.after, row.name) > count(row.base, row.before, row.name) {
			return row.name
		}
	}
	return ""
}

// addedTwice returns the title of two like rows that have come to a list. With ownOnly, they must show one of the step's inputs.
func (d stateDiff) addedTwice(ownOnly bool) string {
	inputs := d.step.ownInputs()
	start := d.step.startOfLastPage()
	was, added := map[string]bool{}, map[string]bool{}
	for _, view := range rowViews(start) {
		was[tagsOf(view.title())], was[view.text()] = true, true
	}
	for _, view := range rowViews(d.step.End) {
		title := view.title()
		isListed := was[tagsOf(title)] || start.URL == "" && d.isRecord(view)
		if title.Text == "" || title.Row != view.index || !isListed || was[view.text()] {
			continue
		}
		key := tagsOf(title) + view.text()
		if start.URL == "" { // a record that was made twice has two references
			key = anyCode.ReplaceAllString(key, "*")
		}
		if added[key] && (!ownOnly || slices.ContainsFunc(inputs, view.shows)) {
			return title.Text
		}
		added[key] = true
	}
	return ""
}

// isRecord reports whether a row says too much to be like another by chance, or is about one that was pressed.
func (d stateDiff) isRecord(view rowView) bool {
	return len(strings.Fields(view.text())) > nameLength || slices.ContainsFunc(d.step.rows, func(own row) bool {
		return !own.old && own.control == "" && !weak(own.name) && view.shows(own.name)
	})
}

// addedRows returns the first of several rows that the last action has brought to a list, though the step is not about them, or "".
// A single one may be a colleague's, or fill the place of one that has gone.
func (d stateDiff) addedRows() string {
	last := d.step.Moments[len(d.step.Moments)-1].Page
	seen, grown := map[string]bool{}, gains(oneEach(last.Lines), oneEach(d.step.End.Lines), tagsOf)
	for _, view := range rowViews(last) {
		seen[view.title().Text], seen[tagsOf(view.title())] = true, true
	}
	first := map[string]browser.TextLine{}
	for _, view := range d.otherRows(d.step.End) {
		title := view.title()
		list := tagsOf(title)
		if seen[title.Text] || !seen[list] || grown[list] < 2 {
			continue
		}
		if earlier, has := first[list]; has && earlier != title {
			return earlier.Text
		}
		first[list] = title
	}
	return ""
}
