package browser

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// activity is what the browser, rather than a page's scripts, has under way.
type activity struct {
	// since is when the action began.
	since time.Time
	// count goes up with everything after which the page must be asked again.
	count int
	// tab and download are asked for and have not begun.
	tab      navigation
	download time.Time
	// newTab has opened, and the request for it has not been heard of.
	newTab *tab
	// fetched counts the action's finished resources by path.
	fetched map[string]int
	// renewed lists the pictures that a clock keeps asking for, by their URLs without digits.
	renewed []string
	// standing lists the requests that turned out to be long polls, and the other origins that do not answer.
	standing []string
	// going is true during a goto, and retrying while that will try again.
	going, retrying bool
}

// browserWaits returns the action's work that no script can see. The caller holds w.mu.
func (s *settler) browserWaits(t *tab) (waits []Wait) {
	w := s.w
	add := func(kind, detail string, since time.Time, patience time.Duration) {
		switch {
		case since.Before(w.activity.since):
		case time.Since(since) < patience:
			waits = append(waits, Wait{Kind: kind, Detail: detail})
		case patience == resourcePatience && !w.carried:
			s.abandoned = append(s.abandoned, Wait{Kind: kind, Detail: detail})
		}
	}
	for _, f := range w.frames {
		switch n := f.navigation; {
		case f.tab != t:
		case n.since.IsZero():
			if f.document == nil {
				add("load", "a new document", f.committed, startPatience)
			}
		case n.loader == "":
			add("navigation", brief(n.url), n.since, startPatience)
		case f == t.root:
			waits = append(waits, Wait{Kind: "navigation", Detail: brief(n.url)})
		case longestBrief[s.until] == 0:
			add("navigation", brief(n.url), n.since, resourcePatience)
		}
	}
	add("tab", brief(w.activity.tab.url), w.activity.tab.since, startPatience)
	if longestBrief[s.until] != 0 {
		return waits
	}
	add("download", "its start", w.activity.download, startPatience)
	for _, d := range w.downloads.active {
		add("download", d.name, d.since, resourcePatience)
	}
	for _, r := range w.traffic.open {
		cosmetic := r.Type == "Image" || r.Type == "Font"
		if r.host.tab != t || !w.shapesPage(r) || cosmetic && s.until == beforeKeys {
			continue
		}
		// Where there is no way out to the internet, every page would wait for its fonts and trackers.
		origin, _ := w.site(r.URL)
		if slices.Contains(w.activity.standing, origin) {
			continue
		}
		add("resource", brief(r.URL), r.Started, resourcePatience)
		if own, _ := w.site(t.url); origin != own && r.Status == 0 && time.Since(r.Started) >= resourcePatience {
			w.activity.giveUpOn(origin)
		}
	}
	return waits
}

func (a *activity) giveUpOn(what string) {
	if len(a.standing) < maxWaits {
		a.standing = append(a.standing, what)
	}
}

// shapesPage reports whether a request is for something that Chrome itself loads
// and draws, and is not a picture that renews itself. The caller holds w.mu.
func (w *Window) shapesPage(r *request) bool {
	if renewed := w.activity.renewed; len(renewed) > 0 && slices.Contains(renewed, digits.ReplaceAllString(r.chromeURL, "")) {
		return false
	}
	return slices.Contains([]string{"Script", "Stylesheet", "Image", "Font"}, r.Type) && w.activity.fetched[renewalKey(r.URL)] < 2
}

var (
	digits = regexp.MustCompile(`\d+`)
	stamp  = regexp.MustCompile(`\d{10,}`)
)

// renewalKey is the same for a URL and its successors with a new time stamp or random number in the query.
func renewalKey(rawURL string) string {
	path, query, _ := strings.Cut(rawURL, "?")
	return path + "?" + stamp.ReplaceAllString(query, "")
}

func (w *Window) resourceEnded(r *request) {
	if w.shapesPage(r) && r.Started.After(w.activity.since) && w.activity.fetched != nil && len(w.activity.fetched) < maxOpenRequests {
		w.activity.fetched[renewalKey(r.URL)]++
		w.activity.count++
	}
}

// brief names a URL by its host and path.
func brief(rawURL string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return cut(cmp.Or(u.Host+u.EscapedPath(), u.Scheme), 200)
}
