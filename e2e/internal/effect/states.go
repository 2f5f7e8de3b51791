package effect

// What a step does to the state of a row. That is held only as far as the wording is still what it was.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

const (
	// maxStateWords is how many words a state may have. Where more change, a row has been opened or drawn anew.
	maxStateWords = 6
	// struckOut stands among a row's words for a line through them.
	struckOut = "(struck)"
)

var (
	// stateWord is a word without digits, or a sign such as a tick or a star.
	stateWord = regexp.MustCompile(`[\pL\pM\pN]+|\p{So}`)
	// relativeTime is a time that has no digits.
	relativeTime = regexp.MustCompile(`\b((just )?now|today|yesterday|tomorrow|about|(less than )?an? \w+ ago|(a few )?(seconds|moments) ago|` +
		`(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)\b`)
)

// A rowChange is a row that was pressed, as it was then and as it is at the end.
type rowChange struct {
	name          string
	base          browser.Snapshot
	before, after rowView
	stays         bool
}

// A stateDiff finds the changes of state that a step made, and holds them to claims.
type stateDiff struct{ step *step }

// pressedRows returns the innermost row of each press, once for each name.
func (d stateDiff) pressedRows() (changes []rowChange) {
	moment := -1
	for _, own := range d.step.rows {
		if own.old || own.control != "" || own.moment == moment || own.name == "" {
			continue
		}
		moment = own.moment
		c := rowChange{name: own.name, base: d.step.Moments[moment].Page}
		before, found := findView(c.base, own, rowView{})
		if found && samePage(c.base, d.step.End) && !slices.ContainsFunc(changes, func(other rowChange) bool { return other.name == own.name }) {
			c.before = before
			c.after, c.stays = findView(d.step.End, own, before)
			changes = append(changes, c)
		}
	}
	return changes
}

// wordsOf lists the words of the lines that are no controls, or of those that are. Times, inputs and secrets are left out.
func (d stateDiff) wordsOf(lines []browser.TextLine, controls bool) (all []string) {
	for _, line := range lines {
		if line.Struck && !controls {
			all = append(all, struckOut)
		}
		if line.Control != controls || line.Toast || d.step.Redact(line.Text) != line.Text {
			continue
		}
		text := relativeTime.ReplaceAllString(words.Fold(d.step.withoutChanging(line.Text)), "")
		for _, word := range stateWord.FindAllString(text, -1) {
			if !hasDigit(word) && !d.step.entered(word) {
				all = append(all, word)
			}
		}
	}
	return all
}

func (d stateDiff) allWords(lines []browser.TextLine) []string {
	return slices.Concat(d.wordsOf(lines, false), d.wordsOf(lines, true))
}

// missingFrom returns the words of one list that another lacks, once each. A plural is the same word.
func missingFrom(others, list []string) (missing []string) {
	for _, word := range list {
		same := func(other string) bool { return strings.TrimSuffix(other, "s") == strings.TrimSuffix(word, "s") }
		if !slices.ContainsFunc(others, same) && !slices.ContainsFunc(missing, same) {
			missing = append(missing, word)
		}
	}
	return missing
}

func (d stateDiff) record(c Claims, writes bool) (claims []PageClaim) {
	var pressed []string
	for _, row := range d.pressedRows() {
		if !row.stays || !d.isData(row.name, c) {
			continue
		}
		pressed = append(pressed, row.name)
		claim, changed := d.wordChange(row)
		claim.unsure = !writes || !changed
		// Where nothing else is claimed of the row, its look may tell its state, as bold type does.
		isClaimed := slices.ContainsFunc(c.Page, func(p PageClaim) bool { return p.In == row.name || p.Shows == row.name })
		if changed || writes && !isClaimed && row.base.Rows[row.before.index].Look != d.step.End.Rows[row.after.index].Look {
			claims = append(claims, claim)
		}
	}
	if writes {
		claims = append(claims, d.recordKept(pressed, c.Page)...)
		claims = slices.Concat(claims, d.recordSaid(slices.Concat(c.Page, claims)), d.recordReplaced(), d.recordRetimed())
		claims = append(claims, d.recordLabelled(slices.Concat(c.Page, claims))...)
	}
	return append(claims, d.recordOrder()...)
}

