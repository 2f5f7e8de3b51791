package traffic

import (
	"cmp"
	"net/http"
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

	// changesByGet is the last part of an address, or the action in its query, with which old apps write through a link.
	changesByGet = regexp.MustCompile(`^(?i:delete|del|remove|destroy|toggle|approve|reject|cancel|archive|complete|unsubscribe|(up|down)?vote|add[_-]?to[_-]?cart)(\.\w+)?$`)
	// destroys is a message that takes data away, and passing one that is about who is there and what they look at.
	destroys = regexp.MustCompile(`\b(delete|remove|destroy|clear|purge|reset|archive)\b`)
	passing  = regexp.MustCompile(`\b(typing|presence|cursor|selection|listener|(un)?sub\w*|join|leave|hello|auth\w*|ping|pong|heartbeat|ack|seen|` +
		`focus|blur|view\w*|track|analytics|log|sync|init|connect\w*|patch|phx)\b`)

	readVerbs  = strings.Fields("get list fetch load search find read query count watch")
	writeVerbs = strings.Fields(`add create insert update upsert set put patch save write edit rename move reorder delete remove destroy
		clear empty purge reset archive restore send submit cancel confirm approve reject assign toggle mark complete publish
		invite checkout pay transfer upload import mutation commit activate deactivate enable disable revoke unlock accept decline`)
)

// Apps often pass their analytics and error reports through their own origin, to get past ad blockers.
// These are the addresses and members that PostHog, Vercel, Cloudflare, Google, Matomo, Segment, Sentry and OpenTelemetry use.
var (
	telemetryPath    = regexp.MustCompile(`/ingest/(e|s|i/v0/e|decide|flags)$|^/(_vercel/(speed-)?insights|cdn-cgi/(rum|zaraz))|/[gj]/collect$|/(matomo|piwik)\.php$`)
	telemetryMembers = []string{"distinct_id", "properties.distinct_id", "batch.0.properties.distinct_id", "writeKey", "resourceSpans", "resourceLogs", "resourceMetrics"}
)

var (
	// watchingPath is the address of an app's own analytics, and eventMembers say what happened in a report to it.
	watchingPath = regexp.MustCompile(`(?i)/_?(analytics|telemetry|metrics|track|tracking|collect|beacon|rum|(web-?)?vitals|(client-?)?logs?|page[-_]?views?|impressions?)(/v\d)?(/(events?|batch|collect|track))?$`)
	eventMembers = []string{"event", "events", "eventName", "event_name", "eventType", "event_type", "metrics", "0.event"}
)

// reportsEvents reports whether a request tells what happened, to an address that only watches or by a beacon.
func (c Call) reportsEvents() bool {
	isEvent := slices.ContainsFunc(eventMembers, func(member string) bool { return c.Body.Get(member).Exists() })
	isWatching, isBeacon := watchingPath.MatchString(c.Path), c.Type == "Ping"
	return c.Method == http.MethodPost && c.Type != "Document" && (isWatching && (isEvent || isBeacon) || isEvent && isBeacon)
}

var (
	eventSink = regexp.MustCompile(`(?i)(^|[/.])(((track|log|record|report)_?)?events?|track)$`)
	// watchingOperation is one of a service that only watches, as "telemetry.view" or "audit.viewed".
	watchingOperation = regexp.MustCompile(`(?i)^(telemetry|analytics)[./:_]|^audit[./:_]view`)
	// onlyLooks is an event that changes nothing, as "ledger_view".
	onlyLooks = regexp.MustCompile(`(?i)^(\w+[_.: -](view(ed)?|opened|clicked|shown|impression)|(page)?view|impression)$`)
	// eventCode is the name of an event in a program, and not in a calendar.
	eventCode = regexp.MustCompile(`^[a-z]+([_.:][a-z\d]+)+$`)
)

// classAnalytics doubts each write to a route such as /events, once that has made nothing of one,
// or the page has told it what was looked at, or the code of an event.
func classAnalytics(calls []Call) {
	watching := map[string]bool{}
	for _, c := range calls {
		if c.Kind != Write || c.Method != http.MethodPost || c.Type == "Document" {
			continue
		}
		event := c.eventName()
		isSink := eventSink.MatchString(cmp.Or(c.Operation, c.Path))
		onlyListens := c.Status == http.StatusAccepted || c.Status == http.StatusNoContent
		isLook := onlyLooks.MatchString(event)
		if watchingOperation.MatchString(c.Operation) || isSink && (onlyListens || isLook || eventCode.MatchString(event)) || onlyListens && isLook && c.Body.Get("event").Exists() {
			watching[c.Route()] = true
		}
	}
	for i, c := range calls {
		if len(watching) > 0 && c.Kind == Write && watching[c.Route()] {
			calls[i].class(Unclear, "its route is told of events, as analytics are")
			calls[i].Event = c.eventName()
		}
	}
}

func (c Call) eventName() string {
	if values := c.Body.Get("@values").Array(); len(values) == 1 { // its only member, whatever that is called
		return values[0].Str
	}
	return cmp.Or(c.Body.Get("event").Str, c.Body.Get("name").Str)
}

// isTelemetry reports whether a request is in the format of a service that only watches the app.
func (c Call) isTelemetry() bool {
	isSentry := strings.HasPrefix(c.RequestBody, "{") && gjson.Get(c.RequestBody, "dsn").Exists() && gjson.Get(c.RequestBody, "sent_at").Exists()
	isSegment := c.Body.Get("anonymousId").Exists() && c.Body.Get("messageId").Exists()
	hasMember := slices.ContainsFunc(telemetryMembers, func(member string) bool { return c.Body.Get(member).Exists() })
	return c.Method == http.MethodPost && (isSentry || isSegment || hasMember || telemetryPath.MatchString(c.Path))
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
	for _, verb := range NameWords(c.Operation) {
		for _, past := range []string{verb + "d", verb + "ed", strings.TrimSuffix(verb, "y") + "ied"} { // as {"applied": true} for "apply"
			onlyDone = onlyDone || members[past].Type == gjson.True
		}
	}
	if c.Kind == Unclear && onlyDone {
		c.class(Write, "its answer only says that it was done")
	}
}

// IsCommand reports whether a message's name may be that of something done to the app's data.
func IsCommand(name string) bool {
	return name != "" && kindOfName(name) != Read && !passing.MatchString(strings.Join(NameWords(name), " "))
}

// writesByGet reports whether a GET names a change to one record, and was not answered with a page that asks whether to make it.
func (c Call) writesByGet() bool {
	query := queryOf(c.URL)
	parts := strings.Split(c.Path, "/")
	names := append([]string{query.Get("action"), query.Get("op"), query.Get("do")}, parts[max(0, len(parts)-2):]...)
	hasID := strings.ContainsAny(c.Path, "0123456789") || query.Has("id")
	done := c.Status/100 == 3 && c.Status != http.StatusNotModified || c.Status == http.StatusNoContent || c.Answer.Get("ok").Exists() || c.Answer.Get("success").Exists()
	return c.Method == http.MethodGet && !c.IsResource() && hasID && done && slices.ContainsFunc(names, changesByGet.MatchString)
}
