package spec

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

const indentStep = "  "

// A Draft is what [WriteFile] writes to a test file.
type Draft struct {
	// Name and URL go only into a new file.
	Name, URL string
	// Secrets are added to those that the file names already.
	Secrets []string
	// Steps are YAML texts without their dashes, such as [StepYAML] and [ReadWritten] give.
	Steps []string
}

// A Written is one entry under steps, as its file spells it.
type Written struct {
	Text string
	// Line is where it begins.
	Line     int
	comments []string // the lines above it
}

// A source is a test file, cut up so that its steps can change and all else stays as it was typed.
type source struct {
	head, tail []string
	steps      []Written
	indent     string
}

// ReadWritten returns the entries under a file's steps. A file that is not there has none.
func ReadWritten(path string) ([]Written, error) {
	s, err := readSource(path, Draft{})
	return s.steps, err
}

// WriteFile gives a test file the draft's steps in place of its own. Its other keys, its comments and its line ends stay.
func WriteFile(path string, draft Draft) error {
	s, err := readSource(path, draft)
	if err != nil {
		return err
	}
	text, err := addSecrets(path, s.join(draft.Steps), draft.Secrets)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if old, _ := os.ReadFile(path); bytes.Contains(old, []byte("\r\n")) { // a new file has no line ends to keep
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return files.Save(path, []byte(text), mode)
}

func readSource(path string, draft Draft) (source, error) {
	text, err := yamlfile.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = "", nil
		for _, pair := range [][2]string{{"name", draft.Name}, {"url", draft.URL}} {
			if pair[1] != "" {
				text += pair[0] + ": " + formatScalar(&yamlfile.Node{Text: pair[1]}, false) + "\n"
			}
		}
	}
	if err != nil {
		return source{}, err
	}
	root, lines, err := parseLines(path, text)
	if err != nil {
		return source{}, err
	}
	i := indexOfKey(root, "steps")
	if i < 0 {
		return source{head: append(lines, "steps:"), indent: indentStep}, nil
	}
	key, list := root.Pairs[i].Key, root.Pairs[i].Value
	end := endOfValue(root, i, lines)
	s := source{head: slices.Clone(lines[:key.Line]), tail: lines[end:], indent: indentStep}
	s.cut(lines[:end], key.Line)
	if len(s.steps) != len(list.AsList()) || !opensBlock.MatchString(lines[key.Line-1]) {
		s.respell(lines[key.Line-1:end], list)
	}
	return s, nil
}

// opensBlock matches a key whose value begins on the next line.
var opensBlock = regexp.MustCompile(`^[^:]+:\s*(&\S+\s*)?(#.*)?$`)

