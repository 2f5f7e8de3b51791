package effect

// Holding one call to the claims of one recorded write.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// mayBeEmpty ends the name of a field that was empty, or holds other rows' data.
	mayBeEmpty = "?"
	// inHeader ends the name of one that is a header.
	inHeader = " (header)"
	// maxQuoted is how many characters of a value a report shows.
	maxQuoted = 80
)

// An inspector compares what a call carries with what is claimed of it.
type inspector struct {
	step  *step
	index *rowIndex
}

// aboutOneField reports whether a claim is met by a single field, and not by a whole list or document.
func (v Value) aboutOneField() bool {
	return !slices.Contains([]Kind{AsLoaded, AsShown, Unticked, Returned, Replied, Without, Length, Position}, v.Is)
}

// essential reports whether a write that has no such field at all has lost the step's own data, and not just changed its shape.
func (v Value) essential() bool {
	return v.Is == Typed || v.Is == File || v.Is == Entered || v.Is == RowID || v.Is == AsLoaded
}

// holds reports whether a field meets a claim, whichever item it is on.
func (ins *inspector) holds(v Value, s *sent, f field) bool {
	known := func(facts []fact) bool {
		return f.value != "" && slices.ContainsFunc(facts, func(known fact) bool { return known.holds(f.value) })
	}
	literal := v.Value != "" && v.heldBy(f.value)
	switch v.Is {
	case File:
		return ins.step.holdsFile(v.Value, f)
	case Entered:
		return slices.ContainsFunc(ins.step.inputs, func(in Input) bool {
			return !in.old && !in.label && len(in.Names) > 0 && in.Text != "" && (in.mixed || !slices.ContainsFunc(ins.step.inputs, Input.isMixed)) && hasAllWords(f.value, in.Text)
		})
	case Date:
		return ins.step.isKnownDate(v, f)
	case Default:
		return ins.step.isDefault(v, s, f)
	case RowID, RowData:
		return literal || known(lookUp(ins.index.factsOf(v.Row, s.Started), v))
	case PageID:
		for _, source := range slices.Concat(v.From, []string{inHeading, inForm}) {
			if facts := ins.index.pageIDs(source, s, f); len(facts) > 0 {
				return known(facts)
			}
		}
		return !empty(f.value)
	case Answered:
		given := slices.DeleteFunc(ins.index.loaded.given(s.Started), func(other fact) bool { return !slices.Contains(v.From, other.source) })
		return literal || known(given) || len(given) == 0 && !empty(f.value)
	default:
		return literal
	}
}

// A finding is how a call compares with a recorded write's values and fields.
type finding struct {
	// wrong has what is wrong with each claim that fails, by its index in the write's values.
	wrong map[int]string
	// lost are the fields that are gone or have been emptied. renamed has the new name of those whose value is now in another.
	lost    []string
	renamed map[string]string
	// quoted are the fields that hold their value as text, and did not.
	quoted []string
}

// inspect holds a call to all that is claimed of a write's content.
func (ins *inspector) inspect(w Write, s *sent, c Claims) finding {
	found := finding{wrong: map[int]string{}, renamed: map[string]string{}}
	sameData := sync.OnceValue(func() bool { return ins.step.prints.hadSameData(c, s) })
	var echoes []echo
	for i, v := range w.Values {
		if v.Is != AsLoaded {
			continue
		}
		if e, ok := ins.echoFor(v, s); ok {
			echoes = append(echoes, e)
			if why := ins.notAsLoaded(v, w, s, e); why != "" {
				found.wrong[i] = fmt.Sprintf("%s is not as it was loaded: %s", v.name(), why)
			}
		} else if gap := ins.step.gapIn(v.From); gap != "" {
			found.wrong[i] = fmt.Sprintf("%s cannot be checked: what the page loaded %s", v.name(), gap)
		}
	}
	for i, v := range w.Values {
		if v.SameData && !sameData() || v.Is == AsLoaded {
			continue
		}
		if !v.aboutOneField() {
			if why := ins.inspectList(v, s, echoes); why != "" {
				found.wrong[i] = why
			}
			continue
		}
		meets := func(f field) bool {
			// The link that has a row's id has the route's words too.
			isRoute := v.Is != Typed && f.inPath() && slices.Contains(strings.Split(w.Path, "/"), f.value)
			return !isRoute && ins.holds(v, s, f) && (v.On == "" || ins.index.isOn(v.On, s, f, echoes))
		}
		own := s.named(v.Field)
		if stray := w.strayIn(v, own, meets); stray != nil {
			found.wrong[i] = fmt.Sprintf("%s also has %s, and had one value", v.name(), ins.step.quote(stray.value))
			continue
		}
		if slices.ContainsFunc(own, meets) {
			if v.Unquoted && !slices.ContainsFunc(own, func(f field) bool { return f.isUnquoted() && meets(f) }) {
				found.quoted = append(found.quoted, v.Field)
			}
			continue
		}
		moved := slices.IndexFunc(s.fields, func(f field) bool { return w.mayHaveRenamed(v, f) && meets(f) })
		// On another route, the same part of the path may be something else. Version 1 did not say which part it meant.
		leftPath := len(own) > 0 && own[0].inPath() && (c.Upgraded || !words.GlobPath(w.Path, s.Path))
		switch {
		case (len(own) == 0 || leftPath) && moved >= 0:
			found.renamed[v.Field] = s.fields[moved].claimed()
		case len(own) > 0 || v.essential():
			found.wrong[i] = ins.sayWrong(v, s, own)
		}
	}
	found.lost = ins.lostFields(w, s, echoes, func() bool { return !sameData() })
	return found
}

