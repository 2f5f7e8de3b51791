package effect

// Amounts that follow from others: a price times a quantity, a total of the lines above it, and what was offered. These hold whatever the prices are.

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

const (
	// product says that a new amount is By times a number of the row in Rows.
	product = "product"
	// offered says that a new amount is one that the page showed as the step confirmed it.
	offered = "as offered"
	// maxTerms is the most lines that a total is taken to add up.
	maxTerms = 6
	// maxOtherTerms is the most amounts that are tried in every combination, as lines that a total has gained.
	maxOtherTerms = 8
	// rounding is how far each line of a total may be from what was added.
	rounding = 0.01
)

var (
	totalWord = regexp.MustCompile(`\b((sub)?total|balance|due|net|gross?|pay|sum)\b`)
	// sumTerm is a term of a sum as it is stored: "price + delivery - discount".
	sumTerm = regexp.MustCompile(`(?:^| ([+-]) )([^+-]*[^ +-])`)
)

func (p PageClaim) isSum() bool {
	return strings.Contains(p.Is, " + ") || strings.Contains(p.Is, " - ")
}

// recordProducts claims the new amounts that are a typed quantity times the price of a row that was pressed.
func (nd *numberDiff) recordProducts() (claims []PageClaim) {
	names, acted := nd.index.rowNames()
	for _, n := range nd.numberChanges() {
		if !n.isNew() || n.currency == "" || len(claims) >= maxNumberClaims {
			continue
		}
		for _, in := range nd.step.inputs {
			if quantity, isNumber := parseNumber(in.Text); !isNumber || in.old || in.mixed || quantity <= 1 || quantity == n.value {
				continue
			}
			claim := PageClaim{Number: n.label, Is: product, By: in.Text, byInput: true}
			isPriced := func(name string) bool {
				claim.Rows = []string{name}
				return !slices.Contains(nd.index.amountsOf(name, true), n.value) && nd.isShownAmount(claim, n.value)
			}
			if slices.ContainsFunc(names[:acted], isPriced) {
				claims = append(claims, claim)
				break
			}
		}
	}
	return claims
}

// offers returns the sums of money that the step brought up and then confirmed, such as an estimate.
func (nd *numberDiff) offers() (amounts []float64) {
	for _, line := range nd.step.reviewed() {
		if currencyOf(line.Text) != "" {
			amounts = append(amounts, numbersIn(line.Text)...)
		}
	}
	return amounts
}

// recordOffers claims the amounts that the step was offered, and that the last page has come to show.
func (nd *numberDiff) recordOffers() (claims []PageClaim) {
	offers, amounts := nd.offers(), nd.amounts()
	for _, n := range nd.broughtUp(amounts) {
		if _, alone := onlyAmount(amounts, n.label); alone && n.value != 0 && slices.Contains(offers, n.value) && len(claims) < maxNumberClaims {
			claims = append(claims, PageClaim{Number: n.label, Is: offered, unsure: true})
		}
	}
	return claims
}

// checkOffered says nothing if the label has gone, or the page no longer makes an offer.
func (nd *numberDiff) checkOffered(p PageClaim) string {
	value, ok := onlyAmount(nd.amounts(), labelOf(p.Number))
	if offers := nd.offers(); ok && len(offers) > 0 && !slices.Contains(offers, value) {
		return fmt.Sprintf("the number by %q is %s, which the page did not show before", p.Number, spellNumber(value))
	}
	return ""
}

// broughtUp leaves out the amounts that the step's first page had too.
func (nd *numberDiff) broughtUp(amounts []shownNumber) []shownNumber {
	old := map[string]bool{}
	key := func(n shownNumber) string { return n.label + spellNumber(n.value) }
	for _, n := range nd.numbersOn(nd.step.readablePages()[0]) {
		old[key(n)] = true
	}
	return slices.DeleteFunc(slices.Clone(amounts), func(n shownNumber) bool { return old[key(n)] })
}

