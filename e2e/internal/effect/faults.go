package effect

// Errors that a page shows, and fields that it marks as invalid.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

var (
	// errorWords make an error of a notice.
	// A bare "not", "cannot" or "no longer" does not: a success says so too, of what has been closed or hidden.
	errorWords = regexp.MustCompile(`\b(errors?|fail(ed|s|ure)?|unable|can ?n?[o']t (be|save|send|connect|complete)|invalid|denied|declined|refused|forbidden|unauthori[sz]ed|unavailable|` +
		`unexpected|unsuccessful|sorry|oops|whoops|problem|wrong|conflict|expired|incorrect|insufficient|not enough|exceed(s|ed)|timed out|try again|is required|must (be|have)|already (exists|taken|been)|` +
		`too (long|short|many|large)|out of stock|sold out|no longer (available|exists)|(could|did|was|were)( not|n'?t)|(do not|don't) have (permission|access)|` +
		`not (been )?(saved|sent|found|allowed|valid|possible|available|permitted|authori[sz]ed)|` +
		`fehler|fehlgeschlagen|erreur|errore|erro|impossible|fout|mislukt)\b|échec|échoué|ошибка|не удалось|błąd|错误|失败|錯誤|失敗|エラー|오류|실패`)
	// errorOpening makes one of any line outside of a row.
	errorOpening = regexp.MustCompile(`^\W*(error\b|an? (\w+ )?error (has )?occurred|something went wrong|oops|whoops|failed to|unable to|` +
		`(we )?(could ?n[o']t|can ?n?[o']t) \w+|internal server error|application error|(404|page) not found|access denied|(your )?session (has )?expired)|` +
		`\bplease try again\b|\b(could not|couldn't) be \w+|\bfailed\b\W*$`)
	noErrors = regexp.MustCompile(`\b(no|0|without|zero) (errors?|failures?|failed|problems?)\b|(cannot|can't|can not) be undone`)
	// crash is what a server prints when its code fails.
	crash = regexp.MustCompile(`\b(Fatal|Parse) error ?:|\b(Warning|Notice|Deprecated) ?: .* on line \d|Traceback \(most recent|SQLSTATE\[|` +
		`\b(Uncaught|Unhandled) (\w*(Error|Exception)|exception)|\b[A-Z]\w+(Error|Exception): |Whitelabel Error|\bpanic: `)
	// brokenValue is what a script makes of a value that is not there, or a template that was not filled in.
	brokenValue = regexp.MustCompile(`undefined|\b(NaN|Invalid Date)\b|NaN(NaN|px)|\[object \w+\]|\{\{.*\}\}|<%.*%>|<nil>|^null$`)
	// notTaken is an error in a row that the step has made or changed.
	notTaken = regexp.MustCompile(`\b(not (saved|sent|delivered|synced)|failed to \w+|could ?n[o']t \w+|(save|send|sync|upload) failed)\b`)
)

// errorsOn returns the lines of a page that tell of an error. The step's own values are no part of their wording.
func (d *pageDiff) errorsOn(page browser.Snapshot) (errors []string) {
	for _, line := range page.Lines {
		inNotice := line.Live || line.Toast
		broken := brokenValue.MatchString(line.Text) || line.Row == browser.NoRow && crash.MatchString(line.Text)
		inOwnRow := line.Row != browser.NoRow && notTaken.MatchString(words.Fold(line.Text)) && d.showsInput(page, line.Row)
		if !inNotice && !broken && !inOwnRow && !line.StyledAsError && line.Row != browser.NoRow {
			continue
		}
		text := words.Fold(line.Text)
		for _, in := range d.step.inputs {
			if !weak(in.Text) {
				text = strings.ReplaceAll(text, words.Fold(in.Text), "")
				broken = broken && !brokenValue.MatchString(in.Text) && !crash.MatchString(in.Text)
			}
		}
		text = noErrors.ReplaceAllString(text, "")
		saysSo := inNotice && slices.ContainsFunc(errorWords.FindAllString(text, -1), d.isUnasked) || inOwnRow && notTaken.MatchString(text) || errorOpening.MatchString(text)
		if broken || saysSo || line.StyledAsError && twoLetters.MatchString(text) {
			errors = append(errors, line.Text)
		}
	}
	return errors
}

// isUnasked reports whether a word is no form of one in the goal, as "declined" is in "Decline the invitation".
func (d *pageDiff) isUnasked(word string) bool {
	return !strings.HasSuffix(word, "ed") || !words.Contains(d.step.Goal, strings.TrimSuffix(strings.TrimSuffix(word, "ed"), "i"))
}

// showsInput reports whether a row has something that the step typed or pressed.
func (d *pageDiff) showsInput(page browser.Snapshot, row int) bool {
	return slices.ContainsFunc(d.step.inputs, func(in Input) bool { return !in.old && !weak(in.Text) && rowViews(page)[row].shows(in.Text) })
}

func invalidFields(page browser.Snapshot) (names []string) {
	for _, f := range page.Fields {
		if f.Invalid {
			names = append(names, cmp.Or(f.Label, f.Name, f.Type))
		}
	}
	return names
}

// checkFaults says which error or invalid field the page has now and did not have as the step began.
func (d *pageDiff) checkFaults(kind string) string {
	find, format := d.errorsOn, "it shows the error "
	if kind == noInvalidField {
		find, format = invalidFields, "it marks as invalid the field "
	}
	var old []string
	if pages := d.step.readablePages(); len(pages) > 0 {
		old = find(pages[0])
	}
	for _, text := range find(d.step.End) {
		if !slices.ContainsFunc(old, func(other string) bool { return labelOf(steady(other)) == labelOf(steady(text)) }) {
			return format + d.step.quote(text)
		}
	}
	return ""
}
