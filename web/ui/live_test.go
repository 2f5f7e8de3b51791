package ui_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
)

var blue, green, white = [3]uint8{0, 0, 255}, [3]uint8{0, 255, 0}, [3]uint8{255, 255, 255}

// onScreen is where a point of the app's page is in the dashboard.
func (v *viewer) onScreen(at actions.Point) actions.Point {
	v.t.Helper()
	box := v.one(screen).Box
	return actions.Point{X: box.Min.X + at.X*box.Dx()/800, Y: box.Min.Y + at.Y*box.Dy()/500}
}

func TestStepsArriveDuringARun(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	task := s.start("Launch it")
	v := openOnLaptop(t, s.server.Link(task.ID()))
	v.await(status, "Running")
	v.awaitFragment("/sessions/" + task.ID()) // and not the token

	s.replies <- fakemodel.Think("There is one button.").And(fakemodel.Act(pressButton))
	v.see("There is one button.", "Click Launch", "1.1K tokens")
	v.awaitColour(screen, blue)
	s.paint <- "#0f0"
	v.awaitColour(screen, green)

	v.click(browser.Query{Role: "link", Text: "Click Launch"})
	v.await(details, "button “Launch”")
	v.awaitColour(screen, blue)
	if mark, want := v.one(css(".mark .dot")).Box, v.onScreen(appButton); !image.Pt(want.X, want.Y).In(mark) {
		t.Errorf("the click is marked at %v, want it around %v", mark, want)
	}

	s.replies <- fakemodel.Say("It is launched.")
	v.see("It is launched.")
	v.await(status, "Completed")
	v.await(selected, "Click Launch")
	v.count(button("Take over"), 0)
}

func TestReconnectsUnderAPathPrefix(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	proxy := startProxy(t, s.server)
	v := openOnLaptop(t, proxy.link(s.server.Link(s.start("Count").ID())))
	step := func(word string) {
		s.replies <- fakemodel.Act(fakemodel.Click(appName.X, appName.Y), fakemodel.Type(word))
		s.received.await(t, word+";")
	}
	step("one")
	v.see("Type one")
	proxy.setDown(true)
	v.see("Reconnecting")
	step("two")
	proxy.setDown(false)
	v.see("Type two")
	step("three")
	v.see("Type three")

	var typed []string
	for _, element := range v.count(css(".line .literal"), 3) {
		typed = append(typed, element.Text)
	}
	if got := strings.Join(typed, " "); got != "one two three" {
		t.Errorf("the timeline has %q", got)
	}
	v.count(browser.Query{Text: "Reconnecting"}, 0)
	s.paint <- "#0f0"
	v.awaitColour(screen, green)
}

func TestApproveAndDeny(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	v := s.watch("Launch it")
	s.replies <- fakemodel.Act(pressButton).Flagged("This may cost money.")
	v.await(css(".approval"), "This may cost money.")
	v.await(status, "Needs approval")
	if got := s.received.String(); got != "" {
		t.Fatalf("before the approval the page got %q", got)
	}
	v.click(button("Approve"))
	s.received.await(t, "click button;")

	s.replies <- fakemodel.Act(fakemodel.Click(appPad.X, appPad.Y)).Flagged("This cannot be undone.")
	v.await(css(".approval"), "This cannot be undone.")
	v.fill("Reason", "not today")
	v.click(button("Deny"))
	v.await(status, "Denied")
	v.click(browser.Query{CSS: ".line", Text: "Denied This cannot be undone."})
	v.await(details, "not today")
	if got := s.received.String(); got != "click button;" {
		t.Errorf("the page got %q", got)
	}
}

