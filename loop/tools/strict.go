package tools

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// OpenAI's limits on a strict schema, or less. They also end a schema that refers to itself.
const (
	maxSchemaDepth = 10
	maxSchemaNodes = 1000
)

var strictFormats = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}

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
