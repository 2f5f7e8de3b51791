package gate

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/proxy"
)

// address returns the name or address to dial for a host.
func (g *Gate) address(host string) string {
	if strings.HasSuffix(host, ".localhost") {
		return cmp.Or(g.config.Hosts[host], "localhost") // as Chrome would
	}
	return cmp.Or(g.config.Hosts[host], host)
}

// dial connects directly. The address is judged after it is resolved, so no name gets around the rules.
func (g *Gate) dial(ctx context.Context, to endpoint) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		resolved, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return g.rules.checkAddress(to, resolved.Addr())
	}}
	return dialer.DialContext(ctx, "tcp", net.JoinHostPort(g.address(to.host), to.port))
}

// upstreamProxy returns the proxy that the environment names for an origin.
// The services next door are reached directly, even if NO_PROXY forgets them.
func (g *Gate) upstreamProxy(ctx context.Context, origin *url.URL) *url.URL {
	via, err := g.proxyFor(origin)
	if err != nil || via == nil || isLocalhost(origin.Hostname()) || g.isService(ctx, origin.Hostname()) {
		return nil
	}
	if ip, err := netip.ParseAddr(origin.Hostname()); err == nil && g.rules.checkAddress(endpointOf(origin), ip) != nil {
		return nil // for dial to refuse
	}
	return via
}

// connect opens a byte stream to an origin, through the environment's proxy if it has one.
func (g *Gate) connect(ctx context.Context, origin *url.URL) (net.Conn, error) {
	to, via := endpointOf(origin), g.upstreamProxy(ctx, origin)
	if via == nil {
		return g.dial(ctx, to)
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn, err := g.connectVia(ctx, via, to)
	if err != nil {
		return nil, fmt.Errorf("through the proxy %s: %w", via.Host, err)
	}
	return conn, nil
}

func (g *Gate) connectVia(ctx context.Context, via *url.URL, to endpoint) (net.Conn, error) {
	if strings.HasPrefix(via.Scheme, "socks5") {
		dialer, err := proxy.FromURL(via, proxy.Direct)
		if socks, ok := dialer.(proxy.ContextDialer); ok {
			return socks.DialContext(ctx, "tcp", to.String())
		}
		return nil, err
	}
	conn, err := g.dial(ctx, endpointOf(via))
	if err != nil {
		return nil, err
	}
	if via.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: via.Hostname(), RootCAs: g.config.Roots})
	}
	if err := requestTunnel(conn, via.User, to); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func requestTunnel(conn net.Conn, user *url.Userinfo, to endpoint) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: to.String()}, Host: to.String(), Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	_ = conn.SetDeadline(time.Now().Add(dialTimeout))
	if err := request.Write(conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered %s", response.Status)
	}
	return conn.SetDeadline(time.Time{})
}
