package effect

// What a step changed on the page: values that appear and vanish.

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// maxShown is the longest value that is looked for on the page, in bytes. A longer one is mostly cut short there.
const maxShown = 200

// removes is a goal that takes something away.
var removes = regexp.MustCompile(`(?i)\b(delete|remove|archive|discard)\b`)

func samePage(a, b browser.Snapshot) bool { return traffic.RouteOf(a.URL) == traffic.RouteOf(b.URL) }

// A pageDiff finds what a step changed on the page, and holds that to claims.
type pageDiff struct {
	step    *step
	index   *rowIndex
	numbers *numberDiff
	lines   *lineDiff
}

func newPageDiff(st *step, index *rowIndex) *pageDiff {
	d := &pageDiff{step: st, index: index}
	d.numbers = &numberDiff{page: d, step: st, index: index}
	d.lines = &lineDiff{step: st, index: index, numbers: d.numbers}
	return d
}

// before returns the page that a value's count is compared with: as its row was pressed, or else as the step began.
func (d *pageDiff) before(value string) browser.Snapshot {
	for _, own := range d.step.rows {
		if !own.old && own.control == "" && own.is(value) && !d.isPicked(own) {
			return d.step.Moments[own.moment].Page
		}
	}
	return d.step.startOfLastPage()
}

// isPicked reports whether a row was picked from a list that the step opened, and is now shown elsewhere.
func (d *pageDiff) isPicked(own row) bool {
	first := d.step.Moments[0].Page
	return own.moment > 0 && samePage(first, d.step.End) && countShown(first, own.name) == 0 && countShown(d.step.End, own.name) > 0 &&
		len(d.step.End.Rows) < len(d.step.Moments[own.moment].Page.Rows)
}

// subjects lists the values whose coming and going is claimed: what was typed and chosen, and the names of the rows that were pressed.
func (d *pageDiff) subjects() (values []string) {
	for _, in := range d.step.inputs {
		namesRow := func(own row) bool { return own.name == in.Text && (own.control == "" || own.control == "option") }
		isButton := in.label && !timeLike.MatchString(in.Text) && !slices.ContainsFunc(d.step.rows, namesRow)
		isPart := slices.ContainsFunc(d.step.inputs, func(other Input) bool {
			return !in.label && !other.old && !other.mixed && len(other.Text) > len(in.Text) && strings.HasPrefix(other.Text, in.Text)
		})
		known := slices.ContainsFunc(values, func(value string) bool { return words.Fold(value) == words.Fold(in.Text) })
		// A code such as "year" may be in the page's wording by chance. That of a box is often its label too.
		isUnseen := in.code && !slices.ContainsFunc(in.Names, func(name string) bool { return words.HasPhrase(name, in.Text) })
		if !in.old && !in.mixed && !isUnseen && in.Text != "" && len(in.Text) <= maxShown && !isButton && !isPart && !known {
			values = append(values, in.Text)
		}
	}
	return values
}

func (d *pageDiff) recordPage(c Claims) (claims []PageClaim) {
	if len(d.step.readablePages()) == 0 || d.step.End.URL == "" || d.step.End.Cut {
		return nil
	}
	writes := slices.ContainsFunc(c.Writes, func(w Write) bool { return !w.Optional && !w.Repeats })
	deletes := removes.MatchString(d.step.Goal) || slices.ContainsFunc(c.Writes, func(w Write) bool { return w.Method == http.MethodDelete })
	subjects := d.subjects()
	for _, value := range subjects {
		claims = append(claims, d.recordValue(value, subjects, writes, writes && deletes)...)
		claims = append(claims, d.recordNotice(value)...)
	}
	if writes {
		claims = append(claims, d.recordNamesInNotices()...)
	}
	for _, file := range d.step.Downloads {
		claims = append(claims, PageClaim{Downloads: "*" + path.Ext(file.Name)})
	}
	c.Page = claims
	claims = slices.Concat(claims, stateDiff{d.step}.record(c, writes), d.numbers.recordNumbers(writes), d.numbers.recordAmounts(subjects, writes))
	if writes {
		claims = slices.Concat(claims, d.numbers.recordProducts(), d.numbers.recordSums(), d.numbers.recordOffers(),
			d.lines.recordLines(subjects), d.recordStale(subjects), d.recordLists(subjects))
		if !deletes {
			claims = append(claims, stateDiff{d.step}.recordLeftOut()...)
		}
	}
	d.numbers.spellLabels(claims)
	return slices.Concat(claims, d.recordAbsences(c, writes))
}

