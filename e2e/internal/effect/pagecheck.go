package effect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// checkPage says what the page shows in place of what is claimed, or returns "".
func (d *pageDiff) checkPage(p PageClaim, c Claims) string {
	switch {
	case p.SameData && !d.step.prints.hasSameData(c):
		return ""
	case p.isFault():
		return d.checkFaults(p.No)
	case p.No != "":
		return d.checkAbsence(p)
	case p.Row != "":
		return stateDiff{d.step}.checkRow(p, c)
	case len(p.Keeps) > 0:
		return stateDiff{d.step}.checkKept(p, d.step.prints.hasSameData(c))
	case len(p.InsteadOf) > 0:
		return stateDiff{d.step}.checkOwnState(p)
	case len(p.Says) > 0:
		return stateDiff{d.step}.checkSaid(p)
	case p.Reads != "":
		return stateDiff{d.step}.checkLabelled(p, d.step.prints.beganWithSameData(c) && !c.leavesOutNumbers())
	case p.Line != "":
		return d.lines.checkLine(p)
	case p.Replaces != "":
		return stateDiff{d.step}.checkReplaced(p)
	case len(p.Lists) > 0:
		return stateDiff{d.step}.checkOrder(p)
	case p.Downloads != "":
		return d.checkDownload(p)
	case p.Is == offered:
		return d.numbers.checkOffered(p)
	case p.isSum():
		return d.numbers.checkSum(p)
	case p.Is != "":
		return d.numbers.checkAmount(p)
	case p.Number != "":
		return d.numbers.checkNumber(p)
	case p.Notice != "":
		return d.checkNotice(p)
	case p.Under != "":
		return d.checkMove(p)
	case p.Hides != "":
		return d.checkHides(p)
	}
	return d.checkShows(p, d.step.prints.hasSameData(c))
}

func (d *pageDiff) checkAbsence(p PageClaim) string {
	var found, format string
	switch p.No {
	case noOpenDialog:
		found, _ = leftovers{d.step}.openDialog()
		format = "the dialog with %s is still open"
	case noRawText:
		found, format = cmp.Or(d.rawText(), glitches{d.step}.storedJunk()), "it has the raw text %s"
	case noNaN:
		found, format = glitches{d.step}.notANumber(), "it says %s"
	case noFailedLoad:
		found, format = glitches{d.step}.failedLoad(), "it could not load %s"
	case noBrokenReview:
		found, format = glitches{d.step}.brokenBeforeSending(), "it showed %s before it sent the write"
	case noBusy:
		found, format = leftovers{d.step}.busy(), "it still says %s"
	case noUndoneField:
		found, _ = leftovers{d.step}.undoneField()
		format = "the field %s is as it was before the step"
	case noLeftText:
		found, format = leftovers{d.step}.leftText(), "%s is still in the field that it was typed into"
	case noDoubledRow:
		found, format = stateDiff{d.step}.doubledRow(), "the list has one more row of %s"
	case noRowAddedTwice:
		found, format = stateDiff{d.step}.addedTwice(!p.SameData), "%s has been added twice"
	case noChangedRow:
		found, format = stateDiff{d.step}.changedRow(), "the row of %s has changed too"
	case noEmptiedList:
		return d.emptiedList(p)
	case noCutLine:
		found, format = d.lines.cutLine(), "the line %s has lost some of its words"
	case noEmptiedData:
		found, format = d.index.loaded.emptiedMember(), "a record has come back with nothing in %s"
	case noCover:
		if d.step.End.Covered && !d.step.Moments[0].Page.Covered {
			return "an empty layer covers all of it"
		}
	case noButtonLeft:
		found, _ = leftovers{d.step}.buttonLeft()
		format = "it still offers %s as often as before"
	case noTakenRow:
		found, _ = stateDiff{d.step}.takenAlong()
		format = "the row of %s has come along too"
	case noEmptiedCell:
		return stateDiff{d.step}.emptiedCell()
	case noAddedRows:
		found, format = stateDiff{d.step}.addedRows(), "other rows have come too, such as that of %s"
	case noDoubledPage:
		found, format = leftovers{d.step}.doubledHeading(), "it has come to show the heading %s twice"
	case noDoubledValue:
		found, format = stateDiff{d.step}.doubledValue(), "%s has come to one row twice"
	case noMovedRow:
		found, format = stateDiff{d.step}.movedRow(), "the row of %s has moved"
	default:
		found, format = stateDiff{d.step}.lostRow(), "the row of %s has gone too"
		if p.SameData {
			found = stateDiff{d.step}.lostAnyRow()
		}
	}
	if found == "" {
		return ""
	}
	return fmt.Sprintf(format, d.step.quote(found))
}

