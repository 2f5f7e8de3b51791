package drive

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// choose picks options by their labels, in a select or in a list that the page draws itself.
func (d Driver) choose(ctx context.Context, s Search, labels []string) error {
	offering := s
	offering.Look = func(ctx context.Context) ([]browser.Element, error) {
		found, err := s.Look(ctx)
		if len(found) == 1 && found[0].Tag == "select" && found[0].Enabled {
			return found, d.offers(found[0], labels)
		}
		return found, err
	}
	e, err := d.Await(ctx, offering)
	if err != nil {
		return err
	}
	for _, label := range labels {
		d.Page.AddInputs(page.Input{Text: label, Names: page.NamesOf(e.Target)})
	}
	switch {
	case e.Checkable && !e.Dropdown:
		return fmt.Errorf("%s has no options: use check", e)
	case e.Tag != "select":
		d.Until = browser.Settled // typing only narrows its list
		return (&dropdown{Driver: d, search: d.again(e, s), field: e}).choose(ctx, labels)
	case e.Role == "listbox":
		return d.chooseListed(ctx, e, labels)
	}
	return d.chooseNative(ctx, e, labels[0])
}

// indexOf returns the place of a label among some, or -1.
func (d Driver) indexOf(label string, among []string) int {
	label = d.Scope.Reveal(label)
	if i := slices.Index(among, label); i >= 0 {
		return i
	}
	return slices.IndexFunc(among, func(option string) bool { return words.Fold(option) == words.Fold(label) })
}

func (d Driver) offers(list browser.Element, labels []string) error {
	for _, label := range labels {
		if d.indexOf(label, list.Options) < 0 {
			return noOption(list, label, list.Options)
		}
	}
	if len(labels) > 1 && list.Role != "listbox" {
		return fmt.Errorf("%s takes one option, not %d", list, len(labels))
	}
	return nil
}

func noOption(list browser.Element, label string, options []string) error {
	failure := verdict.NoTargetf("%s has no option %q", list, label).Versus(label, strings.Join(options, ", "))
	if nearest := words.Nearest(label, options); nearest != "" {
		failure.Nearest = strconv.Quote(nearest)
	}
	return failure
}

// chooseNative picks an option of a select that drops down. Where one key cannot do that, it opens the list.
func (d Driver) chooseNative(ctx context.Context, e browser.Element, label string) error {
	index := d.indexOf(label, e.Options)
	if !slices.Contains(e.Options[index+1:], e.Options[index]) { // the list shows that a label is ambiguous
		picked, err := d.gesture(ctx, e, browser.Gesture{Kind: browser.PickOption, Option: index})
		if picked || err != nil {
			return err
		}
	}
	option := d.Search(spec.Target{Role: "option", Text: label}).Where(func(option browser.Element) bool {
		return (option.Popup || option.Tag == "option") && d.indexOf(label, []string{option.Name}) == 0
	})
	option.isOption = true
	if shown, err := option.inPopup().All(ctx); err != nil {
		return err
	} else if len(shown) == 0 {
		if err := d.Page.ClickOn(ctx, e); err != nil {
			return err
		}
	}
	return d.clickOn(ctx, option)
}

// chooseListed picks options of a select that shows them all, in place of those that were chosen.
func (d Driver) chooseListed(ctx context.Context, list browser.Element, labels []string) error {
	for i, label := range labels {
		target := spec.Target{Role: "option", Text: label}
		q := d.Query(target)
		q.In = &browser.Query{Handle: list.Handle}
		option, err := d.Await(ctx, d.SearchQuery(target, q))
		if err != nil {
			return err
		}
		pick := page.Click(*option.Point)
		if i > 0 {
			pick.Keys = []string{"Control"}
		}
		if err := d.Page.ActOn(ctx, option, pick); err != nil {
			return err
		}
	}
	return nil
}
