package web

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	defaultPage, maxPage = 50, 1000
	maxEventBytes        = 16 << 20
)

var listParameters = []parameter{
	{"limit", "integer", "The most sessions to return: 50 by default, 1000 at most."},
	{"cursor", "string", "The next_cursor of the page before."},
	{"q", "string", "Words that the id, name, tasks, URL or title must all contain."},
	{"live", "boolean", "Only sessions that are not over, or only those that are."},
	{"status", "string", "Statuses, separated by commas."},
	{"outcome", "string", "Stop reasons or verdicts, separated by commas."},
}

type sessionList struct {
	Sessions   []sessionState `json:"sessions"`
	NextCursor string         `json:"next_cursor,omitempty"`
	Total      int            `json:"total" jsonschema:"How many match, on all pages."`
}

func (a sessionAPI) list(r *http.Request) (sessionList, error) {
	query := r.URL.Query()
	limit, limitErr := queryInt(r, "limit", defaultPage, 1, maxPage)
	matches, filterErr := filterOf(query)
	isPast, cursorErr := readCursor(query.Get("cursor"))
	if err := cmp.Or(limitErr, filterErr, cursorErr); err != nil {
		return sessionList{}, err
	}
	traces, err := a.sessions.store.List()
	page := sessionList{Sessions: []sessionState{}}
	for _, t := range traces {
		if !matches(&t.Summary) {
			continue
		}
		page.Total++
		switch {
		case !isPast(&t.Summary):
		case len(page.Sessions) < limit:
			page.Sessions = append(page.Sessions, a.sessions.stateOf(t.Summary))
		case page.NextCursor == "":
			page.NextCursor = cursorAt(page.Sessions[limit-1].Summary)
		}
	}
	return page, err
}

// A cursor is a place in the order and not a count, so new and pruned sessions do not shift the pages.
func cursorAt(last trace.Summary) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%s %s", last.Started.Format(time.RFC3339Nano), last.ID))
}

func readCursor(cursor string) (isPast func(*trace.Summary) bool, err error) {
	if cursor == "" {
		return func(*trace.Summary) bool { return true }, nil
	}
	text, _ := base64.RawURLEncoding.DecodeString(cursor) // what does not decode holds no time
	stamp, id, _ := strings.Cut(string(text), " ")
	started, err := time.Parse(time.RFC3339Nano, stamp)
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "the cursor is not one that this server gave: pass on next_cursor as it is")
	}
	return func(s *trace.Summary) bool { return cmp.Or(s.Started.Compare(started), cmp.Compare(s.ID, id)) < 0 }, nil
}

func filterOf(query url.Values) (func(*trace.Summary) bool, error) {
	list := func(name string) []string {
		return strings.FieldsFunc(query.Get(name), func(r rune) bool { return r == ',' })
	}
	statuses, outcomes, live := list("status"), list("outcome"), query.Get("live")
	words := strings.Fields(strings.ToLower(query.Get("q")))
	if live != "" && live != "true" && live != "false" {
		return nil, problemf(http.StatusBadRequest, "live is %.40q: give true or false", live)
	}
	for _, status := range statuses {
		if !slices.Contains(trace.Statuses, trace.Status(status)) {
			return nil, problemf(http.StatusBadRequest, "%.40q is not a status: use one of %v", status, trace.Statuses)
		}
	}
	return func(s *trace.Summary) bool {
		return (live == "" || s.Over() == (live == "false")) &&
			(len(statuses) == 0 || slices.Contains(statuses, string(s.Status))) &&
			(len(outcomes) == 0 || slices.Contains(outcomes, s.Outcome)) &&
			(len(words) == 0 || mentionsAll(s, words))
	}, nil
}

func mentionsAll(s *trace.Summary, words []string) bool {
	texts := append([]string{s.ID, s.Name, s.Task, s.StartURL, s.URL, s.Title}, s.EarlierTasks...)
	text := strings.ToLower(strings.Join(texts, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// eventJSON is an event as the trace holds it.
type eventJSON struct{ json.RawMessage }

type eventList struct {
	Events []eventJSON `json:"events"`
	More   bool        `json:"more" jsonschema:"Further events are there already: ask again with after."`
}

func (a sessionAPI) events(r *http.Request) (eventList, error) {
	stored, storedErr := a.sessions.stored(r.PathValue("id"))
	after, afterErr := queryInt(r, "after", 0, 0, math.MaxInt32)
	limit, limitErr := queryInt(r, "limit", math.MaxInt32, 1, math.MaxInt32)
	if err := cmp.Or(storedErr, afterErr, limitErr); err != nil {
		return eventList{}, err
	}
	page, size := eventList{Events: []eventJSON{}}, 0
	for line, err := range trace.Lines(stored.Dir, after) {
		if err != nil && len(page.Events) == 0 {
			return page, err
		}
		page.More = err != nil || len(page.Events) == limit || size > maxEventBytes
		if page.More {
			break
		}
		page.Events, size = append(page.Events, eventJSON{json.RawMessage(line)}), size+len(line)
	}
	return page, nil
}
