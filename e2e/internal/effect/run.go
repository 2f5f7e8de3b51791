package effect

import (
	"net/http"
	"slices"

	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A run is one sample with the parts that read it. It decides which of the page's calls are the step's writes.
type run struct {
	step      *step
	index     *rowIndex
	inspector *inspector
	page      *pageDiff
	// sent are the calls since the step began that may have changed something.
	sent []*sent
	// parts holds what midway has returned.
	parts map[int]*run
}

func newRun(s Sample) *run {
	st := newStep(s)
	index := &rowIndex{step: st, loaded: loadedData{step: st}, facts: map[rowAt][]fact{}}
	r := &run{step: st, index: index, inspector: &inspector{st, index}, page: newPageDiff(st, index), parts: map[int]*run{}}
	var calls []traffic.Call
	for _, c := range s.Calls {
		if !c.Started.Before(st.began) && c.Writes() && !c.Retried && !declared(s.Rules.Ignore, c.Method, c.Path, c.Operation) {
			calls = append(calls, withJobsEnd(c, s.Calls))
		}
	}
	for _, c := range lastStored(calls) {
		r.sent = append(r.sent, takeApart(c))
	}
	return r
}

// asVersion1Saw leaves of the step's calls what version 1 saw: whole HTTP requests to the app, with only GraphQL opened.
func (r *run) asVersion1Saw() {
	var kept []*sent
	for _, c := range r.step.Calls {
		isGraphQL := c.Protocol == traffic.GraphQL && c.Operation != ""
		again := len(kept) > 0 && kept[len(kept)-1].ID == c.ID && !isGraphQL
		if c.Kind == traffic.Read && c.Method != http.MethodGet && c.Method != http.MethodHead {
			c.Kind = traffic.Unclear // version 1 may have recorded it
		}
		switch {
		case c.Started.Before(r.step.Began) || !c.IsHTTP() || c.Retried || !c.Writes():
		case again:
			if last := kept[len(kept)-1]; c.Outcome == traffic.Refused {
				last.Outcome, last.Complaint = c.Outcome, c.Complaint
			}
		case isGraphQL:
			kept = append(kept, takeApart(c))
		default:
			whole := r.step.App.Unopened(c.Request)
			whole.Kind, whole.Idle, whole.Outcome, whole.Complaint = c.Kind, c.Idle, c.Outcome, c.Complaint
			kept = append(kept, takeApart(whole))
		}
	}
	r.sent = slices.DeleteFunc(kept, func(s *sent) bool { return declared(r.step.Rules.Ignore, s.Method, s.Path, s.Operation) })
}

// lastStored keeps only the last write to each key of storage.
func lastStored(calls []traffic.Call) []traffic.Call {
	last := map[string]int{}
	for i, c := range calls {
		if c.IsStorage() {
			last[c.Path] = i
		}
	}
	var kept []traffic.Call
	for i, c := range calls {
		if !c.IsStorage() || last[c.Path] == i {
			kept = append(kept, c)
		}
	}
	return kept
}

// declared reports whether one of the routes that a test names fits a call.
func declared(routes []string, method, path, operation string) bool {
	return slices.ContainsFunc(routes, func(route string) bool {
		wanted, address := spec.SplitRoute(route)
		named := operation != "" && (words.Glob(address, operation) || words.GlobPath(address, path+"/"+operation))
		return (wanted == "" || wanted == method) && (words.GlobPath(address, path) || named)
	})
}

// Waiting returns the step's own writes that have had no answer yet.
func Waiting(s Sample) (waiting []traffic.Call) {
	r := newRun(s)
	for _, sent := range r.sent {
		if sent.IsHTTP() && sent.Pending() && sent.Type != beacon && r.counts(sent) {
			waiting = append(waiting, sent.Call)
		}
	}
	return waiting
}
