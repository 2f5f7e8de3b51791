package browser_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/browsertest"
)

// visitAlone is visit in a Chrome of the test's own, which it may break.
func visitAlone(t *testing.T, site pages) (*rig, *browser.Browser) {
	b := must(browser.Launch(t.Context(), browsertest.Options()))(t)
	t.Cleanup(func() { must(0, b.Close())(t) })
	r := serve(t, site)
	r.Window = must(b.Open(t.Context(), browser.Settings{}))(t)
	r.do(goTo(r.url))
	return r, b
}

func TestAFrozenPageIsStoppedOrReplaced(t *testing.T) {
	r, b := visitAlone(t, pages{
		"/":     button("for (;;);") + `<button onclick="for (let n = 0; n < 9; n++) setInterval(() => { for (;;); })">Again</button><button onclick="done()">Alive</button>`,
		"/next": "<body><script>done()</script>",
	})
	b.SetFrozenAfter(2 * time.Second)
	wantNote(t, r.click("Go"), "recovered", "frozen")
	if !eventually(func() bool { return len(r.Since(t.Context(), 0).Exceptions) > 0 }) {
		t.Error("the stopped script is not logged as an exception, so a test would pass over it")
	}
	if !isDone(t, r.click("Alive")) {
		t.Error("the page did not recover")
	}
	_, err := r.Do(t.Context(), click(r.at("Again")), browser.Settled)
	wantError(t, err, "frozen")
	b.SetFrozenAfter(time.Minute)
	wantNote(t, r.do(), "recovered", "replaced")
	if !isDone(t, r.do(goTo(r.url+"/next"))) {
		t.Error("the new tab does not work")
	}
}

func TestACrashedTabIsReloaded(t *testing.T) {
	r, _ := visitAlone(t, pages{"/": button("done()")})
	must(0, r.CrashTab(t.Context()))(t)
	wantNote(t, r.do(), "recovered", "crashed")
	if !isDone(t, r.click("Go")) {
		t.Error("the page did not recover")
	}
}

func TestATabThatDiesDuringAScreenshotSparesItsNeighbours(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can Chrome capture a tab without that risk")
	}
	r, b := visitAlone(t, pages{"/": "<body>"})
	neighbour := must(b.Open(t.Context(), browser.Settings{}))(t)
	for range 5 {
		w := must(b.Open(t.Context(), browser.Settings{}))(t)
		must(w.Do(t.Context(), goTo(r.url), browser.Settled))(t)
		var looking sync.WaitGroup
		looking.Go(func() { _, _ = w.Picture(t.Context()) })
		must(0, b.KillRenderers(t.Context()))(t)
		looking.Wait()
		must(0, w.Close())(t)
	}
	must(neighbour.Look(t.Context()))(t)
}

func TestAWindowLooksTheSameWithNeighbours(t *testing.T) {
	t.Parallel()
	r, b := visitAlone(t, pages{"/": "<h1>Hello</h1><div style='height: 200vh; background: linear-gradient(red, blue)'>"})
	alone := must(r.Look(t.Context()))(t)
	must(b.Open(t.Context(), browser.Settings{}))(t)
	if shared := must(r.Look(t.Context()))(t); !bytes.Equal(shared.Frame.PNG, alone.Frame.PNG) {
		t.Error("the pictures differ, so a baseline would depend on the number of workers")
	}
}

func TestACrashedSpareWindowIsNotHandedOut(t *testing.T) {
	t.Parallel()
	_, b := visitAlone(t, pages{"/": ""})
	b.Prepare()
	must(0, b.CrashSpare(t.Context()))(t)
	r := serve(t, pages{"/": "<body><script>done()</script>"})
	r.Window = must(b.Open(t.Context(), browser.Settings{}))(t)
	if view := r.do(goTo(r.url)); !isDone(t, view) || len(view.Notes) > 0 {
		t.Errorf("the window is not as new: %v", view.Notes)
	}
}

func TestAKilledChromeEndsTheWait(t *testing.T) {
	r, b := visitAlone(t, pages{"/": button("log('clicked'); fetch('/api?ms=600000', {method: 'POST'})")})
	at, failed := r.at("Go"), make(chan error)
	go func() {
		_, err := r.Do(t.Context(), click(at), browser.Settled)
		failed <- err
	}()
	r.expect("clicked")
	must(0, syscall.Kill(-b.PID(), syscall.SIGKILL))(t)
	<-b.Done()
	_, looked := r.Look(t.Context())
	_, opened := b.Open(t.Context(), browser.Settings{})
	for _, err := range []error{<-failed, looked, opened, b.Ping(t.Context())} {
		if !errors.Is(err, browser.ErrGone) {
			t.Errorf("got %v", err)
		}
	}
}

