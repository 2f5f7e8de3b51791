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

// openDialog returns the first line of the dialog that the last action pressed in, if that is still open.
func (st *step) openDialog() (first string, wasInDialog bool) {
	last := st.Moments[len(st.Moments)-1].Page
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
		case inDialog(st.End, line.Text):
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
func (st *step) buttonLeft() (text string, wasOneOfMany bool) {
	first := st.Moments[0].Page
	if len(first.Pressed) == 0 || !samePage(first, st.End) {
		return "", false
	}
	for _, text := range first.Pressed[len(first.Pressed)-1].Texts {
		isOther := func(line browser.TextLine) bool { return !line.Control || line.Text != text }
		before, after := slices.DeleteFunc(slices.Clone(first.Lines), isOther), slices.DeleteFunc(slices.Clone(st.End.Lines), isOther)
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
func (st *step) busy() string {
	for _, line := range st.End.Lines {
		isTyped := slices.ContainsFunc(st.inputs, func(in Input) bool { return in.Text == line.Text })
		if busyText.MatchString(line.Text) && !isTyped && samePage(st.Moments[0].Page, st.End) && countLines(st.Moments[0].Page, line.Text) == 0 {
			return line.Text
		}
	}
	return ""
}

// doubledHeading returns a heading that the page had once and has twice, as when a whole page is put where a part of it belongs.
func (st *step) doubledHeading() string {
	count := func(page browser.Snapshot) map[string]int {
		counts := map[string]int{}
		for _, line := range page.Lines {
			if line.Heading && !line.Dialog {
				counts[line.Text]++
			}
		}
		return counts
	}
	before, after := count(st.Moments[0].Page), count(st.End)
	for _, line := range st.Moments[0].Page.Lines {
		if line.Row == browser.NoRow && before[line.Text] == 1 && after[line.Text] > 1 {
			return line.Text
		}
	}
	return ""
}

// isBlankForm reports whether the step typed into fields that were empty, on a page on which no other text was filled in.
func (st *step) isBlankForm() bool {
	typed, filled := false, false
	st.eachEdit(func(first, now browser.FieldState) {
		typed = typed || !isChoice(now) && first.Value == ""
		for _, page := range st.readablePages() {
			filled = filled || slices.ContainsFunc(page.Fields, func(f browser.FieldState) bool {
				return f.Edits == 0 && f.Value != "" && slices.Contains([]string{"text", "textarea", "editor", "email", "tel", "url"}, f.Type)
			})
		}
	})
	return typed && !filled
}

func isToggle(f browser.FieldState) bool {
	return f.Type == "checkbox" || f.Type == "radio" || f.Type == "switch"
}

func isChoice(f browser.FieldState) bool { return isToggle(f) || f.Type == "select" }

// endsByTyping reports whether nothing was pressed after the last edit, as in an editor that saves by itself.
func (st *step) endsByTyping() bool { return st.Moments[len(st.Moments)-1].Edits }

// undoneField returns a field that the step changed and that is as it was before, and whether any that it changed is still there.
func (st *step) undoneField() (name string, anyLeft bool) {
	key := func(page browser.Snapshot, f browser.FieldState) string {
		title := ""
		if f.Row != browser.NoRow {
			title = rowViews(page)[f.Row].title().Text
		}
		return fmt.Sprint(f.Type, f.Name, f.Label, title)
	}
	judge := func(page browser.Snapshot, first browser.FieldState) {
		wanted := key(page, first)
		twins := slices.DeleteFunc(slices.Clone(st.End.Fields), func(f browser.FieldState) bool {
			return f.Name != first.Name || f.Label != first.Label || key(st.End, f) != wanted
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
	for _, page := range st.readablePages() {
		for _, f := range page.Fields {
			pressed := isToggle(f) && (f.Type != "radio" || !f.Checked) && slices.ContainsFunc(page.Pressed, func(p browser.Pressed) bool { return p.Field == f.Ref })
			if id := (fieldKey{page.Document, f.Ref}); !seen[id] && pressed {
				seen[id] = true
				judge(page, f)
			}
		}
	}
	st.eachEdit(func(first, now browser.FieldState) {
		pages := st.readablePages()
		i := slices.IndexFunc(pages, func(page browser.Snapshot) bool { return slices.Contains(page.Fields, first) })
		if i >= 0 && !isToggle(now) && (first.Value != "" || st.endsByTyping()) && now.Entered != first.Value {
			judge(pages[i], first)
		}
	})
	return name, anyLeft
}

// typedTexts lists what the step put into fields of text.
func (st *step) typedTexts() (texts []string) {
	st.eachEdit(func(_, now browser.FieldState) {
		if !isChoice(now) && now.Type != "file" && !weak(now.Entered) {
			texts = append(texts, now.Entered)
		}
	})
	return texts
}

// leftText returns a text that the step typed, if its field has been neither emptied nor closed.
func (st *step) leftText() (left string) {
	for _, text := range st.typedTexts() {
		if slices.ContainsFunc(st.End.Fields, func(f browser.FieldState) bool { return f.Edits > 0 && f.Type != "hidden" && f.Value == text }) {
			left = text
		}
	}
	return left
}
