package targets

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// A navigation is a frame's way to its next document. The zero value is none.
type navigation struct {
	url   string
	since time.Time
	// loader is empty while the page has only asked for it.
	loader cdp.LoaderID
	// requesting is true while the request for the document is open.
	requesting bool
}

func (t *Tree) trackNavigation(h *Host) {
	on(h, page.WindowOpen, func(e page.EventWindowOpen) { t.expectTab(e.URL) })
	on(h, page.FrameRequestedNavigation, t.navigationAsked)
	on(h, page.FrameStartedNavigating, func(e page.EventFrameStartedNavigating) {
		if !strings.HasSuffix(strings.ToLower(string(e.NavigationType)), "samedocument") {
			t.navigationStarted(t.frames[e.FrameID], e.URL, e.LoaderID)
		}
	})
	on(h, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) {
		// While the new document's request is open, it is the old document that has stopped.
		if f := t.frames[e.FrameID]; f != nil && f.navigation.loader != "" && !f.navigation.requesting {
			t.endNavigation(f)
		}
	})
	on(h, page.FrameNavigated, func(e page.EventFrameNavigated) { t.committed(h, e.Frame) })
	on(h, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		f := t.frames[e.FrameID]
		if f != nil && (f.navigation.loader == "" || f.navigation.url == e.URL) {
			t.endNavigation(f)
		}
		if f == h.Tab.Host.Root {
			t.setURL(h.Tab, e.URL)
		}
	})
}

// IsWeb reports whether a URL or an origin is http or https.
func IsWeb(url string) bool {
	return strings.HasPrefix(url, "http:") || strings.HasPrefix(url, "https:")
}

var ownScheme = regexp.MustCompile(`^(https?|about|blob|data|javascript|file|chrome[a-z-]*):|^$`)

func forAnotherProgram(url string) bool { return !ownScheme.MatchString(url) }

func (t *Tree) navigationAsked(e page.EventFrameRequestedNavigation) {
	f := t.frames[e.FrameID]
	switch {
	case e.Disposition == "newTab" || e.Disposition == "newWindow":
		t.expectTab(e.URL)
	case forAnotherProgram(e.URL):
		t.Notes.AddLink(e.URL)
	case f != nil && f.navigation.loader == "" && e.Disposition == "currentTab" && IsWeb(e.URL):
		f.navigation = navigation{url: e.URL, since: time.Now()}
	}
}

// expectTab has settling wait for a tab that a page has asked for, and then for its first page.
func (t *Tree) expectTab(url string) {
	if IsWeb(url) || strings.HasPrefix(url, "blob:") || url == Blank || forAnotherProgram(url) {
		t.askedTab = navigation{url: url, since: time.Now()}
		t.matchTab()
	}
}

// matchTab pairs a page's request for a tab with the tab, whichever Chrome reported first.
func (t *Tree) matchTab() {
	asked, tab := t.askedTab, t.newTab
	if asked.since.IsZero() || tab == nil {
		return
	}
	t.askedTab, t.newTab = navigation{}, nil
	root := tab.Host.Root
	if forAnotherProgram(asked.url) {
		t.Notes.AddLink(asked.url)
		t.closeIfEmpty(root)
	} else if asked.url != Blank && tab.url == Blank && root.navigation.loader == "" {
		root.navigation = navigation{url: asked.url, since: time.Now()}
	}
}

func (t *Tree) navigationStarted(f *Frame, url string, loader cdp.LoaderID) {
	if f != nil && f.navigation.loader != loader {
		f.navigation = navigation{url: url, since: time.Now(), loader: loader}
		t.changes++
	}
}

// closeIfEmpty closes a tab that a link opened, if its first navigation has ended without a page.
func (t *Tree) closeIfEmpty(f *Frame) {
	if tab := f.Tab; f == tab.Host.Root && tab.url == Blank && tab.byPage {
		f.navigation = navigation{since: time.Now()} // for settling to wait on
		wire.Send(t.Browser, target.CloseTarget, target.CloseTargetParams{TargetID: tab.id})
	}
}

