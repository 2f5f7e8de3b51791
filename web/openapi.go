package web

import (
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

type object = map[string]any

func enum[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}

func actionSchema() *jsonschema.Schema {
	number := func(description string) *jsonschema.Schema {
		return &jsonschema.Schema{Type: "number", Description: description}
	}
	var kinds []string
	for _, kind := range actions.Kinds() {
		kinds = append(kinds, string(kind))
	}
	point := &jsonschema.Schema{Type: "object", Required: []string{"x", "y"}, Properties: map[string]*jsonschema.Schema{"x": number(""), "y": number("")}}
	return &jsonschema.Schema{Type: "object", Required: []string{"type"}, Properties: map[string]*jsonschema.Schema{
		"type":       {Type: "string", Description: "One of " + strings.Join(kinds, ", ") + "."},
		"x":          number("Screenshot pixels from the left."),
		"y":          number("Screenshot pixels from the top."),
		"at_pointer": {Type: "boolean", Description: "Act where the pointer is, in place of x and y."},
		"button":     {Type: "string", Description: "left (the default), right, wheel, back or forward."},
		"keys":       {Types: []string{"array", "null"}, Items: &jsonschema.Schema{Type: "string"}, Description: `The chord of a keypress, such as ["CTRL", "A"], or the keys held during a mouse action.`},
		"path":       {Type: "array", Items: point, Description: "The points that a drag visits."},
		"scroll_x":   number("Pixels to the right."),
		"scroll_y":   number("Pixels down."),
		"text":       {Type: "string", Description: "What to type. ${NAME} is a secret, and a line break is Enter."},
		"url":        {Type: "string", Description: "Where goto leads."},
		"ms":         number("The longest that wait may take, or how long hold_key holds."),
	}}
}

// ownSchemas describes the types whose JSON does not follow from their fields.
func ownSchemas() map[reflect.Type]*jsonschema.Schema {
	return map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[actions.Action]():    actionSchema(),
		reflect.TypeFor[time.Time]():         {Type: "string", Format: "date-time"},
		reflect.TypeFor[trace.Millis]():      {Type: "number"},
		reflect.TypeFor[trace.Status]():      enum(trace.Statuses...),
		reflect.TypeFor[session.Approvals](): enum(session.Ask, session.Deny, session.Allow),
		reflect.TypeFor[savedSignIn]():       {Type: "object"},
		reflect.TypeFor[json.RawMessage]():   {Description: "Any JSON value."},
	}
}

// A catalog derives schemas from Go types, and keeps those that are referred to by name.
type catalog struct {
	known map[reflect.Type]*jsonschema.Schema
	named map[string]*jsonschema.Schema
	err   error
}

func (c *catalog) of(t reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: c.known})
	if err != nil {
		c.err = err
		return new(jsonschema.Schema)
	}
	return schema
}

// answer is of for what the server sends, to which later versions may add fields.
func (c *catalog) answer(t reflect.Type) *jsonschema.Schema {
	schema := c.of(t)
	allowMore(schema)
	return schema
}

func allowMore(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if schema.Properties != nil {
		schema.AdditionalProperties = nil
	}
	for _, property := range schema.Properties {
		allowMore(property)
	}
	allowMore(schema.Items)
}

func (c *catalog) name(name string, t reflect.Type, schema *jsonschema.Schema) {
	c.named[name], c.known[t] = schema, &jsonschema.Schema{Ref: "#/components/schemas/" + name}
}

func newCatalog() *catalog {
	c := &catalog{known: ownSchemas(), named: map[string]*jsonschema.Schema{}}
	c.name("Action", reflect.TypeFor[actions.Action](), actionSchema())
	event := new(jsonschema.Schema)
	for _, name := range slices.Sorted(maps.Keys(trace.Types)) {
		t := trace.Types[name]
		schema := c.answer(t)
		schema.Properties = maps.Collect(maps.All(schema.Properties))
		schema.Properties["seq"], schema.Properties["time"] = &jsonschema.Schema{Type: "integer"}, c.of(reflect.TypeFor[time.Time]())
		schema.Properties["type"], schema.AdditionalProperties = enum(name), nil
		schema.Required = append([]string{"seq", "time", "type"}, schema.Required...)
		c.named[t.Name()+"Event"] = schema
		event.OneOf = append(event.OneOf, &jsonschema.Schema{Ref: "#/components/schemas/" + t.Name() + "Event"})
	}
	c.name("Event", reflect.TypeFor[eventJSON](), event)
	c.name("Session", reflect.TypeFor[sessionState](), c.answer(reflect.TypeFor[sessionState]()))
	c.name("Problem", reflect.TypeFor[problem](), c.answer(reflect.TypeFor[problem]()))
	return c
}

// describe builds the OpenAPI document from the routes and the types of their handlers.
func describe(routes []route, version string) (object, error) {
	c, paths := newCatalog(), map[string]object{}
	for _, r := range routes {
		if r.name == "" {
			continue
		}
		method, path, _ := strings.Cut(r.pattern, " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = c.operation(r)
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "Pillion", "version": version, "description": "Browser sessions that a model or the caller drives. MCP is at /mcp."},
		"servers":  []object{{"url": "."}},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"schemas":         c.named,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		},
	}, c.err
}

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func (c *catalog) operation(r route) object {
	parameters := []object{}
	for _, match := range pathParameter.FindAllStringSubmatch(r.pattern, -1) {
		parameters = append(parameters, object{"name": match[1], "in": "path", "required": true, "schema": object{"type": "string"}})
	}
	for _, p := range r.query {
		parameters = append(parameters, object{"name": p.name, "in": "query", "description": p.description, "schema": object{"type": p.kind}})
	}
	success := object{"description": http.StatusText(r.status)}
	if r.response != nil {
		success["content"] = object{r.media: object{"schema": c.answer(r.response)}}
	} else if r.media != "" {
		success["content"] = object{r.media: object{}}
	}
	failure := object{"description": "A problem", "content": object{"application/problem+json": object{"schema": c.of(reflect.TypeFor[problem]())}}}
	operation := object{"operationId": r.name, "summary": r.summary, "parameters": parameters, "responses": object{strconv.Itoa(r.status): success, "default": failure}}
	if r.request != nil {
		operation["requestBody"] = object{"required": true, "content": object{"application/json": object{"schema": c.of(r.request)}}}
	}
	if r.access == probes {
		operation["security"] = []object{}
	}
	return operation
}
