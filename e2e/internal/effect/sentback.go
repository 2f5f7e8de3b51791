package effect

// The claims about data that is sent back: a loaded document, and the untouched fields of a form.

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// These end the entries of Except that let items go from a list, and change places in it.
const (
	removedItems = " (items)"
	anyOrder     = " (order)"
)

// An echo is a part of a write that was made from loaded data.
type echo struct {
	part field
	base base
	*difference
}

// findEchoes returns the outermost parts of a write that are mostly what the page had loaded.
func (ins *inspector) findEchoes(s *sent) (echoes []echo) {
	for _, part := range s.containers {
		inEcho := slices.ContainsFunc(echoes, func(e echo) bool { return contains(e.part.node, part.node) })
		if inEcho || len(part.items) > 0 || strings.Count(part.name, ".") > maxEchoDepth {
			continue
		}
		bases := ins.index.bases(s, part.node)
		b := mostAlike(bases)
		if own, ok := baseFrom(bases, sourceOf(s.Call)); ok && s.IsStorage() && part.node.Parent == nil && own.source == sourceOf(s.Call) {
			b = own // what a key held is what it is made from, however little is left of it
		} else if b.same == 0 {
			continue
		}
		e := echo{part, b, compare(b.node, part.node, part.name)}
		if e.convinces() || s.IsStorage() && b.source == sourceOf(s.Call) {
			echoes = append(echoes, e)
		}
	}
	return echoes
}

// convinces reports whether so much came back that it is no chance.
func (e echo) convinces() bool {
	sent := 0
	for n := range e.part.node.All() {
		// The items that were added do not count against it.
		if n.Value != "" && (e.was[n] != nil || e.was[n.Parent] != nil && n.Parent.Shape == traffic.Object) {
			sent++
		}
	}
	// A few small numbers, such as the ids of a group's members, may well be in some other record too.
	isTelling := func(n *traffic.Node) bool { return !n.IsLeaf() || !weak(n.Value) }
	if !e.base.distinct && strings.Contains(pathOf(e.base.node), "[]") && !slices.ContainsFunc(e.part.node.Children, isTelling) {
		return false
	}
	enough := e.kept >= minEchoed || e.kept > 0 && e.base.distinct && holdsItems(e.part.node)
	return enough && e.kept*3 >= sent && (e.base.distinct || e.kept > minEchoed || e.kept*2 >= sent && len(e.changed) > 0)
}

// unchanged reports whether a field came back as it was loaded.
func (e echo) unchanged(f field) bool {
	return f.node != nil && e.was[f.node] != nil && !e.changed[f.node]
}

// echoClaims returns the claim that the part is as loaded but for the values, and those about the rows that it leaves out.
func (ins *inspector) echoClaims(s *sent, e echo, values []Value) []Value {
	claim := Value{Field: e.part.name, Is: AsLoaded, From: []string{e.base.source}, Adds: len(e.added), Moves: len(e.moved)}
	except := func(name string) {
		if !slices.Contains(claim.Except, name) {
			claim.Except = append(claim.Except, name)
		}
	}
	var claims []Value
	names, _ := ins.index.rowNames()
	for _, lost := range e.removed {
		if i := slices.IndexFunc(names, func(name string) bool { return ins.index.isRecordOf(name, s, lost.node) }); i >= 0 {
			claims = append(claims, Value{Field: lost.name, Is: Without, Row: names[i]})
		} else {
			except(lost.name + removedItems)
		}
	}
	for _, lost := range e.dropped {
		except(lost.name)
	}
	for _, list := range e.shuffled {
		except(list + anyOrder)
	}
	sure := slices.DeleteFunc(slices.Clone(values), func(v Value) bool { return v.unsure })
	for _, f := range s.fields {
		if e.changed[f.node] && !ins.isOwnChange(s, e, f, sure) {
			except(f.name)
		}
	}
	return append(claims, claim)
}

