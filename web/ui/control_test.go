package ui_test

import (
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

// use clicks a point of the app's page.
func (v *viewer) use(point actions.Point) {
	v.t.Helper()
	at := v.onScreen(point)
	v.do(fakemodel.Click(at.X, at.Y))
}

// startFromForm starts a task as a person would, so that its session outlives it.
func (s *sidecar) startFromForm(task string) *viewer {
	s.t.Helper()
	v := openOnLaptop(s.t, s.server.Link(""))
	v.fill("Task", task+"\n")
	v.see("Thinking")
	return v
}

func TestADoubleClickHasOneEffect(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	v := s.startFromForm("Launch it")
	v.count(button("Step"), 0)
	v.clickTwice(button("Pause"))
	v.await(status, "Paused")
	v.clickTwice(button("Take over"))
	v.await(status, "You have control")
	v.count(button("Resume"), 0)
	v.clickTwice(button("Hand back"))
	v.await(status, "Paused") // as it was before the take-over
	v.clickTwice(button("Stop"))
	v.await(status, "Cancelled")
	v.fill("Message to the model", "Try again\n")
	v.await(status, "Running") // so the session was not ended
}

func TestATakeOverBetweenTwoTasks(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	v := s.startFromForm("Launch it")
	s.replies <- fakemodel.Say("It is launched.")
	v.await(status, "Completed")
	v.await(css(".totals"), "1 action")

	v.fill("Message to the model", "mine")
	v.press("Control", "a")
	v.press("Control", "x")
	v.click(button("Take over"))
	v.await(status, "You have control")
	v.use(appName)
	v.do(fakemodel.Type("echo"))
	s.received.await(t, "name=echo;")
	v.await(css(".totals"), "3 actions") // and not one for each key
	v.do(fakemodel.Press("Control", "a"), fakemodel.Press("Control", "c"), fakemodel.Press("End"), fakemodel.Press("Control", "v"))
	s.received.await(t, "name=echoecho;")
	v.use(appLink)
	v.await(browser.Query{Field: true, Text: "Address"}, "away.html")
	v.press("F8")
	v.click(browser.Query{Role: "link", Text: "Click Away"})
	v.click(button("After"))
	v.awaitColour(screen, green)

	v.fill("Message to the model", "Now land\n")
	s.told.await(t, "took over")
	s.replies <- fakemodel.Say("It has landed.")
	v.await(details, "Task Launch it Answer It is launched. Follow-up Now land Answer It has landed.")
	v.await(details, "dashboard")
	v.picture("follow-up")

	v.click(css(".brand"))
	for _, words := range []string{"now land", "launch it"} {
		v.fill("Search sessions", words)
		v.awaitFragment("/?q=" + strings.ReplaceAll(words, " ", "+"))
		v.await(css(".history tbody tr"), "Now land")
	}
	v.click(css(".history a"))
	v.await(status, "Completed")
	v.press("Alt", "Left")
	v.await(browser.Query{Field: true, Text: "Search sessions"}, "launch it")
}

func TestAHolderReturnsAfterTheirConnectionDies(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	link := s.server.Link(s.start("Launch it").ID())
	proxy := startProxy(t, s.server)
	holder, other := openOnLaptop(t, proxy.link(link)), openOnLaptop(t, link)
	s.replies <- fakemodel.Act(pressButton).Flagged("This may cost money.")
	holder.await(status, "Needs approval")
	holder.click(button("Take over"))
	holder.see("You have the mouse and keys", "This may cost money.")
	holder.await(status, "Needs approval")
	other.click(button("Approve"))
	other.await(status, "Somebody else has control")
	other.count(button("Take over"), 0)

	proxy.silenceSockets()
	eventually(t, func() error {
		holder.use(appPad)
		return contains(s.received.String(), "click pad;")
	})
	holder.await(status, "You have control")
	other.await(status, "Somebody else has control")

	holder.do(actions.Action{Kind: actions.Goto, URL: "about:blank"})
	other.await(status, "Paused") // leaving the page gives control up; to come back before that would count as a reload
	holder.do(actions.Action{Kind: actions.Goto, URL: proxy.link(link)})
	holder.await(status, "Paused")
}

func TestTheEndIsShownAfterTheProcessHasGone(t *testing.T) {
	t.Parallel()
	s := startSidecar(t)
	task := s.start("Launch it")
	v := openOnLaptop(t, s.server.Link(task.ID()))
	v.see("Thinking")
	s.replies <- fakemodel.Act(pressButton)
	s.replies <- fakemodel.Say("It is launched.")
	st.Must(task.Wait())
	st.Check(t, s.pillion.Close())
	v.await(status, "Completed")
	v.await(css(".totals"), "2 actions")
	v.await(css(".banner"), "Pillion has exited")
}
