package effect

// What a step changed on the page: values that appear and vanish.

import (
	"fmt"
	"hash/fnv"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// maxShown is the longest value that is looked for on the page, in bytes. A longer one is mostly cut short there.
const maxShown = 200

// removes is a goal that takes something away.
var removes = regexp.MustCompile(`(?i)\b(delete|remove|archive|discard)\b`)

// fingerprint sums up the data on the page as the step began and as its last action did.
func (r *run) fingerprint() string {
	sum := fnv.New32a()
	pages := r.readablePages()
	if len(pages) > 2 {
		pages = []browser.Snapshot{pages[0], pages[len(pages)-1]}
	}
	// A line counts once, since a model may look at a page on which a replay never acts.
	seen := map[string]bool{}
	add := func(text string) {
		if text = r.withoutChanging(text); !seen[text] {
			seen[text] = true
			fmt.Fprintln(sum, text)
		}
	}
	for _, page := range pages {
		for _, line := range page.Lines {
			if !line.Toast && (line.Row != browser.NoRow || hasDigit(line.Text)) {
				add(line.Text)
			}
		}
		for _, f := range page.Fields {
			if f.Edits == 0 && f.Value != "" && f.Type != "hidden" && f.Type != "select" {
				add(f.Value)
			}
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// withoutChanging puts a star for all that differs from run to run. Most lines are on the page at every action, so each is done once.
func (r *run) withoutChanging(line string) string {
	if text, known := r.steadied[line]; known {
		return text
	}
	text := line
	for _, value := range r.Changing {
		if !weak(value) {
			text = strings.ReplaceAll(text, value, "*")
		}
	}
	r.steadied[line] = steady(text)
	return r.steadied[line]
}

// readablePages returns the page before each action, but for those that a dialog of the browser's held.
func (r *run) readablePages() (pages []browser.Snapshot) {
	for _, m := range r.Moments {
		if m.Page.URL != "" {
			pages = append(pages, m.Page)
		}
	}
	return pages
}

func samePage(a, b browser.Snapshot) bool { return traffic.RouteOf(a.URL) == traffic.RouteOf(b.URL) }

// before returns the page that a value's count is compared with: as its row was pressed, or else as the step began.
func (r *run) before(value string) browser.Snapshot {
	for _, own := range r.rows {
		if !own.old && own.control == "" && own.is(value) && !r.isPicked(own) {
			return r.Moments[own.moment].Page
		}
	}
	pages := r.readablePages()
	if i := slices.IndexFunc(pages, func(page browser.Snapshot) bool { return samePage(page, r.End) }); i >= 0 {
		return pages[i]
	}
	return browser.Snapshot{}
}

// isPicked reports whether a row was picked from a list that the step opened, and is now shown elsewhere.
func (r *run) isPicked(own row) bool {
	first := r.Moments[0].Page
	return own.moment > 0 && samePage(first, r.End) && countShown(first, own.name) == 0 && countShown(r.End, own.name) > 0 &&
		len(r.End.Rows) < len(r.Moments[own.moment].Page.Rows)
}

// subjects lists the values whose coming and going is claimed: what was typed and chosen, and the names of the rows that were pressed.
func (r *run) subjects() (values []string) {
	for _, in := range r.inputs {
		isButton := in.label && !slices.ContainsFunc(r.rows, func(own row) bool { return own.name == in.Text && (own.control == "" || own.control == "option") })
		isPart := slices.ContainsFunc(r.inputs, func(other Input) bool {
			return !in.label && !other.old && !other.mixed && len(other.Text) > len(in.Text) && strings.HasPrefix(other.Text, in.Text)
		})
		known := slices.ContainsFunc(values, func(value string) bool { return words.Fold(value) == words.Fold(in.Text) })
		if !in.old && !in.mixed && in.Text != "" && len(in.Text) <= maxShown && !isButton && !isPart && !known {
			values = append(values, in.Text)
		}
	}
	return values
}

func (r *run) recordPage(c Claims) (claims []PageClaim) {
	if len(r.readablePages()) == 0 || r.End.URL == "" || r.End.Cut {
		return nil
	}
	writes := slices.ContainsFunc(c.Writes, func(w Write) bool { return !w.Optional && !w.Repeats })
	deletes := removes.MatchString(r.Goal) || slices.ContainsFunc(c.Writes, func(w Write) bool { return w.Method == http.MethodDelete })
	subjects := r.subjects()
	for _, value := range subjects {
		claims = append(claims, r.recordValue(value, subjects, writes, writes && deletes)...)
	}
	return slices.Concat(claims, r.recordNumbers(writes), []PageClaim{{No: noError}, {No: noInvalidField}})
}

func (r *run) recordValue(value string, subjects []string, writes, deletes bool) []PageClaim {
	base := r.before(value)
	before, after := linesWith(base, value), linesWith(r.End, value)
	stayed := samePage(base, r.End)
	if !weak(value) && r.isNameOfRow(value) && len(after) < len(before) && (stayed || deletes && len(after) == 0) {
		return []PageClaim{{Hides: value, Once: stayed && writes && rowsLost(base, r.End, before) == 1}}
	}
	if len(after) == 0 || stayed && len(after) <= len(before) {
		return r.recordMove(value, before, after)
	}
	claim := PageClaim{Shows: value, SameData: weak(value)}
	if stayed && len(before) > 0 && (writes || r.isNameOfRow(value)) {
		claim.Times = len(before) + 1
	}
	claim.Once = stayed && writes && !weak(value) && newRows(before, after) == 1
	claim.NewRow = claim.Once && !r.isNameOfRow(value) && len(r.End.Rows) > len(base.Rows) && rowsLost(base, r.End, after) == 0
	for _, name := range subjects {
		shares, _ := sharesRow(r.End, name, value)
		shared, _ := sharesRow(base, name, value)
		// Of two values in one row, the row goes by the name that was pressed or else by the longer.
		names := r.isNameOfRow(name) || len(name) > len(value) && !r.isNameOfRow(value)
		if name != value && !weak(name) && names && shares && (!shared || !stayed) {
			return []PageClaim{{Shows: value, In: name, Once: claim.Once}}
		}
	}
	return []PageClaim{claim}
}

// recordMove claims a value that is shown no more often than before: under another heading, or in a notice.
func (r *run) recordMove(value string, before, after []browser.TextLine) (claims []PageClaim) {
	if weak(value) {
		return nil
	}
	moves := gains(before, after, bySection)
	came := slices.IndexFunc(after, func(line browser.TextLine) bool { return moves[bySection(line)] > 0 })
	left := slices.IndexFunc(before, func(line browser.TextLine) bool { return moves[bySection(line)] < 0 })
	if came >= 0 && left >= 0 && bySection(after[came]) != "" && bySection(before[left]) != "" && r.hasSection(before[left].Section) {
		heading := func(line browser.TextLine) string {
			return strings.Trim(digits.ReplaceAllString(line.Section, ""), " ()")
		}
		return []PageClaim{{Shows: value, Under: heading(after[came])}, {Hides: value, Under: heading(before[left])}}
	}
	for _, line := range slices.Concat(r.Sooner.Lines, r.End.Lines) {
		if start, end, found := strings.Cut(line.Text, value); found && isNotice(line) && twoLetters.MatchString(start+end) {
			return []PageClaim{{Shows: value, Notice: digits.ReplaceAllString(start, "*") + "*" + digits.ReplaceAllString(end, "*")}}
		}
	}
	return nil
}

func (r *run) hasSection(heading string) bool {
	return slices.ContainsFunc(r.End.Lines, func(line browser.TextLine) bool {
		return sectionOf(line.Text) == sectionOf(heading) || bySection(line) == sectionOf(heading)
	})
}
