package expect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// A wantedCell is some text that a row must have in one column.
type wantedCell struct {
	column int
	text   string
}

// expectRows gives each expected row a row of its own in the table, in any order.
func (c Checker) expectRows(element browser.Element, name string, e spec.Expect) error {
	table := element.Table
	if table == nil {
		return verdict.Errorf("%s is no table", element)
	}
	wanted := make([][]wantedCell, len(e.Rows))
	for i, row := range e.Rows {
		for _, heading := range slices.Sorted(maps.Keys(row)) {
			column, err := columnOf(table.Columns, heading, name)
			if err != nil {
				return err
			}
			wanted[i] = append(wanted[i], wantedCell{column, *row[heading]})
		}
		slices.SortFunc(wanted[i], func(a, b wantedCell) int { return a.column - b.column })
	}
	missingFrom := func(j int) func(wantedCell) bool {
		return func(cell wantedCell) bool { return !c.shows(cellOf(table.Rows[j], cell.column), cell.text, e) }
	}
	owners, unmatched := assign(len(wanted), len(table.Rows), func(i, j int) bool { return !slices.ContainsFunc(wanted[i], missingFrom(j)) })
	if unmatched < 0 {
		return nil
	}
	spell := func(text func(wantedCell) string) string {
		var cells []string
		for _, cell := range wanted[unmatched] {
			cells = append(cells, fmt.Sprintf("%s: %q", words.Tidy(table.Columns[cell.column]), text(cell)))
		}
		return strings.Join(cells, ", ")
	}
	seen := "no other rows"
	likeness := func(j int) int { return lengthOf(slices.DeleteFunc(slices.Clone(wanted[unmatched]), missingFrom(j))) }
	if j := likest(owners, likeness); j >= 0 {
		seen = spell(func(cell wantedCell) string { return words.Tidy(cellOf(table.Rows[j], cell.column)) })
		seen += fmt.Sprintf(" (row %d of %d, the most like it)", j+1, len(table.Rows))
	}
	return verdict.Errorf("%s has no such row", name).Versus(spell(func(cell wantedCell) string { return cell.text }), seen)
}

// lengthOf weighs cells by their text, since a title tells more surely which row is meant than a state or a count does.
func lengthOf(cells []wantedCell) (length int) {
	for _, cell := range cells {
		length += len(cell.text) + 1
	}
	return length
}

func cellOf(row []string, column int) string {
	if column >= len(row) {
		return ""
	}
	return row[column]
}

// columnOf finds a heading as it is written, or else with marks such as a sort arrow.
func columnOf(columns []string, heading, table string) (int, error) {
	for _, fits := range []func(string) bool{
		func(column string) bool { return words.Fold(column) == words.Fold(heading) },
		func(column string) bool {
			return words.Squash(column) != "" && words.Squash(column) == words.Squash(heading)
		},
	} {
		first := slices.IndexFunc(columns, fits)
		if first < 0 {
			continue
		}
		if slices.ContainsFunc(columns[first+1:], fits) {
			return 0, verdict.Errorf("%s has several columns %q", table, heading).Versus(strconv.Quote(heading), quoted(columns))
		}
		return first, nil
	}
	return 0, verdict.Errorf("%s has no column %q", table, heading).Versus(strconv.Quote(heading), quoted(columns))
}