// recordAbsences claims that the step leaves nothing behind, of what it could have left.
func (d *pageDiff) recordAbsences(c Claims, writes bool) (claims []PageClaim) {
	states := stateDiff{d.step}
	_, inDialog := leftovers{d.step}.openDialog()
	_, keepsField := leftovers{d.step}.undoneField()
	onData := writes && slices.ContainsFunc(states.pressedRows(), func(row rowChange) bool { return states.isData(row.name, c) })
	typed, stillHeld := d.step.typedTexts(), false
	for _, f := range d.step.End.Fields {
		stillHeld = stillHeld || f.Type != "hidden" && slices.Contains(typed, f.Value)
	}
	stayed := samePage(d.step.Moments[0].Page, d.step.End)
	claim := func(kind string, applies bool) {
		if applies {
			claims = append(claims, PageClaim{No: kind})
		}
	}
	claim(noError, true)
	claim(noInvalidField, true)
	claim(noNaN, writes)
	claim(noRawText, true)
	claim(noFailedLoad, true)
	claim(noBrokenReview, writes && len(d.step.reviewed()) > 0)
	claim(noOpenDialog, inDialog)
	claim(noCover, stayed && writes)
	claim(noDoubledPage, stayed && writes)
	claim(noBusy, stayed && slices.ContainsFunc(c.Writes, func(w Write) bool { return !w.Optional }))
	claim(noUndoneField, keepsField && (d.step.endsByTyping() || writes && !d.step.isBlankForm()))
	claim(noLeftText, stayed && writes && len(typed) > 0 && !stillHeld)
	claim(noDoubledRow, onData && slices.ContainsFunc(states.pressedRows(), func(row rowChange) bool { return row.stays }))
	claim(noLostRow, onData)
	hasOwnRow := writes && slices.ContainsFunc(d.step.ownInputs(), func(text string) bool { return len(inRows(linesWith(d.step.End, text))) > 0 })
	claim(noDoubledValue, hasOwnRow)
	// The rows that the step is not about may be live, so these take a second sample.
	start := d.step.startOfLastPage()
	if writes && len(start.Rows) > 1 {
		for _, kind := range []string{noChangedRow, noLostRow, noMovedRow} {
			claims = append(claims, PageClaim{No: kind, SameData: true, unsure: true})
		}
	}
	if writes && slices.ContainsFunc(inRows(start.Lines), hasColumn) {
		claims = append(claims, PageClaim{No: noEmptiedCell, SameData: true, unsure: true})
	}
	if writes && len(d.index.loaded.all()) > 0 {
		claims = append(claims, PageClaim{No: noEmptiedData, SameData: true, unsure: true})
	}
	if writes && len(start.Lines) > 0 {
		claims = append(claims, PageClaim{No: noCutLine, SameData: true, unsure: true})
	}
	if writes && (len(start.Rows) > 0 || start.URL == "") && len(d.step.End.Rows) > len(start.Rows) {
		claim(noRowAddedTwice, start.URL != "" && len(d.step.ownInputs()) > 0)
		claims = append(claims, PageClaim{No: noRowAddedTwice, SameData: true, unsure: true})
	}
	if !writes {
		return claims
	}
	if last := d.step.Moments[len(d.step.Moments)-1].Page; hasOwnRow && len(last.Rows) > 1 && samePage(last, d.step.End) {
		claims = append(claims, PageClaim{No: noAddedRows, SameData: true, unsure: true})
	}
	if _, wasPicked := states.takenAlong(); wasPicked {
		claims = append(claims, PageClaim{No: noTakenRow, SameData: true, unsure: true})
	}
	if _, wasOneOfMany := (leftovers{d.step}).buttonLeft(); wasOneOfMany && !onData {
		claims = append(claims, PageClaim{No: noButtonLeft, SameData: true, unsure: true})
	}
	return claims
}

func (d *pageDiff) recordValue(value string, subjects []string, writes, deletes bool) []PageClaim {
	base := d.before(value)
	before, after := linesWith(base, value), linesWith(d.step.End, value)
	stayed := samePage(base, d.step.End)
	if !weak(value) && d.step.isNameOfRow(value) && len(after) < len(before) && (stayed || deletes && len(after) == 0) {
		opened := !deletes && d.step.openedAndClosed(value)
		if opened && (!words.HasPhrase(d.step.Goal, value) || d.step.typedInRow(value)) {
			return nil
		}
		claim := PageClaim{Hides: value, Once: stayed && writes && !opened && rowsLost(base, d.step.End, before) == 1}
		if stayed && len(after) == 0 && len(before) > 1 {
			claim.Times = len(before)
		}
		return []PageClaim{claim}
	}
	if len(after) == 0 || stayed && len(after) <= len(before) {
		return d.recordMove(value, before, after)
	}
	claim := PageClaim{Shows: value, SameData: weak(value)}
	if !weak(value) && (len(before) == 0 || !stayed) && len(after) == 1 {
		claim.Column = after[0].Column
	}
	if stayed && len(before) > 0 && (writes || d.step.isNameOfRow(value)) {
		claim.Times = len(before) + 1
	}
	inOneRow := stayed && newRows(base, d.step.End, value) == 1
	claim.Once = inOneRow && writes && !weak(value)
	// An earlier run may have left the value on another page, and with other data another row may come to a small number by chance.
	isSmallNumber := inOneRow && weak(value) && hasDigit(value)
	isElsewhere := !stayed && newRows(browser.Snapshot{}, d.step.End, value) == 1 && slices.Contains(d.step.typedTexts(), value)
	if writes && (isSmallNumber || isElsewhere) {
		return append(d.recordShown(claim, base, subjects), PageClaim{Shows: value, Once: true, SameData: stayed, unsure: true})
	}
	claim.NewRow = claim.Once && !d.step.isNameOfRow(value) && len(d.step.End.Rows) > len(base.Rows) && d.rowsGained(base, value) > 0
	return d.recordShown(claim, base, subjects)
}

