package ui_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/web"
)

func TestSuiteProgress(t *testing.T) {
	dir := t.TempDir()
	id := begin(t, dir, "Refund").end("failed")
	server := view(t, dir)
	proxy := startProxy(t, server)
	proxy.mux.HandleFunc(prefix+"/v1/suite", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"tests": [
			{"name": "Sign in", "file": "a.test.yaml", "status": "passed"},
			{"name": "Refund", "file": "b.test.yaml", "status": "failed", "session": "`+id+`"},
			{"name": "Search", "file": "c.test.yaml", "status": "waiting"}]}`)
	})
	v := openOnLaptop(t, proxy.link(server.Link("")))
	v.see("2 of 3 tests", "1 failed", "1 passed", "1 waiting")
	v.await(css(".suite li:first-child"), "Refund")
	v.click(browser.Query{CSS: ".suite a[href]"})
	v.await(status, "Failed")
}

func TestStepByHand(t *testing.T) {
	app := st.NewApp(t)
	manager := st.Manager(t, st.Config(t, app, nil))
	server := httptest.NewServer(web.New(web.Config{Store: manager.Config().Store, Sessions: manager, Token: "token"}))
	t.Cleanup(server.Close)
	s, err := manager.Open(t.Context(), session.Options{Source: "test", Display: actions.Size{Width: 800, Height: 500}})
	st.Check(t, err)
	defer s.Occupy()()
	step := s.Record(trace.StepStarted{Kind: "do", Text: "Add one"})
	s.Record(trace.Note{Kind: "by_hand", Text: "Add one"})
	st.Check(t, s.Pause())

	v := openOnLaptop(t, server.URL+"/#token=token&session="+s.ID())
	v.await(css(".approval"), "Do this step by hand Add one")
	v.click(button("Do it"))
	v.see("You have the mouse and keys")
	at := v.onScreen(*st.ClickAdd.At)
	v.do(fakemodel.Click(at.X, at.Y))
	v.click(button("Step done"))
	v.await(status, "Running")
	app.Expect(t, "add")
	s.Record(trace.StepEnded{Start: step, Outcome: "passed"})
	v.count(css(".approval"), 0)
}
