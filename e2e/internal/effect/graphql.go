package effect

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/tidwall/gjson"
)

var (
	graphQLToken = regexp.MustCompile(`(?s)""".*?"""|"(?:\\.|[^"\\])*"|#[^\n]*|[{}():]|[$@]?\w+`)
	readName     = regexp.MustCompile(`^(?i:get|list|fetch|load|search|find)[A-Z_]|Query$`)
)

// An operation is a definition in a GraphQL document. Without a name it goes by its first field.
type operation struct {
	kind, name, field string
}

// operations returns the GraphQL operations of a request, or else the request alone.
func (s Sent) operations() []Sent {
	var all []Sent
	for i, body := range s.Body.Array() {
		one := s
		if s.Body.IsArray() {
			one.answer = s.answer.Get(strconv.Itoa(i))
		}
		if !one.readGraphQL(body) {
			return []Sent{s}
		}
		all = append(all, one)
	}
	if len(all) == 0 {
		return []Sent{s}
	}
	return all
}

func (s *Sent) readGraphQL(body gjson.Result) bool {
	wanted := body.Get("operationName").Str
	s.query, s.Body = body.Get("query").Str, body.Get("variables")
	if s.query == "" && wanted != "" { // a persisted operation does not say what it is, so its name must
		s.Operation, s.Writes = wanted, s.Writes && !readName.MatchString(wanted)
		return true
	}
	for _, op := range parseOperations(s.query) {
		if op.kind != "fragment" && (wanted == "" || op.name == wanted || op.name == "") {
			s.Operation, s.Writes = cmp.Or(op.name, op.field), op.kind == "mutation"
			return true
		}
	}
	return false
}

// parseOperations reads as much of a document as names its operations. Text that is not GraphQL has none.
func parseOperations(document string) (all []operation) {
	var op operation
	var depth, parens int
	for _, token := range graphQLToken.FindAllString(document, -1) {
		switch {
		case token[0] == '#' || token[0] == '"' || token[0] == '@':
		case token == "(":
			parens++
		case token == ")":
			parens--
		case parens > 0:
		case token == "{":
			depth++
		case token == "}":
			if depth--; depth == 0 && op.field != "" {
				all, op = append(all, op), operation{}
			}
		case depth > 0:
			op.field = cmp.Or(op.field, token)
		case op.kind != "":
			op.name = cmp.Or(op.name, token)
		case token == "query" || token == "mutation" || token == "subscription" || token == "fragment":
			op.kind = token
		default:
			return nil
		}
	}
	return all
}