// wordChange returns the claim that a row changes, with the words that it loses and gains if those tell its state.
// Its buttons do so only where nothing else does. One that only appears may be there for the pointer.
func (d stateDiff) wordChange(row rowChange) (claim PageClaim, changed bool) {
	claim.Row = row.name
	for _, controls := range []bool{false, true} {
		before, after := d.wordsOf(row.before.lines, controls), d.wordsOf(row.after.lines, controls)
		lost, gained := missingFrom(after, before), missingFrom(before, after)
		if max(len(lost), len(gained)) > maxStateWords {
			break
		}
		if len(lost) > 0 || len(gained) > 0 && !controls {
			claim.Loses, claim.Gains = strings.Join(lost, " "), strings.Join(gained, " ")
			return claim, true
		}
	}
	return claim, false
}

// isData reports whether a row is a record of the app's, and not a group of fields that looks like one.
func (d stateDiff) isData(name string, c Claims) bool {
	return words.HasPhrase(d.step.Goal, name) || slices.ContainsFunc(c.Writes, func(w Write) bool {
		return slices.ContainsFunc(w.Values, func(v Value) bool { return v.Row == name || v.On == name || v.Value == name })
	})
}

func (d stateDiff) checkRow(p PageClaim, c Claims) string {
	pressed := d.pressedRows()
	i := slices.IndexFunc(pressed, func(row rowChange) bool { return words.Squash(row.name) == words.Squash(p.Row) })
	if i < 0 {
		return ""
	}
	row, name := pressed[i], d.step.quote(p.Row)
	if !row.stays && countShown(d.step.End, row.name) == 0 && countShown(row.base, row.name) > 0 {
		return "the row of " + name + " has gone"
	}
	if !row.stays { // alone in another list, it may not look like a row
		return ""
	}
	before, after := d.allWords(row.before.lines), d.allWords(row.after.lines)
	loses, gains := strings.Fields(p.Loses), strings.Fields(p.Gains)
	has := func(all, wanted []string) bool { return len(wanted) > 0 && len(missingFrom(all, wanted)) == 0 }
	lacksGains := len(gains) > 0 && len(missingFrom(after, gains)) == len(gains)
	// A button may name the state that it brings about, so its words are counted apart.
	alike := func(page browser.Snapshot, own rowView, controls bool) (count int) {
		for _, other := range own.beside(page) {
			if has(d.wordsOf(other.lines, controls), gains) {
				count++
			}
		}
		return count
	}
	others := alike(row.base, row.before, false)
	stayed := tagsOf(row.before.title()) == tagsOf(row.after.title())
	spread := func(controls bool) bool {
		return stayed && alike(d.step.End, row.after, controls) >= alike(row.base, row.before, controls)+len(pressed)
	}
	alsoLost := missingFrom(slices.Concat(after, loses), d.wordsOf(row.before.lines, false))
	switch {
	case stayed && len(alsoLost) > 0 && len(loses)+len(gains) > 0 && d.step.prints.hasSameData(c):
		return fmt.Sprintf("the row of %s has also lost %s", name, d.step.quote(strings.Join(alsoLost, " ")))
	case has(before, loses) && has(after, loses) && !has(missingFrom(before, after), gains):
		return fmt.Sprintf("the row of %s still says %q", name, p.Loses)
	case lacksGains && others > 0 && len(loses) > 0, lacksGains && others > 0 && p.Gains == struckOut:
		return fmt.Sprintf("the row of %s does not say %q, as others do", name, p.Gains)
	case lacksGains && d.step.prints.hasSameData(c) && d.tookOthersState(row):
		return fmt.Sprintf("the row of %s says what other rows do, and not %q", name, p.Gains)
	case (lacksGains || len(gains)+len(loses) == 0) && lookOf(row.base, row.before) == lookOf(d.step.End, row.after):
		return "the row of " + name + " has not changed"
	case spread(false) || spread(true):
		return fmt.Sprintf("other rows than that of %s have come to say %q", name, p.Gains)
	}
	return ""
}

// tookOthersState reports whether all that a row has come to say is what another row said already.
// While the other rows are as they were recorded, that is another state, and no new wording.
func (d stateDiff) tookOthersState(row rowChange) bool {
	gained := missingFrom(d.wordsOf(row.before.lines, false), d.wordsOf(row.after.lines, false))
	others := slices.Concat(row.before.beside(row.base), row.after.beside(d.step.End)) // it may have moved to another list
	return len(gained) > 0 && slices.ContainsFunc(others, func(other rowView) bool {
		return len(missingFrom(d.wordsOf(other.lines, false), gained)) == 0
	})
}
