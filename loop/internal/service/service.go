// Package service holds what the vendor adapters have in common: where a
// service is, and which of its failures may pass.
package service

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/loop"
)

const (
	maxErrorBody = 64 << 10
	// maxRetryAfter only keeps an absurd header from overflowing a Duration.
	maxRetryAfter = 365 * 24 * time.Hour
)

// ErrCut says that a stream ended before its last event.
var ErrCut = errors.New("the reply broke off (if a gateway cannot stream, set stream: false)")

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

// A Fault is an error that a service answered with. Status is 0 if it came inside a reply.
type Fault struct {
	Status                     int
	Type, Code, Param, Message string
	header                     http.Header
}

func (f *Fault) Error() string {
	text := cmp.Or(f.Message, f.Code, f.Type, http.StatusText(f.Status))
	if f.Status == 0 {
		return text
	}
	return fmt.Sprintf("%s (HTTP %d)", text, f.Status)
}

// ReadFault reads an error as either vendor spells it, bare or under "error".
func ReadFault(body string) *Fault {
	if !gjson.Valid(body) {
		return &Fault{}
	}
	e := gjson.Parse(body)
	if inner := e.Get("error"); inner.IsObject() {
		e = inner
	}
	message := fmt.Sprintf("%.1000s", cmp.Or(e.Get("message").Str, e.Get("error").Str))
	return &Fault{Type: e.Get("type").Str, Code: e.Get("code").String(), Param: e.Get("param").Str, Message: message}
}

// Intercept is SDK middleware that turns an HTTP error into a [Fault]. Left to
// itself an SDK can lose the status when a proxy answers in HTML.
func Intercept(request *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	response, err := next(request)
	if err != nil {
		return nil, err
	}
	page := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	if response.StatusCode < http.StatusBadRequest && !page {
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status says enough without it
	fault := ReadFault(string(body))
	fault.Status, fault.header = response.StatusCode, response.Header
	if response.StatusCode < http.StatusBadRequest {
		fault.Message = "it answered with a web page"
	}
	return nil, fault
}

// Explain adds the vendor and the fix to a request's error, and marks it if it may pass.
func (e Endpoint) Explain(err error) error {
	f, answered := errors.AsType[*Fault](err)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("%s: %w; check %s", e.Vendor, err, e.URLVar)
	}
	err = fmt.Errorf("%s: %w", e.Vendor, err)
	_, unreachable := errors.AsType[*net.OpError](err)
	switch {
	case unreachable:
		return &loop.TemporaryError{Err: fmt.Errorf("%w; check the network and %s", err, e.URLVar)}
	case !answered:
		return &loop.TemporaryError{Err: err}
	case f.Status == http.StatusUnauthorized:
		return fmt.Errorf("%w; check %s", err, e.KeyVar)
	case f.Code == "insufficient_quota" || f.Type == "insufficient_quota" || f.Type == "billing_error":
		return fmt.Errorf("%w; add credit to the account, or set %s to another key", err, e.KeyVar)
	case f.temporary():
		return &loop.TemporaryError{Err: err, RetryAfter: retryAfter(f.header)}
	case f.Status == http.StatusNotFound || f.Status == http.StatusOK:
		return fmt.Errorf("%w; check the model's name and %s", err, e.URLVar)
	}
	return err
}

func (f *Fault) temporary() bool {
	if advice, err := strconv.ParseBool(f.header.Get("X-Should-Retry")); err == nil {
		return advice
	}
	switch f.Status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	case 0:
		switch cmp.Or(f.Code, f.Type) {
		case "server_error", "server_is_overloaded", "rate_limit_exceeded", "rate_limit_error", "overloaded_error", "api_error", "timeout_error":
			return true
		}
	}
	return f.Status >= http.StatusInternalServerError
}

func retryAfter(header http.Header) time.Duration {
	number := func(name string, unit time.Duration) time.Duration {
		if n, err := strconv.ParseFloat(header.Get(name), 64); err == nil && n > 0 {
			return time.Duration(min(n*float64(unit), float64(maxRetryAfter)))
		}
		return 0
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	return cmp.Or(number("Retry-After-Ms", time.Millisecond), number("Retry-After", time.Second))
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
