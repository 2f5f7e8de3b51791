package web_test

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/web"
)

func TestEveryRouteNeedsTheToken(t *testing.T) {
	r := newRig(t, nil)
	routes := [][2]string{{"POST", "/mcp"}}
	for pattern, operations := range r.spec.Get("paths").Map() {
		for method := range operations.Map() {
			routes = append(routes, [2]string{strings.ToUpper(method), regexp.MustCompile(`\{\w+\}`).ReplaceAllString(pattern, "x")})
		}
	}
	for _, route := range routes {
		method, path := route[0], route[1]
		if path == "/healthz" || path == "/readyz" {
			r.expect(200, method, path, nil, "Authorization", "", "Host", "pod.internal")
			continue
		}
		for _, credential := range []string{"", "Bearer ", "Bearer " + token[1:], "Basic " + token} {
			r.expect(401, method, path+"?token="+token, "{}", "Authorization", credential, "Cookie", "token="+token)
		}
		r.expect(403, method, path, "{}", "Origin", r.app.URL)
		r.expect(403, method, path, "{}", "Origin", "null")
		r.expect(403, method, path, "{}", "Host", "rebound.example")
	}
}

func TestTheDashboardIsOpenAndStrict(t *testing.T) {
	got := newRig(t, nil).expect(200, "GET", "/", nil, "Authorization", "")
	if policy := got.header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	if got.header.Get("Set-Cookie") != "" || !strings.HasPrefix(got.header.Get("Content-Type"), "text/html") {
		t.Errorf("headers %v", got.header)
	}
}

func TestTheStreamsHandshake(t *testing.T) {
	r := newRig(t, nil)
	path := r.open(nil) + "/stream"
	protocols := "pillion, token." + base64.RawURLEncoding.EncodeToString([]byte(token))
	for want, header := range map[int]http.Header{
		101: {"Sec-Websocket-Protocol": {protocols}, "Origin": {r.url}},
		401: {"Sec-Websocket-Protocol": {"pillion, token.AAAA"}, "Origin": {r.url}},
		403: {"Sec-Websocket-Protocol": {protocols}, "Origin": {r.app.URL}},
	} {
		if conn, got := r.dial(path, header); got != want || conn != nil && conn.Subprotocol() != "pillion" {
			t.Errorf("%v: %d, not %d", header, got, want)
		}
	}
}

func TestBehindAProxy(t *testing.T) {
	r := newRig(t, nil, func(c *web.Config) {
		c.PublicURLs = []*url.URL{st.Must(url.Parse("https://ci.example/tools/pillion/"))}
	})
	r.expect(200, "GET", "/v1/info", nil, "Origin", "https://ci.example")
	r.expect(200, "GET", "/tools/pillion/v1/info", nil, "Host", "ci.example")
	r.expect(200, "GET", "/tools/pillion", nil)
	r.expect(200, "GET", "/v1/info", nil, "Origin", "http://other.example", "X-Forwarded-Host", "other.example")
	r.expect(403, "GET", "/v1/info", nil, "Origin", "http://ci.example")
}

func TestAViewerCannotStartSessions(t *testing.T) {
	r := newRig(t, nil, func(c *web.Config) { c.Sessions = nil })
	r.expect(403, "POST", "/v1/sessions", object{"url": r.app.URL})
	if info := r.expect(200, "GET", "/v1/info", nil); !info.Get("read_only").Bool() {
		t.Errorf("info %s", info)
	}
}

func TestTheDrivenBrowserCannotReachTheAPI(t *testing.T) {
	r := newRig(t, nil)
	path := r.open(nil)
	for _, address := range []string{r.url, strings.Replace(r.url, "127.0.0.1", "localhost", 1)} {
		if got := r.act(path, actions.Action{Kind: actions.Goto, URL: address + "/healthz"}); !got.Get("error").Exists() {
			t.Errorf("%s was opened", address)
		}
	}
	st.Await(t, r.session(path).Dir(), func(b trace.Blocked) bool { return strings.Contains(r.url, b.Address) })
}