func parseLines(path, text string) (*yamlfile.Node, []string, error) {
	root, err := yamlfile.Parse(path, []byte(text))
	if err != nil {
		return nil, nil, err
	}
	indented := slices.ContainsFunc(root.Pairs, func(p yamlfile.Pair) bool { return p.Key.Column > 1 })
	if indented || root.Kind != yamlfile.Map && root.Kind != yamlfile.Null {
		return nil, nil, root.Errorf("steps can only be written to a file whose keys each start a line, such as `steps:`")
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	return root, lines, nil
}

func indexOfKey(root *yamlfile.Node, key string) int {
	return slices.IndexFunc(root.Pairs, func(p yamlfile.Pair) bool { return yamlfile.SameKey(p.Key.Text) == key })
}

// endOfValue returns the index of the first line after a key's value, less the comments that follow it.
func endOfValue(root *yamlfile.Node, pair int, lines []string) int {
	end := len(lines)
	if pair+1 < len(root.Pairs) {
		end = root.Pairs[pair+1].Key.Line - 1
	}
	for end > root.Pairs[pair].Key.Line && isComment(lines[end-1]) {
		end--
	}
	return end
}

// isComment is true of an empty line too.
func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

var dash = regexp.MustCompile(`^( *)-( +|$)`)

// cut splits a list with dashes, which begins at lines[from], into its entries.
func (s *source) cut(lines []string, from int) {
	var comments []string
	width := 0 // of the present entry's indent and dash
	for i, line := range lines[from:] {
		match := dash.FindStringSubmatch(line)
		switch {
		case isComment(line):
			comments = append(comments, line)
		case match != nil && (len(s.steps) == 0 || match[1] == s.indent):
			s.indent, width = match[1], max(len(match[0]), len(match[1])+len(indentStep))
			s.steps = append(s.steps, Written{Text: line[len(match[0]):], Line: from + i + 1, comments: comments})
			comments = nil
		case len(s.steps) > 0:
			for _, inner := range append(comments, line) {
				spaces := len(inner) - len(strings.TrimLeft(inner, " "))
				s.steps[len(s.steps)-1].Text += "\n" + inner[min(spaces, width):]
			}
			comments = nil
		}
	}
}

var trailingComment = regexp.MustCompile(`(?:^|\s)(#[^"']*)$`)

// respell turns steps in [brackets] into a list with dashes. The comments among them move above the first.
func (s *source) respell(lines []string, list *yamlfile.Node) {
	s.head[len(s.head)-1], s.steps, s.indent = "steps:", nil, indentStep
	for _, line := range lines {
		if match := trailingComment.FindStringSubmatch(line); match != nil {
			s.head = append(s.head, indentStep+match[1])
		}
	}
	for _, item := range list.AsList() {
		s.steps = append(s.steps, Written{Text: FormatStep(item), Line: item.Line})
	}
}

// join writes the file with other steps. A comment stays above its step or, if that is gone, in its place.
func (s source) join(steps []string) string {
	places := map[string][]int{}
	for i, text := range steps {
		places[text] = append(places[text], i)
	}
	comments, next := make([][]string, len(steps)+1), 0
	for _, old := range s.steps {
		at := next
		if same := places[old.Text]; len(same) > 0 {
			at, next, places[old.Text] = same[0], same[0]+1, same[1:]
		}
		comments[at] = append(comments[at], old.comments...)
	}
	lines := slices.Clone(s.head)
	for i, text := range steps {
		lines = append(lines, comments[i]...)
		prefix := s.indent + "- "
		for line := range strings.SplitSeq(text, "\n") {
			if line == "" {
				prefix = strings.TrimRight(prefix, " ")
			}
			lines, prefix = append(lines, prefix+line), s.indent+indentStep
		}
	}
	return strings.Join(slices.Concat(lines, comments[len(steps)], s.tail), "\n") + "\n"
}

// addSecrets names secrets in a file that has steps, unless it names them already.
func addSecrets(path, text string, names []string) (string, error) {
	root, lines, err := parseLines(path, text)
	if err != nil {
		return "", err
	}
	from := root.Pairs[indexOfKey(root, "steps")].Key.Line - 1
	// The comments just above are about the steps, unless they head the file.
	for above := from; above > 0; above-- {
		if !strings.HasPrefix(lines[above-1], "#") {
			from = above
			break
		}
	}
	to, declared := from, []string{}
	if i := indexOfKey(root, "secrets"); i >= 0 {
		from, to = root.Pairs[i].Key.Line-1, endOfValue(root, i, lines)
		for _, item := range root.Pairs[i].Value.AsList() {
			declared = append(declared, item.Text)
		}
	}
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(declared, name) })
	if len(missing) == 0 {
		return text, nil
	}
	var written []string
	for _, line := range lines[from:to] {
		if match := trailingComment.FindStringSubmatch(line); match != nil {
			written = append(written, match[1])
		}
	}
	written = append(written, "secrets: ["+strings.Join(slices.Concat(declared, missing), ", ")+"]")
	return strings.Join(slices.Replace(lines, from, to, written...), "\n") + "\n", nil
}
