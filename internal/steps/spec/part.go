package spec

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// LoadUpTo reads a test that somebody is still writing: its file need not exist, and it need not check anything.
// If line is not zero, the step on that line is left out, with all the steps that would follow it. Of its rows, the first is taken.
func (l *Loader) LoadUpTo(path string, line int) (*Test, error) {
	node, err := readComposed(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && node.Kind == yamlfile.Null {
		node, err = &yamlfile.Node{Position: yamlfile.Position{File: path}, Kind: yamlfile.Map}, nil
	}
	if err != nil {
		return nil, err
	}
	if i := indexOfKey(node, "steps"); i >= 0 && line > 0 {
		list := node.Pairs[i].Value // readComposed has made a copy
		list.Items = slices.DeleteFunc(list.Items, func(step *yamlfile.Node) bool { return lastLineOf(step) >= line })
	}
	tests, err := l.buildEach(path, node, false)
	if err != nil {
		return nil, err
	}
	return tests[0], nil
}

func lastLineOf(n *yamlfile.Node) int {
	last := n.Line
	for _, item := range n.Items {
		last = max(last, lastLineOf(item))
	}
	for _, pair := range n.Pairs {
		last = max(last, lastLineOf(pair.Value))
	}
	return last
}
