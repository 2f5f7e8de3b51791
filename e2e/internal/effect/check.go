package effect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// Check holds a sample to claims, and returns a line for each claim and for each write that has none.
// Writes may come in any order. What one sample was not sure of is left out.
func Check(c Claims, s Sample) (lines []verdict.Effect) {
	r := runFor(c, s)
	c = c.Sure()
	for _, m := range r.matchWrites(c) {
		lines = append(lines, m.line)
	}
	if route := traffic.RouteOf(s.End.URL); c.Route != "" && s.End.URL != "" && !words.GlobPath(c.Route, route) {
		lines = append(lines, verdict.Effect{
			Recorded: c.Route, Seen: route, Verdict: verdict.OtherPage, Why: "the step led to another page than recorded", Open: true,
		})
	}
	for _, claim := range c.Page {
		line := verdict.Effect{Recorded: claim.String(), Verdict: verdict.Holds}
		if seen := r.checkPage(claim, c); seen != "" {
			line.Seen, line.Verdict, line.Why, line.Open = seen, verdict.PageDiffers, "the page did not change as recorded: "+seen, true
		}
		lines = append(lines, line)
	}
	return lines
}

// A match is a recorded write with the call that it was compared with. Either may be missing.
type match struct {
	// write is an index into the claims, or -1.
	write int
	sent  *sent
	found finding
	line  verdict.Effect
}

// A matcher pairs the calls of one run with recorded writes.
type matcher struct {
	run       *run
	step      *step
	inspector *inspector
	claims    Claims
	// free are the calls that no recorded write has taken yet.
	free    []*sent
	matches []match
}

func (r *run) matchWrites(c Claims) []match {
	if c.Upgraded {
		r.asVersion1Saw()
	}
	m := &matcher{run: r, step: r.step, inspector: r.inspector, claims: c, free: slices.Clone(r.sent)}
	// What the step itself sent is paired before what a clock sent.
	slices.SortStableFunc(m.free, func(a, b *sent) int { return cmp.Compare(rank(a), rank(b)) })
	var once, repeated []int
	for i, w := range c.Writes {
		switch {
		case declared(r.step.Rules.Ignore, w.Method, w.Path, w.Operation):
		case w.Read:
			m.matchRead(i)
		case w.Optional || w.Repeats || declared(r.step.Rules.AtLeastOnce, w.Method, w.Path, w.Operation):
			repeated = append(repeated, i)
		default:
			once = append(once, i)
		}
	}
	left := m.pairSatisfied(once)
	repeating := slices.Clone(m.free)
	for _, i := range repeated {
		m.matchRepeated(i, repeating, once)
	}
	for _, i := range left {
		m.matchUnsatisfied(i)
	}
	for _, s := range m.free {
		m.judgeSurplus(s)
	}
	slices.SortStableFunc(m.matches, func(a, b match) int { return cmp.Compare(uint(a.write), uint(b.write)) }) //nolint:gosec // -1 is to come last
	return m.matches
}

func rank(s *sent) int {
	if s.Background {
		return 1
	}
	return 0
}

// routes reports whether a call goes where the write went.
func (w Write) routes(s *sent) bool {
	// Two names may be one origin in one place and two in another, so only different names are told apart.
	samePlace := w.Origin == s.Origin || s.Ours && (w.Origin == "" || s.Origin == "" && !strings.Contains(w.Origin, "."))
	starred, _ := withoutIDs(s.Operation)
	// A GraphQL operation's name is only the page's label for it.
	sameCall := w.Operation == s.Operation || w.Operation == starred || w.Mutates != "" && w.Mutates == s.Mutates
	return samePlace && w.Method == s.Method && sameCall && words.GlobPath(w.Path, s.Path)
}

func (m *matcher) take(s *sent) {
	m.free = slices.DeleteFunc(m.free, func(other *sent) bool { return other == s })
}