// strayIn returns a value that has joined the right one in a field which was no list, as when a write goes to every row.
func (w Write) strayIn(v Value, own []field, meets func(field) bool) *field {
	i := slices.IndexFunc(own, func(f field) bool { return len(f.items) > 0 && f.value != "" && !meets(f) })
	if i < 0 || !v.essential() || !slices.Contains(w.Fields, v.Field) || !slices.ContainsFunc(own, meets) {
		return nil
	}
	return &own[i]
}

// mayHaveRenamed reports whether a field may be a claim's own under a new name. A small value must keep its last name, or have a new field.
func (w Write) mayHaveRenamed(v Value, f field) bool {
	isNew := !slices.Contains(w.Fields, f.claimed()) && !slices.Contains(w.Fields, f.claimed()+mayBeEmpty)
	return isNew && (len(w.Fields) > 0 && !f.inPath() || !weak(f.value) || sameName(f.name, v.Field) || v.Is == RowID)
}

func (ins *inspector) sayWrong(v Value, s *sent, own []field) string {
	switch {
	case s.RequestGap != "":
		return fmt.Sprintf("%s cannot be checked: the body %s", v.name(), s.RequestGap)
	case len(own) == 0:
		return v.name() + " is not there"
	case v.Is == RowID && len(lookUp(ins.index.factsOf(v.Row, s.Started), v)) == 0:
		return fmt.Sprintf("%s cannot be checked: the page has no id for %s", v.name(), cmp.Or(quoted(v.Row), "what was pressed"))
	case v.On != "" && slices.ContainsFunc(own, func(f field) bool { return ins.holds(v, s, f) }):
		return fmt.Sprintf("%s is on another item than %q", v.name(), v.On)
	}
	seen := own[len(own)-1]
	if i := slices.IndexFunc(own, func(f field) bool { return v.On != "" && ins.index.isOn(v.On, s, f, nil) }); i >= 0 {
		seen = own[i]
	}
	_, wanted, _ := strings.Cut(v.String(), v.name())
	return fmt.Sprintf("%s is %s, not %s", v.name(), ins.step.quote(seen.value), strings.TrimLeft(strings.TrimPrefix(wanted, " is "), "= "))
}

// inspectList says what is wrong with a claim about a whole list or column, or returns "".
func (ins *inspector) inspectList(v Value, s *sent, echoes []echo) string {
	items := s.itemsOf(v.Field)
	position := func() int {
		return slices.IndexFunc(items, func(it item) bool { return ins.index.wasRecordOf(v.Row, s, it, echoes) || ins.index.owns(v.Row, s, it) })
	}
	isThere := slices.ContainsFunc(s.containers, func(part field) bool { return part.name == v.Field })
	switch {
	case v.Is == AsShown:
		if why := ins.step.notAsShown(v, s); why != "" {
			return v.name() + " is not as the form showed it: " + why
		}
	case v.Is == Returned:
		return responses{ins.step}.notReturned(v, s)
	case v.Is == Replied && s.Method == traffic.MethodSend && !s.Replied:
		return "the server has not replied"
	case v.Is == Unticked && slices.ContainsFunc(s.named(v.Field), func(f field) bool { return f.value != "" && !isNo.MatchString(f.value) }):
		return v.name() + " is ticked, and was not when it was recorded"
	case v.Is == Without && position() >= 0:
		return fmt.Sprintf("%s still has %q", v.name(), v.Row)
	case v.Is == Length && len(v.From) > 0:
		return notAsMany(v, s)
	case v.Is == Length && isThere && strconv.Itoa(len(items)) != v.Value:
		return fmt.Sprintf("%s has %s, not %s", v.name(), progress.Count(len(items), "item"), v.Value)
	case v.Is == Position && isThere && strconv.Itoa(position()) != v.Value:
		return fmt.Sprintf("%s has %q at %d, not at %s", v.name(), v.Row, position(), v.Value)
	}
	return ""
}

