package effect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/suite/spec"
	"github.com/pillion-dev/pillion/internal/suite/words"
)

// A Write is what a recording keeps of a request that changed something.
type Write struct {
	Method    string  `json:"method"`
	Origin    string  `json:"origin,omitempty"`
	Path      string  `json:"path"`
	Operation string  `json:"operation,omitempty"`
	Outcome   string  `json:"outcome"`
	Values    []Value `json:"values,omitempty"`
}

// A Value is something typed or chosen that a write carried.
type Value struct {
	Field string `json:"field"`
	Value string `json:"value"`
	// Match is empty where the field held just the value.
	Match Match `json:"match,omitempty"`
}

// Match says how a field holds a value.
type Match string

// The ways other than exactly.
const (
	Loosely Match = "loosely" // but for case and punctuation, as "blue-mug" holds "Blue mug"
	Within  Match = "within"  // among other words
)

// An Input is something that was typed or chosen.
type Input struct {
	Text string
	// Names are what its control is called.
	Names []string
	// Toggle marks a checkbox, which a request spells as it likes.
	Toggle bool
	// Old marks one from an earlier step, and Label the words on what was pressed.
	Old, Label bool
}

// Route names the write without its outcome.
func (w Write) Route() string { return spellRoute(w.Method, w.Origin, w.Path, w.Operation) }

func (w Write) String() string { return w.Route() + " → " + w.Outcome + spellValues(w.Values) }

func spellValues(values []Value) string {
	var all []string
	for _, v := range values {
		all = append(all, fmt.Sprintf("%s=%.80q", v.Field, v.Value))
	}
	if len(all) == 0 {
		return ""
	}
	return " with " + strings.Join(all, ", ")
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

// Refused reports whether the app did not take the write.
func (w Write) Refused() bool { return refused(w.Outcome) }

func refused(outcome string) bool {
	return outcome != "2xx" && outcome != "3xx" && outcome != unanswered
}

var (
	idName = regexp.MustCompile(`(^|[._-])(?i:id|uuid)$|[a-z]I[dD]$`)
	truth  = regexp.MustCompile(`^(?i:true|false|on|off|yes|no|0|1)$`)
	// refresh is a route that renews a token whenever it likes.
	refresh = regexp.MustCompile(`(?i)(auth|token|session).*(refresh|renew)|(refresh|renew).?(token|session)`)
)

// weak reports whether a field could hold the value by chance.
func weak(value string) bool { return utf8.RuneCountInString(value) < 3 || truth.MatchString(value) }

func lastPart(name string) string { return name[strings.LastIndexAny(name, ".[")+1:] }

func (in Input) namesField(f field) bool {
	key := words.Squash(lastPart(f.name))
	return key != "" && slices.ContainsFunc(in.Names, func(name string) bool {
		return words.Squash(lastPart(name)) == key || words.HasPhrase(name, key)
	})
}

// in returns how a field carries the input, if it does.
func (in Input) in(f field) (Value, bool) {
	v := Value{Field: f.name, Value: strings.TrimSpace(in.Text)}
	switch {
	case in.Toggle:
		return Value{Field: f.name, Value: f.value}, in.namesField(f) && truth.MatchString(f.value)
	case v.Value == "":
		return v, false
	case weak(v.Value):
		return v, v.heldBy(f) && (in.namesField(f) || !in.Old && !in.Label && f.name != pathField && !idName.MatchString(f.name))
	}
	for _, v.Match = range []Match{"", Loosely, Within} {
		if v.heldBy(f) && (v.Match != Within || !in.Label && f.name != pathField) {
			return v, true
		}
	}
	return v, false
}

func (v Value) heldBy(f field) bool {
	switch v.Match {
	case Loosely:
		return words.Squash(v.Value) != "" && words.Squash(f.value) == words.Squash(v.Value) && !differentNumbers(f.value, v.Value)
	case Within:
		return words.HasPhrase(f.value, v.Value)
	}
	lines := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	return lines(f.value) == lines(v.Value) || sameNumber(f.value, v.Value)
}

func numbers(a, b string) (x, y float64, ok bool) {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return x, y, errA == nil && errB == nil
}

// sameNumber takes 1.50 for 1.5, but not 007 for 7.
func sameNumber(a, b string) bool {
	x, y, ok := numbers(a, b)
	return ok && x == y && strings.Contains(a+b, ".")
}

func differentNumbers(a, b string) bool {
	x, y, ok := numbers(a, b)
	return ok && x != y
}

// carriedBy looks for the value in its own field or, if the request has no such field any more, in any other.
func (v Value) carriedBy(fields []field) bool {
	own := slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.name != v.Field })
	if len(own) > 0 {
		return slices.ContainsFunc(own, v.heldBy)
	}
	return slices.ContainsFunc(fields, func(f field) bool {
		return v.heldBy(f) && (!weak(v.Value) || words.Squash(lastPart(f.name)) == words.Squash(lastPart(v.Field)))
	})
}

// carried lists the inputs that a request holds.
func (s Sent) carried(inputs []Input) (values []Value) {
	for _, f := range s.fields() {
		var found []Value
		for _, in := range inputs {
			if v, ok := in.in(f); ok && !slices.Contains(found, v) {
				found = append(found, v)
			}
		}
		// Of the ways in which one field holds inputs, the strictest says it all.
		if slices.SortStableFunc(found, func(a, b Value) int { return cmp.Compare(a.Match, b.Match) }); len(found) > 0 && found[0].Match != Within {
			found = found[:1]
		}
		for _, v := range found {
			if !slices.Contains(values, v) {
				values = append(values, v)
			}
		}
	}
	slices.SortStableFunc(values, func(a, b Value) int { return cmp.Compare(a.Field, b.Field) })
	return values
}

// Traffic is what the page sent during a step, and what is needed to read it.
type Traffic struct {
	Sent []Sent
	// Earlier is what it sent before the step.
	Earlier []Sent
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
		if idle && len(s.carried(recent)) == 0 || s.Background && t.repeats(s) {
			continue
		}
		if !s.Ours {
			foreign = append(foreign, s.Origin)
			continue
		}
		w := Write{s.Method, s.Origin, Pattern(s.Path, changing), s.Operation, s.Outcome(), s.carried(inputs)}
		w.Values = slices.DeleteFunc(w.Values, func(v Value) bool {
			return v.Field == pathField && slices.ContainsFunc(strings.Split(w.Path, "/"), func(fixed string) bool { return v.heldBy(field{value: fixed}) })
		})
		if declared(t.Rules.AtLeastOnce, s.Method, s.Path, s.Operation) {
			writes = slices.DeleteFunc(writes, func(earlier Write) bool { return earlier.Route() == w.Route() })
		}
		writes = append(writes, w)
	}
	slices.SortStableFunc(writes, func(a, b Write) int { return cmp.Compare(a.String(), b.String()) })
	slices.Sort(foreign)
	return writes, slices.Compact(foreign)
}

func (t Traffic) repeats(s Sent) bool {
	others := slices.DeleteFunc(slices.Concat(t.Earlier, t.Sent), func(other Sent) bool { return other.Started.Equal(s.Started) })
	return polled(s, others) && !declared(t.Rules.AtLeastOnce, s.Method, s.Path, s.Operation)
}
