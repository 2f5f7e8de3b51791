package play

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// maxSliderKeys bounds the presses that move a slider to its value.
const maxSliderKeys = 500

func (t *turn) fillAll(ctx context.Context, args spec.Fill) error {
	for _, entry := range args.Entries() {
		var err error
		if s := t.search(entry.Field, true); t.step.Verb == "select" {
			err = t.choose(ctx, s, entry.Values)
		} else {
			err = t.fill(ctx, s, entry.Values[0])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isToggle(e browser.Element) bool {
	return e.InputType == "checkbox" || e.Role == "checkbox" || e.Role == "switch" || e.Role == "menuitemcheckbox"
}

// isWidget reports whether a field is worked through a popup of the browser's.
func isWidget(e browser.Element) bool {
	return e.Tag == "select" && e.Role == "combobox" || e.Tag == "input" && (e.InputType == "color" || segmented[e.InputType] != nil)
}

// fill replaces what a field holds, in the way that its kind is worked.
func (t *turn) fill(ctx context.Context, s search, value string) error {
	e, err := t.await(ctx, s)
	if err != nil {
		return err
	}
	if !e.Popup {
		t.note(effect.Input{Text: value, Names: recording.NamesOf(e.Target)})
	}
	switch {
	case e.Tag == "select":
		return t.choose(ctx, s, []string{value})
	case isToggle(e) || e.Role == "radio":
		checked, err := yamlfile.ParseBool(value)
		if err != nil {
			return fmt.Errorf("%s is checked or not: %w", e, err)
		}
		return t.setChecked(ctx, s, e, checked)
	case e.InputType == "file":
		return fmt.Errorf("%s takes a file: use upload", e)
	case e.Role == "slider":
		return t.slide(ctx, s, e, value)
	case e.InputType == "color":
		return t.act(ctx, click(*e.Point), typing(value), press("Enter"))
	case segmented[e.InputType] != nil:
		return t.fillSegments(ctx, s, e, value)
	}
	return t.fillText(ctx, e, value)
}

func (t *turn) fillText(ctx context.Context, e browser.Element, value string) error {
	if err := t.act(ctx, click(*e.Point)); err != nil {
		return err
	}
	err := t.retry(ctx, func() (err error) {
		clicked := e
		if e, err = t.focused(ctx); err == nil && !e.Editable {
			e, err = clicked, missf("%s cannot be typed into", clicked)
		}
		return err
	})
	if err == nil && e.Value+e.Text != "" {
		err = t.act(ctx, press("Control+a"))
		if err == nil && value == "" {
			err = t.act(ctx, press("Delete"))
		}
	}
	if err != nil || value == "" {
		return err
	}
	return t.act(ctx, typing(value))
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

func (t *turn) fillSegments(ctx context.Context, s search, e browser.Element, value string) error {
	const firstPart = 4 // pixels from the left edge, well away from the picker's button
	focus := click(actions.Point{X: max(0, e.Box.Min.X) + firstPart, Y: e.Point.Y})
	if value == "" {
		return t.act(ctx, focus, press("Backspace"))
	}
	orders, err := keystrokes(e.InputType, value)
	if err != nil {
		return err
	}
	value = strings.Replace(value, " ", "T", 1)
	for i, keys := range orders {
		batch := []actions.Action{focus}
		if i > 0 || e.Value != "" {
			batch = append(batch, slices.Repeat([]actions.Action{press("ArrowLeft")}, 5)...)
		}
		if err := t.act(ctx, append(batch, typing(keys))...); err != nil {
			return err
		}
		// A field that is gone has taken its value.
		if e, err = s.one(ctx); err != nil || e.Value == value {
			return nil
		}
	}
	return missf("%s did not take the value", e).versus(value, e.Value)
}

func (t *turn) slide(ctx context.Context, s search, e browser.Element, value string) error {
	wanted, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return fmt.Errorf("%s is a slider, and %q is not a number", e, value)
	}
	next, seen := click(*e.Point), map[string]bool{}
	for range maxSliderKeys {
		if err := t.act(ctx, next); err != nil {
			return err
		}
		if e, err = s.one(ctx); err != nil {
			return err
		}
		at, err := strconv.ParseFloat(e.Value, 64)
		if err == nil && at == wanted {
			return nil
		}
		if err != nil || seen[e.Value] {
			break
		}
		if seen[e.Value], next = true, press("ArrowRight"); at > wanted {
			next = press("ArrowLeft")
		}
	}
	return missf("%s does not stop at that value", e).versus(value, e.Value)
}

// choose picks options by their labels, in a select or in a list that the page draws itself.
func (t *turn) choose(ctx context.Context, s search, labels []string) error {
	look := s.look
	s.look = func(ctx context.Context) ([]browser.Element, error) {
		found, err := look(ctx)
		if len(found) == 1 && found[0].Tag == "select" {
			return found, t.offers(found[0], labels)
		}
		return found, err
	}
	e, err := t.await(ctx, s)
	if err != nil {
		return err
	}
	for i, label := range labels {
		t.note(effect.Input{Text: label, Names: recording.NamesOf(e.Target)})
		if e.Role != "listbox" && i == 0 {
			if err := t.act(ctx, click(*e.Point)); err != nil {
				return err
			}
		}
		option, err := t.await(ctx, t.optionOf(e, label))
		if err != nil {
			return err
		}
		pick := click(*option.Point)
		if i > 0 && e.Tag == "select" {
			pick.Keys = []string{"Control"}
		}
		if err := t.act(ctx, pick); err != nil {
			return err
		}
	}
	return nil
}

func (t *turn) offers(list browser.Element, labels []string) error {
	for _, label := range labels {
		if !slices.ContainsFunc(list.Options, func(option string) bool { return words.Fold(option) == words.Fold(t.scope.Reveal(label)) }) {
			m := lostf("%s has no option %q", list, label).versus(label, strings.Join(list.Options, ", "))
			if nearest := words.Nearest(label, list.Options); nearest != "" {
				m.Nearest = strconv.Quote(nearest)
			}
			return m
		}
	}
	if len(labels) > 1 && list.Role != "listbox" {
		return fmt.Errorf("%s takes one option, not %d", list, len(labels))
	}
	return nil
}

func (t *turn) optionOf(list browser.Element, label string) search {
	s := t.search(spec.Target{Role: "option", Text: label}, false)
	if list.Tag != "select" {
		return s
	}
	return s.where(func(e browser.Element) bool {
		inside := e.Box.Min.X >= list.Box.Min.X && e.Box.Max.X <= list.Box.Max.X
		return words.Fold(e.Name) == words.Fold(t.scope.Reveal(label)) && (e.Popup || list.Role == "listbox" && inside)
	})
}

func (t *turn) check(ctx context.Context, target spec.Target, checked bool) error {
	s := t.search(target, target.Role == "")
	e, err := t.await(ctx, s)
	if err != nil {
		return err
	}
	t.note(effect.Input{Toggle: true, Names: recording.NamesOf(e.Target)}, effect.Input{Text: e.Sends, Names: recording.NamesOf(e.Target)})
	return t.setChecked(ctx, s, e, checked)
}

func (t *turn) setChecked(ctx context.Context, s search, e browser.Element, checked bool) error {
	if e.Checked == checked {
		return nil
	}
	if err := t.act(ctx, click(*e.Point)); err != nil {
		return err
	}
	return t.retry(ctx, func() error {
		// One that is gone, as a done item is from its list, has done its work.
		found, err := s.all(ctx)
		if len(found) == 1 && found[0].Checked != checked {
			return missf("%s did not change when it was clicked", e).versus(state("checked", checked), state("checked", !checked))
		}
		return err
	})
}

func state(word string, is bool) string {
	if is {
		return word
	}
	return "not " + word
}
