// Package service holds what the vendor adapters have in common: where a
// service is, and which of its failures may pass.
package service

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// An Endpoint is a service, with the names under which users set it up.
type Endpoint struct {
	Vendor         string
	URL, Key       string
	URLVar, KeyVar string
	KeyOptional    bool
}

// Check trims what was pasted, and reports a key or a URL that cannot work.
func (e *Endpoint) Check() error {
	e.URL, e.Key = strings.TrimSpace(e.URL), strings.TrimSpace(e.Key)
	u, err := url.Parse(e.URL)
	switch {
	case e.Key == "" && !e.KeyOptional:
		return fmt.Errorf("there is no API key for %s: set %s", e.Vendor, e.KeyVar)
	case strings.ContainsFunc(e.Key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }):
		return fmt.Errorf("%s holds a space or a character that no key has: set it to the key alone", e.KeyVar)
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return fmt.Errorf("%s is not an http or https URL: give the whole address of the service", e.URLVar)
	}
	return nil
}
