package effect

// Holding one call to the claims of one recorded write.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
)

const (
	// mayBeEmpty ends the name of a field that was empty, or holds other rows' data.
	mayBeEmpty = "?"
	// maxQuoted is how many characters of a value a report shows.
	maxQuoted = 80
)

func (r *run) quote(value string) string {
	return `"` + progress.Line(r.Redact(value), maxQuoted) + `"`
}

// aboutOneField reports whether a claim is met by a single field, and not by a whole list or document.
func (v Value) aboutOneField() bool {
	return !slices.Contains([]Kind{AsLoaded, AsShown, Without, Length, Position}, v.Is)
}

// essential reports whether a write that has no such field at all has lost the step's own data, and not just changed its shape.
func (v Value) essential() bool {
	return v.Is == Typed || v.Is == File || v.Is == Entered || v.Is == RowID || v.Is == AsLoaded
}

// holds reports whether a field meets a claim, whichever item it is on.
func (r *run) holds(v Value, s *sent, f field) bool {
	known := func(facts []fact) bool {
		return f.value != "" && slices.ContainsFunc(facts, func(known fact) bool { return known.holds(f.value) })
	}
	literal := v.Value != "" && v.heldBy(f.value)
	switch v.Is {
	case File:
		return r.holdsFile(v.Value, f)
	case Entered:
		return slices.ContainsFunc(r.inputs, func(in Input) bool {
			return !in.old && !in.label && len(in.Names) > 0 && in.Text != "" && (in.mixed || !slices.ContainsFunc(r.inputs, Input.isMixed)) && hasAllWords(f.value, in.Text)
		})
	case RowID, RowData:
		return literal || known(lookUp(r.factsOf(v.Row, s.Started), v))
	case PageID:
		for _, source := range slices.Concat(v.From, []string{inHeading, inForm}) {
			if facts := r.pageIDs(source, s, f); len(facts) > 0 {
				return known(facts)
			}
		}
		return !empty(f.value)
	case Answered:
		given := slices.DeleteFunc(r.loaded.given(s.Started), func(other fact) bool { return !slices.Contains(v.From, other.source) })
		return literal || known(given) || len(given) == 0 && !empty(f.value)
	default:
		return literal
	}
}

// isOn reports whether a field is in a row's item.
func (r *run) isOn(name string, s *sent, f field, echoes []echo) bool {
	return slices.ContainsFunc(f.items, func(it item) bool {
		if it.node != nil && slices.ContainsFunc(echoes, func(e echo) bool { return e.was[it.node] != nil }) && r.wasRecordOf(name, s, it, echoes) {
			return true
		}
		return r.owns(name, s, it)
	})
}

// wasRecordOf reports whether an item was a row's as it was loaded.
func (r *run) wasRecordOf(name string, s *sent, it item, echoes []echo) bool {
	return slices.ContainsFunc(echoes, func(e echo) bool { return e.was[it.node] != nil && r.isRecordOf(name, s, e.was[it.node]) })
}

// A finding is how a call compares with a recorded write's values and fields.
type finding struct {
	// wrong has what is wrong with each claim that fails, by its index in the write's values.
	wrong map[int]string
	// lost are the fields that are gone or have been emptied. renamed has the new name of those whose value is now in another.
	lost    []string
	renamed map[string]string
}

// inspect holds a call to all that is claimed of a write's content.
func (r *run) inspect(w Write, s *sent, c Claims) finding {
	found := finding{wrong: map[int]string{}, renamed: map[string]string{}}
	var echoes []echo
	for i, v := range w.Values {
		if v.Is != AsLoaded {
			continue
		}
		if e, ok := r.echoFor(v, s); ok {
			echoes = append(echoes, e)
			if why := r.notAsLoaded(v, w, s, e); why != "" {
				found.wrong[i] = fmt.Sprintf("%s is not as it was loaded: %s", v.name(), why)
			}
		}
	}
	for i, v := range w.Values {
		if v.SameData && c.Data != r.data() || v.Is == AsLoaded {
			continue
		}
		if !v.aboutOneField() {
			if why := r.inspectList(v, s, echoes); why != "" {
				found.wrong[i] = why
			}
			continue
		}
		meets := func(f field) bool { return r.holds(v, s, f) && (v.On == "" || r.isOn(v.On, s, f, echoes)) }
		own := s.named(v.Field)
		if slices.ContainsFunc(own, meets) {
			continue
		}
		moved := slices.IndexFunc(s.fields, func(f field) bool { return w.mayHaveRenamed(v, f) && meets(f) })
		switch {
		case (len(own) == 0 || own[0].inPath()) && moved >= 0:
			found.renamed[v.Field] = s.fields[moved].claimed()
		case len(own) > 0 || v.essential():
			found.wrong[i] = r.sayWrong(v, s, own)
		}
	}
	found.lost = r.lostFields(w, s, echoes, func() bool { return c.Data != r.data() })
	return found
}

