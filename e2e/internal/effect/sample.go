package effect

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A Sample is all that was seen of one run of a step. Nothing in it is redacted.
type Sample struct {
	App traffic.App
	// Goal is the step's words. The rows that it names are what the step is about.
	Goal  string
	Rules spec.Writes
	// Calls and Frames are the page's since it was opened. What came before the step tells what the page has loaded.
	Calls  []traffic.Call
	Frames []browser.SocketFrame
	// Began is when the step did.
	Began time.Time
	// Moments has one for each action that pressed or typed something.
	Moments []Moment
	// End is the page now. Sooner is how it was just after the last action, and is only needed by [Record].
	End, Sooner browser.Snapshot
	// Earlier is what the steps before have left.
	Earlier Memory
	// Changing are values that will differ in the next run, such as unique ones.
	Changing []string
	// File returns the content of a file that can be uploaded, or "". It may be nil.
	File func(name string) string
	// Redact hides secrets in a value before it is shortened for a report. It may be nil.
	Redact func(string) string
}

// A Moment is the page as an action began.
type Moment struct {
	Time time.Time
	Page browser.Snapshot
	// Typed is the text that the action typed. Edits is true if it only changed what a field holds, as typing does and Enter does not.
	Typed string
	Edits bool
}

// Memory is what steps have typed, chosen and pressed. A later step's write may carry it.
type Memory struct {
	Inputs []Input
	rows   []row
}

// With returns what a later step should know: this one's inputs and rows, and the latest of those before.
func (m Memory) With(s Sample) Memory {
	const maxKept = 200 // far more than one form has
	s.Earlier, s.Calls = Memory{}, nil
	r := newRun(s)
	inputs := slices.Concat(m.Inputs, slices.DeleteFunc(r.inputs, func(in Input) bool { return in.label }))
	rows := slices.Concat(m.rows, r.rows)
	return Memory{inputs[max(0, len(inputs)-maxKept):], rows[max(0, len(rows)-maxKept):]}
}

// A run is a sample with what has been worked out from it.
type run struct {
	Sample
	// began is when the first action did. What the page sent before that is none of the step's doing.
	began  time.Time
	inputs []Input
	rows   []row
	// sent are the calls since then that may have changed something.
	sent   []*sent
	loaded loadedData
	// facts has what [run.factsOf] has found so far.
	facts map[rowAt][]fact
	// data returns the fingerprint of the page.
	data     func() string
	steadied map[string]string
	changes  []numberChange
}

func newRun(s Sample) *run {
	if len(s.Moments) == 0 {
		s.Moments = []Moment{{Time: s.Began}}
	}
	r := &run{Sample: s, began: s.Moments[0].Time, facts: map[rowAt][]fact{}, steadied: map[string]string{}}
	if r.Redact == nil {
		r.Redact = func(text string) string { return text }
	}
	r.loaded = loadedData{run: r}
	r.rows = r.findRows()
	r.inputs = r.findInputs()
	r.data = sync.OnceValue(r.fingerprint)
	var calls []traffic.Call
	for _, c := range s.Calls {
		if !c.Started.Before(r.began) && c.Writes() && !c.Retried && !declared(s.Rules.Ignore, c.Method, c.Path, c.Operation) {
			calls = append(calls, c)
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
	for _, c := range r.Calls {
		isGraphQL := c.Protocol == traffic.GraphQL && c.Operation != ""
		again := len(kept) > 0 && kept[len(kept)-1].ID == c.ID && !isGraphQL
		if c.Kind == traffic.Read && c.Method != http.MethodGet && c.Method != http.MethodHead {
			c.Kind = traffic.Unclear // version 1 may have recorded it
		}
		switch {
		case c.Started.Before(r.Began) || !c.IsHTTP() || c.Retried || !c.Writes():
		case again:
			if last := kept[len(kept)-1]; c.Outcome == traffic.Refused {
				last.Outcome, last.Complaint = c.Outcome, c.Complaint
			}
		case isGraphQL:
			kept = append(kept, takeApart(c))
		default:
			whole := r.App.Unopened(c.Request)
			whole.Kind, whole.Idle, whole.Outcome, whole.Complaint = c.Kind, c.Idle, c.Outcome, c.Complaint
			kept = append(kept, takeApart(whole))
		}
	}
	r.sent = slices.DeleteFunc(kept, func(s *sent) bool { return declared(r.Rules.Ignore, s.Method, s.Path, s.Operation) })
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

// momentOf returns the index of the last action that began before a call, which is the one that caused it.
func (r *run) momentOf(s *sent) int {
	after := slices.IndexFunc(r.Moments, func(m Moment) bool { return m.Time.After(s.Started) })
	if after < 0 {
		after = len(r.Moments)
	}
	return max(0, after-1)
}

// byTyping reports whether a call was sent while a field was being edited, as drafts and suggestions are.
func (r *run) byTyping(s *sent) bool { return r.Moments[r.momentOf(s)].Edits }

// pageAt returns the page as it last could be read before a call.
func (r *run) pageAt(s *sent) browser.Snapshot {
	for i := r.momentOf(s); i >= 0; i-- {
		if page := r.Moments[i].Page; page.URL != "" {
			return page
		}
	}
	return browser.Snapshot{}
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
