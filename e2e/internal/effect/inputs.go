package effect

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// An Input is something that was typed or chosen.
type Input struct {
	Text string
	// Names are what its control is called.
	Names []string
	// Toggle marks a checkbox, which a request spells as it likes.
	Toggle bool

	// old marks one from an earlier step, and label the words on what was pressed.
	old, label bool
	// mixed marks what a field holds of which only a part was typed. It is other data in another run.
	mixed bool
	// code marks what a form sends for a choice, in place of the words that a person sees.
	code, file bool
}

// A Match says how a field holds a value.
type Match string

// The matches, strictest first.
const (
	Exactly Match = ""
	Loosely Match = "loosely"  // but for case and punctuation, as "blue-mug" holds "Blue mug"
	InCents Match = "in cents" // as 1250 holds "12.50"
	AsTime  Match = "as time"  // as a timestamp holds a date
	Within  Match = "within"   // among other words
)

var matches = []Match{Exactly, Loosely, InCents, AsTime, Within}

// findInputs lists what the step typed and chose, and then what earlier steps did.
func (st *step) findInputs() (inputs []Input) {
	var typed []string
	for _, m := range st.Moments {
		for part := range strings.FieldsFuncSeq(m.Typed, func(char rune) bool { return char == '\t' || char == '\n' }) {
			typed = append(typed, strings.TrimSpace(part))
		}
	}
	st.eachEdit(func(first, now browser.FieldState) { inputs = append(inputs, st.inputsOf(first, now, typed)...) })
	for _, text := range typed {
		if !slices.ContainsFunc(inputs, func(in Input) bool { return in.Text == text }) {
			inputs = append(inputs, Input{Text: text})
		}
	}
	for i, in := range inputs {
		inputs[i].file = st.File != nil && in.Text != "" && st.File(in.Text) != ""
	}
	for _, row := range st.rows {
		if row.pressed && !row.old && row.isChoice(st.Goal) && !strings.Contains(row.name, "*") {
			inputs = append(inputs, Input{Text: row.name, label: true})
		}
	}
	for _, in := range st.Earlier.Inputs {
		in.old = true
		inputs = append(inputs, in)
	}
	return inputs
}

// A fieldKey tells a field from all others in a step.
type fieldKey struct {
	document float64
	ref      int
}

// eachEdit calls edited each time that a field is found to have been edited, with how it was first seen.
func (st *step) eachEdit(edited func(first, now browser.FieldState)) {
	first, edits := map[fieldKey]browser.FieldState{}, map[fieldKey]int{}
	for i, page := range st.pages() {
		for _, f := range page.Fields {
			key := fieldKey{page.Document, f.Ref}
			if _, seen := first[key]; !seen {
				first[key] = f
				if i == 0 {
					edits[key] = f.Edits
				}
			}
			if f.Edits > edits[key] {
				edits[key] = f.Edits
				edited(first[key], f)
			}
		}
	}
}

func (st *step) inputsOf(first, now browser.FieldState, typed []string) (inputs []Input) {
	names := []string{now.Name, now.Label}
	add := func(in Input) {
		in.Names, in.Text = names, strings.TrimSpace(in.Text)
		inputs = append(inputs, in)
	}
	switch now.Type {
	case "checkbox", "radio":
		add(Input{Toggle: now.Type == "checkbox"})
		if now.Checked && enumLike.MatchString(now.Sends) && !truth.MatchString(now.Sends) {
			add(Input{Text: now.Sends, code: true})
		}
	case "select", "file":
		for chosen := range strings.Lines(now.Entered) {
			add(Input{Text: chosen})
		}
		if enumLike.MatchString(now.Sends) && !isID(now.Sends) {
			add(Input{Text: now.Sends, code: true})
		}
	default:
		// A page may tidy what is typed, as by putting spaces into a card's number.
		for _, text := range slices.Compact([]string{now.Entered, now.Value}) {
			wasTyped := strings.Contains(words.Squash(strings.Join(typed, "")), words.Squash(text))
			isText := slices.Contains([]string{"text", "textarea", "editor", "number", "search"}, now.Type)
			add(Input{Text: text, mixed: isText && strings.TrimSpace(first.Value) != "" && !wasTyped && !words.HasPhrase(st.Goal, text)})
		}
	}
	return inputs
}

func (in Input) names(f field) bool {
	key := words.Squash(lastPart(f.name))
	return key != "" && !f.inPath() && slices.ContainsFunc(in.Names, func(name string) bool {
		return name != "" && (name == f.key || sameName(name, f.name) || words.HasPhrase(name, key))
	})
}

// in returns how a field carries the input, if it does.
func (in Input) in(f field) (Value, bool) {
	v := Value{Field: f.claimed(), Is: Typed, Value: in.Text}
	switch {
	case in.Toggle:
		v.Value = f.value
		return v, in.names(f) && truth.MatchString(f.value)
	case in.Text == "":
		return v, false
	case weak(in.Text) && !in.names(f) && (in.old || f.inPath() || namesID(f.name) || volatile(f.name, "")):
		return v, false
	}
	for _, v.Match = range matches {
		// A part of a name is no choice, but the "10:30" of a timestamp is.
		barred := v.Match == Within && (weak(in.Text) || f.inPath() || in.label && !timeLike.MatchString(in.Text))
		if !barred && v.heldBy(f.value) {
			return v, true
		}
	}
	return v, false
}

// heldBy reports whether a field's text holds the value, in the way that Match says.
func (v Value) heldBy(text string) bool {
	wanted, isNumber := parseNumber(v.Value)
	got, err := strconv.ParseFloat(text, 64)
	bothNumbers := isNumber && err == nil
	switch v.Match {
	case Loosely:
		if bothNumbers {
			return wanted == got
		}
		return words.Squash(v.Value) != "" && words.Squash(text) == words.Squash(v.Value)
	case InCents:
		return bothNumbers && wanted != 0 && math.Round(wanted*100) == got
	case AsTime:
		return isInstantOf(v.Value, got)
	case Within:
		return words.DataHasPhrase(text, v.Value) || timeLike.MatchString(v.Value) && strings.Contains(text, v.Value) ||
			strings.Contains(v.Value, " ") && strings.Contains(words.Squash(text), words.Squash(v.Value))
	default:
		// 1.50 is 1.5, but 007 is not 7.
		lines := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
		return lines(text) == lines(v.Value) || bothNumbers && wanted == got && strings.Contains(text+v.Value, ".")
	}
}

// isInstantOf reports whether a count of seconds or milliseconds is a date's, in some time zone.
func isInstantOf(date string, count float64) bool {
	const farthestZone, millisFrom = 14 * time.Hour, 1e11
	day, err := time.Parse(time.DateOnly, date)
	if count > millisFrom {
		count /= 1000
	}
	return err == nil && time.Unix(int64(count), 0).Sub(day).Abs() <= farthestZone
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

// endsByTyping reports whether nothing was pressed after the last edit, as in an editor that saves by itself.
func (st *step) endsByTyping() bool { return st.Moments[len(st.Moments)-1].Edits }

// typedTexts lists what the step put into fields of text.
func (st *step) typedTexts() (texts []string) {
	st.eachEdit(func(_, now browser.FieldState) {
		if !isChoice(now) && now.Type != "file" && !weak(now.Entered) {
			texts = append(texts, now.Entered)
		}
	})
	return texts
}
