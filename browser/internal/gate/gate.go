// Package gate is the proxy through which a window reaches the network.
//
// Every connection of every tab, frame and worker passes here, so this is where
// host rules hold. Most are passed on untouched. The gate reads only those that
// it must change: to add headers, to judge a certificate, or to show a
// plain-http service as https (see [Gate.AsHTTPS]).
package gate

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/netutil"
)

const (
	dialTimeout    = 10 * time.Second
	idleTimeout    = 2 * time.Minute // Chrome opens connections ahead of need
	acceptRetry    = 10 * time.Millisecond
	maxConnections = 1024
	maxRemembered  = 1024 // entries in each cache
	tlsHandshake   = 0x16 // the first byte of a TLS connection
)

// A Config holds a window's network settings.
type Config struct {
	AllowHosts, DenyAddrs []string
	// AppHosts are the app's, each as host:port.
	AppHosts []string
	// Hosts maps names to the addresses to use for them.
	Hosts map[string]string
	// Headers are added to requests, by origin.
	Headers map[string]map[string]string
	// Roots, if set, replaces Chrome's judgement of certificates.
	Roots            *x509.CertPool
	IgnoreCertErrors bool
	KeepPlainHTTP    bool
	Proxy            httpproxy.Config
	// Refused is told of each connection that a rule forbids.
	Refused func(*Refusal)
}

// Validate reports a rule that cannot be read.
func (c Config) Validate() error {
	_, err := newRules(c.AllowHosts, c.DenyAddrs)
	return err
}

// A Gate is a SOCKS5 proxy on loopback for one window.
type Gate struct {
	identity *Identity
	listener net.Listener
	stop     context.CancelFunc
	workers  sync.WaitGroup
	started  chan struct{}

	// Set by Start.
	config    Config
	rules     rules
	proxyFor  func(*url.URL) (*url.URL, error)
	transport *http.Transport

	// confined is true while a URL that a model typed is being opened.
	confined atomic.Bool

	mu       sync.Mutex
	secured  map[endpoint]endpoint // where Chrome speaks TLS -> where the app speaks plain http
	services map[string]bool
	failures map[endpoint]error
	// senders holds the Origin of each form that has been redirected to https, by its host and path.
	senders map[string]string
}

// Listen opens the gate's port. Connections wait until Start.
func Listen(identity *Identity) (*Gate, error) {
	ctx, stop := context.WithCancel(context.Background())
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0")
	if err != nil {
		stop()
		return nil, err
	}
	g := &Gate{
		identity: identity, listener: netutil.LimitListener(listener, maxConnections), stop: stop, started: make(chan struct{}),
		secured: map[endpoint]endpoint{}, services: map[string]bool{}, failures: map[endpoint]error{}, senders: map[string]string{},
	}
	g.workers.Go(func() { g.accept(ctx) })
	return g, nil
}

// URL is the gate's address as Chrome takes it.
func (g *Gate) URL() string { return "socks5://" + g.listener.Addr().String() }

// Start begins to serve. It may be called once.
func (g *Gate) Start(config Config) (err error) {
	if g.rules, err = newRules(config.AllowHosts, config.DenyAddrs); err != nil {
		return err
	}
	g.rules.app = config.AppHosts
	g.config, g.proxyFor = config, config.Proxy.ProxyFunc()
	g.transport = g.newTransport()
	close(g.started)
	return nil
}

// Close ends every connection and waits for them.
func (g *Gate) Close() {
	g.stop()
	_ = g.listener.Close() // fails only the second time
	g.workers.Wait()
	if g.transport != nil {
		g.transport.CloseIdleConnections()
	}
}

// Failure returns why the last connection for this URL failed, or nil. Chrome sees only that it closed.
func (g *Gate) Failure(rawURL string) error {
	u, err := url.Parse(rawURL)
	if err != nil {
		return nil //nolint:nilerr // nothing was dialled for it
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.failures[endpointOf(u)]
}

func (g *Gate) accept(ctx context.Context) {
	select {
	case <-ctx.Done():
		return
	case <-g.started:
	}
	for {
		conn, err := g.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, most likely
			time.Sleep(acceptRetry)
			continue
		}
		g.workers.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			g.serve(ctx, peeker{conn, bufio.NewReader(conn)})
		})
	}
}

func (g *Gate) serve(ctx context.Context, client peeker) {
	_ = client.SetDeadline(time.Now().Add(idleTimeout))
	to, err := readSOCKS(client)
	if err != nil {
		return
	}
	first, err := client.reader.Peek(1)
	if err != nil {
		return
	}
	_ = client.SetDeadline(time.Time{})
	err = g.rules.checkName(to)
	if err == nil && g.confined.Load() {
		err = g.checkTyped(ctx, to)
	}
	if err != nil {
		g.record(to, err)
		return
	}
	switch secure := first[0] == tlsHandshake; {
	case !secure && g.readsPlain(ctx, to):
		g.relay(ctx, client, to, to.url("http"))
	case !secure:
		g.tunnel(ctx, client, to, "http")
	default:
		if app := g.behindTLS(ctx, to); app != nil {
			g.relay(ctx, tls.Server(client, g.identity.config(to.host)), to, app)
		} else {
			g.tunnel(ctx, client, to, "https")
		}
	}
}

// readsPlain reports whether a plain connection is to be relayed. Once a service is shown as https, any request may
// name it as its Origin, also on a connection that was opened before.
func (g *Gate) readsPlain(ctx context.Context, to endpoint) bool {
	app := to.url("http")
	willSecure := !g.config.KeepPlainHTTP && slices.ContainsFunc(g.config.AppHosts, func(address string) bool {
		return g.isService(ctx, parsePattern(address).host)
	})
	return willSecure || g.anySecured() || g.config.Headers[app.String()] != nil || g.isService(ctx, to.host) || g.upstreamProxy(ctx, app) != nil
}

// behindTLS returns the origin to relay a TLS connection to, or nil to pass it on untouched.
func (g *Gate) behindTLS(ctx context.Context, to endpoint) *url.URL {
	if plain, ok := g.plainBehind(ctx, to); ok {
		return plain.url("http")
	}
	if app := to.url("https"); g.config.Headers[app.String()] != nil || g.config.Roots != nil || g.config.IgnoreCertErrors {
		return app
	}
	return nil
}

func (g *Gate) tunnel(ctx context.Context, client net.Conn, to endpoint, scheme string) {
	server, err := g.connect(ctx, to.url(scheme))
	if g.record(to, err); err != nil {
		return
	}
	var both sync.WaitGroup
	pipe := func(dst, src net.Conn) {
		_, _ = io.Copy(dst, src) // either side may hang up
		_ = dst.Close()
	}
	both.Go(func() { pipe(server, client) })
	pipe(client, server)
	both.Wait()
}

// record remembers how a connection went, for Failure.
func (g *Gate) record(to endpoint, err error) {
	g.mu.Lock()
	remember(g.failures, to, err)
	g.mu.Unlock()
	if refusal, ok := errors.AsType[*Refusal](err); ok && g.config.Refused != nil {
		g.config.Refused(refusal)
	}
}

func remember[K comparable, V any](cache map[K]V, key K, value V) {
	if len(cache) >= maxRemembered {
		clear(cache)
	}
	cache[key] = value
}

// A peeker is a connection whose next bytes can be looked at.
type peeker struct {
	net.Conn
	reader *bufio.Reader
}

func (p peeker) Read(data []byte) (int, error) { return p.reader.Read(data) }
