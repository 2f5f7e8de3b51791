package ui_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

var (
	laptop = actions.Size{Width: 1280, Height: 800}
	phone  = actions.Size{Width: 400, Height: 800}
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// eventually fails the test unless check comes to return nil.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	deadline := time.Now().Add(st.Timeout)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// A log is a list that other goroutines add to.
type log struct {
	mu    sync.Mutex
	lines []string
}

func (l *log) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, line)
}

func (l *log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.lines, "\n")
}

func (l *log) await(t *testing.T, want string) {
	t.Helper()
	eventually(t, func() error { return contains(l.String(), want) })
}

func contains(text, want string) error {
	if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
		return fmt.Errorf("no %q in:\n%s", want, text)
	}
	return nil
}

// A viewer is a person with the dashboard open, played by Pillion's own browser.
type viewer struct {
	t       *testing.T
	window  *browser.Window
	console log
	// lastPress is where and when the last click was.
	lastPress struct {
		at   actions.Point
		time time.Time
	}
}

// open opens a link. The test fails if the dashboard throws, breaks its CSP, or asks for anything outside the link's folder.
func open(t *testing.T, link string, settings browser.Settings) *viewer {
	t.Helper()
	v := &viewer{t: t}
	var faults log
	page, _, _ := strings.Cut(link, "#")
	folder := page[:strings.LastIndex(page, "/")+1]
	settings.Observe = func(event browser.Event) {
		switch e := event.(type) {
		case browser.Exception:
			faults.add(e.Text)
		case browser.Console:
			if v.console.add(e.Text); strings.Contains(e.Text, "Content Security Policy") {
				faults.add(e.Text)
			}
		case browser.Request:
			if strings.HasPrefix(e.URL, "http") && !strings.HasPrefix(e.URL, folder) {
				faults.add("a request to " + e.URL)
			}
		}
	}
	t.Cleanup(func() {
		if text := faults.String(); text != "" {
			t.Errorf("the dashboard misbehaved:\n%s", text)
		}
	})
	v.window = browsertest.Open(t, settings)
	v.do(actions.Action{Kind: actions.Goto, URL: link})
	return v
}

func openOnLaptop(t *testing.T, link string) *viewer {
	t.Helper()
	return open(t, link, browser.Settings{Display: laptop})
}

// do does not wait for the page to settle, which a live dashboard never does.
func (v *viewer) do(batch ...actions.Action) {
	v.t.Helper()
	for _, action := range batch {
		if _, err := v.window.Do(v.t.Context(), action, browser.Delivered); err != nil {
			v.t.Fatal(err)
		}
	}
}

func (v *viewer) press(keys ...string) { v.t.Helper(); v.do(fakemodel.Press(keys...)) }

func (v *viewer) see(texts ...string) {
	v.t.Helper()
	for _, want := range texts {
		eventually(v.t, func() error {
			text, _ := v.window.Text(v.t.Context()) // a page that is loading has none
			return contains(text, want)
		})
	}
}

// count waits until a query has n matches, and returns them.
func (v *viewer) count(query browser.Query, n int) (found []browser.Element) {
	v.t.Helper()
	eventually(v.t, func() (err error) {
		if found, err = v.window.Find(v.t.Context(), query); err == nil && len(found) != n {
			err = fmt.Errorf("%+v has %d matches, want %d: %v", query, len(found), n, found)
		}
		return err
	})
	return found
}

func (v *viewer) one(query browser.Query) browser.Element { v.t.Helper(); return v.count(query, 1)[0] }

// await waits until the one match of a query has some text.
func (v *viewer) await(query browser.Query, text string) {
	v.t.Helper()
	eventually(v.t, func() error {
		element := v.one(query)
		return contains(element.Text+element.Value, text)
	})
}

// aim waits for the element to be usable and at rest, since a live page moves.
func (v *viewer) aim(query browser.Query) actions.Point {
	v.t.Helper()
	var last, element browser.Element
	eventually(v.t, func() (err error) {
		last = element
		if element, err = v.window.Reach(v.t.Context(), v.one(query)); err == nil && (!element.Usable() || element.Box != last.Box) {
			err = fmt.Errorf("%s cannot be clicked: %+v", element, element)
		}
		return err
	})
	return *element.Point
}

// The dashboard takes a second press so soon and so near for half of a double click.
const repeatTime, repeatDistance = 700 * time.Millisecond, 24

func (v *viewer) click(query browser.Query) {
	v.t.Helper()
	at, last := v.aim(query), v.lastPress
	if math.Hypot(float64(at.X-last.at.X), float64(at.Y-last.at.Y)) <= repeatDistance {
		time.Sleep(time.Until(last.time.Add(repeatTime)))
	}
	v.do(fakemodel.Click(at.X, at.Y))
	v.lastPress.at, v.lastPress.time = at, time.Now()
}

