package effect

// Two things that a write does not carry of the step's own: the choices that its form came with, and what its answer gives back.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// defaultsOf claims the choices that were left as the form had them, and the boxes that were left unticked.
// They are constants of a blank form. In any other they may be a record's, and so depend on the page's data.
func (x *explainer) defaultsOf() (values []Value) {
	page := x.step.pageAt(x.s)
	sameData := !x.step.isBlankForm() || strings.Contains(Pattern(traffic.RouteOf(page.URL), nil), "*")
	isForm := false
	for _, f := range x.s.fields {
		isForm = isForm || f.key != "" && slices.ContainsFunc(page.Fields, func(control browser.FieldState) bool { return control.Name == f.key })
		i := slices.IndexFunc(x.untouched, func(control browser.FieldState) bool { return isAsShown(f, []browser.FieldState{control}) })
		if i < 0 || len(f.items) > 0 || f.value == "" || volatile(f.name, f.value) || hasWord(f.name, chanceWords) || x.cameBack(f) {
			continue
		}
		control, v := x.untouched[i], Value{Field: f.claimed(), Is: Default, Value: f.value, SameData: sameData}
		if control.Type == "select" && !enumLike.MatchString(f.value) && control.Value != f.value {
			v.Row = control.Value
		}
		if isID(f.value) && !weak(f.value) {
			v.Value = ""
		}
		if (isChoice(control) || f.value == "1") && v.Value+v.Row != "" && x.step.Redact(v.Row) == v.Row {
			values = append(values, v)
		}
	}
	for _, control := range page.Fields {
		isSent := slices.ContainsFunc(x.s.fields, func(f field) bool { return f.key == control.Name })
		name, _, number := withoutRowNumbers(control.Name)
		if isForm && control.Type == "checkbox" && !control.Checked && control.Edits == 0 && name != "" && number == "" && !isSent {
			values = append(values, Value{Field: name, Is: Unticked, SameData: sameData})
		}
	}
	return values
}

// isDefault reports whether a field holds the recorded choice: by its value or, where that is an id, by the option's words.
func (st *step) isDefault(v Value, s *sent, f field) bool {
	return v.Value != "" && v.heldBy(f.value) || v.Row != "" && slices.ContainsFunc(st.untouched(s), func(control browser.FieldState) bool {
		return control.Name == f.key && words.Squash(control.Value) == words.Squash(v.Row)
	})
}

// answerFields lists the single values of an answer that are in no list, by their paths.
func answerFields(s *sent) map[string]string {
	fields := map[string]string{}
	if !s.Answer.Exists() {
		return fields
	}
	var visit func(n *traffic.Node)
	visit = func(n *traffic.Node) {
		if n.IsLeaf() {
			fields[pathOf(n)] = n.Value
		} else if !holdsItems(n) {
			for _, child := range n.Children {
				visit(child)
			}
		}
	}
	visit(s.Loaded()[0])
	return fields
}

// isReturned allows for a server that tidies a value, or adds a time to a date.
func isReturned(sent, answered string) bool {
	return slices.ContainsFunc([]Match{Exactly, Loosely, InCents, AsTime}, func(match Match) bool { return Value{Value: sent, Match: match}.heldBy(answered) }) ||
		timeLike.MatchString(sent) && strings.HasPrefix(answered, strings.TrimSuffix(sent, "Z"))
}

// returnedOf claims the typed and constant fields that the answer repeats. That is the server's word for what it has stored.
func returnedOf(s *sent, values []Value) (returned []Value) {
	if !s.IsHTTP() || s.Outcome != traffic.Accepted {
		return nil
	}
	answer := answerFields(s)
	for _, v := range values {
		own := s.named(v.Field)
		if v.Is != Typed && v.Is != Constant && v.Is != Entered || len(own) != 1 || own[0].inPath() || v.unsure {
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(answer)) {
			if sameName(path, v.Field) && isReturned(own[0].value, answer[path]) {
				returned = append(returned, Value{Field: v.Field, Is: Returned, From: []string{path}})
				break
			}
		}
	}
	return returned
}

// notReturned says what an answer holds in place of a value that was sent. One that no longer has the field says nothing.
func (st *step) notReturned(v Value, s *sent) string {
	own := s.named(v.Field)
	if len(own) != 1 || len(v.From) == 0 {
		return ""
	}
	if answered, has := answerFields(s)[v.From[0]]; has && !isReturned(own[0].value, answered) {
		return fmt.Sprintf("%s is %s, and the answer has %s", v.name(), st.quote(own[0].value), st.quote(answered))
	}
	return ""
}
