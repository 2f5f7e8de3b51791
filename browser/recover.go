package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

var errFrozen = errors.New("the page is frozen, and stopping its scripts did not help")

func (w *Window) thaw(h *host) (err error) {
	w.update(func() {
		if h.tab.freezes++; h.tab.frozen() {
			err = errFrozen
			return
		}
		// Input goes through the tab's host, but any of its frames may be the one that is stuck.
		for _, other := range w.hosts {
			if other.tab == h.tab && other.root != nil {
				wire.Send(other.Session, runtime.TerminateExecution, cdp.Empty{})
			}
		}
		w.note("recovered", "The page was frozen for %v, so its running script was stopped. Reload it if it misbehaves.", w.browser.frozenAfter)
	})
	return err
}

// mend leaves the window with a front tab that works.
func (w *Window) mend(ctx context.Context) error {
	if err := w.gone(); err != nil {
		return err
	}
	var broken *tab
	var what, url string
	missing := read(w, func() bool {
		if t := w.front; t != nil && (t.crashed || t.frozen()) {
			broken, what, url = t, "stayed frozen", t.url
			if t.crashed {
				what = "crashed"
			}
		}
		return w.front == nil
	})
	if broken == nil && !missing {
		return nil
	}
	if broken != nil && what == "crashed" && w.reviveCrashed(ctx, broken, url) {
		return nil
	}
	if _, err := w.openTab(ctx, false); err != nil {
		return fmt.Errorf("opening a new tab: %w", err)
	}
	if broken != nil {
		w.tell("recovered", "The tab at %s %s, and was replaced by a blank one.", cut(url, maxNoteURL), what)
		return w.closeTab(ctx, broken)
	}
	return nil
}

// reviveCrashed reloads a crashed tab, which keeps its history and session storage, unless it keeps crashing.
func (w *Window) reviveCrashed(ctx context.Context, t *tab, url string) bool {
	const maxCrashes = 2
	if t.crashes++; t.crashes > maxCrashes {
		return false
	}
	w.update(func() { t.crashed = false })
	if err := w.navigate(ctx, t, url); err != nil {
		w.update(func() { t.crashed = true })
		return false
	}
	w.tell("recovered", "The tab crashed and was reloaded. What was not saved in it is lost.")
	return (&settler{w: w}).settle(ctx, actions.Goto) == nil
}
