package e2e

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
)

// A signIn is one that has been done, with what tells whether it still holds in a new browser.
type signIn struct {
	state *browser.StorageState
	// renewAt is when it is no longer reused, lest it expire in the middle of a test. Zero is never.
	renewAt time.Time
	// loginRoute is the page on which the credentials were entered. Whoever is sent there has been signed out.
	loginRoute string
	// start is the URL that gave signedOut before the sign-in, and signedIn after it.
	start               string
	signedOut, signedIn landingPage
}

// A landingPage is what a browser got for opening the app.
type landingPage struct {
	route string
	lines map[string]bool
	// refused holds the app's routes whose last answer was 401.
	refused map[string]bool
}

// readLandingPage reads a page that has been opened since the start of the present step.
func readLandingPage(ctx context.Context, p *page.Page) landingPage {
	l := landingPage{route: routeOf(ctx, p), lines: map[string]bool{}, refused: map[string]bool{}}
	text, _ := p.Text(ctx) // a page that cannot say shows no sign either way
	for line := range strings.Lines(text) {
		l.lines[strings.TrimSpace(line)] = true
	}
	calls, _ := p.Log.Calls(ctx)
	for _, call := range calls {
		if call.Ours && call.Status != 0 {
			l.refused[call.Method+" "+call.Path] = call.Status == http.StatusUnauthorized
		}
	}
	return l
}

// reusable reports whether the sign-in is worth trying in a new browser. A nil one is not.
func (s *signIn) reusable(now time.Time) bool {
	return s != nil && (s.renewAt.IsZero() || now.Before(s.renewAt))
}

// stillHolds reports whether opening a start URL has given what a signed-in user gets. A wrong no only costs a sign-in.
func (s *signIn) stillHolds(start string, now landingPage) bool {
	if start == s.start && now.route != s.signedIn.route || start != s.start && now.route == s.loginRoute {
		return false
	}
	for route, refused := range now.refused {
		if refused && !s.signedIn.refused[route] {
			return false
		}
	}
	// In a single-page app, the form and the inside may have one address.
	return now.shareOf(s.signedOut, s.signedIn) <= now.shareOf(s.signedIn, s.signedOut)
}

// shareOf returns how much it shows of the lines that one page has and another lacks, from 0 to 1.
func (l landingPage) shareOf(one, other landingPage) float64 {
	var own, shown float64
	for line := range one.lines {
		if other.lines[line] {
			continue
		}
		own++
		if l.lines[line] {
			shown++
		}
	}
	return shown / max(1, own)
}

var jwtPayload = regexp.MustCompile(`eyJ[\w-]+\.(eyJ[\w-]+)\.`)

// halfLife returns the time at which the first of a state's credentials has half of its life left, or zero if none expires.
// Those are the cookies that scripts cannot read, and the JSON Web Tokens anywhere in it.
func halfLife(state *browser.StorageState, now time.Time) (first time.Time) {
	consider := func(unixExpiry int64) {
		left := time.Unix(unixExpiry, 0).Sub(now)
		if half := now.Add(left / 2); left > 0 && (first.IsZero() || half.Before(first)) {
			first = half
		}
	}
	for _, cookie := range state.Cookies {
		if cookie.HTTPOnly {
			consider(int64(cookie.Expires))
		}
	}
	stored, _ := json.Marshal(state) // it is plain data
	for _, token := range jwtPayload.FindAllSubmatch(stored, -1) {
		claims, _ := base64.RawURLEncoding.DecodeString(string(token[1])) // what is no token has no expiry
		consider(gjson.GetBytes(claims, "exp").Int())
	}
	return first
}
