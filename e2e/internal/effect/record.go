package effect

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// beacon is Chrome's type for what navigator.sendBeacon sends.
	beacon = "Ping"
	// maxWriteDelay is how long after the last action a timer's write can still be asked of a replay, which would not wait much longer.
	maxWriteDelay = 6 * time.Second
)

// Record returns what a step is claimed to bring about. It also lists the other sites that it wrote to and that are not checked.
func Record(s Sample) (claims Claims, unchecked []string) {
	r := newRun(s)
	route := traffic.RouteOf(cmp.Or(s.Sooner.URL, s.End.URL))
	claims = Claims{Route: Pattern(route, slices.Concat(s.Changing, r.index.loaded.ids(route))), Data: r.step.prints.data(), FirstData: r.step.prints.firstData()}
	claims.looser = looserFingerprints(s)
	var counted, late []*sent
	for _, sent := range r.sent {
		switch {
		case r.counts(sent) || r.isAboutPage(sent) || r.isLikeCounted(sent):
			counted = append(counted, sent)
		case sent.Ours && sent.Kind == traffic.Write && sent.Idle && sent.IsHTTP() && !r.step.ticks(sent):
			late = append(late, sent)
		case !sent.Ours && sent.Kind == traffic.Write && !sent.Idle && sent.Type != beacon:
			unchecked = append(unchecked, sent.Origin)
		}
	}
	if len(counted) == 0 {
		counted = slices.DeleteFunc(slices.Clone(r.sent), func(s *sent) bool { return !r.isCommand(s) })
	}
	claims.Writes = r.recordWrites(counted, late)
	claims.Page = r.page.recordPage(claims)
	claims.Page = append(claims.Page, r.recordMidway(claims)...)
	if len(counted) == 0 {
		claims.Writes = append(claims.Writes, r.recordReads()...)
	}
	slices.Sort(unchecked)
	return r.keepWhatHolds(claims), slices.Compact(unchecked)
}

// counts reports whether a call is a write of the step's. One that may be something else counts only by what it carries.
func (r *run) counts(s *sent) bool {
	switch {
	case !s.Ours && (s.Type == beacon || s.IsStorage()):
		return false
	case !s.Ours:
		return r.carriesInput(s) || r.carriesRow(s) && r.index.deliveredRow(s.Origin)
	case s.Kind == traffic.Write && !s.Idle:
		return true
	case s.Event != "" && !slices.ContainsFunc(r.explain(s), func(v Value) bool { return v.essential() && s.hasStrong(v.Field) }):
		return false // the "step": 2 of a report may be a typed number or an id by chance
	}
	return r.carriesInput(s) || r.carriesRow(s)
}

// isLikeCounted reports whether a press sent a call with the same name as one that counts, and so of the same kind.
func (r *run) isLikeCounted(s *sent) bool {
	return s.Operation != "" && s.Event == "" && !r.step.byTimer(s) && slices.ContainsFunc(r.sent, func(other *sent) bool {
		return other.SameRoute(s.Call) && r.step.momentOf(other) != r.step.momentOf(s) && r.counts(other)
	})
}

// isCommand reports whether a call that carries nothing of the step's is still what its last press did:
// a socket's message such as {"type": "start"}, or a change to the stored data that the page's rows show.
func (r *run) isCommand(s *sent) bool {
	byLastPress := r.step.momentOf(s) == len(r.step.Moments)-1 && !r.step.byTimer(s)
	if !s.IsStorage() {
		return s.Ours && s.Method == traffic.MethodSend && byLastPress && traffic.IsCommand(s.Operation)
	}
	isShown := false
	for n := range traffic.Tree(s.Answer).All() {
		isShown = isShown || hasWord(n.Key, nameWords) && !weak(n.Value) && len(inRows(linesWith(r.step.pageAt(s), n.Value))) > 0
	}
	return s.Ours && byLastPress && isShown && len(r.lastReads()) == 0
}

// isAboutPage reports whether a server action carries the page's subject, or a form that earlier steps filled in.
func (r *run) isAboutPage(s *sent) bool {
	return s.Protocol == traffic.ServerAction && !s.Idle && slices.ContainsFunc(r.explain(s), func(v Value) bool {
		return v.Is == PageID || v.Is == RowID || v.Is == AsShown || v.Is == Typed && !weak(v.Value)
	})
}

// carriesInput reports whether a call has something that this step typed or chose. The name of a row is not that.
func (r *run) carriesInput(s *sent) bool {
	return slices.ContainsFunc(r.explain(s), func(v Value) bool {
		return v.Is == File || v.Is == Entered || v.Is == Typed && slices.ContainsFunc(r.step.inputs, func(in Input) bool {
			isRow := in.label && !slices.ContainsFunc(r.step.rows, func(own row) bool { return own.control == "option" && own.name == in.Text })
			return !in.old && !isRow && (in.Text == v.Value && !v.SameData || in.Toggle && truth.MatchString(v.Value))
		})
	})
}

