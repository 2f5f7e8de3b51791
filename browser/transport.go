package browser

import (
	"net/http"

	"github.com/pillion-dev/pillion/internal/origin"
)

// Transport returns one for requests from Go that obeys the window's network
// settings: hosts, rules, certificates, headers and credentials. It sends no cookies.
func (w *Window) Transport() http.RoundTripper { return transport{w} }

type transport struct{ w *Window }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if saved, ok := t.w.settings.Credentials[origin.OfURL(r.URL)]; ok && r.Header.Get("Authorization") == "" {
		r = r.Clone(r.Context())
		r.SetBasicAuth(saved.Username, saved.Password)
	}
	return t.w.gate.RoundTrip(r)
}
