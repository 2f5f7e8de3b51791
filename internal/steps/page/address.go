package page

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// Resolve makes a whole address of a path of the app at start, and keeps the secrets in it by name.
func Resolve(start, address string) (string, error) {
	address = strings.TrimSpace(address)
	if strings.Contains(strings.SplitN(address, "?", 2)[0], "://") || strings.HasPrefix(address, "about:") {
		return address, nil
	}
	base, err := url.Parse(start)
	if err != nil || base.Host == "" {
		return "", fmt.Errorf("%.100q is a path, but there is no app to start it from: give --url", address)
	}
	ref, err := url.Parse(address)
	if err != nil || ref.Scheme != "" {
		return "", fmt.Errorf("%.100q is neither a path nor an address that starts with http:// or https://", address)
	}
	return placeholder.RestoreInURL(base.ResolveReference(ref).String()), nil
}

// AddressFits compares only the parts of an address that a pattern has: the origin, the query and the fragment may be left out.
func AddressFits(pattern, address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	pattern, fragment, hasFragment := strings.Cut(pattern, "#")
	pattern, query, _ := strings.Cut(pattern, "?")
	path := u.Path
	if strings.Contains(pattern, "://") {
		path = u.Scheme + "://" + u.Host + path
	} else if pattern != "" && !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "*") {
		pattern = "/" + pattern
	}
	if unescaped, err := url.PathUnescape(pattern); err == nil {
		pattern = unescaped
	}
	wanted, _ := url.ParseQuery(query) // it keeps the fields that it can read
	for name, values := range wanted {
		if !slices.ContainsFunc(u.Query()[name], func(value string) bool { return words.GlobPath(strings.ReplaceAll(values[0], "*", "**"), value) }) {
			return false
		}
	}
	pathFits := pattern == "" || words.GlobPath(pattern, path) || words.GlobPath(strings.TrimSuffix(pattern, "/"), strings.TrimSuffix(path, "/"))
	return pathFits && (!hasFragment || words.GlobPath(fragment, u.Fragment))
}
