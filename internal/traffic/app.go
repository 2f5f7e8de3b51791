package traffic

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
)

// An App is the start URL's host on any port, and the named origins.
type App struct {
	Start   string
	Origins map[string]string
}

// Place names an address's origin without its host: "" is the app's own. What is not the app's goes by its host name.
func (a App) Place(address string) (name string, ours bool) {
	if rest, isSocket := strings.CutPrefix(address, "ws"); isSocket {
		address = "http" + rest
	}
	place := originOf(address)
	if place == originOf(a.Start) {
		return "", true
	}
	for _, name := range slices.Sorted(maps.Keys(a.Origins)) {
		if originOf(a.Origins[name]) == place {
			return name, true
		}
	}
	if host := hostOf(place); host != hostOf(a.Start) {
		return host, false
	}
	return "", true
}

func originOf(address string) string {
	u, err := actions.ParseURL(address)
	if err != nil || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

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
