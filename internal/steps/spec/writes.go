package spec

import (
	"slices"

	"github.com/pillion-dev/pillion/internal/steps/words"
)

// Writes loosens the checking of requests. A route is "/path", "POST /path" or a GraphQL operation's name.
type Writes struct {
	Ignore      []string `yaml:"ignore" doc:"Routes that are not checked or waited for, and may fail, such as POST /api/metrics."`
	AtLeastOnce []string `yaml:"at_least_once" doc:"Routes that may be written any number of times, as by an autosave."`
}

func (w Writes) check() error {
	for _, route := range slices.Concat(w.Ignore, w.AtLeastOnce) {
		if err := need(route, "a route under writes"); err != nil {
			return err
		}
	}
	return nil
}

// With returns the routes of both.
func (w Writes) With(other Writes) Writes {
	return Writes{slices.Concat(w.Ignore, other.Ignore), slices.Concat(w.AtLeastOnce, other.AtLeastOnce)}
}

// Lists reports whether one of the routes that a test names fits a request.
func Lists(routes []string, method, path, operation string) bool {
	return slices.ContainsFunc(routes, func(route string) bool {
		wanted, address := SplitRoute(route)
		return (wanted == "" || wanted == method) && (words.GlobPath(address, path) || operation != "" && words.Glob(address, operation))
	})
}
