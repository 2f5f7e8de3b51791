// Package sessiontest gives tests a small app that reports what it receives, and a session manager with a scripted model.
package sessiontest

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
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
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/loop/openai"
)

// Timeout is how long a test waits for a condition.
const Timeout = 30 * time.Second

// Password is the value of the secret PASSWORD.
const Password = `tr0ub4dor &"3`

// Clicks on the app's page.
var (
	ClickAdd      = fakemodel.Click(100, 25)
	ClickRemove   = fakemodel.Click(100, 75)
	ClickName     = fakemodel.Click(100, 125)
	ClickPassword = fakemodel.Click(100, 175)
	ClickExport   = fakemodel.Click(100, 225)
)

//go:embed page.html
var page string

// App is a page with two buttons, a sign-in form and a download. With ?animate it never stands still,
// and with ?confirm its buttons ask first.
type App struct {
	URL string

	mu   sync.Mutex
	said []string
}

// NewApp serves the app until the test ends.
func NewApp(t testing.TB) *App {
	app, mux := new(App), http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	mux.HandleFunc("POST /say", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		app.mu.Lock()
		defer app.mu.Unlock()
		app.said = append(app.said, string(body))
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, fmt.Sprintf("%q is wrong", r.FormValue("password")), http.StatusUnauthorized)
	})
	mux.HandleFunc("/export", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.html"`)
		fmt.Fprint(w, "<h1>Report</h1>")
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	app.URL = server.URL
	return app
}

// Said returns what the page has reported: "add", "remove", "cookie" if it loads with one, or "NAME:PASSWORD".
func (a *App) Said() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.said)
}

// Expect waits until the page has reported exactly this.
func (a *App) Expect(t testing.TB, want ...string) {
	t.Helper()
	Eventually(t, func() bool { return len(a.Said()) >= len(want) })
	if got := a.Said(); !slices.Equal(got, want) {
		t.Fatalf("the page said %q, not %q", got, want)
	}
}

// Eventually waits for a condition.
func Eventually(t testing.TB, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Timeout); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the condition never held")
		}
	}
}

// Config is a manager's config for the app, with the package's shared Chrome, the secret PASSWORD, and a model if there is a script.
func Config(t testing.TB, app *App, script fakemodel.Script) session.Config {
	config := session.Config{
		Store: trace.NewStore(t.TempDir()), Borrowed: browsertest.Browser(t), URL: app.URL, Secrets: new(secret.Set),
		Settings: browser.Settings{Display: actions.Size{Width: 800, Height: 600}},
	}
	Check(t, config.Secrets.Add(secret.Secret{Name: "PASSWORD", Value: Password}))
	if script != nil {
		model, err := openai.New(openai.Options{APIKey: fakemodel.Key, BaseURL: fakemodel.New(t, script).OpenAIURL})
		config.Agent = func(context.Context) (loop.Agent, error) { return loop.Agent{Model: model}, err }
	}
	return config
}

// Manager returns a manager that is closed when the test ends.
func Manager(t testing.TB, config session.Config) *session.Manager {
	manager := session.NewManager(config)
	t.Cleanup(func() { Check(t, manager.Close()) })
	return manager
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Bodies returns the events of one type that the trace in dir holds now.
func Bodies[T any](dir string) (bodies []T) {
	for event, err := range trace.Events(trace.Lines(dir, 0)) {
		if body, ok := Must(event, err).Body.(T); ok {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// Await returns the first event of a type that matches, waiting for it if need be.
func Await[T any](t testing.TB, dir string, matches func(T) bool) (found T) {
	t.Helper()
	Eventually(t, func() bool {
		all := Bodies[T](dir)
		i := slices.IndexFunc(all, matches)
		if i >= 0 {
			found = all[i]
		}
		return i >= 0
	})
	return found
}

// NoFileHolds fails the test if a file under dir holds the text.
func NoFileHolds(t testing.TB, dir, text string) {
	t.Helper()
	Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(string(Must(os.ReadFile(path))), text) {
			t.Errorf("%s holds %q", path, text)
		}
		return err
	}))
}
