package expect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/drive"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// subject returns the search for what an expectation is about, if that is less than the page.
func (c Checker) subject(e spec.Expect) (s drive.Search, ok bool) {
	target := *cmp.Or(e.Field, e.Element, e.Table, &spec.Target{})
	target.In = cmp.Or(target.In, e.In)
	switch {
	case e.Field != nil:
		return c.Driver.SearchField(target), true
	case e.Table != nil:
		q := c.Driver.Query(target)
		q.Table = true
		s = c.Driver.SearchQuery(target, q)
		if target.Role == "" { // a role is a part of the name
			s.Name = "the table " + s.Name
		}
		return s, true
	}
	return c.Driver.Search(target), e.Element != nil || e.In != nil
}

func (c Checker) expectElements(ctx context.Context, s drive.Search, e spec.Expect) error {
	switch {
	case e.Texts != nil:
		return c.expectTexts(ctx, s, e)
	case e.Count != nil:
		return c.expectCount(ctx, s, *e.Count)
	case e.Visible != nil && !*e.Visible:
		return c.expectCount(ctx, s, spec.Count{Exactly: new(spec.Number(0))})
	}
	element, err := s.One(ctx)
	if err != nil {
		return err
	}
	if e.Rows != nil {
		return c.expectRows(element, s.Name, e)
	}
	if err := cmp.Or(c.expectValue(element, e), c.expectAttributes(element, e), c.expectStates(ctx, element, e)); err != nil {
		return err
	}
	// A select's options, or what a textarea began with, are not what it shows.
	if element.Field && element.Value != "" {
		return c.expectText(element.Value, "in "+s.Name, e)
	}
	return c.expectText(element.Text, "in "+s.Name, e)
}

func (c Checker) expectCount(ctx context.Context, s drive.Search, count spec.Count) error {
	found, err := s.Count(ctx)
	if err == nil && found == 0 {
		err = c.checkReadable()
	}
	if err != nil || count.Fits(found) {
		return err
	}
	return verdict.Errorf("%s fits %s", s.Name, progress.Count(found, "element")).Versus(count.String(), strconv.Itoa(found))
}

func (c Checker) expectTexts(ctx context.Context, s drive.Search, e spec.Expect) error {
	found, err := s.Look(ctx)
	if err == nil && len(found) == 0 {
		err = c.checkReadable()
	}
	if err != nil {
		return err
	}
	var texts []string
	for _, element := range found {
		texts = append(texts, words.Tidy(cmp.Or(element.Text, element.Value, element.Name)))
	}
	if len(texts) != len(e.Texts) {
		return verdict.Errorf("%s fits %s, not %d", s.Name, progress.Count(len(texts), "element"), len(e.Texts)).Versus(quoted(e.Texts), quoted(texts))
	}
	for i, wanted := range e.Texts {
		if !c.shows(texts[i], wanted, e) {
			return verdict.Errorf("number %d of %s says %q, not %q", i+1, s.Name, c.Page.Excerpt(texts[i]), wanted).Versus(quoted(e.Texts), quoted(texts))
		}
	}
	return nil
}

// shows reports whether a list's item or a table's cell has some text. Wanted empty, it must be empty.
func (c Checker) shows(text, wanted string, e spec.Expect) bool {
	if words.Fold(wanted) == "" {
		return words.Fold(text) == ""
	}
	return TextRule{Partial: e.Partial}.Finds(text, c.Scope.Reveal(wanted))
}

func quoted(texts []string) string {
	var all []string
	for _, text := range texts {
		all = append(all, strconv.Quote(text))
	}
	return cmp.Or(strings.Join(all, ", "), "none")
}

func (c Checker) expectValue(element browser.Element, e spec.Expect) error {
	if e.Value == nil && e.Values == nil {
		return nil
	}
	if !element.Field {
		return verdict.Errorf("%s holds no value", element).WithHint("for its words, write text")
	}
	if element.Checkable && e.Values == nil && element.Value == "" {
		return verdict.Errorf("%s holds no value", element).WithHint("write checked: true or checked: false")
	}
	if e.Values != nil && !c.sameChoices(element, e.Values) {
		return verdict.Errorf("%s holds other values", element).Versus(quoted(e.Values), quoted(element.Values))
	}
	if e.Value == nil || holdsValue(element, c.Scope.Reveal(*e.Value)) {
		return nil
	}
	if element.InputType == "password" {
		return verdict.Errorf("%s holds another password", element)
	}
	return verdict.Errorf("%s holds another value", element).Versus(strconv.Quote(*e.Value), strconv.Quote(c.Page.Shown(element.Value)))
}

