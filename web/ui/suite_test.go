package ui_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

func TestAPersonAttendsToASuite(t *testing.T) {
	s, dir := startSidecar(t), t.TempDir()
	for name, steps := range map[string]string{
		"a": "name: Launch it\nsteps: [{do: Press the button}, {expect: Launch}]",
		"b": "name: Land it\nsteps: [{expect: Landed, timeout: 1ms}]",
	} {
		st.Check(t, os.WriteFile(filepath.Join(dir, name+".test.yaml"), []byte(steps), 0o644))
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		_, _ = s.pillion.Test(t.Context(), e2e.Options{Paths: []string{dir}, ByHand: true, Hold: true}) // the dashboard shows what came of it
	})
	v := openOnLaptop(t, st.Must(s.pillion.Watch()).Link(""))
	home := func() { v.do(fakemodel.Press("alt", "left")) }
	v.see("0 of 2 tests", "1 running", "1 waiting")
	v.click(css(".suite a[href]"))
	v.await(css(".approval"), "Do this step by hand Press the button")
	v.click(button("Do it"))
	v.see("You have the mouse and keys")
	at := v.onScreen(appButton)
	v.do(fakemodel.Click(at.X, at.Y))
	s.received.await(t, "click button;")
	v.click(button("Step done"))
	v.await(status, "Passed")

	home()
	v.see("1 of 2 tests", "1 passed", "1 running")
	v.click(browser.Query{CSS: ".suite li:first-child a[href]"})
	v.await(css(".approval"), `This test is held for you the text "Landed" is not on the page`)
	v.click(button("Go on"))
	v.await(status, "Failed")

	home()
	v.see("2 tests finished", "1 failed", "1 passed")
	v.await(css(".suite li:first-child"), "Land it")
	st.Check(t, contains(string(st.Must(os.ReadFile(filepath.Join(dir, "a.recording.json")))), `"name": "Launch"`))
}
