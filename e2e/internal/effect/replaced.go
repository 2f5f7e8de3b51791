package effect

// Lines that give way to others, as "Draft" does to "Published". A page may pick such a line at random, so each takes a second sample.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
)

// maxReplaced bounds the lines that one step is claimed to replace.
const maxReplaced = 3

// recordReplaced claims the states that go. Buttons count only where nothing else tells the state.
func (d stateDiff) recordReplaced() []PageClaim {
	claims := d.replacedLines(false)
	if len(claims) == 0 {
		claims = d.replacedLines(true)
	}
	if len(claims) > maxReplaced {
		return nil
	}
	return claims
}

// replacedLines claims each state outside of rows that another follows, and each that leaves every row.
func (d stateDiff) replacedLines(controls bool) (claims []PageClaim) {
	first := d.step.startOfLastPage()
	pressesRow := len(d.pressedRows()) > 0
	for _, line := range first.Lines {
		if line.Control != controls || !d.isState(line) || countLines(d.step.End, line.Text) > 0 {
			continue
		}
		follower, isFollowed := d.followerOf(line, first)
		leavesAllRows := line.Row != browser.NoRow && countLines(first, line.Text) > 1 && !pressesRow
		text := d.step.withoutChanging(line.Text)
		if (isFollowed || leavesAllRows) && !slices.ContainsFunc(claims, func(p PageClaim) bool { return p.Replaces == text }) {
			claims = append(claims, PageClaim{Replaces: text, SameData: isFollowed && follower.Row != browser.NoRow, unsure: true})
		}
	}
	return claims
}

func (d stateDiff) isState(line browser.TextLine) bool {
	text := line.Text
	if line.Heading { // a title often has its record's number beside it
		text = d.step.withoutChanging(text)
	}
	return !line.Toast && !line.Dialog && d.isSteady(text) && !hasDigit(text) && len(strings.Fields(text)) <= maxStateWords
}

// followerOf returns the new line that stands where one of an earlier page did. In a row, it must have the same label.
func (d stateDiff) followerOf(line browser.TextLine, page browser.Snapshot) (browser.TextLine, bool) {
	label, _, hasLabel := strings.Cut(line.Text, ": ")
	place := tagsOf(line)
	for _, now := range d.step.End.Lines {
		isSame := now.Row == browser.NoRow || hasLabel && strings.HasPrefix(now.Text, label+": ")
		if isSame && tagsOf(now) == place && countLines(page, now.Text) == 0 {
			return now, true
		}
	}
	return browser.TextLine{}, false
}

// dateOrTime is not a time that a page measures, such as "9ms" or "2 minutes ago", nor a serial number.
var dateOrTime = regexp.MustCompile(`\d[:/.-]\d\d?[/.-]\d|\d:\d\d|\d \p{Lu}\p{Ll}{2}|\p{Lu}\p{Ll}{2,}\.? \d\d?\b`)

func datesIn(text string) []string {
	return slices.DeleteFunc(changingText.FindAllString(text, -1), func(part string) bool { return !dateOrTime.MatchString(part) })
}

// recordStale claims the lines with digits that leave the step's own rows, such as an old date or seat. Words and bare numbers have their own claims.
func (d *pageDiff) recordStale(subjects []string) (claims []PageClaim) {
	start, wordings := d.step.startOfLastPage(), map[string]bool{}
	for _, line := range d.step.End.Lines {
		wordings[wordingKey(line.Text)] = true
	}
	for _, name := range subjects {
		if weak(name) || countRows(inRows(linesWith(start, name))) != 1 || len(linesIn(d.step.End, name)) == 0 {
			continue
		}
		for _, line := range linesIn(start, name) {
			isData := len(datesIn(line.Text)) > 0 || hasDigit(d.numbers.withoutCodes(line.Text)) && !wordings[wordingKey(line.Text)]
			isGone := countLines(d.step.End, line.Text) < countLines(start, line.Text)
			isClaimed := slices.ContainsFunc(claims, func(p PageClaim) bool { return p.Replaces == line.Text })
			if isData && isGone && !isClaimed && isDataLine(line) && d.step.Redact(line.Text) == line.Text && len(claims) < maxReplaced {
				claim := PageClaim{Replaces: line.Text, Goes: stateDiff{d.step}.dateMove(line.Text, name), SameData: true, unsure: true}
				if claim.Goes != "" {
					claim.In = name
				}
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

// timedParts cuts a line after each of its dates and times, since one may change and another wrongly stay. The last part runs to its end.
func timedParts(line string) (parts []string) {
	start := 0
	for _, span := range changingText.FindAllStringIndex(line, -1) {
		if dateOrTime.MatchString(line[span[0]:span[1]]) {
			parts, start = append(parts, strings.TrimLeft(line[start:span[1]], " ,;·")), span[1]
		}
	}
	if len(parts) > 0 {
		parts[len(parts)-1] += line[start:]
	}
	return parts
}

// recordRetimed claims each date or time outside of rows that changes. It is kept with its digits, so that no other is taken for it.
func (d stateDiff) recordRetimed() (claims []PageClaim) {
	first := d.step.startOfLastPage()
	for _, line := range first.Lines {
		if line.Row != browser.NoRow || !isDataLine(line) || len(timedParts(line.Text)) == 0 || countLines(d.step.End, line.Text) > 0 {
			continue
		}
		follower, isFollowed := d.followerOf(line, first)
		if !isFollowed || steady(follower.Text) != steady(line.Text) || d.step.Redact(line.Text) != line.Text {
			continue
		}
		for _, part := range timedParts(line.Text) {
			if !slices.Contains(timedParts(follower.Text), part) && len(claims) < maxReplaced {
				claims = append(claims, PageClaim{Replaces: part, follower: follower.Text, unsure: true})
			}
		}
	}
	return claims
}

// countReplaced counts the lines of a page that a claim says are to go.
func (st *step) countReplaced(page browser.Snapshot, p PageClaim) (lines int) {
	for _, line := range page.Lines {
		if line.Text == p.Replaces || st.withoutChanging(line.Text) == p.Replaces || slices.Contains(timedParts(line.Text), p.Replaces) {
			lines++
		}
	}
	return lines
}

// retimesAlike reports whether a line changed just as in the first sample. A clock's or a countdown's does not.
func (st *step) retimesAlike(p PageClaim) bool {
	first := st.startOfLastPage()
	return st.countReplaced(first, p) > 0 && countLines(st.End, p.follower) > 0
}

func (d stateDiff) checkReplaced(p PageClaim) string {
	first := d.step.startOfLastPage()
	if before := d.step.countReplaced(first, p); before > 0 && d.step.countReplaced(d.step.End, p) >= before {
		return "it still says " + d.step.quote(p.Replaces)
	}
	if p.Goes != "" && anyHas(d.linesBefore(p.In), p.Replaces) {
		if went := d.dateMove(p.Replaces, p.In); went != "" && went != p.Goes {
			return fmt.Sprintf("the date in the row of %s went %s from %s", d.step.quote(p.In), went, d.step.quote(p.Replaces))
		}
	}
	return ""
}
