package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

func TestAStepThatFailsLateIsRedAndOpens(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := begin(t, dir, "Order")
	order := trace.Request{Method: "POST", URL: "http://app.test/orders", Status: 201}
	acting := s.add(trace.StepStarted{Kind: "do", Text: "Order it", File: "a.test.yaml", Line: 2})
	s.act(pressButton, "Order", s.picture(blue))
	looking := s.add(order, trace.StepStarted{Kind: "expect", Text: "Thanks", File: "a.test.yaml", Line: 3})
	s.add(trace.StepEnded{Start: looking, Outcome: "passed"}, order, trace.StepEnded{
		Start: acting, Outcome: "failed", Error: "POST /orders was sent more often than recorded",
		Expected: "once", Seen: "twice", Nearest: "a near thing", Hint: "a hint",
	})
	id := s.end("failed")
	v := openOnLaptop(t, view(t, dir).Link(id))
	v.await(css(".line.bad[aria-current]"), "Order it")
	v.inView(".failure dd", "once", "twice", "a near thing", "a hint", "POST /orders → 201")
}

func TestHistoryShowsTheTimeOfTheWork(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "20270131-090000-abcdef")
	st.Check(t, os.Mkdir(dir, 0o755))
	var events []byte
	for i, event := range [][2]string{
		{"09:00:00", `"session_started","version":1,"id":"20270131-090000-abcdef","display":{"width":800,"height":500}`},
		{"09:00:00", `"task_started","task":"Buy a mug"`},
		{"09:00:34", `"task_ended","result":{"stop_reason":"completed"}`},
		{"09:10:34", `"session_ended","reason":"it was idle"`},
	} {
		events = fmt.Appendf(events, `{"seq":%d,"time":"2027-01-31T%sZ","type":%s}`+"\n", i+1, event[0], event[1])
	}
	st.Check(t, os.WriteFile(filepath.Join(dir, trace.EventsFile), events, 0o644))
	openOnLaptop(t, view(t, filepath.Dir(dir)).Link("")).await(css(".history tbody tr"), " 34 s ")
}

func TestAThumbnailIsWhole(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	v := openOnLaptop(t, s.server.Link(""))
	v.click(css("summary"))
	v.fill("Display", "400x800\n")
	v.await(status, "Idle")
	v.home()
	s.paint <- "#0f0"
	// A page half as wide as it is high fills the middle 5/16 of a tile.
	thumbnail := css(".tile .thumbnail")
	v.awaitColourAt(thumbnail, 0.5, 0.95, green)
	v.awaitColourAt(thumbnail, 0.62, 0.02, green)
	v.awaitColourAt(thumbnail, 0.7, 0.5, [3]uint8{240, 240, 245})
	v.picture("home")
}

func TestNothingStaysBrokenAfterAReconnect(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	proxy := startProxy(t, s.server)
	v := openOnLaptop(t, proxy.link(s.server.Link(s.start("Launch it").ID())))
	v.see("Thinking")
	v.awaitColour(css(".frames img"), [3]uint8{0, 0, 255})
	// The picture of the next action is new, and cannot be had.
	proxy.imagesDown.Store(true)
	s.paint <- "#0f0"
	v.awaitColour(screen, green)
	s.replies <- fakemodel.Act(fakemodel.Click(appPad.X, appPad.Y))
	v.count(css(".frames img"), 2)
	v.click(css(".line:has(.took):not(li:first-child > *)"))
	v.click(button("After"))
	proxy.setDown(true)
	v.await(status, "Disconnected")
	v.count(button("Pause"), 0)
	v.fill("Message to the model", "Hello\n")
	v.see("Pillion cannot be reached")
	proxy.imagesDown.Store(false)
	proxy.setDown(false)
	v.await(status, "Running")
	v.count(css(".banner"), 0)
	v.awaitColour(screen, green)
}

func TestADialogOpensOverThePageAsItWasLastSeen(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	v := s.watch("Launch it")
	v.click(button("Take over"))
	v.see("You have the mouse and keys")
	v.awaitColour(screen, blue)
	s.paint <- "#0f0"
	v.awaitColour(screen, green)
	v.use(appAsk)
	v.awaitColourAt(screen, 0.5, 0.03, white)
	v.awaitColour(screen, green)
}
