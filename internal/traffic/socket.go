package traffic

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/browser"
)

// maxReplyDistance is how many frames after a message its reply is looked for, so that a busy socket costs no more than its length.
const maxReplyDistance = 200

// A Message is what a frame says, whichever library sent it.
type Message struct {
	// Name is its event or method, and Body the rest.
	Name string
	Body gjson.Result
	// ref ties a reply to what it answers.
	ref       string
	complaint string
}

var (
	// socketIO is an event (42) or the reply to one (43), with a namespace and a number that ties the two.
	socketIO = regexp.MustCompile(`(?s)^4([23])(?:/[^,]*,)?(\d*)(\[.*)$`)
	stomp    = regexp.MustCompile(`(?s)^([A-Z]+)\r?\n(.*?)\r?\n\r?\n(.*?)\x00?\s*$`)
	// stompDestination is the header that says where a message goes.
	stompDestination = regexp.MustCompile(`(?m)^destination:(\S*)`)
	// nameKeys hold a message's name in plain JSON, and refKeys the number that its reply repeats.
	nameKeys = []string{"target", "method", "action", "event", "type", "op", "cmd", "command", "kind", "msg", "t"}
	refKeys  = []string{"ref", "requestId", "request_id", "reqId", "invocationId", "replyTo", "ack", "seq", "nonce", "key", "clientId", "id"}
	nameLike = regexp.MustCompile(`^[A-Za-z/$][\w./:$ -]{0,60}$`)
)

// isPolledSocket reports whether a request is socket.io's stand-in for a websocket.
func isPolledSocket(r browser.Request) bool {
	return strings.Contains(r.URL, "transport=polling") && strings.Contains(r.URL, "EIO=")
}

// Frames returns a log's socket frames, with those that socket.io sent over HTTP before it had a websocket.
func Frames(events browser.Events) []browser.SocketFrame {
	frames := slices.Clone(events.SocketFrames)
	for _, r := range events.Requests {
		if !isPolledSocket(r) {
			continue
		}
		frame := browser.SocketFrame{URL: r.URL, Data: r.ResponseBody, Time: r.Started.Add(r.Duration)}
		if r.Method == http.MethodPost {
			frame = browser.SocketFrame{URL: r.URL, Data: r.RequestBody, Time: r.Started, Sent: true, Background: r.Background, Deferred: r.Deferred}
		}
		frames = append(frames, frame)
	}
	slices.SortStableFunc(frames, func(a, b browser.SocketFrame) int { return a.Time.Compare(b.Time) })
	return frames
}

// Messages returns what a frame says. SignalR, socket.io and SockJS put several messages into one.
func Messages(frame browser.SocketFrame) (messages []Message) {
	if frame.Binary && !printable([]byte(frame.Data)) {
		if fields, ok := protoFields([]byte(frame.Data), 0); ok {
			return []Message{{Body: toJSON(fields)}}
		}
		return []Message{{Body: textJSON(frame.Data)}}
	}
	parts := strings.FieldsFunc(frame.Data, func(r rune) bool { return r == '\x1e' })
	if wrapped := parseJSON(strings.TrimPrefix(frame.Data, "a")); wrapped.IsArray() && strings.HasPrefix(wrapped.Get("0").Str, "{") {
		parts = nil
		for _, part := range wrapped.Array() {
			parts = append(parts, part.Str)
		}
	}
	for _, part := range parts {
		messages = append(messages, readMessage(part))
	}
	return messages
}

func readMessage(text string) Message {
	if packet := socketIO.FindStringSubmatch(text); packet != nil {
		return readEvent(parseJSON(packet[3]), packet[2], packet[1] == "2")
	}
	if frame := stomp.FindStringSubmatch(text); frame != nil {
		m := Message{Name: frame[1], Body: jsonOrText(frame[3])}
		if destination := stompDestination.FindStringSubmatch(frame[2]); destination != nil {
			m.Name = destination[1]
		}
		if frame[1] == "ERROR" {
			m.complaint = cmp.Or(frame[3], frame[2])
		}
		return m
	}
	value := jsonOrText(text)
	items := value.Array()
	switch {
	case value.IsObject():
		return readObject(value)
	case value.IsArray() && len(items) == 5 && items[2].Type == gjson.String && items[3].Type == gjson.String:
		// Phoenix: the channel's and the message's numbers, the topic, the event and its payload.
		payload := items[4]
		return Message{Name: cmp.Or(payload.Get("event").Str, items[3].Str), Body: payload, ref: items[1].String(), complaint: complaintIn(payload)}
	case value.IsArray():
		return readEvent(value, "", nameLike.MatchString(value.Get("0").Str))
	}
	return Message{Body: value, complaint: complaintIn(value)}
}

// readEvent reads a list of arguments, of which the first may be the event's name.
func readEvent(arguments gjson.Result, ref string, named bool) Message {
	m, items := Message{ref: ref}, arguments.Array()
	if named && len(items) > 0 {
		m.Name, items = items[0].String(), items[1:]
	}
	rest := []any{}
	for _, item := range items {
		rest = append(rest, raw(item))
	}
	m.Body = toJSON(rest)
	if len(items) == 1 {
		m.Body = items[0]
	}
	m.complaint = complaintIn(m.Body)
	if failureWord.MatchString(m.Name) {
		m.complaint = cmp.Or(messageOf(m.Body), m.Name)
	}
	return m
}

