package steps

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/origin"
)

var (
	// csrfHeader is any header in which a page proves that a request is its own.
	csrfHeader = regexp.MustCompile(`(?i)[cx]srf|verification-?token|^x-wp-nonce$`)
	// The conventions of frameworks, for a page that has not sent its token yet: where it keeps it, and the header that it goes into.
	csrfCookies = map[string]string{"csrftoken": "X-CSRFToken", "XSRF-TOKEN": "X-XSRF-TOKEN"}
	csrfFields  = map[string]string{
		"csrf-token": "X-CSRF-Token", "authenticity_token": "X-CSRF-Token", "_token": "X-CSRF-Token", "_csrf": "X-CSRF-Token",
		"csrf_token": "X-CSRFToken", "csrfmiddlewaretoken": "X-CSRFToken", "__RequestVerificationToken": "RequestVerificationToken",
	}
)

// credentials are what makes a request of the test's own look like one of the page's.
type credentials struct {
	headers http.Header
	// fields are the page's hidden CSRF fields, for a form.
	fields map[string]string
}

// credentialsFor returns what the page itself uses towards an origin. Nothing that it uses elsewhere is in them.
func (r *Run) credentialsFor(ctx context.Context, destination *url.URL, jar http.CookieJar) credentials {
	target := origin.OfURL(destination)
	c := credentials{headers: sentTo(target, r.Page.Log.All(ctx).Requests), fields: map[string]string{}}
	// What the page holds now goes before what it sent earlier, since signing in renews a token.
	tab, err := r.Page.Front(ctx)
	isPages := err == nil && origin.Of(tab.URL) == target
	if isPages {
		c.headers.Set("Origin", target)
		c.headers.Set("Referer", target+"/")
		found, _ := r.Page.Find(ctx, browser.Query{CSS: csrfSelector(), Hidden: true}) // a page that cannot say has none to give
		for _, e := range found {
			name, token := e.Attributes["name"], cmp.Or(e.Attributes["content"], e.Attributes["value"])
			if token == "" || len(e.Target.Frames) > 0 {
				continue
			}
			c.headers.Set(csrfFields[name], token)
			if e.Tag == "input" {
				c.fields[name] = token
			}
		}
	}
	for _, cookie := range jar.Cookies(destination) {
		header := csrfCookies[cookie.Name]
		token, err := url.PathUnescape(cookie.Value)
		if err == nil && header != "" && (isPages || c.headers.Get(header) != "") {
			c.headers.Set(header, token)
		}
	}
	return c
}

func csrfSelector() string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(csrfFields)) {
		names = append(names, fmt.Sprintf("[name=%q]", name))
	}
	return ":is(meta, input):is(" + strings.Join(names, ",") + ")"
}

// sentTo returns the latest Authorization and CSRF headers that requests carried to an origin.
func sentTo(target string, requests []browser.Request) http.Header {
	headers := http.Header{}
	for _, request := range requests {
		if len(request.RequestHeaders) == 0 || origin.Of(request.URL) != target {
			continue
		}
		for name, values := range request.RequestHeaders {
			if strings.EqualFold(name, "Authorization") || csrfHeader.MatchString(name) {
				headers.Set(name, values[0])
			}
		}
	}
	return headers
}