// amounts returns the sums of money on the last page, in its order.
func (nd *numberDiff) amounts() []shownNumber {
	return slices.DeleteFunc(nd.numbersOn(nd.step.End), func(n shownNumber) bool { return !n.isMoney || n.isPercent })
}

// onlyAmount returns the amount by a label, if there is just one.
func onlyAmount(amounts []shownNumber, label string) (value float64, ok bool) {
	found := slices.DeleteFunc(slices.Clone(amounts), func(n shownNumber) bool { return n.label != label })
	if len(found) != 1 {
		return 0, false
	}
	return found[0].value, true
}

// recordSums claims each total that the step has brought up or changed, and that the amounts just above it add up to.
func (nd *numberDiff) recordSums() (claims []PageClaim) {
	amounts := nd.amounts()
	for _, total := range nd.broughtUp(amounts) {
		if len(claims) >= maxNumberClaims || !totalWord.MatchString(total.label) {
			continue
		}
		i := slices.Index(amounts, total)
		for count := 1; count <= min(i, maxTerms); count++ {
			if _, alone := onlyAmount(amounts, amounts[i-count].label); !alone || amounts[i-count].value == 0 {
				break
			}
			if sum := spellSum(amounts[i-count:i], total.value); count > 1 && sum != "" {
				claims = append(claims, PageClaim{Number: total.label, Is: sum})
				break
			}
		}
	}
	return claims
}

// spellSum says which terms are added to the first and which are taken from it to give a total, or returns "" if no choice does.
// It goes by their size, since a page may show a discount with a minus or without.
func spellSum(terms []shownNumber, total float64) string {
	for taken := uint(0); taken < 1<<len(terms); taken += 2 {
		sum, text := 0.0, ""
		for i, term := range terms {
			sign, size := " + ", math.Abs(term.value)
			if taken>>i&1 == 1 {
				sign, size = " - ", -size
			}
			sum, text = sum+size, text+sign+term.label
		}
		if math.Abs(sum-total) < tolerance {
			return strings.TrimPrefix(text, " + ")
		}
	}
	return ""
}

// checkSum says nothing if a label has gone. The total may also have lines that it did not have.
func (nd *numberDiff) checkSum(p PageClaim) string {
	amounts := nd.amounts()
	total, ok := onlyAmount(amounts, labelOf(p.Number))
	sum, named := 0.0, []string{labelOf(p.Number)}
	for _, term := range sumTerm.FindAllStringSubmatch(p.Is, -1) {
		value, alone := onlyAmount(amounts, labelOf(term[2]))
		if value = math.Abs(value); term[1] == "-" {
			value = -value
		}
		sum, named, ok = sum+value, append(named, labelOf(term[2])), ok && alone
	}
	isNamed := func(n shownNumber) bool { return slices.Contains(named, n.label) }
	above := amounts[:max(0, slices.IndexFunc(amounts, func(n shownNumber) bool { return n.label == named[0] }))]
	// What stands above a subtotal is in it already.
	if first := slices.IndexFunc(above, isNamed); first >= 0 && totalWord.MatchString(above[first].label) {
		above = above[first:]
	}
	others := slices.DeleteFunc(slices.Clone(above), isNamed)
	if !ok || len(others) > maxOtherTerms || canMake(total-sum, others, rounding*float64(len(named))) {
		return ""
	}
	return fmt.Sprintf("the number by %q is %s, and %s is %s", p.Number, spellNumber(total), p.Is, spellNumber(sum))
}

// canMake reports whether adding some amounts and taking away others comes to within slack of a gap.
func canMake(gap float64, amounts []shownNumber, slack float64) bool {
	if math.Abs(gap) <= slack || len(amounts) == 0 {
		return math.Abs(gap) <= slack
	}
	first, rest := amounts[0].value, amounts[1:]
	return canMake(gap, rest, slack) || canMake(gap-first, rest, slack) || canMake(gap+first, rest, slack)
}
