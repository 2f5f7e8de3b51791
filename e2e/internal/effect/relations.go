package effect

// What a number changed by, and whether it does so again.

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

func (nd *numberDiff) recordNumbers(writes bool) (claims []PageClaim) {
	sooner := nd.numbersOn(nd.step.Sooner)
	names, acted := nd.index.rowNames()
	hasSubject := acted > 0 || len(nd.page.subjects()) > 0
	for _, n := range nd.numberChanges() {
		if !n.paired || n.isRank || math.Abs(n.by) < tolerance {
			continue
		}
		isOwn := n.row == "" || slices.ContainsFunc(names[:acted], func(name string) bool { return strings.HasPrefix(n.row, labelOf(name)) })
		claim := PageClaim{Number: n.label, Goes: up, IfShown: !isOwn, NewCurrency: n.newCurrency, change: n.by}
		if n.by < 0 {
			claim.Goes = down
		}
		if n.row != "" { // the cells of a row share its name
			claim.Column = n.column
		}
		// One that went on changing after the step may be a clock's.
		claim.unsure = nd.step.Sooner.URL != "" && !slices.ContainsFunc(sooner, func(other shownNumber) bool { return other.label == n.label && other.value == n.value })
		for _, c := range nd.relate(claim, n, names[:acted], writes, hasSubject) {
			if !slices.ContainsFunc(claims, func(other PageClaim) bool { return other.String() == c.String() }) {
				claims = append(claims, c)
			}
		}
	}
	if len(claims) > maxNumberClaims {
		claims = slices.DeleteFunc(claims, func(c PageClaim) bool { return c.IfShown || c.unsure })
	}
	return claims[:min(len(claims), maxNumberClaims)]
}

// relate finds what a number changed by: what was typed, one for each row, or a number of the rows that were pressed.
func (nd *numberDiff) relate(claim PageClaim, n numberChange, rows []string, writes, hasSubject bool) []PageClaim {
	size := math.Abs(n.by)
	exact := claim
	exact.By, exact.SameData = spellNumber(size), true
	factors := []string{"1"}
	for _, in := range nd.step.inputs {
		number, isNumber := parseNumber(in.Text)
		switch {
		case !isNumber || in.old || in.mixed:
		case number == n.value && number != size: // it was set, from wherever it started
			return []PageClaim{exact}
		case math.Abs(number-size) < tolerance && writes:
			claim.By, claim.byInput = in.Text, true
			return []PageClaim{claim}
		default:
			factors = append(factors, in.Text)
		}
	}
	if size == 1 || size == float64(len(rows)) {
		// In a step that only filters, or acts on all rows at once, it is one by chance.
		filters := !writes && (size > 1 || len(rows) == 0 && hasSubject || nd.hidesOtherRows(rows))
		claim.By, claim.SameData = exact.By, filters || len(rows) == 0 && n.value == 0
		return []PageClaim{claim}
	}
	groups := [][]string{rows}
	for _, name := range rows {
		groups = append(groups, []string{name})
	}
	for _, claim.Rows = range slices.Backward(groups) {
		for _, claim.By = range factors {
			if len(claim.Rows) > 0 && nd.isAmount(claim, size) {
				claim.byInput = claim.By != "1"
				const mostByChance = 4 // as "2 days" in the row, where a wizard goes on by two steps
				claim.SameData = size <= mostByChance && size == math.Trunc(size) && !claim.byInput
				// While the page shows the same prices, it is also the same one of them.
				if nd.isShownAmount(claim, size) {
					return []PageClaim{claim, exact}
				}
				return []PageClaim{claim}
			}
		}
	}
	claim.Rows, claim.By, claim.unsure, exact.unsure = nil, "", true, true
	switch {
	case claim.NewCurrency: // the rate is not on the page
		return []PageClaim{claim}
	case !writes:
		return []PageClaim{exact}
	}
	return []PageClaim{claim, exact}
}

// hidesOtherRows reports whether rows have gone although none that was pressed has, as when a tab is.
func (nd *numberDiff) hidesOtherRows(pressed []string) bool {
	isGone := func(name string) bool { return countShown(nd.step.End, name) < countShown(nd.page.before(name), name) }
	return len(nd.step.End.Rows) < len(nd.step.readablePages()[0].Rows) && !slices.ContainsFunc(pressed, isGone)
}

