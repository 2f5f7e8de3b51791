package targets

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/waiter"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// MaxTabs keeps a page that opens tabs in a loop from using up the machine.
	MaxTabs = 20
	// Blank is the URL of a tab with no page.
	Blank = "about:blank"
)

// ErrNewTabCrashed means that opening another may well work.
var ErrNewTabCrashed = errors.New("a new tab crashed before it could be used")

// An order is a tab that OpenTab is waiting for. Its URL tells it from the tabs that pages open.
type order struct {
	url    string
	hidden bool
	tab    *Tab
}

// OpenTab opens a blank tab, in front unless it is hidden. Only one caller may do so at a time.
func (t *Tree) OpenTab(ctx context.Context, hidden bool) (*Tab, error) {
	o := &order{url: Blank + "#" + rand.Text(), hidden: hidden}
	t.update(func() { t.ordered = o })
	params := target.CreateTargetParams{
		URL: o.url, BrowserContextID: t.ID, NewWindow: new(true), Width: int64(t.Screen.Width), Height: int64(t.Screen.Height),
	}
	if _, err := wire.CallBrowser(ctx, t.Browser, target.CreateTarget, params); err != nil {
		return nil, err
	}
	var tab *Tab
	var ready *wire.Reply
	err := t.Waiter.Until(ctx, wire.Timeout, nil, func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		if o.tab == nil || o.tab.Host.ready == nil {
			return false
		}
		h := o.tab.Host
		tab, ready = o.tab, h.ready
		return h.gone || h.crashed || h.Root.document != nil && !h.silent()
	})
	if err != nil {
		return nil, stalledIfLate(err)
	}
	return tab, tab.AwaitSetUp(ctx, ready)
}

// AwaitSetUp waits for a reply from a tab that is being set up, which a crashed one never gives.
func (tab *Tab) AwaitSetUp(ctx context.Context, reply *wire.Reply) error {
	err := tab.Host.tree.Waiter.Until(ctx, wire.Timeout, reply.Done(), tab.Host.Crashed)
	if err == nil && tab.Host.Crashed() {
		return ErrNewTabCrashed
	}
	return stalledIfLate(err)
}

func stalledIfLate(err error) error {
	if errors.Is(err, waiter.ErrLate) {
		return wire.ErrStalled
	}
	return err
}

func (t *Tree) tabAttached(e target.EventAttachedToTarget) {
	info := e.TargetInfo
	tab := &Tab{id: info.TargetID, url: Blank}
	tab.second = wire.Send(t.Browser, target.AttachToTarget, target.AttachToTargetParams{TargetID: tab.id, Flatten: new(true)})
	tab.Host = t.newHost(e, tab)
	tab.Host.Root = t.frameOf(tab, cdp.FrameID(info.TargetID))
	o := t.ordered
	ordered := o != nil && o.tab == nil && (info.URL == o.url || info.URL == "" && info.OpenerID == "")
	if ordered {
		o.tab, tab.Hidden = tab, o.hidden
	}
	t.setUp(tab.Host)
	if tab.Hidden {
		return
	}
	if len(t.tabs) >= MaxTabs {
		t.due = append(t.due, func() { wire.Send(t.Browser, target.CloseTarget, target.CloseTargetParams{TargetID: tab.id}) })
		t.Notes.Add("tab", "A new tab was closed: at most %d can be open.", MaxTabs)
		return
	}
	tab.opener, tab.byPage = t.front, !ordered
	if i := slices.IndexFunc(t.tabs, func(other *Tab) bool { return other.id == info.OpenerID }); i >= 0 {
		tab.opener = t.tabs[i]
	}
	t.tabs = append(t.tabs, tab)
	t.bringForward(tab)
	if tab.byPage {
		t.newTab = tab
		t.catchUp(tab.Host)
		t.matchTab()
		t.Notes.Add("tab", "A new tab opened and is now in front. Ctrl+W closes it, and Ctrl+Tab switches tabs.")
	}
}

// BringForward makes a tab the one that is seen and acted on.
func (t *Tree) BringForward(tab *Tab) { t.update(func() { t.bringForward(tab) }) }

func (t *Tree) bringForward(tab *Tab) {
	if tab == t.front {
		return
	}
	t.front = tab
	t.changes++
	if tab != nil {
		wire.Send(tab.Host.Session, page.BringToFront, cdp.Empty{})
	}
	t.publish(func(hooks Hooks) {
		if hooks.FrontChanged != nil {
			hooks.FrontChanged()
		}
	})
}

// BeginAction forgets the front tab's stalls and, unless the last action's work is carried over, the tabs that it asked for.
func (t *Tree) BeginAction(carried bool) {
	t.update(func() {
		if !carried {
			t.askedTab, t.newTab = navigation{}, nil
		}
		if t.front != nil {
			t.front.freezes = 0
		}
	})
}

// FollowReusedTab brings forward the tab that the front one has sent to a new page, by its name, after a time.
func (t *Tree) FollowReusedTab(since time.Time) {
	t.update(func() {
		for _, tab := range t.tabs {
			root := tab.Host.Root
			sent := root.navigation.since.After(since) || root.committed.After(since)
			if sent && tab.opener == t.front {
				t.bringForward(tab)
				t.Notes.Add("tab", "The page opened in a tab that was open already, which is now in front.")
				return
			}
		}
	})
}

// SwitchTab brings forward the tab that pick chooses, given the front one's place and the number of tabs.
func (t *Tree) SwitchTab(pick func(front, count int) int) {
	t.update(func() {
		count := len(t.tabs)
		if count == 0 {
			return
		}
		i := (pick(slices.Index(t.tabs, t.front), count) + count) % count
		t.bringForward(t.tabs[i])
		t.Notes.Add("tab", "Tab %d of %d is in front.", i+1, count)
	})
}

func (t *Tree) tabClosed(tab *Tab) {
	t.removeFrame(tab.Host.Root)
	t.tabs = slices.DeleteFunc(t.tabs, func(other *Tab) bool { return other == tab })
	opener := tab.opener
	tab.opener = nil
	switch {
	case tab != t.front:
	case len(t.tabs) == 0:
		t.bringForward(nil)
		t.Notes.Add("tab", "The last tab closed, so a blank one was opened.")
	default:
		if !slices.Contains(t.tabs, opener) {
			opener = t.tabs[len(t.tabs)-1]
		}
		t.bringForward(opener)
		t.Notes.Add("tab", "The tab closed. The one at %s is in front again.", clip.To(clip.Quote, opener.url))
	}
}

func (t *Tree) setURL(tab *Tab, chromeURL string) {
	url := t.AppURL(chromeURL)
	if strings.HasPrefix(url, Blank) {
		url = Blank
	}
	if url != tab.url && !tab.Hidden {
		t.publish(func(hooks Hooks) { fire(hooks.Navigated, url) })
	}
	tab.url = url
}