func (d *pageDiff) checkDownload(p PageClaim) string {
	if slices.ContainsFunc(d.step.Downloads, func(file browser.Download) bool { return words.Glob(p.Downloads, file.Name) && file.Size > 0 }) {
		return ""
	}
	return "no file " + p.Downloads + " with any content was downloaded"
}

func (d *pageDiff) checkShows(p PageClaim, sameData bool) string {
	base := d.before(p.Shows)
	before, after := linesWith(base, p.Shows), linesWith(d.step.End, p.Shows)
	shares, hasRow := sharesRow(d.step.End, p.In, p.Shows)
	compared := samePage(base, d.step.End)
	fewestGained := 0 // with other data, the list may be a full page, from which a new row pushes the last
	if sameData {
		fewestGained = 1
	}
	inColumn := func(line browser.TextLine) bool { return words.Fold(line.Column) == words.Fold(p.Column) }
	switch {
	case len(after) == 0:
		return d.step.quote(p.Shows) + " is not on the page"
	case p.In != "" && hasRow && !shares:
		return fmt.Sprintf("%s is not in the row of %s", d.step.quote(p.Shows), d.step.quote(p.In))
	case p.Column != "" && slices.ContainsFunc(d.step.End.Lines, inColumn) && !slices.ContainsFunc(after, inColumn):
		return fmt.Sprintf("%s is not under %s", d.step.quote(p.Shows), d.step.quote(p.Column))
	case compared && len(after) <= len(before) && (p.NewRow || len(after) < p.Times):
		return d.step.quote(p.Shows) + " is shown no more often than before the step"
	case compared && p.NewRow && d.rowsGained(base, p.Shows) < fewestGained:
		return "other rows have gone from the list that has " + d.step.quote(p.Shows)
	case p.Once:
		if rows := newRows(base, d.step.End, p.Shows); rows > 1 {
			return fmt.Sprintf("%s has come to %d rows, not one", d.step.quote(p.Shows), rows)
		}
	}
	return ""
}

// checkHides lets the name stand in a message such as "Deleted Blue mug", so long as its row has gone.
func (d *pageDiff) checkHides(p PageClaim) string {
	base := d.before(p.Hides)
	before, after := linesWith(base, p.Hides), linesWith(d.step.End, p.Hides)
	switch {
	case d.step.End.Cut:
		return "the page is too long to be read whole"
	case len(after) > 0 && len(after) >= len(before) && len(inRows(after)) >= len(inRows(before)):
		return d.step.quote(p.Hides) + " is still on the page"
	case len(before) == p.Times && slices.ContainsFunc(after, func(now browser.TextLine) bool { return countLines(base, now.Text) > 0 }):
		return d.step.quote(p.Hides) + " has not left all the places that showed it"
	case p.Once && rowsLost(base, d.step.End, before) > 1:
		return fmt.Sprintf("%d rows have gone, not only %s", rowsLost(base, d.step.End, before), d.step.quote(p.Hides))
	}
	return ""
}

// checkMove takes any heading for one that has been reworded.
func (d *pageDiff) checkMove(p PageClaim) string {
	value, wanted, verb := p.Shows, 1, "come to"
	if p.Hides != "" {
		value, wanted, verb = p.Hides, -1, "left"
	}
	for section, gain := range gains(linesWith(d.before(value), value), linesWith(d.step.End, value), bySection) {
		if gain*wanted > 0 && (section == sectionOf(p.Under) || !d.hasSection(p.Under)) {
			return ""
		}
	}
	return fmt.Sprintf("%s has not %s %s", d.step.quote(value), verb, d.step.quote(p.Under))
}
