package effect

// The calls that no recorded write has taken: doubles, new writes, and those that are none of the step's doing.

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// judgeSurplus judges a call that has no recorded partner.
func (m *matcher) judgeSurplus(s *sent) {
	line := verdict.Effect{Seen: s.String(), Verdict: verdict.New}
	twin := slices.IndexFunc(m.matches, func(other match) bool {
		return other.write >= 0 && other.sent != nil && !m.claims.Writes[other.write].Read && m.claims.Writes[other.write].routes(s) &&
			other.sent.ActionID() == s.ActionID() && m.isSameCall(m.claims.Writes[other.write], s)
	})
	switch {
	case twin >= 0 && m.isDouble(m.matches[twin], s):
		w := m.claims.Writes[m.matches[twin].write]
		line = verdict.Effect{Seen: m.inspector.describe(w, s), Verdict: verdict.Doubled, Open: m.syncs(w, s)}
	case twin >= 0 || !m.isNew(s):
		return
	case s.Outcome == traffic.Refused:
		line.Verdict, line.Open = verdict.Refused, s.MayRetry()
	default:
		line.Why = fmt.Sprintf("%s is a write that the recording does not have (%s)", s.Route(), s.Why)
		line.Seen, line.Open = m.inspector.describe(m.run.writeOf(s), s), s.IsHTTP() && s.Pending()
	}
	m.matches = append(m.matches, match{write: -1, sent: s, line: line})
}

// isSameCall tells a second call on a route from a new one that only fits its pattern, as /cart/empty fits /cart/*.
func (m *matcher) isSameCall(w Write, s *sent) bool {
	return !strings.Contains(w.Path, "*") || m.run.writeOf(s).Path == w.Path || len(w.Values) > 0 && len(m.inspector.inspect(w, s, m.claims).wrong) == 0
}

// isDouble reports whether a second call on a write's route does its work again, or more of it.
func (m *matcher) isDouble(first match, s *sent) bool {
	w := m.claims.Writes[first.write]
	same := len(m.inspector.inspect(w, s, m.claims).wrong) == 0
	switch {
	case s.Idle:
		return same && (slices.ContainsFunc(w.Values, Value.essential) || !m.step.ticks(s))
	case !same && m.step.byTimer(s) && s.Started.Before(first.sent.Started): // a draft
		return false
	case m.syncs(w, s):
		return !m.endsRight(w)
	}
	return m.run.counts(s) || same && len(w.Values) > 0 || s.Method == traffic.MethodRemove
}

// isNew reports whether a call on no recorded route is a write to the app that the step caused.
func (m *matcher) isNew(s *sent) bool {
	isLast := m.step.momentOf(s) == len(m.step.Moments)-1
	isDraft := m.step.byTyping(s) && (s.Kind == traffic.Unclear || s.Deferred && !isLast)
	// A worker's timers cannot be told from the rest of its work, but what it sent before the step is no news.
	isRoutine := s.Source.Place == browser.InWorker && !m.run.carriesInput(s) && !m.run.carriesRow(s) &&
		slices.ContainsFunc(m.step.Calls, func(other traffic.Call) bool { return other.Started.Before(m.step.began) && other.SameRoute(s.Call) })
	unseenByVersion1 := m.claims.Upgraded && (s.Type == beacon || s.Source.Place == browser.InWorker || s.Kind == traffic.Unclear ||
		s.Method == http.MethodGet || s.Started.Before(m.step.began))
	if s.IsStorage() {
		return s.Method == traffic.MethodRemove && m.removesRecord(s)
	}
	return s.Ours && !s.Idle && s.Kind != traffic.Refresh && m.run.counts(s) && !isDraft && !isRoutine && !unseenByVersion1
}

// removesRecord reports whether a call deletes a record from a store of IndexedDB that the recording only adds to.
func (m *matcher) removesRecord(s *sent) bool {
	return strings.HasPrefix(s.Path, string(browser.IndexedDB)) && !strings.HasSuffix(s.Path, "/") && !s.Idle &&
		slices.ContainsFunc(m.claims.Writes, func(w Write) bool { return w.Method == traffic.MethodStore && words.GlobPath(w.Path, s.Path) })
}

// syncs reports whether one action has the page store an object field by field, as a client that mirrors its state does.
// How often such a client writes depends on how its requests race, so what counts is how it ends.
func (m *matcher) syncs(w Write, s *sent) bool {
	parts := slices.DeleteFunc(slices.Clone(m.claims.Writes), func(other Write) bool { return other.Route() != w.Route() })
	fields := map[string]bool{}
	for _, part := range parts {
		typed := slices.DeleteFunc(slices.Clone(part.Values), func(v Value) bool { return v.Is != Typed })
		if len(typed) == 0 || slices.ContainsFunc(typed, func(v Value) bool { return fields[v.Field] }) {
			return false
		}
		for _, v := range typed {
			fields[v.Field] = true
		}
	}
	stray := func(other *sent) bool {
		return w.routes(other) && !other.Idle && (!other.SameRoute(s.Call) || outcomeOf(other) != w.Outcome || m.step.momentOf(other) != m.step.momentOf(s))
	}
	return (s.Method == http.MethodPut || s.Method == http.MethodPatch) && len(parts) > 1 && !slices.ContainsFunc(m.run.sent, stray)
}

// endsRight reports whether the last call to have each typed field of a route holds its value.
func (m *matcher) endsRight(w Write) bool {
	for _, part := range m.claims.Writes {
		for _, v := range part.Values {
			var last []field
			for _, s := range m.run.sent {
				if own := s.named(v.Field); part.Route() == w.Route() && w.routes(s) && !s.Idle && len(own) > 0 {
					last = own
				}
			}
			if v.Is == Typed && len(last) > 0 && !slices.ContainsFunc(last, func(f field) bool { return v.heldBy(f.value) }) {
				return false
			}
		}
	}
	return true
}
