package effect

// What a step that has gone wrong leaves behind: a dialog that is open, a button that is busy, a field that has sprung back.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/pillion-dev/pillion/browser"
)

// busyText is what a page says while it works, as "Saving…".
var busyText = regexp.MustCompile(`(?i)^\W*(\pL+ing|please wait)\b[\pL ]{0,20}(…|\.\.\.)$`)

// leftovers finds what a step has left on the page that it should have taken away.
type leftovers struct{ step *step }

// openDialog returns the first line of the dialog that the last action pressed in, if that is still open.
func (l leftovers) openDialog() (first string, wasInDialog bool) {
	last := l.step.Moments[len(l.step.Moments)-1].Page
	inDialog := func(page browser.Snapshot, text string) bool {
		return slices.ContainsFunc(page.Lines, func(line browser.TextLine) bool { return line.Dialog && line.Text == text })
	}
	if len(last.Pressed) == 0 || !last.Pressed[len(last.Pressed)-1].Dialog {
		return "", false
	}
	// It is the same dialog if it has most of the lines that it had.
	kept, gone := []string{}, 0
	for _, line := range last.Lines {
		switch {
		case !line.Dialog:
		case inDialog(l.step.End, line.Text):
			kept = append(kept, line.Text)
		default:
			gone++
		}
	}
	if len(kept) > gone {
		return kept[0], true
	}
	return "", true
}

// buttonLeft returns the words of the first button that was pressed, if the page has no fewer of them than it had.
// It also says whether it had several, as a grid of free slots has.
func (l leftovers) buttonLeft() (text string, wasOneOfMany bool) {
	first := l.step.Moments[0].Page
	if len(first.Pressed) == 0 || !samePage(first, l.step.End) {
		return "", false
	}
	for _, text := range first.Pressed[len(first.Pressed)-1].Texts {
		isOther := func(line browser.TextLine) bool { return !line.Control || line.Text != text }
		before, after := slices.DeleteFunc(slices.Clone(first.Lines), isOther), slices.DeleteFunc(slices.Clone(l.step.End.Lines), isOther)
		switch {
		case len(before) < 2:
		case len(after) < len(before):
			return "", true
		default:
			return text, true
		}
	}
	return "", false
}

// busy returns a line that says that the page is at work, and was not there as the step began.
func (l leftovers) busy() string {
	for _, line := range l.step.End.Lines {
		isTyped := slices.ContainsFunc(l.step.inputs, func(in Input) bool { return in.Text == line.Text })
		if busyText.MatchString(line.Text) && !isTyped && samePage(l.step.Moments[0].Page, l.step.End) && countLines(l.step.Moments[0].Page, line.Text) == 0 {
			return line.Text
		}
	}
	return ""
}

// doubledHeading returns a heading that the page had once and has twice, as when a whole page is put where a part of it belongs.
func (l leftovers) doubledHeading() string {
	count := func(page browser.Snapshot) map[string]int {
		counts := map[string]int{}
		for _, line := range page.Lines {
			if line.Heading && !line.Dialog {
				counts[line.Text]++
			}
		}
		return counts
	}
	before, after := count(l.step.Moments[0].Page), count(l.step.End)
	for _, line := range l.step.Moments[0].Page.Lines {
		if line.Row == browser.NoRow && before[line.Text] == 1 && after[line.Text] > 1 {
			return line.Text
		}
	}
	return ""
}

func isToggle(f browser.FieldState) bool {
	return f.Type == "checkbox" || f.Type == "radio" || f.Type == "switch"
}

func isChoice(f browser.FieldState) bool { return isToggle(f) || f.Type == "select" }

// undoneField returns a field that the step changed and that is as it was before, and whether any that it changed is still there.
func (l leftovers) undoneField() (name string, anyLeft bool) {
	key := func(page browser.Snapshot, f browser.FieldState) string {
		title := ""
		if f.Row != browser.NoRow {
			title = rowViews(page)[f.Row].title().Text
		}
		return fmt.Sprint(f.Type, f.Name, f.Label, title)
	}
	judge := func(page browser.Snapshot, first browser.FieldState) {
		wanted := key(page, first)
		twins := slices.DeleteFunc(slices.Clone(l.step.End.Fields), func(f browser.FieldState) bool {
			return f.Name != first.Name || f.Label != first.Label || key(l.step.End, f) != wanted
		})
		if len(twins) != 1 {
			return
		}
		anyLeft = true
		if twins[0].Value == first.Value && twins[0].Checked == first.Checked {
			name = cmp.Or(first.Label, first.Name, first.Type)
		}
	}
	seen := map[fieldKey]bool{}
	for _, page := range l.step.readablePages() {
		for _, f := range page.Fields {
			pressed := isToggle(f) && (f.Type != "radio" || !f.Checked) && slices.ContainsFunc(page.Pressed, func(p browser.Pressed) bool { return p.Field == f.Ref })
			if id := (fieldKey{page.Document, f.Ref}); !seen[id] && pressed {
				seen[id] = true
				judge(page, f)
			}
		}
	}
	l.step.eachEdit(func(first, now browser.FieldState) {
		pages := l.step.readablePages()
		i := slices.IndexFunc(pages, func(page browser.Snapshot) bool { return slices.Contains(page.Fields, first) })
		if i >= 0 && !isToggle(now) && (first.Value != "" || l.step.endsByTyping()) && now.Entered != first.Value {
			judge(pages[i], first)
		}
	})
	return name, anyLeft
}

// leftText returns a text that the step typed, if its field has been neither emptied nor closed.
func (l leftovers) leftText() (left string) {
	for _, text := range l.step.typedTexts() {
		if slices.ContainsFunc(l.step.End.Fields, func(f browser.FieldState) bool { return f.Edits > 0 && f.Type != "hidden" && f.Value == text }) {
			left = text
		}
	}
	return left
}
