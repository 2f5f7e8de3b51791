package traffic

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	// asksOnly is the last part of an address that is often posted to without changing anything.
	asksOnly = regexp.MustCompile(`^_?(?i:m?search|query|suggest(ions)?|autocomplete|typeahead|lookup|validate|preview)$` +
		`|^(get|list|fetch|find|search)[A-Z_-]|:(runQuery|batchGet)$`)
	nameWord = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

	readVerbs  = strings.Fields("get list fetch load search find read query count watch")
	writeVerbs = strings.Fields(`add create insert update upsert set put patch save write edit rename move reorder delete remove destroy
		clear empty purge reset archive restore send submit cancel confirm approve reject assign toggle mark complete publish
		invite checkout pay transfer upload import mutation`)
)

// Apps often pass their analytics and error reports through their own origin, to get past ad blockers.
// These are the addresses and members that PostHog, Vercel, Cloudflare, Google, Matomo, Segment, Sentry and OpenTelemetry use.
var (
	telemetryPath    = regexp.MustCompile(`/ingest/(e|s|i/v0/e|decide|flags)$|^/(_vercel/(speed-)?insights|cdn-cgi/(rum|zaraz))|/[gj]/collect$|/(matomo|piwik)\.php$`)
	telemetryMembers = []string{"distinct_id", "properties.distinct_id", "batch.0.properties.distinct_id", "writeKey", "resourceSpans", "resourceLogs", "resourceMetrics"}
)

// isTelemetry reports whether a request is in the format of a service that only watches the app.
func (c Call) isTelemetry() bool {
	isSentry := strings.HasPrefix(c.RequestBody, "{") && gjson.Get(c.RequestBody, "dsn").Exists() && gjson.Get(c.RequestBody, "sent_at").Exists()
	isSegment := c.Body.Get("anonymousId").Exists() && c.Body.Get("messageId").Exists()
	return isSentry || isSegment || telemetryPath.MatchString(c.Path) ||
		slices.ContainsFunc(telemetryMembers, func(member string) bool { return c.Body.Get(member).Exists() })
}

// NameWords splits a name such as "addItem" or "add_item" into its words, in lower case.
func NameWords(name string) []string {
	words := nameWord.FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// kindOfName goes by the first verb in the last part of an operation's name, as in "cart.addItem" or "userList".
func kindOfName(name string) Kind {
	words := NameWords(name[strings.LastIndexAny(name, "./:")+1:])
	writes := func(word string) bool { return slices.Contains(writeVerbs, word) }
	for i, word := range words {
		switch {
		case writes(word):
			return Write
		case !slices.Contains(readVerbs, word):
		case i+2 < len(words) && (words[i+1] == "or" || words[i+1] == "and") && writes(words[i+2]): // getOrCreate
			return Write
		default:
			return Read
		}
	}
	return Unclear
}

// classByName classes a call whose protocol sends reads and writes alike.
func (c *Call) classByName(what, name string) {
	c.class(kindOfName(name), "it is a "+what+" whose name does not say what it does")
	if c.Kind != Unclear {
		c.Why = "it is a " + what + " whose name is that of a " + string(c.Kind)
	}
}

// classByAnswer takes a call for a write if its answer only says that it was done. Nobody would read that.
func (c *Call) classByAnswer() {
	members := c.Answer.Map()
	onlyDone := c.Answer.Type == gjson.True || c.Answer.Str == "ok" || len(members) == 1 && (members["ok"].Exists() || members["success"].Exists())
	if c.Kind == Unclear && onlyDone {
		c.class(Write, "its answer only says that it was done")
	}
}
