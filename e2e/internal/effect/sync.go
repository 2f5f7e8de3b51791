package effect

import (
	"net/http"
	"slices"
	"time"
)

// syncs reports whether one action has the page store an object field by field, as a client that mirrors its state does.
// How often such a client writes depends on how its requests race, so what counts is whether it agrees with the recording in the end.
func (t Traffic) syncs(s Sent, recorded []Write) (syncs, agrees bool) {
	if s.Method != http.MethodPut && s.Method != http.MethodPatch {
		return false, false
	}
	parts := slices.DeleteFunc(slices.Clone(recorded), func(w Write) bool { return !w.Routes(s) })
	wanted := map[string]Value{}
	for _, w := range parts {
		for _, v := range w.Values {
			if _, twice := wanted[v.Field]; twice {
				return false, false
			}
			wanted[v.Field] = v
		}
	}
	if len(parts) < 2 || slices.ContainsFunc(parts, func(w Write) bool { return len(w.Values) == 0 }) {
		return false, false
	}
	all := slices.DeleteFunc(t.writes(), func(other Sent) bool { return !parts[0].Routes(other) })
	between := func(at time.Time) bool { return at.After(all[0].Started) && at.Before(all[len(all)-1].Started) }
	stray := func(other Sent) bool { return !other.sameRoute(s) || other.Outcome() != parts[0].Outcome }
	if slices.ContainsFunc(t.Actions, between) || slices.ContainsFunc(all, stray) {
		return false, false
	}
	for _, other := range slices.Backward(all) {
		fields := other.fields()
		for _, f := range fields {
			if v, open := wanted[f.name]; open && !v.carriedBy(fields) {
				return true, false
			}
			delete(wanted, f.name)
		}
	}
	return true, len(wanted) == 0
}
