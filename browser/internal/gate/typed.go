package gate

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
)

// checkTyped judges an endpoint that a model has asked for by its address, given what that resolves to.
// Only the app and the hosts that were allowed by name may be on a private network.
func (r rules) checkTyped(to endpoint, addresses []netip.Addr) error {
	private := slices.ContainsFunc(addresses, func(ip netip.Addr) bool { return isPrivate(ip) || ip.Unmap().IsUnspecified() })
	if private && !r.isNamed(to) {
		return &Refusal{to.String(), "it is a private address that is not the app's (add it to origins, or to --allow-host)"}
	}
	return nil
}

func (r rules) isNamed(to endpoint) bool {
	return slices.Contains(r.app, to.String()) ||
		slices.ContainsFunc(r.allowed, func(p pattern) bool { return p.host != "*" && p.matches(to) })
}

// Confine judges a URL that a model has typed. Until release is called, the same rule holds for all new
// connections, so that a public address cannot redirect to a private one. The app itself may redirect anywhere.
func (g *Gate) Confine(ctx context.Context, u *url.URL) (release func(), err error) {
	if u.Host == "" || g.rules.isNamed(endpointOf(u)) {
		return func() {}, nil
	}
	if err := g.CheckTyped(ctx, u); err != nil {
		return nil, err
	}
	g.confined.Store(true)
	return func() { g.confined.Store(false) }, nil
}

// Confined reports whether a URL that a model has typed is being opened.
func (g *Gate) Confined() bool { return g.confined.Load() }

// CheckTyped judges a URL that a model has typed or been redirected to, and reports a refusal.
func (g *Gate) CheckTyped(ctx context.Context, u *url.URL) error {
	err := g.checkTyped(ctx, endpointOf(u))
	if err != nil {
		g.record(endpointOf(u), err)
	}
	return err
}

func (g *Gate) checkTyped(ctx context.Context, to endpoint) error {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", g.address(to.host)) // a name that does not resolve leads nowhere
	return g.rules.checkTyped(to, addresses)
}
