package fakemodel

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// checkStrict applies the rules of Structured Outputs.
func checkStrict(schema gjson.Result) error {
	for _, keyword := range []string{"oneOf", "allOf", "not", "if", "patternProperties", "default", "uniqueItems"} {
		if schema.Get(keyword).Exists() {
			return fmt.Errorf("%s is not permitted in a strict schema", keyword)
		}
	}
	if !schema.Get("type").Exists() && !schema.Get("anyOf").Exists() && !schema.Get("$ref").Exists() {
		return fmt.Errorf("the strict schema %s has no type", schema.Raw)
	}
	if strings.Contains(schema.Get("type").Raw, "object") {
		if schema.Get("additionalProperties").Raw != "false" || len(schema.Get("required").Array()) != len(schema.Get("properties").Map()) {
			return fmt.Errorf("the strict schema %s must require every property and allow no others", schema.Raw)
		}
	}
	for _, path := range []string{"properties.@values", "$defs.@values", "anyOf", "items"} {
		for _, inner := range schema.Get(path).Array() {
			if err := checkStrict(inner); inner.IsObject() && err != nil {
				return err
			}
		}
	}
	return nil
}

// checkArrays wants one schema object for the items of each array.
func checkArrays(schema gjson.Result) error {
	items := schema.Get("items")
	switch isArray := strings.Contains(schema.Get("type").Raw, `"array"`); {
	case isArray && !items.Exists():
		return fmt.Errorf("array schema missing items: %s", schema.Raw)
	case items.Exists() && !items.IsObject():
		return fmt.Errorf("array schema items is not an object: %s", schema.Raw)
	}
	for _, path := range []string{"properties.@values", "$defs.@values", "definitions.@values", "anyOf", "oneOf", "allOf", "items", "additionalProperties"} {
		for _, inner := range schema.Get(path).Array() {
			if err := checkArrays(inner); err != nil {
				return err
			}
		}
	}
	return nil
}

var claudeArgument = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)

func checkForClaude(schema gjson.Result) error {
	for name := range schema.Get("properties").Map() {
		if !claudeArgument.MatchString(name) {
			return fmt.Errorf("property keys should match pattern %s, and %q does not", claudeArgument, name)
		}
	}
	if strings.Contains(schema.Raw, `"items":[`) {
		return fmt.Errorf("the schema is not of draft 2020-12: %s", schema.Raw)
	}
	return nil
}
