package placeholder

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

var envName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// IsEnvName reports whether an environment variable, and so a secret, can have this name.
func IsEnvName(name string) bool { return envName.MatchString(name) }

// ExpandEnv fills in ${NAME} and ${NAME:-default} from the environment, except the names in keep.
// It also returns the values that came from the environment.
func ExpandEnv(text string, keep []string) (expanded string, values []string, err error) {
	expanded = Fill(text, func(inside string) (string, bool) {
		name, fallback, hasFallback := strings.Cut(inside, ":-")
		if !IsEnvName(name) || slices.Contains(keep, name) {
			return "", false
		}
		value := os.Getenv(name)
		if value != "" {
			values = append(values, value)
		} else if !hasFallback {
			err = fmt.Errorf("the environment variable %s is not set", name)
		}
		return cmp.Or(value, fallback), true
	})
	return expanded, values, err
}

// EnvNames lists the environment variables that a text names.
func EnvNames(text string) (names []string) {
	Fill(text, func(inside string) (string, bool) {
		if name, _, _ := strings.Cut(inside, ":-"); IsEnvName(name) {
			names = append(names, name)
		}
		return "", false
	})
	return names
}
