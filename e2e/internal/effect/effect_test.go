package effect

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

var (
	app    = App{Start: "http://app:3000/", Origins: map[string]string{"api": "https://api.example.test"}}
	inputs = []Input{{Text: "Ada"}, {Text: "Byron"}, {Text: "2"}, {Toggle: true, Names: []string{"gift"}}, {Text: "Blue mug", Label: true}}
)

// sent reads requests written as "METHOD URL STATUS|BODY|ANSWER". A ~ in front marks the background.
func sent(lines ...string) []Sent {
	var requests []browser.Request
	for i, line := range lines {
		parts := append(strings.Split(strings.TrimPrefix(line, "~"), "|"), "", "")
		r := browser.Request{Background: line[0] == '~', RequestBody: parts[1], ResponseBody: parts[2], Started: time.Unix(int64(i), 0)}
		if _, err := fmt.Sscan(parts[0], &r.Method, &r.URL, &r.Status); err != nil {
			panic(err)
		}
		if strings.HasPrefix(r.URL, "/") {
			r.URL = "http://app:3000" + r.URL
		}
		requests = append(requests, r)
	}
	return app.Read(requests)
}

func wrong(lines []Line) (verdicts []string) {
	for _, line := range lines {
		if line.Verdict != Same {
			verdicts = append(verdicts, string(line.Verdict))
		}
	}
	return verdicts
}

func TestEffects(t *testing.T) {
	const (
		form     = "POST /users 303|first=Ada&last=Byron&csrf=x1"
		order    = `POST /orders/17/items 201|{"item": "blue-mug", "n": 2, "gift": true, "cartId": 2}`
		mutation = `POST /graphql 200|{"query": "# add\nfragment F on U {id} mutation Add($n: String = \"{\") { add(n: $n) {...F} }", "variables": {"n": "Ada"}}`
		query    = `POST /graphql 200|{"query": "{ users { id } }"}`
	)
	change := strings.Replace
	for name, c := range map[string]struct {
		recorded, seen []string
		want           string
	}{
		"a new token":             {[]string{form}, []string{change(form, "x1", "y2", 1)}, ""},
		"a form shown again":      {[]string{form}, []string{change(form, "303", "200", 1)}, "answered otherwise"},
		"swapped fields":          {[]string{form}, []string{"POST /users 303|first=Byron&last=Ada"}, "lost a value"},
		"a form became JSON":      {[]string{form}, []string{`POST /users 303|{"user": {"given": "Ada", "last": "Byron"}}`}, ""},
		"another port":            {[]string{form}, []string{change(form, "/users", "http://app:8080/users", 1)}, ""},
		"another site":            {[]string{form}, []string{change(form, "/users", "http://other.test/users", 1)}, "missing"},
		"a named origin":          {[]string{"PUT https://api.example.test/me 200"}, []string{"PUT https://api.example.test/me 500"}, "refused"},
		"no answer":               {[]string{form}, []string{change(form, "303", "0", 1)}, "refused"},
		"new ids":                 {[]string{order}, []string{change(change(order, "17", "a9f", 1), `Id": 2`, `Id": 3`, 1)}, ""},
		"another number":          {[]string{order}, []string{change(order, `"n": 2`, `"n": 1`, 1)}, "lost a value"},
		"a dropped number":        {[]string{order}, []string{change(order, `"n": 2,`, "", 1)}, "lost a value"},
		"a cleared checkbox":      {[]string{order}, []string{change(order, "true", "false", 1)}, "lost a value"},
		"a similar product":       {[]string{order}, []string{change(order, "mug", "mug-xl", 1)}, "lost a value"},
		"an error in a success":   {[]string{order}, []string{order + `|{"success": false}`}, "refused"},
		"a refused double":        {[]string{order}, []string{order, change(order, "201", "409", 1)}, "doubled"},
		"a double by a timer":     {[]string{order}, []string{order, "~" + order}, "doubled"},
		"a new write":             {[]string{order}, []string{order, "POST /events 204"}, "new"},
		"a poll":                  {[]string{order, "POST /alive 200", "~POST /alive 200"}, []string{"~POST /alive 500", order}, ""},
		"a refresh when replayed": {[]string{order}, []string{change(order, "201", "401", 1), "POST /renew 200", order}, ""},
		"a refresh when recorded": {[]string{"GET /me 401", "POST /renew 200", "GET /me 200", order}, []string{order}, ""},
		"a retry that is refused": {[]string{order}, []string{change(order, "201", "401", 1), "POST /renew 200", change(order, "201", "401", 1)}, "refused"},
		"queries are reads":       {[]string{query, mutation}, []string{mutation, query, query}, ""},
		"a query is no mutation":  {[]string{mutation}, []string{query}, "missing"},
		"GraphQL errors":          {[]string{mutation}, []string{mutation + `|{"errors": [{"message": "no"}]}`}, "refused"},
		"GraphQL user errors":     {[]string{mutation}, []string{mutation + `|{"data": {"add": {"userErrors": [{}]}}}`}, "refused"},
		"another operation":       {[]string{mutation}, []string{change(mutation, "Add", "Remove", 1)}, "missing new"},
		"a batch":                 {[]string{mutation}, []string{`POST /graphql 200|[{"query": "{a}"}, {"operationName": "Add", "variables": {"n": "Ada"}}]|[{"errors": [1]}, {}]`}, ""},
		"an inline argument":      {[]string{`POST /q 200|{"query": "mutation { add(n: \"Ada\") }"}`}, []string{`POST /q 200|{"query": "mutation { add(n: \"\") }"}`}, "lost a value"},
		"an ignored route":        {[]string{"POST /metrics/a 200"}, []string{"POST /metrics/b 500"}, ""},
		"an autosave":             {[]string{"PUT /draft 200|t=A", "PUT /draft 200|t=Ada"}, []string{"PUT /draft 200|t=A", "PUT /draft 200|t=Ad", "~PUT /draft 200|t=Ada"}, ""},
		"an autosave that lags":   {[]string{"PUT /draft 200|t=Ada"}, []string{"PUT /draft 200|t=Ad"}, "lost a value"},
	} {
		rules := spec.Writes{Ignore: []string{"/metrics/*"}, AtLeastOnce: []string{"PUT /draft"}}
		recorded, _ := Traffic{Sent: sent(c.recorded...), Rules: rules}.Record(inputs, nil)
		if lines := (Traffic{Sent: sent(c.seen...), Rules: rules}).Check(recorded); strings.Join(wrong(lines), " ") != c.want {
			t.Errorf("%s: got %+v", name, lines)
		}
	}
}

