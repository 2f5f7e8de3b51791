package effect

// Two more ways in which a server says what it has stored: a list in its answer, and what the page reads next.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// answerLists returns the lists of plain values in a call's answer, by the path of their items.
func answerLists(s *sent) map[string][]string {
	lists := map[string][]string{}
	if !s.Answer.Exists() || s.IsStorage() {
		return lists
	}
	for n := range s.Loaded()[0].All() {
		if n.IsLeaf() && n.Parent != nil && n.Parent.Shape == traffic.List && !holdsItems(n.Parent.Parent) {
			lists[pathOf(n)] = append(lists[pathOf(n)], n.Value)
		}
	}
	return lists
}

// lacking returns the index of a field whose value is not in a list, or -1.
func lacking(list []string, fields []field) int {
	return slices.IndexFunc(fields, func(f field) bool {
		return !slices.ContainsFunc(list, func(item string) bool { return isReturned(f.value, item) })
	})
}

// listedOf claims the lists of choices that the answer repeats whole, such as the seats that were booked.
func listedOf(s *sent, values []Value) (returned []Value) {
	lists := answerLists(s)
	for _, v := range values {
		own := s.named(v.Field)
		if v.Is != Typed && v.Is != RowID || len(own) < 2 || own[0].inPath() {
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(lists)) {
			if lacking(lists[path], own) < 0 {
				returned = append(returned, Value{Field: v.Field, Is: Returned, From: []string{path}})
				break
			}
		}
	}
	return returned
}

func (rs responses) notListed(v Value, s *sent) string {
	list, has := answerLists(s)[v.From[0]]
	own := s.named(v.Field)
	if i := lacking(list, own); has && i >= 0 {
		return fmt.Sprintf("%s has %s, and the answer does not", v.name(), rs.step.quote(own[i].value))
	}
	return ""
}

// listsIn returns the outermost lists of a call's answer, in its order.
func listsIn(s *sent) (lists []*traffic.Node) {
	if !s.Answer.Exists() || s.IsStorage() {
		return nil
	}
	for n := range s.Loaded()[0].All() {
		if n.Shape == traffic.List && !strings.Contains(pathOf(n), "[]") {
			lists = append(lists, n)
		}
	}
	return lists
}

// pickedOf claims the length of each list in the answer that has only the rows which the write named, such as an order's items.
func pickedOf(s *sent, values []Value) (lengths []Value) {
	namesRow := func(n *traffic.Node) bool {
		return slices.ContainsFunc(values, func(v Value) bool { return v.Is == RowID && v.Row != "" && v.Row == n.Value })
	}
	isOther := func(item *traffic.Node) bool { return !namesRow(item) && !slices.ContainsFunc(item.Children, namesRow) }
	for _, list := range listsIn(s) {
		if len(list.Children) > 0 && !slices.ContainsFunc(list.Children, isOther) {
			lengths = append(lengths, Value{Is: Length, Value: strconv.Itoa(len(list.Children)), From: []string{pathOf(list)}, SameData: true, unsure: true})
		}
	}
	return lengths
}

func notAsMany(v Value, s *sent) string {
	for _, list := range listsIn(s) {
		if pathOf(list) == v.From[0] && strconv.Itoa(len(list.Children)) != v.Value {
			return fmt.Sprintf("the answer has %s in %s, not %s", progress.Count(len(list.Children), "item"), cmp.Or(v.From[0], "it"), v.Value)
		}
	}
	return ""
}

// readsAfter returns the last read of each route that began once a write was answered, and before the next write did.
func (rs responses) readsAfter(s *sent) map[string]traffic.Call {
	reads := map[string]traffic.Call{}
	for _, c := range rs.step.Calls {
		if !s.IsHTTP() || s.Outcome != traffic.Accepted || !c.Started.After(s.Started.Add(s.Duration)) {
			continue
		}
		if c.IsHTTP() && c.Kind == traffic.Write && !c.Idle {
			break
		}
		if asks(c) && c.Outcome == traffic.Accepted {
			reads[sourceOf(c)] = c
		}
	}
	return reads
}

// readBackOf claims the typed values that come back in a record which the page loads after the write.
func (rs responses) readBackOf(s *sent, values []Value) (returned []Value) {
	reads := rs.readsAfter(s)
	for _, source := range slices.Sorted(maps.Keys(reads)) {
		answer := answerFields(reads[source])
		for _, v := range values {
			own := s.named(v.Field)
			if v.Is != Typed || weak(v.Value) || len(own) != 1 {
				continue
			}
			for _, path := range slices.Sorted(maps.Keys(answer)) {
				if !strings.Contains(path, "[]") && isReturned(own[0].value, answer[path]) {
					returned = append(returned, Value{Field: v.Field, Is: Returned, From: []string{path, source}})
					break
				}
			}
		}
	}
	return returned
}

func (rs responses) notReadBack(v Value, s *sent) string {
	read, own := rs.readsAfter(s)[v.From[1]], s.named(v.Field)
	if answered, has := answerFields(read)[v.From[0]]; has && len(own) == 1 && !isReturned(own[0].value, answered) {
		return fmt.Sprintf("%s is %s, and %s then has %s", v.name(), rs.step.quote(own[0].value), read.Route(), rs.step.quote(answered))
	}
	return ""
}
