package traffic

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
)

// statusPageExpired is Laravel's answer to a stale CSRF token.
const statusPageExpired = 419

// maxRetryDistance is how many calls after a refusal its retry is looked for.
const maxRetryDistance = 200

var (
	// renews is a route that renews a sign-in by its name alone, and signsIn one that does if it comes between a 401 and its retry.
	renews  = regexp.MustCompile(`(?i)(\bo?auth\d?\b|token|session|jwt).*(refresh|renew)|(refresh|renew).?(token|session)`)
	signsIn = regexp.MustCompile(`(?i)refresh|renew|token|\bo?auth(\d|enticate)?\b|session|log-?in|sign-?in|csrf`)
	// ofRecord is a route about one of many, such as a token that a person manages.
	ofRecord = regexp.MustCompile(`/\d+/`)
	// signInPage is where an app sends a stranger, and aboutSignIn a write after which it rightly does.
	signInPage  = regexp.MustCompile(`(?i)/(log|sign)[_-]?in$|/sessions?/new$`)
	aboutSignIn = regexp.MustCompile(`(?i)(log|sign)[_-]?(in|out|off|up)|session|password|regist|confirm|account`)
	// pulse is a route whose name says that a clock sends it.
	pulse = regexp.MustCompile(`(?i)heart-?beat|keep-?alive|\b(ping|poll|alive|presence)\b`)
)

func (c *Call) classRefresh() {
	if c.Kind != Read && (renews.MatchString(c.Path+" "+c.Operation) && !ofRecord.MatchString(c.Path) || c.Body.Get("grant_type").Str == "refresh_token") {
		c.class(Refresh, "its name is that of a sign-in refresh")
	}
}

// relate classes what only the calls around a call can tell.
func relate(calls []Call) {
	classAnalytics(calls)
	followRedirects(calls)
	markRetries(calls)
	markIdle(calls)
}

// followRedirects gives a write the errors of the page that it was sent on to. Inertia, for one, reports them only there.
func followRedirects(calls []Call) {
	next := map[uint64]Call{}
	for _, c := range calls {
		if c.RedirectOf != 0 {
			next[c.RedirectOf] = c
		}
	}
	for i := range calls {
		c := &calls[i]
		hop, redirected := next[c.ID]
		if !redirected || !c.Writes() || c.Type == "Document" || c.Outcome != Accepted {
			continue
		}
		switch {
		case c.SendsToSignIn(hop):
			c.Outcome, c.Complaint = Refused, "go to "+hop.Path
		case hop.Complaint != "" && hop.Status < http.StatusBadRequest:
			c.Outcome, c.Complaint = Refused, hop.Complaint
		}
	}
}

// SendsToSignIn reports whether a redirect of the call turns it away as a stranger's.
func (c Call) SendsToSignIn(hop Call) bool {
	return signInPage.MatchString(hop.Path) && !aboutSignIn.MatchString(c.Path)
}

func (c Call) signedOut() bool {
	code := c.Answer.Get("errors.0.extensions.code").Str + c.Answer.Get("error.json.data.code").Str + c.Answer.Get("error.data.code").Str
	return c.Status == http.StatusUnauthorized || c.Status == statusPageExpired ||
		code == "UNAUTHENTICATED" || code == "UNAUTHORIZED" || strings.HasPrefix(c.Complaint, "grpc-status 16")
}

func (c Call) hashUnknown() bool {
	return c.Protocol == GraphQL && (c.Complaint == "PersistedQueryNotFound" || c.Answer.Get("errors.0.extensions.code").Str == "PERSISTED_QUERY_NOT_FOUND")
}

// MayRetry reports whether the call was refused for a reason that a page mends by sending it again.
func (c Call) MayRetry() bool { return c.signedOut() || c.hashUnknown() }

// markRetries excuses a refusal only if the same call then got through, or is still on its way.
func markRetries(calls []Call) {
	for i := range calls {
		first := &calls[i]
		if first.Outcome != Refused || !first.MayRetry() {
			continue
		}
		later := calls[i+1 : min(len(calls), i+maxRetryDistance)]
		retry := slices.IndexFunc(later, func(c Call) bool {
			// An operation that was only a hash gets its name, and may get another method, with its text.
			again := c.SameRoute(*first) || first.hashUnknown() && c.Path == first.Path && (first.Operation == "" || c.Operation == first.Operation)
			return again && !c.MayRetry()
		})
		if retry < 0 {
			continue
		}
		first.Retried, first.Why = true, "it was turned away, and sent again"
		if first.signedOut() {
			markRefreshes(later[:retry], *first)
		}
	}
}

// markRefreshes marks what renewed the sign-in, among the calls between a refusal and its retry.
func markRefreshes(between []Call, refused Call) {
	for i := range between {
		c := &between[i]
		alone := len(between) == 1 && c.Method == http.MethodPost
		if c.Writes() && c.IsHTTP() && !c.SameRoute(refused) && (alone || signsIn.MatchString(c.Path+" "+c.Operation)) {
			c.class(Refresh, "it came between a refusal of "+refused.Route()+" and its retry")
		}
	}
}

// command is what a call asks of an address that serves many, as admin-ajax.php does.
func (c Call) command() string {
	_, rawQuery, _ := strings.Cut(c.URL, "?")
	query, _ := url.ParseQuery(rawQuery) // what cannot be read names none
	for _, key := range []string{"action", "op", "cmd", "command"} {
		if name := cmp.Or(c.Body.Get(key).Str, query.Get(key)); name != "" {
			return name
		}
	}
	return ""
}

// markIdle marks what a clock sent, and the other calls on such a route: the first tick of a poll looks like any call.
func markIdle(calls []Call) {
	route := func(c Call) string { return c.Route() + c.ActionID() + c.command() }
	polled := map[string]bool{}
	for _, c := range calls {
		if c.Background {
			polled[route(c)] = true
		}
	}
	running := map[string]bool{} // on the page that is loaded
	for i := range calls {
		c := &calls[i]
		if c.Type == "Document" {
			clear(running)
		}
		switch {
		case c.Background:
			running[route(*c)] = true
			c.Idle, c.Why = true, c.Why+", and a clock or an earlier action sent it"
		case polled[route(*c)] && c.Type != "Document":
			c.Idle, c.Why = true, c.Why+", on a route that a clock also sends"
			c.besideClock = running[route(*c)] && c.Kind == Write && !pulse.MatchString(c.Path+" "+c.Operation)
		case c.Source.Place == browser.InWorker && pulse.MatchString(c.Path+" "+c.Operation):
			c.Idle, c.Why = true, c.Why+", and a worker's heartbeat by its name"
		}
	}
}
