package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/systeminfo"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

var Permissions = permissions

func (b *Browser) SetFrozenAfter(d time.Duration) { b.otherFrozenTimeout.Store(int64(d)) }

func (b *Browser) PID() int { return b.process.PID() }

// CrashTab kills the front tab's renderer, and waits until the window knows.
func (w *Window) CrashTab(ctx context.Context) error {
	h := w.tree.Front().Host
	wire.Send(h.Session, page.Crash, cdp.Empty{})
	return w.tree.Waiter.Until(ctx, wire.Timeout, nil, h.Crashed)
}

// KillRenderers kills the processes of all tabs, as the kernel does when memory runs out.
func (b *Browser) KillRenderers(ctx context.Context) error {
	listed, err := wire.CallBrowser(ctx, b.root, systeminfo.GetProcessInfo, cdp.Empty{})
	for _, process := range listed.ProcessInfo {
		if process.Type == "renderer" {
			b.process.Kill(int(process.ID))
		}
	}
	return err
}

// CrashSpare crashes the tab of the window that Prepare keeps ready.
func (b *Browser) CrashSpare(ctx context.Context) error {
	w := <-b.spare
	b.spare <- w
	return w.CrashTab(ctx)
}