// holdsValue compares what was typed exactly, and what was chosen as a person reads it.
func holdsValue(e browser.Element, value string) bool {
	if e.InputType == "password" {
		return e.Password() == value
	}
	return e.Value == value || (e.Tag == "select" || e.Dropdown || e.Role == "listbox") && words.Fold(e.Value) == words.Fold(value)
}

func (c Checker) sameChoices(element browser.Element, wanted []string) bool {
	held := element.Values
	if element.Tag != "select" && len(held) == 1 && len(wanted) > 1 { // a drawn dropdown may show its choices as one text
		held = strings.Split(held[0], ", ")
	}
	_, unmatched := assign(len(wanted), len(held), func(i, j int) bool { return words.Fold(c.Scope.Reveal(wanted[i])) == words.Fold(held[j]) })
	return unmatched < 0 && len(held) == len(wanted)
}

func (c Checker) expectAttributes(element browser.Element, e spec.Expect) error {
	for _, name := range slices.Sorted(maps.Keys(e.Attribute)) {
		wanted := e.Attribute[name]
		value, has := element.Attributes[name]
		if !has {
			value, has = element.Attributes[strings.ToLower(name)]
		}
		switch {
		case wanted == nil && has:
			return verdict.Errorf("%s has the attribute %s", element, name).Versus("no "+name, fmt.Sprintf("%s=%q", name, value))
		case wanted == nil:
		case !has:
			return verdict.Errorf("%s has no attribute %s", element, name).
				Versus(fmt.Sprintf("%s=%q", name, *wanted), cmp.Or(strings.Join(slices.Sorted(maps.Keys(element.Attributes)), ", "), "no attributes"))
		case !attributeFits(name, c.Scope.Reveal(*wanted), value):
			return verdict.Errorf("%s has another %s", element, name).Versus(strconv.Quote(*wanted), strconv.Quote(c.Page.Shown(value)))
		}
	}
	return nil
}

// attributeFits lets an element have more classes than are wanted. In any other value, * stands for anything.
func attributeFits(name, wanted, value string) bool {
	if classes := strings.Fields(wanted); strings.EqualFold(name, "class") && len(classes) > 0 {
		return !slices.ContainsFunc(classes, func(class string) bool { return !slices.Contains(strings.Fields(value), class) })
	}
	return words.GlobPath(strings.ReplaceAll(wanted, "*", "**"), value)
}

func (c Checker) expectStates(ctx context.Context, element browser.Element, e spec.Expect) error {
	switch target := cmp.Or(e.Field, e.Element); {
	case e.Checked != nil && !element.Checkable:
		return verdict.Errorf("%s cannot be checked", element).WithHint("name a checkbox, a radio button, a switch or a toggle button")
	case e.Checked != nil && element.Mixed:
		return verdict.Errorf("%s is partly checked", element).Versus(drive.State("checked", *e.Checked), "partly checked")
	case e.Enabled != nil && element.Enabled && !element.Control && !element.Field && target.Role+target.TestID+target.CSS == "":
		return verdict.Errorf("%s is plain text, which is neither enabled nor disabled", element).WithHint("name the control, with role if its words are not enough")
	}
	hasFocus := false
	if e.Focused != nil {
		focused, err := c.Page.Focused(ctx)
		if err != nil {
			return err
		}
		hasFocus = drive.SameElement(focused, element)
	}
	return cmp.Or(
		expectState(element, "checked", e.Checked, element.Checked),
		expectState(element, "enabled", e.Enabled, element.Enabled),
		expectState(element, "focused", e.Focused, hasFocus),
	)
}

func expectState(element browser.Element, word string, wanted *bool, is bool) error {
	if wanted == nil || *wanted == is {
		return nil
	}
	return verdict.Errorf("%s is %s", element, drive.State(word, is)).Versus(drive.State(word, *wanted), drive.State(word, is))
}
