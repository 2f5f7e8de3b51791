package effect

import (
	"net/http"
	"slices"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A Withholdable is a write that a test can be run without, to see whether it notices.
type Withholdable struct {
	traffic.Call
	// Skip is how many calls that fit come before it. Times is 1, or 0 for an autosave, of which all must be withheld.
	Skip, Times int

	pattern string
}

// Fits reports whether a call of another run is on the write's route, whatever its ids.
func (w Withholdable) Fits(c traffic.Call) bool {
	return c.Method == w.Method && c.Origin == w.Origin && c.Operation == w.Operation && c.ActionID() == w.ActionID() && words.GlobPath(w.pattern, c.Path)
}

// ListWithholdable picks out of a test's calls the requests that wrote to the app and were accepted. A batch is one.
// Changing are the values that will differ in another run.
func ListWithholdable(calls []traffic.Call, rules spec.Writes, m Memory, changing []string) (writes []Withholdable) {
	for i, c := range calls {
		counts := c.Kind == traffic.Write || c.Kind == traffic.Unclear && m.isCarriedBy(c)
		own := c.IsHTTP() && c.Ours && !c.Idle && c.Type != beacon && c.AnsweredBy == browser.ByServer
		if !counts || !own || c.Outcome != traffic.Accepted || declared(rules.Ignore, c.Method, c.Path, c.Operation) {
			continue
		}
		w := Withholdable{Call: c, Times: 1, pattern: Pattern(c.Path, changing)}
		if slices.ContainsFunc(writes, func(other Withholdable) bool { return other.ID == c.ID || other.Times == 0 && other.Fits(c) }) {
			continue
		}
		requests := map[uint64]bool{}
		for _, earlier := range calls[:i] {
			if w.Fits(earlier) && earlier.ID != c.ID {
				requests[earlier.ID] = true
			}
		}
		w.Skip = len(requests)
		overwrites := c.Method == http.MethodPut || c.Method == http.MethodPatch
		if c.Deferred && overwrites || declared(rules.AtLeastOnce, c.Method, c.Path, c.Operation) {
			w.Times = 0
		}
		writes = append(writes, w)
	}
	return writes
}

// isCarriedBy reports whether a call has something that was typed or pressed.
func (m Memory) isCarriedBy(c traffic.Call) bool {
	return slices.ContainsFunc(takeApart(c).fields, func(f field) bool {
		typed := slices.ContainsFunc(m.Inputs, func(in Input) bool {
			_, holds := in.in(f)
			return holds && !weak(in.Text)
		})
		return !f.inPath() && (typed || !weak(f.value) && slices.ContainsFunc(m.rows, func(own row) bool {
			return slices.ContainsFunc(own.facts, func(known fact) bool { return known.isID() && known.holds(f.value) })
		}))
	})
}
