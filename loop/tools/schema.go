package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/pillion-dev/pillion/loop"
)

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
	// renamed gives the true name of each argument that is offered under another.
	renamed map[string]string
}

func parseArguments(schema json.RawMessage) (*arguments, error) {
	root := &jsonschema.Schema{}
	if len(schema) > 0 {
		if err := json.Unmarshal(modernize(schema), root); err != nil {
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

	a.renamed = legalArgumentNames(root)

	loose := root.CloneSchemas()
	loose.AnyOf, loose.OneOf, loose.AllOf, loose.Not, loose.Enum = nil, nil, nil, nil, nil // no vendor takes these at the top
	mendArrays(loose)
	var err error
	a.loose, err = json.Marshal(a.rename(loose))
	if err != nil {
		return nil, err
	}
	if alternatives {
		a.whyLoose = errors.New("it has alternatives at the top")
		return a, nil
	}
	var strict *jsonschema.Schema
	strict, a.whyLoose = a.tighten(root, 0)
	if a.whyLoose == nil {
		a.strict, err = json.Marshal(a.rename(strict))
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

// restore gives the arguments their true names, and takes out the nulls that a strict schema forced on the model.
func (a *arguments) restore(input string) (json.RawMessage, error) {
	decoder := json.NewDecoder(strings.NewReader(input))
	decoder.UseNumber() // so that a long ID keeps its digits
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, fmt.Errorf("the arguments are not JSON: %w", err)
	}
	a.renameBack(value)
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
