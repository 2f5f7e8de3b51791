package effect

// Where each value of a write came from. That decides what it is held to in another run.

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// maxSmall is the largest number that one sample takes for a constant. Larger ones are mostly times and ids.
	maxSmall = 100
	// maxConstant is the longest text that is, in bytes.
	maxConstant = 200
	// maxExplained bounds the fields of one write that are traced to their sources. Those that hold an input always are.
	maxExplained = 2000
)

// The sources of a page's id.
const (
	inAddress = "address"
	inHeading = "heading"
	inForm    = "form"
)

// An explainer traces the fields of one write.
type explainer struct {
	step      *step
	index     *rowIndex
	inspector *inspector
	s         *sent
	echoes    []echo
	untouched []browser.FieldState
	names     []string
	acted     int
	facts     map[string][]fact
	given     []fact
	// owners has the row of each item that has been asked about.
	owners map[string]string
}

// explain returns the claims about a write's values.
func (r *run) explain(s *sent) []Value {
	if s.explained != nil {
		return *s.explained
	}
	x := &explainer{
		step: r.step, index: r.index, inspector: r.inspector, s: s, facts: map[string][]fact{}, owners: map[string]string{},
		echoes: r.inspector.findEchoes(s), untouched: r.step.untouched(s), given: r.index.loaded.given(s.Started),
	}
	x.names, x.acted = r.index.rowNames()
	for _, name := range append(x.names, "") {
		x.facts[name] = r.index.factsOf(name, s.Started)
	}
	var values []Value
	add := func(more ...Value) {
		for _, v := range more {
			if !slices.ContainsFunc(values, func(other Value) bool { return reflect.DeepEqual(v, other) }) {
				values = append(values, v)
			}
		}
	}
	traced := 0
	for _, f := range s.fields {
		if x.cameBack(f) && len(f.items) > 0 && !x.isMoved(f) || traced >= maxExplained && len(x.fromInputs(f)) == 0 {
			continue
		}
		traced++
		add(x.explainField(f)...)
	}
	for _, e := range x.echoes {
		add(r.inspector.echoClaims(s, e, values)...)
	}
	add(x.explainLists()...)
	add(x.defaultsOf()...)
	add(responses{r.step}.returnedOf(s, values)...)
	add(replyOf(s)...)
	add(listedOf(s, values)...)
	add(pickedOf(s, values)...)
	add(responses{r.step}.readBackOf(s, values)...)
	s.explained = &values
	return values
}

func (x *explainer) cameBack(f field) bool {
	return slices.ContainsFunc(x.echoes, func(e echo) bool { return e.unchanged(f) })
}

// isMoved reports whether a field's item has come from another list.
func (x *explainer) isMoved(f field) bool {
	return f.node != nil && slices.ContainsFunc(x.echoes, func(e echo) bool { return slices.Contains(e.moved, f.node.Parent) })
}

func (x *explainer) explainField(f field) []Value {
	if x.cameBack(f) { // it still has to be the right record that came back, in the right place
		if v, ok := x.fromRow(f); ok && v.Is == RowID {
			v.On = x.rowAround(f)
			return []Value{v}
		}
		if x.isBoundWord(f) {
			return []Value{{Field: f.claimed(), Is: Constant, Value: f.value, SameData: true}}
		}
		return nil
	}
	if isAsShown(f, x.untouched) {
		return []Value{{Field: f.claimed(), Is: AsShown}}
	}
	if f.value == "" {
		return nil
	}
	on := x.rowOn(f)
	values := x.fromInputs(f)
	if len(values) == 0 {
		if v, ok := x.fromElsewhere(f, on); ok {
			values = []Value{v}
		}
	}
	values = append(values, x.step.dateOf(x.s, f, values)...)
	for i, v := range values {
		if on != "" && on != v.Row && words.Squash(on) != words.Squash(v.Value) {
			values[i].On, values[i].Field = on, f.name
		} else if outer := x.rowAround(f); outer != "" && outer != on {
			values[i].On = outer
		}
	}
	return values
}

// isBoundWord reports whether a field is a word among a call's arguments, such as "approve".
// The page may have loaded it with the row's button, but it says what to do and is no data.
func (x *explainer) isBoundWord(f field) bool {
	return len(f.items) == 0 && allDigits.MatchString(lastPart(f.name)) && enumLike.MatchString(f.value) && !isID(f.value)
}

// rowOn returns the name of the row whose item a field is in. rowAround does so for the items around that one.
func (x *explainer) rowOn(f field) string {
	if len(f.items) == 0 {
		return ""
	}
	return x.ownerOf(f.items[len(f.items)-1])
}

func (x *explainer) rowAround(f field) string {
	for i := len(f.items) - 2; i >= 0; i-- {
		if name := x.ownerOf(f.items[i]); name != "" {
			return name
		}
	}
	return ""
}

func (x *explainer) ownerOf(it item) string {
	if _, known := x.owners[it.id]; !known {
		x.owners[it.id] = x.findOwner(it)
	}
	return x.owners[it.id]
}

func (x *explainer) findOwner(it item) string {
	// An item that has been renamed is known by the name that it had.
	for _, owns := range []func(string) bool{
		func(name string) bool { return x.index.wasRecordOf(name, x.s, it, x.echoes) },
		func(name string) bool { return x.index.owns(name, x.s, it) },
	} {
		if i := slices.IndexFunc(x.names, owns); i >= 0 {
			return x.names[i]
		}
	}
	return ""
}

