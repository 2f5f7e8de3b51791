// Package origin spells origins as browsers do, and says which of them belong to the app.
package origin

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
)

var defaultPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}

// Of returns an address's origin, such as "https://shop.example", or "" if it has none.
// An address without a scheme is http, as it is in --url.
func Of(address string) string {
	u := parse(address)
	if u.Host == "" {
		return ""
	}
	return OfURL(u)
}

// OfURL returns the origin of a URL that has a scheme and a host.
func OfURL(u *url.URL) string {
	return u.Scheme + "://" + strings.TrimSuffix(HostPort(u), ":"+defaultPorts[u.Scheme])
}

// HostPort returns what is dialled for a URL, with the scheme's port if it names none.
func HostPort(u *url.URL) string {
	return net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPorts[u.Scheme]))
}

// parse returns an empty URL for what is no address. A websocket belongs to the http origin of its host and port.
func parse(address string) *url.URL {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end] // a query may be longer than a URL that can be opened
	}
	if strings.HasPrefix(address, "ws://") || strings.HasPrefix(address, "wss://") {
		address = "http" + strings.TrimPrefix(address, "ws")
	}
	u, err := actions.ParseURL(address)
	if err != nil {
		return new(url.URL)
	}
	return u
}

// Among reports whether an origin is that of one of the addresses.
func Among(origin string, addresses []string) bool {
	same := func(address string) bool { return Of(address) == Of(origin) }
	return strings.Contains(origin, "://") && Of(origin) != "" && slices.ContainsFunc(addresses, same)
}

// An App is the start URL's host on any port, and the named origins.
type App struct {
	Start   string
	Origins map[string]string // by name
}

// Place names an address's origin in a way that holds wherever the app is deployed: "" for the
// start URL's host, or a name from Origins. What is not the app's goes by its host name.
func (a App) Place(address string) (name string, ours bool) {
	origin := Of(address)
	if origin == "" {
		return "", false
	}
	if origin == Of(a.Start) {
		return "", true
	}
	if name, named := a.nameOf(origin); named {
		return name, true
	}
	if host := parse(origin).Hostname(); host != parse(a.Start).Hostname() {
		return host, false
	}
	return "", true
}

// Trusts reports whether secrets may go to an origin. If the app is reached over https, its host over plain http may not have them.
func (a App) Trusts(origin string) bool {
	if !strings.Contains(origin, "://") { // such as the "null" of a sandboxed frame
		return false
	}
	if _, named := a.nameOf(Of(origin)); named {
		return true
	}
	_, ours := a.Place(origin)
	return ours && (parse(origin).Scheme == "https" || parse(a.Start).Scheme != "https")
}

func (a App) nameOf(origin string) (name string, named bool) {
	for _, name := range slices.Sorted(maps.Keys(a.Origins)) {
		if origin != "" && Of(a.Origins[name]) == origin {
			return name, true
		}
	}
	return "", false
}

// HostPorts lists what is dialled for the start URL and the named origins.
func (a App) HostPorts() (all []string) {
	for _, address := range append(slices.Sorted(maps.Values(a.Origins)), a.Start) {
		if u := parse(address); u.Host != "" {
			all = append(all, HostPort(u))
		}
	}
	return all
}