// isOwnChange reports whether a changed field is one that the step is claimed to change, on that item.
func (ins *inspector) isOwnChange(s *sent, e echo, f field, values []Value) bool {
	return volatile(f.name, f.value) && !empty(f.value) || slices.ContainsFunc(values, func(v Value) bool {
		about := v.Field == f.name || v.Field == f.exact
		// A value that depends on the data may differ, but it is still this field that the step changes.
		return about && v.aboutOneField() && (v.On != "" && ins.index.isOn(v.On, s, f, []echo{e}) || v.On == "" && (f.item() == "" || ins.holds(v, s, f)))
	})
}

// echoFor finds the part of a write that a claim is about, and what it is made from in this run.
func (ins *inspector) echoFor(v Value, s *sent) (echo, bool) {
	i := slices.IndexFunc(s.containers, func(part field) bool { return part.name == v.Field && len(part.items) == 0 })
	if i < 0 || len(v.From) == 0 {
		return echo{}, false
	}
	part := s.containers[i]
	b, found := baseFrom(ins.index.bases(s, part.node), v.From[0])
	if !found {
		b, found = ins.index.pressedBase(s, v.From[0])
	}
	if !found {
		return echo{}, false
	}
	return echo{part, b, compare(b.node, part.node, part.name)}, true
}

// gapIn says why the answer that a claim was made from is not known, if the page has asked for it.
func (st *step) gapIn(from []string) browser.Gap {
	for _, c := range slices.Backward(st.Calls) {
		if len(from) > 0 && strings.HasPrefix(from[0]+" ", sourceOf(c)+" ") {
			return c.ResponseGap
		}
	}
	return ""
}

// notAsLoaded says how a part of a write differs from what was loaded, beyond what the write's claims allow.
func (ins *inspector) notAsLoaded(v Value, w Write, s *sent, e echo) string {
	for _, lost := range e.removed {
		leaves := func(other Value) bool { return other.Is == Without && ins.index.isRecordOf(other.Row, s, lost.node) }
		if !slices.Contains(v.Except, lost.name+removedItems) && !slices.ContainsFunc(w.Values, leaves) {
			return fmt.Sprintf("the item %s is gone", ins.step.spellItem(lost.node))
		}
	}
	for _, lost := range e.dropped {
		// What the page did not send back when it was recorded, or had not loaded then, is not asked for.
		wasSent := slices.ContainsFunc(w.Fields, func(name string) bool { return within(strings.TrimSuffix(name, mayBeEmpty), lost.name) })
		if wasSent && !slices.Contains(v.Except, lost.name) {
			return lost.name + " is gone"
		}
	}
	if i := slices.IndexFunc(e.shuffled, func(list string) bool { return !slices.Contains(v.Except, list+anyOrder) }); i >= 0 {
		return cmp.Or(e.shuffled[i], "it") + " is in another order"
	}
	if len(e.added) > v.Adds {
		return fmt.Sprintf("it has %d new items, not %d", len(e.added), v.Adds)
	}
	if len(e.moved) < v.Moves {
		return "what the step moves is still where it was"
	}
	for _, f := range s.fields {
		if !e.changed[f.node] || slices.Contains(v.Except, f.name) {
			continue
		}
		replacesItem := len(e.added) < v.Adds && f.node.Parent.Shape == traffic.List
		if replacesItem || !ins.isOwnChange(s, e, f, w.Values) && !ins.step.isAsLastStored(s, f) {
			return fmt.Sprintf("%s was %s, and is sent as %s", f.name, ins.step.quote(e.was[f.node].Value), ins.step.quote(f.value))
		}
	}
	return ""
}

// isAsLastStored reports whether a field is as an earlier step last put it at the same address. What was loaded may be older than that.
func (st *step) isAsLastStored(s *sent, f field) bool {
	for _, c := range slices.Backward(st.Calls) {
		if c.Method == http.MethodPut && c.SameRoute(s.Call) && c.Started.Before(st.began) && c.Outcome == traffic.Accepted {
			return len(f.items) == 0 && f.value != "" && c.Body.Get(f.name).String() == f.value
		}
	}
	return false
}

