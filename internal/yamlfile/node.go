// Package yamlfile reads YAML that people have typed and saved. It takes any usual encoding and
// line end, keeps every scalar as it was typed, bounds size and aliases, and gives each error a position.
package yamlfile

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

const (
	maxNodes = 100_000 // with every alias written out
	maxDepth = 64
)

// Position is a place in a file. Lines and columns count from 1, and are 0 when unknown.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Errorf returns an [*Error] at this place.
func (p Position) Errorf(format string, args ...any) error {
	return &Error{p, fmt.Sprintf(format, args...)}
}

// Error is a fault at a place in a file.
type Error struct {
	Position
	Message string
}

func (e *Error) Error() string { return e.String() + ": " + e.Message }

// Kind is the shape of a node.
type Kind string

// The kinds, in the words that messages use.
const (
	Null   Kind = "nothing"
	Scalar Kind = "a single value"
	List   Kind = "a list"
	Map    Kind = "keys with values"
)

// Node is a value. Aliases and merges are already resolved, so nodes may be shared: do not change them.
type Node struct {
	Position
	Kind   Kind
	Text   string // a scalar as it was typed: 007, 1.10 and no stay so
	Quoted bool   // the scalar can only be text
	Items  []*Node
	Pairs  []Pair // in the file's order

	size int // of the tree, with shared nodes counted each time
}

// Pair is a key, which is a scalar, and its value.
type Pair struct{ Key, Value *Node }

// Version is the newest format of the files that people type. One without a version key is of version 1.
const Version = 1

// Read reads a file of one document, less its version key. An empty file is a Null node.
func Read(path string) (*Node, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	node, err := Parse(path, data)
	if err != nil {
		return nil, err
	}
	return node, node.takeVersion()
}

// takeVersion comes before all other checks, since a newer file would fail those for the wrong reason.
func (n *Node) takeVersion() error {
	i := slices.IndexFunc(n.Pairs, func(pair Pair) bool { return SameKey(pair.Key.Text) == "version" })
	if i < 0 {
		return nil
	}
	value := n.Pairs[i].Value
	n.Pairs = slices.Delete(n.Pairs, i, i+1)
	switch version, err := strconv.Atoi(value.Text); {
	case err != nil || version < 1:
		return value.Errorf("version is the number of this file's format: write %d, or leave it out", Version)
	case version > Version:
		return value.Errorf("this file has format %d, and this pillion reads up to %d: upgrade pillion", version, Version)
	}
	return nil
}

// Parse is Read for content that is already at hand. JSON is YAML too.
func Parse(name string, data []byte) (*Node, error) {
	text, err := cleanText(name, data)
	if err != nil {
		return nil, err
	}
	b := builder{file: name, anchors: map[string]*Node{}, later: map[*token.Token][]*ast.MappingValueNode{}}
	docs, err := b.parse(text)
	switch {
	case err != nil:
		return nil, err
	case len(docs) == 0:
		return &Node{Position: Position{name, 1, 1}, Kind: Null}, nil
	case len(docs) > 1:
		return nil, b.at(docs[1].GetToken()).Errorf("a second document begins here: keep one to a file")
	}
	return b.build(docs[0], 0)
}

type builder struct {
	file    string
	anchors map[string]*Node
	// later has the entries of long maps that were parsed apart, by a key of their map.
	later map[*token.Token][]*ast.MappingValueNode
}

func (b *builder) at(t *token.Token) Position {
	if t == nil || t.Position == nil {
		return Position{File: b.file}
	}
	return Position{b.file, t.Position.Line, t.Position.Column}
}

