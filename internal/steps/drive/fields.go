package drive

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// maxSliderKeys bounds the presses that move a slider to its value.
const maxSliderKeys = 500

func (d Driver) fillAll(ctx context.Context, args spec.Fill, selects bool) error {
	for _, entry := range args.Entries() {
		var err error
		if s := d.SearchField(entry.Field); selects {
			err = d.choose(ctx, s, entry.Values)
		} else {
			err = d.Fill(ctx, s, entry.Values[0])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// IsToggle reports whether a click checks or clears an element.
func IsToggle(e browser.Element) bool {
	return e.InputType == "checkbox" || e.Role == "checkbox" || e.Role == "switch" || e.Role == "menuitemcheckbox"
}

// IsWidget reports whether a field is worked through a popup of the browser's.
func IsWidget(e browser.Element) bool {
	return e.Tag == "select" && e.Role == "combobox" || e.Tag == "input" && (e.InputType == "color" || segmented[e.InputType] != nil)
}

// Fill replaces what a field holds, in the way that its kind is worked.
func (d Driver) Fill(ctx context.Context, s Search, value string) error {
	e, err := d.Await(ctx, s)
	if err != nil {
		return err
	}
	if !e.Popup {
		d.Page.AddInputs(page.Input{Text: value, Names: page.NamesOf(e.Target)})
	}
	switch {
	case e.Tag == "select":
		return d.choose(ctx, s, []string{value})
	case IsToggle(e) || e.Role == "radio":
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
		return d.Page.Act(ctx, page.Click(*e.Point), page.Type(value), page.Press("Enter"))
	case segmented[e.InputType] != nil:
		return d.fillSegments(ctx, s, e, value)
	}
	return d.fillText(ctx, e, value)
}

func (d Driver) fillText(ctx context.Context, e browser.Element, value string) error {
	if err := d.Page.Act(ctx, page.Click(*e.Point)); err != nil {
		return err
	}
	err := d.Retry(ctx, func() (err error) {
		clicked := e
		if e, err = d.Page.Focused(ctx); err == nil && !e.Editable {
			e, err = clicked, verdict.Errorf("%s cannot be typed into", clicked)
		}
		return err
	})
	if err == nil && e.Value+e.Text != "" {
		err = d.Page.Act(ctx, page.Press("Control+a"))
		if err == nil && value == "" {
			err = d.Page.Act(ctx, page.Press("Delete"))
		}
	}
	if err != nil || value == "" {
		return err
	}
	return d.Page.Act(ctx, page.Type(value))
}

// segmented gives, for each input that is typed in parts, the layout of its value and the orders in which browsers want the parts.
var segmented = map[string][]string{
	"date":           {time.DateOnly, "01022006", "02012006", "2006\t0102"},
	"time":           {"15:04", "0304PM", "1504"},
	"datetime-local": {"2006-01-02T15:04", "01022006\t0304PM", "02012006\t1504", "2006\t01021504"},
	"month":          {"2006-01", "01\t2006", "2006\t01"},
	"week":           {"2006-W01"},
}

func keystrokes(kind, value string) ([]string, error) {
	if year, week, ok := strings.Cut(value, "-W"); kind == "week" && ok {
		return []string{week + year}, nil
	}
	layouts := segmented[kind]
	at, err := time.Parse(layouts[0], strings.Replace(value, " ", "T", 1))
	if err != nil {
		return nil, fmt.Errorf("%q is not a value for a %s field: write it like %s", value, kind, time.Date(2027, 1, 31, 14, 30, 0, 0, time.UTC).Format(layouts[0]))
	}
	var all []string
	for _, layout := range layouts[1:] {
		all = append(all, strings.TrimSuffix(at.Format(layout), "M")) // the A or P is enough
	}
	return all, nil
}

func (d Driver) fillSegments(ctx context.Context, s Search, e browser.Element, value string) error {
	const firstPart = 4 // pixels from the left edge, well away from the picker's button
	focus := page.Click(actions.Point{X: max(0, e.Box.Min.X) + firstPart, Y: e.Point.Y})
	if value == "" {
		return d.Page.Act(ctx, focus, page.Press("Backspace"))
	}
	orders, err := keystrokes(e.InputType, value)
	if err != nil {
		return err
	}
	value = strings.Replace(value, " ", "T", 1)
	for i, keys := range orders {
		batch := []actions.Action{focus}
		if i > 0 || e.Value != "" {
			batch = append(batch, slices.Repeat([]actions.Action{page.Press("ArrowLeft")}, 5)...)
		}
		if err := d.Page.Act(ctx, append(batch, page.Type(keys))...); err != nil {
			return err
		}
		// A field that is gone has taken its value.
		if e, err = s.One(ctx); err != nil || e.Value == value {
			return nil
		}
	}
	return verdict.Errorf("%s did not take the value", e).Versus(value, e.Value)
}

func (d Driver) slide(ctx context.Context, s Search, e browser.Element, value string) error {
	wanted, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return fmt.Errorf("%s is a slider, and %q is not a number", e, value)
	}
	next, seen := page.Click(*e.Point), map[string]bool{}
	for range maxSliderKeys {
		if err := d.Page.Act(ctx, next); err != nil {
			return err
		}
		if e, err = s.One(ctx); err != nil {
			return err
		}
		at, err := strconv.ParseFloat(e.Value, 64)
		if err == nil && at == wanted {
			return nil
		}
		if err != nil || seen[e.Value] {
			break
		}
		if seen[e.Value], next = true, page.Press("ArrowRight"); at > wanted {
			next = page.Press("ArrowLeft")
		}
	}
	return verdict.Errorf("%s does not stop at that value", e).Versus(value, e.Value)
}

func (d Driver) check(ctx context.Context, target spec.Target, checked bool) error {
	s := d.search(target, target.Role == "")
	e, err := d.Await(ctx, s)
	if err != nil {
		return err
	}
	d.Page.AddInputs(page.Input{Toggle: true, Names: page.NamesOf(e.Target)}, page.Input{Text: e.Sends, Names: page.NamesOf(e.Target)})
	return d.setChecked(ctx, s, e, checked)
}

func (d Driver) setChecked(ctx context.Context, s Search, e browser.Element, checked bool) error {
	if e.Checked == checked {
		return nil
	}
	if err := d.Page.Act(ctx, page.Click(*e.Point)); err != nil {
		return err
	}
	return d.Retry(ctx, func() error {
		// One that is gone, as a done item is from its list, has done its work.
		found, err := s.All(ctx)
		if len(found) == 1 && found[0].Checked != checked {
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
