package tools

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// countKeywords take a number of characters, items or properties.
var countKeywords = []string{"maxLength", "maxItems", "maxProperties", "maxContains"}

// modernize rewrites what older drafts and JavaScript's generators write, and the schema library cannot read.
func modernize(schema json.RawMessage) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(schema))
	decoder.UseNumber()
	var root any
	if decoder.Decode(&root) != nil {
		return schema // its reader names the fault
	}
	modernizeValue(root)
	schema, _ = json.Marshal(root) // what was decoded encodes
	return schema
}

func modernizeValue(value any) {
	list, _ := value.([]any)
	for _, item := range list {
		modernizeValue(item)
	}
	schema, _ := value.(map[string]any)
	modernizeKeywords(schema)
	for keyword, inner := range schema {
		switch keyword {
		case "default", "const", "enum", "examples": // data, not schemas
		case "properties", "patternProperties", "$defs", "definitions": // schemas by name
			byName, _ := inner.(map[string]any)
			modernizeValue(slices.Collect(maps.Values(byName)))
		default:
			modernizeValue(inner)
		}
	}
}

func modernizeKeywords(schema map[string]any) {
	for _, keyword := range countKeywords {
		number, _ := schema[keyword].(json.Number)
		if count, err := number.Float64(); err == nil && count > math.MaxInt32 { // as good as no limit
			delete(schema, keyword)
		}
	}
	// In draft 4 these are flags beside the bound, and in draft 3 so is required.
	for flag, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		exclusive, isFlag := schema[flag].(bool)
		if isFlag {
			delete(schema, flag)
		}
		if exclusive && schema[bound] != nil {
			schema[flag] = schema[bound]
			delete(schema, bound)
		}
	}
	if _, isFlag := schema["required"].(bool); isFlag {
		delete(schema, "required")
	}
}

// mendArrays gives every array one schema object for its items. The vendors
// refuse a whole request for an array without, with a tuple, or with true.
func mendArrays(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if tuple := slices.Concat(s.PrefixItems, s.ItemsArray); len(tuple) > 0 {
		for _, rest := range []*jsonschema.Schema{s.Items, s.AdditionalItems} {
			if rest != nil && rest.Not == nil {
				tuple = append(tuple, rest)
			}
		}
		s.Items = &jsonschema.Schema{AnyOf: tuple}
		s.PrefixItems, s.ItemsArray, s.AdditionalItems = nil, nil, nil
	}
	if (s.Items != nil || allows(s, "array")) && !isObjectSchema(s.Items) {
		s.Items = &jsonschema.Schema{Description: "Any value."} // the library would write an empty one as true
	}
	inner := slices.Concat(s.AnyOf, s.OneOf, s.AllOf, []*jsonschema.Schema{s.Items, s.AdditionalProperties, s.Then, s.Else})
	for _, byName := range []map[string]*jsonschema.Schema{s.Properties, s.PatternProperties, s.Defs, s.Definitions} {
		inner = slices.AppendSeq(inner, maps.Values(byName))
	}
	for _, schema := range inner {
		mendArrays(schema)
	}
}

func isObjectSchema(s *jsonschema.Schema) bool {
	data, err := json.Marshal(s)
	return err == nil && data[0] == '{'
}

// Claude takes no other characters in the name of an argument.
var notInArgumentName = regexp.MustCompile(`[^a-zA-Z0-9_.-]`)

// legalArgumentNames returns the true names of the arguments that need another, by that other name.
func legalArgumentNames(root *jsonschema.Schema) map[string]string {
	renamed := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(root.Properties)) {
		if name != "" && len(name) <= maxName && !notInArgumentName.MatchString(name) {
			continue
		}
		stem := strings.Trim(notInName.ReplaceAllString(name, "_"), "_")
		offered := legal(stem, "")
		for i := 2; root.Properties[offered] != nil || renamed[offered] != ""; i++ {
			offered = legal(stem, "_"+strconv.Itoa(i))
		}
		renamed[offered] = name
	}
	return renamed
}

// rename gives a copy of the root schema the names under which its arguments are offered.
func (a *arguments) rename(s *jsonschema.Schema) *jsonschema.Schema {
	s.Required, s.PropertyOrder = slices.Clone(s.Required), slices.Clone(s.PropertyOrder)
	for offered, name := range a.renamed {
		s.Properties[offered] = s.Properties[name]
		delete(s.Properties, name)
		for _, names := range [][]string{s.Required, s.PropertyOrder} {
			if i := slices.Index(names, name); i >= 0 {
				names[i] = offered
			}
		}
	}
	return s
}

func (a *arguments) renameBack(value any) {
	given, _ := value.(map[string]any)
	for offered, name := range a.renamed {
		if argument, ok := given[offered]; ok {
			given[name] = argument
			delete(given, offered)
		}
	}
}
