package effect

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// Traffic is what the page sent during a step, and what is needed to read it.
type Traffic struct {
	Sent []Sent
	// Earlier is what it sent before the step.
	Earlier []Sent
	// Actions are the times at which the step's actions began.
	Actions []time.Time
	Rules   spec.Writes
}

// declared reports whether one of the routes that a test names fits a request.
func declared(routes []string, method, path, operation string) bool {
	return slices.ContainsFunc(routes, func(route string) bool {
		wanted, address := spec.SplitRoute(route)
		return (wanted == "" || wanted == method) && (words.GlobPath(address, path) || operation != "" && words.Glob(address, operation))
	})
}

// writes are the step's requests that may change something, less the ignored ones.
func (t Traffic) writes() []Sent {
	return slices.DeleteFunc(slices.Clone(t.Sent), func(s Sent) bool {
		return !s.Writes || declared(t.Rules.Ignore, s.Method, s.Path, s.Operation)
	})
}

// Awaited returns those of the unanswered requests that are the step's own writes to the app.
func (t Traffic) Awaited(open []Sent) []Sent {
	return slices.DeleteFunc(Traffic{Sent: open, Rules: t.Rules}.writes(), func(s Sent) bool { return !s.Ours || t.idle(s) })
}

// polled reports whether the page also sends this route of its own accord.
func polled(s Sent, among []Sent) bool {
	return slices.ContainsFunc(among, func(other Sent) bool { return other.Background && other.sameRoute(s) })
}

// idle reports whether a request is one that the page sends whatever the step does.
func (t Traffic) idle(s Sent) bool {
	return s.Background || s.Type == "Ping" || polled(s, t.Earlier) || polled(s, t.Sent) || refresh.MatchString(s.Path+s.Operation)
}

// Record returns the step's writes to the app, and the hosts of its other writes.
// Changing are values that will differ in the next run, such as ids.
func (t Traffic) Record(inputs []Input, changing []string) (writes []Write, foreign []string) {
	recent := slices.DeleteFunc(slices.Clone(inputs), func(in Input) bool { return in.Old || in.Label || weak(in.Text) })
	for _, s := range t.writes() {
		// What a clock sends is the step's after all if it carries what the step typed, unless it goes on sending it.
		idle := t.idle(s)
		if idle && len(s.carried(recent)) == 0 || s.Background && t.ticks(s) {
			continue
		}
		if !s.Ours {
			foreign = append(foreign, s.Origin)
			continue
		}
		w := Write{Method: s.Method, Origin: s.Origin, Path: Pattern(s.Path, changing), Operation: s.Operation, Outcome: s.Outcome(), Values: s.carried(inputs)}
		w.Values = slices.DeleteFunc(w.Values, func(v Value) bool {
			return v.Field == pathField && slices.ContainsFunc(strings.Split(w.Path, "/"), func(fixed string) bool { return v.heldBy(field{value: fixed}) })
		})
		if w.Repeats = t.autosaves(s, w); w.Repeats || declared(t.Rules.AtLeastOnce, s.Method, s.Path, s.Operation) {
			writes = slices.DeleteFunc(writes, func(earlier Write) bool { return earlier.Route() == w.Route() })
		}
		writes = append(writes, w)
	}
	slices.SortStableFunc(writes, func(a, b Write) int { return cmp.Compare(a.String(), b.String()) })
	slices.Sort(foreign)
	return writes, slices.Compact(foreign)
}

// ticks reports whether a clock has sent this route before or since, and the test does not ask for it.
func (t Traffic) ticks(s Sent) bool {
	others := slices.DeleteFunc(slices.Concat(t.Earlier, t.Sent), func(other Sent) bool { return other.Started.Equal(s.Started) })
	return polled(s, others) && !declared(t.Rules.AtLeastOnce, s.Method, s.Path, s.Operation)
}
