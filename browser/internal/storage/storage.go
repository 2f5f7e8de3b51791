// Package storage saves and restores what a window's sites have stored, and logs what they write.
package storage

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/pillion-dev/pillion/browser/internal/navigate"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A Store reads and writes the storage of one window. Only the caller whose turn it is may use it.
type Store struct {
	tree      *targets.Tree
	navigator *navigate.Navigator
	// known holds each origin's storage as it was last read or restored.
	known map[string][]Item

	mu sync.Mutex
	// visited holds the origins whose storage may have changed since it was last read.
	visited map[string]bool
}

// New returns a store, which notes the origins that the tree's tabs show from now on.
func New(tree *targets.Tree, navigator *navigate.Navigator) *Store {
	s := &Store{tree: tree, navigator: navigator, known: map[string][]Item{}, visited: map[string]bool{}}
	tree.Subscribe(targets.Hooks{DocumentCreated: func(d *targets.Document) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if targets.IsWeb(d.Origin) && d.IsMain() && !d.Host.Hidden() && len(s.visited) < maxOrigins {
			s.visited[d.Origin] = true
		}
	}})
	return s
}

// Read returns the window's cookies, and the local storage of the origins that its tabs have shown.
func (s *Store) Read(ctx context.Context) (*State, error) {
	jar, err := wire.CallBrowser(ctx, s.tree.Browser, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: s.tree.ID})
	if err != nil {
		return nil, err
	}
	if err := s.readOrigins(ctx); err != nil {
		return nil, fmt.Errorf("reading local storage: %w", err)
	}
	state := &State{Cookies: []Cookie{}, Origins: []Origin{}}
	for _, c := range jar.Cookies {
		state.Cookies = append(state.Cookies, Cookie{c.Name, c.Value, c.Domain, c.Path, c.Expires, c.HTTPOnly, c.Secure, cmp.Or(string(c.SameSite), "Lax")})
	}
	for _, origin := range slices.Sorted(maps.Keys(s.known)) {
		if items := s.known[origin]; len(items) > 0 {
			slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.Name, b.Name) })
			state.Origins = append(state.Origins, Origin{origin, slices.Clone(items)})
		}
	}
	return state, nil
}

// readOrigins brings s.known up to date: from open tabs where it can, and else through a hidden one.
func (s *Store) readOrigins(ctx context.Context) error {
	open := map[string]*targets.Document{}
	var left []string
	s.mu.Lock()
	for _, tab := range s.tree.Tabs() {
		if d := tab.Main(); d != nil && s.visited[d.Origin] {
			open[d.Origin] = d
		}
	}
	for origin := range s.visited {
		if open[origin] == nil {
			left = append(left, origin)
			delete(s.visited, origin)
		}
	}
	s.mu.Unlock()
	readFrom := func(origin string, d *targets.Document) error {
		items, err := targets.Eval[[]Item](ctx, d, script.Agent, "readStorage")
		if err == nil {
			s.known[origin] = items
		}
		return targets.Fatal(ctx, err) // a page that cannot answer now keeps what was read before
	}
	for origin, d := range open {
		if err := readFrom(origin, d); err != nil {
			return err
		}
	}
	return s.visitBlank(ctx, left, readFrom)
}

// Restore puts a saved state, which may be nil, into a new window.
func (s *Store) Restore(ctx context.Context, state *State) error {
	if state == nil {
		return nil
	}
	for _, c := range state.Cookies {
		cookie := &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: cmp.Or(c.Path, "/"), Expires: cdp.TimeSinceEpoch(max(0, c.Expires)),
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: network.CookieSameSite(c.SameSite),
		}
		if !c.Secure && c.SameSite == "None" { // other browsers save this, and Chrome would drop the cookie
			cookie.SameSite = ""
		}
		params := storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie}, BrowserContextID: s.tree.ID}
		if _, err := wire.CallBrowser(ctx, s.tree.Browser, storage.SetCookies, params); err != nil {
			return fmt.Errorf("restoring the cookie %q for %q: %w", c.Name, c.Domain, err)
		}
	}
	for _, origin := range state.Origins {
		s.known[origin.Origin] = slices.Clone(origin.LocalStorage)
	}
	return s.visitBlank(ctx, slices.Sorted(maps.Keys(s.known)), func(origin string, d *targets.Document) error {
		return targets.Run(ctx, d, script.Agent, "writeStorage", s.known[origin])
	})
}

// visitBlank opens an empty page on each origin, in a hidden tab and without asking its server.
func (s *Store) visitBlank(ctx context.Context, origins []string, visit func(origin string, d *targets.Document) error) (err error) {
	if len(origins) == 0 {
		return nil
	}
	tab, err := s.tree.OpenTab(ctx, true)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, tab.Close(context.WithoutCancel(ctx))) }()
	serveBlank(tab.Host)
	for _, origin := range origins {
		before := tab.Main()
		err := s.navigator.Load(ctx, tab, origin)
		if err == nil {
			err = s.tree.Waiter.Until(ctx, wire.Timeout, nil, func() bool {
				d := tab.Main()
				return d != nil && d != before && !tab.Host.Silent()
			})
		}
		if err == nil {
			err = visit(origin, tab.Main())
		}
		if err != nil {
			return fmt.Errorf("the storage of %q: %w", origin, err)
		}
	}
	return nil
}

// serveBlank answers all of a tab's requests with an empty page.
func serveBlank(h *targets.Host) {
	wire.On(h.Session, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		wire.Send(h.Session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: []byte(`<link rel=icon href="data:,">`),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})
	wire.Send(h.Session, fetch.Enable, fetch.EnableParams{})
	wire.Send(h.Session, network.Enable, network.EnableParams{})
	wire.Send(h.Session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
}
