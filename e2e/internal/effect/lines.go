package effect

// Where on a page a value is shown.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// A finder tells the lines that have a value.
type finder struct {
	value, longestWord string
	number             float64
	isNumber           bool
	// formats is set for a date or a time.
	formats *regexp.Regexp
}

// paddedNumber is a code, such as an account's, whose zeros count.
var paddedNumber = regexp.MustCompile(`^0\d{3,}$`)

func finderOf(value string) finder {
	f := finder{value: value, formats: formatsOf(value)}
	if !paddedNumber.MatchString(value) {
		f.number, f.isNumber = parseNumber(value)
	}
	for _, word := range tokenBreak.Split(strings.ToLower(value), -1) {
		if len(word) > len(f.longestWord) {
			f.longestWord = word
		}
	}
	return f
}

func (f finder) in(text string) bool {
	if f.formats != nil {
		return hasDigit(text) && f.formats.MatchString(words.Fold(text))
	}
	if f.isNumber {
		return slices.Contains(numbersIn(text), f.number) || slices.Contains(minutesIn(text), f.number)
	}
	return strings.Contains(strings.ToLower(text), f.longestWord) && words.HasPhrase(text, f.value)
}

var minutes = regexp.MustCompile(`(?i)\b(\d+) ?min(?:ute)?s?\b( ago| left| remaining| to go)?`)

// minutesIn lists the lengths of time that may have been typed. One that counts up or down cannot have been.
func minutesIn(text string) (lengths []float64) {
	for _, found := range minutes.FindAllStringSubmatch(text, -1) {
		if found[2] == "" {
			lengths = append(lengths, readDigits(found[1]))
		}
	}
	return lengths
}

func isNotice(line browser.TextLine) bool {
	return line.Toast || line.Live && line.Row == browser.NoRow
}

// linesWith returns the lines that show a value. Notices are left out, since they come and go. A field counts unless it was typed into.
func linesWith(page browser.Snapshot, value string) (lines []browser.TextLine) {
	finder := finderOf(value)
	for _, line := range page.Lines {
		if !isNotice(line) && finder.in(line.Text) {
			lines = append(lines, line)
		}
	}
	for _, f := range page.Fields {
		if f.Edits == 0 && f.Type != "hidden" && f.Type != "select" && finder.in(f.Value) {
			lines = append(lines, browser.TextLine{Text: f.Value, Path: f.Path, Row: f.Row})
		}
	}
	return lines
}

func countShown(page browser.Snapshot, value string) int { return len(linesWith(page, value)) }

func sectionOf(heading string) string { return words.Squash(digits.ReplaceAllString(heading, "")) }

// gains returns how many more lines show a value in each place than before.
func gains(before, after []browser.TextLine, place func(browser.TextLine) string) map[string]int {
	counts := map[string]int{}
	for _, line := range after {
		counts[place(line)]++
	}
	for _, line := range before {
		counts[place(line)]--
	}
	return counts
}

func bySection(line browser.TextLine) string { return sectionOf(line.Section) }

func listOf(line browser.TextLine) string { return line.Path + bySection(line) }

func inRows(lines []browser.TextLine) []browser.TextLine {
	return slices.DeleteFunc(slices.Clone(lines), func(line browser.TextLine) bool { return line.Row == browser.NoRow })
}

// newRows returns the most rows that have come to show a value in any one list.
// It also counts without regard to headings, since under a heading that has changed every row would be new.
func newRows(before, after browser.Snapshot, value string) int {
	was, now := rowsWith(before, value), rowsWith(after, value)
	most := func(place func(browser.TextLine) string) (most int) {
		for _, gain := range gains(was, now, place) {
			most = max(most, gain)
		}
		return most
	}
	return min(most(listOf), max(1, most(func(line browser.TextLine) string { return line.Path })))
}

// rowsWith returns a line for each part of a row that shows a value. The heading and id of a card around it are left out, since they name no list.
func rowsWith(page browser.Snapshot, value string) []browser.TextLine {
	headed := map[int]bool{}
	for _, line := range page.Lines {
		headed[line.Row] = headed[line.Row] || line.Heading
	}
	lines := oneEach(linesWith(page, value))
	for i, line := range lines {
		for row := line.Row; row != browser.NoRow; row = page.Rows[row].Parent {
			if headed[row] {
				lines[i].Section, lines[i].Path = "", barePath(line)
			}
		}
	}
	return lines
}

// rowsLost returns the most rows that have left any of the lists that some lines are in.
func rowsLost(before, after browser.Snapshot, lines []browser.TextLine) (most int) {
	counts := gains(oneEach(before.Lines), oneEach(after.Lines), listOf)
	for _, line := range inRows(lines) {
		most = max(most, -counts[listOf(line)])
	}
	return most
}

// growth returns the greatest loss of rows among the lists that some lines are in, or else the greatest gain. Lines in no list count as one row.
// A list goes by its tags, since a new row may have a class of its own.
func growth(before, after browser.Snapshot, lines []browser.TextLine) int {
	counts := gains(oneEach(before.Lines), oneEach(after.Lines), tagsOf)
	var changes []int
	for _, line := range inRows(lines) {
		changes = append(changes, counts[tagsOf(line)])
	}
	switch {
	case len(changes) == 0:
		return 1
	case slices.Min(changes) < 0:
		return slices.Min(changes)
	}
	return slices.Max(changes)
}

// oneEach keeps one line of each row for each of its parts.
func oneEach(lines []browser.TextLine) []browser.TextLine {
	seen := map[string]bool{}
	return slices.DeleteFunc(inRows(lines), func(line browser.TextLine) bool {
		key := strconv.Itoa(line.Row) + line.Path
		again := seen[key]
		seen[key] = true
		return again
	})
}

// sharesRow reports whether a row that shows a name also shows a value, and whether any row shows the name.
func sharesRow(page browser.Snapshot, name, value string) (shares, hasRow bool) {
	named := inRows(linesWith(page, name))
	for _, line := range linesWith(page, value) {
		for row := line.Row; row != browser.NoRow; row = page.Rows[row].Parent {
			if slices.ContainsFunc(named, func(other browser.TextLine) bool { return other.Row == row }) {
				return true, true
			}
		}
	}
	return false, len(named) > 0
}

func countLines(page browser.Snapshot, text string) (count int) {
	for _, line := range page.Lines {
		if line.Text == text {
			count++
		}
	}
	return count
}
