package yamlfile

import (
	"cmp"
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

func (b *builder) parse(text string) (docs []ast.Node, err error) {
	defer func() {
		if recover() != nil { // the parser is not proof against every input
			err = Position{File: b.file}.Errorf("this is not valid YAML")
		}
	}()
	tokens := lexer.Tokenize(text)
	if err := cmp.Or(b.checkNesting(tokens), b.checkComments(tokens)); err != nil {
		return nil, err
	}
	return b.parseTokens(text, tokens)
}

func (b *builder) parseTokens(text string, tokens token.Tokens) (docs []ast.Node, err error) {
	tokens, later := splitLongMaps(tokens)
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		at := b.at(syntax.GetToken())
		return nil, at.Errorf("%s%s", syntax.GetMessage(), syntaxHint(text, at.Line, syntax.GetMessage()))
	} else if err != nil {
		return nil, Position{File: b.file}.Errorf("%v", err)
	}
	for _, doc := range file.Docs {
		if doc.Body != nil && doc.Body.Type() != ast.DirectiveType && doc.Body.Type() != ast.CommentType {
			docs = append(docs, doc.Body)
		}
	}
	for first, parts := range later {
		for _, part := range parts {
			parsed, err := b.parseTokens(text, part)
			if err != nil {
				return nil, err
			}
			b.later[first] = append(b.later[first], parsed[0].(*ast.MappingNode).Values...) // a part starts with a key
		}
	}
	return docs, nil
}

// checkNesting refuses what would take the parser, whose work grows with the square of the depth, very long.
func (b *builder) checkNesting(tokens token.Tokens) error {
	brackets, dashes := 0, 0
	for _, t := range tokens {
		brackets += bracketsOpenedBy(t)
		if dashes++; t.Type != token.SequenceEntryType && t.Type != token.MappingKeyType {
			dashes = 0
		}
		if max(brackets, dashes) > maxDepth {
			return tooDeep(b.at(t))
		}
	}
	return nil
}

// checkComments refuses `Order #99`, of which YAML would keep the first word and a test would check less than it says.
func (b *builder) checkComments(tokens token.Tokens) error {
	for _, t := range tokens {
		if t.Type != token.CommentType || t.Prev == nil || t.Prev.Position.Line != t.Position.Line || t.Prev.Type != token.StringType {
			continue
		}
		if t.Value != "" && !strings.ContainsAny(t.Value[:1], " \t#") {
			return b.at(t).Errorf("YAML drops the text from this # on: put the value in quotes, or a space after the # of a comment")
		}
	}
	return nil
}

func tooDeep(at Position) error { return at.Errorf("values are nested more than %d deep", maxDepth) }

func syntaxHint(text string, line int, message string) string {
	lines := strings.Split(text, "\n")
	if line < 1 || line > len(lines) || strings.Contains(message, "already defined") {
		return ""
	}
	switch content := lines[line-1]; {
	case strings.HasPrefix(strings.TrimLeft(content, " "), "\t"):
		return ": indent with spaces, not tabs"
	case strings.HasPrefix(content, "```"):
		return ": remove the Markdown fence that was pasted with the text"
	case strings.Contains(text, ":\u00a0"):
		return ": a colon is followed by a no-break space, as pasting from a web page leaves it; use an ordinary space"
	case strings.Count(content, ": ") > 1 || strings.Contains(content, "${"):
		return `: if a value holds ": " or braces, put it in quotes`
	case strings.Contains(message, "not allowed in this context"):
		return ": check the indentation of this line and the next. The keys of one step start in the same column"
	}
	return ""
}
