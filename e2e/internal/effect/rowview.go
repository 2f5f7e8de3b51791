package effect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
)

// A rowView is a row of one snapshot, with the lines of the rows within it.
type rowView struct {
	// depth counts the rows around it.
	index, depth int
	lines        []browser.TextLine
}

func rowViews(page browser.Snapshot) []rowView {
	views := make([]rowView, len(page.Rows))
	for i, row := range page.Rows {
		if views[i].index = i; row.Parent != browser.NoRow {
			views[i].depth = views[row.Parent].depth + 1
		}
	}
	for _, line := range page.Lines {
		for at := line.Row; at != browser.NoRow; at = page.Rows[at].Parent {
			views[at].lines = append(views[at].lines, line)
		}
	}
	return views
}

func (v rowView) shows(text string) bool {
	return slices.ContainsFunc(v.lines, func(line browser.TextLine) bool { return strings.Contains(line.Text, text) })
}

func (v rowView) text() string {
	var text strings.Builder
	for _, line := range v.lines {
		fmt.Fprintln(&text, line.Text)
	}
	return text.String()
}

// title returns the row's first line with words.
func (v rowView) title() browser.TextLine {
	if i := slices.IndexFunc(v.lines, func(line browser.TextLine) bool { return twoLetters.MatchString(steady(line.Text)) }); i >= 0 {
		return v.lines[i]
	}
	return browser.TextLine{}
}

// beside returns the other rows of the row's list.
func (v rowView) beside(page browser.Snapshot) []rowView {
	return slices.DeleteFunc(rowViews(page), func(other rowView) bool {
		sameList := page.Rows[other.index].Parent == page.Rows[v.index].Parent && tagsOf(other.title()) == tagsOf(v.title())
		return other.index == v.index || !sameList
	})
}

var afterTag = regexp.MustCompile(`\.\S*`)

// barePath is a line's path without the classes that tell a row's state.
func barePath(line browser.TextLine) string { return afterTag.ReplaceAllString(line.Path, "") }

// tagsOf says where a line stands: by its tags, and under which heading.
func tagsOf(line browser.TextLine) string { return barePath(line) + bySection(line) }

// findView returns the smallest row that has a pressed row's name and the most of its other texts. Like is that row on an earlier page, if known.
func findView(page browser.Snapshot, own row, like rowView) (best rowView, found bool) {
	name := own.texts[max(0, slices.IndexFunc(own.texts, func(text string) bool { return text == own.name || steady(text) == own.name }))]
	views, scores, around := rowViews(page), map[int]int{}, map[int]bool{}
	for _, view := range views {
		for _, text := range own.texts {
			if view.shows(name) && view.shows(text) {
				scores[view.index] += 2
			}
		}
	}
	for i, row := range page.Rows {
		if row.Parent != browser.NoRow && scores[i] == scores[row.Parent] {
			around[row.Parent] = true
		}
	}
	most := 0
	for i, view := range views {
		score := scores[i]
		if score == 0 || around[i] && like.lines == nil {
			continue
		}
		if page.Rows[i].Rank == own.rank {
			score++
		}
		if tagsOf(view.title()) == tagsOf(like.title()) {
			score += 2
		}
		// The column around a card may have the card's old words in another.
		if like.lines != nil && view.depth == like.depth {
			score += 2 * len(own.texts)
		}
		if score > most {
			best, most = view, score
		}
	}
	return best, most > 0
}

// lookOf sums up all that is known of how a row looks.
func lookOf(page browser.Snapshot, v rowView) string {
	var look strings.Builder
	fmt.Fprintln(&look, page.Rows[v.index].Look)
	for _, line := range v.lines {
		fmt.Fprintln(&look, line.Text, line.Path, line.Struck)
	}
	for _, f := range page.Fields {
		if f.Row == v.index {
			fmt.Fprintln(&look, f.Value, f.Checked)
		}
	}
	return look.String()
}
