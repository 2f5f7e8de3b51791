package traffic_test

import (
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/traffic"
)

var app = traffic.App{Start: "http://app:3000/", Origins: map[string]string{"api": "https://api.example.test"}}

// request reads "METHOD URL STATUS|BODY|ANSWER|Header: value…". A ~ in front marks the background.
func request(n int, line string) browser.Request {
	parts := append(strings.Split(strings.TrimPrefix(line, "~"), "|"), "", "")
	r := browser.Request{
		ID: uint64(n + 1), Type: "Fetch", Background: line[0] == '~', Started: time.Unix(int64(n), 0),
		RequestBody: parts[1], ResponseBody: parts[2], RequestHeaders: http.Header{},
	}
	if _, err := fmt.Sscan(parts[0], &r.Method, &r.URL, &r.Status); err != nil {
		panic(err)
	}
	if strings.HasPrefix(r.URL, "/") {
		r.URL = "http://app:3000" + r.URL
	}
	for _, header := range parts[3:] {
		name, value, _ := strings.Cut(header, ": ")
		r.RequestHeaders.Set(name, value)
	}
	r.RequestType, r.ResponseType = r.RequestHeaders.Get("Content-Type"), r.RequestHeaders.Get("Accept")
	if r.RequestHeaders.Get("Hop") != "" {
		r.RedirectOf = r.ID - 1
	}
	if r.RequestHeaders.Get("Gap") != "" {
		r.ResponseGap = browser.GapUnreadable
	}
	return r
}

func leaves(root *traffic.Node) (all []string) {
	for n := range root.All() {
		if n.IsLeaf() {
			all = append(all, n.Key+"="+n.Value)
		}
	}
	return all
}

// spell says what was made of each call: route, kind, outcome, and the values that it carried.
func spell(calls []traffic.Call) string {
	var lines []string
	for _, c := range calls {
		line := fmt.Sprintf("%s: %s, %s", c.Route(), c.Kind, c.Outcome)
		if c.Idle {
			line += ", idle"
		}
		if c.Retried {
			line += ", retried"
		}
		if c.Why == "" {
			line += ", for no reason"
		}
		lines = append(lines, strings.Join(append([]string{line}, leaves(c.Sent())...), " "))
	}
	return strings.Join(lines, "\n")
}

func zipped(text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // a builder takes everything
	_ = w.Close()
	return packed.String()
}

func frame(flags byte, data string) string {
	return string([]byte{flags, 0, 0, 0, byte(len(data))}) + data
}

const (
	action   = "|Next-Action: 7f00|Accept: text/x-component"
	grpcWeb  = "|Content-Type: application/grpc-web+proto|Accept: application/grpc-web+proto"
	grpcText = "|Content-Type: application/grpc-web-text|Accept: application/grpc-web-text"
	addItem  = "\x0a\x05\x0a\x03mug\x10\x02"
	hashed   = `{"operationName": "AddItem", "variables": {"n": 1}, "extensions": {"persistedQuery": {}}}`
)

