package web_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"image/jpeg"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/screenshot"
)

func TestTheCallerDrives(t *testing.T) {
	r := newRig(t, nil)
	path := r.open(object{"display": "640x480"})
	got := r.act(path, st.ClickAdd)
	png := st.Must(base64.StdEncoding.DecodeString(strings.TrimPrefix(got.Get("screenshot").Str, "data:image/png;base64,")))
	if frame := st.Must(screenshot.FromPNG(png)); frame.Width != 640 || got.Get("title").Str != "Test app" || got.Get("error").Exists() {
		t.Errorf("got %dx%d, %s", frame.Width, frame.Height, got.Get("[title,error]"))
	}
	if failure := r.act(path, actions.Action{Kind: "pinch"}, st.ClickRemove).Get("error"); failure.Get("index").Raw != "0" || !strings.Contains(failure.Raw, "pinch") {
		t.Errorf("an unknown action gave %s", failure)
	}
	r.act(r.open(nil))
	r.app.Expect(t, "add") // and no cookie in the second session

	if state := r.expect(200, "DELETE", path, nil); state.Get("status").Str != "ended" || state.Get("live").Bool() {
		t.Errorf("after DELETE: %s", state)
	}
	r.expect(200, "DELETE", path, nil)
	r.expect(409, "POST", path+"/actions", object{})
	for i, event := range r.expect(200, "GET", path+"/events?after=2", nil).Get("events").Array() {
		if event.Get("seq").Int() != int64(i+3) {
			t.Fatalf("event %d is %s", i+3, event)
		}
	}
	if page := r.expect(200, "GET", path+"/events?limit=2", nil); page.Get("events.#").Int() != 2 || !page.Get("more").Bool() {
		t.Errorf("a page of events: %s", page)
	}
}

func TestTheModelDrivesAndIsSteered(t *testing.T) {
	r := newRig(t, fakemodel.Turns(fakemodel.Act(st.ClickAdd), fakemodel.Act(st.ClickRemove).Flagged("Really?"), fakemodel.Say("Removed.")))
	path := r.open(object{"task": "Press both", "paused": true})
	r.expect(200, "POST", path+"/advance", nil)
	r.app.Expect(t, "add")
	r.expect(202, "POST", path+"/messages", object{"text": "Go on"})
	r.expect(200, "POST", path+"/resume", nil)
	approval := path + "/approvals/" + r.awaitStatus(path, "awaiting_approval").Get("approvals.0.approval").Str
	r.expect(400, "POST", approval, object{})
	r.expect(200, "POST", approval, object{"approve": true})
	if result := r.expect(200, "GET", path+"?wait=30s", nil).Get("result"); result.Get("text").Str != "Removed." || result.Get("turns").Int() != 3 {
		t.Errorf("result %s", result)
	}
	r.app.Expect(t, "add", "remove")
	r.expect(409, "POST", path+"/pause", nil)
	r.expect(200, "GET", path+"/events", nil)

	stopped := r.expect(200, "POST", r.open(object{"task": "Press both", "paused": true})+"/stop", nil)
	short := r.expect(200, "GET", r.open(object{"task": "Press both", "max_turns": 1})+"?wait=30s", nil)
	if stopped.Get("outcome").Str != "cancelled" || short.Get("outcome").Str != "max_turns" {
		t.Errorf("stopped: %s; limited: %s", stopped, short)
	}
	if metrics := r.expect(200, "GET", "/metrics", nil).body; !bytes.Contains(metrics, []byte(`pillion_tasks_total{stop_reason="completed"} 1`)) {
		t.Errorf("metrics:\n%s", metrics)
	}
}

func TestBadRequestsSayWhy(t *testing.T) {
	r := newRig(t, nil)
	path := r.open(nil)
	down := httptest.NewServer(nil)
	down.Close()
	for _, c := range []struct {
		status             int
		method, path, body string
		detail             string
	}{
		{400, "POST", "/v1/sessions", `{"url": "file:///"}`, "only http"},
		{400, "POST", "/v1/sessions", `{"url": "about:blank"}`, "http or https"},
		{400, "POST", "/v1/sessions", `{"files": "/"}`, `unknown field "files"`},
		{400, "POST", "/v1/sessions", `{"secrets": ["HOME"]}`, "not on offer"},
		{400, "POST", "/v1/sessions", `{"display": "9x9"}`, "out of range"},
		{400, "POST", "/v1/sessions", `{"task": " "}`, "empty"},
		{400, "POST", "/v1/sessions", `{"max_turns": 3}`, "only with a task"},
		{400, "POST", "/v1/sessions", `{"url": 7}`, `"url" must be a string`},
		{400, "POST", "/v1/sessions", `[]`, "JSON object"},
		{400, "POST", "/v1/sessions", `{} {}`, "more follows"},
		{400, "POST", "/v1/sessions", ``, "empty"},
		{413, "POST", "/v1/sessions", strings.Repeat(" ", 3<<20), "2 MB"},
		{502, "POST", "/v1/sessions", `{"url": "` + down.URL + `"}`, down.Listener.Addr().String()},
		{503, "POST", "/v1/sessions", `{"task": "Anything"}`, "model"},
		{400, "POST", path + "/actions", `{"actions": [{"type": "click", "x": 100, "y": 25}, {"type": "click", "x": "left"}]}`, "must be a number"},
		{400, "POST", path + "/actions", `{"actions": [{}` + strings.Repeat(",{}", 200) + `]}`, "at most 200"},
		{400, "GET", path + "?wait=soon", "", "such as 30s"},
		{400, "GET", path + "/events?after=-1", "", "whole number"},
		{400, "GET", path + "/stream", "", "websocket"},
		{400, "GET", "/v1/sessions?cursor=x", "", "cursor"},
		{400, "GET", "/v1/sessions?status=done", "", "not a status"},
		{404, "GET", "/v1/sessions/..%2F..%00", "", "no session"},
		{404, "DELETE", "/v1/sessions/nope", "", "no session"},
		{404, "POST", "/v1/sessions/nope/actions", "{", "no session"},
		{404, "POST", path + "/approvals/nope", `{"approve": true}`, "pending"},
		{404, "GET", path + "/downloads/..%2Fevents.jsonl", "", "no file"},
		{404, "GET", path + "/images/%2E", "", "no file"},
		{404, "GET", "/v2", "", "no route"},
		{405, "PUT", path, "", "GET or DELETE"},
	} {
		got := r.expect(c.status, c.method, c.path, c.body)
		if !strings.Contains(got.Get("detail").Str, c.detail) || got.header.Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s %s %.50s: %s", c.method, c.path, c.body, got.body)
		}
	}
	r.act(path, st.ClickRemove)
	r.app.Expect(t, "remove")
}