// stamp fits the time or the random number that a page adds to an address, as in "?1798582242192", to get past caches.
var stamp = regexp.MustCompile(`^[\d.]{8,}$`)

// fieldNames lists what a call sends, for a later run to send again. Of a list it takes the fields that every item has.
func fieldNames(s *sent, values []Value) (names []string) {
	cameBack := func(f field) bool {
		return slices.ContainsFunc(values, func(v Value) bool { return v.Is == AsLoaded && within(f.name, v.Field) })
	}
	counts, emptied, lengths := map[string]int{}, map[string]bool{}, map[string]int{}
	for _, f := range s.fields {
		counts[f.claimed()]++
		emptied[f.claimed()] = emptied[f.claimed()] || empty(f.value) || len(f.items) > 0 || cameBack(f)
	}
	for _, f := range s.fields {
		name := f.claimed()
		if len(f.items) > 0 && !cameBack(f) {
			list := f.items[len(f.items)-1].list
			if lengths[list] == 0 {
				lengths[list] = len(s.itemsOf(list))
			}
			if counts[name] < lengths[list] {
				continue
			}
		}
		if emptied[name] {
			name += mayBeEmpty
		}
		isCacheBuster := empty(f.value) && stamp.MatchString(f.name)
		if !f.inPath() && !isCacheBuster {
			names = append(names, name)
		}
	}
	names = append(names, headersOf(s)...)
	slices.Sort(names)
	return slices.Compact(names)
}

// bindingHeader is one that says whose write it is, or on what condition it is made.
var bindingHeader = regexp.MustCompile(`^(authorization|if-match|(x-)?idempotency-key|x-(tenant|org|organi[sz]ation|workspace|account)(-id)?)$`)

// headersOf names such headers as if they were fields. Their values are never kept.
func headersOf(s *sent) (names []string) {
	for name, values := range s.RequestHeaders {
		last := values[0][strings.LastIndex(values[0], " ")+1:]
		if name = strings.ToLower(name); bindingHeader.MatchString(name) && !empty(last) {
			names = append(names, name+inHeader)
		}
	}
	return names
}

// lostFields returns the recorded fields that a call lacks, or has emptied. What is sent back is held to what was loaded instead.
func (ins *inspector) lostFields(w Write, s *sent, echoes []echo, otherData func() bool) (lost []string) {
	filled := map[string]bool{}
	for _, f := range s.fields {
		for _, name := range []string{f.name, f.exact} {
			filled[name] = filled[name] || !empty(f.value)
		}
	}
	for _, name := range headersOf(s) {
		filled[name] = true
	}
	for _, part := range s.containers {
		filled[part.name] = filled[part.name] || len(part.node.Children) > 0
	}
	for _, recorded := range w.Fields {
		name, mayBe := strings.CutSuffix(recorded, mayBeEmpty)
		isFilled, isThere := filled[name]
		if isFilled || isThere && mayBe || !isThere && otherData() && ins.step.cameUnticked(name, s) {
			continue
		}
		inEmptyList := slices.ContainsFunc(s.containers, func(part field) bool { return mayBe && len(part.node.Children) == 0 && within(name, part.name) })
		wasLoaded := slices.ContainsFunc(echoes, func(e echo) bool { return within(name, e.part.name) && e.wasLoadedOnly(name, w) })
		if strings.HasSuffix(name, inHeader) || !inEmptyList && !wasLoaded {
			lost = append(lost, name)
		}
	}
	return lost
}

// wasLoadedOnly reports whether a field is one that only the loaded data decides on, and no value of the step's.
func (e echo) wasLoadedOnly(name string, w Write) bool {
	return !slices.ContainsFunc(w.Values, func(v Value) bool { return v.Field == name && v.aboutOneField() })
}

// cameUnticked reports whether a field is a box that is not ticked, which a form leaves out.
// That is the record's own data only if the rest of the page's data differs too. Otherwise the form has forgotten it.
func (st *step) cameUnticked(name string, s *sent) bool {
	return slices.ContainsFunc(st.pageAt(s).Fields, func(control browser.FieldState) bool {
		starred, _, _ := withoutRowNumbers(control.Name)
		return starred == name && control.Type == "checkbox" && !control.Checked
	})
}
