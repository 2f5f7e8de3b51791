package effect

// The data of the step's own row that nobody typed: what the row keeps, and what the app fills in.
// A text is only asked for if the page has shown it before the step. Then it cannot have been reworded.

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

const (
	// maxRowData bounds the texts of one claim.
	maxRowData = 12
	// maxOwnRows allows for a record that is in a list and also open beside it. More rows under one name are a list of others.
	maxOwnRows = 2
)

// properName is a name of several words, such as "A. Mensah", or an email address.
var properName = regexp.MustCompile(`\p{Lu}(\p{Ll}+|\.)( \p{Lu}[\p{Ll}'’-]+)+|[\w.+-]+@[\w-]+(\.[\w-]+)+`)

// isDataLine reports whether a line may be a value of a record's, and not a button or a message.
func isDataLine(line browser.TextLine) bool {
	return !line.Control && !line.Dialog && !isNotice(line)
}

// isState reports whether a line may be a row's state: a few words without digits.
func isState(line browser.TextLine) bool {
	return line.Row != browser.NoRow && isDataLine(line) && !weak(line.Text) && !hasDigit(line.Text) && len(strings.Fields(line.Text)) <= maxStateWords
}

// isSteady reports whether a text is the same in every run, and may be stored.
func (d stateDiff) isSteady(text string) bool {
	return d.step.withoutChanging(text) == text && d.step.Redact(text) == text && !relativeTime.MatchString(words.Fold(text))
}

// isFixed reports whether a text is steady, and none that the step entered.
func (d stateDiff) isFixed(text string) bool {
	isInput := slices.ContainsFunc(d.step.inputs, func(in Input) bool { return !in.label && words.Fold(in.Text) == words.Fold(text) })
	return text != "" && len(text) <= maxShown && d.isSteady(text) && !isInput
}

func anyHas(lines []browser.TextLine, text string) bool {
	return slices.ContainsFunc(lines, func(line browser.TextLine) bool { return words.HasPhrase(line.Text, text) })
}