func (b *builder) build(node ast.Node, depth int) (*Node, error) {
	n := &Node{Position: b.at(node.GetToken()), Kind: Scalar, size: 1}
	if depth > maxDepth {
		return nil, tooDeep(n.Position)
	}
	switch node := node.(type) {
	case *ast.NullNode:
		if n.Kind = Null; node.Token.Type != token.ImplicitNullType {
			n.Text = node.Token.Value
		}
	case *ast.LiteralNode:
		n.Text, n.Quoted = node.Value.Value, true
	case *ast.StringNode:
		n.Text, n.Quoted = node.Value, node.Token.Type == token.SingleQuoteType || node.Token.Type == token.DoubleQuoteType
	case *ast.AnchorNode:
		value, err := b.build(node.Value, depth)
		b.anchors[node.Name.GetToken().Value] = value
		return value, err
	case *ast.AliasNode:
		name := node.Value.GetToken().Value
		if value := b.anchors[name]; value != nil {
			return value, nil
		}
		return nil, n.Errorf("*%.60s refers to no anchor above it: if it is text, put it in quotes", name)
	case *ast.TagNode:
		return nil, n.Errorf("tags such as %.60s are not supported: if it is text, put it in quotes", node.Start.Value)
	case *ast.SequenceNode:
		return n, b.fillList(n, node.Values, depth)
	case *ast.MappingNode:
		return n, b.fillMap(n, node.Values, depth)
	case *ast.MappingValueNode:
		return n, b.fillMap(n, []*ast.MappingValueNode{node}, depth)
	case ast.ScalarNode:
		n.Text = node.GetToken().Value
	default:
		return nil, n.Errorf("this kind of YAML (%s) is not supported", node.Type().YAMLName())
	}
	return n, nil
}

func (b *builder) child(parent *Node, node ast.Node, depth int) (*Node, error) {
	if node == nil {
		return &Node{Position: parent.Position, Kind: Null, size: 1}, nil
	}
	child, err := b.build(node, depth+1)
	if err != nil {
		return nil, err
	}
	if parent.size += child.size; parent.size > maxNodes {
		return nil, b.at(node.GetToken()).Errorf("with its aliases written out, the file holds more than %d values", maxNodes)
	}
	return child, nil
}

func (b *builder) fillList(n *Node, values []ast.Node, depth int) error {
	n.Kind = List
	for _, value := range values {
		item, err := b.child(n, value, depth)
		if err != nil {
			return err
		}
		n.Items = append(n.Items, item)
	}
	return nil
}

func (b *builder) fillMap(n *Node, values []*ast.MappingValueNode, depth int) error {
	n.Kind = Map
	var merged []*Node
	for _, pair := range values {
		values = append(values, b.later[pair.Key.GetToken()]...)
	}
	for i, pair := range values {
		key, err := b.child(n, pair.Key, depth)
		if err != nil {
			return err
		}
		value, err := b.child(n, pair.Value, depth)
		if err != nil {
			return err
		}
		if i == 0 {
			n.Position = key.Position
		}
		switch {
		case pair.Key.IsMergeKey():
			merged = append(merged, value.AsList()...)
		case key.Kind == List || key.Kind == Map:
			return key.Errorf("a key must be %s, not %s", Scalar, key.Kind)
		default:
			n.Pairs = append(n.Pairs, Pair{key, value})
		}
	}
	return n.merge(merged)
}

// merge adds the pairs of other maps whose keys n does not have yet.
func (n *Node) merge(others []*Node) error {
	has := map[string]bool{}
	for _, pair := range n.Pairs {
		if has[pair.Key.Text] {
			return pair.Key.Errorf("the key %.60q is already defined", pair.Key.Text)
		}
		has[pair.Key.Text] = true
	}
	for _, other := range others {
		if other.Kind != Map {
			return other.Errorf("<< merges %s, not %s", Map, other.Kind)
		}
		for _, pair := range other.Pairs {
			if !has[pair.Key.Text] {
				has[pair.Key.Text] = true
				n.Pairs = append(n.Pairs, pair)
			}
		}
	}
	return nil
}

// AsList returns a list's items, nothing for a Null, and any other node as a list of one.
func (n *Node) AsList() []*Node {
	switch n.Kind {
	case List:
		return n.Items
	case Null:
		return nil
	default:
		return []*Node{n}
	}
}
