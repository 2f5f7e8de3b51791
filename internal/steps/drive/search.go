package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

const maxCandidates = 8

// A Search looks for the elements that a step could mean.
type Search struct {
	// Name and Words are what is looked for, in full and as it would stand on the page.
	Name, Words string
	Look        func(context.Context) ([]browser.Element, error)
	// AnyState admits a disabled element.
	AnyState bool
	// Meanwhile, if set, runs after each look that found nothing to use.
	Meanwhile func(context.Context) error
	// Narrow says how to mend an ambiguity.
	Narrow string

	// whyAbsent, if set, gives a hint for when there is no match.
	whyAbsent func(context.Context) string
	// isOption marks a search in an open list, which a loss of the focus would close.
	isOption bool
}

// Search is for a target of a test file.
func (d Driver) Search(target spec.Target) Search { return d.search(target, false) }

// SearchField admits only what takes a value.
func (d Driver) SearchField(target spec.Target) Search { return d.search(target, true) }

func (d Driver) search(target spec.Target, field bool) Search {
	q := d.Query(target)
	q.Field = field
	return d.SearchQuery(target, q)
}

// Query returns what to ask the browser for a target.
func (d Driver) Query(target spec.Target) browser.Query {
	q := browser.Query{Text: d.Scope.Reveal(target.Words()), Role: target.Role, TestID: target.TestID, CSS: target.CSS}
	if len(target.At) == 2 {
		q.At = &browser.Offset{X: browser.Length(target.At[0]), Y: browser.Length(target.At[1])}
	}
	if target.In != nil {
		in := *target.In
		in.Partial = cmp.Or(in.Partial, target.Partial)
		q.In = new(d.Query(in))
		q.In.Nth, q.In.Partial = int(in.Nth), in.Partial != nil && *in.Partial
	}
	return q
}

// SearchQuery is for a target whose [Driver.Query] has been adjusted.
func (d Driver) SearchQuery(target spec.Target, q browser.Query) Search {
	s := Search{Name: target.String(), Words: q.Text, Narrow: "narrow it with in:, role: or test_id:, or pick one with nth:"}
	switch {
	case q.Field && q.CSS+q.TestID == "":
		s.Name = "the field " + s.Name
	case target.In != nil && target.Words()+target.Role+target.TestID+target.CSS == "":
		s.Name, s.Words = "the row, card or dialog "+target.In.String(), q.In.Text
	}
	s.whyAbsent = func(ctx context.Context) string { return d.whyAbsent(ctx, target, q) }
	s.Look = func(ctx context.Context) ([]browser.Element, error) {
		found, err := d.Page.Find(ctx, q)
		if len(found) > 0 && found[0].Partial && (target.Partial == nil || !*target.Partial) {
			m := verdict.NoTargetf("%s is not on the page", s.Name).WithHint("write its words in full, or add partial: true")
			m.Nearest, m.Similar = found[0].String(), target.Partial == nil
			return nil, m
		}
		if target.Nth != 0 && len(found) > 0 {
			found, err = d.pick(ctx, found, target, q)
		}
		if q.At != nil && len(found) == 1 {
			if size := found[0].Box.Size(); q.At.X.Pixels > float64(size.X) || q.At.Y.Pixels > float64(size.Y) {
				return nil, verdict.Errorf("at is outside %s, which is %d by %d pixels", s.Name, size.X, size.Y)
			}
		}
		return found, err
	}
	return s
}

// pick returns the match that a target's nth means.
func (d Driver) pick(ctx context.Context, found []browser.Element, target spec.Target, q browser.Query) ([]browser.Element, error) {
	nth := int(target.Nth)
	if target.Nth == spec.Last {
		nth = len(found)
	}
	if nth > len(found) {
		target.Nth = 0
		return nil, verdict.NoTargetf("%s fits only %s, and nth is %d", target, progress.Count(len(found), "element"), nth)
	}
	if e := found[nth-1]; e.Attributes != nil {
		return []browser.Element{e}, nil
	}
	// Only the first matches come with all their details.
	return d.Page.Find(ctx, browser.Query{Handle: found[nth-1].Handle, At: q.At, Table: q.Table})
}

// All returns every match. One that is merely similar is none.
func (s Search) All(ctx context.Context) ([]browser.Element, error) {
	found, err := s.Look(ctx)
	if verdict.IsNoTarget(err) {
		return nil, nil
	}
	return found, err
}

// Count is for an expectation. Something similar keeps it from finding none, unless the target says whether that counts.
func (s Search) Count(ctx context.Context) (int, error) {
	found, err := s.Look(ctx)
	if m, ok := errors.AsType[*verdict.Error](err); ok && m.Similar {
		return 0, verdict.Errorf("%s is on the page only with more words: %s", s.Name, m.Nearest).
			WithHint("add partial: true to the element if that counts, or partial: false if it does not")
	} else if ok && m.NoTarget {
		return 0, nil
	}
	return len(found), err
}

// One returns the single match, or a miss that says why there is none.
func (s Search) One(ctx context.Context) (browser.Element, error) {
	found, err := s.Look(ctx)
	switch {
	case err != nil:
		return browser.Element{}, err
	case len(found) == 1:
		return found[0], nil
	case len(found) == 0:
		absent := verdict.NoTargetf("%s is not on the page", s.Name).Near(s.Words)
		absent.Diagnose = s.whyAbsent
		return browser.Element{}, absent
	}
	m := verdict.NoTargetf("%s fits %d elements", s.Name, len(found)).WithHint(s.Narrow).ButPresent()
	for _, e := range found[:min(len(found), maxCandidates)] {
		m.Candidates = append(m.Candidates, fmt.Sprintf("%s at (%d, %d)", e, e.Box.Min.X, e.Box.Min.Y))
	}
	return browser.Element{}, m
}

// inPopup keeps a search to the parts of the browser's own dialogs and pickers.
func (s Search) inPopup() Search {
	return s.Where(func(e browser.Element) bool { return e.Popup })
}

// Where leaves out the matches that keep refuses.
func (s Search) Where(keep func(browser.Element) bool) Search {
	look := s.Look
	s.Look = func(ctx context.Context) ([]browser.Element, error) {
		found, err := look(ctx)
		return slices.DeleteFunc(found, func(e browser.Element) bool { return !keep(e) }), err
	}
	return s
}

// SameElement reports whether two descriptions, taken at one time, are of one element.
func SameElement(a, b browser.Element) bool {
	return a.Handle == b.Handle
}
