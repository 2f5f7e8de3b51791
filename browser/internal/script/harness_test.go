package script_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/browsertest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const head = `<!doctype html><meta charset=utf-8><style>
	body { font: 16px sans-serif }
	.box { border: 1px solid #999; padding: 8px; margin: 8px 0 }
	.flex { display: flex; gap: 20px }
	.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0) }
</style>`

// A stage is one window that shows one piece of markup after another.
type stage struct {
	*browser.Window
	url    string
	markup atomic.Value
}

func newStage(t testing.TB) *stage {
	s := &stage{Window: browsertest.Open(t, browser.Settings{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, head, s.markup.Load())
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *stage) show(t testing.TB, markup string) {
	t.Helper()
	if s.markup.Swap(markup) == markup {
		return
	}
	if _, err := s.Do(t.Context(), actions.Action{Kind: actions.Goto, URL: s.url}, browser.Settled); err != nil {
		t.Fatal(err)
	}
}

func (s *stage) find(t testing.TB, q browser.Query) []browser.Element {
	t.Helper()
	found, err := s.Find(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func (s *stage) one(t testing.TB, q browser.Query) browser.Element {
	t.Helper()
	found := s.find(t, q)
	if len(found) != 1 {
		t.Fatalf("found %v, want one element", found)
	}
	return found[0]
}

func (s *stage) text(t testing.TB) string {
	t.Helper()
	text, err := s.Text(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// ids spells what a query finds by the elements' ids, with a ~ before each that is only a partial match.
func (s *stage) ids(t testing.TB, q browser.Query) string {
	t.Helper()
	var ids []string
	for _, e := range s.find(t, q) {
		id := e.Attributes["id"]
		if id == "" {
			id = e.String()
		}
		if e.Partial {
			id = "~" + id
		}
		ids = append(ids, id)
	}
	return strings.Join(ids, " ")
}

// A search is a query on some markup, and the ids of what it must find.
type search struct {
	name, markup string
	query        browser.Query
	want         string
}

func runSearches(t *testing.T, searches []search) {
	t.Parallel()
	s := newStage(t)
	for _, c := range searches {
		t.Run(c.name, func(t *testing.T) {
			s.show(t, c.markup)
			if got := s.ids(t, c.query); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
}

func text(words string) browser.Query  { return browser.Query{Text: words} }
func field(words string) browser.Query { return browser.Query{Text: words, Field: true} }
func css(selector string) browser.Query {
	return browser.Query{CSS: selector}
}

func in(q browser.Query, row string) browser.Query {
	q.In = &browser.Query{Text: row}
	return q
}
