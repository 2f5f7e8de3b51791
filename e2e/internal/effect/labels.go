package effect

// Values that stand by a label, as in "Allergies: Penicillin", and that nobody typed.
// One is only asked for if the step has shown it before its end. Then it cannot have been reworded.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

const (
	// maxLabelled bounds the labelled values that one step claims.
	maxLabelled = 8
	// maxLabels is more than one record has. Each is looked for on every page of the step.
	maxLabels = 50
)

// totalLabel is narrower than totalWord: a balance or a sum that is due need not follow from the page's prices.
var totalLabel = regexp.MustCompile(`(?i)\btotal\b`)

// labelled returns a page's values, each with its label as its column.
func labelled(page browser.Snapshot) (values []browser.TextLine) {
	for _, line := range page.Lines {
		if label, value, found := strings.Cut(line.Text, ": "); found && line.Column == "" && !hasDigit(label) && !strings.Contains(value, ":") {
			line.Column, line.Text = label, strings.TrimRight(value, " ·•|,")
		}
		if line.Column != "" && line.Column != line.Text && !line.Heading && !line.Toast && len(strings.Fields(line.Column)) <= maxLabel {
			values = append(values, line)
		}
	}
	return values
}

func labelledAs(page browser.Snapshot, label string) []browser.TextLine {
	label = words.Squash(label)
	return slices.DeleteFunc(labelled(page), func(line browser.TextLine) bool { return words.Squash(line.Column) != label })
}

// hadLabelled reports whether a value stood alone by a label before the step's end.
func (st *step) hadLabelled(label, value string) bool {
	return slices.ContainsFunc(st.readablePages(), func(page browser.Snapshot) bool {
		values := labelledAs(page, label)
		return len(values) == 1 && values[0].Text == value
	})
}

// hadShown reports whether a value was anywhere on the page before the step's end, or in a field that the step left alone.
func (st *step) hadShown(value string) bool {
	return slices.ContainsFunc(st.readablePages(), func(page browser.Snapshot) bool {
		holds := func(f browser.FieldState) bool { return f.Edits == 0 && f.Type != "hidden" && f.Value == value }
		return anyHas(page.Lines, value) || slices.ContainsFunc(page.Fields, holds)
	})
}

// recordLabelled claims the values that a record keeps, and those that it takes over from the pages before, as an order does its branch.
func (d stateDiff) recordLabelled(others []PageClaim) []PageClaim {
	values, counts := labelled(d.step.End), map[string]int{}
	for _, line := range values {
		counts[words.Squash(line.Column)]++
	}
	// A label that many values have is a list's, and not one record's.
	values = slices.DeleteFunc(values, func(line browser.TextLine) bool { return counts[words.Squash(line.Column)] > 1 })
	var kept, taken []PageClaim
	for _, line := range values[:min(len(values), maxLabels)] {
		isClaimed := slices.ContainsFunc(others, func(p PageClaim) bool {
			return p.Shows == line.Text || p.Row == line.Text || slices.Contains(p.Keeps, line.Text) || slices.Contains(p.Says, line.Text)
		})
		claim := PageClaim{Label: line.Column, Reads: line.Text}
		switch {
		case len(kept)+len(taken) == maxLabelled:
		case isClaimed, !d.isFixed(line.Text), !d.isFixed(line.Column):
		case !twoLetters.MatchString(line.Text) && !money.MatchString(line.Text): // a bare number has claims of its own
		case d.step.hadLabelled(line.Column, line.Text):
			kept = append(kept, claim)
		case !line.Control && d.step.hadShown(line.Text):
			claim.unsure = true // the app may take it by chance
			taken = append(taken, claim)
		}
	}
	return append(taken, kept...)
}

// checkLabelled says nothing if the label has gone or been reworded. With other data, the app may take over another value.
func (d stateDiff) checkLabelled(p PageClaim, sameData bool) string {
	values := labelledAs(d.step.End, p.Label)
	isDue := d.step.hadLabelled(p.Label, p.Reads) || sameData && d.step.hadShown(p.Reads)
	// A total follows from the prices, though a review page that shows it early is wrong too.
	pages := d.step.readablePages()
	isDue = isDue || sameData && totalLabel.MatchString(p.Label) && money.MatchString(p.Reads) && len(pages) > 0 && showsPrices(pages[0])
	switch {
	case !isDue || anyHas(values, p.Reads):
		return ""
	case len(values) > 0:
		return fmt.Sprintf("%s reads %s, not %s", d.step.quote(p.Label), d.step.quote(values[0].Text), d.step.quote(p.Reads))
	case countLines(d.step.End, p.Label)+countLines(d.step.End, p.Label+":") > 0 && !anyHas(d.step.End.Lines, p.Reads):
		return fmt.Sprintf("%s has lost %s", d.step.quote(p.Label), d.step.quote(p.Reads))
	}
	return ""
}