// rowsGained returns how many rows the list that has come to show a value has gained, which is negative if it has lost some.
// It also counts from the last action, since the step may have brought the list up itself.
func (d *pageDiff) rowsGained(base browser.Snapshot, value string) int {
	lines, last := linesWith(d.step.End, value), d.step.Moments[len(d.step.Moments)-1].Page
	gained := growth(base, d.step.End, lines)
	if samePage(last, d.step.End) && countShown(last, value) < len(lines) {
		return min(gained, growth(last, d.step.End, lines))
	}
	return gained
}

// recordShown adds to a claim where its value is shown: in the row of another subject, or under a heading that the goal names.
func (d *pageDiff) recordShown(claim PageClaim, base browser.Snapshot, subjects []string) []PageClaim {
	value, stayed := claim.Shows, samePage(base, d.step.End)
	before, after := linesWith(base, value), linesWith(d.step.End, value)
	// The label of a box that every row has does not say which row is meant.
	rows := map[string]int{}
	for _, name := range subjects {
		rows[name] = countRows(inRows(linesWith(d.step.End, name)))
	}
	for _, name := range slices.SortedStableFunc(slices.Values(subjects), func(a, b string) int { return rows[a] - rows[b] }) {
		shares, _ := sharesRow(d.step.End, name, value)
		shared, _ := sharesRow(base, name, value)
		// Of two values in one row, the row goes by the name that was pressed or else by the longer.
		names := d.step.isNameOfRow(name) || len(name) > len(value) && !d.step.isNameOfRow(value)
		if name != value && !weak(name) && names && shares && (!shared || !stayed) {
			return []PageClaim{{Shows: value, In: name, Once: claim.Once, NewRow: claim.NewRow, Column: claim.Column}}
		}
	}
	// Of several lists, the goal may name the one that the value is for.
	for _, line := range inRows(after) {
		heading := headingOf(line)
		isNew := gains(before, after, bySection)[bySection(line)] > 0
		hasOthers := slices.ContainsFunc(d.step.End.Lines, func(other browser.TextLine) bool {
			return other.Path == line.Path && bySection(other) != bySection(line)
		})
		// A heading that was typed is the title of the value's own card.
		isList := heading != "" && !words.HasPhrase(heading, value) && !slices.Contains(d.step.typedTexts(), line.Section)
		if stayed && isNew && hasOthers && !weak(value) && isList && words.HasPhrase(d.step.Goal, heading) {
			return []PageClaim{claim, {Shows: value, Under: heading}}
		}
	}
	return []PageClaim{claim}
}

func headingOf(line browser.TextLine) string {
	return strings.Trim(digits.ReplaceAllString(line.Section, ""), " ()")
}

// recordMove claims a value that is shown no more often than before, but under another heading.
func (d *pageDiff) recordMove(value string, before, after []browser.TextLine) []PageClaim {
	if weak(value) {
		return nil
	}
	moves := gains(before, after, bySection)
	came := slices.IndexFunc(after, func(line browser.TextLine) bool { return moves[bySection(line)] > 0 })
	left := slices.IndexFunc(before, func(line browser.TextLine) bool { return moves[bySection(line)] < 0 })
	if came >= 0 && left >= 0 && bySection(after[came]) != "" && bySection(before[left]) != "" && d.hasSection(before[left].Section) {
		return []PageClaim{{Shows: value, Under: headingOf(after[came])}, {Hides: value, Under: headingOf(before[left])}}
	}
	return nil
}

func (d *pageDiff) hasSection(heading string) bool {
	return slices.ContainsFunc(d.step.End.Lines, func(line browser.TextLine) bool {
		return sectionOf(line.Text) == sectionOf(heading) || bySection(line) == sectionOf(heading)
	})
}
