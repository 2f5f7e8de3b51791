package service

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/pillion-dev/pillion/loop"
)

// A SetupError is a fault of the user's settings that shows only at a request. No retry mends it.
type SetupError struct{ Err error }

func (e SetupError) Error() string { return e.Err.Error() }

// Explain adds the vendor and the fix to a request's error, and marks those from which the loop can recover.
// tools names the request's tools in the order in which the service got them.
func (e Endpoint) Explain(err error, tools []string) error {
	if setup, ok := errors.AsType[SetupError](err); ok {
		return fmt.Errorf("%s: %w", e.Vendor, setup.Err)
	}
	f, answered := errors.AsType[*Fault](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, endless := errors.AsType[*http.MaxBytesError](err)
	_, unreachable := errors.AsType[*net.OpError](err)
	err = fmt.Errorf("%s: %w", e.Vendor, err)
	switch {
	case answered:
		return e.explainFault(f, err, tools)
	case errors.Is(err, loop.ErrTooLong):
		return err
	case untrusted:
		return fmt.Errorf("%w; check %s", err, e.URLVar)
	case endless:
		return fmt.Errorf("%s: the reply is longer than the limit of %d MB; check %s", e.Vendor, maxReply>>20, e.URLVar)
	case unreachable:
		return &loop.TemporaryError{Err: fmt.Errorf("%w; check the network and %s", err, e.URLVar)}
	default:
		return &loop.TemporaryError{Err: err}
	}
}

func (e Endpoint) explainFault(f *Fault, err error, tools []string) error {
	switch tool := f.toolIndex(); {
	case f.badKey():
		return fmt.Errorf("%w; check %s", err, e.KeyVar)
	case f.spent():
		return fmt.Errorf("%w; add credit to the account or raise its limit, or set %s to another key", err, e.KeyVar)
	case f.tooLong():
		return fmt.Errorf("%w: %w", loop.ErrTooLong, err)
	case tool >= 0 && tool < len(tools):
		return &loop.RejectedToolError{Tool: tools[tool], Err: err}
	case f.temporary():
		return &loop.TemporaryError{Err: err, RetryAfter: f.retryAfter(), RateLimited: f.rateLimited()}
	case f.Status == http.StatusNotFound || f.Status == http.StatusOK:
		return fmt.Errorf("%w; check the model's name and %s", err, e.URLVar)
	}
	return err
}
