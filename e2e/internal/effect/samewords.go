package effect

// Lines that a step brings up. One may be reworded or go, but with the same data it cannot keep its words and have other numbers or names.
// The app may pick those at random, so each claim takes a second sample.

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

const (
	// maxLines bounds the lines that one step claims.
	maxLines = 8
	// cellBreak stands between the parts of a row.
	cellBreak = " | "
)

var (
	// numberToken has its sign, unless that joins it to a word.
	numberToken = regexp.MustCompile(`(?:\B[-−+])?\p{Sc}?\d+(?:[.,'\x{a0}\x{202f}]\d+)*|\bNaN\b`)
	numberRun   = regexp.MustCompile(`\d+`)
	lineToken   = regexp.MustCompile(numberToken.String() + `|\*|\pL[\pL\pM'’]*`)
	timeUnit    = regexp.MustCompile(`^ ?(?i:m?s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|months?|years?)\b`)
	// measured follows a quantity: "6 seats", "80%", "12 €".
	measured  = regexp.MustCompile(`^(\s?[%\p{Sc}]| \p{Ll}| [A-Z]{2,3}\b)`)
	afterWord = regexp.MustCompile(`\pL[.:]? $`)
)

// A statement is a line outside of rows, or a whole row.
type statement struct {
	// text has a star for each date, time and serial number.
	text   string
	dates  []string
	row    int
	secret bool
}

// A lineDiff finds the lines that a step brought up or changed, and holds them to claims.
type lineDiff struct {
	step    *step
	index   *rowIndex
	numbers *numberDiff
}

// statementsOn leaves out controls and toasts.
func (ld *lineDiff) statementsOn(page browser.Snapshot) (all []statement) {
	places := map[int]int{}
	for _, line := range page.Lines {
		if line.Control || line.Toast {
			continue
		}
		open := ld.step.Redact(line.Text) // before any star cuts a secret in two
		s := statement{ld.numbers.withoutCodes(open), datesIn(open), line.Row, open != line.Text}
		if at, begun := places[s.row]; begun && s.row != browser.NoRow {
			all[at] = statement{all[at].text + cellBreak + s.text, append(all[at].dates, s.dates...), s.row, all[at].secret || s.secret}
			continue
		}
		if label := labelOf(ld.step.Redact(line.Label)); s.row == browser.NoRow && label != "" {
			s.text = label + ": " + s.text
		}
		places[s.row] = len(all)
		all = append(all, s)
	}
	return all
}

// wordingOf returns a text's words, with a star for each number.
func wordingOf(text string) []string {
	return lineToken.FindAllString(numberToken.ReplaceAllString(text, "*"), -1)
}

func wordingKey(text string) string { return strings.Join(wordingOf(text), " ") }

// recordLines claims the statements that the step has made or changed, and then the sums and dates that it has left as they were.
func (ld *lineDiff) recordLines(subjects []string) (claims []PageClaim) {
	if ld.step.followsVariable() {
		return nil
	}
	var finders []finder
	for _, value := range slices.DeleteFunc(slices.Clone(subjects), weak) {
		finders = append(finders, finderOf(value))
	}
	isOwn := func(s statement) bool {
		return slices.ContainsFunc(finders, func(f finder) bool { return f.in(s.text) })
	}
	changed, added, kept := ld.sortStatements()
	stayed := ld.step.startOfLastPage().URL != ""
	claim := func(s statement, text string, worthIt func(PageClaim) bool) {
		p := PageClaim{Line: text, SameData: true, unsure: true}
		p.Dates = slices.DeleteFunc(s.dates, func(date string) bool { return !ld.step.hadShown(date) })
		if len(p.Dates) > 0 || worthIt(p) {
			claims = append(claims, p)
		}
	}
	for _, s := range changed[:min(len(changed), maxLines)] {
		claim(s, s.text, func(PageClaim) bool { return true })
	}
	for _, s := range added {
		// Other rows that come into view, and the rest of a new page, are about data that the step had not seen.
		if len(claims) < maxLines && (isOwn(s) || stayed && s.row == browser.NoRow || !stayed && ld.numbers.endsOnResult()) {
			claim(s, ld.withQuantitiesOnly(s.text), func(p PageClaim) bool { return hasDigit(p.Line) || ld.hasName(p.Line, isOwn(s)) })
		}
	}
	for _, s := range kept {
		isSum := s.row == browser.NoRow && currencyOf(s.text) != ""
		if len(claims) < maxLines && (isSum || isOwn(s)) {
			claim(s, s.text, func(PageClaim) bool { return isSum })
		}
	}
	return claims
}

