package gate

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// probeTimeout is how long a name may take to resolve, or a server to show that it speaks TLS.
const probeTimeout = 2 * time.Second

// AsHTTPS returns the URL under which Chrome should open one of the app's.
//
// Chrome withholds crypto.subtle, the clipboard and service workers from a
// plain-http service name, and refuses http://app and http://dev outright. So
// such a service is shown to Chrome as https on the same host and port, and the
// gate speaks plain http to it. Any other URL is returned as it is.
func (g *Gate) AsHTTPS(ctx context.Context, u *url.URL) *url.URL {
	if u.Scheme != "http" || g.config.KeepPlainHTTP || !g.isService(ctx, u.Hostname()) {
		return u
	}
	plain, secured := endpointOf(u), *u
	secured.Scheme, secured.Host = "https", plain.url("http").Host
	g.mu.Lock()
	defer g.mu.Unlock()
	remember(g.secured, endpointOf(&secured), plain)
	return &secured
}

// AppURL undoes AsHTTPS: it spells a URL or origin from Chrome as the app does.
func (g *Gate) AppURL(rawURL string) string {
	rest, secure := strings.CutPrefix(rawURL, "https://")
	if !secure || !g.anySecured() {
		return rawURL
	}
	u, err := url.Parse(rawURL)
	if err != nil {
		return rawURL
	}
	if _, ok := g.securedTo(endpointOf(u)); !ok {
		return rawURL
	}
	return "http://" + rest
}

func (g *Gate) anySecured() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.secured) > 0
}

func (g *Gate) securedTo(secure endpoint) (endpoint, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	plain, ok := g.secured[secure]
	return plain, ok
}

func isLocalhost(host string) bool {
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// isService reports whether a host is a name, other than localhost, for a machine on a private network.
func (g *Gate) isService(ctx context.Context, host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || isLocalhost(host) {
		return false
	}
	g.mu.Lock()
	service, known := g.services[host]
	g.mu.Unlock()
	if known {
		return service
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", g.address(host))
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound || err != nil && !strings.Contains(host, ".") {
		return false // not remembered: a container's name appears when it starts
	}
	service = slices.ContainsFunc(addresses, isPrivate)
	g.mu.Lock()
	defer g.mu.Unlock()
	remember(g.services, host, service)
	return service
}

// Kubernetes clusters often take their addresses from the range of RFC 6598.
var sharedRange = netip.MustParsePrefix("100.64.0.0/10")

func isPrivate(ip netip.Addr) bool {
	return ip.IsLoopback() || ip.IsPrivate() || sharedRange.Contains(ip.Unmap())
}

// plainBehind reports where a plain-http service is, if that is what Chrome
// wants to speak TLS to. Chrome upgrades requests by itself, for HSTS and from
// secured pages, so a service that was never secured is asked what it speaks.
func (g *Gate) plainBehind(ctx context.Context, secure endpoint) (endpoint, bool) {
	if plain, ok := g.securedTo(secure); ok {
		return plain, true
	}
	ip, err := netip.ParseAddr(secure.host)
	private := err == nil && isPrivate(ip) && !ip.IsLoopback() || g.isService(ctx, secure.host)
	if upgraded := g.anySecured() || !strings.Contains(secure.host, "."); !private || !upgraded {
		return endpoint{}, false
	}
	plain, ok := g.probe(ctx, secure)
	if ok {
		g.mu.Lock()
		defer g.mu.Unlock()
		remember(g.secured, secure, plain)
	}
	return plain, ok
}

func (g *Gate) probe(ctx context.Context, secure endpoint) (endpoint, bool) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	conn, err := g.dial(ctx, secure)
	if err != nil && secure.port == defaultPorts["https"] { // an upgrade turns port 80 into 443
		plain := endpoint{secure.host, defaultPorts["http"]}
		conn, err := g.dial(ctx, plain)
		return plain, err == nil && conn.Close() == nil
	}
	if err != nil {
		return endpoint{}, false
	}
	defer conn.Close()
	err = tls.Client(conn, &tls.Config{ServerName: secure.host, InsecureSkipVerify: true}).HandshakeContext(ctx) //nolint:gosec // nothing is sent over it
	alert, _ := errors.AsType[*net.OpError](err)
	speaksTLS := err == nil || alert != nil && alert.Op == "remote error"
	return secure, !speaksTLS
}
