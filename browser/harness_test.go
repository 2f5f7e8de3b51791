package browser_test

import (
	"cmp"
	_ "embed"
	"fmt"
	"image"
	"image/color"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/browsertest"
)

func TestMain(m *testing.M) {
	os.Setenv("LC_ALL", "C") // as under cron or su, where file names must work too
	browsertest.Main(m, func() error { return goleak.Find() })
}

// head starts every page. A page calls log(value) to tell the test what it received, and done() to turn green.
//
//go:embed testdata/head.html
var head string

// pages maps paths to HTML or to handlers. In HTML, OTHER is the same server under another site's name.
// Any URL is answered late with ?ms=N, and /api answers with nothing.
type pages map[string]any

// A rig is a window on a test's own app.
type rig struct {
	*browser.Window
	t   testing.TB
	url string

	mu     sync.Mutex
	logged []entry
	events []browser.Event
}

type entry struct {
	at    float64
	n     int
	value string
}

func serve(t testing.TB, site pages) *rig {
	r := &rig{t: t}
	server := httptest.NewUnstartedServer(r.handler(site))
	r.url = "http://" + server.Listener.Addr().String()
	server.Start()
	t.Cleanup(server.Close)
	return r
}

func (r *rig) handler(site pages) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		query := req.URL.Query()
		if req.URL.Path == "/log" {
			body, _ := io.ReadAll(req.Body)
			at, _ := strconv.ParseFloat(query.Get("at"), 64)
			n, _ := strconv.Atoi(query.Get("n"))
			r.mu.Lock()
			defer r.mu.Unlock()
			r.logged = append(r.logged, entry{at, n, string(body)})
			return
		}
		ms, _ := strconv.Atoi(query.Get("ms"))
		select {
		case <-time.After(time.Duration(ms) * time.Millisecond):
		case <-req.Context().Done():
		}
		w.Header().Set("Cache-Control", "no-store")
		switch page := site[req.URL.Path].(type) {
		case string:
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, head, strings.ReplaceAll(page, "OTHER", r.other()))
		case func(http.ResponseWriter, *http.Request):
			page(w, req)
		default:
			if req.URL.Path != "/api" {
				http.NotFound(w, req)
			}
		}
	})
}

func (r *rig) other() string { return strings.Replace(r.url, "127.0.0.1", "localhost", 1) }

func (r *rig) observe(e browser.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, e)
}

// open opens a window, at no page yet.
func (r *rig) open(settings browser.Settings) *rig {
	settings.Observe = r.observe
	r.Window = browsertest.Open(r.t, settings)
	return r
}

// visit opens a window on the site's front page, and takes a first look.
func visit(t testing.TB, site pages, settings ...browser.Settings) *rig {
	t.Helper()
	r := serve(t, site).open(append(settings, browser.Settings{})[0])
	r.do(goTo(r.url))
	return r
}

func page(t testing.TB, html string, settings ...browser.Settings) *rig {
	t.Helper()
	return visit(t, pages{"/": html}, settings...)
}

// do runs a batch and returns the view after it.
func (r *rig) do(batch ...actions.Action) browser.View {
	r.t.Helper()
	for i, a := range batch {
		until := browser.BeforeLook
		if i+1 < len(batch) {
			until = browser.Before(batch[i+1])
		}
		if _, err := r.Do(r.t.Context(), a, until); err != nil {
			r.t.Fatalf("%s: %v", a, err)
		}
	}
	return must(r.Look(r.t.Context()))(r.t)
}

// one returns the only element that fits, scrolled into view.
func (r *rig) one(q browser.Query) browser.Element {
	r.t.Helper()
	found := must(r.Find(r.t.Context(), q))(r.t)
	if len(found) != 1 {
		r.t.Fatalf("%+v found %v", q, found)
	}
	return must(r.Reach(r.t.Context(), found[0]))(r.t)
}

// at returns the point of the element with this text, or of the one that a "css:" selector picks.
func (r *rig) at(text string) *actions.Point {
	r.t.Helper()
	q := browser.Query{Text: text}
	if css, ok := strings.CutPrefix(text, "css:"); ok {
		q = browser.Query{CSS: css}
	}
	e := r.one(q)
	if e.Point == nil || e.CoveredBy != "" {
		r.t.Fatalf("%s cannot be clicked: %+v", text, e)
	}
	return e.Point
}

func (r *rig) click(text string) browser.View {
	r.t.Helper()
	return r.do(click(r.at(text)))
}

func (r *rig) log() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.SortFunc(r.logged, func(a, b entry) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.n, b.n)) })
	values := make([]string, len(r.logged))
	for i, e := range r.logged {
		values[i] = e.value
	}
	return values
}

// expect waits until the pages have logged exactly these values.
func (r *rig) expect(want ...string) {
	r.t.Helper()
	if !eventually(func() bool { return slices.Equal(r.log(), want) }) {
		r.t.Fatalf("the page logged %q, want %q", r.log(), want)
	}
}

func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

func eventsOf[E browser.Event](r *rig) []E {
	r.mu.Lock()
	defer r.mu.Unlock()
	var found []E
	for _, event := range r.events {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

var green = color.RGBA{0, 200, 0, 255}

// area returns the bounds of a colour in a view.
func area(t testing.TB, view browser.View, c color.RGBA) (bounds image.Rectangle) {
	img := must(view.Frame.Image())(t)
	for i := 0; i < len(img.Pix); i += 16 { // every fourth pixel
		if pixel := img.Pix[i : i+3]; pixel[0] == c.R && pixel[1] == c.G && pixel[2] == c.B {
			x, y := i%img.Stride/4, i/img.Stride
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return bounds
}

func isDone(t testing.TB, view browser.View) bool { return area(t, view, green).Dx() > 100 }

func wantNote(t testing.TB, view browser.View, kind, words string) {
	t.Helper()
	if !slices.ContainsFunc(view.Notes, func(n browser.Note) bool { return n.Kind == kind && strings.Contains(n.Text, words) }) {
		t.Errorf("no %s note with %q among %q", kind, words, view.Notes)
	}
}

func wantError(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

// keep saves a view in the folder PILLION_TEST_SHOTS, if that is set, for a person to look at.
func keep(t testing.TB, view browser.View) browser.View {
	if dir := os.Getenv("PILLION_TEST_SHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, strings.ReplaceAll(t.Name(), "/", "-")+".png"), view.Frame.PNG, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return view
}

func goTo(url string) actions.Action         { return actions.Action{Kind: actions.Goto, URL: url} }
func click(at *actions.Point) actions.Action { return actions.Action{Kind: actions.Click, At: at} }
func write(text string) actions.Action       { return actions.Action{Kind: actions.Type, Text: text} }
func press(keys ...string) actions.Action    { return actions.Action{Kind: actions.Keypress, Keys: keys} }
func point(x, y int) *actions.Point          { return &actions.Point{X: x, Y: y} }
func drag(path ...actions.Point) actions.Action {
	return actions.Action{Kind: actions.Drag, Path: path}
}

func (r *rig) pending() []browser.Request {
	return slices.DeleteFunc(r.Since(r.t.Context(), 0).Requests, func(request browser.Request) bool { return !request.Pending() })
}
