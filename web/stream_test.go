package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

// readToEnd checks that the events after seq come in order and that the stream then closes, and returns the last number.
func readToEnd(t *testing.T, s socket, seq int64) int64 {
	t.Helper()
	for {
		data, err := s.next()
		if websocket.IsCloseError(err, websocket.CloseNormalClosure) {
			return seq
		}
		st.Check(t, err)
		if seq++; gjson.GetBytes(data, "seq").Int() != seq {
			t.Fatalf("event %d is %.100s", seq, data)
		}
	}
}

func TestNoViewerMissesAnEventOrHoldsUpTheRun(t *testing.T) {
	r := newRig(t, nil)
	path := r.open(nil)
	stalled, dropping := r.watch(path, "frames=off"), r.watch(path, "frames=off")
	r.act(path, st.ClickAdd)
	seen := dropping.until("action_ended").Get("seq").Int()
	dropping.Close()
	for range 30 { // more than the sockets' buffers hold
		r.session(path).Record(trace.Note{Text: strings.Repeat("x", 200<<10)})
	}
	r.act(path, st.ClickRemove)
	back := r.watch(path, fmt.Sprint("frames=off&after=", seen))
	last := r.expect(200, "DELETE", path, nil).Get("seq").Int()
	for name, got := range map[string]int64{
		"stalled": readToEnd(t, stalled, 0), "reconnected": readToEnd(t, back, seen), "late": readToEnd(t, r.watch(path, ""), 0),
	} {
		if got != last {
			t.Errorf("the %s viewer got to %d of %d", name, got, last)
		}
	}
}

func TestFramesComeOnRequest(t *testing.T) {
	r := newRig(t, nil)
	viewer := r.watch(r.open(object{"url": r.app.URL + "/?animate"}), "events=off&frames=off")
	viewer.tell(object{"type": "frames", "frames": "huge"})
	if first := st.Must(viewer.next()); gjson.GetBytes(first, "type").Str != "error" {
		t.Fatalf("with everything off came %.60q", first)
	}
	viewer.tell(object{"type": "frames", "frames": "full"})
	for range 5 {
		viewer.until("frame")
	}
}

func TestTakingOver(t *testing.T) {
	r := newRig(t, fakemodel.Turns())
	path := r.open(object{"task": "Nothing", "paused": true})
	person, other := r.watch(path, "frames=off"), r.watch(path, "frames=off")
	click := object{"type": "input", "action": st.ClickAdd}
	person.tell(object{"type": "take_over"})
	person.until("control")
	for _, refused := range []object{click, {"type": "take_over"}} {
		other.tell(refused)
		other.until("error")
	}
	r.expect(409, "POST", path+"/resume", nil)
	person.tell(click)
	r.app.Expect(t, "add")
	st.Await(t, r.session(path).Dir(), func(a trace.ActionStarted) bool { return a.By == trace.ByPerson && a.Target.Name == "Add" })

	person.Close()
	st.Eventually(t, func() bool { return !r.send("GET", path, nil).Get("taken_over").Bool() })
	if state := r.expect(200, "GET", path, nil); state.Get("status").Str != "paused" {
		t.Fatalf("after the person's line dropped: %s", state)
	}
	other.tell(object{"type": "take_over"})
	other.tell(object{"type": "hand_back"})
	other.until("task_ended")
}
