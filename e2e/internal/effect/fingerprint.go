package effect

// Whether the page has the data that it had when the step was recorded. Some claims hold only then.

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/browser"
)

// The marks that start a fingerprint which leaves out what is new in every run.
const (
	butForCodes   = "~"
	butForNumbers = "#"
)

// anyCode is a word of letters and digits, such as R-6871, one whose serial number has been starred, or the end of a key.
var anyCode = regexp.MustCompile(`[\w-]*(\d[-_]?[A-Za-z]|[A-Za-z][-_]?\d)[\w-]*|[\w-]+[-_]\*|…\w+`)

// fingerprints are those of the data that a step met.
type fingerprints struct{ data, first string }

// looserFingerprints are those that two samples share if they differ only in generated codes, or only in those and in numbers.
func looserFingerprints(s Sample) (all []fingerprints) {
	for _, mark := range []string{butForCodes, butForNumbers} {
		st := newStep(s)
		st.prints.leftOut = mark
		all = append(all, fingerprints{st.prints.data(), st.prints.firstData()})
	}
	return all
}

// sharedWith gives claims the strictest fingerprints that a second sample has too, if any.
// Without the numbers, it keeps only those claims about the same data that no number decides.
func (c Claims) sharedWith(second Sample) Claims {
	if c.Data == newStep(second).prints.data() {
		return c
	}
	theirs := looserFingerprints(second)
	i := slices.IndexFunc(c.looser, func(own fingerprints) bool { return slices.Contains(theirs, own) })
	if i < 0 {
		return c
	}
	if c.Data, c.FirstData = c.looser[i].data, c.looser[i].first; !c.leavesOutNumbers() {
		return c
	}
	isName := func(v Value) bool {
		return v.Is == Returned && v.Field == "" && !truth.MatchString(v.Value) && !stateName.MatchString(lastPart(v.From[0]))
	}
	return c.filter(func(v Value) bool { return !v.SameData || v.Is == Length || isName(v) }, func(p PageClaim) bool { return !p.SameData || p.No != "" })
}

func (c Claims) leavesOutNumbers() bool { return strings.HasPrefix(c.Data, butForNumbers) }

// runFor reads a sample in the way that some claims were made.
func runFor(c Claims, s Sample) *run {
	s.claimedRows = nil
	for _, w := range c.Writes {
		for _, v := range w.Values {
			s.claimedRows = append(s.claimedRows, v.Row)
		}
	}
	for _, p := range c.Page {
		s.claimedRows = append(s.claimedRows, p.Rows...)
	}
	s.claimedRows = slices.DeleteFunc(s.claimedRows, func(name string) bool { return name == "" })
	r := newRun(s)
	r.step.prints.leftOut = strings.TrimRight(c.Data, "0123456789abcdef")
	return r
}

// A fingerprinter sums up the data that a step met.
type fingerprinter struct {
	step *step
	// data returns the fingerprint of the page.
	data func() string
	// firstData returns the fingerprint as the first write was sent, if a later page has other data.
	firstData func() string
	// leftOut is the mark of what both leave out, if anything. It must be set before either is called.
	leftOut string
}

func newFingerprinter(st *step) *fingerprinter {
	fp := &fingerprinter{step: st}
	fp.data = sync.OnceValue(func() string { return fp.fingerprint(len(st.Moments) - 1) })
	fp.firstData = sync.OnceValue(fp.findFirstData)
	return fp
}

func (fp *fingerprinter) findFirstData() string {
	if first := fp.fingerprint(fp.firstWrite()); first != fp.data() {
		return first
	}
	return ""
}

// beganWithSameData reports whether the page had the recorded data up to the step's first write.
func (fp *fingerprinter) beganWithSameData(c Claims) bool {
	return c.Data == fp.data() || cmp.Or(c.FirstData, c.Data) == cmp.Or(fp.firstData(), fp.data())
}

// hasSameData reports whether the step met the recorded data. What its own first write made of that data does not count:
// it may be wrong.
func (fp *fingerprinter) hasSameData(c Claims) bool {
	return c.Data == fp.data() || fp.beganWithSameData(c) && fp.stayedOnItsRows()
}

// stayedOnItsRows reports whether the step's last action was on the page of its first write, with the same rows.
func (fp *fingerprinter) stayedOnItsRows() bool {
	first, pages := fp.step.Moments[fp.firstWrite()].Page, fp.step.readablePages()
	if len(fp.step.writingMoments()) == 0 || len(first.Rows) == 0 {
		return false
	}
	last := pages[len(pages)-1]
	sameTitle := func(a, b rowView) bool { return labelOf(a.title().Text) == labelOf(b.title().Text) }
	return samePage(first, last) && slices.EqualFunc(rowViews(first), rowViews(last), sameTitle)
}

// firstWrite returns the action that sent it, or else the first.
func (fp *fingerprinter) firstWrite() int { return append(fp.step.writingMoments(), 0)[0] }

// hadSameData reports whether the page had the recorded data when it sent a call.
func (fp *fingerprinter) hadSameData(c Claims, s *sent) bool {
	return c.Data == fp.data() || c.FirstData != "" && c.FirstData == fp.fingerprint(fp.step.momentOf(s))
}

// fingerprint sums up the data on the page as the step began, as it first saw its last page, and as one of its actions began.
func (fp *fingerprinter) fingerprint(moment int) string {
	sum := fnv.New32a()
	pages := slices.DeleteFunc(fp.step.pages()[:moment+1], func(page browser.Snapshot) bool { return page.URL == "" })
	if len(pages) > 2 {
		start := max(0, slices.IndexFunc(pages, func(page browser.Snapshot) bool { return samePage(page, fp.step.End) }))
		pages = []browser.Snapshot{pages[0], pages[start], pages[len(pages)-1]}
	}
	// A line counts once, since a model may look at a page on which a replay never acts.
	seen := map[string]bool{}
	add := func(text string) {
		if text = fp.step.withoutChanging(text); fp.leftOut != "" {
			text = anyCode.ReplaceAllString(text, "*")
		}
		if fp.leftOut == butForNumbers {
			text = numberToken.ReplaceAllString(text, "*")
		}
		if !seen[text] {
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
	return fmt.Sprintf("%s%08x", fp.leftOut, sum.Sum32())
}
