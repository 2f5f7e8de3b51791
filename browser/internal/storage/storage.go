// Package storage saves and restores what a window's sites have stored, and logs what they write.
package storage

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/browser/internal/navigate"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
	"github.com/pillion-dev/pillion/internal/origin"
)

// A Store reads and writes the storage of one window. Only the caller whose turn it is may use it.
type Store struct {
	tree      *targets.Tree
	navigator *navigate.Navigator
	// known holds each origin's storage as it was last read or restored.
	known map[string]contents

	mu sync.Mutex
	// visited holds the origins whose storage may have changed since it was last read.
	visited map[string]bool
	// seeds are the scripts that will give the first tab its saved session storage, by origin.
	seeds map[string]seed
}

// contents is an origin's storage as the page's script gives it.
type contents struct {
	Origin
	Omitted []string `json:"omitted"`
}

type seed struct {
	host *targets.Host
	id   page.ScriptIdentifier
}

// New returns a store, which notes the origins that the tree's tabs show from now on.
func New(tree *targets.Tree, navigator *navigate.Navigator) *Store {
	s := &Store{tree: tree, navigator: navigator, known: map[string]contents{}, visited: map[string]bool{}, seeds: map[string]seed{}}
	tree.Subscribe(targets.Hooks{DocumentCreated: s.documentCreated})
	return s
}

func (s *Store) documentCreated(d *targets.Document) {
	if !targets.IsWeb(d.Origin) || !d.IsMain() || d.Host.Hidden() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.visited) < maxOrigins {
		s.visited[d.Origin] = true
	}
	// The seed has run. Were it left, signing out would not last beyond a reload.
	if seed := s.seeds[d.Origin]; seed.host == d.Host {
		wire.Send(d.Host.Session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: seed.id})
		delete(s.seeds, d.Origin)
	}
}

// Read returns the window's cookies, and the storage of the origins that its tabs have shown.
func (s *Store) Read(ctx context.Context) (*State, error) {
	cookies, err := s.Cookies(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.readOrigins(ctx); err != nil {
		return nil, fmt.Errorf("reading the page's storage: %w", err)
	}
	state := &State{Cookies: cookies, Origins: []Origin{}}
	for _, name := range slices.Sorted(maps.Keys(s.known)) {
		stored := s.known[name]
		if !stored.isEmpty() {
			state.Origins = append(state.Origins, stored.Origin)
		}
		for _, database := range stored.Omitted {
			state.Omitted = append(state.Omitted, fmt.Sprintf("at %s, %s", name, database))
		}
	}
	return state, nil
}

// readOrigins brings s.known up to date: from open tabs where it can, and else through a hidden one.
func (s *Store) readOrigins(ctx context.Context) error {
	open, left := s.takeVisited()
	readFrom := func(name string, d *targets.Document) error {
		now, err := targets.Eval[contents](ctx, d, script.Storage, "read")
		if err != nil {
			return targets.Fatal(ctx, err) // a page that cannot answer now keeps what was read before
		}
		before := s.known[name]
		now.Origin.Origin, now.Files = name, before.Files
		if d.Host.Hidden() { // session storage belongs to a tab
			now.SessionStorage = before.SessionStorage
		}
		s.known[name] = now
		return nil
	}
	for name, d := range open {
		if err := readFrom(name, d); err != nil {
			return err
		}
	}
	return s.visitBlank(ctx, left, readFrom)
}

// takeVisited returns a document for each visited origin that a tab still shows, the front one's if it can. It forgets the others, and returns them too.
func (s *Store) takeVisited() (open map[string]*targets.Document, left []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	open = map[string]*targets.Document{}
	for _, tab := range s.tree.Tabs() {
		if d := tab.Main(); d != nil && s.visited[d.Origin] && (open[d.Origin] == nil || tab == s.tree.Front()) {
			open[d.Origin] = d
		}
	}
	for name := range s.visited {
		if open[name] == nil {
			left = append(left, name)
			delete(s.visited, name)
		}
	}
	return open, left
}

// Restore puts a valid state, which may be nil, into a new window.
func (s *Store) Restore(ctx context.Context, state *State) error {
	if state == nil {
		return nil
	}
	if err := s.restoreCookies(ctx, state.Cookies); err != nil {
		return err
	}
	var toVisit []string
	for _, saved := range state.Origins {
		saved.Origin = origin.Of(saved.Origin)
		s.known[saved.Origin] = contents{Origin: merge(s.known[saved.Origin].Origin, saved)}
	}
	for name, saved := range s.known {
		if err := s.seedSession(ctx, saved.Origin); err != nil {
			return err
		}
		if len(saved.LocalStorage)+len(saved.IndexedDB)+len(saved.Files) > 0 {
			toVisit = append(toVisit, name)
		}
	}
	return s.visitBlank(ctx, toVisit, func(name string, d *targets.Document) error {
		return targets.Run(ctx, d, script.Storage, "write", s.known[name].Origin)
	})
}

// merge joins two entries for one origin. Of two items with one name, the later is written last.
func merge(a, b Origin) Origin {
	return Origin{
		Origin:       b.Origin,
		LocalStorage: append(append([]Item{}, a.LocalStorage...), b.LocalStorage...), SessionStorage: slices.Concat(a.SessionStorage, b.SessionStorage),
		IndexedDB: slices.Concat(a.IndexedDB, b.IndexedDB), Files: slices.Concat(a.Files, b.Files),
	}
}

// seedSession has the first tab fill an origin's session storage when it gets there, before the page's scripts run.
func (s *Store) seedSession(ctx context.Context, saved Origin) error {
	tab := s.tree.Front()
	u, err := url.Parse(saved.Origin)
	if len(saved.SessionStorage) == 0 || tab == nil || err != nil {
		return err
	}
	source := script.Agent.Call("seedSession", origin.OfURL(s.navigator.Gate.AsHTTPS(ctx, u)), saved.SessionStorage)
	added, err := targets.Ask(ctx, tab.Host, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	if err != nil {
		return cmp.Or(targets.Fatal(ctx, err), fmt.Errorf("restoring the session storage of %s: %w", saved.Origin, err))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seeds[saved.Origin] = seed{tab.Host, added.Identifier}
	return nil
}
