package effect

import (
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A rowIndex knows the step's rows by name: what their markup and the loaded data say of them, and which item of a write is whose.
type rowIndex struct {
	step   *step
	loaded loadedData
	// facts has what [rowIndex.factsOf] has found so far.
	facts map[rowAt][]fact
}

type rowAt struct {
	name  string
	nanos int64
}

// factsOf returns what is known of a row by some time: from its markup if it was pressed, and from the data that the page has loaded.
// The result must not be changed.
func (ix *rowIndex) factsOf(name string, by time.Time) []fact {
	key := rowAt{name, by.UnixNano()}
	if _, known := ix.facts[key]; !known {
		ix.facts[key] = ix.findFacts(name, by)
	}
	return ix.facts[key]
}

func (ix *rowIndex) findFacts(name string, by time.Time) (facts []fact) {
	shown, texts := name, []string(nil)
	pressedAnew := slices.ContainsFunc(ix.step.rows, func(own row) bool { return !own.old && own.is(name) })
	for _, own := range ix.step.rows {
		if own.is(name) && own.old != pressedAnew {
			facts, texts = append(facts, own.facts...), append(texts, own.texts...)
		}
	}
	if i := slices.IndexFunc(texts, func(text string) bool { return steady(text) == name }); i >= 0 {
		shown = texts[i]
	}
	if name == "" {
		return facts
	}
	return append(ix.loaded.beside(shown, texts, by), facts...)
}

// rowNames lists the names that a write's ids may be looked up by, the likeliest first. The first acted of them were pressed in this step.
func (ix *rowIndex) rowNames() (names []string, acted int) {
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, own := range ix.step.rows {
		if !own.old && own.isChoice(ix.step.Goal) {
			add(own.name)
		}
	}
	acted = len(names)
	for _, in := range ix.step.inputs {
		if !weak(in.Text) && !in.mixed && !in.old {
			add(in.Text)
		}
	}
	for _, name := range ix.loaded.namedInGoal() {
		add(name)
	}
	for _, own := range ix.step.rows {
		if own.old && own.control == "" {
			add(own.name)
		}
	}
	return names, acted
}

// deliveredRow reports whether a row that the step pressed came from another site, which then is the app's backend.
func (ix *rowIndex) deliveredRow(origin string) bool {
	names, acted := ix.rowNames()
	return slices.ContainsFunc(names[:acted], func(name string) bool {
		return slices.ContainsFunc(ix.loaded.recordsOf(name, nil), func(found record) bool {
			return found.document.origin == origin && !found.document.fromPage && found.document.at.Before(ix.step.began)
		})
	})
}

// owns reports whether an item of a write is a row's: it has the row's name or id, or the row's own field.
func (ix *rowIndex) owns(name string, s *sent, it item) bool {
	facts := ix.factsOf(name, s.Started)
	isRowsID := func(value string) bool {
		return slices.ContainsFunc(facts, func(f fact) bool {
			return f.isID() && f.source != "@name" && (f.trust("") >= likelyID || !weak(value)) && f.holds(value)
		})
	}
	for _, f := range s.byItem[it.id] {
		isOwnControl := it.node == nil && slices.Contains(facts, fact{source: "@name", value: f.key})
		mayBeID := namesID(f.name) && (!weak(f.value) || sameName(f.name, "id") || !s.itemHas(it, "id")) || isID(f.value) && (!weak(f.value) || f.node == it.node)
		if isOwnControl || f.value != "" && (words.Squash(f.value) == words.Squash(name) || mayBeID && isRowsID(f.value)) {
			return true
		}
	}
	keyedByIt := it.node == nil || it.node.Parent.Shape != traffic.List
	return keyedByIt && isRowsID(it.key)
}

// isOn reports whether a field is in a row's item.
func (ix *rowIndex) isOn(name string, s *sent, f field, echoes []echo) bool {
	return slices.ContainsFunc(f.items, func(it item) bool {
		if it.node != nil && slices.ContainsFunc(echoes, func(e echo) bool { return e.was[it.node] != nil }) && ix.wasRecordOf(name, s, it, echoes) {
			return true
		}
		return ix.owns(name, s, it)
	})
}

// wasRecordOf reports whether an item was a row's as it was loaded.
func (ix *rowIndex) wasRecordOf(name string, s *sent, it item, echoes []echo) bool {
	return slices.ContainsFunc(echoes, func(e echo) bool { return e.was[it.node] != nil && ix.isRecordOf(name, s, e.was[it.node]) })
}

// isRecordOf reports whether a loaded item is that of a row.
func (ix *rowIndex) isRecordOf(name string, s *sent, n *traffic.Node) bool {
	facts := ix.factsOf(name, s.Started)
	isItsID := func(id string) bool {
		return slices.ContainsFunc(facts, func(f fact) bool { return f.isID() && f.trust("") >= likelyID && f.holds(id) })
	}
	if n.IsLeaf() {
		return words.Squash(n.Value) == words.Squash(name) || isItsID(n.Value) || n.Parent.Shape == traffic.Object && isItsID(n.Key)
	}
	id, hasID := strings.CutPrefix(identity(n), "id ")
	named := slices.ContainsFunc(n.Children, func(child *traffic.Node) bool {
		return child.Value != "" && words.Squash(child.Value) == words.Squash(name)
	})
	return named || hasID && isItsID(id)
}
