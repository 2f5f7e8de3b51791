package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

var (
	SafeName    = safeName
	FindSpans   = findSpans
	DragSteps   = dragSteps
	Permissions = permissions
)

func (b *Browser) SetFrozenAfter(d time.Duration) { b.frozenAfter = d }

func (b *Browser) PID() int { return b.process.PID() }

// CrashTab kills the front tab's renderer, and waits until the window knows.
func (w *Window) CrashTab(ctx context.Context) error {
	t := read(w, func() *tab { return w.front })
	wire.Send(t.Session, page.Crash, cdp.Empty{})
	return w.until(ctx, commandTimeout, nil, func() bool { return t.crashed })
}

// CrashSpare crashes the tab of the window that Prepare keeps ready.
func (b *Browser) CrashSpare(ctx context.Context) error {
	w := <-b.spare
	b.spare <- w
	return w.CrashTab(ctx)
}
