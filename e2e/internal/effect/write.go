package effect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/steps/words"
)

// A Write is what a recording keeps of a request that changed something.
type Write struct {
	Method    string  `json:"method"`
	Origin    string  `json:"origin,omitempty"`
	Path      string  `json:"path"`
	Operation string  `json:"operation,omitempty"`
	Outcome   string  `json:"outcome"`
	Values    []Value `json:"values,omitempty"`
	// Repeats marks an autosave, whose count depends on timing.
	Repeats bool `json:"repeats,omitempty"`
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
