package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

type (
	// A Verdict says how a write compares with its recording.
	Verdict = verdict.Comparison
	// A Line puts a recorded write beside the one that was seen.
	Line = verdict.Effect
)

// The verdicts. All but the first three are wrong effects.
const (
	Recorded  = verdict.Recorded
	Same      = verdict.Same
	New       = verdict.New
	Missing   = verdict.Missing
	Doubled   = verdict.Doubled
	Refused   = verdict.Refused
	Changed   = verdict.AnsweredOtherwise
	LostValue = verdict.LostValue
)

// Routes reports whether a request goes where the write went.
func (w Write) Routes(s Sent) bool {
	// Two names may be one origin in one place and two in another, so only different names are told apart.
	elsewhere := !s.Ours || w.Origin != "" && s.Origin != "" && w.Origin != s.Origin
	return !elsewhere && w.Method == s.Method && w.Operation == s.Operation && words.GlobPath(w.Path, s.Path)
}

func (w Write) judge(s Sent) Verdict {
	switch outcome := s.Outcome(); {
	case outcome == w.Outcome || w.Outcome == unanswered && !refused(outcome):
	case refused(outcome) || outcome == unanswered:
		return Refused
	default:
		return Changed
	}
	if len(w.lost(s)) > 0 {
		return LostValue
	}
	return Same
}

func (w Write) lost(s Sent) (names []string) {
	fields := s.fields()
	for _, v := range w.Values {
		if !v.carriedBy(fields) {
			names = append(names, v.Field)
		}
	}
	return names
}

// describe shows what a request held in the fields that were recorded.
func (w Write) describe(s Sent) string {
	var held []Value
	fields := s.fields()
	for _, v := range w.Values {
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == v.Field })
		switch {
		case v.carriedBy(fields):
			held = append(held, v)
		case i >= 0 && v.Field != pathField:
			held = append(held, Value{Field: v.Field, Value: fields[i].value})
		}
	}
	return s.String() + spellValues(held)
}

// Check compares the step's writes with the recorded ones, in any order.
func (t Traffic) Check(recorded []Write) (lines []Line) {
	recorded = slices.DeleteFunc(slices.Clone(recorded), func(w Write) bool { return declared(t.Rules.Ignore, w.Method, w.Path, w.Operation) })
	// What the step itself sent is paired before what a clock sent.
	seen := t.writes()
	slices.SortStableFunc(seen, func(a, b Sent) int { return cmp.Compare(rank(a), rank(b)) })
	repeats := func(w Write) bool { return w.Repeats || declared(t.Rules.AtLeastOnce, w.Method, w.Path, w.Operation) }
	once := slices.DeleteFunc(slices.Clone(recorded), repeats)
	for i, w := range recorded {
		if repeats(w) && !slices.ContainsFunc(recorded[i+1:], func(later Write) bool { return later.Route() == w.Route() }) {
			lines = append(lines, checkRepeated(w.without(once), t.writes()))
			seen = slices.DeleteFunc(seen, w.Routes)
		}
	}
	partner := pair(once, seen)
	for i, w := range once {
		line := Line{Recorded: w.String(), Verdict: Missing, Open: true}
		if j := slices.Index(partner, i); j >= 0 {
			line.Seen, line.Verdict, line.Lost = w.describe(seen[j]), w.judge(seen[j]), w.lost(seen[j])
			line.Open = seen[j].unauthorized() || seen[j].Background
		}
		lines = append(lines, line)
	}
	for j, s := range seen {
		if line, counts := t.surplus(s, once); partner[j] < 0 && counts {
			lines = append(lines, line)
		}
	}
	return lines
}

func rank(s Sent) int {
	if s.Background {
		return 1
	}
	return 0
}

// surplus judges a write that has no recorded partner.
func (t Traffic) surplus(s Sent, recorded []Write) (line Line, counts bool) {
	i := slices.IndexFunc(recorded, func(w Write) bool {
		return w.Routes(s) && (w.judge(s) == Same && len(w.Values) > 0 || Pattern(s.Path, nil) == w.Path || !strings.Contains(w.Path, "*"))
	})
	idle := t.idle(s)
	if i < 0 {
		return Line{Seen: s.String(), Verdict: New}, s.Ours && !idle
	}
	w := recorded[i]
	syncs, agrees := t.syncs(s, recorded)
	line = Line{Seen: w.describe(s), Verdict: Doubled, Open: syncs && !agrees}
	if agrees {
		line.Verdict = New
	}
	return line, !s.Background || !polled(s, t.Earlier) && w.judge(s) != LostValue
}

// pair gives each seen write the index of its recorded one, or -1. As many as possible get one that they
// satisfy, and the rest of a route are paired only so that the difference can be shown.
func pair(recorded []Write, seen []Sent) []int {
	partner := slices.Repeat([]int{-1}, len(seen))
	fits := make([][]int, len(recorded))
	for i, w := range recorded {
		for j, s := range seen {
			if w.Routes(s) && w.judge(s) == Same {
				fits[i] = append(fits[i], j)
			}
		}
	}
	var place func(i int, tried []bool) bool
	place = func(i int, tried []bool) bool {
		for _, j := range fits[i] {
			if !tried[j] {
				if tried[j] = true; partner[j] < 0 || place(partner[j], tried) {
					partner[j] = i
					return true
				}
			}
		}
		return false
	}
	for i := range recorded {
		place(i, make([]bool, len(seen)))
	}
	for i, w := range recorded {
		for j, s := range seen {
			if partner[j] < 0 && w.Routes(s) && !slices.Contains(partner, i) {
				partner[j] = i
			}
		}
	}
	return partner
}
