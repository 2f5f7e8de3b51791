package effect

// The sources of a value that nobody typed: a row, the page, an answer, or the page's own code.

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// fromElsewhere explains a value that nobody typed.
func (x *explainer) fromElsewhere(f field, on string) (Value, bool) {
	if len(f.items) > 0 && on == "" && !x.isNewItem(f) && len(x.s.byItem[f.item()]) > 1 {
		return Value{}, false // it is another row's
	}
	if f.inPath() && Pattern(f.value, x.index.loaded.ids(f.value)) != "*" && !x.isOwnSlug(f.value) {
		return Value{}, false
	}
	if v, ok := x.fromRow(f); ok {
		return v, true
	}
	for _, source := range []string{inAddress, inHeading, inForm} {
		v := Value{Field: f.claimed(), Is: PageID, From: []string{source}}
		mayBeID := (f.inPath() || namesID(f.name) || isID(f.value) && !weak(f.value)) && !volatile(f.name, f.value)
		if source == inForm && allDigits.MatchString(f.value) && !namesID(f.name) {
			continue // it is a setting, such as a time to live
		}
		// Where several headings have records, as the columns of a board do, none of them is the page's subject.
		known := x.index.pageIDs(source, x.s, f)
		if mayBeID && len(known) > 0 && !slices.ContainsFunc(known, func(other fact) bool { return !other.holds(f.value) }) {
			return v, true
		}
	}
	if v, ok := x.fromAnswer(f); ok {
		return v, true
	}
	if len(f.items) > 0 && on == "" && !x.isNewItem(f) {
		return Value{}, false
	}
	if v, ok := x.fromOtherRecord(f); ok || f.inPath() {
		return v, ok
	}
	return x.asConstant(f)
}

// isOwnSlug reports whether a word in a path is an id in the markup of a row that was pressed.
func (x *explainer) isOwnSlug(value string) bool {
	return slices.ContainsFunc(x.names[:x.acted], func(name string) bool {
		return slices.ContainsFunc(x.facts[name], func(f fact) bool { return f.isID() && f.value == value })
	})
}

// isNewItem reports whether a field's item has something that the step typed, or is the only one of its list.
func (x *explainer) isNewItem(f field) bool {
	return len(x.s.itemsOf(f.items[len(f.items)-1].list)) == 1 ||
		slices.ContainsFunc(x.s.byItem[f.item()], func(other field) bool { return !weak(other.value) && len(x.fromInputs(other)) > 0 })
}

// fromRow explains a value that is known of a row: its id, or other data such as its price.
func (x *explainer) fromRow(f field) (Value, bool) {
	saysID := f.inPath() || namesID(f.name)
	isFlag := f.node != nil && f.node.Shape == traffic.Boolean
	for i, name := range append(x.names, "") {
		if isFlag && name != "" && !x.step.isNameOfRow(name) { // any record of that name may have it by chance
			continue
		}
		holding := slices.DeleteFunc(slices.Clone(x.facts[name]), func(known fact) bool {
			return f.value == "" || !known.holds(f.value) || !x.plausible(f, known, i < x.acted || name == "")
		})
		if len(holding) == 0 {
			continue
		}
		v := Value{Field: f.claimed(), Is: RowData, Row: name, From: bestSources(holding, f.name)}
		isKey := func(known fact) bool { return known.source == "@data-id" && known.value == f.value && !weak(f.value) }
		if slices.ContainsFunc(holding, fact.isID) && (isID(f.value) || wrappedID.MatchString(f.value)) || saysID || slices.ContainsFunc(holding, isKey) {
			v.Is = RowID
		}
		if !saysID && (weak(f.value) || v.Is == RowData && !volatile(f.name, f.value) && len(f.value) <= maxConstant) {
			v.Value = f.value
		}
		return v, true
	}
	return Value{}, false
}

// plausible reports whether a field holds a fact by more than chance.
func (x *explainer) plausible(f field, known fact, pressed bool) bool {
	alike := sameName(known.source, f.name) || sameName(strings.TrimPrefix(known.source, "@data-"), f.name)
	switch {
	case known.shared || known.source == "@name" || known.own && !known.isID(), hasWord(f.name, proofWords):
		return false
	case known.endsWrapped(f.value):
		return pressed && known.trust(f.name) >= trustedID
	case known.source == inRank:
		return hasWord(f.name, []string{"index", "idx", "i", "row"})
	case enumLike.MatchString(f.value) && !isID(f.value): // a word in a button's markup is a constant of the page
		return !onPage(known.source) && (alike || namesID(known.source)) || known.isID() && known.value == f.value && (f.inPath() || namesID(f.name))
	case !weak(f.value):
		return !onPage(known.source) || known.source == inNumber || known.value == f.value || isID(f.value)
	case alike:
		return pressed || namesID(f.name)
	case known.source == inNumber:
		return pressed && hasWord(f.name, []string{"price", "amount", "cost"})
	}
	isOther := hasWord(f.name, quantityWords) || hasWord(f.name, derivedWords) || hasWord(f.name, volatileWords) || f.node != nil && f.node.Shape == traffic.Boolean
	return known.isID() && !isOther && (pressed || known.trust(f.name) >= trustedID && (f.inPath() || namesID(f.name)))
}

