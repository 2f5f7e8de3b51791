package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

// A folder holds test files.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T, files map[string]string) folder {
	f := folder{t, t.TempDir()}
	for name, text := range files {
		f.write(name, text)
	}
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) write(name, text string) {
	st.Check(f.t, os.WriteFile(f.path(name), []byte(text), 0o644))
}

func (f folder) read(name string) string {
	data, _ := os.ReadFile(f.path(name)) // one that is not there yet reads as empty
	return string(data)
}

// runSuite starts the real runner, and returns the dashboard's link and a wait for the run's report.
func runSuite(t *testing.T, p *pillion.Pillion, options e2e.Options) (link string, report func() *e2e.Report) {
	link = st.Must(p.Watch()).Link("")
	var running sync.WaitGroup
	var result *e2e.Report
	t.Cleanup(running.Wait)
	running.Go(func() {
		var err error
		if result, err = p.Test(t.Context(), options); result == nil {
			t.Error(err)
		}
	})
	return link, func() *e2e.Report {
		running.Wait()
		return result
	}
}

func (v *viewer) home() { v.t.Helper(); v.click(css(".brand")) }

// testRow is a row of the suite panel, counted from 1.
func testRow(n int) browser.Query { return css(fmt.Sprintf(".suite li:nth-child(%d) > a[href]", n)) }

func TestAPersonDoesStepsByHand(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	f := newFolder(t, map[string]string{"a.test.yaml": "steps: [{do: Press the button}, {do: Press it again}, {expect: Launch}]"})
	link, report := runSuite(t, s.pillion, e2e.Options{Paths: []string{f.dir}, ByHand: true})
	v := openOnLaptop(t, link)
	v.see("0 of 1 test", "1 waiting for you")
	v.awaitTitle("(1) Waiting for you")
	v.click(testRow(1))
	v.awaitTitle("Waiting for you")
	for i, goal := range []string{"Press the button", "Press it again"} {
		v.await(css(".approval"), "Do this step by hand "+goal)
		v.count(button("Pause"), 0)
		v.picture("by-hand")
		v.click(button("Do it"))
		v.see("You have the mouse and keys")
		v.use(appButton)
		s.received.await(t, strings.TrimSpace(strings.Repeat("click button; ", i+1)))
		v.clickTwice(button("Step done"))
	}
	v.await(status, "Passed")
	if got := report().Verdict; got != e2e.Passed || strings.Count(f.read("a.recording.json"), "Launch") < 2 {
		t.Errorf("the suite %s, and recorded:\n%s", got, f.read("a.recording.json"))
	}
}

func TestStoppingAndRerunningTests(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	const endless = "\nsteps: [{expect: Landed, timeout: 5m}]"
	f := newFolder(t, map[string]string{"a.test.yaml": "name: First" + endless, "b.test.yaml": "name: Second" + endless})
	link, report := runSuite(t, s.pillion, e2e.Options{Paths: []string{f.dir}, Workers: 1})
	v := openOnLaptop(t, link)
	v.see("1 running", "1 queued")
	v.click(testRow(1))
	v.see("Expect Landed")
	v.click(button("Stop"))
	v.see("Session ended")
	v.home()
	v.click(button("Stop Second"))
	v.see("2 tests finished")

	f.write("a.test.yaml", "name: First\nsteps: [{clik: Launch}]")
	v.click(button("Run First again"))
	v.await(css(".suite [role=alert]"), `unknown step "clik"`)
	f.write("a.test.yaml", "name: First\nsteps: [{click: Launch}, {expect: Away}]")
	v.click(button("Run First again"))
	v.see("1 passed")
	s.received.await(t, "click button;")
	if got := report().Verdict; got == e2e.Passed {
		t.Error("a stopped suite has passed")
	}
}

func TestARowLeadsToTheFailingLine(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	f := newFolder(t, map[string]string{"a.test.yaml": `name: Two users
retries: 1
users:
  ada: [{expect: Launch}]
  grace: [{expect: Launch}]
as: ada
steps:
  - as: grace
  - as: ada
  - goto: /flaky
  - expect: Fine
    timeout: 1ms
`})
	link, _ := runSuite(t, s.pillion, e2e.Options{Paths: []string{f.dir}})
	v := openOnLaptop(t, link)
	v.see("1 flaky", "a.test.yaml:11")
	v.click(testRow(1))
	v.await(selected, `Expect Fine`)
	v.await(css(".failure h2"), `"Fine" is not on the page`)
	v.await(status, "Failed")
}

// heal runs a test whose recording no longer finds its button.
func (s *sidecar) heal() folder {
	f := newFolder(s.t, map[string]string{"a.test.yaml": "name: Go\nstep_timeout: 1ms\nsteps: [{do: Press the button}, {expect: Launch}]"})
	run := func() {
		s.replies <- fakemodel.Act(pressButton)
		s.replies <- fakemodel.Say("Done.")
		st.Must(s.pillion.Test(s.t.Context(), e2e.Options{Paths: []string{f.dir}, Mode: "auto"}))
	}
	run()
	f.write("a.recording.json", strings.ReplaceAll(f.read("a.recording.json"), "Launch", "Ignite"))
	run()
	return f
}

