package browser

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/wire"
	"github.com/pillion-dev/pillion/screenshot"
)

const (
	maxTabs = 20
	blank   = "about:blank"
)

// A tab is a page with its frames. A popup is a tab too.
type tab struct {
	*host
	targetID target.ID
	opener   *tab
	// hidden marks a tab of Pillion's own, which is never in front.
	hidden bool
	// byPage marks one that a page opened.
	byPage     bool
	url, title string
	// last is its latest picture, which stands in while it cannot give one.
	last screenshot.Frame
	// freezes counts the stalls since it last answered in time.
	freezes, crashes int
}

func (t *tab) frozen() bool { return t.freezes > 1 }

// An order is a tab that openTab is waiting for. Its URL tells it from the tabs that pages open.
type order struct {
	url    string
	hidden bool
	tab    *tab
}

// openTab opens a blank tab, in front unless it is hidden.
func (w *Window) openTab(ctx context.Context, hidden bool) (*tab, error) {
	o := &order{url: blank + "#" + rand.Text(), hidden: hidden}
	w.update(func() { w.ordered = o })
	params := target.CreateTargetParams{URL: o.url, BrowserContextID: w.id, NewWindow: new(true)}
	if _, err := call(ctx, w.browser.root, target.CreateTarget, params); err != nil {
		return nil, err
	}
	err := w.until(ctx, commandTimeout, nil, func() bool {
		return o.tab != nil && o.tab.root.document != nil && !w.silent(o.tab.host) || o.tab != nil && (o.tab.gone || o.tab.crashed)
	})
	if err == nil {
		err = w.awaitNewTab(ctx, o.tab, o.tab.ready)
	}
	if errors.Is(err, errLate) {
		return nil, errStalled
	}
	return read(w, func() *tab { return o.tab }), err
}

// awaitNewTab waits for a reply from a tab that is being set up, which a crashed one never gives.
func (w *Window) awaitNewTab(ctx context.Context, t *tab, reply *wire.Reply) error {
	err := w.until(ctx, commandTimeout, reply.Done(), func() bool { return t.crashed })
	switch {
	case errors.Is(err, errLate):
		return errStalled
	case err == nil && read(w, func() bool { return t.crashed }):
		return errNewTabCrashed
	}
	return err
}

func (w *Window) tabAttached(e target.EventAttachedToTarget) {
	info := e.TargetInfo
	t := &tab{targetID: info.TargetID, url: blank}
	t.host = &host{Session: w.browser.conn.Session(e.SessionID), tab: t, root: w.frameOf(t, cdp.FrameID(info.TargetID))}
	ordered := w.ordered != nil && w.ordered.tab == nil && (info.URL == w.ordered.url || info.URL == "" && info.OpenerID == "")
	if ordered {
		w.ordered.tab, t.hidden = t, w.ordered.hidden
	}
	w.setUp(t.host)
	switch {
	case t.hidden:
	case len(w.tabs) >= maxTabs:
		wire.Send(w.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.targetID})
		w.note("tab", "A new tab was closed: at most %d can be open.", maxTabs)
	default:
		t.opener = w.front
		if i := slices.IndexFunc(w.tabs, func(other *tab) bool { return other.targetID == info.OpenerID }); i >= 0 {
			t.opener = w.tabs[i]
		}
		w.tabs = append(w.tabs, t)
		w.bringForward(t)
		if t.byPage = !ordered; t.byPage {
			w.activity.newTab = t
			w.matchTab()
			w.note("tab", "A new tab opened and is now in front. Ctrl+W closes it, and Ctrl+Tab switches tabs.")
		}
	}
}

// bringForward makes a tab the one that is seen and acted on. The caller holds w.mu.
func (w *Window) bringForward(t *tab) {
	if t == w.front {
		return
	}
	w.dropPopups(func(p *popup) bool { return !p.holds })
	w.front = t
	w.activity.count++
	if t != nil {
		wire.Send(t.Session, page.BringToFront, cdp.Empty{})
	}
	w.recast()
}