// carriesRow reports whether a call has the name or the id of something that this step pressed.
func (r *run) carriesRow(s *sent) bool {
	names, acted := r.index.rowNames()
	pressed := func(name string) bool { return slices.Contains(names[:acted], name) }
	return slices.ContainsFunc(r.explain(s), func(v Value) bool {
		// Every message of a socket has its address, whatever it is about, and a report may have the page's.
		if s.Method == traffic.MethodSend && strings.HasPrefix(v.Field, pathPrefix) || slices.ContainsFunc(s.named(v.Field), r.step.isPageAddress) {
			return false
		}
		if v.Is == Typed && v.heldBy(s.Event) { // a report of a press is often named after its button
			return false
		}
		byID := v.Is == RowID && (v.Row == "" || pressed(v.Row))
		return byID || pressed(v.On) || v.Is == Without && pressed(v.Row) || v.Is == Typed && pressed(v.Value)
	})
}

// isPageAddress reports whether a field holds the address of a page that the step was on, or the end of one.
func (st *step) isPageAddress(f field) bool {
	return strings.Contains(f.value, "/") && slices.ContainsFunc(st.pages(), func(page browser.Snapshot) bool { return strings.HasSuffix(page.URL, f.value) })
}

// recordWrites makes claims of the counted calls. The late ones came after their action was over, and are only allowed:
// on a quicker machine they are part of it, and would be new.
func (r *run) recordWrites(counted, late []*sent) (writes []Write) {
	for _, s := range late {
		// On the route of a required write, an optional one would hide its double.
		if w := r.writeOf(s); !slices.ContainsFunc(counted, w.routes) {
			w.Optional = true
			writes = append(writes, w)
		}
	}
	for i, s := range counted {
		later := counted[i+1:]
		if slices.ContainsFunc(later, func(next *sent) bool { return r.supersedes(next, s) }) {
			continue
		}
		w := r.writeOf(s)
		w.Repeats = s.Idle && r.step.ticks(s) || s.Kind == traffic.Unclear && r.step.byTyping(s) && !s.IsStorage() ||
			slices.ContainsFunc(counted[:i], func(earlier *sent) bool { return r.supersedes(s, earlier) })
		w.Optional = r.dependsOnTiming(s, counted)
		writes = append(writes, w)
	}
	// Storage is only a cache where the step sends something.
	isStorage := func(w Write) bool { return w.Method == traffic.MethodStore || w.Method == traffic.MethodRemove }
	if slices.ContainsFunc(writes, func(w Write) bool { return !w.Optional && !isStorage(w) }) {
		writes = slices.DeleteFunc(writes, isStorage)
	}
	for i, w := range writes {
		if w.Optional {
			writes[i].Fields, writes[i].Values = nil, nil
		}
	}
	slices.SortStableFunc(writes, func(a, b Write) int { return cmp.Compare(a.String(), b.String()) })
	return slices.CompactFunc(writes, func(a, b Write) bool { return a.Optional && b.Optional && a.String() == b.String() })
}

func (r *run) writeOf(s *sent) Write {
	values := slices.Clone(r.explain(s))
	changing := slices.Concat(r.step.Changing, r.index.loaded.ids(s.Path))
	for _, f := range s.fields {
		looksUp := func(v Value) bool {
			return v.Field == f.name && (v.Is != Typed || !v.heldBy(f.value) || r.step.isNameOfRow(v.Value))
		}
		if f.inPath() && slices.ContainsFunc(values, looksUp) {
			changing = append(changing, f.value)
		}
	}
	w := Write{Method: s.Method, Origin: s.Origin, Path: Pattern(s.Path, changing), Outcome: outcomeOf(s), timed: s.Deferred || s.Idle}
	w.Operation, _ = withoutIDs(s.Operation)
	w.Mutates, w.GetsMarkup = s.Mutates, getsMarkup(s)
	if s.IsStorage() {
		w.Path = storagePattern(s.Path, changing)
	}
	// A part of the path that stands in the pattern needs no claim of its own.
	w.Values = slices.DeleteFunc(values, func(v Value) bool {
		inPattern := strings.HasPrefix(v.Field, pathPrefix) && v.Is == Typed && slices.ContainsFunc(strings.Split(w.Path, "/"), v.heldBy)
		return inPattern || v.Is == Constant && v.Value == s.Operation
	})
	for i, v := range w.Values {
		w.Values[i].Unquoted = (v.Is == Typed || v.Is == Constant) && !v.SameData && slices.ContainsFunc(s.named(v.Field), func(f field) bool {
			return f.isUnquoted() && v.heldBy(f.value)
		})
	}
	slices.SortStableFunc(w.Values, func(a, b Value) int { return cmp.Compare(a.Field, b.Field) })
	w.Fields = fieldNames(s, w.Values)
	return w
}

func (st *step) isNameOfRow(name string) bool {
	return slices.ContainsFunc(st.rows, func(own row) bool { return own.control == "" && own.name == name })
}

