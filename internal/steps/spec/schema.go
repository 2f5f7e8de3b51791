package spec

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/jsonlayout"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

type schema = map[string]any

func ref(name string) schema { return schema{"$ref": "#/definitions/" + name} }

func anyOf(choices ...schema) schema { return schema{"anyOf": choices} }

func listOf(item schema) schema { return anyOf(item, schema{"type": "array", "items": item}) }

func mapOf(value schema) schema { return schema{"type": "object", "additionalProperties": value} }

// Schema returns the JSON Schema of test, suite and shared step files, made from the types that read them.
func Schema() []byte {
	var steps []schema
	definitions := schema{
		"text":     schema{"type": []string{"string", "number", "boolean"}},
		"template": schema{"type": "string", "pattern": `\$\{`},
		"target":   anyOf(ref("text"), objectOf(reflect.TypeFor[Target]())),
	}
	for _, name := range slices.Sorted(maps.Keys(verbs)) {
		steps, definitions[name] = append(steps, ref(name)), stepSchema(name)
	}
	definitions["step"] = anyOf(steps...)
	root := objectOf(reflect.TypeFor[stepsFile](), reflect.TypeFor[testFile]())
	root["properties"].(schema)["version"] = schema{"type": "integer", "minimum": 1, "description": "The file's format. By default 1."}
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "Pillion test"
	root["definitions"] = definitions
	const linesDownTo = 2 // a line for each key and each verb
	return jsonlayout.Marshal(root, linesDownTo)
}

func stepSchema(name string) schema {
	args, common := verbs[name].args, reflect.TypeFor[Common]()
	short, _ := shortField(args)
	value := anyOf(fieldSchema(short), objectOf(args, common))
	value["description"] = verbs[name].doc
	step := objectOf(args, common)
	step["properties"].(schema)[name], step["required"] = value, []string{name}
	return step
}

func objectOf(types ...reflect.Type) schema {
	properties := schema{}
	for _, t := range types {
		for _, field := range fieldsOf(t) {
			property := fieldSchema(field)
			if _, isRef := property["$ref"]; isRef { // draft 7 ignores what stands beside a $ref
				property = schema{"allOf": []schema{property}}
			}
			property["description"] = field.Tag.Get("doc")
			properties[keyOf(field)] = property
		}
	}
	return schema{"type": "object", "properties": properties, "additionalProperties": false}
}

func fieldSchema(field reflect.StructField) schema {
	if choices := field.Tag.Get("enum"); choices != "" {
		return anyOf(schema{"enum": strings.Split(choices, ",")}, ref("template"))
	}
	switch field.Tag.Get("as") {
	case "text":
		return ref("text")
	case "texts":
		return listOf(ref("text"))
	case "values":
		return mapOf(ref("text"))
	case "map":
		return schema{"type": "object"}
	case "rows":
		return anyOf(schema{"type": "string"}, schema{"type": "array", "items": mapOf(ref("text"))})
	case "steps":
		return listOf(ref("step"))
	case "users":
		return mapOf(listOf(ref("step")))
	}
	return typeSchema(field.Type)
}

func typeSchema(t reflect.Type) schema {
	switch t {
	case reflect.TypeFor[*yamlfile.Node]():
		return schema{}
	case reflect.TypeFor[map[string]*string]():
		return mapOf(anyOf(ref("text"), schema{"type": "null"}))
	case reflect.TypeFor[Target]():
		return ref("target")
	case reflect.TypeFor[Nth]():
		return anyOf(schema{"type": "integer", "minimum": 1}, schema{"enum": []string{"first", "last"}})
	case reflect.TypeFor[[]Length]():
		return schema{"type": "array", "items": ref("text"), "minItems": 2, "maxItems": 2}
	case reflect.TypeFor[time.Duration]():
		return schema{"type": "string", "pattern": `^([0-9.]+ ?(ms|s|m|h|d))+$`}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeSchema(t.Elem())
	case reflect.Slice:
		return listOf(typeSchema(t.Elem()))
	case reflect.Map:
		return mapOf(typeSchema(t.Elem()))
	case reflect.Bool:
		return anyOf(schema{"type": "boolean"}, ref("template"))
	case reflect.Int:
		return anyOf(schema{"type": "integer"}, ref("template"))
	case reflect.Float64:
		return schema{"type": []string{"number", "string"}} // a share may be written 0.5%
	case reflect.Struct:
		if short, ok := shortField(t); ok {
			return anyOf(fieldSchema(short), objectOf(t))
		}
		return objectOf(t)
	default:
		return ref("text")
	}
}