// spellItem names an item by its first text that is no id.
func (st *step) spellItem(item *traffic.Node) string {
	for n := range item.All() {
		if n.Shape == traffic.Text && n.Value != "" && !namesID(n.Key) {
			return st.quote(n.Value)
		}
	}
	return item.Key
}

// untouched returns the fields that the page had before a call and that the step has not edited, each as it was first seen.
func (st *step) untouched(s *sent) (fields []browser.FieldState) {
	page, edited := st.pageAt(s), map[int]bool{}
	st.eachEdit(func(_, now browser.FieldState) { edited[now.Ref] = true })
	first := map[int]browser.FieldState{}
	for _, m := range slices.Backward(st.Moments) {
		for _, f := range m.Page.Fields {
			if m.Page.Document == page.Document {
				first[f.Ref] = f
			}
		}
	}
	// What is typed along with the Enter that sends the form is in no snapshot.
	sending := st.Moments[st.momentOf(s)].Typed
	for _, f := range page.Fields {
		typedInto := sending != "" && slices.ContainsFunc(s.fields, func(g field) bool {
			return g.key == f.Name && g.value != f.Value && slices.ContainsFunc(strings.Fields(sending), func(word string) bool { return strings.Contains(g.value, word) })
		})
		if !edited[f.Ref] && !typedInto && (!isToggle(f) || f.Checked && first[f.Ref].Checked) && f.Type != "password" && f.Type != "file" {
			fields = append(fields, first[f.Ref])
		}
	}
	return fields
}

// sentAs returns what a form sends for a field.
func sentAs(f browser.FieldState) string {
	if f.Type == "select" || f.Type == "checkbox" || f.Type == "radio" {
		return f.Sends
	}
	return f.Value
}

// isAsShown reports whether a write's field is one that the form came with. A hidden one outside of rows is the page's constant, not data.
func isAsShown(f field, untouched []browser.FieldState) bool {
	return f.key != "" && slices.ContainsFunc(untouched, func(control browser.FieldState) bool {
		isData := control.Type != "hidden" || len(f.items) > 0
		return isData && control.Name == f.key && Value{Value: sentAs(control)}.heldBy(f.value)
	})
}

// notAsShown says which untouched field of a name was not sent as it came.
func (st *step) notAsShown(v Value, s *sent) string {
	fields := s.named(v.Field)
	if len(fields) == 0 {
		return "" // that it is there at all is a claim of its own
	}
	controls := st.controlsFor(fields[0], s)
	sends := func(control browser.FieldState) func(field) bool {
		return func(f field) bool { return f.key == control.Name && Value{Value: sentAs(control)}.heldBy(f.value) }
	}
	// A page may have many forms with a field of one name, of which only one is sent.
	if len(fields[0].items) == 0 && slices.ContainsFunc(controls, func(control browser.FieldState) bool { return sends(control)(fields[0]) }) {
		return ""
	}
	for _, control := range controls {
		i := slices.IndexFunc(fields, sends(control))
		if i < 0 {
			return fmt.Sprintf("the form had %s there, which was not sent", st.quote(sentAs(control)))
		}
		fields = slices.Delete(fields, i, i+1)
	}
	return ""
}

// controlsFor returns the untouched controls that send a field, in any row. One that has lost its name goes by its column.
func (st *step) controlsFor(f field, s *sent) []browser.FieldState {
	wanted, _, _ := withoutRowNumbers(f.key)
	named := func(control browser.FieldState) bool {
		starred, _, _ := withoutRowNumbers(control.Name)
		return control.Name == f.key || len(f.items) > 0 && starred == wanted
	}
	columns := map[string]bool{}
	for _, control := range st.pageAt(s).Fields {
		columns[control.Path] = columns[control.Path] || named(control) && len(f.items) > 0
	}
	return slices.DeleteFunc(st.untouched(s), func(control browser.FieldState) bool {
		return !named(control) && (control.Name != "" || control.Type == "checkbox" || !columns[control.Path])
	})
}
