package effect

// What a page loads and sends back: finding what was loaded, and how the write differs from it.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/internal/traffic"
)

const (
	// minEchoed is how many values must come back for a part of a write to count as sent back.
	minEchoed = 2
	// maxEchoDepth is how deep in a write such a part is looked for.
	maxEchoDepth = 3
	// maxAligned bounds the pairs of items that are compared when nothing but likeness ties them.
	maxAligned = 10_000
)

// A base is what a part of a write was made from.
type base struct {
	// source is its document's, and its path within that.
	source string
	node   *traffic.Node
	// same counts the values that came back, and distinct is true if one of them is no default that any record could have.
	same     int
	distinct bool
}

type pair struct{ key, value string }

// keyOf is a value's own key or, in a list, the list's.
func keyOf(n *traffic.Node) string {
	for n.Parent != nil && n.Parent.Shape == traffic.List {
		n = n.Parent
	}
	return n.Key
}

func pathOf(n *traffic.Node) string {
	switch {
	case n.Parent == nil:
		return ""
	case holdsItems(n.Parent):
		return pathOf(n.Parent) + "[]"
	}
	return join(pathOf(n.Parent), n.Key)
}

// bases returns the parts of what was loaded before a call that have the shape of a part of it, oldest first.
func (ix *rowIndex) bases(s *sent, part *traffic.Node) (found []base) {
	sentValues := map[pair]bool{}
	for n := range part.All() {
		if n.Value != "" {
			sentValues[pair{keyOf(n), n.Value}] = true
			if n.Parent == part && part.Shape == traffic.List { // a list of plain values may go back under another name
				sentValues[pair{"", n.Value}] = true
			}
		}
	}
	var visit func(d document, n *traffic.Node) base
	visit = func(d document, n *traffic.Node) (b base) {
		if n.Key == traffic.InCode {
			return b
		}
		if n.Value != "" && (sentValues[pair{keyOf(n), n.Value}] || n.Parent != nil && n.Parent.Shape == traffic.List && sentValues[pair{"", n.Value}]) {
			return base{same: 1, distinct: namesID(n.Key) || isID(n.Value) && !weak(n.Value) || hasWord(n.Key, nameWords)}
		}
		for _, child := range n.Children {
			inner := visit(d, child)
			b.same, b.distinct = b.same+inner.same, b.distinct || inner.distinct
		}
		inList := holdsItems(n.Parent)
		if n.Shape == part.Shape && (!inList || b.distinct) && sharesKeys(n, part) {
			found = append(found, base{d.sourceOf(n), n, b.same, b.distinct})
		}
		return b
	}
	for _, d := range ix.loaded.all() {
		if !d.ofStep && d.at.Before(s.Started) {
			visit(d, d.root)
		}
	}
	// After an edit, another record may be more like it than its own.
	isRecord := func(b base) bool { return holdsItems(b.node.Parent) && bothHaveIDs(b.node, part) }
	if slices.ContainsFunc(found, func(b base) bool { return isRecord(b) && itemID(b.node) == itemID(part) }) {
		return slices.DeleteFunc(found, func(b base) bool { return isRecord(b) && itemID(b.node) != itemID(part) })
	}
	return found
}

// pressedBase returns the record of a pressed row in a source. A write that has lost all that it had in common with it is still made from it.
func (ix *rowIndex) pressedBase(s *sent, source string) (base, bool) {
	names, acted := ix.rowNames()
	for _, name := range names[:acted] {
		for _, found := range slices.Backward(ix.loaded.recordsOf(name, nil)) {
			if d := found.document; !d.ofStep && d.at.Before(s.Started) && d.sourceOf(found.node) == source {
				return base{source: source, node: found.node}, true
			}
		}
	}
	return base{}, false
}

// sourceOf names a part of a document.
func (d document) sourceOf(n *traffic.Node) string {
	return strings.TrimSpace(d.source + " " + pathOf(n))
}

