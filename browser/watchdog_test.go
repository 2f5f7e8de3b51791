//go:build linux

package browser_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/browsertest"
)

func TestAPageThatEatsMemoryIsStopped(t *testing.T) {
	t.Parallel()
	options := browsertest.Options()
	options.MaxTabMemory = 200 << 20
	b := must(browser.Launch(t.Context(), options))(t)
	t.Cleanup(func() { must(0, b.Close())(t) })
	greedy := visitIn(t, b, pages{"/": button("window.kept = new Uint8Array(300 << 20).fill(1)")}, browser.Settings{})
	modest := visitIn(t, b, pages{"/": button("done()")}, browser.Settings{})

	notes := greedy.click("Go").Notes
	stopped := eventually(func() bool {
		view, _ := greedy.Look(t.Context()) // it may fail while the tab dies
		notes = append(notes, view.Notes...)
		return slices.ContainsFunc(notes, func(n browser.Note) bool { return strings.Contains(n.Text, "more than 200 MB") })
	})
	if !stopped {
		t.Errorf("the notes are %v", notes)
	}
	if view := modest.click("Go"); !isDone(t, view) || len(view.Notes) > 0 {
		t.Errorf("the other window was disturbed: %v", view.Notes)
	}
	if !eventually(func() bool { return b.Memory() > 1<<20 }) {
		t.Errorf("Chrome is said to hold %d bytes", b.Memory())
	}
}
