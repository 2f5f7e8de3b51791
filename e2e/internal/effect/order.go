package effect

// The order of a list that a step sorts or filters.

import (
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// maxListed bounds the rows whose order is claimed.
const maxListed = 12

// lists returns the titles of each list's rows, in their order, and the lists in theirs.
func (d stateDiff) lists(page browser.Snapshot) (titles map[string][]string, order []string) {
	titles = map[string][]string{}
	for _, view := range rowViews(page) {
		line := view.title()
		title, list := strings.Join(strings.Fields(digits.ReplaceAllString(d.step.withoutChanging(line.Text), "*")), " "), tagsOf(line)
		if line.Row != view.index || line.Text == "" || d.step.Redact(line.Text) != line.Text {
			continue
		}
		if titles[list] == nil {
			order = append(order, list)
		}
		titles[list] = append(titles[list], title)
	}
	return titles, order
}

// recordOrder claims what is left of a list that has been sorted or filtered, or in which a row has moved.
func (d stateDiff) recordOrder() []PageClaim {
	first := d.step.readablePages()[0]
	before, _ := d.lists(first)
	after, order := d.lists(d.step.End)
	for _, list := range order {
		was, now := before[list], after[list]
		isNew := func(title string) bool { return !slices.Contains(was, title) }
		gone := slices.DeleteFunc(slices.Clone(was), func(title string) bool { return slices.Contains(now, title) })
		onlyPressed := len(gone) > 0 && len(gone) <= len(d.pressedRows()) // that is a claim of its own
		// A page that is loaded again after a write is laid out anew, and a bar may then have room for fewer of its items.
		isCutShort := len(now) < len(was) && slices.Equal(was[:len(now)], now) && d.step.postedForm()
		if samePage(first, d.step.End) && !isCutShort && len(now) <= len(was) && !slices.Equal(was, now) && !slices.ContainsFunc(now, isNew) && !onlyPressed {
			return []PageClaim{{Lists: now[:min(len(now), maxListed)], SameData: true}}
		}
	}
	return nil
}

// postedForm reports whether the step has loaded a page by a write.
func (st *step) postedForm() bool {
	return slices.ContainsFunc(st.Calls, func(c traffic.Call) bool {
		return c.Type == "Document" && c.Kind == traffic.Write && !c.Started.Before(st.began)
	})
}

// checkOrder leaves out the rows that were not there before, since they are not the step's doing.
func (d stateDiff) checkOrder(p PageClaim) (seen string) {
	pages := d.step.readablePages()
	if len(pages) == 0 {
		return ""
	}
	same := func(a, b string) bool { return words.Squash(a) == words.Squash(b) }
	before, _ := d.lists(pages[0])
	after, order := d.lists(d.step.End)
	for _, list := range order {
		now := slices.DeleteFunc(after[list], func(title string) bool { return !slices.Contains(before[list], title) })
		now = now[:min(len(now), maxListed)]
		if slices.EqualFunc(now, p.Lists, same) {
			return ""
		}
		if slices.ContainsFunc(before[list], func(title string) bool { return same(title, p.Lists[0]) }) {
			seen = "the list has " + d.step.quote(strings.Join(now, ", "))
		}
	}
	if seen == "" && countShown(d.step.End, strings.Trim(p.Lists[0], "* ")) == 0 && !strings.Contains(p.Lists[0], "*") {
		return d.step.quote(p.Lists[0]) + " is not on the page"
	}
	return seen
}
