package gate

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Refusal says that a rule forbids a connection.
type Refusal struct{ Address, Reason string }

func (r *Refusal) Error() string { return r.Address + " is blocked: " + r.Reason }

// Cloud metadata services that are not link-local.
var metadata = []netip.Addr{netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("100.100.100.200")}

// rules decides where the browser may connect.
type rules struct {
	allowed     []pattern
	app         []string     // its hosts, each with a port
	deniedPorts []uint16     // of this machine
	own         []netip.Addr // this machine's addresses
}

// A pattern is a host, or "*.domain", with an optional port.
type pattern struct{ host, port string }

var hostPattern = regexp.MustCompile(`^(\*|(\*\.)?[a-z0-9_.-]+|[0-9a-f:.]+)$`)

func newRules(allow, deny []string) (rules, error) {
	var r rules
	for _, text := range allow {
		p := parsePattern(text)
		if _, err := strconv.ParseUint("0"+p.port, 10, 16); err != nil || !hostPattern.MatchString(p.host) {
			return r, fmt.Errorf("allowed host %q is not a host: write example.com, *.example.com or example.com:8080", text)
		}
		r.allowed = append(r.allowed, p)
	}
	for _, address := range deny {
		port, err := strconv.ParseUint(parsePattern(address).port, 10, 16)
		if err != nil {
			return r, fmt.Errorf("denied address %q has no port", address)
		}
		r.deniedPorts = append(r.deniedPorts, uint16(port))
	}
	if len(deny) > 0 {
		addresses, _ := net.InterfaceAddrs() // without them, loopback is still denied
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil {
				r.own = append(r.own, prefix.Addr())
			}
		}
	}
	return r, nil
}

func parsePattern(text string) pattern {
	text = strings.ToLower(strings.TrimSpace(text))
	if _, rest, ok := strings.Cut(text, "://"); ok {
		text = strings.TrimSuffix(rest, "/")
	}
	if host, port, err := net.SplitHostPort(text); err == nil {
		return pattern{host, port}
	}
	return pattern{host: strings.Trim(text, "[]")}
}

func (p pattern) matches(to endpoint) bool {
	host := strings.TrimSuffix(to.host, ".")
	suffix, wild := strings.CutPrefix(p.host, "*")
	return (p.port == "" || p.port == to.port) && (p.host == host || wild && strings.HasSuffix(host, suffix))
}

// checkName judges an endpoint by its name.
func (r rules) checkName(to endpoint) error {
	if len(r.allowed) > 0 && !slices.ContainsFunc(r.allowed, func(p pattern) bool { return p.matches(to) }) {
		return &Refusal{to.String(), "it is not among the allowed hosts (--allow-host)"}
	}
	return nil
}

// checkAddress judges the address that an endpoint's name resolved to.
func (r rules) checkAddress(to endpoint, ip netip.Addr) error {
	ip = ip.Unmap().WithZone("")
	port, _ := strconv.ParseUint(to.port, 10, 16)
	if slices.Contains(r.deniedPorts, uint16(port)) && (ip.IsLoopback() || ip.IsUnspecified() || slices.Contains(r.own, ip)) {
		return &Refusal{to.String(), "it is Pillion's own API"}
	}
	named := slices.ContainsFunc(r.allowed, func(p pattern) bool { return p.host == ip.String() && (p.port == "" || p.port == to.port) })
	if (ip.IsLinkLocalUnicast() || slices.Contains(metadata, ip)) && !named {
		return &Refusal{to.String(), "it is a link-local or cloud metadata address"}
	}
	return nil
}
