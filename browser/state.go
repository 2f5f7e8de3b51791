package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/wire"
	"github.com/pillion-dev/pillion/internal/files"
)

const (
	maxOrigins   = 200
	maxMegabytes = 32 // of a saved sign-in or a CA file
)

// StorageState is a saved sign-in: cookies and local storage, in Playwright's format.
type StorageState struct {
	Cookies []Cookie        `json:"cookies"`
	Origins []OriginStorage `json:"origins"`
}

// A Cookie is one of a [StorageState].
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds, and -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is "Strict", "Lax" or "None".
	SameSite string `json:"sameSite"`
}

// OriginStorage is one origin's local storage.
type OriginStorage struct {
	Origin       string        `json:"origin"`
	LocalStorage []StorageItem `json:"localStorage"`
}

// A StorageItem is one entry of local storage.
type StorageItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// LoadState reads a file that [StorageState.Save] or Playwright wrote.
func LoadState(path string) (*StorageState, error) {
	data, err := files.ReadText(path, maxMegabytes)
	if err != nil {
		return nil, fmt.Errorf("reading the saved sign-in: %w", err)
	}
	var state StorageState
	if err = json.Unmarshal(data, &state); err == nil && state.Cookies == nil && state.Origins == nil {
		err = errors.New("it has neither")
	}
	if err != nil {
		return nil, fmt.Errorf(`%s is not a storage state, a JSON object with "cookies" and "origins": %w`, path, err)
	}
	if len(state.Origins) > maxOrigins {
		return nil, fmt.Errorf("%s holds %d origins: the limit is %d", path, len(state.Origins), maxOrigins)
	}
	return &state, nil
}

// Save writes the state to a file that only its owner can read, replacing any old one whole.
func (s *StorageState) Save(path string) error {
	data, err := json.MarshalIndent(s, "", "  ")
	if err == nil {
		err = files.Save(path, append(data, '\n'), 0o600)
	}
	if err != nil {
		return fmt.Errorf("saving the sign-in: %w", err)
	}
	return nil
}

// State returns the window's cookies, and the local storage of the origins that its tabs have shown.
func (w *Window) State(ctx context.Context) (*StorageState, error) {
	if err := w.takeTurn(ctx); err != nil {
		return nil, err
	}
	defer w.endTurn()
	jar, err := call(ctx, w.browser.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: w.id})
	if err != nil {
		return nil, err
	}
	if err := w.readStorage(ctx); err != nil {
		return nil, fmt.Errorf("reading local storage: %w", err)
	}
	state := &StorageState{Cookies: []Cookie{}, Origins: []OriginStorage{}}
	for _, c := range jar.Cookies {
		state.Cookies = append(state.Cookies, Cookie{c.Name, c.Value, c.Domain, c.Path, c.Expires, c.HTTPOnly, c.Secure, cmp.Or(string(c.SameSite), "Lax")})
	}
	for _, origin := range slices.Sorted(maps.Keys(w.stored)) {
		if items := w.stored[origin]; len(items) > 0 {
			slices.SortFunc(items, func(a, b StorageItem) int { return cmp.Compare(a.Name, b.Name) })
			state.Origins = append(state.Origins, OriginStorage{origin, slices.Clone(items)})
		}
	}
	return state, nil
}

// readStorage brings w.stored up to date: from open tabs where it can, and else through a hidden one.
func (w *Window) readStorage(ctx context.Context) error {
	open := map[string]*document{}
	var left []string
	w.update(func() {
		for _, t := range w.tabs {
			if d := t.root.document; d != nil && w.visited[d.origin] {
				open[d.origin] = d
			}
		}
		for origin := range w.visited {
			if open[origin] == nil {
				left = append(left, origin)
				delete(w.visited, origin)
			}
		}
	})
	readFrom := func(origin string, d *document) error {
		items, err := eval[[]StorageItem](ctx, w, d, script.Agent, "readStorage")
		if err == nil {
			w.stored[origin] = items
		}
		return fatal(ctx, err) // a page that cannot answer now keeps what was read before
	}
	for origin, d := range open {
		if err := readFrom(origin, d); err != nil {
			return err
		}
	}
	return w.visitBlank(ctx, left, readFrom)
}

func (w *Window) restore(ctx context.Context, state *StorageState) error {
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
		if _, err := call(ctx, w.browser.root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie}, BrowserContextID: w.id}); err != nil {
			return fmt.Errorf("restoring the cookie %q for %q: %w", c.Name, c.Domain, err)
		}
	}
	for _, origin := range state.Origins {
		w.stored[origin.Origin] = slices.Clone(origin.LocalStorage)
	}
	return w.visitBlank(ctx, slices.Sorted(maps.Keys(w.stored)), func(origin string, d *document) error {
		_, err := eval[struct{}](ctx, w, d, script.Agent, "writeStorage", w.stored[origin])
		return err
	})
}

// visitBlank opens an empty page on each origin, in a hidden tab and without asking its server.
func (w *Window) visitBlank(ctx context.Context, origins []string, visit func(origin string, d *document) error) (err error) {
	if len(origins) == 0 {
		return nil
	}
	t, err := w.openTab(ctx, true)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, w.closeTab(context.WithoutCancel(ctx), t)) }()
	wire.Send(t.Session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	for _, origin := range origins {
		before := w.mainDocument(t)
		err := w.navigate(ctx, t, origin)
		if err == nil {
			err = w.until(ctx, commandTimeout, nil, func() bool { return t.root.document != nil && t.root.document != before && !w.silent(t.host) })
		}
		if err == nil {
			err = visit(origin, w.mainDocument(t))
		}
		if err != nil {
			return fmt.Errorf("the storage of %q: %w", origin, err)
		}
	}
	return nil
}

func serveBlank(h *host, e fetch.EventRequestPaused) {
	wire.Send(h.Session, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: []byte(`<link rel=icon href="data:,">`),
		ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
	})
}
