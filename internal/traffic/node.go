package traffic

import (
	"iter"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// maxDepth is how far values are taken apart. What lies deeper stays one text.
const maxDepth = 64

// A Shape says whether a node is a single value or holds others.
type Shape uint8

// The shapes.
const (
	Text Shape = iota
	Number
	Boolean
	Null
	Object
	List
)

// A Node is a part of what was sent or loaded. Text that is itself JSON or a form is taken apart too.
type Node struct {
	// Key is its name in its object, or its position in its list.
	Key   string
	Shape Shape
	// Value is a single value as text. It is empty for null.
	Value    string
	Parent   *Node
	Children []*Node
}

// Tree takes JSON apart. It returns nil for a result that does not exist.
func Tree(value gjson.Result) *Node {
	if !value.Exists() {
		return nil
	}
	return newNode(nil, "", value, 0)
}

// encodedForm is a form within a text, as Phoenix sends one. A single pair could be anybody's words.
var encodedForm = regexp.MustCompile(`^[\w.%\[\]-]+=[^\s&]*(&[\w.%\[\]-]+=[^\s&]*)+$|^\w+%5B[\w%]+=\S*$`)

func newNode(parent *Node, key string, value gjson.Result, depth int) *Node {
	if value.Type == gjson.String && depth < maxDepth {
		value = expandText(key, value)
	}
	n := &Node{Key: key, Parent: parent}
	switch {
	case isContainer(value) && depth < maxDepth:
		n.Shape = Object
		if value.IsArray() {
			n.Shape = List
		}
		value.ForEach(func(name, member gjson.Result) bool {
			if n.Shape == List {
				name.Str = strconv.Itoa(len(n.Children))
			}
			n.Children = append(n.Children, newNode(n, name.Str, member, depth+1))
			return true
		})
	case value.Type == gjson.Null, value.Str == "$undefined":
		n.Shape = Null
	case value.Type == gjson.Number:
		n.Shape, n.Value = Number, value.Raw
	case value.IsBool():
		n.Shape, n.Value = Boolean, value.Raw
	default:
		n.Value = value.String()
	}
	return n
}

// idsKey and joinedIDs are the name and the value of a list of ids in one text: ids=4,6, or id=in.(4,6) as PostgREST has it.
var (
	idsKey    = regexp.MustCompile(`(^id|_id|Id)s?$`)
	joinedIDs = regexp.MustCompile(`^in\.\(([\w,-]+)\)$|^([\w-]+,[\w,-]+)$`)
)

func expandText(key string, value gjson.Result) gjson.Result {
	if strings.ContainsAny(value.Str, ",(") && idsKey.MatchString(key) {
		if ids := joinedIDs.FindStringSubmatch(value.Str); ids != nil {
			return toJSON(strings.Split(ids[1]+ids[2], ","))
		}
	}
	if strings.HasPrefix(value.Str, "{") || strings.HasPrefix(value.Str, "[") {
		return jsonOrText(value.Str)
	}
	if strings.Contains(value.Str, "=") && encodedForm.MatchString(value.Str) {
		form, _ := url.ParseQuery(value.Str) // it keeps the fields that it can read
		return formJSON(form)
	}
	return value
}

// IsLeaf reports whether the node is a single value.
func (n *Node) IsLeaf() bool { return n.Shape < Object }

// Child returns the member with a key, or nil.
func (n *Node) Child(key string) *Node {
	for _, child := range n.Children {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// All yields the node and all that it holds, each before its children. A nil node has none.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// parsed holds a call's trees, each made when it is first asked for.
type parsed struct {
	sentOnce, loadedOnce sync.Once
	sent                 *Node
	loaded               []*Node
}

// SizeSuffix ends the name under which a form's file has its size. Its content is not known.
const SizeSuffix = " (size)"

// Sent returns all that the call carried but its path: its body, and beside that its query and its inline arguments.
// A body that is a single value is named "(body)". The tree is shared, and must not be changed.
func (c Call) Sent() *Node {
	c.parsed.sentOnce.Do(func() {
		root := Tree(c.Body)
		if root == nil {
			root = &Node{Shape: Object}
		}
		if root.IsLeaf() {
			value := root
			root = &Node{Shape: Object, Children: []*Node{value}}
			value.Key, value.Parent = "(body)", root
		}
		beside := Tree(c.inline)
		if c.Protocol == "" && c.IsHTTP() && (c.RequestBody != "" || c.Form != nil) {
			beside = Tree(formJSON(queryOf(c.URL)))
		}
		if beside != nil {
			for _, child := range beside.Children {
				child.Parent = root
			}
			root.Children = append(root.Children, beside.Children...)
		}
		for _, field := range c.Form {
			if field.File != nil && field.Value == "" && field.File.Size >= 0 {
				size := &Node{Key: field.Name + SizeSuffix, Shape: Number, Value: strconv.FormatInt(field.File.Size, 10), Parent: root}
				root.Children = append(root.Children, size)
			}
		}
		c.parsed.sent = root
	})
	return c.parsed.sent
}

// Loaded returns the data that the call's answer gave to the page. For a page, that is the data within its markup.
func (c Call) Loaded() []*Node {
	c.parsed.loadedOnce.Do(func() {
		if c.Answer.Exists() {
			c.parsed.loaded = []*Node{Tree(c.Answer)}
		} else if strings.Contains(c.ResponseType, "html") {
			c.parsed.loaded = embedded(c.ResponseBody)
		}
	})
	return c.parsed.loaded
}