// mayHaveRenamed reports whether a field may be a claim's own under a new name. A small value must keep its last name, or have a new field.
func (w Write) mayHaveRenamed(v Value, f field) bool {
	isNew := !slices.Contains(w.Fields, f.claimed()) && !slices.Contains(w.Fields, f.claimed()+mayBeEmpty)
	return isNew && (len(w.Fields) > 0 && !f.inPath() || !weak(f.value) || sameName(f.name, v.Field) || v.Is == RowID)
}

func (r *run) sayWrong(v Value, s *sent, own []field) string {
	switch {
	case s.RequestGap != "":
		return fmt.Sprintf("%s cannot be checked: the body %s", v.name(), s.RequestGap)
	case len(own) == 0:
		return v.name() + " is not there"
	case v.Is == RowID && len(lookUp(r.factsOf(v.Row, s.Started), v)) == 0:
		return fmt.Sprintf("%s cannot be checked: the page has no id for %s", v.name(), cmp.Or(quoted(v.Row), "what was pressed"))
	case v.On != "" && slices.ContainsFunc(own, func(f field) bool { return r.holds(v, s, f) }):
		return fmt.Sprintf("%s is on another item than %q", v.name(), v.On)
	}
	seen := own[len(own)-1]
	if i := slices.IndexFunc(own, func(f field) bool { return v.On != "" && r.isOn(v.On, s, f, nil) }); i >= 0 {
		seen = own[i]
	}
	_, wanted, _ := strings.Cut(v.String(), v.name())
	return fmt.Sprintf("%s is %s, not %s", v.name(), r.quote(seen.value), strings.TrimLeft(wanted, "= "))
}

// inspectList says what is wrong with a claim about a whole list or column, or returns "".
func (r *run) inspectList(v Value, s *sent, echoes []echo) string {
	items := s.itemsOf(v.Field)
	position := func() int {
		return slices.IndexFunc(items, func(it item) bool { return r.wasRecordOf(v.Row, s, it, echoes) || r.owns(v.Row, s, it) })
	}
	isThere := slices.ContainsFunc(s.containers, func(part field) bool { return part.name == v.Field })
	switch {
	case v.Is == AsShown:
		if why := r.notAsShown(v, s); why != "" {
			return v.name() + " is not as the form showed it: " + why
		}
	case v.Is == Without && position() >= 0:
		return fmt.Sprintf("%s still has %q", v.name(), v.Row)
	case v.Is == Length && isThere && strconv.Itoa(len(items)) != v.Value:
		return fmt.Sprintf("%s has %s, not %s", v.name(), progress.Count(len(items), "item"), v.Value)
	case v.Is == Position && isThere && strconv.Itoa(position()) != v.Value:
		return fmt.Sprintf("%s has %q at %d, not at %s", v.name(), v.Row, position(), v.Value)
	}
	return ""
}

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
		if !f.inPath() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// lostFields returns the recorded fields that a call lacks, or has emptied. What is sent back is held to what was loaded instead.
func (r *run) lostFields(w Write, s *sent, echoes []echo, otherData func() bool) (lost []string) {
	filled := map[string]bool{}
	for _, f := range s.fields {
		for _, name := range []string{f.name, f.exact} {
			filled[name] = filled[name] || !empty(f.value)
		}
	}
	for _, part := range s.containers {
		filled[part.name] = filled[part.name] || len(part.node.Children) > 0
	}
	for _, recorded := range w.Fields {
		name, mayBe := strings.CutSuffix(recorded, mayBeEmpty)
		isFilled, isThere := filled[name]
		if isFilled || isThere && mayBe || !isThere && otherData() && r.cameUnticked(name, s) {
			continue
		}
		inEmptyList := slices.ContainsFunc(s.containers, func(part field) bool { return mayBe && len(part.node.Children) == 0 && within(name, part.name) })
		if !inEmptyList && !slices.ContainsFunc(echoes, func(e echo) bool { return within(name, e.part.name) && e.wasLoadedOnly(name, w) }) {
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
func (r *run) cameUnticked(name string, s *sent) bool {
	return slices.ContainsFunc(r.pageAt(s).Fields, func(control browser.FieldState) bool {
		starred, _, _ := withoutRowNumbers(control.Name)
		return starred == name && control.Type == "checkbox" && !control.Checked
	})
}
