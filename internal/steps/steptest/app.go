// Package steptest has an app and a rig for testing steps on a real browser.
package steptest

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	st "github.com/pillion-dev/pillion/internal/sessiontest"
)

//go:embed pages
var pages embed.FS

// Page returns the markup of a file under pages.
func Page(name string) string { return string(st.Must(pages.ReadFile("pages/" + name + ".html"))) }

// An App serves the files under pages, unless [App.Show] replaces them. A write, and any request under /api/,
// is answered with its ?status= and ?answer=. A page tells the test what it has received by calling say.
type App struct {
	URL string

	mu       sync.Mutex
	shown    map[string]string
	handlers map[string]http.HandlerFunc
	said     []string
	writes   []string
}

// NewApp serves an app until the test ends.
func NewApp(t testing.TB) *App {
	a := &App{shown: map[string]string{}, handlers: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(a)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	a.URL = server.URL
	return a
}

// Show sets the markup of a page, or the answer of a path under /api/.
func (a *App) Show(path, content string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.shown[path] = content
}

// Handle gives a path a handler of its own.
func (a *App) Handle(path string, handler http.HandlerFunc) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.handlers[path] = handler
}

// Take returns what the pages have said and written since the last call.
func (a *App) Take() (said, writes []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	said, writes, a.said, a.writes = a.said, a.writes, nil, nil
	return said, writes
}

func (a *App) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	handler := a.handlers[r.URL.Path]
	a.mu.Unlock()
	if handler == nil {
		handler = a.serve
	}
	handler(w, r)
}

func (a *App) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a request that was cut off gives what it has
	a.mu.Lock()
	defer a.mu.Unlock()
	content, shown := a.shown[r.URL.Path]
	file, err := pages.ReadFile("pages" + r.URL.Path + ".html")
	switch query := r.URL.Query(); {
	case r.URL.Path == "/say":
		a.said = append(a.said, st.Must(url.PathUnescape(r.URL.RawQuery)))
	case r.URL.Path == "/export":
		w.Header().Set("Content-Disposition", `attachment; filename="orders.csv"`)
		fmt.Fprint(w, "id,total\n7,22")
	case r.Method != http.MethodGet || strings.HasPrefix(r.URL.Path, "/api/"):
		if r.Method != http.MethodGet {
			a.writes = append(a.writes, r.URL.Path+" "+string(body))
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(st.Must(strconv.Atoi(cmp.Or(query.Get("status"), "201"))))
		fmt.Fprint(w, cmp.Or(query.Get("answer"), content, "{}"))
	case shown || err == nil || r.URL.Path == "/":
		fmt.Fprint(w, Page("head"))
		fmt.Fprint(w, cmp.Or(content, string(file)))
	default:
		http.NotFound(w, r)
	}
}
