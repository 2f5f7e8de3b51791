package recording

import (
	"regexp"
	"slices"

	"github.com/pillion-dev/pillion/actions"
)

// dismissal fits the names of controls that close or leave something without doing anything.
var dismissal = regexp.MustCompile(`(?i)^\W*(cancel|close|back|go back|dismiss|not now|x|×|✕)\W*$|^[×✕]$`)

// markDetours marks wrong turns: something was opened and at once shut again, nothing was written, and the page looks as it did.
// One at the end of a step is left, since opening and shutting may be the task.
func markDetours(events []Event) {
	var open []int
	for i, e := range events[:max(0, len(events)-1)] {
		switch {
		case len(open) > 0 && e.undoes(events[open[len(open)-1]]):
			for j := open[len(open)-1]; j <= i; j++ {
				events[j].detour = true
			}
			open = open[:len(open)-1]
		case e.isPlainClick() && e.Looks != e.After.Looks:
			open = append(open, i)
		case e.Kind != actions.Move && e.Kind != actions.Scroll:
			open = nil
		}
	}
}

func (e Event) undoes(opening Event) bool {
	if e.After.Looks != opening.Looks || e.After.Writes != opening.Writes {
		return false
	}
	if e.is("Escape", "Alt+ArrowLeft") || e.Button == actions.Back {
		return true
	}
	if !e.isPlainClick() || e.Under == nil {
		return false
	}
	return sameElement(e.Under, opening.Under) || e.Under.isBackdrop() || dismissal.MatchString(e.Under.Target.Name)
}

// WithoutDetours returns the actions but for the wrong turns among them.
func WithoutDetours(all []Action) []Action {
	return slices.DeleteFunc(slices.Clone(all), func(a Action) bool { return a.Detour })
}
