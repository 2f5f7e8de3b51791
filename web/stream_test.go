package web_test

import (
	"fmt"
	"os"
	"path/filepath"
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
	other.until("control")
	other.until("control")
	r.expect(200, "POST", path+"/resume", nil) // it began paused
	other.until("task_ended")
}

func TestAHolderTakesControlBackFromTheirOldSocket(t *testing.T) {
	r := newRig(t, nil)
	path := r.open(nil)
	old, fresh := r.watch(path, "frames=off"), r.watch(path, "frames=off")
	for _, viewer := range []socket{old, fresh} {
		viewer.tell(object{"type": "take_over", "who": "ada"})
		if !viewer.until("control").Get("held").Bool() {
			t.Fatal("ada was not given control")
		}
	}
	if old.until("control").Get("held").Bool() {
		t.Error("both sockets are told that they have control")
	}
	old.Close()
	fresh.tell(object{"type": "input", "action": st.ClickAdd})
	r.app.Expect(t, "add")
	if holder := r.expect(200, "GET", path, nil).Get("holder").Str; holder != "ada" {
		t.Errorf("the holder is %q", holder)
	}
}

func TestTheStreamEndsWithTheStateOrSaysThatItCannot(t *testing.T) {
	r := newRig(t, nil)
	path := r.open(nil)
	events := filepath.Join(r.session(path).Dir(), trace.EventsFile)
	r.expect(200, "DELETE", path, nil)
	drain := func() (last []byte, err error) {
		for viewer := r.watch(path, "state=on"); ; {
			data, err := viewer.next()
			if err != nil {
				return last, err
			}
			last = data
		}
	}
	if last, err := drain(); gjson.GetBytes(last, "session.status").Str != "ended" || !websocket.IsCloseError(err, websocket.CloseNormalClosure) {
		t.Errorf("a whole trace ends with %.100s and %v", last, err)
	}
	damaged := strings.Replace(string(st.Must(os.ReadFile(events))), "\n", "\nnot an event\n", 1)
	st.Check(t, os.WriteFile(events, []byte(damaged), 0o644))
	if _, err := drain(); !websocket.IsCloseError(err, 4000) {
		t.Errorf("a damaged trace ends with %v", err)
	}
}