// Of a new number that does not follow from the page, only its rough size is claimed.
const (
	// notZero is for a count, since zero is what a missing value becomes.
	notZero = "not 0"
	// about goes before a sum of money. Prices change, but not by maxDrift times, as cents that are taken for dollars do.
	about    = "about "
	maxDrift = 8
)

// isRough reports whether a claim only says how large a number is.
func (p PageClaim) isRough() bool { return p.Is == notZero || strings.HasPrefix(p.Is, about) }

// recordAmounts claims the numbers that appear. A sum of money, such as an order's total, follows from the prices that the page showed.
func (nd *numberDiff) recordAmounts(subjects []string, writes bool) (claims []PageClaim) {
	pages := nd.step.readablePages()
	stayed := samePage(pages[0], nd.step.End)
	// Another page has other data, unless it is the answer to a form.
	if !stayed && len(nd.step.inputs) == 0 {
		return nil
	}
	isResult, showedPrices := !stayed && writes && nd.endsOnResult(), nd.showedPrices()
	made := nd.rowsMade(subjects)
	amounts := nd.amounts()
	for _, n := range nd.numberChanges() {
		isNamed := slices.ContainsFunc(subjects, func(name string) bool { return labelOf(name) != "" && strings.HasPrefix(n.row, labelOf(name)) })
		isOwn := n.row == "" || isNamed || made[n.rowIndex]
		if !n.isNew() || !isOwn && !isResult || len(claims) >= maxNumberClaims {
			continue
		}
		isCopied := n.value > 1 && slices.ContainsFunc(subjects, func(name string) bool {
			return nd.step.isNameOfRow(name) && slices.Contains(nd.index.amountsOf(name, true), n.value)
		})
		// Of several sums in one row, a new layout may leave any out.
		_, isOnly := onlyAmount(amounts, n.label)
		if isOwn && (isOnly || !n.isMoney) && (n.isMoney && showedPrices || writes && (n.isPercent || isCopied)) {
			claims = append(claims, PageClaim{Number: n.label, Is: spellNumber(n.value), SameData: true, unsure: true})
		}
		rough := PageClaim{Number: n.label, Is: notZero, SameData: true, unsure: true}
		if n.isMoney {
			// A sum outside the step's rows, such as a balance, may be of any size with other data.
			rough.Is, rough.SameData = about+spellNumber(n.value), n.row == "" && !isResult
		}
		if writes && n.value != 0 && !slices.ContainsFunc(claims, func(other PageClaim) bool { return other.String() == rough.String() }) {
			claims = append(claims, rough)
		}
	}
	return claims
}

// endsOnResult reports whether the last page is that of one record, such as /orders/17, so that all of it is about the step.
func (nd *numberDiff) endsOnResult() bool {
	return strings.HasSuffix(Pattern(traffic.RouteOf(nd.step.End.URL), nd.step.Changing), "*")
}

func (nd *numberDiff) showedPrices() bool {
	pages := nd.step.readablePages()
	return showsPrices(pages[0]) || showsPrices(pages[len(pages)-1])
}

func showsPrices(page browser.Snapshot) bool {
	return slices.ContainsFunc(page.Lines, func(line browser.TextLine) bool { return money.MatchString(line.Text) })
}

// rowsMade returns the rows of the last page that have come to show what the step entered.
func (nd *numberDiff) rowsMade(subjects []string) map[int]bool {
	made := map[int]bool{}
	for _, value := range subjects {
		if lines := inRows(linesWith(nd.step.End, value)); !weak(value) && len(lines) == 1 && countShown(nd.page.before(value), value) == 0 {
			made[lines[0].Row] = true
		}
	}
	return made
}

// checkAmount says nothing of a number whose words have changed.
func (nd *numberDiff) checkAmount(p PageClaim) (seen string) {
	for _, n := range nd.numberChanges() {
		if !n.isNew() || n.label != labelOf(p.Number) || !n.isMoney && strings.HasPrefix(p.Is, about) && p.Is != about+spellNumber(n.value) {
			continue
		}
		if p.admits(n.value) || p.Is == product && nd.isAmount(p, n.value) {
			return ""
		}
		seen = fmt.Sprintf("the number by %q is %s", p.Number, spellNumber(n.value))
	}
	return seen
}