func TestLookingDuringNavigations(t *testing.T) {
	t.Parallel()
	r := page(t, `<body><script>done(); const n = Number(location.search.slice(1)); n < 12 ? setTimeout(() => { location = (n % 2 ? "OTHER" : "") + "/?" + (n + 1) }, 40) : log("end")</script>`)
	r.expect("end")
	must(r.Do(t.Context(), goTo(r.url), browser.Delivered))(t)
	for len(r.log()) < 2 {
		must(r.Look(t.Context()))(t)
	}
}

func TestCancellingEndsTheWaitAndLeavesTheWindowUsable(t *testing.T) {
	t.Parallel()
	r := page(t, `<a href="/?ms=600000" onclick="log('clicked')">Slow</a>`+button("done()"))
	ctx, cancel := context.WithCancel(t.Context())
	at, failed := r.at("Slow"), make(chan error)
	go func() {
		_, err := r.Do(ctx, click(at), browser.Settled)
		failed <- err
	}()
	r.expect("clicked")
	cancel()
	if err := <-failed; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	r.do()
	r.do(press("esc")) // stops the navigation
	if !isDone(t, r.click("Go")) {
		t.Error("the page is not usable")
	}
}

func TestLaunchSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	if _, err := browser.Launch(t.Context(), browser.Options{Path: "/nowhere/chrome"}); !errors.Is(err, browser.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	_, err := browser.Launch(t.Context(), browser.Options{Path: "false"})
	wantError(t, err, "--chrome")
}

func TestNothingOutlivesAKill(t *testing.T) {
	if os.Getenv("PILLION_TEST_VICTIM") != "" {
		b := must(browser.Launch(t.Context(), browsertest.Options()))(t)
		must(b.Open(t.Context(), browser.Settings{}))(t)
		fmt.Println(b.PID())
		<-b.Done()
		return
	}
	t.Parallel()
	temp := must(os.MkdirTemp("", "kill"))(t) // short, for Chrome's socket
	defer os.RemoveAll(temp)
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestNothingOutlivesAKill$")
	victim.Env = append(os.Environ(), "PILLION_TEST_VICTIM=1", "TMPDIR="+temp)
	out := must(victim.StdoutPipe())(t)
	must(0, victim.Start())(t)
	var group int
	must(fmt.Fscanln(bufio.NewReader(out), &group))(t)
	left := func() []string { return must(filepath.Glob(filepath.Join(temp, "pillion-*")))(t) }
	if len(left()) == 0 {
		t.Fatal("the profile is not where it was expected")
	}
	must(0, victim.Process.Kill())(t)
	_ = victim.Wait()
	// Orphans may linger as zombies where there is no init, so ask ps for live ones.
	running := func() bool {
		return exec.CommandContext(t.Context(), "pgrep", "-g", fmt.Sprint(group), "-f", "user-data-dir").Run() == nil
	}
	if !eventually(func() bool { return len(left()) == 0 && !running() }) {
		t.Errorf("left behind: %v, and Chrome running: %v", left(), running())
	}
}

func TestAPageThatCannotBeDrawnYetIsShownBlank(t *testing.T) {
	t.Parallel()
	r := serve(t, pages{"/": `<script src="/api?ms=600000"></script>`}).open(browser.Settings{})
	must(r.Do(t.Context(), goTo(r.url), browser.Settled))(t)
	wantNote(t, r.do(), "unsettled", "waiting for a script")
}

func TestAPageThatIsSlowToDrawIsStillPictured(t *testing.T) {
	t.Parallel()
	r := visit(t, site(button(`done(); requestAnimationFrame(function draw() {
		const request = new XMLHttpRequest; request.open('GET', '/api?ms=2700', false); request.send(); requestAnimationFrame(draw);
	})`)))
	must(r.Do(t.Context(), click(r.at("Go")), browser.Delivered))(t)
	if !isDone(t, r.do()) {
		t.Error("the picture is from before the click")
	}
}
