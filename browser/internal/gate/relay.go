package gate

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/internal/origin"
)

// quiet drops what net/http logs about connections that Chrome abandons.
var quiet = log.New(io.Discard, "", 0)

func (g *Gate) newTransport() *http.Transport {
	return &http.Transport{
		Proxy: func(r *http.Request) (*url.URL, error) { return g.upstreamProxy(r.Context(), r.URL), nil },
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			return g.dial(ctx, endpointOf(&url.URL{Host: address}))
		},
		TLSClientConfig:     &tls.Config{RootCAs: g.config.Roots, InsecureSkipVerify: g.config.IgnoreCertErrors}, //nolint:gosec // the user's explicit switch
		TLSHandshakeTimeout: dialTimeout,
		IdleConnTimeout:     idleTimeout,
		MaxIdleConnsPerHost: 6,
		DisableCompression:  true,
		ForceAttemptHTTP2:   true,
	}
}

// RoundTrip sends a request as the window's pages do: under its rules, trust and proxy, and with its origin's headers.
func (g *Gate) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := g.rules.checkName(endpointOf(r.URL)); err != nil {
		if r.Body != nil {
			_ = r.Body.Close() // as a RoundTripper must
		}
		return nil, err
	}
	if headers := g.config.Headers[origin.OfURL(r.URL)]; headers != nil {
		r = r.Clone(r.Context())
		for name, value := range headers {
			r.Header.Set(name, value)
		}
	}
	return g.transport.RoundTrip(r)
}

// relay serves the HTTP requests of one of Chrome's connections from the origin app.
func (g *Gate) relay(ctx context.Context, client net.Conn, to endpoint, app *url.URL) {
	_, secure := client.(*tls.Conn)
	forward := g.forwarder(to, app, secure && app.Scheme == "http")
	listener := &oneConnection{conn: client, closed: make(chan struct{})}
	var requests sync.RWMutex // held for reading by each, since a websocket outlives Serve
	server := http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.RLock()
			defer requests.RUnlock()
			if !secure && g.redirectToHTTPS(w, r) {
				return
			}
			w.Header()["Content-Type"] = nil // or net/http would guess one that the app did not send
			forward.ServeHTTP(w, r)
		}),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed || state == http.StateHijacked {
				close(listener.closed)
			}
		},
		ReadHeaderTimeout: idleTimeout,
		ErrorLog:          quiet,
	}
	_ = server.Serve(listener) // always an error: the listener has no second connection
	requests.Lock()
	defer requests.Unlock()
}

// redirectToHTTPS sends a navigation to a plain-http service on to its https URL.
func (g *Gate) redirectToHTTPS(w http.ResponseWriter, r *http.Request) bool {
	if r.Header.Get("Upgrade-Insecure-Requests") == "" {
		return false
	}
	secured := g.AsHTTPS(r.Context(), &url.URL{Scheme: "http", Host: r.Host})
	if secured.Scheme == "http" {
		return false
	}
	g.rememberSender(r)
	w.Header().Set("Location", secured.String()+r.RequestURI)
	w.WriteHeader(http.StatusTemporaryRedirect)
	return true
}

func (g *Gate) forwarder(to endpoint, app *url.URL, secured bool) http.Handler {
	return &httputil.ReverseProxy{
		Transport: g, FlushInterval: -1, ErrorLog: quiet,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = app.Scheme, app.Host, r.In.URL.RawQuery
			g.restoreSender(r.In)
			for _, name := range []string{"Origin", "Referer"} {
				if value := r.In.Header.Get(name); value != "" {
					r.Out.Header.Set(name, g.AppURL(value))
				}
			}
		},
		ModifyResponse: func(response *http.Response) error {
			g.record(to, nil)
			g.adaptHeaders(response.Header, secured)
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			if !errors.Is(err, context.Canceled) {
				g.record(to, err)
			}
			panic(http.ErrAbortHandler) // a network error for the page, not a 502 that the app never sent
		},
	}
}

// adaptHeaders makes a response that names plain-http origins fit the https ones that Chrome sees.
func (g *Gate) adaptHeaders(header http.Header, secured bool) {
	const allowOrigin = "Access-Control-Allow-Origin"
	if host, plain := strings.CutPrefix(header.Get(allowOrigin), "http://"); plain && g.AppURL("https://"+host) == "http://"+host {
		header.Set(allowOrigin, "https://"+host)
	}
	if secured {
		header.Add("Content-Security-Policy", "upgrade-insecure-requests") // or its http:// and ws:// URLs would be mixed content
		header.Del("Strict-Transport-Security")                            // means nothing on plain http
		keepReferrers(header)
	}
}

// oneConnection is a listener that yields a single connection, and ends when that does.
type oneConnection struct {
	conn   net.Conn
	given  bool
	closed chan struct{}
}

func (l *oneConnection) Accept() (net.Conn, error) {
	if l.given {
		<-l.closed
		return nil, net.ErrClosed
	}
	l.given = true
	return l.conn, nil
}

func (l *oneConnection) Close() error   { return nil }
func (l *oneConnection) Addr() net.Addr { return l.conn.LocalAddr() }
