// Package service holds what the vendor adapters have in common: where a
// service is, and which of its failures may pass.
package service

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/pillion-dev/pillion/loop"
)

// An Endpoint is a service, with the names under which users set it up.
type Endpoint struct {
	Vendor         string
	URL, Key       string
	URLVar, KeyVar string
}

// Check trims what was pasted, and reports a key or a URL that cannot work.
func (e *Endpoint) Check() error {
	e.URL, e.Key = strings.TrimSpace(e.URL), strings.TrimSpace(e.Key)
	u, err := url.Parse(e.URL)
	switch {
	case e.Key == "":
		return fmt.Errorf("there is no API key for %s: set %s", e.Vendor, e.KeyVar)
	case strings.ContainsFunc(e.Key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }):
		return fmt.Errorf("%s holds a space or a character that no key has: set it to the key alone", e.KeyVar)
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return fmt.Errorf("%s is not an http or https URL: give the whole address of the service", e.URLVar)
	}
	return nil
}

// Schema returns a tool's schema, or that of a tool without arguments.
func Schema(tool loop.Tool) json.RawMessage {
	if len(tool.Schema) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return tool.Schema
}

// NameOf returns the name of the tool of a kind that vendors have a form of their own for.
func NameOf(tools []loop.Tool, kind loop.ToolKind) string {
	for _, tool := range tools {
		if tool.Kind == kind {
			return tool.Name
		}
	}
	return string(kind)
}