// sharesKeys reports whether two objects have a member in common. Lists always do, and so does what has been emptied.
func sharesKeys(loaded, sent *traffic.Node) bool {
	if holdsItems(loaded) && (holdsItems(sent) || len(sent.Children) == 0) || len(sent.Children) == 0 {
		return true
	}
	return slices.ContainsFunc(sent.Children, func(child *traffic.Node) bool { return loaded.Child(child.Key) != nil })
}

// mostAlike returns the base from which the most came back. Among equals it is the latest document's innermost part.
func mostAlike(bases []base) (best base) {
	for _, b := range bases {
		if b.same > best.same || b.same == best.same && !contains(b.node, best.node) {
			best = b
		}
	}
	return best
}

func contains(outer, inner *traffic.Node) bool {
	for ; inner != nil; inner = inner.Parent {
		if inner == outer {
			return true
		}
	}
	return false
}

// baseFrom returns what a claim's source holds now: the latest, since sending back an older one undoes a change.
func baseFrom(bases []base, source string) (base, bool) {
	own := slices.DeleteFunc(slices.Clone(bases), func(b base) bool { return b.source != source })
	if len(own) > 0 && !holdsItems(own[0].node.Parent) {
		// One route may deliver many documents, as /notes/* does.
		latest, likest := own[len(own)-1], mostAlike(own)
		if latest.distinct || !likest.distinct {
			return latest, true
		}
	}
	if len(own) > 0 {
		return mostAlike(own), true
	}
	best := mostAlike(bases)
	return best, best.same >= minEchoed && best.distinct
}

// A difference is how a part of a write differs from what was loaded.
type difference struct {
	// was has the loaded node for each sent one that has a counterpart. Those that are new have none.
	was map[*traffic.Node]*traffic.Node
	// changed are sent values, and added sent items.
	changed map[*traffic.Node]bool
	added   []*traffic.Node
	// moved are the sent items that were loaded in another list.
	moved []*traffic.Node
	// dropped are the members and removed the items that did not come back.
	dropped, removed []lostPart
	// shuffled are the lists in which more than one item is out of its place.
	shuffled []string
	// kept counts the values that came back as they were.
	kept int
}

// A lostPart is a loaded node, under the name that it would have in the write.
type lostPart struct {
	name string
	node *traffic.Node
}

func compare(loaded, sent *traffic.Node, name string) *difference {
	d := &difference{was: map[*traffic.Node]*traffic.Node{}, changed: map[*traffic.Node]bool{}}
	d.compare(loaded, sent, name)
	// An item that left one list and came to another has only moved.
	for i := 0; i < len(d.added) && len(d.added)*len(d.removed) <= maxAligned; i++ {
		added := d.added[i]
		j := slices.IndexFunc(d.removed, func(lost lostPart) bool { return identity(lost.node) == identity(added) })
		if j >= 0 {
			lost := d.removed[j]
			d.removed, d.added = slices.Delete(d.removed, j, j+1), slices.Delete(d.added, i, i+1)
			d.moved = append(d.moved, added)
			d.compare(lost.node, added, lost.name)
			i--
		}
	}
	return d
}

func (d *difference) compare(loaded, sent *traffic.Node, name string) {
	d.was[sent] = loaded
	switch {
	case loaded.IsLeaf() && sent.IsLeaf() && (Value{Value: loaded.Value}).heldBy(sent.Value):
		if sent.Value != "" {
			d.kept++
		}
	case loaded.IsLeaf() && sent.IsLeaf():
		d.changed[sent] = true
	case loaded.IsLeaf(): // null has become a list or an object, all of which is new
		delete(d.was, sent)
	case sent.IsLeaf():
		if len(loaded.Children) > 0 {
			d.dropped = append(d.dropped, lostPart{name, loaded})
		}
	case holdsItems(loaded):
		d.compareItems(loaded, sent, name)
	default:
		members := map[string]*traffic.Node{}
		for _, member := range sent.Children {
			members[member.Key] = member
		}
		for _, member := range loaded.Children {
			starred, _, _ := withoutRowNumbers(member.Key)
			if counterpart := members[member.Key]; counterpart != nil {
				d.compare(member, counterpart, join(name, starred))
			} else if member.Value != "" || len(member.Children) > 0 {
				d.dropped = append(d.dropped, lostPart{join(name, starred), member})
			}
		}
	}
}

