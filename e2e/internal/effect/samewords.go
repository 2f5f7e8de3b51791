package effect

// Lines that a step brings up. One may be reworded or go, but with the same data it cannot keep its words and have other numbers or names.
// The app may pick those at random, so each claim takes a second sample.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/browser"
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
	lineToken   = regexp.MustCompile(numberToken.String() + `|\*|\pL[\pL\pM'’]*`)
	timeUnit    = regexp.MustCompile(`^ ?(?i:m?s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|months?|years?)\b`)
	// measured follows a quantity: "6 seats", "80%", "12 €".
	measured = regexp.MustCompile(`^(\s?[%\p{Sc}]| \p{Ll}| [A-Z]{2,3}\b)`)
	// afterWord goes before a number that may be a record's: "Order 312 placed".
	afterWord = regexp.MustCompile(`\pL[.:]? $`)
)

// A statement is a line outside of rows, or a whole row.
type statement struct {
	text string
	row  int
}

// statementsOn leaves out controls, toasts, and what differs from run to run.
func (d *pageDiff) statementsOn(page browser.Snapshot) (all []statement) {
	places := map[int]int{}
	for _, line := range page.Lines {
		if line.Control || line.Toast {
			continue
		}
		text := d.withoutCodes(line.Text)
		if at, begun := places[line.Row]; begun && line.Row != browser.NoRow {
			all[at].text += cellBreak + text
			continue
		}
		if line.Row == browser.NoRow && labelOf(line.Label) != "" {
			text = labelOf(line.Label) + ": " + text
		}
		places[line.Row] = len(all)
		all = append(all, statement{text, line.Row})
	}
	return all
}

// wordingOf returns a text's words, with a star for each number.
func wordingOf(text string) []string {
	return lineToken.FindAllString(numberToken.ReplaceAllString(text, "*"), -1)
}

func wordingKey(text string) string { return strings.Join(wordingOf(text), " ") }

// recordLines claims the statements that the step has made or changed, and that have a quantity or a known name.
func (d *pageDiff) recordLines(subjects []string) (claims []PageClaim) {
	pages, start := d.step.readablePages(), d.step.startOfLastPage()
	first, last := d.textsOn(start), d.textsOn(pages[len(pages)-1])
	oldWordings, alike := map[string]bool{}, map[string]int{}
	for text := range first {
		oldWordings[wordingKey(text)] = true
	}
	now := d.statementsOn(d.step.End)
	for _, s := range now {
		alike[wordingKey(s.text)]++
	}
	for _, s := range now {
		isOld := first[s.text] && (last[s.text] || !samePage(pages[len(pages)-1], d.step.End))
		if isOld || len(claims) == maxLines || len(s.text) > maxShown || alike[wordingKey(s.text)] > 1 || d.step.Redact(s.text) != s.text {
			continue
		}
		// Other rows that come into view, and the rest of a new page, are about data that the step had not seen.
		isOwn := slices.ContainsFunc(subjects, func(value string) bool { return !weak(value) && finderOf(value).in(s.text) })
		text, isNew := s.text, !oldWordings[wordingKey(s.text)]
		if isNew && !isOwn && (start.URL == "" && !d.endsOnResult() || start.URL != "" && s.row != browser.NoRow) {
			continue
		}
		if isNew {
			text = d.withQuantitiesOnly(text)
		}
		if twoLetters.MatchString(text) && (hasDigit(text) || d.hasKnownName(text)) {
			claims = append(claims, PageClaim{Line: text, SameData: true, unsure: true})
		}
	}
	return claims
}

func (d *pageDiff) textsOn(page browser.Snapshot) map[string]bool {
	texts := map[string]bool{}
	for _, s := range d.statementsOn(page) {
		texts[s.text] = true
	}
	return texts
}

// withQuantitiesOnly puts a star for each number of a new line that may be an id, a length of time, or a price that the page had not shown.
func (d *pageDiff) withQuantitiesOnly(text string) string {
	hadRows := len(d.step.readablePages()[0].Rows) > 0 // which a count may follow from
	for _, span := range slices.Backward(numberToken.FindAllStringIndex(text, -1)) {
		before, number, after := text[:span[0]], text[span[0]:span[1]], text[span[1]:]
		isWhole := strings.Trim(number, "0123456789") == ""
		isCell := strings.HasSuffix(before, cellBreak) && (after == "" || strings.HasPrefix(after, cellBreak))
		isCount := hadRows && measured.MatchString(after) && (weak(number) || !afterWord.MatchString(before))
		isID := isWhole && (!isCell && !isCount || hasToken(d.step.End.URL, number) || len(d.index.loaded.ids(number)) > 0 && !weak(number))
		isPrice := currencyOf(number) != "" || currencyOf("0"+after[:min(len(after), len(" CHF"))]) != ""
		if isID || timeUnit.MatchString(after) || isPrice && !d.showedPrices() {
			text = before + "*" + after
		}
	}
	return text
}

// hasKnownName reports whether a text has a name that the step did not enter, and that the page showed before.
func (d *pageDiff) hasKnownName(text string) bool {
	tokens, names := wordingOf(text), namesIn(text)
	for _, token := range tokens[1:] { // the first word has a capital anyway
		if isCapital(token) {
			names = append(names, token)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return d.step.hadShown(name) && !d.step.entered(name) })
}

func isCapital(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// showsLine reports whether the page has a line as it is claimed, in which a star stands for any number.
func (d *pageDiff) showsLine(claimed string) bool {
	fits := func(recorded, token string) bool {
		if recorded == "*" || !numberToken.MatchString(recorded) {
			return recorded == token || recorded == "*" && numberToken.MatchString(token)
		}
		return recorded == token || slices.Equal(readNumbers(recorded), readNumbers(token))
	}
	wanted := lineToken.FindAllString(claimed, -1)
	return slices.ContainsFunc(d.statementsOn(d.step.End), func(s statement) bool {
		return slices.EqualFunc(wanted, lineToken.FindAllString(s.text, -1), fits)
	})
}

func (d *pageDiff) checkLine(p PageClaim) string {
	if d.showsLine(p.Line) {
		return ""
	}
	old, recorded := d.textsOn(d.step.startOfLastPage()), wordingOf(p.Line)
	for _, s := range d.statementsOn(d.step.End) {
		now := wordingOf(s.text)
		if slices.Equal(recorded, now) || !old[s.text] && d.swapsName(recorded, now) {
			return fmt.Sprintf("it says %s, not %s", d.step.quote(s.text), d.step.quote(p.Line))
		}
	}
	return ""
}

// swapsName reports whether two wordings differ only in one name. The old one is still in use, so it has not been reworded,
// and the new one belongs to other data.
func (d *pageDiff) swapsName(recorded, now []string) bool {
	length := len(recorded)
	for len(recorded) > 0 && len(now) > 0 && recorded[0] == now[0] {
		recorded, now = recorded[1:], now[1:]
	}
	for len(recorded) > 0 && len(now) > 0 && recorded[len(recorded)-1] == now[len(now)-1] {
		recorded, now = recorded[:len(recorded)-1], now[:len(now)-1]
	}
	was, is := strings.Join(recorded, " "), strings.Join(now, " ")
	if len(recorded) == length || !isCapital(was) || !isCapital(is) || namesTime(was) || !d.step.hadShown(was) {
		return false
	}
	return d.step.entered(is) || slices.ContainsFunc(d.step.readablePages(), func(page browser.Snapshot) bool {
		return anyHas(slices.DeleteFunc(inRows(page.Lines), func(line browser.TextLine) bool { return line.Control }), is)
	})
}
