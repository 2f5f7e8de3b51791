package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/gorilla/websocket"
)

// access says what a route asks of a request.
type access int

const (
	withToken    access = iota
	withImageKey        // or the token
	anyone
	probes // anyone, under any host name
)

// imageKeyBytes is far too many to guess, and still makes a short URL.
const imageKeyBytes = 18

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; font-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func setSecurityHeaders(h http.Header) {
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// A guard decides who may make a request.
type guard struct {
	token      string
	publicURLs []*url.URL
	anyHost    bool
}

func (g guard) admit(r *http.Request, who access) error {
	switch {
	case who == probes:
		return nil
	case !g.knownHost(r.Host):
		return problemf(http.StatusForbidden, "this server is not known as %.100q: if a proxy or a service name leads here, start pillion with --public-url", r.Host)
	case !g.sameOrigin(r):
		return problemf(http.StatusForbidden, "pages of %.100q may not use this server: if a proxy serves the dashboard there, start pillion with --public-url", r.Header.Get("Origin"))
	case who == anyone, equalSecret(tokenOf(r), g.token):
		return nil
	case who == withImageKey && equalSecret(r.URL.Query().Get("key"), g.imageKey(r.PathValue("id"))):
		return nil
	}
	return problemf(http.StatusUnauthorized, "send the token as \"Authorization: Bearer TOKEN\": it is PILLION_TOKEN, or stands in the link that pillion printed")
}

// knownHost refuses a name that somebody else's DNS could have pointed at this machine.
func (g guard) knownHost(host string) bool {
	name := strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
	_, err := netip.ParseAddr(name)
	isAddress, isLocal := err == nil, name == "localhost" || strings.HasSuffix(name, ".localhost")
	if g.anyHost || isAddress || isLocal {
		return true
	}
	return slices.ContainsFunc(g.publicURLs, func(u *url.URL) bool { return u.Hostname() == name })
}

// sameOrigin accepts clients that are not pages, and the dashboard's own. A page can set none of these headers itself.
func (g guard) sameOrigin(r *http.Request) bool {
	header := r.Header.Get("Origin")
	if header == "" || r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		return true
	}
	origin, err := url.Parse(header)
	if err != nil || origin.Host == "" {
		return false
	}
	forwarded, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ",")
	return strings.EqualFold(origin.Host, r.Host) || strings.EqualFold(origin.Host, forwarded) ||
		slices.ContainsFunc(g.publicURLs, func(u *url.URL) bool { return u.Scheme == origin.Scheme && u.Host == origin.Host })
}

// tokenOf reads the Authorization header or, since a page's websocket cannot set that, a subprotocol.
func tokenOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	for _, protocol := range websocket.Subprotocols(r) {
		if encoded, ok := strings.CutPrefix(protocol, "token."); ok {
			token, _ := base64.RawURLEncoding.DecodeString(encoded) // what does not decode does not match
			return string(token)
		}
	}
	return ""
}

// equalSecret compares in a time that tells nothing of the secret, not even its length.
func equalSecret(given, secret string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && secret != ""
}

// imageKey opens one session's images and nothing else, so that it can stand in an <img> URL.
func (g guard) imageKey(id string) string {
	mac := hmac.New(sha256.New, []byte(g.token))
	mac.Write([]byte("images of " + id))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:imageKeyBytes])
}

// underPrefix serves a request from a proxy that has left a public URL's path on it.
func (g guard) underPrefix(w http.ResponseWriter, r *http.Request, next http.Handler) bool {
	for _, public := range g.publicURLs {
		switch prefix := strings.TrimSuffix(public.Path, "/"); {
		case prefix == "":
		case r.URL.Path == prefix:
			http.Redirect(w, r, prefix+"/", http.StatusTemporaryRedirect)
			return true
		case strings.HasPrefix(r.URL.Path, prefix+"/"):
			http.StripPrefix(prefix, next).ServeHTTP(w, r)
			return true
		}
	}
	return false
}
