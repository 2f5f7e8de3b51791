package contract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// sentByClients matches the places in a description at which one more required field would break them.
var sentByClients = regexp.MustCompile(`requestBody|inputSchema|^schemas Action\b`)

// Facts flattens decoded JSON, such as an OpenAPI document, into a line for each value, less its prose.
func Facts(value any) []string { return facts("", value) }

func facts(path string, value any) (lines []string) {
	join := func(part any) string { return strings.TrimSpace(fmt.Sprint(path, " ", part)) }
	switch value := value.(type) {
	case map[string]any:
		if value["properties"] != nil && sentByClients.MatchString(path) {
			lines = append(lines, join(fmt.Sprint("requires only ", slices.Sorted(slices.Values(facts("", value["required"]))))))
		}
		for key, inner := range value {
			if _, prose := inner.(string); !prose || key != "description" && key != "summary" {
				lines = append(lines, facts(join(key), inner)...)
			}
		}
	case []any:
		for _, inner := range value {
			if named, ok := inner.(map[string]any); ok && named["name"] != nil {
				lines = append(lines, facts(join(named["name"]), inner)...)
			} else {
				lines = append(lines, facts(path, inner)...)
			}
		}
	case nil:
	default:
		lines = append(lines, join(value))
	}
	return lines
}