func readObject(object gjson.Result) Message {
	if request := object.Get("d"); object.Get("t").Str == "d" && request.Get("r").Exists() { // Firebase's database
		m := Message{Name: request.Get("a").Str, Body: request.Get("b"), ref: request.Get("r").String()}
		if status := request.Get("b.s").Str; status != "" && status != "ok" {
			m.complaint = status
		}
		return m
	}
	if data := parseJSON(object.Get("data").Str); object.Get("command").Str == "message" && data.IsObject() { // Action Cable
		return Message{Name: data.Get("action").Str, Body: object}
	}
	m := Message{Body: object, complaint: complaintIn(object)}
	for _, key := range nameKeys {
		if name := object.Get(key).Str; m.Name == "" && nameLike.MatchString(name) {
			m.Name = name
		}
	}
	for _, key := range refKeys {
		m.ref = cmp.Or(m.ref, object.Get(key).String())
	}
	if failureWord.MatchString(m.Name) {
		m.complaint = cmp.Or(m.complaint, m.Name)
	}
	return m
}

// A framed is a message with the frame that it was in.
type framed struct {
	Message
	frame browser.SocketFrame
	path  string
}

// messages returns a call for each message that the page sent.
func (a App) messages(frames []browser.SocketFrame) (calls []Call) {
	var all []framed
	for _, frame := range frames {
		for _, m := range Messages(frame) {
			all = append(all, framed{m, frame, pathOf(frame.URL)})
		}
	}
	for i, m := range all {
		if !m.frame.Sent {
			continue
		}
		c, later := a.sent(m), all[i+1:min(len(all), i+maxReplyDistance)]
		c.Replied = slices.ContainsFunc(later, func(other framed) bool { return !other.frame.Sent && other.frame.Socket == m.frame.Socket })
		if reply, ok := replyTo(m, later); ok {
			c.Answer, c.Complaint = reply.Body, reply.complaint
		}
		if c.Complaint != "" {
			c.Outcome = Refused
		}
		calls = append(calls, c)
	}
	return calls
}

func (a App) sent(m framed) Call {
	frame := m.frame
	c := Call{
		Request: browser.Request{
			Method: MethodSend, URL: frame.URL, Started: frame.Time, Source: frame.Source,
			Background: frame.Background, Deferred: frame.Deferred, RequestGap: frame.Gap,
		},
		Path: m.path, Operation: m.Name, Body: m.Body, Outcome: Accepted, parsed: &parsed{},
	}
	c.Origin, c.Ours = a.Place(frame.URL)
	c.class(Unclear, "it is a socket's message, and those read and write alike")
	switch params := m.Body.Get("params"); {
	case m.Body.Get("payload.query").Exists():
		c.readGraphQL(m.Body.Get("payload"))
	case params.Get("path").Exists() && m.Name == "mutation":
		c.Protocol, c.Operation, c.Body = TRPC, params.Get("path").Str, withoutSuperJSON(params.Get("input"))
		c.class(Write, "it is a tRPC mutation")
	case isJSONRPC(m.Body):
		c.readJSONRPC(m.Body)
	case IsCommand(m.Name) && destroys.MatchString(strings.Join(NameWords(m.Name), " ")):
		c.class(Write, "it is a socket's message whose name is that of a removal")
	}
	return c
}

// replyTo finds the frame that repeats a message's number or, failing that, an error that follows it before the page speaks again.
func replyTo(m framed, later []framed) (reply framed, found bool) {
	spoke := false
	for _, other := range later {
		switch {
		case other.path != m.path:
		case other.frame.Sent:
			spoke = spoke || !other.frame.Background && isContainer(other.Body)
		case m.ref != "" && other.ref == m.ref && (!found || other.complaint != ""):
			reply, found = other, true
			if other.complaint != "" || spoke {
				return reply, true
			}
		case !spoke && other.complaint != "" && (other.ref == "" || m.ref == "" || strings.Contains(m.Body.Raw, other.ref)):
			return other, true
		}
	}
	return reply, found
}

// stored returns the call for a write to local storage or IndexedDB.
func (a App) stored(w browser.StorageWrite) Call {
	c := Call{
		Request: browser.Request{Method: MethodStore, Started: w.Time, Source: w.Source, Background: w.Background, Deferred: w.Deferred, RequestGap: w.Gap},
		Path:    string(w.Area) + "/" + w.Key, Outcome: Accepted, parsed: &parsed{},
	}
	c.Origin, c.Ours = a.Place(cmp.Or(w.Source.Origin, a.Start))
	c.class(Unclear, "it is kept in the browser, as caches and drafts are too")
	if w.Area == browser.IndexedDB {
		c.Path = strings.Join([]string{string(w.Area), w.Database, w.Store, w.Key}, "/")
	}
	if w.Removed {
		c.Method = MethodRemove
	} else {
		c.Body = storedValue(w.Value)
	}
	if w.Old != "" {
		c.Answer = storedValue(w.Old)
	}
	return c
}

func storedValue(text string) gjson.Result {
	if value := parseJSON(text); value.Exists() {
		return value
	}
	return textJSON(text)
}
