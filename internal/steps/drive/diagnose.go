package drive

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

var looksLikeSelector = regexp.MustCompile(`^([#.][a-zA-Z]|[a-z]*\[.+=.+\])`)

// speck is the height of a one-pixel element, whose box is rounded outwards.
const speck = 2

// whyAbsent loosens a query that finds nothing, one way after another, and says which part of it is at fault.
func (d Driver) whyAbsent(ctx context.Context, target spec.Target, q browser.Query) string {
	first := func(q browser.Query) (browser.Element, bool) {
		found, _ := d.Page.Find(ctx, q) // without an answer there is just no hint
		if len(found) == 0 || found[0].Partial {
			return browser.Element{}, false
		}
		return found[0], true
	}
	if q.In != nil && q.Text+q.Role+q.TestID+q.CSS != "" {
		rows, _ := d.Page.Find(ctx, browser.Query{In: q.In})
		if len(rows) == 0 {
			return fmt.Sprintf("no row, card or dialog is named %s", target.In)
		}
		row := rows[0]
		if row.Partial {
			return fmt.Sprintf("in: %s is only a part of %q: write it in full, or add partial: true", target.In, d.Page.Excerpt(row.Text))
		}
		anywhere := q
		anywhere.In = nil
		if _, found := first(anywhere); found {
			return fmt.Sprintf("there is one elsewhere on the page, but in: keeps to the part that reads %q", d.Page.Excerpt(row.Text))
		}
	}
	if q.Text != "" && (q.Role != "" || q.Field) {
		if e, found := first(browser.Query{Text: q.Text, In: q.In}); found && e.Role != "" {
			return fmt.Sprintf("those words are on a %s", e.Role)
		} else if found && q.Field {
			return "those words are on the page, but label no field: name it with into: and its role, test_id or css"
		} else if found {
			return "those words are on an element that has no role: leave role out"
		}
	}
	if looksLikeSelector.MatchString(q.Text) {
		return fmt.Sprintf("if that is a selector, write {css: %q}", target.Words())
	}
	q.Hidden = true
	if e, found := first(q); found && q.Text+q.Role+q.TestID+q.CSS != "" {
		if e.Tag == "textarea" && !e.Box.Empty() && e.Box.Dy() <= speck {
			return "it is a field too small to see, as in a code editor: click the editor, and use type"
		}
		return "it is in the page but hidden: open the menu, tab or panel that holds it in an earlier step"
	}
	if q.In != nil {
		return d.controlsIn(ctx, target, q.In)
	}
	return ""
}

// controls are what a step can name in a row.
const controls = "a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox], [role=switch], [role=menuitem]"

// controlsIn lists what a row offers, since the words of an icon cannot be guessed.
func (d Driver) controlsIn(ctx context.Context, target spec.Target, row *browser.Query) string {
	found, _ := d.Page.Find(ctx, browser.Query{CSS: controls, In: row}) // without an answer there is just no hint
	if len(found) == 0 {
		return ""
	}
	var names []string
	for _, e := range found[:min(len(found), maxCandidates)] {
		names = append(names, e.String())
	}
	if more := len(found) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("in: %s holds %s", target.In, strings.Join(names, ", "))
}