func TestAnObjectThatIsSyncedMustOnlyEndRight(t *testing.T) {
	const first, last, stale = "PATCH /me 200|first=Ada", "PATCH /me 200|last=Byron", "PATCH /me 200|first=Old"
	for name, c := range map[string]struct {
		recorded, seen []string
		actions        []time.Time
		want           string
	}{
		"a race that ends well":  {[]string{first, last}, []string{first, last, stale, first}, nil, "new new"},
		"a race that ends stale": {[]string{first, last}, []string{first, last, stale}, nil, "doubled"},
		"a refusal among them":   {[]string{first, last}, []string{first, last, "PATCH /me 500|first=Ada"}, nil, "doubled"},
		"an action for each":     {[]string{first, last}, []string{first, first, last}, []time.Time{time.Unix(1, 5)}, "doubled"},
		"a poll of the object":   {[]string{first, last}, []string{first, last, "~PATCH /me 200|first=Old"}, nil, ""},
		"a single write":         {[]string{first}, []string{first, first}, nil, "doubled"},
		"one field twice":        {[]string{first, first}, []string{first, first, first}, nil, "doubled"},
	} {
		recorded, _ := Traffic{Sent: sent(c.recorded...)}.Record(inputs, nil)
		if lines := (Traffic{Sent: sent(c.seen...), Actions: c.actions}).Check(recorded); strings.Join(wrong(lines), " ") != c.want {
			t.Errorf("%s: got %+v", name, lines)
		}
	}
}

func TestAWriteElsewhereIsNamed(t *testing.T) {
	if writes, foreign := (Traffic{Sent: sent("POST https://pay.test/charge 200")}).Record(nil, nil); len(writes) > 0 || !slices.Equal(foreign, []string{"pay.test"}) {
		t.Errorf("got %v and %v", writes, foreign)
	}
}

func TestPattern(t *testing.T) {
	if got := Pattern("/api/v2/oauth2/users/81/xKfJsLqP/blue-mug/given/edit", []string{"given"}); got != "/api/v2/oauth2/users/*/*/blue-mug/*/edit" {
		t.Errorf("got %s", got)
	}
}

func TestOrderDoesNotMatterButEveryWriteDoes(t *testing.T) {
	write := rapid.SampledFrom([]string{"POST /a 200", "POST /a 200|n=Ada", "POST /a 200|n=Ada&m=Byron", "PUT /a/1 200", "POST /a 422"})
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(write, 1, 6).Draw(t, "writes")
		recorded, _ := Traffic{Sent: sent(lines...)}.Record(inputs, nil)
		shuffled := rapid.Permutation(lines).Draw(t, "order")
		for i, seen := range [][]string{shuffled, shuffled[1:], append(slices.Clone(shuffled), lines[0])} {
			if got := (Traffic{Sent: sent(seen...)}).Check(recorded); slices.ContainsFunc(got, Line.Wrong) != (i > 0) {
				t.Fatalf("%q: %+v", seen, got)
			}
		}
	})
}

func FuzzRequest(f *testing.F) {
	f.Add(`{"query": "mutation A { b(c: \"Ada\") }"}`, "", `{"errors": []}`)
	f.Add("--x\r\nContent-Disposition: form-data; name=a\r\n\r\nAda\r\n--x--", "multipart/form-data; boundary=x", "")
	f.Fuzz(func(t *testing.T, body, kind, answer string) {
		traffic := Traffic{Sent: app.Read([]browser.Request{{Method: "POST", URL: app.Start, Status: 200, RequestBody: body, RequestType: kind, ResponseBody: answer}})}
		recorded, _ := traffic.Record(inputs, nil)
		if lines := traffic.Check(recorded); slices.ContainsFunc(lines, Line.Wrong) {
			t.Errorf("a request differs from its own recording: %+v", lines)
		}
	})
}