// sortStatements returns those of the last page that can be told by their words: the ones that were there with other numbers,
// the ones in new words, and the ones that are as they were.
func (ld *lineDiff) sortStatements() (changed, added, kept []statement) {
	pages := ld.step.readablePages()
	last := pages[len(pages)-1]
	atFirst, atLast := ld.textsOn(ld.step.startOfLastPage()), ld.textsOn(last)
	oldWordings, alike := map[string]bool{}, map[string]int{}
	for text := range atFirst {
		oldWordings[wordingKey(text)] = true
	}
	now := ld.statementsOn(ld.step.End)
	for _, s := range now {
		alike[wordingKey(s.text)]++
	}
	for _, s := range now {
		switch {
		case s.secret || len(s.text) > maxShown || alike[wordingKey(s.text)] > 1 || !twoLetters.MatchString(s.text):
		case atFirst[s.text] && (atLast[s.text] || !samePage(last, ld.step.End)):
			kept = append(kept, s)
		case oldWordings[wordingKey(s.text)]:
			changed = append(changed, s)
		default:
			added = append(added, s)
		}
	}
	return changed, added, kept
}

func (ld *lineDiff) textsOn(page browser.Snapshot) map[string]bool {
	texts := map[string]bool{}
	for _, s := range ld.statementsOn(page) {
		texts[s.text] = true
	}
	return texts
}

// withQuantitiesOnly puts a star for each number of a new line that may be an id, a length of time, or a price that the page had not shown.
func (ld *lineDiff) withQuantitiesOnly(text string) string {
	hadRows := len(ld.step.readablePages()[0].Rows) > 0 // which a count may follow from
	address := strings.TrimPrefix(ld.step.End.URL, origin.Of(ld.step.End.URL))
	for _, span := range slices.Backward(numberToken.FindAllStringIndex(text, -1)) {
		before, number, after := text[:span[0]], text[span[0]:span[1]], text[span[1]:]
		isWhole := strings.Trim(number, "0123456789") == ""
		isCell := strings.HasSuffix(before, cellBreak) && (after == "" || strings.HasPrefix(after, cellBreak))
		isID := isWhole && (!isCell && (!hadRows || !isCount(before, number, after)) || hasToken(address, number) || len(ld.index.loaded.ids(number)) > 0 && !weak(number))
		isPrice := currencyOf(number) != "" || currencyOf("0"+after[:min(len(after), len(" CHF"))]) != ""
		if isID || timeUnit.MatchString(after) || isPrice && !ld.numbers.showedPrices() {
			text = before + "*" + after
		}
	}
	return text
}

// isCount reports whether a whole number says how many: "6 seats", "Seats: 6". A long one after a word may rather say which: "Order 312 placed".
func isCount(before, number, after string) bool {
	if weak(number) {
		return measured.MatchString(after) || strings.HasSuffix(before, "s: ")
	}
	return measured.MatchString(after) && !afterWord.MatchString(before)
}

// hasName reports whether a text has a name that the step did not enter. Outside of its own row, the page must have shown that before.
func (ld *lineDiff) hasName(text string, isOwn bool) bool {
	names := namesIn(text)
	for _, token := range wordingOf(text)[1:] { // the first word has a capital anyway
		if isCapital(token) {
			names = append(names, token)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return !ld.step.entered(name) && (isOwn || ld.step.hadShown(name)) })
}

