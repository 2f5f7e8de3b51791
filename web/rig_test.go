package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
	"go.uber.org/goleak"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/web"
)

func TestMain(m *testing.M) { browsertest.Main(m, func() error { return goleak.Find() }) }

const token = "token-0123456789abcdef"

type object = map[string]any

// A rig is a server with the test app beside it. It checks every JSON answer against /openapi.json.
type rig struct {
	t       testing.TB
	url     string
	app     *st.App
	manager *session.Manager
	spec    gjson.Result
}

func newRig(t testing.TB, script fakemodel.Script, adjust ...func(*web.Config)) *rig {
	r := &rig{t: t, app: st.NewApp(t)}
	r.manager = st.Manager(t, st.Config(t, r.app, script))
	config := web.Config{Store: r.manager.Config().Store, Sessions: r.manager, Token: token, Version: "test"}
	for _, change := range adjust {
		change(&config)
	}
	handler := web.New(config)
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		ended, end := context.WithCancel(context.Background())
		end()
		handler.Close(ended)
		server.Close()
	})
	r.url = server.URL
	r.manager.Serve(server.Listener.Addr().String())
	r.spec = r.send("GET", "/openapi.json", nil).Result
	return r
}

type answer struct {
	gjson.Result
	status int
	header http.Header
	body   []byte
}

// send makes a request with the token. A string body is sent as it is; headers are names and values in turn.
func (r *rig) send(method, path string, body any, headers ...string) answer {
	data, raw := body.(string)
	if !raw && body != nil {
		data = string(st.Must(json.Marshal(body)))
	}
	request := st.Must(http.NewRequest(method, r.url+path, strings.NewReader(data)))
	request.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	st.Check(r.t, err)
	defer response.Body.Close()
	content := st.Must(io.ReadAll(response.Body))
	return answer{gjson.ParseBytes(content), response.StatusCode, response.Header, content}
}

func (r *rig) expect(status int, method, path string, body any, headers ...string) answer {
	r.t.Helper()
	got := r.send(method, path, body, headers...)
	if got.status != status {
		r.t.Fatalf("%s %s: %d, not %d: %.300s", method, path, got.status, status, got.body)
	}
	r.conform(method, path, got)
	return got
}

// resolved spares the tests, which run in turn, from compiling a schema twice.
var resolved = map[string]*jsonschema.Resolved{}

func (r *rig) conform(method, path string, got answer) {
	r.t.Helper()
	media := got.header.Get("Content-Type")
	if !strings.HasSuffix(media, "json") {
		return
	}
	schema := `{"$ref": "#/components/schemas/Problem"}`
	if got.status < 400 {
		path, _, _ = strings.Cut(path, "?")
		for pattern, operations := range r.spec.Get("paths").Map() {
			if regexp.MustCompile(regexp.MustCompile(`\{\w+\}`).ReplaceAllString(pattern, "[^/]+") + "$").MatchString(path) {
				schema = operations.Get(strings.ToLower(method) + ".responses." + strconv.Itoa(got.status) + ".content.application/json.schema").Raw
			}
		}
	}
	if resolved[schema] == nil {
		whole := `{"allOf": [` + schema + `], "$defs": ` + r.spec.Get("components.schemas").Raw + `}`
		var parsed jsonschema.Schema
		st.Check(r.t, json.Unmarshal([]byte(strings.ReplaceAll(whole, "#/components/schemas/", "#/$defs/")), &parsed))
		resolved[schema] = st.Must(parsed.Resolve(nil))
	}
	if err := resolved[schema].Validate(got.Value()); err != nil || schema == "" {
		r.t.Errorf("%s %s is not as /openapi.json says: %v", method, path, err)
	}
}

// open starts a session and returns its path.
func (r *rig) open(body object) string {
	r.t.Helper()
	if body == nil {
		body = object{}
	}
	return "/v1/sessions/" + r.expect(201, "POST", "/v1/sessions", body).Get("id").Str
}

func (r *rig) act(path string, batch ...actions.Action) answer {
	r.t.Helper()
	return r.expect(200, "POST", path+"/actions", object{"actions": batch})
}

func (r *rig) session(path string) *session.Session {
	return r.manager.Get(strings.TrimPrefix(path, "/v1/sessions/"))
}

func (r *rig) awaitStatus(path, status string) (state answer) {
	r.t.Helper()
	st.Eventually(r.t, func() bool {
		state = r.send("GET", path, nil)
		return state.Get("status").Str == status
	})
	return state
}

type socket struct {
	*websocket.Conn
	t testing.TB
}

func (r *rig) dial(path string, header http.Header) (*websocket.Conn, int) {
	conn, response, _ := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(r.url, "http")+path, header)
	response.Body.Close()
	if conn != nil {
		r.t.Cleanup(func() { conn.Close() })
	}
	return conn, response.StatusCode
}

func (r *rig) watch(path, query string) socket {
	r.t.Helper()
	conn, status := r.dial(path+"/stream?"+query, http.Header{"Authorization": {"Bearer " + token}})
	if conn == nil {
		r.t.Fatalf("the stream answered %d", status)
	}
	return socket{conn, r.t}
}

func (s socket) next() ([]byte, error) {
	st.Check(s.t, s.SetReadDeadline(time.Now().Add(st.Timeout)))
	_, data, err := s.ReadMessage()
	return data, err
}

// until reads up to a text message of a type, or a frame for "frame".
func (s socket) until(kind string) gjson.Result {
	s.t.Helper()
	for {
		data, err := s.next()
		st.Check(s.t, err)
		if isFrame(data) == (kind == "frame") && (kind == "frame" || gjson.GetBytes(data, "type").Str == kind) {
			return gjson.ParseBytes(data)
		}
	}
}

func isFrame(data []byte) bool { return bytes.HasPrefix(data, []byte("\xff\xd8")) }

func (s socket) tell(message object) { st.Check(s.t, s.WriteJSON(message)) }
