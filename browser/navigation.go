package browser

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// navigationTimeout is long, because a development server may compile a page when it is first asked for.
	navigationTimeout = 60 * time.Second
	retryInterval     = 250 * time.Millisecond
	maxNoteURL        = 2000
	aborted           = "net::ERR_ABORTED"
)

func (w *Window) trackNavigation(h *host, handlers wire.Handlers) {
	on(w, handlers, page.WindowOpen, func(e page.EventWindowOpen) { w.expectTab(e.URL) })
	on(w, handlers, page.FrameRequestedNavigation, func(e page.EventFrameRequestedNavigation) {
		switch f := w.frames[e.FrameID]; {
		case e.Disposition == "newTab" || e.Disposition == "newWindow":
			w.expectTab(e.URL)
		case forAnotherProgram(e.URL):
			w.note("link", linkNote, cut(e.URL, maxNoteURL))
		case f != nil && f.navigation.loader == "" && e.Disposition == "currentTab" && isWeb(e.URL):
			f.navigation = navigation{url: e.URL, since: time.Now()}
		}
	})
	on(w, handlers, page.FrameStartedNavigating, func(e page.EventFrameStartedNavigating) {
		if !strings.HasSuffix(strings.ToLower(string(e.NavigationType)), "samedocument") {
			w.navigationStarted(e.FrameID, e.URL, e.LoaderID)
		}
	})
	on(w, handlers, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) {
		// While the new document's request is open, it is the old document that has stopped.
		if f := w.frames[e.FrameID]; f != nil && f.navigation.loader != "" && w.traffic.open[network.RequestID(f.navigation.loader)] == nil {
			w.endNavigation(f)
		}
	})
	on(w, handlers, page.FrameNavigated, func(e page.EventFrameNavigated) { w.committed(h, e.Frame) })
	on(w, handlers, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		f := w.frames[e.FrameID]
		if f != nil && (f.navigation.loader == "" || f.navigation.url == e.URL) {
			w.endNavigation(f)
		}
		if f == h.tab.root {
			w.setURL(h.tab, e.URL)
		}
	})
}

func isWeb(url string) bool {
	return strings.HasPrefix(url, "http:") || strings.HasPrefix(url, "https:")
}

var ownScheme = regexp.MustCompile(`^(https?|about|blob|data|javascript|file|chrome[a-z-]*):|^$`)

func forAnotherProgram(url string) bool { return !ownScheme.MatchString(url) }

// expectTab has settling wait for a tab that a page has asked for, and then for its first page.
func (w *Window) expectTab(url string) {
	if !isWeb(url) && !strings.HasPrefix(url, "blob:") && url != blank && !forAnotherProgram(url) {
		return
	}
	w.activity.tab = navigation{url: url, since: time.Now()}
	w.matchTab()
}

// matchTab pairs a page's request for a tab with the tab, whichever Chrome reported first.
func (w *Window) matchTab() {
	asked, t := w.activity.tab, w.activity.newTab
	if asked.since.IsZero() || t == nil {
		return
	}
	w.activity.tab, w.activity.newTab = navigation{}, nil
	if forAnotherProgram(asked.url) {
		w.note("link", linkNote, cut(asked.url, maxNoteURL))
		w.closeIfEmpty(t.root)
	} else if asked.url != blank && t.url == blank && t.root.navigation.loader == "" {
		t.root.navigation = navigation{url: asked.url, since: time.Now()}
	}
}

func (w *Window) navigationStarted(id cdp.FrameID, url string, loader cdp.LoaderID) {
	if f := w.frames[id]; f != nil && f.navigation.loader != loader {
		f.navigation = navigation{url: url, since: time.Now(), loader: loader}
		w.activity.count++
	}
}

// closeIfEmpty closes a tab that a link opened, if its first navigation has ended without a page.
func (w *Window) closeIfEmpty(f *frame) {
	if t := f.tab; f == t.root && t.url == blank && t.byPage {
		f.navigation = navigation{since: time.Now()} // for settling to wait on
		wire.Send(w.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.targetID})
	}
}

func (w *Window) committed(h *host, committed *cdp.Frame) {
	f := w.frameOf(h.tab, committed.ID)
	f.parent, f.committed = cmp.Or(f.parent, w.frames[committed.ParentID]), time.Now()
	if f.navigation.loader == committed.LoaderID || f.navigation.loader == "" && committed.URL != blank {
		w.endNavigation(f)
	}
	w.removeChildren(f)
	w.endRequests(func(r *request) bool {
		return r.frame == f.id && r.loader != committed.LoaderID && r.Type != "Document"
	})
	if f == h.tab.root {
		h.tab.title = ""
		w.setURL(h.tab, cmp.Or(committed.UnreachableURL, committed.URL+committed.URLFragment))
	}
}

func (w *Window) endNavigation(f *frame) {
	if f.navigation.loader != "" {
		w.activity.count++
	}
	f.navigation = navigation{}
}

// documentFailed handles a navigation that brings no page: a network error, a download, or an answer with no content.
func (w *Window) documentFailed(r *request, reason string) {
	f := w.frames[r.frame]
	if f == nil || f.navigation.loader != r.loader {
		return
	}
	if reason == aborted { // otherwise an error page commits
		w.endNavigation(f)
		if r.Status == 0 || r.Status == http.StatusNoContent { // any other is a download, which has yet to begin
			w.closeIfEmpty(f)
		}
	} else if f == f.tab.root && !w.activity.going {
		w.note("error", "%s did not load: %s.", cut(r.URL, maxNoteURL), r.Error)
	}
}
