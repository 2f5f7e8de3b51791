// Package navigate takes tabs to pages, and brings back those that have crashed or frozen.
package navigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/clip"
	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/network"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/waiter"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// timeout is long, because a development server may compile a page when it is first asked for.
	timeout = 60 * time.Second
	// retryInterval paces the tries of a server that is starting.
	retryInterval = 250 * time.Millisecond
)

// ErrUnreachable means that a page could not be loaded.
var ErrUnreachable = errors.New("cannot reach")

// A Navigator moves the tabs of one window. Only the caller whose turn it is may use it.
type Navigator struct {
	Tree    *targets.Tree
	Gate    *gate.Gate
	Traffic *network.Tracker
	// AppWait is how long the window's first page is retried while its server is not up.
	AppWait time.Duration
	// Settle waits for the page of a tab that has been reloaded after a crash.
	Settle func(context.Context) error

	// Confined is true while a model acts, which may not type its way to a private address.
	Confined bool

	// opened is true once a page has been asked for.
	opened bool
}

// GoTo opens a URL in a tab.
func (n *Navigator) GoTo(ctx context.Context, tab *targets.Tab, url string) error {
	if u, err := actions.ParseURL(url); err == nil && n.Confined {
		release, err := n.Gate.Confine(ctx, u)
		if err != nil {
			return &loadError{u.Redacted(), network.Diagnosis{Cause: err.Error()}}
		}
		defer release()
	}
	var deadline time.Time
	if !n.opened {
		deadline = time.Now().Add(n.AppWait)
	}
	n.opened = true
	defer n.Traffic.EndLoad()
	for {
		last := time.Until(deadline) < retryInterval
		n.Traffic.BeginLoad(!last)
		err := n.Load(ctx, tab, url)
		if failure, ok := errors.AsType[*loadError](err); !ok || !failure.Passing || last {
			return err
		}
		if err := n.Tree.Waiter.Pause(ctx, retryInterval, nil); err != nil {
			return err
		}
	}
}

// Load loads a URL once, up to the point where its document commits.
func (n *Navigator) Load(ctx context.Context, tab *targets.Tab, url string) error {
	u, err := actions.ParseURL(url)
	if err != nil {
		return err
	}
	chromeURL := n.Gate.AsHTTPS(ctx, u).String()
	pending := wire.Send(tab.Host.Session, page.Navigate, page.NavigateParams{URL: chromeURL})
	err = n.Tree.Waiter.Until(ctx, timeout, pending.Done(), func() bool { return tab.Host.Gone() || !tab.Hidden && n.Tree.Held() })
	if errors.Is(err, waiter.ErrLate) {
		wire.Send(tab.Host.Session, page.StopLoading, cdp.Empty{})
		return &loadError{u.Redacted(), network.Diagnosis{Cause: fmt.Sprintf("it did not answer within %v", timeout)}}
	}
	if err != nil || !pending.Answered() {
		return err
	}
	result, err := pending.Result(ctx)
	if err != nil {
		return err
	}
	switch result.ErrorText {
	case "", network.Aborted, "net::ERR_HTTP_RESPONSE_CODE_FAILURE": // aborted is a download, or an answer with no content
		return nil
	}
	return &loadError{u.Redacted(), n.Traffic.Diagnose(cmp.Or(n.Traffic.FailedURL(), chromeURL), result.ErrorText)}
}

// A loadError says why a URL did not load.
type loadError struct {
	url string
	network.Diagnosis
}

func (e *loadError) Error() string {
	return fmt.Sprintf("%v %s: %s", ErrUnreachable, clip.To(clip.Quote, e.url), e.Cause)
}

func (e *loadError) Unwrap() error { return ErrUnreachable }

// Travel moves through a tab's history, and does nothing at its ends.
func Travel(ctx context.Context, tab *targets.Tab, steps int) error {
	history, err := wire.CallBrowser(ctx, tab.Host.Session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	i := int(history.CurrentIndex) + steps
	if i < 0 || i >= len(history.Entries) || strings.HasPrefix(history.Entries[i].URL, targets.Blank+"#") {
		return nil // the tab's first, blank page is not the app's
	}
	params := page.NavigateToHistoryEntryParams{EntryID: history.Entries[i].ID}
	return start(ctx, tab, wire.Send(tab.Host.Session, page.NavigateToHistoryEntry, params).Reply)
}

// Reload loads a tab's page again.
func Reload(ctx context.Context, tab *targets.Tab) error {
	return start(ctx, tab, wire.Send(tab.Host.Session, page.Reload, page.ReloadParams{}).Reply)
}

func start(ctx context.Context, tab *targets.Tab, command *wire.Reply) error {
	tab.ExpectNavigation(command)
	return targets.UnlessInterrupted(tab.Host.Await(ctx, command))
}

// Stop gives up a tab's navigation, if it is waiting for a server.
func Stop(ctx context.Context, tab *targets.Tab) error {
	if !tab.State().Navigating {
		return nil
	}
	_, err := wire.CallBrowser(ctx, tab.Host.Session, page.StopLoading, cdp.Empty{})
	return err
}