// storagePattern is [Pattern] for a storage key. A digit in one is mostly a version.
func storagePattern(path string, changing []string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		isRecordKey := segments[0] == string(browser.IndexedDB) && i == len(segments)-1 && !enumLike.MatchString(segment)
		if isID(segment) || isRecordKey || slices.ContainsFunc(changing, func(value string) bool { return !weak(value) && strings.Contains(segment, value) }) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

func getsMarkup(s *sent) bool {
	return s.Type != "Document" && s.Status/100 == 2 && strings.HasPrefix(strings.TrimSpace(s.ResponseBody), "<")
}

// outcomeOf is the status class, and whether the answer says that the write failed all the same.
func outcomeOf(s *sent) string {
	outcome := fmt.Sprintf("%dxx", s.Status/100)
	switch {
	case !s.IsHTTP():
		outcome = delivered
	case s.Outcome == traffic.Unknown:
		return unanswered
	}
	if s.Outcome == traffic.Refused && s.Status < http.StatusBadRequest {
		return outcome + withErrors
	}
	return outcome
}

// supersedes reports whether a call stores again all that an earlier one did, as an autosave does.
// Writes that follow their clicks are counted, since one fewer is a lost click.
func (r *run) supersedes(later, earlier *sent) bool {
	if !later.SameRoute(earlier.Call) || earlier.Outcome == traffic.Refused {
		return false
	}
	if declared(r.step.Rules.AtLeastOnce, later.Method, later.Path, later.Operation) {
		return true
	}
	// What a timer puts in one place, with nothing of the step's in it, is such state as a layout. Its fields come and go.
	if later.Method == http.MethodPut && r.step.byTimer(earlier) && !slices.ContainsFunc(r.explain(earlier), Value.essential) {
		return true
	}
	overwrites := later.Method == http.MethodPut || later.Method == http.MethodPatch
	drafts := r.step.byTyping(earlier) && (earlier.Deferred || earlier.Kind == traffic.Unclear || r.step.byTyping(later))
	autosaves := overwrites && (r.step.byTimer(earlier) || r.step.byTimer(later))
	if !drafts && !earlier.Idle && !autosaves {
		return false
	}
	rowsOf := func(s *sent) (rows []string) {
		for _, v := range r.explain(s) {
			if v.Is == RowID {
				rows = append(rows, v.Row)
			}
		}
		return rows
	}
	lacks := func(f field) bool { return f.item() == "" && !later.has(f.name) }
	return !slices.ContainsFunc(earlier.fields, lacks) && slices.Equal(rowsOf(later), rowsOf(earlier))
}

// dependsOnTiming reports whether a quicker or a slower run may rightly lack a write.
func (r *run) dependsOnTiming(s *sent, counted []*sent) bool {
	if declared(r.step.Rules.AtLeastOnce, s.Method, s.Path, s.Operation) || s.IsStorage() {
		return false
	}
	var own []Value
	for _, v := range r.explain(s) {
		if v.Is == Typed || v.Is == RowID || v.Is == Entered {
			own = append(own, v)
		}
	}
	// A draft is needless once another write has its values, or longer ones.
	sentAgain := !slices.ContainsFunc(own, func(v Value) bool {
		return !slices.ContainsFunc(counted, func(other *sent) bool {
			final := !other.IsStorage() && (other.Started.After(s.Started) || s.Idle && !other.Idle) && (!other.SameRoute(s.Call) || !r.step.byTimer(other))
			return other != s && final && slices.ContainsFunc(r.explain(other), func(theirs Value) bool {
				return theirs.Is == v.Is && theirs.Row == v.Row && words.Contains(theirs.Value, v.Value)
			})
		})
	})
	last := r.step.Moments[len(r.step.Moments)-1].Time
	switch {
	case s.Type == beacon:
		return len(own) == 0
	case s.Idle:
		return sentAgain || !r.carriesInput(s) && r.step.ticks(s) || r.isSlowAutosave(s) || s.Started.Sub(last) > maxWriteDelay
	case s.Started.Before(last):
		return sentAgain && (s.Deferred && (len(own) > 0 && r.carriesInput(s) || r.step.byTyping(s)) || r.step.byTyping(s) && s.Kind == traffic.Unclear)
	}
	return s.Deferred && s.Started.Sub(last) > maxWriteDelay
}

// isSlowAutosave reports whether a clock's write is the first to store what an earlier step typed.
// That has waited for longer than a replay would, so the write fell due only because the model was slow.
func (r *run) isSlowAutosave(s *sent) bool {
	storedBefore := func(text string) bool {
		return slices.ContainsFunc(r.step.Calls, func(c traffic.Call) bool {
			return c.IsHTTP() && c.Writes() && c.Started.Before(s.Started) && (c.SameRoute(s.Call) || strings.Contains(c.Body.Raw, text))
		})
	}
	return slices.ContainsFunc(r.explain(s), func(v Value) bool {
		typedEarlier := slices.ContainsFunc(r.step.inputs, func(in Input) bool { return in.old && !in.label && in.Text == v.Value })
		return v.Is == Typed && typedEarlier && !storedBefore(v.Value)
	})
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
