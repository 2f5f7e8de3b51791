package service

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/loop"
)

// maxRetryAfter only keeps an absurd header from overflowing a Duration.
const maxRetryAfter = 365 * 24 * time.Hour

// spentCodes say that an account is out of money. Most come as a 429, which no waiting mends.
var spentCodes = []string{
	"insufficient_quota", "credit_balance_exhausted", "billing_hard_limit_reached", "billing_not_active",
	"organization_spend_limit_exceeded", "project_spend_limit_exceeded", "organization_usage_limit_exceeded",
	"billing_error", "enforced_spend_limit_reached",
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
	code := cmp.Or(e.Get("code").String(), e.Get("details.error_code").Str)
	return &Fault{Type: e.Get("type").Str, Code: code, Param: e.Get("param").Str, Message: message}
}

// Mentions reports whether the message holds one of some phrases in lower case.
// It is for faults that have no code of their own, or lose it at a gateway.
func (f *Fault) Mentions(phrases ...string) bool {
	message := strings.ToLower(f.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

func (f *Fault) spent() bool {
	return slices.Contains(spentCodes, f.Code) || slices.Contains(spentCodes, f.Type) || f.Mentions("credit balance is too low")
}

func (f *Fault) tooLong() bool {
	return f.Code == "context_length_exceeded" || f.Status == http.StatusRequestEntityTooLarge ||
		f.Mentions("prompt is too long", "exceed context limit")
}

// Explain adds the vendor and the fix to a request's error, and marks those from which the loop can recover.
func (e Endpoint) Explain(err error) error {
	f, answered := errors.AsType[*Fault](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, endless := errors.AsType[*http.MaxBytesError](err)
	_, unreachable := errors.AsType[*net.OpError](err)
	err = fmt.Errorf("%s: %w", e.Vendor, err)
	switch {
	case untrusted:
		return fmt.Errorf("%w; check %s", err, e.URLVar)
	case endless:
		return fmt.Errorf("%s: the reply is longer than the limit of %d MB; check %s", e.Vendor, maxReply>>20, e.URLVar)
	case unreachable:
		return &loop.TemporaryError{Err: fmt.Errorf("%w; check the network and %s", err, e.URLVar)}
	case !answered:
		return &loop.TemporaryError{Err: err}
	case f.Status == http.StatusUnauthorized:
		return fmt.Errorf("%w; check %s", err, e.KeyVar)
	case f.spent():
		return fmt.Errorf("%w; add credit to the account or raise its limit, or set %s to another key", err, e.KeyVar)
	case f.tooLong():
		return fmt.Errorf("%w: %w", loop.ErrTooLong, err)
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
