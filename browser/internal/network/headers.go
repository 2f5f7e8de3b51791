package network

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/pagelog"
)

// maxReported bounds the memory of what has been logged once. Past it, things are logged again.
const maxReported = 4096

func header(all network.Headers, name string) string {
	for key, value := range all {
		if strings.EqualFold(key, name) {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// headers converts Chrome's, which joins repeated ones with line breaks, and leaves out cookies.
func headers(all network.Headers) http.Header {
	converted := make(http.Header, len(all))
	for name, value := range all {
		converted[http.CanonicalHeaderKey(name)] = strings.Split(fmt.Sprint(value), "\n")
	}
	converted.Del("Cookie")
	converted.Del("Set-Cookie")
	return converted
}

func (t *Tracker) findCredentials(all network.Headers) {
	if value := header(all, "Authorization"); value != "" {
		t.logOnce(pagelog.CredentialSeen{Name: "Authorization", Value: value})
	}
	pairs := strings.Split(header(all, "Cookie"), ";")
	for line := range strings.Lines(header(all, "Set-Cookie")) {
		pair, _, _ := strings.Cut(line, ";")
		pairs = append(pairs, pair)
	}
	for _, pair := range pairs {
		if name, value, _ := strings.Cut(strings.TrimSpace(pair), "="); value != "" {
			t.logOnce(pagelog.CredentialSeen{Name: name, Value: value})
		}
	}
}

// Refused reports a connection that a rule has forbidden.
func (t *Tracker) Refused(r *gate.Refusal) {
	t.update(func() {
		if t.logOnce(pagelog.Blocked{Address: r.Address, Reason: r.Reason}) {
			t.tree.Notes.Add("blocked", "A request to %s was blocked: %s.", r.Address, r.Reason)
		}
	})
}

// logOnce logs an event unless it has been logged before, and reports whether it did.
func (t *Tracker) logOnce(event pagelog.Event) bool {
	if t.reported[event] {
		return false
	}
	if len(t.reported) >= maxReported {
		clear(t.reported)
	}
	t.reported[event] = true
	t.log.Add(event)
	return true
}