func (p PageClaim) admits(value float64) bool {
	if text, isRough := strings.CutPrefix(p.Is, about); isRough {
		recorded, _ := parseNumber(text)
		return value/recorded > 1.0/maxDrift && value/recorded < maxDrift
	}
	return spellNumber(value) == p.Is || p.Is == notZero && value != 0
}

// amountsOf lists a row's numbers: those that it shows and, unless shownOnly, those that came beside its name, also as cents.
func (ix *rowIndex) amountsOf(name string, shownOnly bool) (amounts []float64) {
	for _, known := range ix.factsOf(name, time.Now()) {
		number, isNumber := parseNumber(known.value)
		switch {
		case !isNumber || known.isID() && !strings.HasPrefix(known.source, "@data-") || known.source == inRank || known.source == inText:
		case known.source == inNumber:
			amounts = append(amounts, math.Abs(number))
		case !shownOnly:
			amounts = append(amounts, math.Abs(number), math.Abs(number)/100)
		}
	}
	slices.Sort(amounts)
	return slices.Compact(amounts)
}

func (nd *numberDiff) isAmount(p PageClaim, size float64) bool      { return nd.sumsTo(p, size, false) }
func (nd *numberDiff) isShownAmount(p PageClaim, size float64) bool { return nd.sumsTo(p, size, true) }

// sumsTo reports whether a change is By, or By times the sum of one number of each of Rows.
func (nd *numberDiff) sumsTo(p PageClaim, size float64, shownOnly bool) bool {
	factor, _ := parseNumber(p.By)
	sums := []float64{0}
	if len(p.Rows) == 0 {
		sums = []float64{1}
	}
	if len(p.Rows) > maxSummedRows {
		return false
	}
	for _, name := range p.Rows {
		var longer []float64
		for _, amount := range nd.index.amountsOf(name, shownOnly) {
			for _, sum := range sums {
				longer = append(longer, sum+amount)
			}
		}
		sums = longer
	}
	return slices.ContainsFunc(sums, func(sum float64) bool { return math.Abs(sum*factor-size) < tolerance })
}

// checkNumber looks at the number with the recorded words beside it or, if those have been reworded, at any.
func (nd *numberDiff) checkNumber(p PageClaim) string {
	changes := nd.numberChanges()
	obeys := func(n numberChange) bool {
		rightWay := n.by >= tolerance && p.Goes == up || n.by <= -tolerance && p.Goes == down
		return rightWay && (n.newCurrency || !p.NewCurrency) && (p.By == "" || nd.isAmount(p, math.Abs(n.by)))
	}
	labelled := slices.DeleteFunc(slices.Clone(changes), func(n numberChange) bool { return n.label != labelOf(p.Number) })
	elsewhere := func(n numberChange) bool { return words.Fold(n.column) != words.Fold(p.Column) }
	if inColumn := slices.DeleteFunc(slices.Clone(labelled), elsewhere); p.Column != "" && len(inColumn) > 0 {
		labelled = inColumn
	}
	// A number of a row that has just come or gone is no change of a number.
	others := slices.DeleteFunc(changes, func(n numberChange) bool { return !n.paired && n.row != "" })
	// The words may have passed to a number that was not there before.
	isReworded := !slices.ContainsFunc(labelled, func(n numberChange) bool { return !n.isNew() })
	switch {
	case slices.ContainsFunc(labelled, obeys), len(labelled) == 0 && p.IfShown, isReworded && slices.ContainsFunc(others, obeys):
		return ""
	case len(labelled) == 0:
		return fmt.Sprintf("no number went %s%s", p.Goes, p.amount())
	}
	n := labelled[max(0, slices.IndexFunc(labelled, func(n numberChange) bool { return n.by != 0 }))]
	if p.NewCurrency && n.paired && !n.newCurrency {
		return fmt.Sprintf("the amount by %q is still in %s", p.Number, n.currency)
	}
	if !n.paired && n.by < 0 {
		n.value = 0
	}
	return fmt.Sprintf("%s went from %s to %s", p.numberName(), spellNumber(n.value-n.by), spellNumber(n.value))
}
