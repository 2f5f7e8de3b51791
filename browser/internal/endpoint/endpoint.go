// Package endpoint connects to a remote Chrome or a browser grid.
package endpoint

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

const (
	// dialTimeout leaves a grid the time to start a browser.
	dialTimeout = 45 * time.Second
	// lateWait is how long a Chrome may take to begin listening, as when its container starts beside ours.
	lateWait      = 10 * time.Second
	retryInterval = 200 * time.Millisecond
	maxVersion    = 64 << 10
)

// Parse reads a debugging address, by default an http one. Its errors do not repeat the text, which may hold a token.
func Parse(text string) (*url.URL, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return nil, errors.New("expected an http, https, ws or wss address, such as http://chrome:9222")
	}
	return u, nil
}

// Dial connects to a websocket address, or to the one that an http address names at /json/version.
func Dial(ctx context.Context, u *url.URL) (chromedp.Transport, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	for giveUp := time.Now().Add(lateWait); ; {
		transport, err := dialByNameOrAddress(ctx, u)
		_, unknown := errors.AsType[*net.DNSError](err)
		if late := unknown || errors.Is(err, syscall.ECONNREFUSED); !late || time.Now().After(giveUp) {
			return transport, err
		}
		select {
		case <-time.After(retryInterval):
		case <-ctx.Done():
			return nil, err
		}
	}
}

// dialByNameOrAddress tries both, because a grid may be routed by its name, and Chrome itself refuses any name but localhost.
func dialByNameOrAddress(ctx context.Context, u *url.URL) (chromedp.Transport, error) {
	transport, err := dial(ctx, *u)
	if _, notIP := netip.ParseAddr(u.Hostname()); err == nil || notIP == nil || u.Scheme == "https" || u.Scheme == "wss" {
		return transport, err
	}
	addresses, _ := net.DefaultResolver.LookupHost(ctx, u.Hostname()) // err says why there are none
	for _, address := range addresses {
		direct := *u
		direct.Host = net.JoinHostPort(address, cmp.Or(u.Port(), "80"))
		if transport, err := dial(ctx, direct); err == nil {
			return transport, nil
		}
	}
	return nil, err
}

func dial(ctx context.Context, u url.URL) (_ chromedp.Transport, err error) {
	header := http.Header{}
	if u.User != nil {
		password, _ := u.User.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
		u.User = nil
	}
	// A grid takes a websocket at any path, and Chrome only at the one that it names.
	if u.Scheme == "ws" || u.Scheme == "wss" {
		conn, err := remote.DialContext(ctx, u.String(), remote.WithConnHTTPHeader(header))
		if err == nil {
			return conn, nil
		} else if strings.Trim(u.Path, "/") != "" {
			return nil, err
		}
		u.Scheme = strings.Replace(u.Scheme, "ws", "http", 1)
	}
	socket, err := discover(ctx, u, header)
	if err != nil {
		return nil, err
	}
	conn, err := remote.DialContext(ctx, socket.String(), remote.WithConnHTTPHeader(header))
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// discover asks for the browser's websocket. Only its path is believed: behind a proxy, Chrome does not know its own address.
func discover(ctx context.Context, u url.URL, header http.Header) (*url.URL, error) {
	u.Path, u.RawPath = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/json/version")+"/json/version", ""
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("/json/version answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	var version struct{ WebSocketDebuggerURL string }
	_ = json.NewDecoder(io.LimitReader(response.Body, maxVersion)).Decode(&version) // the address is then missing
	socket, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || socket.Host == "" {
		return nil, errors.New("/json/version names no websocket")
	}
	socket.Scheme, socket.Host, socket.RawQuery = strings.Replace(u.Scheme, "http", "ws", 1), u.Host, cmp.Or(socket.RawQuery, u.RawQuery)
	return socket, nil
}