func TestAFullHouse(t *testing.T) {
	r := newRig(t, nil)
	r.manager.SetLimits(session.Limits{Sessions: 1})
	first := r.open(nil)
	if r.expect(429, "POST", "/v1/sessions", object{}).header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	r.expect(200, "DELETE", first, nil)
	r.open(nil)
	r.expect(200, "GET", "/v1/info", nil)
	r.expect(200, "GET", "/readyz", nil)
	r.manager.Drain(t.Context())
	r.expect(503, "GET", "/readyz", nil)
	r.expect(200, "GET", "/healthz", nil)
}

func TestListPagesAndFilters(t *testing.T) {
	r := newRig(t, nil)
	store := func(name string, end bool) {
		w := st.Must(trace.Create(r.manager.Config().Store.Root(), trace.SessionStarted{Name: name}, nil))
		if end {
			st.Must(w.Append(trace.SessionEnded{Outcome: "passed"}))
		}
		st.Check(t, w.Close())
	}
	for i := range 5 {
		store(fmt.Sprint("Mug ", i), i != 3)
	}
	var names []string
	for cursor := ""; ; {
		page := r.expect(200, "GET", "/v1/sessions?limit=2&cursor="+cursor, nil)
		for _, name := range page.Get("sessions.#.name").Array() {
			names = append(names, name.Str)
		}
		if cursor = page.Get("next_cursor").Str; cursor == "" {
			break
		}
		store("Later", true)
	}
	if !slices.Equal(names, []string{"Mug 4", "Mug 3", "Mug 2", "Mug 1", "Mug 0"}) {
		t.Errorf("the pages hold %q", names)
	}
	for query, want := range map[string]int64{"q=MUG": 5, "q=mug&outcome=passed": 4, "status=interrupted,idle": 1, "live=true": 0} {
		if got := r.expect(200, "GET", "/v1/sessions?"+query, nil).Get("total").Int(); got != want {
			t.Errorf("%s matches %d", query, got)
		}
	}
}

func TestFilesOfATrace(t *testing.T) {
	r := newRig(t, nil)
	path := r.open(nil)
	r.act(path, st.ClickExport)
	st.Eventually(t, func() bool {
		return r.expect(200, "GET", path+"/downloads", nil).Get("downloads.0.name").Str == "report.html"
	})
	file := r.expect(200, "GET", path+"/downloads/report.html", nil)
	if string(file.body) != "<h1>Report</h1>" || file.header.Get("Content-Type") != "application/octet-stream" || !strings.HasPrefix(file.header.Get("Content-Disposition"), "attachment") {
		t.Errorf("the download is %q with %v", file.body, file.header)
	}

	state := r.expect(200, "DELETE", path, nil)
	key, stranger := "?key="+state.Get("image_key").Str, []string{"Authorization", ""}
	image := "/images/" + state.Get("image").Str + key
	if thumbnail := st.Must(jpeg.DecodeConfig(bytes.NewReader(r.expect(200, "GET", path+image+"&width=80", nil, stranger...).body))); thumbnail.Width != 80 {
		t.Errorf("the thumbnail is %d wide", thumbnail.Width)
	}
	r.expect(401, "GET", r.open(nil)+image, nil, stranger...)
	r.expect(401, "GET", path+"/trace.zip"+key, nil, stranger...)

	archive := r.expect(200, "GET", path+"/trace.zip", nil).body
	st.Must(st.Must(zip.NewReader(bytes.NewReader(archive), int64(len(archive)))).Open(state.Get("id").Str + "/downloads/report.html"))
}

func TestStepsGetTheirVerdicts(t *testing.T) {
	r := newRig(t, nil)
	got := r.expect(200, "POST", r.open(nil)+"/steps", `{"steps": [{"click": "Add"}, {"expect": "Gone", "timeout": "1ms"}]}`)
	if got.Get("steps.#.status").Raw != `["passed","failed"]` {
		t.Errorf("got %s", got)
	}
}

func TestASavedSignInMayHaveFieldsThatPillionLacks(t *testing.T) {
	r := newRig(t, nil)
	r.open(object{"storage_state": object{"cookies": []object{{"name": "a", "value": "1", "domain": "127.0.0.1", "priority": "High"}}}})
	r.app.Expect(t, "cookie")
}
