package effect

// The lists of a page that a step sees only after its write. None may be left empty, or have a row that the step did not pick.

import (
	"iter"
	"slices"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// maxLists bounds the lists of one page that are claimed to have rows.
const maxLists = 5

// recordLists claims, of the lists that the step had not seen before its write, that they have rows and that a new row has others beside it.
// The second sample must find as many, which shows that they are the app's own data and not left by earlier runs.
func (d *pageDiff) recordLists(subjects []string) (claims []PageClaim) {
	start, seen := d.step.startOfLastPage(), map[string]bool{}
	for _, line := range inRows(start.Lines) {
		seen[tagsOf(line)] = true
	}
	claim := func(p PageClaim, rows int) {
		p.No, p.SameData, p.unsure, p.change = noEmptiedList, true, true, float64(rows)
		claims = append(claims, p)
	}
	lists := rowsBySection(d.step.End)
	for _, value := range subjects {
		// The page of one record has several lists that look alike.
		isAlone := func(own browser.TextLine) bool {
			return d.numbers.endsOnResult() && countRows(lists[bySection(own)]) == 1
		}
		lines := linesWith(d.step.End, value)
		if slices.ContainsFunc(lines, func(own browser.TextLine) bool { return seen[tagsOf(own)] }) {
			continue
		}
		if rows := d.listedWith(value); rows > 1 && !weak(value) && !slices.ContainsFunc(lines, isAlone) {
			claim(PageClaim{In: value}, rows)
			break
		}
	}
	if start.URL != "" {
		return claims
	}
	hasSubject := func(line browser.TextLine) bool {
		return slices.ContainsFunc(subjects, func(value string) bool { return words.HasPhrase(line.Text, value) })
	}
	for _, line := range d.step.End.Lines {
		if !line.Heading || line.Row != browser.NoRow || len(claims) >= maxLists {
			continue
		}
		if rows := lists[sectionOf(line.Text)]; len(rows) > 0 && !slices.ContainsFunc(rows, hasSubject) {
			claim(PageClaim{Under: line.Text}, countRows(rows))
		}
		delete(lists, sectionOf(line.Text))
	}
	return claims
}

// rowsOfList counts the rows of the list that a claim names, by a value in it or by its heading.
func (d *pageDiff) rowsOfList(p PageClaim) int {
	if p.Under == "" {
		return d.listedWith(p.In)
	}
	return countRows(rowsBySection(d.step.End)[sectionOf(p.Under)])
}

// rowsBySection returns the lines of a page's rows, by the heading that they stand under.
func rowsBySection(page browser.Snapshot) map[string][]browser.TextLine {
	lists := map[string][]browser.TextLine{}
	for _, line := range inRows(page.Lines) {
		lists[bySection(line)] = append(lists[bySection(line)], line)
	}
	return lists
}

// emptiedList says what is left of a list that has lost its rows, or returns "". Other markup may make them lines or cards.
func (d *pageDiff) emptiedList(p PageClaim) string {
	if p.Under == "" && d.listedWith(p.In) == 1 {
		return "the row of " + d.step.quote(p.In) + " is the only one left"
	}
	lines := d.step.End.Lines
	at := slices.IndexFunc(lines, func(line browser.TextLine) bool { return line.Heading && line.Text == p.Under })
	if at >= 0 && (at == len(lines)-1 || lines[at+1].Heading && lines[at+1].Row == browser.NoRow) {
		return "nothing is listed under " + d.step.quote(p.Under)
	}
	return ""
}

// pickedEarlier yields each row that was pressed on an earlier page, with the titles of the rows that stood beside it there.
func (d stateDiff) pickedEarlier() iter.Seq2[row, []string] {
	return func(yield func(row, []string) bool) {
		for _, own := range d.step.rows {
			if own.old || own.control != "" || own.name == "" || samePage(d.step.Moments[own.moment].Page, d.step.End) {
				continue
			}
			if titles, found := titlesBeside(d.step.Moments[own.moment].Page, own); found && !yield(own, titles) {
				return
			}
		}
	}
}

// titlesBeside lists the other rows of a pressed row's list, and reports whether the page has that row.
func titlesBeside(page browser.Snapshot, own row) (titles []string, found bool) {
	view, found := findView(page, own, rowView{})
	if !found {
		return nil, false
	}
	for _, other := range view.beside(page) {
		if title := other.title().Text; title != "" {
			titles = append(titles, title)
		}
	}
	return titles, true
}

// takenAlong returns a row that stood beside one that was pressed, and stands beside it again on a later page, or "".
// It also says whether there is such a page with a row that was picked from among others.
func (d stateDiff) takenAlong() (title string, wasPicked bool) {
	for own, before := range d.pickedEarlier() {
		after, isThere := titlesBeside(d.step.End, own)
		wasPicked = wasPicked || isThere && len(before) > 0
		left := map[string]bool{}
		for _, title := range before {
			left[title] = !own.is(title)
		}
		if i := slices.IndexFunc(after, func(title string) bool { return left[title] }); i >= 0 {
			return after[i], true
		}
	}
	return "", wasPicked
}

// recordLeftOut claims that a pressed row is missing from a later page which lists the rows that stood beside it.
func (d stateDiff) recordLeftOut() (claims []PageClaim) {
	isListed := func(title string) bool { return len(inRows(linesWith(d.step.End, title))) > 0 }
	for own, before := range d.pickedEarlier() {
		if !weak(own.name) && countShown(d.step.End, own.name) == 0 && slices.ContainsFunc(before, isListed) {
			claims = append(claims, PageClaim{Hides: own.name, SameData: true, unsure: true})
		}
	}
	return claims
}

// listedWith counts the rows of the list in which one row alone shows a value. If there is no such row, that is 0.
func (d *pageDiff) listedWith(value string) int {
	own := inRows(linesWith(d.step.End, value))
	if countRows(own) != 1 {
		return 0
	}
	place := barePath(own[0])
	return countRows(slices.DeleteFunc(inRows(d.step.End.Lines), func(line browser.TextLine) bool { return barePath(line) != place }))
}
