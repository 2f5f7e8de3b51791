package traffic

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// maxGraphQLTokens bounds the parser's recursion. The largest documents of real clients have a few thousand.
const maxGraphQLTokens = 100_000

func openGraphQL(whole Call) []Call {
	body := whole.Body
	if uploads := parseJSON(body.Get("operations").Str); uploads.Exists() { // the multipart form of a mutation with files
		body = uploads
	}
	var calls []Call
	for i, operation := range body.Array() {
		c := whole
		if body.IsArray() && whole.Answer.IsArray() {
			c.Answer = whole.Answer.Get(strconv.Itoa(i))
		}
		if !c.readGraphQL(operation) {
			return nil
		}
		c.Complaint = graphQLComplaint(c.Answer)
		calls = append(calls, c)
	}
	return calls
}

// graphQLComplaint also looks into each field of the data, where a mutation reports what was wrong with its input.
func graphQLComplaint(answer gjson.Result) string {
	complaint := complaintIn(answer)
	answer.Get("data").ForEach(func(_, payload gjson.Result) bool {
		if complaint == "" && payload.IsObject() {
			complaint = complaintIn(payload)
		}
		return complaint == ""
	})
	return complaint
}

// readGraphQL makes the call the operation that a body asks for, if that is GraphQL.
func (c *Call) readGraphQL(body gjson.Result) bool {
	wanted, document := body.Get("operationName").Str, body.Get("query").Str
	variables := body.Get("variables")
	if variables.Type == gjson.String { // as in a query string
		variables = parseJSON(variables.Str)
	}
	if document == "" {
		return c.readPersisted(body, wanted, variables)
	}
	parsed, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: document}, maxGraphQLTokens)
	if err != nil {
		return false
	}
	for _, operation := range parsed.Operations {
		if wanted != "" && operation.Name != wanted && operation.Name != "" {
			continue
		}
		first, names, arguments := rootFields(operation)
		c.Protocol, c.Operation, c.Body, c.inline = GraphQL, cmp.Or(operation.Name, first), variables, toJSON(arguments)
		c.class(Read, "it is a GraphQL "+string(operation.Operation))
		if operation.Operation == ast.Mutation {
			c.Kind, c.Mutates = Write, strings.Join(names, " ")
		}
		return true
	}
	return false
}

// readPersisted reads an operation that is sent as a hash. It does not say what it is, so its name must.
func (c *Call) readPersisted(body gjson.Result, name string, variables gjson.Result) bool {
	hashed := body.Get("extensions.persistedQuery").Exists() || variables.Exists() && (body.Get("documentId").Exists() || body.Get("doc_id").Exists())
	if name == "" && !hashed {
		return false
	}
	c.Protocol, c.Operation, c.Body = GraphQL, name, variables
	if c.Kind != Read {
		c.classByName("persisted GraphQL operation", name)
	}
	return true
}

// rootFields returns what an operation's first field is called, the names of all, and the arguments that are written out in them.
func rootFields(operation *ast.OperationDefinition) (first string, names []string, arguments map[string]any) {
	arguments = map[string]any{}
	for _, selection := range operation.SelectionSet {
		field, isField := selection.(*ast.Field)
		if !isField {
			continue
		}
		first = cmp.Or(first, field.Alias)
		if field.Name != "__typename" {
			names = append(names, field.Name)
		}
		for _, argument := range field.Arguments {
			// A variable has no value here, and a number that is too large is left out.
			if value, err := argument.Value.Value(nil); err == nil && value != nil {
				arguments[field.Alias+"."+argument.Name] = value
			}
		}
	}
	slices.Sort(names)
	return first, slices.Compact(names), arguments
}
