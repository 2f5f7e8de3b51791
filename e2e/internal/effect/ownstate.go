package effect

// A state that the app gives to a new row and that no other row has, such as "Awaiting approval" among the "Approved".
// Its words may change, since the page has not shown them before. But a rewording cannot make it the state of the others.

import (
	"fmt"
	"slices"

	"github.com/pillion-dev/pillion/browser"
)

// recordOwnState claims the first such state of the row with a name, if that row is new.
func (d stateDiff) recordOwnState(name string, terms map[string]bool) (PageClaim, bool) {
	if len(d.linesBefore(name)) > 0 {
		return PageClaim{}, false
	}
	own := linesIn(d.step.End, name)
	for _, line := range own {
		if !isState(line) || !d.isFixed(line.Text) || terms[line.Text] {
			continue
		}
		samePlace := slices.DeleteFunc(inRows(d.step.End.Lines), func(other browser.TextLine) bool {
			return tagsOf(other) != tagsOf(line) || other.Column != line.Column
		})
		if others := d.dataOf(samePlace, func(text string) bool { return terms[text] && !anyHas(own, text) }); len(others) > 0 {
			return PageClaim{In: name, Says: []string{line.Text}, InsteadOf: others, SameData: true, unsure: true}, true
		}
	}
	return PageClaim{}, false
}

func (d stateDiff) checkOwnState(p PageClaim) string {
	own := linesIn(d.step.End, p.In)
	taken := slices.IndexFunc(own, func(line browser.TextLine) bool { return slices.Contains(p.InsteadOf, line.Text) })
	if taken < 0 || anyHas(own, p.Says[0]) {
		return ""
	}
	return fmt.Sprintf("the row of %s says %s, not %s", d.step.quote(p.In), d.step.quote(own[taken].Text), d.step.quote(p.Says[0]))
}