func TestReviewingAHealAndAChangedWrite(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	f := s.heal()
	v := openOnLaptop(t, st.Must(s.pillion.Watch()).Link(""))
	v.see("1 healed")
	v.click(button("Review"))
	v.await(css(".review .bad"), "Ignite")
	v.await(css(".review .good"), "Launch")
	v.awaitColour(css(".review figure:first-child > img"), blue)
	v.picture("review")
	v.click(button("Accept"))
	v.see("its new recording was accepted")
	if recording := f.read("a.recording.json"); strings.Contains(recording, "Ignite") {
		t.Errorf("the recording is still:\n%s", recording)
	}

	v.click(testRow(1))
	v.click(browser.Query{Role: "tab", Text: "Usage"})
	v.count(css(".entry.turn"), 2)
	v.await(details, "Turn 2")

	// The app now seems to have moved its write.
	f.write("a.recording.json", strings.ReplaceAll(f.read("a.recording.json"), "/received", "/got"))
	v.home()
	v.click(button("Run Go again"))
	v.see("1 changed")
	v.click(button("Review"))
	v.await(css(".review section"), "Recorded write POST /got")
	v.await(css(".review section"), "Seen now POST /received")
	v.picture("review-changed")
	v.click(button("Accept"))
	v.see("its new recording was accepted")
	v.click(button("Run Go again"))
	v.see("1 passed")
}

func TestTryingStepsInAHeldTest(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	const before = "# Launches.\nvars: {pilot: Ada}\nsteps:\n  - expect: Launch\n  # The main part.\n  - click: Launch\n  - expect: Away\n"
	f := newFolder(t, map[string]string{"a.test.yaml": before})
	link, report := runSuite(t, s.pillion, e2e.Options{Paths: []string{f.path("a.test.yaml") + ":6"}, Hold: true})
	v := openOnLaptop(t, link)
	v.click(testRow(1))
	v.await(css(".steps"), "expect: Launch New steps go here click: Launch")

	v.fill("A step to try", "click: Lunch\n")
	v.await(css(".try .remark"), `Nearest "Launch"`)
	v.picture("held")
	v.fill("A step to try", "clik: Launch\n")
	v.await(css(".try .remark"), `did you mean "click"?`)
	v.fill("A step to try", `fill: {Name: "${pilot}"}`+"\n")
	v.await(css(".try .remark"), "It passed")
	s.received.await(t, "name=Ada;")
	if strings.Contains(s.received.String(), "click button") {
		t.Error("the step on the held line has run")
	}
	v.click(button("Add"))
	want := strings.Replace(before, "  # The", "  - fill: {Name: \"${pilot}\"}\n  # The", 1)
	eventually(t, func() error { return contains(f.read("a.test.yaml"), strings.Join(strings.Fields(want), " ")) })

	v.click(css(".next + .step [aria-label='Try this step']"))
	s.received.await(t, "click button;")
	v.await(css(".steps"), "New steps go here expect: Away")
	v.click(button("Finish"))
	if got := report().Results[0]; got.Status != e2e.Skipped {
		t.Errorf("a test that never ran to its end is %+v", got)
	}
}

func TestMendingAHeldFailure(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	f := newFolder(t, map[string]string{"a.test.yaml": "steps: [{expect: Away}, {expect: Landed, timeout: 1ms}]"})
	link, report := runSuite(t, s.pillion, e2e.Options{Paths: []string{f.dir}, Hold: true})
	v := openOnLaptop(t, link)
	v.click(testRow(1))
	v.await(css(".failure h2"), `the text "Landed" is not on the page`)
	v.picture("held-failure")
	v.click(button("Take over"))
	v.click(button("Hand back")) // which does not end the hold
	v.await(status, "Waiting for you")

	v.await(css(".steps"), "expect: Away New steps go here expect: Landed")
	v.click(css(".step.bad [aria-label='Edit this step']"))
	v.fill("Step", "{expect: Lunch, timeout: 1ms}\n")
	v.count(css(".step.bad"), 0)
	v.click(button("Run the test"))
	v.await(css(".run"), `"Lunch" is not on the page`)
	v.click(css(".step.bad [aria-label='Edit this step']"))
	v.fill("Step", "expect: Launch\n")
	v.click(button("Run the test"))
	v.await(css(".run"), "Passed")
	v.click(button("Finish"))
	if got := report().Verdict; got != e2e.Failed || f.read("a.test.yaml") != "steps:\n  - expect: Away\n  - expect: Launch\n" {
		t.Errorf("the suite %s, and the file is:\n%s", got, f.read("a.test.yaml"))
	}
}

func TestAFileThatCannotBeEditedIsHeldWithACard(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	f := newFolder(t, map[string]string{"a.test.yaml": `{"steps": [{"expect": "Landed", "timeout": "1ms"}]}`})
	link, report := runSuite(t, s.pillion, e2e.Options{Paths: []string{f.dir}, Hold: true})
	v := openOnLaptop(t, link)
	v.see("1 waiting for you")
	v.click(testRow(1))
	v.await(css(".approval"), `This test is held for you the text "Landed" is not on the page`)
	v.awaitTitle("Waiting for you")
	v.click(button("Use the page"))
	v.see("You have the mouse and keys")
	v.use(appButton)
	s.received.await(t, "click button;")
	v.click(button("Go on"))
	v.await(status, "Failed")
	if got := report().Verdict; got != e2e.Failed {
		t.Errorf("the suite %s", got)
	}
}
