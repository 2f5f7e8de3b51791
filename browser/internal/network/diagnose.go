package network

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"syscall"

	"github.com/pillion-dev/pillion/browser/internal/gate"
)

// A Diagnosis says in words why a request failed.
type Diagnosis struct {
	Cause string
	// Passing is true for what a server that is still starting would cause.
	Passing bool
}

var hungUp = regexp.MustCompile(`CONNECTION_|EMPTY_RESPONSE|SOCKET_|HTTP2_PROTOCOL`)

// Diagnose explains Chrome's error for a URL. Chrome sees only that the gate hung up, and the gate knows why.
func (t *Tracker) Diagnose(chromeURL, chromeSays string) Diagnosis {
	const trust = "trust its CA, or ignore certificate errors"
	var cause error
	if hungUp.MatchString(chromeSays) {
		cause = t.gate.Failure(chromeURL)
	}
	if refusal, ok := errors.AsType[*gate.Refusal](cause); ok {
		return Diagnosis{Cause: refusal.Error()}
	}
	if dns, ok := errors.AsType[*net.DNSError](cause); ok {
		return Diagnosis{Cause: "no host is called " + dns.Name, Passing: true}
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](cause); ok {
		return Diagnosis{Cause: fmt.Sprintf("%v; %s", invalid.Err, trust)}
	}
	switch remote := t.tree.Remote; {
	case remote && strings.Contains(chromeSays, "NAME_NOT_RESOLVED"):
		return Diagnosis{Cause: "the remote Chrome knows no host of that name", Passing: true}
	case remote && strings.Contains(chromeSays, "CONNECTION_REFUSED"):
		return Diagnosis{Cause: "nothing is listening there, as seen from the remote Chrome", Passing: true}
	case remote && strings.Contains(chromeSays, "SSL_PROTOCOL"):
		const hsts = "a remote Chrome (--cdp-url) insists on https for names such as app and dev; give the service another name"
		return Diagnosis{Cause: chromeSays + "; " + hsts}
	case errors.Is(cause, syscall.ECONNREFUSED):
		return Diagnosis{Cause: "nothing is listening there", Passing: true}
	case cause != nil:
		return Diagnosis{Cause: cause.Error(), Passing: true}
	case strings.Contains(chromeSays, "ERR_CERT_"):
		return Diagnosis{Cause: fmt.Sprintf("its certificate is not accepted (%s); %s", chromeSays, trust)}
	case strings.Contains(chromeSays, "UNSAFE_PORT"):
		return Diagnosis{Cause: "Chrome never connects to that port; use another"}
	default:
		return Diagnosis{Cause: chromeSays, Passing: hungUp.MatchString(chromeSays)}
	}
}
