package effect

// The choices that a form came with, and that the step left alone.

import (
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