func (t *Tree) committed(h *Host, committed *cdp.Frame) {
	f := t.frameOf(h.Tab, committed.ID)
	f.parent, f.committed = cmp.Or(f.parent, t.frames[committed.ParentID]), time.Now()
	if f.navigation.loader == committed.LoaderID || f.navigation.loader == "" && committed.URL != Blank {
		t.endNavigation(f)
	}
	t.unloaded(f, committed.LoaderID)
	if f == h.Tab.Host.Root {
		h.Tab.title = ""
		t.setURL(h.Tab, cmp.Or(committed.UnreachableURL, committed.URL+committed.URLFragment))
	}
}

// catchUp learns of a first page that a new tab loaded before it could report it. The full Chrome does not hold every tab back.
func (t *Tree) catchUp(h *Host) {
	wire.SendThen(h.Session, page.GetFrameTree, cdp.Empty{}, func(result page.GetFrameTreeResult) {
		t.update(func() {
			if first := result.FrameTree.Frame; h.Root.committed.IsZero() && IsWeb(cmp.Or(first.UnreachableURL, first.URL)) {
				t.committed(h, first)
			}
		})
	})
}

func (t *Tree) endNavigation(f *Frame) {
	if f.navigation.loader != "" {
		t.changes++
	}
	f.navigation = navigation{}
}

// change calls do with the tree's lock held, unless the frame is nil.
func (f *Frame) change(do func(*Tree)) {
	if f != nil {
		t := f.Tab.Host.tree
		t.update(func() { do(t) })
	}
}

// RequestSent says that the frame's next document has been asked for. A new tab's first is, before the tab can report it.
// Like the three methods that follow, it does nothing for a nil frame.
func (f *Frame) RequestSent(url string, loader cdp.LoaderID) {
	f.change(func(t *Tree) {
		t.navigationStarted(f, url, loader)
		f.navigation.requesting = true
	})
}

// RequestEnded says that the request for a document is over, and reports whether the frame was waiting for that one.
func (f *Frame) RequestEnded(loader cdp.LoaderID) (awaited bool) {
	f.change(func(*Tree) {
		awaited = f.navigation.loader == loader
		f.navigation.requesting = f.navigation.requesting && !awaited
	})
	return awaited
}

// EndNavigation says that no document will come of the frame's navigation.
func (f *Frame) EndNavigation() { f.change(func(t *Tree) { t.endNavigation(f) }) }

// EndNavigationAndCloseIfEmpty also closes a tab that a link opened for nothing else.
func (f *Frame) EndNavigationAndCloseIfEmpty() {
	f.change(func(t *Tree) {
		t.endNavigation(f)
		t.closeIfEmpty(f)
	})
}

// ExpectNavigation has settling wait for a navigation whose start Chrome may report only after its reply to the command.
func (tab *Tab) ExpectNavigation(command *wire.Reply) {
	root := tab.Host.Root
	root.change(func(*Tree) {
		if root.navigation.loader == "" && !command.Answered() {
			root.navigation = navigation{url: tab.url, since: time.Now()}
		}
	})
}

// A Stage is how far a load has come.
type Stage int

// The stages, in their order.
const (
	// TabAsked is a new tab that a page has asked for, and Asked a navigation. Either may never start.
	TabAsked Stage = iota
	Asked
	// Started is a navigation that waits for its server.
	Started
	// Committed is a document whose scripts cannot run yet.
	Committed
)

// A Load is a frame on its way to a document.
type Load struct {
	Stage Stage
	URL   string
	Since time.Time
	// Main is true for the tab's main frame.
	Main bool
}

// Loads returns those of the tab's frames, and any new tab that is expected.
func (tab *Tab) Loads() []Load {
	t := tab.Host.tree
	return read(t, func() (loads []Load) {
		for _, f := range t.frames {
			n, main := f.navigation, f == tab.Host.Root
			switch {
			case f.Tab != tab:
			case n.loader != "":
				loads = append(loads, Load{Started, n.url, n.since, main})
			case !n.since.IsZero():
				loads = append(loads, Load{Asked, n.url, n.since, main})
			case f.document == nil:
				loads = append(loads, Load{Committed, "", f.committed, main})
			}
		}
		if !t.askedTab.since.IsZero() {
			loads = append(loads, Load{TabAsked, t.askedTab.url, t.askedTab.since, false})
		}
		return loads
	})
}
