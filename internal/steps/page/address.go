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

// AddressFits reports whether an address fits a pattern, which may be a path of the app.
func (p *Page) AddressFits(pattern, address string) bool {
	return addressFits(p.App.Start, pattern, address)
}

// addressFits compares only the parts of an address that a pattern has: the origin, the query and the fragment may be left out.
func addressFits(start, pattern, address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	pattern, fragment, hasFragment := strings.Cut(pattern, "#")
	path := u.EscapedPath()
	switch first, _, _ := strings.Cut(pattern, "?"); {
	case strings.Contains(first, "://"):
		path = u.Scheme + "://" + u.Host + path
	case first != "" && !strings.HasPrefix(first, "/") && !strings.HasPrefix(first, "*"):
		pattern = underBase(start, pattern)
	}
	// A hash router keeps a path and a query of its own in the fragment.
	return routeFits(pattern, path+"?"+u.RawQuery) && (!hasFragment || fragmentFits(fragment, u.EscapedFragment()))
}

// underBase puts a relative path where goto would.
func underBase(start, pattern string) string {
	base, err := url.Parse(start)
	if err != nil {
		return "/" + pattern
	}
	return base.ResolveReference(&url.URL{Path: "."}).Path + strings.TrimPrefix(pattern, "./")
}

func fragmentFits(pattern, fragment string) bool {
	if pattern == "" {
		return fragment == ""
	}
	return routeFits(pattern, fragment)
}

// routeFits compares a path with its query. The route's query may have more fields than the pattern's.
func routeFits(pattern, route string) bool {
	pattern, wanted, _ := strings.Cut(pattern, "?")
	path, query, _ := strings.Cut(route, "?")
	fields := fieldsOf(query)
	for _, field := range fieldsOf(wanted) {
		fits := func(other [2]string) bool {
			return other[0] == field[0] && words.GlobPath(strings.ReplaceAll(field[1], "*", "**"), other[1])
		}
		if !slices.ContainsFunc(fields, fits) {
			return false
		}
	}
	pattern, path = unescape(pattern), unescape(path)
	return pattern == "" || words.GlobPath(pattern, path) || words.GlobPath(strings.TrimSuffix(pattern, "/"), strings.TrimSuffix(path, "/"))
}

// fieldsOf splits a query. Unlike [url.ParseQuery], it leaves out no field that is badly escaped.
func fieldsOf(query string) (fields [][2]string) {
	for field := range strings.FieldsFuncSeq(strings.ReplaceAll(query, "+", " "), func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(field, "=")
		fields = append(fields, [2]string{unescape(name), unescape(value)})
	}
	return fields
}

// unescape returns text that is not well escaped, such as 50%, as it is.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
