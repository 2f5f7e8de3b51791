package effect

import (
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A step is a sample with what was done in it: what was typed, chosen and pressed, on which page and when.
type step struct {
	Sample
	// began is when the first action did. What the page sent before that is none of the step's doing.
	began    time.Time
	inputs   []Input
	rows     []row
	prints   *fingerprinter
	steadied map[string]string
}

func newStep(s Sample) *step {
	if len(s.Moments) == 0 {
		s.Moments = []Moment{{Time: s.Began}}
	}
	if s.Redact == nil {
		s.Redact = func(text string) string { return text }
	}
	st := &step{Sample: s, began: s.Moments[0].Time, steadied: map[string]string{}}
	st.rows = st.findRows()
	st.inputs = st.findInputs()
	st.prints = newFingerprinter(st)
	return st
}

// pages returns the page before each action, and at the end.
func (st *step) pages() []browser.Snapshot {
	var pages []browser.Snapshot
	for _, m := range st.Moments {
		pages = append(pages, m.Page)
	}
	return append(pages, st.End)
}

// readablePages returns the page before each action, but for those that a dialog of the browser's held.
func (st *step) readablePages() (pages []browser.Snapshot) {
	for _, m := range st.Moments {
		if m.Page.URL != "" {
			pages = append(pages, m.Page)
		}
	}
	return pages
}

// pagesOfLastView returns the readable pages, less those before the step brought up the rows that it ends on, as by a tab or a search.
// The numbers in the same places were those of other things.
func (st *step) pagesOfLastView() []browser.Snapshot {
	pages := st.readablePages()
	i := slices.IndexFunc(st.rows, func(own row) bool {
		return !own.old && own.control == "" && len(inRows(linesWith(st.End, own.name))) > 0
	})
	if i < 0 || len(pages) == 0 || !samePage(pages[0], st.End) {
		return pages
	}
	name := st.rows[i].name
	first := slices.IndexFunc(pages, func(page browser.Snapshot) bool { return countShown(page, name) > 0 })
	if first <= 0 || !samePage(pages[first], st.End) {
		return pages
	}
	place := tagsOf(linesWith(pages[first], name)[0])
	replaced := slices.ContainsFunc(pages[0].Lines, func(line browser.TextLine) bool {
		return tagsOf(line) == place && countLines(pages[first], line.Text) == 0
	})
	if replaced {
		return pages[first:]
	}
	return pages
}

// momentOf returns the index of the last action that began before a call, which is the one that caused it.
func (st *step) momentOf(s *sent) int {
	after := slices.IndexFunc(st.Moments, func(m Moment) bool { return m.Time.After(s.Started) })
	if after < 0 {
		after = len(st.Moments)
	}
	return max(0, after-1)
}

// byTyping reports whether a call was sent while a field was being edited, as drafts and suggestions are.
func (st *step) byTyping(s *sent) bool { return st.Moments[st.momentOf(s)].Edits }

// byTimer reports whether a timer or typing sent a call, so that how often it is sent depends on how fast the step is done.
func (st *step) byTimer(s *sent) bool { return s.Deferred || s.Idle || st.byTyping(s) }

// ticks reports whether a clock has sent a call's route at another time too.
func (st *step) ticks(s *sent) bool {
	return slices.ContainsFunc(st.Calls, func(other traffic.Call) bool {
		return other.Background && other.SameRoute(s.Call) && !other.Started.Equal(s.Started)
	})
}

// pageAt returns the page as it last could be read before a call.
func (st *step) pageAt(s *sent) browser.Snapshot {
	for i := st.momentOf(s); i >= 0; i-- {
		if page := st.Moments[i].Page; page.URL != "" {
			return page
		}
	}
	return browser.Snapshot{}
}

// writingMoments returns the actions that sent the app a write at once, by their index, or for want of any those that stored something.
func (st *step) writingMoments() (moments []int) {
	var storing []int
	for _, c := range st.Calls {
		switch s := (&sent{Call: c}); {
		case !c.Ours || c.Started.Before(st.began) || st.byTimer(s):
		case c.IsStorage():
			storing = append(storing, st.momentOf(s))
		case c.Kind == traffic.Write || c.Protocol == traffic.ServerAction:
			moments = append(moments, st.momentOf(s))
		}
	}
	if len(moments) == 0 {
		return slices.Compact(storing)
	}
	return slices.Compact(moments)
}

// startOfLastPage returns the page on which the step ends as the step first saw it, or an empty one.
func (st *step) startOfLastPage() browser.Snapshot {
	pages := st.readablePages()
	if i := slices.IndexFunc(pages, func(page browser.Snapshot) bool { return samePage(page, st.End) }); i >= 0 {
		return pages[i]
	}
	return browser.Snapshot{}
}

// openedAndClosed reports whether a row that has gone may have been part of a form or an editor that the step opened itself.
func (st *step) openedAndClosed(name string) bool {
	return !removes.MatchString(st.Goal) && countShown(st.readablePages()[0], name) == 0
}

// entered reports whether some words are among what the step typed or chose.
func (st *step) entered(phrase string) bool {
	return slices.ContainsFunc(st.inputs, func(in Input) bool { return !in.label && words.HasPhrase(in.Text, phrase) })
}

// followsVariable reports whether a variable gave the step a number, a choice or a row. With another value, the same data leads to other sums.
func (st *step) followsVariable() bool {
	return slices.ContainsFunc(st.Changing, func(value string) bool {
		_, isNumber := parseNumber(value)
		return isNumber && st.entered(value) || slices.ContainsFunc(st.rows, func(own row) bool { return !own.old && value != "" && own.is(value) })
	})
}

// withoutChanging puts a star for all that differs from run to run. Most lines are on the page at every action, so each is done once.
func (st *step) withoutChanging(line string) string {
	if text, known := st.steadied[line]; known {
		return text
	}
	text := line
	for _, value := range st.Changing {
		if !weak(value) {
			text = strings.ReplaceAll(text, value, "*")
		}
	}
	st.steadied[line] = steady(text)
	return st.steadied[line]
}

func (st *step) quote(value string) string {
	return `"` + progress.Line(st.Redact(value), maxQuoted) + `"`
}

// reviewed returns the lines that the step brought up and then confirmed with a write, as the review before a payment.
// Other pages on the way may have been passed while they were still loading.
func (st *step) reviewed() (lines []browser.TextLine) {
	old := map[string]bool{}
	for _, line := range st.Moments[0].Page.Lines {
		old[line.Text] = true
	}
	for _, moment := range st.writingMoments() {
		lines = append(lines, slices.DeleteFunc(slices.Clone(st.Moments[moment].Page.Lines), func(line browser.TextLine) bool { return old[line.Text] })...)
	}
	return lines
}
