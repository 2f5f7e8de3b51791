package gate

import (
	"net/http"
	"strings"
)

// rememberSender keeps the Origin of a form that is about to be redirected to https. Chrome sends it again with the Origin "null".
func (g *Gate) rememberSender(r *http.Request) {
	if sender := r.Header.Get("Origin"); sender != "" {
		g.mu.Lock()
		defer g.mu.Unlock()
		remember(g.senders, r.Host+r.RequestURI, sender)
	}
}

// restoreSender gives a redirected form its Origin back, once.
func (g *Gate) restoreSender(r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	key := r.Host + r.RequestURI
	if sender, redirected := g.senders[key]; redirected && r.Header.Get("Origin") == "null" {
		r.Header.Set("Origin", sender)
	}
	delete(g.senders, key)
}

// plainPolicies are the referrer policies that do from an https page what these do from a plain-http one.
var plainPolicies = map[string]string{
	"": "origin-when-cross-origin", "strict-origin-when-cross-origin": "origin-when-cross-origin",
	"strict-origin": "origin", "no-referrer-when-downgrade": "unsafe-url",
}

// keepReferrers keeps Chrome from taking a request to plain http for a downgrade, and so hiding its Referer and Origin.
func keepReferrers(header http.Header) {
	const name = "Referrer-Policy"
	if plain, differs := plainPolicies[strings.ToLower(header.Get(name))]; differs {
		header.Set(name, plain)
	}
}