// compare holds a call to a recorded write.
func (m *matcher) compare(i int, w Write, s *sent) match {
	found := m.inspector.inspect(w, s, m.claims)
	line := verdict.Effect{Recorded: w.String(), Seen: m.inspector.describe(w, s), Verdict: verdict.Same}
	outcome := outcomeOf(s)
	if outcome == unanswered && (s.Outlived || s.Type == beacon && s.Error == "") {
		outcome = w.Outcome // it was sent, and nobody waits for its answer
	}
	switch {
	case outcome == unanswered && w.Outcome != unanswered && s.Error == "":
		line.Verdict, line.Why, line.Open = verdict.Missing, s.String()+": that cannot be taken for a success", true
	case outcome != w.Outcome && (refused(outcome) || outcome == unanswered):
		line.Verdict, line.Open = verdict.Refused, s.MayRetry()
	case outcome != w.Outcome && (w.Refused() || w.Outcome == "3xx" && (s.Type == "Document" || m.claims.Upgraded)):
		// A form that comes back in place of a redirect was not taken.
		line.Verdict = verdict.AnsweredOtherwise
	case getsMarkup(s) && !w.GetsMarkup && w.Outcome == "2xx" && !m.claims.Upgraded:
		line.Verdict, line.Why = verdict.AnsweredOtherwise, w.Route()+" was answered with HTML, and not with data"
	case len(found.wrong) > 0:
		first := slices.Min(slices.Collect(maps.Keys(found.wrong)))
		line.Verdict, line.Why, line.Open = verdict.LostValue, w.Route()+" lost a value: "+found.wrong[first], s.Background || s.IsStorage()
		for _, j := range slices.Sorted(maps.Keys(found.wrong)) {
			line.Lost = append(line.Lost, w.Values[j].name())
		}
	case w.Mutates != "" && s.Mutates != "" && w.Mutates != s.Mutates:
		line.Verdict, line.Why = verdict.Moved, fmt.Sprintf("%s now calls %s, not %s", w.Route(), s.Mutates, w.Mutates)
	case len(found.lost)+len(found.quoted) > 0:
		line.Verdict, line.Why, line.Lost = verdict.LostField, w.Route()+" "+found.spellLost(), slices.Concat(found.lost, found.quoted)
	}
	return match{i, s, found, line}
}

func (f finding) spellLost() string {
	var parts []string
	for _, name := range f.lost {
		if renamed := f.renamed[name]; renamed != "" {
			parts = append(parts, fmt.Sprintf("has renamed %s to %s", name, renamed))
		} else {
			parts = append(parts, "no longer sends "+name)
		}
	}
	for _, name := range f.quoted {
		parts = append(parts, "now sends "+name+" as text")
	}
	return strings.Join(parts, ", and ")
}

// describe shows what a call held in the fields that were recorded.
func (ins *inspector) describe(w Write, s *sent) string {
	var held []string
	for _, v := range w.Values {
		own := s.named(v.Field)
		if len(own) == 0 || !v.aboutOneField() {
			continue
		}
		f := own[max(0, slices.IndexFunc(own, func(f field) bool { return ins.holds(v, s, f) }))]
		held = append(held, v.Field+"="+ins.step.quote(f.value))
	}
	return s.String() + with(slices.Compact(held))
}

// pairSatisfied gives as many writes as possible a call that meets them, and returns the others.
func (m *matcher) pairSatisfied(writes []int) (left []int) {
	fits := map[int][]match{}
	for _, i := range writes {
		for _, s := range m.free {
			if w := m.claims.Writes[i]; w.routes(s) {
				if result := m.compare(i, w, s); result.line.Verdict == verdict.Same {
					fits[i] = append(fits[i], result)
				}
			}
		}
	}
	partner := map[*sent]match{}
	var place func(i int, tried map[*sent]bool) bool
	place = func(i int, tried map[*sent]bool) bool {
		for _, fit := range fits[i] {
			if tried[fit.sent] {
				continue
			}
			tried[fit.sent] = true
			if rival, taken := partner[fit.sent]; !taken || place(rival.write, tried) {
				partner[fit.sent] = fit
				return true
			}
		}
		return false
	}
	for _, i := range writes {
		if !place(i, map[*sent]bool{}) {
			left = append(left, i)
		}
	}
	for s, fit := range partner {
		m.take(s)
		m.matches = append(m.matches, fit)
	}
	return left
}