// pageIDs returns the texts in which the id of a page's subject is, from one source.
func (ix *rowIndex) pageIDs(source string, s *sent, f field) (facts []fact) {
	page := ix.step.pageAt(s)
	switch source {
	case inAddress:
		if u, err := url.Parse(page.URL); err == nil {
			facts = append(facts, fact{source: "@" + inAddress, value: u.Path + "?" + u.RawQuery + "#" + u.Fragment})
		}
	case inHeading:
		for _, line := range page.Lines {
			if line.Heading && line.Row == browser.NoRow {
				facts = append(facts, slices.DeleteFunc(ix.loaded.beside(line.Text, nil, s.Started), func(known fact) bool { return known.trust(f.name) < trustedID })...)
			}
		}
	case inForm:
		for _, control := range page.Fields {
			if control.Type == "hidden" && f.key != "" && control.Name == f.key {
				facts = append(facts, fact{source: inForm, value: control.Value})
			}
		}
	}
	return facts
}

// fromAnswer explains a value that the app gave out: the id of what the step has just made, a version, a signed address.
func (x *explainer) fromAnswer(f field) (Value, bool) {
	for _, known := range slices.Backward(x.given) {
		generatedID := isID(f.value) && !weak(f.value)
		alike := sameName(known.source, f.name) && !truth.MatchString(f.value) && !hasWord(f.name, quantityWords) && len(f.items) == 0
		// The 12 of /projects/12 is a projectId.
		alike = alike || f.inPath() && words.Squash(known.source) == strings.TrimSuffix(words.Squash(lastPart(f.name)), "s")+"id"
		if known.value == f.value && (generatedID || alike) {
			v := Value{Field: f.claimed(), Is: Answered, From: []string{known.source}}
			if !generatedID && !f.inPath() && !namesID(f.name) && !volatile(f.name, f.value) && len(f.value) <= maxConstant {
				v.Value = f.value
			}
			return v, true
		}
	}
	return Value{}, false
}

// fromOtherRecord explains the id of something that the page chose by itself, such as the next column.
// It is held to that record's name only while the page's data is the same.
func (x *explainer) fromOtherRecord(f field) (Value, bool) {
	if !f.inPath() && !namesID(f.name) && (weak(f.value) || !isID(f.value)) || volatile(f.name, f.value) {
		return Value{}, false
	}
	for _, name := range x.index.loaded.namesOfID(f.value) {
		holding := slices.DeleteFunc(slices.Clone(x.index.factsOf(name, x.s.Started)), func(known fact) bool { return known.value != f.value || known.trust(f.name) < trustedID })
		if len(holding) > 0 && slices.ContainsFunc(x.step.pages(), func(page browser.Snapshot) bool { return countShown(page, name) > 0 }) {
			// A small id may be that of any record, which only a second sample can make unlikely.
			return Value{Field: f.claimed(), Is: RowID, Row: name, From: bestSources(holding, f.name), SameData: true, unsure: weak(f.value)}, true
		}
	}
	return Value{}, false
}

// asConstant pins a value that has no other source, as far as one sample can be sure of it.
func (x *explainer) asConstant(f field) (Value, bool) {
	v := Value{Field: f.claimed(), Is: Constant, Value: f.value}
	isWording := hasWord(f.name, wordingWords) || slices.ContainsFunc(x.step.rows, func(own row) bool {
		return slices.Contains(own.texts, f.value) && (own.control == "submit" && f.value != strings.ToLower(f.value) || strings.Contains(f.value, " "))
	})
	isFlag := f.value == "true" || f.value == "false" // "release": false is no version
	if x.isServedSetting(f) || isFlag && volatile(f.name, f.value) {
		v.SameData, v.unsure = true, true
		return v, true
	}
	if namesID(f.name) && !enumLike.MatchString(f.value) || volatile(f.name, f.value) || isWording || len(f.value) > maxConstant || strings.Contains(f.value, "://") {
		return v, false
	}
	number, err := strconv.ParseFloat(f.value, 64)
	switch {
	case hasWord(f.name, chanceWords) || namesID(f.name):
		v.SameData, v.unsure = true, true
	case err == nil && hasWord(f.name, derivedWords):
		v.SameData = true
	case err == nil && math.Abs(number) <= maxSmall && number == math.Trunc(number):
		// An argument has no name to say that it is an id.
		v.SameData = number != 0 && x.countsOn(f, number) || number > 1 && allDigits.MatchString(lastPart(f.name))
	case err != nil && isID(f.value):
		return v, false
	case err == nil || !enumLike.MatchString(f.value):
		partOfInput := slices.ContainsFunc(x.step.inputs, func(in Input) bool { return !in.mixed && !in.label && words.HasPhrase(in.Text, f.value) })
		v.SameData, v.unsure = !partOfInput, !partOfInput
	}
	return v, true
}

// isServedSetting reports whether a language or a time zone came in the page's markup, and so is not the machine's own.
func (x *explainer) isServedSetting(f field) bool {
	isHidden := func(control browser.FieldState) bool {
		return control.Type == "hidden" && control.Name == f.key && control.Value == f.value
	}
	return hasWord(f.name, settingWords) && slices.ContainsFunc(x.untouched, isHidden) &&
		slices.ContainsFunc(x.step.Calls, func(c traffic.Call) bool { return c.Type == "Document" && hasToken(c.ResponseBody, f.value) })
}

// countsOn reports whether a small number may be one more or one less than a number that the page had, as that of a plus button is.
func (x *explainer) countsOn(f field, number float64) bool {
	known := slices.Clone(x.given)
	for _, name := range x.names {
		known = append(known, x.facts[name]...)
	}
	for _, e := range x.echoes {
		if old := e.was[f.node]; old != nil {
			known = append(known, fact{source: f.name, value: old.Value})
		}
	}
	return slices.ContainsFunc(known, func(other fact) bool {
		was, isNumber := parseNumber(other.value)
		return isNumber && math.Abs(was-number) == 1 && (sameName(other.source, f.name) || other.source == inNumber && number > 1)
	})
}
