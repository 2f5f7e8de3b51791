package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/pillion-dev/pillion/loop"
)

// OpenAI's limits on a strict schema, or less. They also end a schema that refers to itself.
const (
	maxSchemaDepth = 10
	maxSchemaNodes = 1000
)

var strictFormats = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}

// arguments is a tool's schema in the forms that the vendors and the tool itself need.
type arguments struct {
	root          *jsonschema.Schema
	loose, strict json.RawMessage
	// whyLoose says why there is no strict form.
	whyLoose error
	// validator is nil for a schema that only its author can apply.
	validator *jsonschema.Resolved
	// nullIsAbsent is set where nothing can tell a null from a missing value, as in a Go struct.
	nullIsAbsent bool
	nodes        int
}

func parseArguments(schema json.RawMessage) (*arguments, error) {
	root := &jsonschema.Schema{}
	if len(schema) > 0 {
		if err := json.Unmarshal(schema, root); err != nil {
			return nil, fmt.Errorf("it is not a JSON Schema: %w", err)
		}
	}
	return newArguments(root, false)
}

func newArguments(root *jsonschema.Schema, nullIsAbsent bool) (*arguments, error) {
	alternatives := len(root.AnyOf)+len(root.OneOf)+len(root.AllOf) > 0 || root.Ref != ""
	if root.Type != "object" && root.Type != "" || len(root.Types) > 0 || alternatives && len(root.Properties) == 0 {
		return nil, errors.New("the schema must be one object with named properties")
	}
	root.Type, root.Schema = "object", ""
	if root.Properties == nil {
		root.Properties = map[string]*jsonschema.Schema{}
	}
	a := &arguments{root: root, nullIsAbsent: nullIsAbsent}
	a.validator, _ = root.Resolve(nil)

	offered := *root // no vendor takes these at the top
	offered.AnyOf, offered.OneOf, offered.AllOf, offered.Not, offered.Enum = nil, nil, nil, nil, nil
	var err error
	if a.loose, err = json.Marshal(&offered); err != nil {
		return nil, err
	}
	var strict *jsonschema.Schema
	if alternatives {
		a.whyLoose = errors.New("it has alternatives at the top")
	} else if strict, a.whyLoose = a.tighten(root, 0); a.whyLoose == nil {
		a.strict, err = json.Marshal(strict)
	}
	return a, err
}

func (a *arguments) tool(name, description string, run func(context.Context, string) (loop.Output, error)) loop.Tool {
	return loop.Tool{Name: name, Description: description, Schema: a.loose, StrictSchema: a.strict, Run: run}
}

// follow returns what a schema stands for if it only refers to another, and nil if that is missing.
func (a *arguments) follow(s *jsonschema.Schema) *jsonschema.Schema {
	for range maxSchemaDepth {
		switch {
		case s == nil || s.Ref == "" && (len(s.AllOf) != 1 || s.Properties != nil):
			return s
		case s.Ref == "":
			s = s.AllOf[0]
		case strings.HasPrefix(s.Ref, "#/$defs/"):
			s = a.root.Defs[strings.TrimPrefix(s.Ref, "#/$defs/")]
		default:
			s = a.root.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")]
		}
	}
	return nil
}

func allows(s *jsonschema.Schema, kind string) bool {
	return s != nil && (s.Type == kind || slices.Contains(s.Types, kind))
}

func nullable(s *jsonschema.Schema) bool {
	return allows(s, "null") || s != nil && slices.ContainsFunc(slices.Concat(s.AnyOf, s.OneOf), nullable)
}

