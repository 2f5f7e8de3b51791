package drive

import (
	"context"
	"errors"
	"fmt"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

func (d Driver) fillAll(ctx context.Context, args spec.Fill, selects bool) error {
	entries := args.Entries()
	for i, entry := range entries {
		d.Until = browser.Settled
		if i == len(entries)-1 {
			d.Until = browser.BeforeLook
		}
		s := d.SearchField(entry.Field)
		err := d.UntilPressed(func() error {
			if selects {
				return d.choose(ctx, s, entry.Values)
			}
			return d.Fill(ctx, d.orCell(s, entry.Field), entry.Values[0])
		})
		if failure, ok := errors.AsType[*verdict.Error](err); ok && i > 0 {
			failure.Present = true // half a form has been filled, so an optional step is not skipped
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isCell(e browser.Element) bool { return e.Role == "cell" || e.Role == "gridcell" }

// orCell lets a search for a row's field find the cell under that heading, which a grid turns into a field when it is used.
func (d Driver) orCell(s Search, target spec.Target) Search {
	if target.In == nil {
		return s
	}
	field, cell := s.Look, d.Search(target).Where(isCell)
	s.Look = func(ctx context.Context) ([]browser.Element, error) {
		found, err := field(ctx)
		if len(found) > 0 || err != nil {
			return found, err
		}
		return cell.All(ctx)
	}
	return s
}

// IsWidget reports whether a field is worked through a popup of the browser's.
func IsWidget(e browser.Element) bool {
	return e.Tag == "select" && e.Role == "combobox" || e.Tag == "input" && (e.InputType == "color" || isSegmented(e))
}

// Choose picks an option by its label, in a select or in a list that the page draws itself.
func (d Driver) Choose(ctx context.Context, s Search, label string) error {
	return d.choose(ctx, s, []string{label})
}

// Fill replaces what a field holds, in the way that its kind is worked.
func (d Driver) Fill(ctx context.Context, s Search, value string) error {
	e, err := d.Await(ctx, s)
	if err != nil {
		return err
	}
	if e.Tag == "select" || (e.Dropdown || e.Role == "listbox") && !e.Editable && value != "" {
		return d.Choose(ctx, s, value)
	}
	if !e.Popup {
		d.Page.AddInputs(page.Input{Text: value, Names: page.NamesOf(e.Target)})
	}
	switch {
	case e.Checkable && e.Field:
		checked, err := yamlfile.ParseBool(value)
		if err != nil {
			return fmt.Errorf("%s is checked or not: %w", e, err)
		}
		return d.setChecked(ctx, s, e, checked)
	case e.InputType == "file":
		return fmt.Errorf("%s takes a file: use upload", e)
	case e.Role == "slider":
		return d.slide(ctx, s, e, value)
	case e.InputType == "color":
		if err := d.Page.ClickOn(ctx, e); err != nil {
			return err
		}
		return d.Page.Act(ctx, page.Type(value), page.Press("Enter"))
	case isSegmented(e):
		return d.fillSegments(ctx, s, e, value)
	}
	return d.fillText(ctx, e, value)
}

// takesTyping reports whether a click on a field has put the focus where text can go: in the field, or in something
// that it opened. A focus that has stayed in another field is not that.
func takesTyping(clicked, focused browser.Element) bool {
	moved := focused.Handle != clicked.Focus
	return focused.Editable && (moved || focused.Handle == clicked.Handle || focused.Box.Overlaps(clicked.Box))
}

func (d Driver) fillText(ctx context.Context, e browser.Element, value string) error {
	click := d.Page.ClickOn
	if e.Editable && value != "" {
		click = d.Page.ClickToType
	}
	if err := click(ctx, e); err != nil {
		return err
	}
	if isCell(e) {
		focused, err := d.Page.Focused(ctx)
		if err == nil && !takesTyping(e, focused) {
			err = d.Page.Act(ctx, actions.Action{Kind: actions.DoubleClick, At: e.Point})
		}
		if err != nil {
			return err
		}
	}
	var focused browser.Element
	err := d.Retry(ctx, func() (err error) {
		focused, err = d.Page.Focused(ctx)
		if err != nil || takesTyping(e, focused) {
			return err
		}
		failure := verdict.Errorf("%s cannot be typed into", e)
		if _, readOnly := e.Attributes["readonly"]; readOnly {
			return failure.WithHint("it is read-only: if a click opens a picker, click the field and then the choice")
		}
		return failure
	})
	if err != nil {
		return err
	}
	return d.replaceText(ctx, focused, value)
}

// replaceText types over what the focused field holds.
func (d Driver) replaceText(ctx context.Context, focused browser.Element, text string) error {
	if focused.Typed {
		if err := d.Page.ActUntil(ctx, page.Press("Control+a"), browser.BeforeKeys); err != nil {
			return err
		}
	}
	switch {
	case text != "":
		return d.Page.ActUntil(ctx, page.Type(text), d.Until)
	case focused.Typed:
		return d.Page.Act(ctx, page.Press("Delete"))
	}
	return nil
}
