package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// A Target names an element.
type Target struct {
	Text    string `yaml:"text,short" doc:"Its words on the screen: a name, label, placeholder or text."`
	Role    string `yaml:"role" doc:"Its ARIA role, such as button, link or checkbox."`
	In      string `yaml:"in" doc:"Some text of the row, card or dialog that holds it."`
	TestID  string `yaml:"test_id" doc:"Its data-testid, data-test, data-cy or data-qa."`
	CSS     string `yaml:"css" doc:"A CSS selector, applied in every frame and shadow root."`
	Partial *bool  `yaml:"partial" doc:"Whether an element, or a row, that has more words than these counts."`
}

var roles = strings.Fields(`alert alertdialog application article banner button cell checkbox columnheader combobox complementary
	contentinfo definition dialog document feed figure form grid gridcell group heading img link list listbox listitem log main
	marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation note option progressbar radio radiogroup
	region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status switch tab table tablist tabpanel
	term textbox timer toolbar tooltip tree treegrid treeitem`)

func (t Target) check() error {
	if t.Role != "" && !slices.Contains(roles, strings.ToLower(t.Role)) {
		return fault{"role", fmt.Errorf("unknown role %.60q: %s", t.Role, yamlfile.Hint(t.Role, roles))}
	}
	if strings.TrimSpace(t.Text+t.Role+t.TestID+t.CSS) == "" {
		return errors.New("name the element: give its text, role, test_id or css")
	}
	return nil
}

func (t Target) String() string {
	var parts []string
	for _, part := range [][2]string{{"%s", t.Role}, {"%q", t.Text}, {"test id %q", t.TestID}, {"css %q", t.CSS}, {"in %q", t.In}} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf(part[0], part[1]))
		}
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