// fromInputs returns the ways in which a field holds what was typed or chosen.
func (x *explainer) fromInputs(f field) (found []Value) {
	for _, in := range x.step.inputs {
		if in.file && x.step.holdsFile(in.Text, f) {
			return []Value{{Field: f.claimed(), Is: File, Value: in.Text}}
		}
		v, ok := in.in(f)
		if !ok || in.label && hasWord(f.name, wordingWords) || f.inPath() && !x.isVariable(f) {
			continue
		}
		if weak(v.Value) && !in.names(f) {
			if slices.ContainsFunc(x.s.fields, func(other field) bool { return in.names(other) && v.heldBy(other.value) }) {
				continue
			}
			// Of several fields that hold a small number, any may do so by chance.
			v.SameData = slices.ContainsFunc(x.s.fields, func(other field) bool { return other.name != f.name && other.node != nil && v.heldBy(other.value) })
		}
		if in.mixed {
			v = Value{Field: v.Field, Is: Entered}
		}
		found = append(found, v)
	}
	if entered := (Value{Field: f.claimed(), Is: Entered}); len(found) > 0 && x.inspector.holds(entered, x.s, f) && slices.ContainsFunc(x.step.inputs, Input.isMixed) {
		found = append(found, entered)
	}
	return strictest(found)
}

func (in Input) isMixed() bool { return in.mixed }

// isVariable reports whether a part of a path may hold an input. The "archive" of /mail/7/archive is the route, whatever the button says.
func (x *explainer) isVariable(f field) bool {
	return !slices.ContainsFunc(x.step.rows, func(own row) bool {
		return own.control != "" && own.control != "option" && words.Squash(own.name) == words.Squash(f.value)
	})
}

// strictest keeps the way that says it all. Where a field has more than any input, it keeps each input that is no part of another.
func strictest(found []Value) []Value {
	slices.SortStableFunc(found, func(a, b Value) int {
		return cmp.Compare(slices.Index(matches, a.Match), slices.Index(matches, b.Match))
	})
	if i := slices.IndexFunc(found, func(v Value) bool { return v.Is == Typed && v.Match != Within }); i >= 0 {
		return found[i : i+1]
	}
	return slices.DeleteFunc(slices.Clone(found), func(v Value) bool {
		return v.Is == Typed && slices.ContainsFunc(found, func(other Value) bool { return other.Value != v.Value && strings.Contains(other.Value, v.Value) })
	})
}

// holdsFile reports whether a field has a file's content, as it is or in base64. Of a form's file, only the size is known.
func (st *step) holdsFile(name string, f field) bool {
	if st.File == nil || st.File(name) == "" {
		return false
	}
	content := st.File(name)
	if strings.HasSuffix(f.key, traffic.SizeSuffix) {
		return f.value == strconv.Itoa(len(content))
	}
	return strings.TrimSpace(f.value) == strings.TrimSpace(content) || strings.HasSuffix(f.value, base64.StdEncoding.EncodeToString([]byte(content)))
}

// explainLists claims how long each list is that was not loaded, and where in it a row has been put.
func (x *explainer) explainLists() (values []Value) {
	for _, list := range x.s.containers {
		items := x.s.itemsOf(list.name)
		if len(list.items) > 0 || len(items) == 0 || items[0].node == nil || items[0].node.Parent != list.node {
			continue
		}
		own := 0
		var positions []Value
		for i, it := range items[:min(len(items), maxExplained)] {
			name := x.ownerOf(it)
			if name != "" || it.node.IsLeaf() && len(x.fromInputs(x.s.byItem[it.id][0])) > 0 {
				own++
			}
			if slices.Contains(x.names[:x.acted], name) && x.step.isNameOfRow(name) && len(items) > 1 && list.node.Shape == traffic.List && !x.stayed(it) {
				positions = append(positions, Value{Field: list.name, Is: Position, Row: name, Value: strconv.Itoa(i), SameData: true})
			}
		}
		// A list of the ids that were picked is the step's own, and has no order. Any other may hold what was there already.
		picked := own == len(items) && items[0].node.IsLeaf() && !x.s.IsStorage() && x.s.Method != http.MethodPut
		if !picked {
			values = append(values, positions...)
		}
		// One that leaves out more than it holds is a list of changes.
		if !slices.ContainsFunc(x.echoes, func(e echo) bool { return contains(e.part.node, list.node) && len(e.removed) < len(items) }) {
			values = append(values, Value{Field: list.name, Is: Length, Value: strconv.Itoa(len(items)), SameData: !picked, unsure: own == 0 && !x.carriesInput()})
		}
	}
	return values
}

// stayed reports whether an item is where it was in the list that was loaded.
func (x *explainer) stayed(it item) bool {
	return slices.ContainsFunc(x.echoes, func(e echo) bool {
		old := e.was[it.node]
		return old != nil && old.Key == it.key
	})
}

func (x *explainer) carriesInput() bool {
	return slices.ContainsFunc(x.s.fields, func(f field) bool { return len(f.items) > 0 && !weak(f.value) && len(x.fromInputs(f)) > 0 })
}
