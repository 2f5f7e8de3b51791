package transcribe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pillion-dev/pillion/browser"
)

const (
	// maxWords is the longest text, in bytes, that reads as a name and not as a paragraph.
	maxWords = 80
	// maxRowLines bounds the lines of a row that are tried, since each costs a search of the page.
	maxRowLines = 4
)

// A Name is a way for a step to name an element.
type Name struct {
	Text, Role, TestID, CSS string
	// In is some text of its row or card.
	In string
	// Nth counts from 1 among the elements that fit the rest. Zero means that only one may.
	Nth int
}

// isWords reports whether the name needs no braces.
func (n Name) isWords() bool { return n == Name{Text: n.Text, In: n.In} }

// A Kind says how an element is worked.
type Kind int

// The kinds.
const (
	Plain    Kind = iota
	Field         // it is typed into
	Picker        // the browser draws its parts: a select, a date, a colour or a slider
	Dropdown      // the page draws its list
	Option
	Checkbox
	Radio
)

// TakesValue reports whether steps look for such an element among the fields.
func (k Kind) TakesValue() bool { return k != Plain && k != Option }

// An Element is one that a person used, as it was just before.
type Element struct {
	Name Name
	// Unproven is true if Name is only a guess.
	Unproven bool
	Kind     Kind
	// Words are what it says.
	Words string
	// Lists is true if its value is one of its options.
	Lists   bool
	Checked bool
}

// ElementOf describes an element by one of its [Names].
func ElementOf(e browser.Element, name Name) Element {
	return Element{Name: name, Kind: KindOf(e), Words: e.Name, Lists: e.Tag == "select", Checked: e.Checked}
}

var pickedTypes = []string{"date", "time", "datetime-local", "month", "week", "color", "range"}

// KindOf says how an element is worked.
func KindOf(e browser.Element) Kind {
	switch {
	case e.InputType == "radio" || e.Role == "radio":
		return Radio
	case e.InputType == "checkbox" || e.Role == "checkbox" || e.Role == "switch":
		return Checkbox
	case e.Tag == "select" || e.Role == "slider" || e.Tag == "input" && slices.Contains(pickedTypes, e.InputType):
		return Picker
	case e.Role == "combobox" || e.Dropdown:
		return Dropdown
	case e.Role == "option":
		return Option
	case e.Editable:
		return Field
	}
	return Plain
}

// trailingCount is a badge, as in "Cart (2)" or "Inbox 12", which changes while the name stays.
var trailingCount = regexp.MustCompile(`\s*(\(\d+\)|\s\d+)$`)

// Names lists the ways to name an element, starting with the one that a person would write first.
func Names(e browser.Element) []Name {
	words, rows := wordsOf(e), Rows(e)
	var names []Name
	add := func(name Name, rows ...string) {
		for _, name.In = range rows {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	anywhere := append([]string{""}, rows...)
	for _, text := range words {
		add(Name{Text: text}, "")
		add(Name{Text: text, Role: e.Role}, "")
	}
	for _, text := range words {
		add(Name{Text: text}, rows...)
		add(Name{Text: text, Role: e.Role}, rows...)
	}
	if e.TestID != "" {
		add(Name{TestID: e.TestID}, anywhere...)
	}
	if isWords(e.Name) && !e.Editable {
		add(Name{Text: e.Name}, anywhere...) // although it holds a time or an id
	}
	if e.Role != "" {
		add(Name{Role: e.Role}, anywhere...)
	}
	add(Name{CSS: cmp.Or(e.Tag, "*")}, anywhere...)
	return names
}

// wordsOf lists the texts that an element goes by, less those that will differ in the next run.
func wordsOf(e browser.Element) []string {
	words := []string{trailingCount.ReplaceAllString(e.Name, ""), e.Name}
	if strings.Contains(e.Target.Name, "*") && e.Target.Name != e.Name {
		return nil
	}
	switch kind := KindOf(e); {
	case kind == Field && e.Name == e.Text:
		words = []string{e.Label} // an editor without a label goes by what it holds
	case kind.TakesValue() && e.Attributes["aria-label"] != "": // the words beside it are more likely its row's
	case kind.TakesValue():
		words = append([]string{e.Label}, words...)
	default:
		words = append(words, e.Text)
	}
	return slices.DeleteFunc(words, func(text string) bool { return !isWords(text) })
}

func isWords(text string) bool {
	return strings.TrimSpace(text) != "" && len(text) <= maxWords && !strings.Contains(text, "\n")
}

// Rows lists texts of the row or card around an element. Words come before prices and counts, which change.
func Rows(e browser.Element) []string {
	var words, figures []string
	for _, line := range slices.Concat(e.Target.Row, e.Around) {
		switch {
		case !isWords(line) || line == e.Name || strings.Contains(line, "*"):
		case slices.Contains(words, line) || slices.Contains(figures, line):
		case strings.ContainsFunc(line, unicode.IsLetter):
			words = append(words, line)
		default:
			figures = append(figures, line)
		}
	}
	rows := slices.Concat(words, figures)
	return rows[:min(len(rows), maxRowLines)]
}
