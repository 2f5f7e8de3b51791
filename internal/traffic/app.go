package traffic

import (
	"net/url"
	"strings"

	"github.com/pillion-dev/pillion/internal/origin"
)

// An App says whose calls are the app's own.
type App origin.App

// Place is [origin.App.Place].
func (a App) Place(address string) (name string, ours bool) { return origin.App(a).Place(address) }

// RouteOf is the part of an address that says which page it is: its path, and its fragment if that is a path too.
func RouteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return address
	}
	route := "/" + strings.Trim(u.Path, "/")
	fragment, _, _ := strings.Cut(strings.TrimPrefix(u.Fragment, "!"), "?")
	if strings.HasPrefix(fragment, "/") {
		route = strings.TrimSuffix(route, "/") + "/#" + strings.TrimSuffix(fragment, "/")
	}
	return route
}

func pathOf(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return RouteOf(address)
}

func queryOf(address string) url.Values {
	u, err := url.Parse(address)
	if err != nil {
		return nil
	}
	return u.Query()
}
