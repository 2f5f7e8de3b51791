package effect

// Messages that repeat a value, as "Paid Kim" and "Booked for 14:30" do. They may go or be reworded, but not tell of another value.

import (
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// newMessages returns the notices that the page did not have as the step began. With plain set, it adds other lines outside of rows.
func (d *pageDiff) newMessages(page browser.Snapshot, plain bool) []browser.TextLine {
	return slices.DeleteFunc(slices.Clone(page.Lines), func(line browser.TextLine) bool {
		isMessage := isNotice(line) || plain && line.Row == browser.NoRow && !line.Control
		return !isMessage || countLines(d.step.Moments[0].Page, line.Text) > 0
	})
}

// isFigure reports whether a value is a number, a date or a time, which a page spells in its own way.
func (f finder) isFigure() bool { return f.isNumber || f.formats != nil }

func (d *pageDiff) recordNotice(value string) []PageClaim {
	finder := finderOf(value)
	for _, line := range slices.Concat(d.newMessages(d.step.Sooner, false), d.newMessages(d.step.End, finder.isFigure())) {
		wording, found := line.Text, finder.in(line.Text)
		if !finder.isFigure() {
			wording, found = strings.Replace(line.Text, value, "*", 1), !weak(value) && strings.Contains(line.Text, value)
		}
		if found && twoLetters.MatchString(wording) && len(wording) <= maxShown {
			return []PageClaim{{Shows: value, Notice: digits.ReplaceAllString(wording, "*"), SameData: weak(value)}}
		}
	}
	return nil
}

// recordNamesInNotices claims the names that a message takes over from the page, as "Receipt sent to ada@example.test" does.
func (d *pageDiff) recordNamesInNotices() (claims []PageClaim) {
	for _, line := range d.newMessages(d.step.End, false) {
		name := properName.FindString(line.Text)
		if (stateDiff{d.step}).isFixed(name) && !slices.Contains(d.subjects(), name) && d.step.hadShown(name) {
			for _, claim := range d.recordNotice(name) {
				claim.SameData, claim.unsure = true, true
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

// checkNotice only fails a message that has the recorded words around another figure, or around another row's name.
func (d *pageDiff) checkNotice(p PageClaim) string {
	finder := finderOf(p.Shows)
	messages := d.newMessages(d.step.End, finder.isFigure())
	hasValue := func(line browser.TextLine) bool {
		return finder.in(line.Text) || !finder.isFigure() && words.Contains(line.Text, p.Shows)
	}
	if slices.ContainsFunc(messages, hasValue) {
		return ""
	}
	for _, line := range messages {
		isOther := finder.isFigure() && digits.ReplaceAllString(words.Fold(line.Text), "*") == words.Fold(p.Notice)
		if isOther || !finder.isFigure() && words.Glob(p.Notice, line.Text) && d.namesOther(line.Text, p.Notice) {
			return "a message says " + d.step.quote(line.Text)
		}
	}
	return ""
}

// namesOther reports whether a notice has words beyond its recorded wording that are an address, or that the page shows elsewhere: "Added it" has none.
func (d *pageDiff) namesOther(notice, wording string) bool {
	parts := strings.Split(words.Fold(wording), "*")
	rest := strings.TrimSuffix(words.Fold(notice), parts[len(parts)-1])
	for _, part := range parts[:len(parts)-1] {
		rest = strings.Replace(rest, part, "", 1)
	}
	rest = strings.TrimSpace(rest)
	isAddress := strings.Contains(rest, "@") && properName.FindString(rest) == rest
	return isAddress || !weak(rest) && slices.ContainsFunc(d.step.pages(), func(page browser.Snapshot) bool { return countShown(page, rest) > 0 })
}
