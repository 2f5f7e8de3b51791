// Package placeholder reads the ${NAME} in settings, actions and test files.
package placeholder

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

var variable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)(:-[^}]*)?\}`)

// ExpandEnv fills in environment variables, except those in keep, and returns the values that it used.
func ExpandEnv(text string, keep []string) (expanded string, values []string, err error) {
	expanded = variable.ReplaceAllStringFunc(text, func(found string) string {
		match := variable.FindStringSubmatch(found)
		value := os.Getenv(match[1])
		switch {
		case slices.Contains(keep, match[1]):
			return found
		case value != "":
			values = append(values, value)
		case match[2] == "":
			err = fmt.Errorf("the environment variable %s is not set", match[1])
		}
		return cmp.Or(value, strings.TrimPrefix(match[2], ":-"))
	})
	return expanded, values, err
}

// EnvNames lists the environment variables that a text names.
func EnvNames(text string) (names []string) {
	for _, match := range variable.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}