func TestPauseStepMessageAndStop(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	v := s.watch("Launch it")
	v.click(button("Pause"))
	v.await(status, "Paused")
	s.replies <- fakemodel.Comment("Two clicks.").And(fakemodel.Act(pressButton, fakemodel.Click(appPad.X, appPad.Y)))
	v.see("Two clicks.")
	v.click(button("Step"))
	s.received.await(t, "click button;")
	v.await(status, "Paused")
	v.fill("Message to the model", "Look, be careful\n")
	v.see("Message Look, be careful")
	if got := s.received.String(); got != "click button;" {
		t.Fatalf("after one step the page got %q", got)
	}
	v.click(button("Resume"))
	s.received.await(t, "click pad;")
	s.told.await(t, "Look, be careful")
	v.click(button("Stop"))
	v.await(status, "Cancelled")
}

func TestTakeOver(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	task := s.start("Sign in")
	v := openOnLaptop(t, s.server.Link(task.ID()))
	v.fill("Message to the model", " pasted")
	v.press("Control", "a")
	v.press("Control", "x")
	v.click(button("Take over"))
	v.see("You have the mouse and keys")
	s.replies <- fakemodel.Act(pressButton) // planned on a screen that is about to change

	name, password, pad := v.onScreen(appName), v.onScreen(appPassword), v.onScreen(appPad)
	for _, step := range []struct {
		do   []actions.Action
		want string
	}{
		{[]actions.Action{fakemodel.Click(name.X, name.Y), fakemodel.Type("Zoë 猫x"), fakemodel.Press("Backspace"), fakemodel.Press("Control", "v")}, "name=Zoë 猫 pasted;"},
		{[]actions.Action{fakemodel.Click(password.X, password.Y), fakemodel.Type("hunter2!"), fakemodel.Press("Enter")}, "password=hunter2!; Enter;"},
		{[]actions.Action{{Kind: actions.DoubleClick, At: &pad}}, "click pad; click pad; dblclick pad;"},
		{[]actions.Action{{Kind: actions.Click, Button: actions.Right, At: &pad}}, "contextmenu pad;"},
		{[]actions.Action{{Kind: actions.Scroll, At: &pad, ScrollY: 200}}, "wheel down;"},
		{[]actions.Action{{Kind: actions.Drag, Path: []actions.Point{pad, name}}}, "drag pad to name;"},
	} {
		v.do(step.do...)
		s.received.await(t, step.want)
	}
	v.see("Type Zoë 猫x", "Type a password (not recorded)")

	v.press("F8")
	s.told.await(t, "took over")
	s.replies <- fakemodel.Say("Signed in.")
	v.await(status, "Completed")
	if got := s.received.String(); strings.Contains(got, "click button") {
		t.Errorf("the model's stale click reached the page:\n%s", got)
	}
	result, err := task.Wait()
	st.Check(t, err)
	events, err := os.ReadFile(filepath.Join(result.Trace, trace.EventsFile))
	st.Check(t, err)
	for text, want := range map[string]bool{`"by":"person"`: true, "hunter2": false, `"text":"h"`: false} {
		if strings.Contains(string(events), text) != want {
			t.Errorf("the trace holds %s: %v", text, !want)
		}
	}
}

func TestHome(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	v := openOnLaptop(t, s.server.URL()+"/")
	v.fill("Token", "wrong\n")
	v.see("The token was refused")
	v.fill("Token", s.server.Token()+"\n")
	v.see("No sessions yet", fmt.Sprintf("curl %s/v1/sessions", s.server.URL()))

	v.fill("Task", "Launch it")
	v.fill("Start URL", "ftp://somewhere\n")
	v.await(css("[role=alert]"), "ftp")
	v.fill("Start URL", s.appURL+"\n")
	v.await(status, "Running")
	v.click(css(".brand"))
	v.await(css(".tile"), "Launch it")
	s.paint <- "#0f0"
	v.awaitColour(css(".tile .thumbnail"), green)

	s.replies <- fakemodel.Say("It is launched.")
	v.await(css(".tile"), "Completed")
	v.click(css(".tile"))
	v.click(button("End session"))
	v.see("Session ended")
	v.click(css(".brand"))
	v.await(css(".history tbody tr"), "Launch it")
	v.count(css(".tile"), 0)
}
