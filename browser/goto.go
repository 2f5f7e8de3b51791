package browser

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/gate"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// goTo opens a URL in the front tab. The window's first is retried while its server is not up.
func (w *Window) goTo(ctx context.Context, t *tab, url string) error {
	var deadline time.Time
	if !w.opened {
		deadline = time.Now().Add(w.settings.AppWait)
	}
	w.opened = true
	defer w.update(func() { w.activity.going, w.activity.retrying = false, false })
	for {
		last := time.Until(deadline) < retryInterval
		w.update(func() { w.activity.going, w.activity.retrying = true, !last })
		err := w.navigate(ctx, t, url)
		if failure, ok := errors.AsType[*loadError](err); !ok || !failure.passing || last {
			return err
		}
		if err := w.pause(ctx, retryInterval, nil); err != nil {
			return err
		}
	}
}

// navigate loads a URL, up to the point where its document commits.
func (w *Window) navigate(ctx context.Context, t *tab, url string) error {
	u, err := actions.ParseURL(url)
	if err != nil {
		return err
	}
	lifted := w.gate.Lift(ctx, u).String()
	pending := wire.Send(t.Session, page.Navigate, page.NavigateParams{URL: lifted})
	err = w.until(ctx, navigationTimeout, pending.Done(), func() bool { return t.gone || !t.hidden && w.held() })
	if errors.Is(err, errLate) {
		wire.Send(t.Session, page.StopLoading, cdp.Empty{})
		return &loadError{url: u.Redacted(), cause: fmt.Sprintf("it did not answer within %v", navigationTimeout)}
	}
	if err != nil || !isClosed(pending.Done()) {
		return err
	}
	result, err := pending.Result(ctx)
	if err != nil {
		return explain(err)
	}
	if result.ErrorText == "" || result.ErrorText == aborted || result.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
		return nil // aborted is a download, or an answer with no content
	}
	failed := cmp.Or(read(w, func() string { return w.traffic.failedDocument }), lifted)
	failure := w.diagnose(failed, result.ErrorText)
	failure.url = u.Redacted()
	return failure
}

// A loadError says why a URL did not load.
type loadError struct {
	url, cause string
	// passing is true for what a server that is still starting would cause.
	passing bool
}

func (e *loadError) Error() string {
	return fmt.Sprintf("%v %s: %s", ErrUnreachable, cut(e.url, maxNoteURL), e.cause)
}
func (e *loadError) Unwrap() error { return ErrUnreachable }

var hungUp = regexp.MustCompile(`CONNECTION_|EMPTY_RESPONSE|SOCKET_|HTTP2_PROTOCOL`)

// diagnose puts a network error in words. Chrome sees only that the gate hung up, and the gate knows why.
func (w *Window) diagnose(url, chromeSays string) *loadError {
	const trust = "trust its CA, or ignore certificate errors"
	var cause error
	if hungUp.MatchString(chromeSays) {
		cause = w.gate.Failure(url)
	}
	if refusal, ok := errors.AsType[*gate.Refusal](cause); ok {
		return &loadError{cause: refusal.Error()}
	}
	if dns, ok := errors.AsType[*net.DNSError](cause); ok {
		return &loadError{cause: "no host is called " + dns.Name, passing: true}
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](cause); ok {
		return &loadError{cause: fmt.Sprintf("%v; %s", invalid.Err, trust)}
	}
	switch {
	case w.browser.remote() && strings.Contains(chromeSays, "NAME_NOT_RESOLVED"):
		return &loadError{cause: "the remote Chrome knows no host of that name", passing: true}
	case w.browser.remote() && strings.Contains(chromeSays, "CONNECTION_REFUSED"):
		return &loadError{cause: "nothing is listening there, as seen from the remote Chrome", passing: true}
	case w.browser.remote() && strings.Contains(chromeSays, "SSL_PROTOCOL"):
		return &loadError{cause: chromeSays + "; " + remoteHSTS}
	case errors.Is(cause, syscall.ECONNREFUSED):
		return &loadError{cause: "nothing is listening there", passing: true}
	case cause != nil:
		return &loadError{cause: cause.Error(), passing: true}
	case strings.Contains(chromeSays, "ERR_CERT_"):
		return &loadError{cause: fmt.Sprintf("its certificate is not accepted (%s); %s", chromeSays, trust)}
	case strings.Contains(chromeSays, "UNSAFE_PORT"):
		return &loadError{cause: "Chrome never connects to that port; use another"}
	default:
		return &loadError{cause: chromeSays, passing: hungUp.MatchString(chromeSays)}
	}
}

// travel moves through the tab's history, and does nothing at its ends.
func (w *Window) travel(ctx context.Context, t *tab, steps int) error {
	history, err := call(ctx, t.Session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	i := int(history.CurrentIndex) + steps
	if i < 0 || i >= len(history.Entries) || strings.HasPrefix(history.Entries[i].URL, blank+"#") {
		return nil // the tab's first, blank page is not the app's
	}
	return w.startNavigation(ctx, t, wire.Send(t.Session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[i].ID}).Reply)
}

func (w *Window) reload(ctx context.Context, t *tab) error {
	return w.startNavigation(ctx, t, wire.Send(t.Session, page.Reload, page.ReloadParams{}).Reply)
}

// startNavigation has settling wait for a navigation whose start Chrome may report only after its reply.
func (w *Window) startNavigation(ctx context.Context, t *tab, command *wire.Reply) error {
	w.update(func() {
		if t.root.navigation.loader == "" && !isClosed(command.Done()) {
			t.root.navigation = navigation{url: t.url, since: time.Now()}
		}
	})
	return unlessInterrupted(w.await(ctx, t.host, command))
}
