package gate

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/net/http/httpproxy"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAllowedHosts(t *testing.T) {
	r, err := newRules([]string{"App", "*.cdn.test", "api.test:8080", "https://login.test/", "[::1]"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{
		"app:1": true, "app.:1": true, "a.b.cdn.test:443": true, "api.test:8080": true, "login.test:443": true, "[::1]:80": true,
		"myapp:1": false, "app.evil.test:1": false, "cdn.test:443": false, "evilcdn.test:443": false, "api.test:80": false,
	} {
		if err := r.checkName(endpointOf(&url.URL{Host: address})); (err == nil) != want {
			t.Errorf("%s: got %v", address, err)
		}
	}
	for _, bad := range []string{"", "a b", "a*.test", "app:http", "app/path"} {
		if _, err := newRules([]string{bad}, nil); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

// The rules are pure functions: nothing here is dialled.
func TestForbiddenAddresses(t *testing.T) {
	r, err := newRules([]string{"*", "169.254.1.1"}, []string{"[::]:7117"})
	if err != nil {
		t.Fatal(err)
	}
	r.own = []netip.Addr{netip.MustParseAddr("192.0.2.7")}
	for address, want := range map[string]string{
		"169.254.169.254:80": "link-local", "[::ffff:169.254.169.254]:80": "link-local", "[fe80::1%eth0]:80": "link-local", "[fd00:ec2::254]:80": "metadata",
		"127.0.0.2:7117": "own API", "0.0.0.0:7117": "own API", "[::1]:7117": "own API", "192.0.2.7:7117": "own API",
		"169.254.1.1:80": "", "192.0.2.8:7117": "", "127.0.0.1:3000": "",
	} {
		resolved := netip.MustParseAddrPort(address)
		err := r.checkAddress(endpoint{"innocent.test", fmt.Sprint(resolved.Port())}, resolved.Addr())
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

// client returns one that goes through a new gate, as Chrome does.
func client(t *testing.T, config Config) *http.Client {
	identity, err := NewIdentity()
	if err != nil {
		t.Fatal(err)
	}
	g, err := Listen(identity)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	if err := g.Start(config); err != nil {
		t.Fatal(err)
	}
	socks, _ := url.Parse(g.URL())
	transport := &http.Transport{Proxy: http.ProxyURL(socks), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

func get(t *testing.T, c *http.Client, url string) string {
	t.Helper()
	response, err := c.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func says(text string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) })
}

func TestProxyVariablesServeTheInternetButNotTheAppNextDoor(t *testing.T) {
	app, secure := httptest.NewServer(says("direct")), httptest.NewTLSServer(says("tunnelled"))
	defer app.Close()
	defer secure.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic YWRhOnB3":
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method == http.MethodConnect:
			splice(w, secure.Listener.Addr().String())
		default:
			fmt.Fprint(w, "proxied ", r.URL)
		}
	}))
	defer proxy.Close()
	via := strings.Replace(proxy.URL, "//", "//ada:pw@", 1)
	// The outside host stands for any public one. The gate only asks the proxy for it.
	c := client(t, Config{Proxy: httpproxy.Config{HTTPProxy: via, HTTPSProxy: via}, Hosts: map[string]string{"web": "127.0.0.1", "outside.test": "192.0.2.1"}})
	for url, want := range map[string]string{
		"http://outside.test/a?b": "proxied http://outside.test/a?b", "https://outside.test": "tunnelled",
		strings.Replace(app.URL, "127.0.0.1", "web", 1): "direct", strings.Replace(app.URL, "127.0.0.1", "shop.localhost", 1): "direct",
	} {
		if got := get(t, c, url); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func splice(w http.ResponseWriter, address string) {
	server, err := new(net.Dialer).DialContext(context.Background(), "tcp", address)
	if err != nil {
		return
	}
	conn, _, _ := http.NewResponseController(w).Hijack()
	fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
	var both sync.WaitGroup
	for _, pair := range [][2]net.Conn{{server, conn}, {conn, server}} {
		both.Go(func() {
			_, _ = io.Copy(pair[0], pair[1])
			_ = pair[0].Close()
		})
	}
	both.Wait()
}

func TestAServiceIsAskedWhatItSpeaks(t *testing.T) {
	plain, secure := httptest.NewServer(says("plain")), httptest.NewUnstartedServer(says("secure"))
	secure.Config.ErrorLog = quiet
	secure.StartTLS()
	defer plain.Close()
	defer secure.Close()
	c := client(t, Config{Hosts: map[string]string{"app": "127.0.0.1"}})
	for want, server := range map[string]*httptest.Server{"plain": plain, "secure": secure} {
		_, port, _ := net.SplitHostPort(server.Listener.Addr().String())
		if got := get(t, c, "https://app:"+port); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhereAModelMayTypeItsWay(t *testing.T) {
	r, err := newRules([]string{"*", "mail.test", "10.0.0.9:8080"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	r.app = []string{"localhost:3000"}
	for _, c := range []struct {
		typed, resolved string
		allowed         bool
	}{
		{"localhost:3000", "127.0.0.1", true}, {"mail.test:8025", "10.0.0.2", true}, {"10.0.0.9:8080", "10.0.0.9", true},
		{"public.test:443", "203.0.113.7", true},
		{"localhost:3001", "127.0.0.1", false}, {"10.0.0.9:80", "10.0.0.9", false}, {"innocent.test:80", "192.168.1.1", false},
		{"0.0.0.0:80", "0.0.0.0", false}, {"[::1]:80", "::1", false}, {"mapped.test:80", "::ffff:172.16.0.1", false},
		{"pod.test:80", "100.64.0.1", false}, {"unique.test:80", "fd12::1", false},
	} {
		addresses := []netip.Addr{netip.MustParseAddr("203.0.113.1"), netip.MustParseAddr(c.resolved)}
		if err := r.checkTyped(endpointOf(&url.URL{Host: c.typed}), addresses); (err == nil) != c.allowed {
			t.Errorf("%s: got %v", c.typed, err)
		}
	}
}
