package effect

// The calls that only ask: a search, a filter, the next page. A page may do without them, but one that it sends must ask the right thing.

import (
	"net/http"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// maxReads bounds the reads of one step that are looked into.
const maxReads = 20

// queryWords name the constants that say which data is asked for.
var queryWords = strings.Fields("page sort order dir direction status state filter")

// asks reports whether a call asks the app for data, at a person's word.
func asks(c traffic.Call) bool {
	return c.Kind == traffic.Read && c.Ours && !c.Background && !c.IsResource() && (c.Method == http.MethodGet || c.Protocol != "")
}

// lastReads returns those that the step's last action caused. Earlier ones may be overtaken.
func (r *run) lastReads() (reads []*sent) {
	last := r.step.Moments[len(r.step.Moments)-1].Time
	for _, c := range r.step.Calls {
		if asks(c) && !c.Started.Before(last) && len(reads) < maxReads {
			reads = append(reads, takeApart(c))
		}
	}
	return reads
}

// recordReads claims the last call of each route that carries what the step typed or pressed.
func (r *run) recordReads() (reads []Write) {
	for _, s := range slices.Backward(r.lastReads()) {
		if s.Outcome != traffic.Accepted || slices.ContainsFunc(reads, func(w Write) bool { return w.routes(s) }) {
			continue
		}
		w := r.writeOf(s)
		w.Read, w.Fields = true, nil
		w.Values = slices.DeleteFunc(w.Values, func(v Value) bool {
			isQuery := v.Is == Constant && hasWord(v.Field, queryWords) && !hasWord(v.Field, []string{"size", "per"})
			return v.Is != Typed && (v.Is != RowID || v.Row == "" || v.SameData) && !isQuery
		})
		for i := range w.Values {
			w.Values[i].From = nil // an address may go by any id of the row
		}
		if len(w.Values) > 0 {
			reads = append(reads, w)
		}
	}
	return reads
}

// matchRead is content with a call that asked the right thing at any time, since a page may load data ahead.
func (m *matcher) matchRead(i int) {
	w := m.claims.Writes[i]
	var last *sent
	for _, s := range m.run.lastReads() {
		if w.routes(s) {
			last = s
		}
	}
	if last == nil {
		return
	}
	compare := func(s *sent) match {
		// Of an answer to a read, only the status says that it failed: the rest is data.
		if s.Status < http.StatusBadRequest {
			s.Outcome, s.Status = traffic.Accepted, http.StatusOK
		}
		w.Outcome = "2xx"
		result := m.compare(i, w, s)
		result.line.Open = true
		return result
	}
	result := compare(last)
	for _, c := range slices.Backward(m.step.Calls) {
		if result.line.Verdict != verdict.Same && asks(c) && w.routes(&sent{Call: c}) {
			if other := compare(takeApart(c)); other.line.Verdict == verdict.Same {
				result = other
			}
		}
	}
	m.matches = append(m.matches, result)
}
