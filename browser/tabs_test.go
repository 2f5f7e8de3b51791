package browser_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

func TestAPopupIsFollowedAndReturnsToItsOpener(t *testing.T) {
	t.Parallel()
	display := actions.Size{Width: 900, Height: 600}
	r := visit(t, pages{
		"/":     button("window.open('OTHER/auth', 'auth', 'width=300,height=300')") + `<script>onmessage = () => setTimeout(done, 200)</script>`,
		"/auth": `<title>Sign in</title><button onclick="log([innerWidth, innerHeight, outerWidth, outerHeight]); opener.postMessage(1, '*'); window.close()">Allow</button>`,
	}, browser.Settings{Display: display})
	view := r.click("Go")
	wantNote(t, view, "tab", "new tab")
	if view.Title != "Sign in" || view.Frame.Size() != display {
		t.Errorf("got %q at %v", view.Title, view.Frame.Size())
	}
	if got, want := must(r.Tabs(t.Context()))(t), []browser.Tab{{URL: r.url + "/"}, {URL: r.other() + "/auth", Title: "Sign in", Front: true}}; !slices.Equal(got, want) {
		t.Errorf("the tabs are %v", got)
	}
	view = r.click("Allow")
	wantNote(t, view, "tab", "closed")
	if !isDone(t, view) {
		t.Error("the opener's reaction is not on the screenshot")
	}
	r.expect("900,600,900,600")
}

func TestTabShortcuts(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{"/": `<a href=/three>Three</a>`, "/two": "Two", "/three": "Three"})
	step := func(want string, batch ...actions.Action) {
		t.Helper()
		if got := strings.TrimPrefix(r.do(batch...).URL, r.url); got != want {
			t.Fatalf("after %v the tab is at %s, want %s", batch, got, want)
		}
	}
	step("/two", press("ctrl+t"), write(r.url+"/two\n"))
	step("/", press("ctrl+tab"))
	step("/three", actions.Action{Kind: actions.Click, Button: actions.Wheel, At: r.at("Three")})
	step("/two", press("ctrl+shift+tab"))
	step("/three", press("ctrl+9"))
	step("/", press("cmd+w"))
	step("about:blank", press("ctrl+w"), press("ctrl+w"))
	step("/two", goTo(r.url+"/two"))
}

func TestAFloodOfPopupsIsCapped(t *testing.T) {
	r := page(t, button("for (let n = 0; n < 25; n++) window.open()"))
	wantNote(t, r.click("Go"), "tab", "at most 20")
}

func TestDownloads(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "downloads")
	r := visit(t, pages{
		"/": `<a href=/report>Export</a> <a href=/report target=_blank>Elsewhere</a> <a href=/manual.pdf>Manual</a>` +
			button("Object.assign(document.createElement('a'), {download: '../notes.txt', href: window.URL.createObjectURL(new Blob(['notes']))}).click()"),
		"/report": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
			fmt.Fprint(w, "id,total")
		},
		"/manual.pdf": typed("application/pdf", "%PDF-1.4"),
	}, browser.Settings{Downloads: dir})
	for _, test := range [][3]string{{"Export", "report.csv", "id,total"}, {"Elsewhere", "report (2).csv", "id,total"}, {"Manual", "manual.pdf", "%PDF-1.4"}, {"Go", "_notes.txt", "notes"}} {
		view := r.click(test[0])
		wantNote(t, view, "download", test[1])
		if data, err := os.ReadFile(filepath.Join(dir, test[1])); string(data) != test[2] || view.URL != r.url+"/" {
			t.Errorf("%s: the file holds %q (%v), and the tab is at %s", test[0], data, err, view.URL)
		}
	}
	if got := eventsOf[browser.Download](r); len(got) != 4 {
		t.Errorf("the events are %v", got)
	}
}

