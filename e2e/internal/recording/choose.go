package recording

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// minNamed is the shortest text that a goal does not name by chance.
const minNamed = 3

// Choose picks the clues by which an element is found again: those that say what it is a part of, those that the step's
// goal names, and as few others as tell it from its like. It reports whether they do.
func Choose(l browser.Likeness, goal string) (target browser.Target, unique bool) {
	kept, others := sortClues(l, goal)
	needed := len(kept)
	for _, clue := range others {
		if len(fitting(l, append(kept, clue))) < len(fitting(l, kept)) {
			kept = append(kept, clue)
		}
	}
	// Its place counts only among the parts of one thing. Between rows it would mean another row tomorrow.
	byPlace := len(fitting(l, kept)) > 1
	suffices := func(clues []browser.Clue) bool {
		return !slices.ContainsFunc(fitting(l, clues), func(i int) bool {
			return i != l.Index && (!byPlace || !slices.Contains(l.Siblings, i))
		})
	}
	if !slices.Contains(fitting(l, kept), l.Index) || !suffices(kept) {
		return withClues(l.Base, kept[:needed]), false
	}
	for i := len(kept) - 1; i >= needed; i-- {
		if fewer := slices.Delete(slices.Clone(kept), i, i+1); suffices(fewer) {
			kept = fewer
		}
	}
	target = withClues(l.Base, kept)
	if left := fitting(l, kept); len(left) > 1 {
		target.Nth, target.Of = slices.Index(left, l.Index)+1, len(left)
	}
	return target, true
}

// sortClues returns the clues that are kept in any case, and the others in the order in which to try them.
func sortClues(l browser.Likeness, goal string) (kept, others []browser.Clue) {
	named := func(c browser.Clue) bool {
		return len(c.Text) >= minNamed && words.HasPhrase(goal, c.Text) && words.Fold(c.Text) != words.Fold(l.Base.Name)
	}
	namesRow := slices.ContainsFunc(l.Clues, func(c browser.Clue) bool { return c.Kind == browser.RowClue && named(c) })
	// What every row has, as a button named after the goal's verb, does not say which row is meant.
	isCommon := func(c browser.Clue) bool { return l.Count > 1 && len(c.Shared) == l.Count }
	singlesOut := slices.ContainsFunc(l.Clues, func(c browser.Clue) bool { return c.Kind == browser.RowClue && named(c) && !isCommon(c) })
	var preferred []browser.Clue
	for _, c := range l.Clues {
		// A title with a number is likely to change, and the goal has said which row is meant.
		outdone := namesRow && c.Kind == browser.RowClue && strings.ContainsAny(c.Text, "0123456789*")
		isCaption := l.InSection && c.Kind == browser.RowClue && !sharesName(goal, c.Text)
		needed := c.Essential && !outdone && !isCaption
		switch {
		case needed && c.Kind == browser.RowClue && !named(c) && len(l.LoneCard) > 0:
			c.Text = subjectOf(c.Text, l.LoneCard, goal)
			kept = append(kept, c)
		case needed, c.Kind == browser.RowClue && named(c) && (!singlesOut || !isCommon(c)):
			kept = append(kept, c)
		case named(c):
			preferred = append(preferred, c)
		default:
			others = append(others, c)
		}
	}
	return kept, append(preferred, others...)
}

// captionAndName splits a title such as "Payment from Ada Byron".
var captionAndName = regexp.MustCompile(`^.+? (?:for|from|to|of|with) (\p{Lu}.+)$`)

// subjectOf returns what a card outside any list is about. Where the goal names that, the rest of its title is mere wording.
func subjectOf(title string, lines []string, goal string) string {
	if parts := captionAndName.FindStringSubmatch(title); parts != nil && words.HasPhrase(goal, parts[1]) {
		return browser.AnyCaption + parts[1]
	}
	isNamed := func(line string) bool {
		return len(line) >= minNamed && words.HasPhrase(goal, line) && sharesName(goal, line)
	}
	if i := slices.IndexFunc(lines, isNamed); i >= 0 && !sharesName(goal, title) {
		return lines[i]
	}
	return title
}

// properName finds a number, or a word with a capital that does not start the text.
var properName = regexp.MustCompile(`\d+|\s\p{Lu}\p{L}+`)

// sharesName reports whether a title has one of the names in a goal, as "Ada Byron" has for "Cancel Ada's order".
func sharesName(goal, title string) bool {
	return slices.ContainsFunc(properName.FindAllString(goal, -1), func(name string) bool { return words.HasPhrase(title, name) })
}

// fitting returns the alike elements that have all the clues.
func fitting(l browser.Likeness, clues []browser.Clue) (indexes []int) {
	for i := range l.Count {
		lacks := func(c browser.Clue) bool {
			_, has := slices.BinarySearch(c.Shared, i)
			return !has
		}
		if !slices.ContainsFunc(clues, lacks) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func withClues(t browser.Target, clues []browser.Clue) browser.Target {
	for _, c := range clues {
		switch c.Kind {
		case browser.RowClue:
			t.Row = append(t.Row, c.Text)
		case browser.InClue:
			t.In = append(t.In, c.Text)
		case browser.NearClue:
			t.Near = append(t.Near, c.Text)
		case browser.MarkClue:
			t.Marks = append(t.Marks, c.Text)
		case browser.ValueClue:
			t.Value = c.Text
		case browser.ColorClue:
			t.Color = c.Text
		}
	}
	return t
}