// matchRepeated judges a route that may be written any number of times. None may be refused, and the last must hold the values.
func (m *matcher) matchRepeated(i int, calls []*sent, once []int) {
	w := m.claims.Writes[i]
	// A quick replay saves a form before its draft has caught up, so the draft need not hold what the form does.
	w.Values = slices.DeleteFunc(slices.Clone(w.Values), func(v Value) bool {
		return v.Is == Typed && slices.ContainsFunc(once, func(j int) bool {
			return slices.ContainsFunc(m.claims.Writes[j].Values, func(theirs Value) bool { return theirs.Value == v.Value })
		})
	})
	calls = slices.DeleteFunc(slices.Clone(calls), func(s *sent) bool { return !w.routes(s) })
	slices.SortStableFunc(calls, func(a, b *sent) int { return a.Started.Compare(b.Started) })
	var last *match
	for _, s := range calls {
		result := m.compare(i, w, s)
		switch {
		case w.Optional && !s.Idle && s.Type != beacon && s.Outcome == traffic.Refused && !w.Refused():
			last = &result
		case w.Optional || last != nil && last.line.Verdict == verdict.Refused && last.sent.Error == "":
		case result.line.Verdict == verdict.Same || result.line.Verdict == verdict.Refused || m.overwrites(w, s, result, last):
			last = &result
		}
		m.take(s)
	}
	switch {
	case last != nil:
		last.line.Open = last.line.Open || last.line.Verdict != verdict.Refused || last.sent.Error != ""
		m.matches = append(m.matches, *last)
	case !w.Optional:
		m.matchUnsatisfied(i)
	}
}

// overwrites reports whether a call that does not meet a write takes the place of the last one that was about the same thing.
func (m *matcher) overwrites(w Write, s *sent, result match, last *match) bool {
	if last == nil || last.line.Verdict != verdict.Same {
		return true
	}
	for j := range result.found.wrong {
		if v := w.Values[j]; v.Is == RowID || len(s.named(v.Field)) == 0 {
			return false
		}
	}
	// An outbox that has been emptied, and a field that has been cleared, say nothing of what was saved.
	return len(result.found.wrong) > 0 && !s.Idle && s.Kind == traffic.Write
}

// matchUnsatisfied finds the call that a write has become: one on its route, or else one that carries its values elsewhere.
func (m *matcher) matchUnsatisfied(i int) {
	w := m.claims.Writes[i]
	var best *match
	for _, s := range m.free {
		if !w.routes(s) || !m.run.counts(s) && s.Idle {
			continue
		}
		result := m.compare(i, w, s)
		// A draft, or a call that may be a read, says nothing of the write that is yet to come.
		result.line.Open = result.line.Open || m.step.byTimer(s) || s.Kind == traffic.Unclear && result.line.Verdict == verdict.LostValue
		if best == nil || distance(result) <= distance(*best) {
			best = &result
		}
	}
	if best == nil || best.line.Verdict == verdict.LostValue && !m.run.counts(best.sent) {
		best = cmp.Or(m.findMoved(i, w), best)
	}
	if best == nil {
		best = &match{write: i, line: verdict.Effect{Recorded: w.String(), Verdict: verdict.Missing, Open: true}}
	}
	m.take(best.sent)
	m.matches = append(m.matches, *best)
}

// distance is how far a call is from a write. A field that is gone counts for more than one with another value.
func distance(m match) int { return len(m.found.wrong) + 2*len(m.found.lost) }

func (m *matcher) findMoved(i int, w Write) *match {
	for _, s := range m.free {
		isStorage := w.Method == traffic.MethodStore || w.Method == traffic.MethodRemove
		recorded := slices.ContainsFunc(m.claims.Writes, func(other Write) bool { return !other.Read && other.routes(s) })
		if recorded || !m.run.counts(s) || s.IsStorage() != isStorage || !s.Ours && w.Origin == "" {
			continue
		}
		sameEnd := w.Path[strings.LastIndex(w.Path, "/")+1:] == Pattern(s.Path[strings.LastIndex(s.Path, "/")+1:], nil)
		if !slices.ContainsFunc(w.Values, Value.essential) && !sameEnd && w.Method != s.Method {
			continue
		}
		moved := w
		moved.Mutates = ""
		if s.Outcome == traffic.Accepted { // a form that redirected may now be a fetch that does not
			moved.Outcome = outcomeOf(s)
		}
		result := m.compare(i, moved, s)
		if result.line.Verdict == verdict.Same || result.line.Verdict == verdict.LostField {
			result.line.Verdict, result.line.Why = verdict.Moved, fmt.Sprintf("%s has moved to %s", w.Route(), s.Route())
			result.line.Recorded, result.line.Open = w.String(), true
			return &result
		}
	}
	return nil
}