func TestWhatLeavesTheBrowserIsToldAndNeverHangs(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/": `<button onclick="print()">Print</button> <a href="mailto:ada@example.test">Mail</a> <a href="shop-app://open" target=_blank>App</a>
			<a href=/away>Away</a> <a href=/empty>Nothing</a>` + button("log('alive')"),
		"/away":  func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "shop-app://open", http.StatusFound) },
		"/empty": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) },
	})
	for n, test := range [][3]string{{"Print", "print", "printed"}, {"Mail", "link", "mailto:"}, {"App", "link", "shop-app:"}, {"Away", "link", "shop-app:"}, {"Nothing"}} {
		if view := r.click(test[0]); test[1] != "" {
			wantNote(t, view, test[1], test[2])
		}
		r.click("Go")
		r.expect(slices.Repeat([]string{"alive"}, n+1)...)
	}
}

func TestATabThatIsOpenedAgainByItsNameComesForward(t *testing.T) {
	t.Parallel()
	r := visit(t, site(`<a href=/next target=help>Help</a>`))
	help := r.at("Help")
	if view := r.do(click(help), press("ctrl+tab"), click(help)); !isDone(t, view) {
		t.Errorf("%s is in front", view.URL)
	}
}

func TestATabForAnotherProgramIsClosed(t *testing.T) {
	t.Parallel()
	r := page(t, `<form action="mailto:ada@example.test" target=_blank><button>Send</button></form>`)
	view := r.click("Send")
	if wantNote(t, view, "link", "mailto:"); view.URL != r.url+"/" {
		t.Errorf("%s is in front", view.URL)
	}
}

// corner is green in the display's last corner, which a view of any other size would cut off or move.
const corner = `<p style="position:fixed;right:0;bottom:0;margin:0;width:200px;height:100px;background:#00c800"></p>`

func TestAPageThatResizesItsWindowIsStillPicturedWhole(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"full screen":  "document.documentElement.requestFullscreen()",
		"and back":     "document.documentElement.requestFullscreen().then(() => document.exitFullscreen())",
		"a new size":   "resizeTo(400, 300)",
		"a new corner": "moveTo(40, 30)",
	} {
		for kind, open := range map[string]string{
			"tab": "location = '/it'", "new tab": "window.open('/it')", "popup": "window.open('/it', '', 'width=500,height=400')",
		} {
			t.Run(name+" in a "+kind, func(t *testing.T) {
				t.Parallel()
				r := visit(t, pages{"/": button(open), "/it": button("Promise.resolve("+script+").then(() => log(screen.orientation.type))") + corner})
				want := area(t, r.click("Go"), green)
				r.click("Go")
				r.expect("landscape-primary")
				if got := area(t, r.do(), green); got != want || want.Empty() {
					t.Errorf("the corner is at %v, and was at %v", got, want)
				}
			})
		}
	}
}

func TestANewTabThatResizesItsWindowIsStillShownLiveWhole(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/":   button("window.open('/it')"),
		"/it": button("resizeTo(400, 300); log('resized')") + corner,
	})
	r.click("Go")
	must(r.Do(t.Context(), click(r.at("Go")), browser.Delivered))(t) // as a person clicks, with no screenshot
	r.expect("resized")
	var whole atomic.Bool
	var watching sync.WaitGroup
	t.Cleanup(watching.Wait)
	watching.Go(func() {
		_ = r.Watch(t.Context(), browser.WatchOptions{}, func(data []byte) {
			if img, err := jpeg.Decode(bytes.NewReader(data)); err == nil {
				last := img.At(img.Bounds().Dx()-10, img.Bounds().Dy()-10)
				whole.Store(color.Palette{color.White, color.Black, green}.Convert(last) == green)
			}
		})
	})
	if !eventually(whole.Load) {
		t.Error("the live picture lacks the corner")
	}
}

func TestACrossSiteFrameScrollsStraightAfterLeavingFullScreen(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/": button("document.documentElement.requestFullscreen().then(() => document.exitFullscreen()).then(() => log('left'))") +
			`<iframe src=OTHER/f style="position:fixed;left:900px;top:600px"></iframe>`,
		"/f": `<p style="height:3000px"></p><script>addEventListener("scroll", () => log("scrolled"), {once: true})</script>`,
	})
	must(r.Do(t.Context(), click(r.at("Go")), browser.Settled))(t)
	r.expect("left")
	r.do(actions.Action{Kind: actions.Scroll, At: point(1000, 700), ScrollY: 100})
	r.expect("left", "scrolled")
}

func TestEveryFrameTakesTheWindowForAsLargeAsTheDisplay(t *testing.T) {
	t.Parallel()
	const report = `<script>var screen = 1; log([outerWidth, outerHeight]); var outerWidth = 5; log(outerWidth)</script>`
	r := visit(t, pages{"/": `<iframe src=OTHER/f></iframe>`, "/f": report}, browser.Settings{Display: actions.Size{Width: 1000, Height: 700}})
	r.expect("1000,700", "5")
}
