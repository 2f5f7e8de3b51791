package browser_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

func TestATitleIsDrawnWhileThePointerRestsOnIt(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": `<div title="In stock" style="height: 200px"></div>`})
	picture := func(a actions.Action) []byte { return r.do(a).Frame.PNG }
	plain := picture(actions.Action{Kind: actions.Move, At: point(100, 400)})
	if bytes.Equal(plain, picture(actions.Action{Kind: actions.Move, At: point(100, 100)})) {
		t.Error("no tooltip is drawn")
	}
	if !bytes.Equal(plain, picture(click(point(100, 100)))) {
		t.Error("the tooltip stays after a click")
	}
}

func TestTypingIntoNoFieldIsNoted(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": `<input aria-label=Name>`})
	noted := func() bool {
		return slices.ContainsFunc(r.do(write("Ada")).Notes, func(n browser.Note) bool { return strings.Contains(n.Text, "No field") })
	}
	if !noted() {
		t.Error("typing into nothing is not noted")
	}
	if r.do(click(r.one(browser.Query{Text: "Name"}).Point)); noted() {
		t.Error("typing into a field is noted")
	}
}