// dataOf lists the fixed texts of some lines that admit lets in. A line that it does not is tried in pieces.
func (d stateDiff) dataOf(lines []browser.TextLine, admit func(text string) bool) (texts []string) {
	for _, line := range lines {
		parts := []string{line.Text}
		if !d.isFixed(line.Text) || !admit(line.Text) {
			parts = append(pieceBreak.Split(line.Text, -1), namesIn(d.withoutTyped(line.Text))...)
		}
		for _, text := range parts {
			if len(texts) < maxRowData && isDataLine(line) && d.isFixed(text) && admit(text) && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// namesIn lists the proper names in a text, and their first words, since a badge may follow a name: "Sam Doyle Admin".
func namesIn(text string) (names []string) {
	for _, name := range properName.FindAllString(text, -1) {
		names = append(names, name)
		if parts := strings.Fields(name); len(parts) > nameLength {
			names = append(names, strings.Join(parts[:nameLength], " "))
		}
	}
	return names
}

// withoutTyped keeps a typed text from being read as part of the name before it, as in a comment by its author.
func (d stateDiff) withoutTyped(line string) string {
	for _, text := range d.step.typedTexts() {
		line = strings.ReplaceAll(line, text, "*")
	}
	return line
}

// linesIn returns a page's lines in the rows that show a name, or with no name all of them.
func linesIn(page browser.Snapshot, name string) (lines []browser.TextLine) {
	if name == "" {
		return page.Lines
	}
	views := rowViews(page)
	for _, line := range inRows(linesWith(page, name)) {
		lines = append(lines, views[line.Row].lines...)
	}
	return lines
}

// linesBefore returns the lines that the rows with a name had before any action on the page where the step ends.
func (d stateDiff) linesBefore(name string) (lines []browser.TextLine) {
	for _, page := range d.step.readablePages() {
		if samePage(page, d.step.End) {
			lines = append(lines, linesIn(page, name)...)
		}
	}
	return lines
}

// recordKept claims what some rows show both before the step and after it, such as the price beside a new quantity.
// They are the pressed ones, and those that have come to show what was entered.
func (d stateDiff) recordKept(pressed []string, claims []PageClaim) (kept []PageClaim) {
	names := slices.Clone(pressed)
	for _, p := range claims {
		if name := cmp.Or(p.In, p.Under); p.Shows != "" && name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i, name := range names {
		after := linesIn(d.step.End, name)
		texts := d.dataOf(d.linesBefore(name), func(text string) bool { return text != name && anyHas(after, text) })
		if len(texts) > 0 && (i < len(pressed) || countRows(after) <= maxOwnRows) {
			kept = append(kept, PageClaim{Keeps: texts, In: name})
		}
	}
	return kept
}

func countRows(lines []browser.TextLine) int {
	rows := map[int]bool{}
	for _, line := range lines {
		rows[line.Row] = true
	}
	return len(rows)
}

func (d stateDiff) checkKept(p PageClaim, sameData bool) string {
	if start := d.step.startOfLastPage(); sameData && len(inRows(linesWith(start, p.In))) > 0 && countShown(d.step.End, p.In) == 0 {
		return d.step.quote(p.In) + " is no longer on the page"
	}
	before, after := d.linesBefore(p.In), linesIn(d.step.End, p.In)
	for _, text := range p.Keeps {
		// With other data, a small number may be that of another cell, and any number that of another row with the name.
		isOwn := sameData || !weak(text) && (!hasDigit(text) || countRows(inRows(linesWith(d.step.End, p.In))) == 1)
		if len(after) > 0 && isOwn && anyHas(before, text) && !anyHas(after, text) {
			return fmt.Sprintf("the row of %s no longer has %s", d.step.quote(p.In), d.step.quote(text))
		}
	}
	return ""
}

// terms returns the states that rows showed before the step's end, and the names on the page, such as the user's own.
func (d stateDiff) terms() map[string]bool {
	terms := map[string]bool{}
	for _, page := range d.step.readablePages() {
		for _, line := range page.Lines {
			for _, name := range properName.FindAllString(line.Text, -1) {
				terms[name] = terms[name] || !line.Control && !isNotice(line)
			}
			if isState(line) {
				terms[line.Text] = true
			}
		}
	}
	return terms
}

// recordSaid claims the terms that the app puts in the step's own rows, such as the state and the owner of a new one,
// or on the page of the row that the step opened. It may pick one at random, so this takes a second sample.
func (d stateDiff) recordSaid(claims []PageClaim) (said []PageClaim) {
	var names []string
	known := d.terms()
	terms := maps.Clone(known)
	saysSame := func(texts []string) func(PageClaim) bool {
		return func(p PageClaim) bool { return slices.Equal(p.Says, texts) }
	}
	for _, p := range claims {
		for _, text := range slices.Concat(p.Keeps, []string{p.Shows, p.In, p.Row}) {
			delete(terms, text)
		}
		isOneRow := !weak(p.Shows) && p.Notice+p.In == "" && len(inRows(linesWith(d.step.End, p.Shows))) == 1
		if isOneRow || p.Row != "" {
			names = append(names, p.Shows+p.Row)
		}
	}
	add := func(name string, admit func(string) bool) {
		// Two subjects of one row would claim the same.
		if texts := d.dataOf(linesIn(d.step.End, name), admit); len(texts) > 0 && !slices.ContainsFunc(said, saysSame(texts)) {
			said = append(said, PageClaim{Says: texts, In: name, SameData: true, unsure: true})
		}
	}
	for _, name := range names {
		// Text that has the name in it is only the name and its neighbour run together, which other markup would part.
		add(name, func(text string) bool { return terms[text] && !words.HasPhrase(text, name) })
		if own, ok := d.recordOwnState(name, known); ok && !slices.ContainsFunc(said, saysSame(own.Says)) {
			said = append(said, own)
		}
	}
	if opened, ok := d.openedRow(); ok {
		add("", func(text string) bool { return terms[text] && slices.Contains(opened.texts, text) })
	}
	return said
}

// openedRow returns the row that was pressed on the way to the last page, if that is the page of one record.
func (d stateDiff) openedRow() (row, bool) {
	i := slices.IndexFunc(d.step.rows, func(own row) bool {
		return !own.old && own.control == "" && !samePage(d.step.Moments[own.moment].Page, d.step.End) && countShown(d.step.End, own.name) > 0
	})
	if i < 0 {
		return row{}, false
	}
	return d.step.rows[i], true
}

// namesUser reports whether some lines have a name that the page had shown only outside of rows, as it shows who is signed in.
func (d stateDiff) namesUser(lines []browser.TextLine) bool {
	first := d.step.readablePages()[0]
	return slices.ContainsFunc(lines, func(line browser.TextLine) bool {
		shown := linesWith(first, line.Text)
		isBeside := len(shown) > 0 && !slices.ContainsFunc(shown, func(other browser.TextLine) bool { return other.Row != browser.NoRow || other.Heading })
		return isBeside && properName.MatchString(line.Text) && !d.step.entered(line.Text)
	})
}

func (d stateDiff) checkSaid(p PageClaim) string {
	terms, lines := d.terms(), linesIn(d.step.End, p.In)
	i := slices.IndexFunc(p.Says, func(text string) bool { return terms[text] && !anyHas(lines, text) })
	switch {
	case i < 0 || len(lines) == 0, p.In != "" && properName.MatchString(p.Says[i]) && d.namesUser(lines):
		return ""
	case p.In == "":
		return "it does not say " + d.step.quote(p.Says[i])
	}
	return fmt.Sprintf("the row of %s does not say %s", d.step.quote(p.In), d.step.quote(p.Says[i]))
}