// tighten rewrites a schema in the subset that OpenAI enforces. Constraints
// outside it are left to the tool; shapes outside it are an error.
func (a *arguments) tighten(original *jsonschema.Schema, depth int) (*jsonschema.Schema, error) {
	s := a.follow(original)
	a.nodes++
	switch {
	case s == nil:
		return nil, errors.New("a part of it is missing")
	case depth > maxSchemaDepth || a.nodes > maxSchemaNodes:
		return nil, errors.New("it is recursive or too large")
	case len(s.AllOf)+len(s.PatternProperties)+len(s.PrefixItems)+len(s.ItemsArray) > 0 || s.If != nil:
		return nil, errors.New("it uses allOf, if, patternProperties or a tuple")
	}
	out := &jsonschema.Schema{
		Type: s.Type, Types: s.Types, Enum: s.Enum, Const: s.Const, Description: describe(original, s),
		Minimum: s.Minimum, Maximum: s.Maximum, MinItems: s.MinItems, MaxItems: s.MaxItems,
	}
	if slices.Contains(strictFormats, s.Format) {
		out.Format = s.Format
	}
	for _, branch := range slices.Concat(s.AnyOf, s.OneOf) {
		tight, err := a.tighten(branch, depth+1)
		if err != nil {
			return nil, err
		}
		out.AnyOf = append(out.AnyOf, tight)
	}
	var err error
	switch typed := s.Type != "" || s.Types != nil; {
	case typed == (out.AnyOf != nil):
		err = errors.New("a value in it has no one type")
	case allows(s, "array"):
		out.Items, err = a.tighten(s.Items, depth+1)
	case allows(s, "object"):
		err = a.tightenObject(out, s, depth)
	}
	return out, err
}

// describe keeps in words what a strict schema has no keyword for.
func describe(original, s *jsonschema.Schema) string {
	text := original.Description
	if text == "" {
		text = s.Description
	}
	if value := string(original.Default); value != "" && value != "null" {
		text += " Default: " + value + "."
	}
	if s.Pattern != "" {
		text += " Matches " + s.Pattern + "."
	}
	return strings.TrimSpace(text)
}

// tightenObject makes every property required, with null for "left out".
func (a *arguments) tightenObject(out, s *jsonschema.Schema, depth int) error {
	closed := s.AdditionalProperties != nil && s.AdditionalProperties.Not != nil
	if !closed && (s.AdditionalProperties != nil || depth > 0 && len(s.Properties) == 0) {
		return errors.New("an object in it takes any keys")
	}
	out.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	out.Properties, out.PropertyOrder = map[string]*jsonschema.Schema{}, s.PropertyOrder
	out.Required = slices.Sorted(maps.Keys(s.Properties))
	for _, name := range out.Required {
		tight, err := a.tighten(s.Properties[name], depth+1)
		switch {
		case err != nil:
			return err
		case slices.Contains(s.Required, name):
		case !nullable(tight):
			description := tight.Description
			tight.Description = ""
			tight = &jsonschema.Schema{Description: description, AnyOf: []*jsonschema.Schema{tight, {Type: "null"}}}
		case !a.nullIsAbsent && string(s.Properties[name].Default) != "null":
			return fmt.Errorf("%s may be null or left out, and the two may differ", name)
		}
		out.Properties[name] = tight
	}
	return nil
}

// restore takes out the nulls that a strict schema forced on the model.
func (a *arguments) restore(input string) (json.RawMessage, error) {
	decoder := json.NewDecoder(strings.NewReader(input))
	decoder.UseNumber() // so that a long ID keeps its digits
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, fmt.Errorf("the arguments are not JSON: %w", err)
	}
	a.dropNulls(value, a.root, 0)
	return json.Marshal(value)
}

func (a *arguments) dropNulls(value any, s *jsonschema.Schema, depth int) {
	if s = a.follow(s); s == nil || a.strict == nil || depth > maxSchemaDepth {
		return
	}
	for _, branch := range slices.Concat(s.AnyOf, s.OneOf) {
		a.dropNulls(value, branch, depth+1)
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			a.dropNulls(item, s.Items, depth+1)
		}
	case map[string]any:
		for name, property := range s.Properties {
			if value[name] == nil && !slices.Contains(s.Required, name) {
				delete(value, name)
			}
			a.dropNulls(value[name], property, depth+1)
		}
	}
}

// check restores arguments and holds them against the schema as it was written.
func (a *arguments) check(input string) (json.RawMessage, error) {
	restored, err := a.restore(input)
	if err != nil || a.validator == nil {
		return restored, err
	}
	var value any
	if err = json.Unmarshal(restored, &value); err == nil {
		err = a.validator.Validate(value)
	}
	if err != nil {
		return nil, fmt.Errorf("%w the schema: %w", loop.ErrBadArguments, err)
	}
	return restored, nil
}
