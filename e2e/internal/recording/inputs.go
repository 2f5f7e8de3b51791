package recording

import (
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/steps/page"
)

// Inputs lists what the events typed and chose.
func Inputs(events []Event, end Context) (inputs []effect.Input) {
	for _, d := range append(tidy(events, end), Event{Context: end}) {
		if r := d.Last; r != nil {
			inputs = append(inputs, effect.Input{Text: r.Value, Names: page.NamesOf(r.Target)}, effect.Input{Text: r.Sends, Names: page.NamesOf(r.Target)})
		}
		var names []string
		if d.Under != nil {
			names = page.NamesOf(d.Under.Target)
		}
		for part := range strings.FieldsFuncSeq(d.Text, func(r rune) bool { return r == '\t' || r == '\n' }) {
			inputs = append(inputs, effect.Input{Text: part, Names: names})
		}
		if d.Under != nil && (Clicks(d.Kind) || d.Kind == actions.Drag || d.Kind == actions.Keypress && !d.Under.Widget) {
			inputs = append(inputs, Chosen(d.Under.Target, d.Under.Sends, d.Under.Checked != nil)...)
		}
		if d.Drop != nil {
			inputs = append(inputs, Chosen(d.Drop.Target, "", false)...)
		}
	}
	return inputs
}

// Chosen lists what pressing an element may put into a write.
func Chosen(t browser.Target, sends string, toggles bool) []effect.Input {
	inputs := []effect.Input{{Text: sends, Names: page.NamesOf(t), Label: true}, {Toggle: toggles, Names: page.NamesOf(t)}, {Text: t.Text, Label: true}}
	for _, line := range t.Row {
		inputs = append(inputs, effect.Input{Text: line, Label: true})
	}
	// A button's one word may be a choice, such as a size. More words say what it does.
	if t.Role != "textbox" && t.Role != "combobox" && (t.Role != "button" || !strings.Contains(t.Name, " ")) {
		inputs = append(inputs, effect.Input{Text: t.Name, Label: true})
	}
	return inputs
}
