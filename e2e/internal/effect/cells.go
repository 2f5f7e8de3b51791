package effect

// The parts of a row. None may be wiped, or show a value twice.

import (
	"fmt"
	"slices"

	"github.com/pillion-dev/pillion/browser"
)

func hasColumn(line browser.TextLine) bool { return line.Column != "" && !line.Control }

// emptiedCell says which row has lost all that it had in a column that other rows still fill, or returns "".
func (d stateDiff) emptiedCell() string {
	type cell struct{ list, title, column string }
	filled, columns, titles := map[cell]bool{}, map[cell]bool{}, map[cell]int{}
	for _, view := range rowViews(d.step.End) {
		title := view.title()
		titles[cell{list: tagsOf(title), title: title.Text}]++
		for _, line := range view.lines {
			filled[cell{tagsOf(title), title.Text, line.Column}] = true
			columns[cell{list: tagsOf(title), column: line.Column}] = true
		}
	}
	for _, view := range rowViews(d.step.startOfLastPage()) {
		list, title := tagsOf(view.title()), view.title().Text
		if title == "" || titles[cell{list: list, title: title}] != 1 {
			continue
		}
		for _, line := range view.lines {
			if hasColumn(line) && columns[cell{list: list, column: line.Column}] && !filled[cell{list, title, line.Column}] {
				return fmt.Sprintf("the row of %s has lost its %s", d.step.quote(title), d.step.quote(line.Column))
			}
		}
	}
	return ""
}

// doubledValue returns one of the step's inputs that a row has come to show twice over in the same place, or "".
func (d stateDiff) doubledValue() string {
	isDoubled := func(page browser.Snapshot, value string) bool {
		lines := inRows(linesWith(page, value))
		return len(lines) > len(slices.CompactFunc(lines, func(a, b browser.TextLine) bool {
			return a.Text == b.Text && a.Row == b.Row && a.Column == b.Column
		}))
	}
	for _, value := range d.step.ownInputs() {
		if isDoubled(d.step.End, value) && !isDoubled(d.step.startOfLastPage(), value) {
			return value
		}
	}
	return ""
}