func TestRequestsAreOpenedAndClassed(t *testing.T) {
	text := func(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }
	for name, c := range map[string]struct {
		requests []string
		want     string
	}{
		"a form":              {[]string{"POST /a?x=1 303|b%5Bc%5D=2&d=3&d=4"}, "POST /a: write, accepted b[c]=2 0=3 1=4 x=1"},
		"a query":             {[]string{"DELETE /a/?id=7 204"}, "DELETE /a: write, accepted id=7"},
		"plain text":          {[]string{"PUT /a 200|two words"}, "PUT /a: write, accepted (body)=two words"},
		"JSON in a string":    {[]string{`POST /a 200|data={"b":[1]}`}, "POST /a: write, accepted 0=1"},
		"XML":                 {[]string{`POST /a 200|<a n="1"><b>2</b></a>||Content-Type: text/xml`}, "POST /a: write, accepted b=2 n=1"},
		"a type with no body": {[]string{"DELETE /a?list=news 200|||Content-Type: application/x-www-form-urlencoded"}, "DELETE /a: write, accepted list=news"},
		"lines of JSON":       {[]string{"POST /a 200|{\"a\":1}\n{\"b\":2}||Content-Type: application/x-ndjson"}, "POST /a: write, accepted a=1 b=2"},
		"gzip":                {[]string{"POST /a 200|" + zipped(`{"b":2}`)}, "POST /a: write, accepted b=2"},
		"a link that deletes": {[]string{"GET /a/7/delete 302", "GET /a/7/delete 200"}, "GET /a/7/delete: write, accepted\nGET /a/7/delete: read, accepted"},
		"no answer":           {[]string{"POST /a 0"}, "POST /a: write, unknown"},
		"a posted search":     {[]string{"POST /api/search 200"}, "POST /api/search: read or write, accepted"},
		"proxied analytics":   {[]string{`POST /t 200|{"distinct_id": 1}`, "POST /events 200"}, "POST /t: read, accepted distinct_id=1\nPOST /events: write, accepted"},
		"the app's own analytics": {
			[]string{`POST /api/analytics/events 204|{"event": "click"}`, "POST /metrics 201", "DELETE /metrics 204", `POST /events 201|{"event": "Fair"}`},
			"POST /api/analytics/events: read, accepted event=click\nPOST /metrics: read or write, accepted\nDELETE /metrics: write, accepted\nPOST /events: write, accepted event=Fair",
		},
		"a route that is told what is looked at": {
			[]string{`POST /events 202|{"event": "cart_view"}`, `POST /events 202|{"event": "cart_saved"}`, `POST /tickets 201|{"event": "ticket_opened"}`},
			"POST /events: read or write, accepted event=cart_view\nPOST /events: read or write, accepted event=cart_saved\nPOST /tickets: write, accepted event=ticket_opened",
		},
		"any route that only listens, and is told of a view": {
			[]string{`POST /t 202|{"event": "view"}`, `POST /doors 204|{"event": "opened"}`},
			"POST /t: read or write, accepted event=view\nPOST /doors: write, accepted event=opened",
		},
		"a call that logs the codes of events": {
			[]string{`POST /logEvent 200|{"e": "dialog_open"}`, `POST /createEvent 200|{"name": "spring_fair"}`},
			"POST /logEvent: read or write, accepted e=dialog_open\nPOST /createEvent: write, accepted name=spring_fair",
		},
		"a route that is told of steps, or of pages": {
			[]string{`POST /api/events 202|{"event": "wizard_step"}`, `POST /stats/pageview 200|{"page": "/"}`, `POST /usage 202|{"event": "form_opened"}`},
			"POST /api/events: read or write, accepted event=wizard_step\nPOST /stats/pageview: read or write, accepted page=/\nPOST /usage: read or write, accepted event=form_opened",
		},
		"a route for events that makes nothing of them": {
			[]string{`POST /events 202|{"name": "reorder"}`, `POST /calendar/events 201|{"name": "standup"}`},
			"POST /events: read or write, accepted name=reorder\nPOST /calendar/events: write, accepted name=standup",
		},
		"a call whose answer says that it was done": {
			[]string{`POST /rpc 200|{"jsonrpc": "2.0", "id": 1, "method": "config.apply"}|{"id": 1, "result": {"applied": true, "version": 4}}`},
			"POST /rpc config.apply: write, accepted",
		},
		"a method that is told of events": {
			[]string{`POST /rpc 200|{"jsonrpc": "2.0", "id": 1, "method": "events.track", "params": {"name": "wizard_step"}}|{"id": 1, "result": true}`},
			"POST /rpc events.track: read or write, accepted name=wizard_step",
		},
		"a method of the app's telemetry": {
			[]string{`POST /rpc 200|{"jsonrpc": "2.0", "id": 1, "method": "telemetry.view"}|{"id": 1, "result": true}`},
			"POST /rpc telemetry.view: read or write, accepted",
		},
		"a preflight":   {[]string{"OPTIONS /a 204", "POST /a 307"}, ""},
		"other origins": {[]string{"PUT https://api.example.test/a 200", "PUT http://else.test/a 200"}, "PUT api:/a: write, accepted\nPUT else.test:/a: write, accepted"},

		"GraphQL": {
			[]string{`POST /q 200|{"query": "# c\nfragment F on U {id} mutation Add($n: ID) {add(n: $n, as: \"Ada\") {...F}}", "variables": {"n": 1}}`},
			"POST /q Add: write, accepted n=1 add.as=Ada",
		},
		"a GraphQL batch": {
			[]string{`POST /q 200|[{"query": "{me}"}, {"query": "mutation {add}"}]|[{"data": {}}, {"data": {"add": {"userErrors": [{}]}}}]`},
			"POST /q me: read, accepted\nPOST /q add: write, refused",
		},
		"an error as a type":    {[]string{`POST /q 200|{"query": "mutation {a}"}|{"data": {"a": {"__typename": "SoldOutError"}}}`}, "POST /q a: write, refused"},
		"an unread answer":      {[]string{`POST /q 200|{"query": "mutation {a}"}||Gap: 1`}, "POST /q a: write, unknown"},
		"a query is no GraphQL": {[]string{`POST /a 200|{"query": "blue mug"}`}, "POST /a: write, accepted query=blue mug"},
		"an unknown hash": {
			[]string{"POST /q 200|" + hashed + `|{"errors": [{"message": "PersistedQueryNotFound"}]}`, "POST /q 200|" + hashed},
			"POST /q AddItem: write, refused, retried n=1\nPOST /q AddItem: write, accepted n=1",
		},
		"JSON-RPC": {
			[]string{`POST /rpc 200|[{"jsonrpc": "2.0", "id": 1, "method": "mail.list"}, {"jsonrpc": "2.0", "id": 2, "method": "mail.archive", "params": [7]},
				{"jsonrpc": "2.0", "id": 3, "method": "mail.flag"}]|[{"id": 3, "result": true}, {"id": 2, "error": {"code": 1}}, {"id": 1, "result": []}]`},
			"POST /rpc mail.list: read, accepted\nPOST /rpc mail.archive: write, refused 0=7\nPOST /rpc mail.flag: write, accepted",
		},
		"tRPC": {
			[]string{`POST /trpc/a.add,b.send?batch=1 207|{"0": {"json": {"n": 1}}, "1": {"n": 2}}|[{"error": {"json": {"message": "no"}}}, {"result": {"data": 1}}]`},
			"POST /trpc a.add: write, refused n=1\nPOST /trpc b.send: write, accepted n=2",
		},
		"streamed tRPC": {
			[]string{`POST /trpc/a,b?batch=1 200|{"0": 1, "1": 2}|{"0": [[0], [null, 0, 0]], "1": [[0], [null, 0, 1]]}
				[1, 0, [[{"error": {"message": "no"}}]]]
				[0, 0, [[{"result": 0}], ["result", 0, 2]]]
				[2, 0, [[{"data": "fine"}]]]|Trpc-Accept: application/jsonl`},
			"POST /trpc a: write, accepted (body)=1\nPOST /trpc b: write, refused (body)=2",
		},
		"a server action":  {[]string{`POST / 200|[{"t": "a"}]|0:{"a":"$@1"}` + "\n2:T3,a\nb1:{\"id\":1}\n" + action}, "POST /: read or write, accepted t=a"},
		"one that throws":  {[]string{`POST / 200|[]|0:{"a":"$@1"}` + "\n1:E{\"digest\":\"9\"}\n" + action}, "POST /: read or write, refused"},
		"one that objects": {[]string{`POST / 200|[]|0:{"a":"$@1"}` + "\n1:{\"errors\":{\"t\":[\"short\"]}}\n" + action}, "POST /: read or write, refused"},
		"gRPC-web": {
			[]string{"POST /s.Cart/AddItem 200|" + frame(0, addItem) + "|" + frame(0x80, "grpc-status: 9\r\n") + grpcWeb},
			"POST /s.Cart/AddItem: write, refused #1=mug #2=2",
		},
		"gRPC-web as text": {
			[]string{"POST /s.Cart/ListNewItems 200|" + text(frame(0, addItem)) + "|" + text(frame(0, "")) + text(frame(0x80, "grpc-status:0")) + grpcText},
			"POST /s.Cart/ListNewItems: read, accepted #1=mug #2=2",
		},
		"Connect": {[]string{`POST /s.v1.Cart/GetOrCreate 200|{"a": 1}|{}|Content-Type: application/json`}, "POST /s.v1.Cart/GetOrCreate: write, accepted a=1"},
		"Livewire": {
			[]string{`POST /livewire/update 200|{"components": [{"snapshot": "{}", "updates": {"t": "a"}, "calls": [{"method": "save", "params": []}]}]}` +
				`|{"components": [{"snapshot": "{\"memo\": {\"errors\": {\"t\": [\"short\"]}}}"}]}`},
			"POST /livewire/update save: write, refused t=a",
		},
		"Remix":   {[]string{`POST /a.data 200||[{"_1": 2}, "data", {"_3": 4}, "error", "Taken"]|Accept: text/x-script`}, "POST /a.data: write, refused"},
		"Inertia": {[]string{"POST /a 302", `GET /a 200||{"props": {"errors": {"t": "short"}}}|Hop: 1`}, "POST /a: write, refused\nGET /a: read, refused"},

		"sent to sign in": {[]string{"POST /a 302", "GET /login 200|||Hop: 1"}, "POST /a: write, refused\nGET /login: read, accepted"},
		"signed out":      {[]string{"POST /logout 302", "GET /login 200|||Hop: 1"}, "POST /logout: write, accepted\nGET /login: read, accepted"},
		"a refresh": {
			[]string{"POST /a 401", "POST /t 200", "POST /a 201"},
			"POST /a: write, refused, retried\nPOST /t: sign-in refresh, accepted\nPOST /a: write, accepted",
		},
		"a retry in vain": {[]string{"POST /a 401", "POST /a 401"}, "POST /a: write, refused\nPOST /a: write, refused"},
		"a guest's 401": {
			[]string{"GET /me 401", "POST /authors 500", "GET /me 401"},
			"GET /me: read, refused\nPOST /authors: write, refused\nGET /me: read, refused",
		},
		"a poll": {[]string{"POST /a 200", "~POST /a 200"}, "POST /a: write, accepted, idle\nPOST /a: write, accepted, idle"},
	} {
		var requests []browser.Request
		for i, line := range c.requests {
			requests = append(requests, request(i, line))
		}
		if got := spell(app.Read(requests)); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestErrorsInsideASuccess(t *testing.T) {
	for answer, want := range map[string]bool{
		`{"error": "no"}`: true, `{"errors": [{}]}`: true, `{"ok": false}`: true, `{"status": "error"}`: true, `{"code": 409}`: true,
		`{"errcode": 40001}`: true, `{"data": {"success": false}}`: true, `{"results": [{"ok": true}, {"ok": false}]}`: true,
		`{"updated": 0}`: true, `{"saved": false}`: true, `{"failed": [3]}`: true, `{"type": "failure"}`: true, `ERROR: locked`: true, `-1`: true, `{"__typename": "Denied"}`: true,
		`{"error": null}`: false, `{"errors": []}`: false, `{"errors": {"name": null}}`: false, `{"code": 0}`: false, `{"status": 0}`: false,
		`{"id": 1, "status": "failed"}`: false, `{"id": 1, "accepted": false}`: false, `{"failed": 0}`: false, `{"error": "$undefined"}`: false,
		`{"id": 1, "failed": [{"id": 4, "reason": "locked"}]}`: true, `{"id": 1, "failed": []}`: false,
		`{"note": "error"}`: false, `Errors are rare`: false,
	} {
		c := app.Read([]browser.Request{request(0, "POST /a 200||"+answer+"|Accept: text/plain")})[0]
		if c.Failed() != want {
			t.Errorf("%s: %s", answer, c)
		}
	}
}

func TestErrorsInsideAStreamOfEvents(t *testing.T) {
	for body, want := range map[string]string{
		"data: {\"delta\": \"error\"}\n\ndata: [DONE]\n\n":                 "",
		"event: token\ndata: Error bars\n\nevent: done\ndata: {}\n\n":      "",
		"data: {\"delta\": \"a\"}\n\ndata: {\"type\": \"error\"}\n\n":      "type: error",
		"event: error\r\ndata: {\"message\": \"no quota\"}\r\n\r\n":        "no quota",
		": ping\n\nevent: run.failed\ndata: out of memory\n\ndata: {}\n\n": "out of memory",
	} {
		r := request(0, "POST /chat 200|||")
		r.ResponseType, r.ResponseBody = "text/event-stream", body
		if c := app.Read([]browser.Request{r})[0]; c.Complaint != want || c.Failed() != (want != "") {
			t.Errorf("%q: %s", body, c)
		}
	}
}

func TestWhatOnlyLooksLikeNoWriteStillFails(t *testing.T) {
	autosave := request(0, "PUT /doc 200|||")
	autosave.Background = true
	for _, line := range []string{`PUT /sources/7 500|{"writeKey":"k"}||`, "POST /tokens/5/renew 500|||", "PUT /doc 500|||"} {
		if c := app.Read([]browser.Request{autosave, request(1, line)})[1]; !c.ServerError() {
			t.Errorf("%s is excused: %s", c, c.Why)
		}
	}
}

func TestAWriteIsNotAcceptedWhileItsDataArrives(t *testing.T) {
	for kind, want := range map[string]traffic.Outcome{"application/json": traffic.Unknown, "text/event-stream": traffic.Unknown, "text/html": traffic.Accepted} {
		r := request(0, "POST /a 200|||")
		r.ResponseType, r.ResponseGap = kind, browser.GapUnfinished
		if c := app.Read([]browser.Request{r})[0]; c.Outcome != want {
			t.Errorf("%s is %s", kind, c.Outcome)
		}
	}
}

func TestAServerErrorIsTheAppsAnswerToAWrite(t *testing.T) {
	for line, want := range map[string]bool{
		"POST /a 500": true, "POST /a 422": false, "GET /a 500": false, "~POST /a 500": false, "POST http://else.test/a 500": false,
		`POST /q 500|{"query": "{me}"}`: false,
	} {
		if got := app.Read([]browser.Request{request(0, line)})[0].ServerError(); got != want {
			t.Errorf("%s: %v", line, got)
		}
	}
}

func TestSocketMessages(t *testing.T) {
	for name, c := range map[string]struct{ sent, received, want string }{
		"plain JSON":    {`{"type": "say", "key": "k"}`, `{"type": "ack", "key": "k"}`, "say: read or write, accepted type=say key=k"},
		"a plain error": {`{"type": "say"}`, `{"type": "error", "message": "muted"}`, "say: read or write, refused type=say"},
		"another's":     {`{"type": "say", "ref": 1}`, `{"ref": 2, "ok": false}`, "say: read or write, accepted type=say ref=1"},
		"socket.io":     {`42/chat,7["say", {"t": "hi"}]`, `43/chat,7[{"ok": false}]`, "say: read or write, refused t=hi"},
		"Phoenix":       {`["1", "5", "lv:x", "event", {"event": "save", "value": "a%5Bb%5D=c"}]`, `["1", "5", "lv:x", "phx_reply", {"status": "error"}]`, "save: read or write, refused event=save a[b]=c"},
		"Action Cable":  {`{"command": "message", "data": "{\"action\": \"speak\"}"}`, `{"type": "ping"}`, "speak: read or write, accepted command=message action=speak"},
		"SignalR":       {`{"target": "Say", "invocationId": "1"}` + "\x1e", `{"invocationId": "1", "error": "no"}` + "\x1e", "Say: read or write, refused target=Say invocationId=1"},
		"Firebase":      {`{"t": "d", "d": {"r": 2, "a": "p", "b": {"p": "/n"}}}`, `{"t": "d", "d": {"r": 2, "b": {"s": "permission_denied"}}}`, "p: read or write, refused p=/n"},
		"STOMP":         {"SEND\ndestination:/say\n\nhi\x00", "ERROR\nmessage:no\n\n\x00", "/say: read or write, refused (body)=hi"},
		"GraphQL":       {`{"id": "1", "type": "subscribe", "payload": {"query": "mutation A {a}"}}`, `{"id": "1", "type": "next", "payload": {"errors": [1]}}`, "A: write, refused"},
		"JSON-RPC":      {`{"jsonrpc": "2.0", "id": 1, "method": "getAll"}`, `{"id": 1, "result": []}`, "getAll: read, accepted"},
	} {
		const url = "ws://app:3000/live"
		frames := []browser.SocketFrame{{URL: url, Sent: true, Data: c.sent}, {URL: url, Data: c.received}}
		if got := spell(traffic.NewReader(app).Read(browser.Events{SocketFrames: frames})); got != "SEND /live "+c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestSocketIOIsTheSameOverHTTP(t *testing.T) {
	calls := app.Read([]browser.Request{request(0, "POST /socket.io/?EIO=4&transport=polling 200|3\x1e42[\"say\",\"hi\"]|ok")})
	if got := spell(calls[2:]); calls[0].Writes() || got != "SEND /socket.io say: read or write, accepted (body)=hi" {
		t.Errorf("got\n%s", spell(calls))
	}
}

func TestDataWithinAPage(t *testing.T) {
	r := request(0, `GET / 200||<div data-page='{"a": 1}'></div><script type="application/json">{"b": 2}</script>
		<script>const rows = [{"c": 3}], more = [{id: 4, name: 'x'}]; if (a) { b() }</script>
		<script>self.__next_f.push([1,"5:{\"d\""])</script><script>self.__next_f.push([1,":5}\n"])</script>|Accept: text/html`)
	var got []string
	for _, tree := range app.Unopened(r).Loaded() {
		got = append(got, leaves(tree)...)
	}
	if want := "a=1 b=2 c=3 id=4 name=x d=5"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

func TestAReaderSeesARequestGetItsAnswer(t *testing.T) {
	reader := traffic.NewReader(app)
	for _, c := range []struct {
		line string
		want traffic.Outcome
	}{{"POST /a 0", traffic.Unknown}, {"POST /a 200", traffic.Accepted}, {`POST /a 200||{"ok": false}`, traffic.Refused}} {
		if got := reader.Read(browser.Events{Requests: []browser.Request{request(0, c.line)}})[0].Outcome; got != c.want {
			t.Errorf("%s: %s", c.line, got)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add("/q", `{"query": "mutation A { b(c: \"Ada\") }"}`, `{"errors": []}`, "application/json")
	f.Add("/trpc/a,b?batch=1", `{"0": 1}`, "{\"0\": [[0], [null, 0, 0]]}\n[0, 0, [[0], [null, 0, 0]]]", "application/jsonl")
	f.Add("/s.Cart/Add", frame(0, addItem), frame(0x80, "grpc-status: 9"), "application/grpc-web")
	f.Add("/", `42["a"]`, `[{"_1": 0}, "a"]`, "text/x-script")
	f.Add("/", "[]", "1:Tff,a", "text/x-component")
	f.Add("/", "", `<script>a = [[{"b": 1}]</script>`, "text/html")
	f.Fuzz(func(t *testing.T, path, body, answer, kind string) {
		r := browser.Request{
			Method: "POST", URL: "http://app:3000" + path, Status: 200, RequestBody: body, ResponseBody: answer,
			RequestType: kind, ResponseType: kind, RequestHeaders: http.Header{"Trpc-Accept": {kind}},
		}
		if kind == "text/x-component" {
			r.RequestHeaders.Set("Next-Action", "1")
		}
		frames := []browser.SocketFrame{{URL: r.URL, Sent: true, Data: body}, {URL: r.URL, Data: answer, Binary: true}}
		calls := traffic.NewReader(app).Read(browser.Events{Requests: []browser.Request{r}, SocketFrames: frames})
		if len(calls) == 0 {
			t.Fatal("the request was lost")
		}
		for _, c := range calls {
			if c.Loaded(); c.Kind == "" || c.Why == "" || c.Outcome == "" || c.Sent() == nil {
				t.Errorf("%+v is not classed", c)
			}
		}
	})
}
