package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

const maxCandidates = 10

// aim brings the one element that a query means into view, and returns where to press it. It never guesses between several.
func aim(ctx context.Context, window *browser.Window, query browser.Query) (actions.Point, error) {
	if strings.TrimSpace(query.Text) == "" {
		return actions.Point{}, errors.New("text is empty: give the words that the element shows")
	}
	found, err := window.Find(ctx, query)
	if err != nil {
		return actions.Point{}, err
	}
	found = slices.DeleteFunc(found, func(e browser.Element) bool { return query.Field && !e.Editable })
	switch {
	case len(found) == 0 && query.Field:
		return actions.Point{}, fmt.Errorf("no visible text field is labelled %q: outline lists what is there", query.Text)
	case len(found) == 0:
		return actions.Point{}, fmt.Errorf("nothing visible says %q: outline lists what is there", query.Text)
	case len(found) > 1:
		return actions.Point{}, fmt.Errorf("%d elements say %q, so nothing was done; narrow it down with role or in:%s", len(found), query.Text, candidates(found))
	}
	element, err := window.Reach(ctx, found[0])
	switch {
	case err != nil:
		return actions.Point{}, err
	case !element.Enabled:
		return actions.Point{}, fmt.Errorf("%q is disabled", query.Text)
	case element.CoveredBy != "":
		return actions.Point{}, fmt.Errorf("%q is covered by %s", query.Text, element.CoveredBy)
	case element.Point == nil:
		return actions.Point{}, fmt.Errorf("%q cannot be scrolled into view", query.Text)
	}
	return *element.Point, nil
}

func candidates(found []browser.Element) string {
	var list strings.Builder
	for _, e := range found[:min(len(found), maxCandidates)] {
		fmt.Fprintf(&list, "\n- %s", e)
	}
	return list.String()
}