// followReusedTab brings forward the tab that the action has sent to a new page by its name. The caller holds w.mu.
func (w *Window) followReusedTab() {
	for _, t := range w.tabs {
		sent := t.root.navigation.since.After(w.activity.since) || t.root.committed.After(w.activity.since)
		if sent && t.opener == w.front {
			w.bringForward(t)
			w.note("tab", "The page opened in a tab that was open already, which is now in front.")
			return
		}
	}
}

func (w *Window) tabClosed(t *tab) {
	w.removeFrame(t.root)
	w.dropPopups(func(p *popup) bool { return p.tab == t })
	w.tabs = slices.DeleteFunc(w.tabs, func(other *tab) bool { return other == t })
	opener := t.opener
	t.opener, t.last = nil, screenshot.Frame{}
	switch {
	case t != w.front:
	case len(w.tabs) == 0:
		w.bringForward(nil)
		w.note("tab", "The last tab closed, so a blank one was opened.")
	default:
		if !slices.Contains(w.tabs, opener) {
			opener = w.tabs[len(w.tabs)-1]
		}
		w.bringForward(opener)
		w.note("tab", "The tab closed. The one at %s is in front again.", cut(opener.url, maxNoteURL))
	}
}

// closeTab closes a tab without asking its page.
func (w *Window) closeTab(ctx context.Context, t *tab) error {
	_, err := call(ctx, w.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.targetID})
	return cmp.Or(fatal(ctx, err), w.pause(ctx, w.browser.frozenAfter, func() bool { return t.gone }))
}

// switchTab brings forward the tab that pick chooses, given the front one's place and the number of tabs.
func (w *Window) switchTab(pick func(front, count int) int) {
	w.update(func() {
		if len(w.tabs) == 0 {
			return
		}
		i := (pick(slices.Index(w.tabs, w.front), len(w.tabs)) + len(w.tabs)) % len(w.tabs)
		w.bringForward(w.tabs[i])
		w.note("tab", "Tab %d of %d is in front.", i+1, len(w.tabs))
	})
}

// A Tab is one of a window's open tabs.
type Tab struct {
	URL, Title string
	Front      bool
}

// Tabs lists the open tabs in the order of Ctrl+1, Ctrl+2 and so on.
func (w *Window) Tabs(ctx context.Context) ([]Tab, error) {
	if err := w.takeTurn(ctx); err != nil {
		return nil, err
	}
	defer w.endTurn()
	var listed []Tab
	for _, t := range read(w, func() []*tab { return slices.Clone(w.tabs) }) {
		if err := w.readTitle(ctx, t); err != nil {
			return nil, err
		}
		listed = append(listed, read(w, func() Tab { return Tab{t.url, t.title, t == w.front} }))
	}
	return listed, nil
}

// readTitle brings a tab's title up to date, if its page can answer.
func (w *Window) readTitle(ctx context.Context, t *tab) error {
	title, err := eval[string](ctx, w, w.mainDocument(t), script.Agent, "title")
	if err == nil {
		w.update(func() { t.title = cut(title, maxText) })
	}
	return fatal(ctx, err)
}

// frontTab returns the tab in front, opening one if the last has closed.
func (w *Window) frontTab(ctx context.Context) (*tab, error) {
	if err := w.mend(ctx); err != nil {
		return nil, err
	}
	if t := read(w, func() *tab { return w.front }); t != nil {
		return t, nil
	}
	return nil, errInterrupted
}

// setURL records where a tab is. The caller holds w.mu.
func (w *Window) setURL(t *tab, url string) {
	if url = w.gate.Lower(url); strings.HasPrefix(url, blank) {
		url = blank
	}
	if url != t.url && !t.hidden && !w.events.crowded() {
		w.events.add(Navigation{URL: cut(url, maxText)})
	}
	t.url = url
}
