// Package effect works out what a step wrote to the app, and whether that is what was recorded.
package effect

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// An App is the start URL's host on any port, and the named origins.
type App struct {
	Start   string
	Origins map[string]string
}

// Place names an address's origin without its host: "" is the app's own. What is not the app's goes by its host name.
func (a App) Place(address string) (name string, ours bool) {
	return origin.App(a).Place(address)
}

// RouteOf is the part of an address that says which page it is: its path, and its fragment if that is a path too.
func RouteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return address
	}
	route := "/" + strings.Trim(u.Path, "/")
	if fragment, _, _ := strings.Cut(strings.TrimPrefix(u.Fragment, "!"), "?"); strings.HasPrefix(fragment, "/") {
		route = strings.TrimSuffix(route, "/") + "/#" + strings.TrimSuffix(fragment, "/")
	}
	return route
}

var (
	namedWithDigit = regexp.MustCompile(`(?i)^(v\d+(\.\d+)?((alpha|beta)\d*)?|[a-z]{2,}-?\d|2fa|3ds|s3|e2e|i18n|b2[bc])$`)
	random         = regexp.MustCompile(`\d|[A-Z].*[A-Z].*[A-Z].*[A-Z]|[b-df-hj-np-tv-xz]{6}|^[a-f]{8,}$|@`)
)

// Pattern puts a star in place of each segment that looks generated, or that holds one of the given values.
func Pattern(path string, changing []string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		holds := func(value string) bool {
			return value == segment || len(value) >= 8 && words.Squash(value) != "" && strings.Contains(words.Squash(segment), words.Squash(value))
		}
		if segment != "" && (random.MatchString(segment) && !namedWithDigit.MatchString(segment) || slices.ContainsFunc(changing, holds)) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}