func isCapital(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// findLine returns the statement that is as claimed. A star in the claim stands for any number.
func (ld *lineDiff) findLine(claimed string) (statement, bool) {
	fits := func(recorded, token string) bool {
		return recorded == token || numberToken.MatchString(token) &&
			(recorded == "*" || numberToken.MatchString(recorded) && slices.Equal(readNumbers(recorded), readNumbers(token)))
	}
	wanted := lineToken.FindAllString(claimed, -1)
	for _, s := range ld.statementsOn(ld.step.End) {
		if slices.EqualFunc(wanted, lineToken.FindAllString(s.text, -1), fits) {
			return s, true
		}
	}
	return statement{}, false
}

func (ld *lineDiff) checkLine(p PageClaim) string {
	if s, found := ld.findLine(p.Line); found {
		return ld.checkDates(p, s)
	}
	old, recorded := ld.textsOn(ld.step.startOfLastPage()), wordingOf(p.Line)
	for _, s := range ld.statementsOn(ld.step.End) {
		now := wordingOf(s.text)
		was, is := differingWords(recorded, now)
		lacksInput := s.row != browser.NoRow && len(now) > 1 && is == "" && !weak(was) && (ld.step.entered(was) || ld.step.ticked(was))
		if slices.Equal(recorded, now) || lacksInput || !old[s.text] && was != strings.Join(recorded, " ") && ld.swapsName(was, is) {
			return fmt.Sprintf("it says %s, not %s", ld.step.quote(s.text), ld.step.quote(p.Line))
		}
	}
	return ""
}

// cutLine returns a line outside of rows that has given way to a part of itself, or "". Both are of one run, so that is no rewording.
func (ld *lineDiff) cutLine() string {
	before, after := ld.linesOutsideRows(ld.step.startOfLastPage()), ld.linesOutsideRows(ld.step.End)
	added := map[string][]string{} // by their first words
	for key := range after {
		if _, old := before[key]; !old {
			first, _, _ := strings.Cut(key, " ")
			added[first] = append(added[first], key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		first, _, _ := strings.Cut(key, " ")
		isPart := func(other string) bool { return isSubsequence(strings.Fields(other), strings.Fields(key)) }
		if _, stays := after[key]; !stays && slices.ContainsFunc(added[first], isPart) {
			return before[key]
		}
	}
	return ""
}

// linesOutsideRows returns them by their wording.
func (ld *lineDiff) linesOutsideRows(page browser.Snapshot) map[string]string {
	lines := map[string]string{}
	for _, s := range ld.statementsOn(page) {
		if s.row == browser.NoRow && len(s.text) <= maxShown && twoLetters.MatchString(s.text) {
			lines[wordingKey(s.text)] = s.text
		}
	}
	return lines
}

func isSubsequence(part, whole []string) bool {
	for _, word := range whole {
		if len(part) > 0 && part[0] == word {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// checkDates asks only for those that the page has shown in this run too, and in a format that the statement still has.
func (ld *lineDiff) checkDates(p PageClaim, s statement) string {
	formatOf := func(date string) string { return numberRun.ReplaceAllString(letters.ReplaceAllString(date, "a"), "0") }
	for _, date := range p.Dates {
		other := slices.IndexFunc(s.dates, func(now string) bool { return formatOf(now) == formatOf(date) && !slices.Contains(p.Dates, now) })
		if other < 0 || slices.Contains(s.dates, date) {
			continue
		}
		// If the pressed row has another date today, some other row may have the recorded one by chance.
		if ld.step.hadShown(date) && (ld.step.pressedRowHad(date) || !ld.step.pressedRowHad(s.dates[other])) {
			return fmt.Sprintf("it says %s, not %s, in %s", ld.step.quote(s.dates[other]), ld.step.quote(date), ld.step.quote(s.text))
		}
	}
	return ""
}

// ticked reports whether a text has a word that names a box which the step worked.
func (st *step) ticked(text string) bool {
	isNamed := func(name string) bool { return !weak(name) && words.HasPhrase(text, name) }
	return slices.ContainsFunc(st.inputs, func(in Input) bool {
		return !in.old && (in.Toggle || in.code) && slices.ContainsFunc(in.Names, isNamed)
	})
}

func (st *step) pressedRowHad(date string) bool {
	return slices.ContainsFunc(st.rows, func(own row) bool {
		return !own.old && slices.ContainsFunc(own.texts, func(text string) bool { return strings.Contains(text, date) })
	})
}

// withDatesOf leaves a claim only those of its dates that this sample has too. The others follow from the clock.
func (ld *lineDiff) withDatesOf(p PageClaim) PageClaim {
	s, _ := ld.findLine(p.Line)
	p.Dates = slices.DeleteFunc(slices.Clone(p.Dates), func(date string) bool { return !slices.Contains(s.dates, date) })
	return p
}

// differingWords returns two wordings without the words that both start and end with.
func differingWords(recorded, now []string) (was, is string) {
	for len(recorded) > 0 && len(now) > 0 && recorded[0] == now[0] {
		recorded, now = recorded[1:], now[1:]
	}
	for len(recorded) > 0 && len(now) > 0 && recorded[len(recorded)-1] == now[len(now)-1] {
		recorded, now = recorded[:len(recorded)-1], now[:len(now)-1]
	}
	return strings.Join(recorded, " "), strings.Join(now, " ")
}

// swapsName reports whether one name has given way to another that is taken from other data.
// A name that the rest of the page has too, in place of the old, is rather that of another user.
func (ld *lineDiff) swapsName(was, is string) bool {
	if !isCapital(was) || !isCapital(is) || namesTime(was) {
		return false
	}
	var inRow, elsewhere bool
	for _, page := range ld.step.readablePages() {
		for _, line := range linesWith(page, is) {
			inRow, elsewhere = inRow || line.Row != browser.NoRow && !line.Control, elsewhere || line.Row == browser.NoRow
		}
	}
	if ld.step.hadShown(was) {
		return inRow || ld.step.entered(is)
	}
	return inRow && !elsewhere
}
