package drive

import (
	"context"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

// IsToggle reports whether a click checks or clears an element.
func IsToggle(e browser.Element) bool {
	return e.InputType == "checkbox" || e.Role == "checkbox" || e.Role == "switch" || e.Role == "menuitemcheckbox"
}

func isRadio(e browser.Element) bool {
	return e.InputType == "radio" || e.Role == "radio" || e.Role == "menuitemradio"
}

func (d Driver) check(ctx context.Context, target spec.Target, checked bool) error {
	s := d.search(target, target.Role == "")
	e, err := d.Await(ctx, s)
	if err != nil {
		return err
	}
	names := page.NamesOf(e.Target)
	d.Page.AddInputs(page.Input{Toggle: true, Names: names}, page.Input{Text: e.Sends, Names: names})
	return d.setChecked(ctx, s, e, checked)
}

func (d Driver) setChecked(ctx context.Context, s Search, e browser.Element, checked bool) error {
	switch {
	case !e.Checkable:
		return verdict.Errorf("%s cannot be checked", e).WithHint("use click for a button, and fill or select for a field")
	case e.Checked == checked && !e.Mixed:
		return nil
	case isRadio(e) && !checked:
		return verdict.Errorf("%s is a radio button, which no click clears", e).WithHint("check another of its group")
	}
	if err := d.Page.ClickOn(ctx, e); err != nil {
		return err
	}
	s = d.again(e, s)
	if e.Mixed { // the first click goes to one state, and the second to the other
		now, err := d.Await(ctx, s)
		if err != nil {
			return err
		}
		if !now.Mixed {
			return d.setChecked(ctx, s, now, checked)
		}
	}
	return d.Retry(ctx, func() error {
		// One that is gone, as a done item is from its list, has done its work. Another may have moved into its place.
		found, err := s.All(ctx)
		if len(found) == 1 && found[0].Name == e.Name && (found[0].Checked != checked || found[0].Mixed) {
			return verdict.Errorf("%s did not change when it was clicked", e).Versus(State("checked", checked), State("checked", !checked))
		}
		return err
	})
}

// State spells a state such as "checked", or its opposite.
func State(word string, is bool) string {
	if is {
		return word
	}
	return "not " + word
}
