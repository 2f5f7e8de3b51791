package effect

// The numbers on a page, and which of them a step changed.

import (
	"cmp"
	"fmt"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

const (
	up, down = "up", "down"
	// tolerance is less than the smallest coin, and more than the error of adding floats.
	tolerance = 0.006
	// maxLabel is how many words beside a number it is known by.
	maxLabel = 6
	// maxNumberClaims bounds the numbers of one step. Where more change, the page has been drawn anew with other data.
	maxNumberClaims = 12
	// maxSummedRows bounds the rows whose numbers are tried in every combination.
	maxSummedRows = 3
)

var (
	digits = regexp.MustCompile(`\d+([.,:]\d+)*`)
	// numberText has a sign, a currency, and digits with their separators.
	numberText  = regexp.MustCompile(`((?:^|[\s(:])[-−])?[$€£¥]?(\d+(?:[.,'\x{a0}\x{202f}]\d+)*)`)
	wholeNumber = regexp.MustCompile(`^[-−]?[$€£¥]?\d+([.,'\x{a0}\x{202f}]\d+)*\s?[$€£¥%]?$`)
	code        = regexp.MustCompile(`\b([A-Za-z]{2,})[-_][A-Z]*\d[A-Z\d]+\b`)
	letters     = regexp.MustCompile(`\pL+`)
)

// numbersIn lists the numbers in a text, less its times and serial numbers.
func numbersIn(text string) []float64 { return readNumbers(steady(text)) }

func readNumbers(text string) (numbers []float64) {
	if !hasDigit(text) {
		return nil
	}
	for _, found := range numberText.FindAllStringSubmatch(text, -1) {
		number := readDigits(found[2])
		if found[1] != "" {
			number = -number
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// readDigits reads 1,234.50 and 1.234,50 alike. A last group of three digits is thousands, unless it follows a lone zero or another separator.
func readDigits(text string) float64 {
	groups := strings.FieldsFunc(text, func(char rune) bool { return char < '0' || char > '9' })
	last := len(groups) - 1
	mixed := strings.Contains(text, ".") && strings.Contains(text, ",")
	if last > 0 && (len(groups[last]) != 3 || groups[0] == "0" || mixed) {
		groups[last] = "." + groups[last]
	}
	number, _ := strconv.ParseFloat(strings.Join(groups, ""), 64) // digits always parse
	return number
}

// parseNumber reads a text that is one number and nothing else.
func parseNumber(text string) (float64, bool) {
	if _, err := netip.ParseAddr(text); err == nil || !wholeNumber.MatchString(text) {
		return 0, false
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number, true
	}
	number := readDigits(text)
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "−") {
		number = -number
	}
	return number, true
}

func spellNumber(number float64) string {
	return strconv.FormatFloat(math.Round(number*1e6)/1e6, 'f', -1, 64)
}

// A shownNumber is a number on the page, with all that it can be known by.
type shownNumber struct {
	value float64
	// label is its row's name and the words beside it.
	label, row, column, path string
	// nth counts the numbers before it in its line, and rank the rows before its own.
	nth, rank int
	// currency is that of its line, if it is a sum of money.
	currency string
	// isMoney is false for a quantity in such a line.
	isMoney, isPercent bool
	// rowIndex is that of its row on its page.
	rowIndex int
}

func (n shownNumber) place() string { return fmt.Sprint(n.label, n.column, n.path, n.nth) }

var money = regexp.MustCompile(`(\p{Sc})\s?\d|\d\s?(\p{Sc})|\b(USD|EUR|GBP|CHF)\b`)

var sumOfMoney = regexp.MustCompile(`(\p{Sc}|USD|EUR|GBP|CHF)\s?[-−]?\d[\d.,'\x{a0}\x{202f}]*|\d[\d.,'\x{a0}\x{202f}]*\s?(\p{Sc}|USD|EUR|GBP|CHF)`)

// currencyOf returns the sign or the code of the first sum of money in a text, or "".
func currencyOf(text string) string {
	if found := money.FindStringSubmatch(text); found != nil {
		return cmp.Or(found[1:]...)
	}
	return ""
}

var currencyCode = regexp.MustCompile(`\b(usd|eur|gbp|chf)\b`)

// labelOf keeps a text's words, without a currency or the s of a plural.
func labelOf(text string) string {
	parts := letters.FindAllString(currencyCode.ReplaceAllString(words.Fold(text), " "), maxLabel)
	for i, part := range parts {
		parts[i] = cmp.Or(strings.TrimRight(part, "s"), part)
	}
	return strings.Join(parts, " ")
}

// A numberDiff finds what a step did to the page's numbers, and holds that to claims.
type numberDiff struct {
	page  *pageDiff
	step  *step
	index *rowIndex
	// changes are there once they have been asked for.
	changes []numberChange
}

// spellLabels gives the labels of claims their words as the page has them, for the person who reads the recording.
func (nd *numberDiff) spellLabels(claims []PageClaim) {
	spelled := map[string]string{}
	for _, besideNumber := range []bool{false, true} {
		for _, line := range nd.step.End.Lines {
			if hasDigit(line.Text) == besideNumber {
				for _, word := range letters.FindAllString(words.Fold(line.Text), maxLabel) {
					spelled[labelOf(word)] = word
				}
			}
		}
	}
	for i, p := range claims {
		claims[i].Number = letters.ReplaceAllStringFunc(p.Number, func(word string) string { return cmp.Or(spelled[word], word) })
	}
}

// withoutCodes leaves of a code such as INV-9DA41 only its start. Its digits are no amount, and its letters differ from run to run.
func (nd *numberDiff) withoutCodes(text string) string {
	if text = nd.step.withoutChanging(text); !hasDigit(text) {
		return text
	}
	return code.ReplaceAllString(text, "$1")
}

// titlesOn returns the label of each row, by its index. That is its first words, unless those only start a code, as in WO/3506.
// All rows would share them, so one that was pressed then goes by its name.
func (nd *numberDiff) titlesOn(page browser.Snapshot) map[int]string {
	titles, coded := map[int]string{}, map[int]bool{}
	for _, line := range page.Lines {
		if line.Row != browser.NoRow && (titles[line.Row] == "" || coded[line.Row] && nd.step.isNameOfRow(line.Text)) {
			titles[line.Row] = labelOf(nd.withoutCodes(line.Text))
			coded[line.Row] = hasDigit(line.Text) && !strings.Contains(line.Text, " ") && !nd.step.isNameOfRow(line.Text)
		}
	}
	return titles
}

func (nd *numberDiff) numbersOn(page browser.Snapshot) (all []shownNumber) {
	titles := nd.titlesOn(page)
	for _, line := range page.Lines {
		// The digits of a phone number or a date that was typed are no amount.
		isTyped := func(in Input) bool {
			_, isNumber := parseNumber(in.Text)
			return !isNumber && !in.label && in.Text == line.Text
		}
		if line.Toast || !hasDigit(line.Text) || slices.ContainsFunc(nd.step.inputs, isTyped) {
			continue
		}
		label := labelOf(nd.withoutCodes(cmp.Or(line.Label, line.Text)))
		sums := readNumbers(strings.Join(sumOfMoney.FindAllString(line.Text, -1), "; "))
		for nth, value := range readNumbers(nd.withoutCodes(line.Text)) {
			n := shownNumber{value: value, label: label, row: titles[line.Row], path: line.Path, nth: nth, rank: -1, currency: currencyOf(line.Text)}
			n.column, n.rowIndex, n.isPercent = line.Column, line.Row, strings.Contains(line.Text, spellNumber(value)+"%")
			n.isMoney = slices.Contains(sums, value) || slices.Contains(sums, -value)
			if line.Row != browser.NoRow {
				n.rank = page.Rows[line.Row].Rank
			}
			if !strings.HasPrefix(n.label, n.row) {
				n.label = labelOf(n.row + " " + n.label)
			}
			n.label = cmp.Or(n.label, "number")
			all = append(all, n)
		}
	}
	return all
}

// A numberChange is a number as it was and as it is. One that has come or gone counts from or to zero.
type numberChange struct {
	shownNumber
	by float64
	// paired is true if it was there before and after. isRank is true if it only numbers its row.
	paired, isRank bool
	newCurrency    bool
}

func (n numberChange) isNew() bool { return !n.paired && n.by == n.value }

// numberChanges pairs each number at the end with itself on the earliest page that had it.
func (nd *numberDiff) numberChanges() []numberChange {
	if nd.changes == nil {
		nd.changes = nd.findChanges()
	}
	return slices.Clone(nd.changes)
}

func (nd *numberDiff) findChanges() (changes []numberChange) {
	left := nd.numbersOn(nd.step.End)
	taken := map[string]bool{}
	var gone []shownNumber
	for i, page := range nd.step.pagesOfLastView() {
		if len(left) == 0 && i > 0 {
			break
		}
		// A number that an earlier page has accounted for cannot also be what a new one was.
		earlier := slices.DeleteFunc(nd.numbersOn(page), func(n shownNumber) bool { return taken[n.place()] })
		keys := []func(shownNumber) string{
			shownNumber.place,
			func(n shownNumber) string { return fmt.Sprint(n.label, n.nth) },
			func(n shownNumber) string { return fmt.Sprint(n.row, n.path, n.nth) },
		}
		if !samePage(page, nd.step.End) { // on another page, only the same part of the same layout is the same number
			keys = keys[:1]
		}
		for _, key := range keys {
			var paired []numberChange
			paired, earlier, left = pairNumbers(earlier, left, key)
			changes = append(changes, paired...)
		}
		for _, n := range changes {
			taken[n.place()] = true
		}
		if i == 0 {
			gone = earlier
		}
	}
	for _, n := range left {
		changes = append(changes, numberChange{shownNumber: n, by: n.value})
	}
	for _, n := range gone {
		changes = append(changes, numberChange{shownNumber: n, by: -n.value})
	}
	return changes
}

// pairNumbers pairs in their order the numbers whose key is there equally often on both sides, and returns the rest.
func pairNumbers(before, after []shownNumber, key func(shownNumber) string) (paired []numberChange, restBefore, restAfter []shownNumber) {
	was, balance := map[string][]shownNumber{}, map[string]int{}
	for _, n := range before {
		was[key(n)] = append(was[key(n)], n)
		balance[key(n)]++
	}
	for _, n := range after {
		balance[key(n)]--
	}
	for _, n := range after {
		if balance[key(n)] != 0 {
			restAfter = append(restAfter, n)
			continue
		}
		old := was[key(n)][0]
		was[key(n)] = was[key(n)][1:]
		isRank := n.rank != old.rank && n.value-float64(n.rank) == old.value-float64(old.rank)
		paired = append(paired, numberChange{n, n.value - old.value, true, isRank, n.currency != old.currency})
	}
	restBefore = slices.DeleteFunc(slices.Clone(before), func(n shownNumber) bool { return balance[key(n)] == 0 })
	return paired, restBefore, restAfter
}
