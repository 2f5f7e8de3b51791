// Package variant has switches for the demo shop: seeded bugs that a suite must catch, and harmless changes that it must bear.
package variant

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
)

// A Variant is one way in which the shop can differ.
type Variant struct {
	Name string
	// NeedsHeal marks a harmless change that a replay is right not to guess at.
	NeedsHeal bool

	edits []edit
	// around, if set, stands between the browser and the shop.
	around func(w http.ResponseWriter, r *http.Request, shop http.Handler)
}

// An edit replaces text in the answers to a path. Without old text it adds to their end.
type edit struct{ path, old, with string }

// everyPage is the path of an edit to all HTML.
const everyPage = "*"

// realBody is the header in which a page that lies about its writes sends the truth, so that the shop's pages stay right.
const realBody = "X-Real-Body"

// A Shop is the shop with a variant switched on.
type Shop struct {
	variant Variant
	shop    http.Handler
	used    atomic.Int64 // a bit for each edit
}

// Apply switches the variant on.
func (v Variant) Apply(shop http.Handler) *Shop { return &Shop{variant: v, shop: shop} }

// Applied reports whether every edit has found its text. One that has not proves nothing.
func (s *Shop) Applied() bool { return s.used.Load() == 1<<len(s.variant.edits)-1 }

// ServeHTTP implements [http.Handler].
func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if body := r.Header.Get(realBody); body != "" {
		r.Body = io.NopCloser(strings.NewReader(body))
	}
	answer := httptest.NewRecorder()
	if s.variant.around != nil {
		s.variant.around(answer, r, s.shop)
	} else {
		s.shop.ServeHTTP(answer, r)
	}
	body := answer.Body.Bytes()
	for i, e := range s.variant.edits {
		if e.path != r.URL.Path && (e.path != everyPage || !bytes.HasPrefix(body, []byte("<!doctype"))) || !bytes.Contains(body, []byte(e.old)) {
			continue
		}
		if s.used.Or(1 << i); e.old == "" {
			body = append(body, "\n"+e.with...)
		} else {
			body = bytes.ReplaceAll(body, []byte(e.old), []byte(e.with))
		}
	}
	maps.Copy(w.Header(), answer.Header())
	w.Header().Del("Content-Length")
	w.Header().Del("Content-Security-Policy") // a variant may call another site
	w.WriteHeader(answer.Code)
	_, _ = w.Write(body) // fails only if the caller has gone
}

func replace(name, path, old, with string) Variant {
	return Variant{Name: name, edits: []edit{{path, old, with}}}
}

func style(name, css string) Variant { return replace(name, "/static/shop.css", "", css) }

// on has a variant answer one route in its own way.
func on(v Variant, route string, serve func(w http.ResponseWriter, r *http.Request, shop http.Handler)) Variant {
	v.around = func(w http.ResponseWriter, r *http.Request, shop http.Handler) {
		if strings.HasPrefix(r.Method+" "+r.URL.Path, route) {
			serve(w, r, shop)
		} else {
			shop.ServeHTTP(w, r)
		}
	}
	return v
}

// The line of the shop's script that sends every call, and what it is in.
const (
	calls = "/static/common.js"
	send  = "const response = await fetch(path, { method, headers, body: JSON.stringify(body) });"
)

// beforeSend runs a statement ahead of each call.
func beforeSend(name, statement string) Variant {
	return replace(name, calls, send, statement+";\n"+send)
}
