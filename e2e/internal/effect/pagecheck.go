package effect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// checkPage says what the page shows in place of what is claimed, or returns "".
func (r *run) checkPage(p PageClaim, c Claims) string {
	switch {
	case p.SameData && c.Data != r.data():
		return ""
	case p.No != "":
		return r.checkFaults(p.No)
	case p.Number != "":
		return r.checkNumber(p)
	case p.Notice != "":
		return r.checkNotice(p)
	case p.Under != "":
		return r.checkMove(p)
	case p.Hides != "":
		return r.checkHides(p)
	}
	base := r.before(p.Shows)
	before, after := linesWith(base, p.Shows), linesWith(r.End, p.Shows)
	shares, hasRow := sharesRow(r.End, p.In, p.Shows)
	compared := samePage(base, r.End)
	switch {
	case len(after) == 0:
		return r.quote(p.Shows) + " is not on the page"
	case p.In != "" && hasRow && !shares:
		return fmt.Sprintf("%s is not in the row of %s", r.quote(p.Shows), r.quote(p.In))
	case compared && len(after) <= len(before) && (p.NewRow || len(after) < p.Times):
		return r.quote(p.Shows) + " is shown no more often than before the step"
	case compared && p.NewRow && rowsLost(base, r.End, after) > 0:
		return "other rows have gone from the list that has " + r.quote(p.Shows)
	case compared && p.Once && newRows(before, after) > 1:
		return fmt.Sprintf("%s has come to %d rows, not one", r.quote(p.Shows), newRows(before, after))
	}
	return ""
}

// checkHides lets the name stand in a message such as "Deleted Blue mug", so long as its row has gone.
func (r *run) checkHides(p PageClaim) string {
	base := r.before(p.Hides)
	before, after := linesWith(base, p.Hides), linesWith(r.End, p.Hides)
	switch {
	case r.End.Cut:
		return "the page is too long to be read whole"
	case len(after) > 0 && len(after) >= len(before) && len(inRows(after)) >= len(inRows(before)):
		return r.quote(p.Hides) + " is still on the page"
	case p.Once && rowsLost(base, r.End, before) > 1:
		return fmt.Sprintf("%d rows have gone, not only %s", rowsLost(base, r.End, before), r.quote(p.Hides))
	}
	return ""
}

// checkMove takes any heading for one that has been reworded.
func (r *run) checkMove(p PageClaim) string {
	value, wanted, verb := p.Shows, 1, "come to"
	if p.Hides != "" {
		value, wanted, verb = p.Hides, -1, "left"
	}
	for section, gain := range gains(linesWith(r.before(value), value), linesWith(r.End, value), bySection) {
		if gain*wanted > 0 && (section == sectionOf(p.Under) || !r.hasSection(p.Under)) {
			return ""
		}
	}
	return fmt.Sprintf("%s has not %s %s", r.quote(value), verb, r.quote(p.Under))
}

// checkNotice only fails a notice that has the recorded words around another row's name.
func (r *run) checkNotice(p PageClaim) string {
	notices := slices.DeleteFunc(slices.Clone(r.End.Lines), func(line browser.TextLine) bool { return !isNotice(line) })
	if slices.ContainsFunc(notices, func(line browser.TextLine) bool { return words.Contains(line.Text, p.Shows) }) {
		return ""
	}
	for _, notice := range notices {
		isOld := len(r.Moments) > 0 && slices.ContainsFunc(r.Moments[0].Page.Lines, func(line browser.TextLine) bool { return line.Text == notice.Text })
		if !isOld && words.Glob(p.Notice, notice.Text) && r.namesOther(notice.Text, p.Notice) {
			return "a notice says " + r.quote(notice.Text)
		}
	}
	return ""
}

// namesOther reports whether a notice has words beyond its recorded wording that the page shows elsewhere: "Added it" has none.
func (r *run) namesOther(notice, wording string) bool {
	rest := words.Fold(notice)
	for part := range strings.SplitSeq(words.Fold(wording), "*") {
		rest = strings.Replace(rest, part, "", 1)
	}
	rest = strings.TrimSpace(rest)
	return !weak(rest) && slices.ContainsFunc(r.pages(), func(page browser.Snapshot) bool { return countShown(page, rest) > 0 })
}
