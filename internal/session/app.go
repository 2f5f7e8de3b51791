package session

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/secret"
)

// app says where secrets may go: the start URL's host on any port, and the named origins.
type app struct {
	host    string
	secure  bool // it was reached over https, so plain http is not the app
	origins map[string]string
}

func newApp(start string, origins map[string]string) app {
	a := app{origins: origins}
	if u, err := actions.ParseURL(start); err == nil {
		a.host, a.secure = u.Hostname(), u.Scheme == "https"
	}
	return a
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// OriginOf returns an address's origin as browsers spell it, or "" if it has none.
func OriginOf(address string) string {
	u, err := actions.ParseURL(address)
	if err != nil || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, ":"+defaultPorts[u.Scheme])
}

func (a app) includes(origin string) bool {
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" {
		return false
	}
	if u.Hostname() == a.host && (u.Scheme == "https" || !a.secure) {
		return true
	}
	for _, named := range a.origins {
		if OriginOf(named) == origin {
			return true
		}
	}
	return false
}

func (a app) mayHave(secrets []secret.Secret, origin string) bool {
	return !slices.ContainsFunc(secrets, func(s secret.Secret) bool { return !a.permits(s, origin) })
}

func (a app) permits(s secret.Secret, origin string) bool {
	if !strings.Contains(origin, "://") { // such as the "null" of a sandboxed frame
		return false
	}
	origin = OriginOf(origin)
	return a.includes(origin) || origin != "" && slices.ContainsFunc(s.Origins, func(named string) bool { return OriginOf(named) == origin })
}

func (a app) refusal(secrets []secret.Secret, origin string) error {
	i := max(0, slices.IndexFunc(secrets, func(s secret.Secret) bool { return !a.permits(s, origin) }))
	return fmt.Errorf("%s was not filled in: %s is neither the app nor an origin named for that secret in pillion.yaml",
		secret.Placeholder(secrets[i].Name), cmp.Or(origin, "this place"))
}

// allowApp adds the origins that the operator named to a list of allowed hosts. An empty list allows all, and stays so.
func allowApp(allowed []string, start string, origins map[string]string) []string {
	if len(allowed) == 0 {
		return nil
	}
	allowed = slices.Clone(allowed)
	for _, address := range append(slices.Collect(maps.Values(origins)), start) {
		if u, err := actions.ParseURL(address); err == nil && u.Host != "" {
			allowed = append(allowed, net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPorts[u.Scheme])))
		}
	}
	return allowed
}