// clickTwice is a slow double click, with time for the dashboard to change between its halves.
// The page times the second half itself: from outside, a busy machine could make two clicks of it.
func (v *viewer) clickTwice(query browser.Query) {
	v.t.Helper()
	v.run(`void (window.secondClick = new Promise((resolve) => addEventListener("click", ({clientX, clientY}) => setTimeout(() => {
		document.elementFromPoint(clientX, clientY).dispatchEvent(new MouseEvent("click", {clientX, clientY, detail: 2, bubbles: true, cancelable: true}))
		resolve()
	}, 250), {capture: true, once: true})))`)
	v.click(query)
	v.run("window.secondClick")
}

func (v *viewer) run(script string) {
	v.t.Helper()
	if _, err := v.window.RunScript(v.t.Context(), script, 30*time.Second); err != nil {
		v.t.Fatal(err)
	}
}

// inView fails unless each text is in an element that the window shows whole.
func (v *viewer) inView(selector string, texts ...string) {
	v.t.Helper()
	for _, text := range texts {
		eventually(v.t, func() error {
			found, err := v.window.Find(v.t.Context(), css(selector))
			shows := func(e browser.Element) bool {
				return contains(e.Text, text) == nil && e.Usable() && e.Box.In(image.Rect(0, 0, laptop.Width, laptop.Height))
			}
			if err == nil && !slices.ContainsFunc(found, shows) {
				err = fmt.Errorf("%q is not in view among %v", text, found)
			}
			return err
		})
	}
}

// fits fails if one of the parts reaches past the side of a phone's screen.
func (v *viewer) fits(selector string) {
	v.t.Helper()
	for _, part := range st.Must(v.window.Find(v.t.Context(), css(selector))) {
		if !part.Box.In(image.Rect(0, -1e5, phone.Width, 1e5)) {
			v.t.Errorf("%s is at %v", part, part.Box)
		}
	}
}

var pictures = flag.String("pictures", "", "a folder in which to save a picture of each screen that the tests come to")

func (v *viewer) picture(name string) {
	v.t.Helper()
	if *pictures != "" {
		st.Check(v.t, os.WriteFile(filepath.Join(*pictures, name+".png"), v.look().Frame.PNG, 0o644))
	}
}

func (v *viewer) awaitTitle(want string) {
	v.t.Helper()
	eventually(v.t, func() error { return contains(v.look().Title, want) })
}

func (v *viewer) fill(label, text string) {
	v.t.Helper()
	v.click(browser.Query{Field: true, Text: label})
	v.do(fakemodel.Press("Control", "a"), fakemodel.Type(text))
}

func (v *viewer) look() (view browser.View) {
	v.t.Helper()
	eventually(v.t, func() (err error) {
		view, err = v.window.Look(v.t.Context())
		return err
	})
	return view
}

func (v *viewer) awaitFragment(want string) {
	v.t.Helper()
	eventually(v.t, func() error {
		if address, _ := url.Parse(v.look().URL); address.Fragment != want {
			return fmt.Errorf("the address is %s, want the fragment %s", address, want)
		}
		return nil
	})
}

// awaitColour waits until an element shows a colour near its bottom right corner.
func (v *viewer) awaitColour(query browser.Query, want [3]uint8) {
	v.t.Helper()
	v.awaitColourAt(query, 0.9, 0.9, want)
}

// awaitColourAt looks at a share of an element's width and height, and allows for what JPEG changes.
func (v *viewer) awaitColourAt(query browser.Query, x, y float64, want [3]uint8) {
	v.t.Helper()
	eventually(v.t, func() error {
		box := v.one(query).Box
		picture, err := png.Decode(bytes.NewReader(v.look().Frame.PNG))
		if err != nil {
			return err
		}
		r, g, b, _ := picture.At(box.Min.X+int(x*float64(box.Dx())), box.Min.Y+int(y*float64(box.Dy()))).RGBA()
		for i, got := range [3]uint32{r >> 8, g >> 8, b >> 8} {
			if difference := int(got) - int(want[i]); max(difference, -difference) > 16 {
				return fmt.Errorf("%+v shows %d %d %d, want %v", query, r>>8, g>>8, b>>8, want)
			}
		}
		return nil
	})
}

func button(name string) browser.Query  { return browser.Query{Role: "button", Text: name} }
func css(selector string) browser.Query { return browser.Query{CSS: selector} }

var (
	status   = css(".heading .status")
	screen   = css(".screen")
	selected = css(".line[aria-current]")
	details  = css("[role=tabpanel]")
)
