package effect

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

// autosaves reports whether a timer has the page store one thing again and again, so that only the last time counts.
// Writes that follow their clicks at once are counted, since one fewer is a lost click.
func (t Traffic) autosaves(s Sent, w Write) bool {
	if s.Method != http.MethodPut && s.Method != http.MethodPatch {
		return false
	}
	all := slices.DeleteFunc(t.writes(), func(other Sent) bool { return !w.Routes(other) })
	overwritten := func(other Sent) bool {
		return other.sameRoute(s) && !refused(other.Outcome()) && all[len(all)-1].sets(other)
	}
	byTimer := slices.ContainsFunc(all, func(other Sent) bool { return other.Deferred || other.Background })
	return byTimer && (len(all) > 1 || polled(s, t.Earlier)) && !slices.ContainsFunc(all, func(other Sent) bool { return !overwritten(other) })
}

// sets reports whether a request has every key of an earlier one's body.
func (s Sent) sets(earlier Sent) bool {
	keys := s.Body.Map()
	for key := range earlier.Body.Map() {
		if !keys[key].Exists() {
			return false
		}
	}
	return true
}

// checkRepeated judges a route that may be written any number of times. None may be refused, and the last must hold the values.
func checkRepeated(w Write, seen []Sent) Line {
	line := Line{Recorded: w.String(), Verdict: Missing, Open: true}
	for _, s := range seen {
		if w.Routes(s) {
			line.Seen, line.Verdict, line.Lost = w.describe(s), w.judge(s), w.lost(s)
		}
		if line.Verdict == Refused {
			line.Open = s.unauthorized()
			break
		}
	}
	return line
}

// without leaves out the values that other writes hold. A quick replay saves a form before its draft has caught up.
func (w Write) without(others []Write) Write {
	w.Values = slices.DeleteFunc(slices.Clone(w.Values), func(v Value) bool {
		return slices.ContainsFunc(others, func(other Write) bool {
			return slices.ContainsFunc(other.Values, func(theirs Value) bool { return theirs.Value == v.Value })
		})
	})
	return w
}

// Autosave returns advice for a route that is written so often that its count may depend on timing, or "".
func Autosave(writes []Write) string {
	const often = 3
	counts := map[string]int{}
	for _, w := range writes {
		route := cmp.Or(w.Operation, w.Method+" "+w.Path)
		if counts[route]++; counts[route] == often {
			return fmt.Sprintf("%s is written several times: if that is an autosave, give the test `writes: {at_least_once: [%[1]q]}`", route)
		}
	}
	return ""
}
