package yamlfile

import "github.com/goccy/go-yaml/token"

// partKeys is how many keys of one map the parser is given at a time, since its work grows with the square of their number.
const partKeys = 200

// A longMap is a map in block style, whose later entries are parsed in parts of their own.
type longMap struct {
	column, keys int
	// first is its first key.
	first *token.Token
	parts []token.Tokens
}

// splitLongMaps takes the later entries of long maps out of the tokens, and returns them by the first key of their map.
func splitLongMaps(tokens token.Tokens) (kept token.Tokens, later map[*token.Token][]token.Tokens) {
	later = map[*token.Token][]token.Tokens{}
	var open []*longMap // the maps that the token is in, outermost first
	brackets := 0
	for _, t := range tokens {
		if brackets == 0 && startsLine(t) {
			open = enter(open, t)
		}
		brackets += bracketsOpenedBy(t)
		if len(open) == 0 || open[len(open)-1].parts == nil {
			kept = append(kept, t)
			continue
		}
		m := open[len(open)-1]
		m.parts[len(m.parts)-1] = append(m.parts[len(m.parts)-1], t)
		later[m.first] = m.parts
	}
	return kept, later
}

// enter returns the maps that are open at the first token of a line. Those inside a part are left to that part's own parsing.
func enter(open []*longMap, t *token.Token) []*longMap {
	column, isKey := t.Position.Column, t.NextType() == token.MappingValueType
	for len(open) > 0 {
		m := open[len(open)-1]
		if m.column < column || m.column == column && (isKey || t.Type == token.SequenceEntryType) {
			break
		}
		open = open[:len(open)-1]
	}
	if !isKey {
		return open
	}
	if len(open) == 0 || open[len(open)-1].column < column && open[len(open)-1].parts == nil {
		open = append(open, &longMap{column: column, first: t})
	}
	if m := open[len(open)-1]; m.column == column {
		if m.keys > 0 && m.keys%partKeys == 0 {
			m.parts = append(m.parts, nil)
		}
		m.keys++
	}
	return open
}

func startsLine(t *token.Token) bool {
	if t.Prev == nil || t.Type == token.CommentType {
		return t.Type != token.CommentType
	}
	inBlockText := t.Prev.Type == token.LiteralType || t.Prev.Type == token.FoldedType
	return !inBlockText && t.Prev.Position.Line < t.Position.Line
}

func bracketsOpenedBy(t *token.Token) int {
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		return 1
	case token.SequenceEndType, token.MappingEndType:
		return -1
	default:
		return 0
	}
}
