package effect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/traffic"
)

// The names of the values that are no part of a body.
const (
	pathPrefix  = "(path"
	inOperation = "(id in its name)"
)

// A field is one value that a call carried.
type field struct {
	// name is its path without positions, and with stars for row numbers and ids. exact keeps the numbers that are within names.
	name, exact string
	value       string
	// key is its own name as it was sent, which in a form is that of its control.
	key string
	// items are the items of lists that it is in, outermost first.
	items []item
	// node is nil for a part of the path.
	node *traffic.Node
}

// An item is one of a list, one of a map by ids, or the fields of a form that have one row number.
type item struct {
	// id is the same for all its fields, and list for all the items of its list.
	id, list string
	// key is its position, id or row number.
	key  string
	node *traffic.Node
}

func (f field) inPath() bool { return f.node == nil }

func (f field) isUnquoted() bool {
	return f.node != nil && (f.node.Shape == traffic.Number || f.node.Shape == traffic.Boolean)
}

// item returns the id of the innermost item that the field is in, or "".
func (f field) item() string {
	if len(f.items) == 0 {
		return ""
	}
	return f.items[len(f.items)-1].id
}

// claimed is the name that a claim knows the field by. A single digit at the end, as in address_2, is no row number.
func (f field) claimed() string {
	if numberedName.MatchString(f.exact) {
		return f.exact
	}
	return f.name
}

var (
	// rowNumber is a number or an id between the parts of a form field's name: row-1-stock, items[0][qty], qty_17.
	rowNumber    = regexp.MustCompile(`[\[_.:$-](\d+|[0-9a-f]{8}[0-9a-f-]*)([\]_.:$-]|$)`)
	numberedName = regexp.MustCompile(`^\D*[_-]\d$`)
)

// withoutRowNumbers puts a star for each row number in a name, and also returns the name up to the last of them, and that number.
func withoutRowNumbers(name string) (starred, upTo, number string) {
	end := 0
	for _, at := range rowNumber.FindAllStringSubmatchIndex(name, -1) {
		starred += name[end:at[2]] + "*"
		end, number = at[3], name[at[2]:at[3]]
	}
	return starred + name[end:], name[:end], number
}

var namePart = regexp.MustCompile(`[^/:.]+`)

// withoutIDs puts a star for each id in the name of an operation, such as a socket's "/tickets/232/state".
func withoutIDs(operation string) (starred string, ids []string) {
	starred = namePart.ReplaceAllStringFunc(operation, func(part string) string {
		if !hasDigit(part) || !isID(part) {
			return part
		}
		ids = append(ids, part)
		return "*"
	})
	return starred, ids
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// keyedByID reports whether an object is a list in all but form: each of its keys is an id.
func keyedByID(n *traffic.Node) bool {
	const sampled = 8 // enough to rule out chance, however long the object is
	keys := n.Children[:min(len(n.Children), sampled)]
	return n.Shape == traffic.Object && len(keys) > 0 && !slices.ContainsFunc(keys, func(child *traffic.Node) bool { return !isID(child.Key) })
}

// holdsItems reports whether a node's children are the items of a list.
func holdsItems(n *traffic.Node) bool { return n != nil && (n.Shape == traffic.List || keyedByID(n)) }

// argumentLists are the members in which an envelope holds a function's arguments.
var argumentLists = []string{"0", "arguments", "args"}

// A flattener lists the fields of one call, and names the lists and objects around them.
type flattener struct {
	// arguments is true if the outermost list is that of a function's arguments, whose positions are their names.
	arguments bool
	fields    []field
	// containers are the objects and lists, as fields without values.
	containers []field
}

func (fl *flattener) add(f field, id string) {
	n := f.node
	if n.IsLeaf() || len(n.Children) == 0 && n.Parent != nil {
		f.name, f.exact, f.value = cmp.Or(f.name, "(body)"), cmp.Or(f.exact, "(body)"), n.Value
		fl.fields = append(fl.fields, f)
	}
	if n.IsLeaf() {
		return
	}
	isArguments := fl.arguments && (n.Parent == nil || n.Parent.Parent == nil && slices.Contains(argumentLists, n.Key) && n.Parent.Shape == traffic.Object)
	listed := holdsItems(n) && !isArguments
	fl.containers = append(fl.containers, f)
	for _, child := range n.Children {
		inner, innerID := field{name: f.name, exact: f.exact, key: f.key, items: f.items, node: child}, join(id, child.Key)
		if listed {
			inner.items = append(slices.Clip(f.items), item{innerID, f.name, child.Key, child})
		} else {
			starred, upTo, number := withoutRowNumbers(child.Key)
			inner.name, inner.exact, inner.key = join(f.name, starred), join(f.exact, child.Key), child.Key
			if upTo != "" && !numberedName.MatchString(child.Key) {
				list, _, _ := withoutRowNumbers(upTo)
				inner.items = append(slices.Clip(f.items), item{id: join(id, upTo), list: join(f.name, list), key: number})
			}
		}
		fl.add(inner, innerID)
	}
}

// A sent is a call of the step, taken apart.
type sent struct {
	traffic.Call
	fields, containers []field
	// byItem has the fields of each item, without those of the items within it.
	byItem map[string][]field
	lists  map[string][]item
	// explained is what [run.explain] made of it, once it has been asked.
	explained *[]Value
}

func takeApart(c traffic.Call) *sent {
	fl := flattener{arguments: c.Protocol != "" || c.Method == traffic.MethodSend}
	before := ""
	for segment := range strings.SplitSeq(strings.Trim(c.Path, "/"), "/") {
		name := pathPrefix + " after " + Pattern(before, nil) + ")"
		if before == "" {
			name = pathPrefix + ")"
		}
		if segment != "" {
			fl.fields = append(fl.fields, field{name: name, exact: name, value: segment})
		}
		before = segment
	}
	_, ids := withoutIDs(c.Operation)
	for _, id := range ids {
		fl.fields = append(fl.fields, field{name: inOperation, exact: inOperation, value: id})
	}
	fl.add(field{node: c.Sent()}, "")
	s := &sent{Call: c, fields: fl.fields, containers: fl.containers, byItem: map[string][]field{}, lists: map[string][]item{}}
	seen := map[string]bool{}
	for _, f := range s.fields {
		s.byItem[f.item()] = append(s.byItem[f.item()], f)
		for _, it := range f.items {
			if !seen[it.id] {
				seen[it.id], s.lists[it.list] = true, append(s.lists[it.list], it)
			}
		}
	}
	return s
}

// named returns the fields that a claim is about.
func (s *sent) named(name string) (fields []field) {
	anyPart := strings.HasPrefix(name, pathPrefix) && !s.has(name)
	for _, f := range s.fields {
		if f.name == name || f.exact == name || anyPart && f.inPath() {
			fields = append(fields, f)
		}
	}
	return fields
}

func (s *sent) has(name string) bool {
	return slices.ContainsFunc(s.fields, func(f field) bool { return f.name == name })
}

// hasStrong reports whether a field has a value that would not be there by chance.
func (s *sent) hasStrong(name string) bool {
	return slices.ContainsFunc(s.named(name), func(f field) bool { return !weak(f.value) })
}

// itemsOf returns the items of a list, in their order.
func (s *sent) itemsOf(list string) []item { return s.lists[list] }

// within reports whether a field's name is that of a container, or of something in it.
func within(name, container string) bool {
	return container == "" || name == container || strings.HasPrefix(name, container+".")
}

func (s *sent) itemHas(it item, key string) bool {
	return slices.ContainsFunc(s.byItem[it.id], func(f field) bool { return sameName(f.name, key) })
}
