package targets

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// maxCrashes is how often a tab is reloaded. One that crashes a third time will go on doing so.
const maxCrashes = 2

// A Tab is a page with its frames. A popup window is a tab too.
type Tab struct {
	Host *Host
	// Hidden marks a tab of Pillion's own, which is never in front.
	Hidden bool

	id     target.ID
	second wire.Pending[target.AttachToTargetResult]
	opener *Tab
	// byPage marks one that a page opened.
	byPage     bool
	url, title string
	// freezes counts the stalls since the action began.
	freezes, crashes int
}

// A TabState is what a tab is like at one moment.
type TabState struct {
	URL, Title string
	// Frozen is true once stopping its scripts has not helped.
	Gone, Crashed, Frozen bool
	// Navigating is true while its main frame waits for a server. Asked is when it began to, or the page asked for that.
	Navigating bool
	Asked      time.Time
}

// State returns what the tab is like now.
func (tab *Tab) State() TabState {
	return read(tab.Host.tree, func() TabState {
		h := tab.Host
		return TabState{
			URL: tab.url, Title: tab.title, Gone: h.gone, Crashed: h.crashed, Frozen: tab.frozen(),
			Navigating: h.Root.navigation.loader != "", Asked: h.Root.navigation.since,
		}
	})
}

func (tab *Tab) frozen() bool { return tab.freezes > 1 }

// Main returns the tab's top document, or nil between two.
func (tab *Tab) Main() *Document { return tab.Host.Root.Document() }

// SecondSession returns another session with the tab, for commands that must not meet the settings of its first.
func (tab *Tab) SecondSession(ctx context.Context) (wire.Session, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, wire.Timeout, wire.ErrStalled)
	defer cancel()
	attached, err := tab.second.Result(ctx)
	return tab.Host.tree.Conn.Session(attached.SessionID), err
}

// SetTitle records what the tab's page calls itself.
func (tab *Tab) SetTitle(title string) {
	tab.Host.tree.update(func() { tab.title = clip.To(clip.Text, title) })
}

// ReadTitle brings the tab's title up to date, if its page can answer.
func (tab *Tab) ReadTitle(ctx context.Context) error {
	title, err := Eval[string](ctx, tab.Main(), script.Agent, "title")
	if err == nil {
		tab.SetTitle(title)
	}
	return Fatal(ctx, err)
}

// OpenerIfBlank returns the tab whose page opened this one after a time, as long as this one is blank.
func (tab *Tab) OpenerIfBlank(since time.Time) *Tab {
	return read(tab.Host.tree, func() *Tab {
		if tab.byPage && tab.url == Blank && tab.Host.Root.born.After(since) {
			return tab.opener
		}
		return nil
	})
}

// Revive has load bring a crashed tab back, unless it keeps crashing, and reports whether that worked.
func (tab *Tab) Revive(load func() error) (revived bool) {
	t := tab.Host.tree
	t.update(func() {
		tab.crashes++
		revived = tab.crashes <= maxCrashes
		tab.Host.crashed = !revived
	})
	if revived && load() != nil {
		t.update(func() { tab.Host.crashed = true })
		return false
	}
	return revived
}

// Close closes the tab without asking its page.
func (tab *Tab) Close(ctx context.Context) error {
	t := tab.Host.tree
	_, err := wire.CallBrowser(ctx, t.Browser, target.CloseTarget, target.CloseTargetParams{TargetID: tab.id})
	if err := Fatal(ctx, err); err != nil {
		return err
	}
	return t.Waiter.Pause(ctx, t.FrozenAfter(), tab.Host.Gone)
}