// itemID is the identity of an item that has a key in a map or an id, and else "".
func itemID(n *traffic.Node) string {
	if n.Parent != nil && n.Parent.Shape == traffic.Object {
		return "id " + n.Key
	}
	for _, key := range []string{"id", "_id", "uuid", "key", "pk"} {
		if id := n.Child(key); id != nil && id.Value != "" {
			return "id " + id.Value
		}
	}
	return ""
}

// identity is what an item is known by: its id, or else all that it holds.
func identity(n *traffic.Node) string {
	if id := itemID(n); id != "" {
		return id
	}
	var values []string
	for part := range n.All() {
		if part != n && part.Value != "" {
			values = append(values, part.Key+"="+part.Value)
		}
	}
	slices.Sort(values)
	return "is " + n.Value + strings.Join(values, "\x00")
}

func (d *difference) compareItems(loaded, sent *traffic.Node, name string) {
	waiting := map[string][]*traffic.Node{}
	for _, item := range loaded.Children {
		waiting[identity(item)] = append(waiting[identity(item)], item)
	}
	taken := map[*traffic.Node]bool{}
	take := func(old, item *traffic.Node) {
		taken[old] = true
		d.compare(old, item, name)
	}
	var unknown []*traffic.Node
	for _, item := range sent.Children {
		key := identity(item)
		if len(waiting[key]) == 0 {
			unknown = append(unknown, item)
			continue
		}
		take(waiting[key][0], item)
		waiting[key] = waiting[key][1:]
	}
	left := slices.DeleteFunc(slices.Clone(loaded.Children), func(old *traffic.Node) bool { return taken[old] })
	for i, item := range unknown {
		var old *traffic.Node
		if len(left)*len(unknown) <= maxAligned {
			old = likest(left, item, taken)
		}
		if old == nil && len(left) == len(unknown) && !taken[left[i]] && !bothHaveIDs(left[i], item) {
			old = left[i]
		}
		if old == nil {
			d.added = append(d.added, item)
		} else {
			take(old, item)
		}
	}
	for _, old := range left {
		if !taken[old] {
			d.removed = append(d.removed, lostPart{name, old})
		}
	}
	if loaded.Shape == traffic.List && d.outOfPlace(sent) > 1 {
		d.shuffled = append(d.shuffled, name)
	}
}

// outOfPlace counts the items that would have to move for a list to be in the order in which it was loaded.
func (d *difference) outOfPlace(sent *traffic.Node) (count int) {
	var ends []int // the least position at which a rising run of each length can end
	for _, item := range sent.Children {
		if old := d.was[item]; old != nil {
			position, _ := strconv.Atoi(old.Key) // a list's keys are numbers
			if at, _ := slices.BinarySearch(ends, position); at < len(ends) {
				ends[at] = position
				count++
			} else {
				ends = append(ends, position)
			}
		}
	}
	return count
}

func bothHaveIDs(a, b *traffic.Node) bool {
	return itemID(a) != "" && itemID(b) != ""
}

// likest returns the loaded item that has the most members in common with a sent one, or nil.
func likest(loaded []*traffic.Node, item *traffic.Node, taken map[*traffic.Node]bool) (best *traffic.Node) {
	most := 0
	for _, old := range loaded {
		common := 0
		for _, member := range item.Children {
			if other := old.Child(member.Key); other != nil && member.Value != "" && other.Value == member.Value {
				common += len(member.Value) // a name says more than a flag
			}
		}
		if common > most && !taken[old] && !bothHaveIDs(old, item) {
			best, most = old, common
		}
	}
	return best
}
