package spec

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// A Target names an element.
type Target struct {
	Text    string   `yaml:"text,short" doc:"Its words on the screen: a name, label, placeholder or text."`
	Name    string   `yaml:"name" doc:"Another word for text."`
	Role    string   `yaml:"role" doc:"Its ARIA role, such as button, link or checkbox."`
	In      *Target  `yaml:"in" doc:"The row, card or dialog that holds it: some of its text, or any target."`
	TestID  string   `yaml:"test_id" doc:"Its data-testid, data-test, data-cy or data-qa."`
	CSS     string   `yaml:"css" doc:"A CSS selector, applied in every frame and shadow root."`
	Partial *bool    `yaml:"partial" doc:"Whether an element, or a row, that has more words than these counts."`
	Nth     Nth      `yaml:"nth" doc:"Which of several that fit: a number from 1, first or last."`
	At      []Length `yaml:"at" doc:"A point within it, from its top left corner, in pixels or percent: [25%, 40]."`
}

// Words returns its text, under whichever key that was given.
func (t Target) Words() string { return cmp.Or(t.Text, t.Name) }

// Nth picks one of several matches. It counts from 1, and zero picks none.
type Nth int

// Last picks the last match.
const Last Nth = -1

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *Nth) UnmarshalText(text []byte) error {
	number, err := strconv.Atoi(string(text))
	switch word := strings.ToLower(string(text)); {
	case word == "first" || placeholder.In(word): // a template is read again once it is filled in
		*n = 1
	case word == "last":
		*n = Last
	case err != nil || number < 1:
		return errors.New("expected first, last, or a number that counts from 1")
	default:
		*n = Nth(number)
	}
	return nil
}

func (n Nth) String() string {
	if n == Last {
		return "last"
	}
	return strconv.Itoa(int(n))
}

// A Length is a distance within an element: some pixels, or a share of its size from 0 to 1.
type Length struct {
	Pixels, Share float64
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (l *Length) UnmarshalText(text []byte) error {
	if placeholder.In(string(text)) {
		return nil
	}
	number, percent := strings.CutSuffix(strings.TrimSuffix(string(text), "px"), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch {
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0) || value < 0 || percent && value > 100:
		return errors.New("expected pixels such as 40, or a share from 0% to 100%")
	case percent:
		l.Share = value / 100
	default:
		l.Pixels = value
	}
	return nil
}

var roles = strings.Fields(`alert alertdialog application article banner button cell checkbox columnheader combobox complementary
	contentinfo definition dialog document feed figure form grid gridcell group heading img link list listbox listitem log main
	marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation note option progressbar radio radiogroup
	region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status switch tab table tablist tabpanel
	term textbox timer toolbar tooltip tree treegrid treeitem`)

func (t Target) check() error {
	switch {
	case t.Role != "" && !slices.Contains(roles, strings.ToLower(t.Role)):
		return fault{"role", fmt.Errorf("unknown role %.60q: %s", t.Role, yamlfile.Hint(t.Role, roles))}
	case t.Text != "" && t.Name != "":
		return fault{"name", errors.New("name is another word for text: give only one of them")}
	case t.At != nil && len(t.At) != 2:
		return fault{"at", errors.New("at takes a distance from the left and one from the top, such as [25%, 40]")}
	case strings.TrimSpace(t.Words()+t.Role+t.TestID+t.CSS) == "":
		return errors.New("name the element: give its text, role, test_id or css")
	case t.In == nil:
		return nil
	case t.In.At != nil:
		return fault{"in", errors.New("at is a point of the target: move it out of in")}
	}
	if err := t.In.check(); err != nil {
		return fault{"in", fmt.Errorf("in: %w", err)}
	}
	return nil
}

func (t Target) String() string {
	var parts []string
	add := func(format, value string) {
		if value != "" {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}
	add("%s", t.Role)
	add("%q", t.Words())
	add("test id %q", t.TestID)
	add("css %q", t.CSS)
	if t.Nth != 0 {
		add("(nth: %s)", t.Nth.String())
	}
	if t.In != nil {
		add("in %s", t.In.String())
	}
	return strings.Join(parts, " ")
}

// checkTargets checks those that are given.
func checkTargets(targets ...*Target) error {
	for _, t := range targets {
		if t != nil {
			if err := t.check(); err != nil {
				return err
			}
		}
	}
	return nil
}
