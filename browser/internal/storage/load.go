package storage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/origin"
)

const (
	// maxOrigins bounds the time that restoring takes, since each origin is visited.
	maxOrigins   = 200
	maxMegabytes = 32
	// maxCookie is Chrome's limit for a cookie's name and value together.
	maxCookie = 4096
)

// Load reads a file that [State.Save] or Playwright wrote.
func Load(path string) (*State, error) {
	data, err := files.ReadText(path, maxMegabytes)
	if err != nil {
		return nil, fmt.Errorf("reading the saved sign-in: %w", err)
	}
	state, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a storage state that can be used: %w", path, err)
	}
	return state, nil
}

var errShape = errors.New(`it must be a JSON object with "cookies" and "origins"`)

func parse(data []byte) (*State, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("it is not UTF-8 text: save it as UTF-8")
	}
	var file struct {
		State
		Passkeys []any `json:"credentials"`
	}
	err := json.Unmarshal(data, &file)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok && len(bytes.TrimSpace(data)) > 0 {
		line := 1 + bytes.Count(data[:min(int(broken.Offset), len(data))], []byte("\n"))
		return nil, fmt.Errorf("its JSON breaks off or has a mistake in line %d: save the sign-in again", line)
	}
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && misfit.Field != "" {
		return nil, fmt.Errorf("%q must be %s", strings.TrimPrefix(misfit.Field, "State."), kindName(misfit.Type))
	}
	if err != nil || file.Cookies == nil && file.Origins == nil {
		return nil, errShape
	}
	if len(file.Passkeys) > 0 {
		return nil, errors.New(`it holds passkeys, which Pillion cannot restore: save it without Playwright's "credentials" option`)
	}
	return &file.State, file.Validate()
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	default:
		return "a number"
	}
}

// Validate reports what would keep a state, which may be nil, from being restored whole.
func (s *State) Validate() error {
	if s == nil {
		return nil
	}
	for _, c := range s.Cookies {
		if fault := c.fault(); fault != "" {
			return fmt.Errorf("the cookie %q %s", c.Name, fault)
		}
	}
	if len(s.Origins) > maxOrigins {
		return fmt.Errorf("it holds %d origins, and the limit is %d", len(s.Origins), maxOrigins)
	}
	for _, o := range s.Origins {
		if !isWebAddress(o.Origin) {
			return fmt.Errorf("the origin %q is not an address such as https://example.com", o.Origin)
		}
		if i := slices.IndexFunc(o.IndexedDB, func(d Database) bool { return d.Version < 1 }); i >= 0 {
			return fmt.Errorf("the database %q of %s needs a version of 1 or more", o.IndexedDB[i].Name, o.Origin)
		}
	}
	return nil
}

func isWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && origin.Of(address) != ""
}

// fault says why Chrome would refuse the cookie, or is empty.
func (c Cookie) fault() string {
	forbidden := func(r rune) bool { return r == ';' || unicode.IsControl(r) && r < utf8.RuneSelf }
	needsHTTPS := strings.HasPrefix(c.Name, "__Secure-") || strings.HasPrefix(c.Name, "__Host-") || c.PartitionKey != ""
	switch {
	case c.Domain == "" && !isWebAddress(c.URL):
		return `has no "domain"`
	case strings.ContainsAny(c.Domain, "/ "):
		return fmt.Sprintf(`has the "domain" %q, which must be a host's name alone`, c.Domain)
	case c.Name+c.Value == "":
		return `has neither "name" nor "value"`
	case strings.ContainsFunc(c.Name+c.Value, forbidden) || strings.Contains(c.Name, "="):
		return "has a semicolon, a line break or another character that no cookie can hold"
	case len(c.Name)+len(c.Value) > maxCookie:
		return fmt.Sprintf("is longer than the %d bytes that browsers allow", maxCookie)
	case !strings.HasPrefix(cmp.Or(c.Path, "/"), "/"):
		return `has a "path" that does not start with /`
	case needsHTTPS && !c.Secure:
		return `must have "secure": true`
	case c.PartitionKey != "" && !isWebAddress(c.PartitionKey):
		return `has a "partitionKey" that is not a site such as https://example.com`
	}
	if _, known := sameSites[strings.ToLower(c.SameSite)]; !known {
		return fmt.Sprintf(`has "sameSite": %q, which must be Strict, Lax or None`, c.SameSite)
	}
	return ""
}
