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
	look := s.Look
	s.Look = func(ctx context.Context) ([]browser.Element, error) {
		found, err := look(ctx)
		if len(found) == 1 && found[0].Tag == "select" {
			return found, d.offers(found[0], labels)
		}
		return found, err
	}
	e, err := d.Await(ctx, s)
	if err != nil {
		return err
	}
	for i, label := range labels {
		d.Page.AddInputs(page.Input{Text: label, Names: page.NamesOf(e.Target)})
		if e.Role != "listbox" && i == 0 {
			if err := d.Page.Act(ctx, page.Click(*e.Point)); err != nil {
				return err
			}
		}
		option, err := d.Await(ctx, d.optionOf(e, label))
		if err != nil {
			return err
		}
		pick := page.Click(*option.Point)
		if i > 0 && e.Tag == "select" {
			pick.Keys = []string{"Control"}
		}
		if err := d.Page.Act(ctx, pick); err != nil {
			return err
		}
	}
	return nil
}

func (d Driver) offers(list browser.Element, labels []string) error {
	for _, label := range labels {
		if !slices.ContainsFunc(list.Options, func(option string) bool { return words.Fold(option) == words.Fold(d.Scope.Reveal(label)) }) {
			m := verdict.NoTargetf("%s has no option %q", list, label).Versus(label, strings.Join(list.Options, ", "))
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

func (d Driver) optionOf(list browser.Element, label string) Search {
	s := d.Search(spec.Target{Role: "option", Text: label})
	if list.Tag != "select" {
		return s
	}
	return s.Where(func(e browser.Element) bool {
		inside := e.Box.Min.X >= list.Box.Min.X && e.Box.Max.X <= list.Box.Max.X
		return words.Fold(e.Name) == words.Fold(d.Scope.Reveal(label)) && (e.Popup || list.Role == "listbox" && inside)
	})
}
