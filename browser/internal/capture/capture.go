// Package capture takes pictures of tabs, with secrets masked and popups drawn in.
package capture

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/disintegration/imaging"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
	"github.com/pillion-dev/pillion/screenshot"
)

const (
	// minTimeout is short, because a capture that crosses a navigation may never be answered. The caller tries again.
	minTimeout = 2500 * time.Millisecond
	// maxDoublings lets later tries wait longer, since on a busy machine every capture may take more than that.
	maxDoublings = 2
	// retryDelay follows a capture that Chrome refused, as it does while a document is being replaced.
	retryDelay = 25 * time.Millisecond
)

// A Camera takes the pictures of one window. Its methods may be called concurrently.
type Camera struct {
	tree    *targets.Tree
	overlay *overlay.Overlay
	display actions.Size
	secrets func() []string
	// timeouts counts the captures in a row that were not answered in time.
	timeouts atomic.Int32

	mu sync.Mutex
	// last holds each tab's latest picture, which stands in while it cannot give one.
	last map[*targets.Tab]screenshot.Frame
}

// New returns a camera that masks what secrets returns, unless that is nil.
func New(tree *targets.Tree, popups *overlay.Overlay, display actions.Size, secrets func() []string) *Camera {
	c := &Camera{tree: tree, overlay: popups, display: display, secrets: secrets, last: map[*targets.Tab]screenshot.Frame{}}
	tree.Subscribe(targets.Hooks{Ended: func(h *targets.Host) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if h.Kind == targets.Page {
			delete(c.last, h.Tab)
		}
	}})
	return c
}

// Picture returns a tab's picture with the overlay's on top.
func (c *Camera) Picture(ctx context.Context, tab *targets.Tab) (screenshot.Frame, error) {
	frame, err := c.Page(ctx, tab)
	if err != nil {
		return frame, err
	}
	return c.UnderOverlay(ctx, frame)
}

// FromJPEG turns a live frame into a picture of the display's size.
func (c *Camera) FromJPEG(data []byte) (screenshot.Frame, error) {
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return screenshot.Frame{}, err
	}
	return screenshot.FromImage(imaging.Resize(img, c.display.Width, c.display.Height, imaging.Linear))
}

// UnderOverlay draws the dialog, list or picker that is open on top of a picture.
func (c *Camera) UnderOverlay(ctx context.Context, frame screenshot.Frame) (screenshot.Frame, error) {
	shown := c.overlay.Shown()
	if shown == nil {
		return frame, nil
	}
	top, err := c.masked(ctx, shown)
	if err != nil {
		return frame, err
	}
	return frame.Under(top)
}

// Page captures a tab alone. One that is held by a dialog or waits for a server shows what it showed last, as in a window.
func (c *Camera) Page(ctx context.Context, tab *targets.Tab) (screenshot.Frame, error) {
	frame, err := c.masked(ctx, tab)
	c.mu.Lock()
	defer c.mu.Unlock()
	h := tab.Host
	switch {
	case h.Gone() || h.Crashed():
		return frame, err
	case err == nil:
		c.last[tab] = frame
		return frame, nil
	case !errors.Is(err, targets.ErrInterrupted) || !h.Silent():
		return frame, err
	case c.last[tab].PNG != nil:
		return c.last[tab], nil
	}
	return c.blank()
}

func (c *Camera) blank() (screenshot.Frame, error) {
	return screenshot.FromImage(imaging.New(c.display.Width, c.display.Height, color.White))
}

// masked masks where secrets are before the capture and after it, since the page may move in between.
func (c *Camera) masked(ctx context.Context, tab *targets.Tab) (screenshot.Frame, error) {
	var frame screenshot.Frame
	var after []image.Rectangle
	before, err := c.SecretAreas(ctx, tab)
	if err == nil {
		frame, err = c.capture(ctx, tab)
	}
	if err == nil {
		after, err = c.SecretAreas(ctx, tab)
	}
	if err != nil {
		return screenshot.Frame{}, err
	}
	return frame.Mask(append(before, after...)...)
}

// fromSurface chooses the quick way to capture. If the tab's process dies meanwhile, that crashes the whole of Chrome,
// so a window with neighbours waits one more frame for a copy of its view. Only Linux has one without a screen.
func (c *Camera) fromSurface() bool {
	return !c.tree.Shared() || c.tree.Remote || runtime.GOOS != "linux"
}

func (c *Camera) capture(ctx context.Context, tab *targets.Tab) (screenshot.Frame, error) {
	shown := tab.Main()
	lost := func() bool { return tab.Host.Silent() || tab.Main() != shown }
	if lost() {
		return screenshot.Frame{}, targets.ErrInterrupted
	}
	// In the session that sets the display size, a capture would resize the view and then restore it, even if it has crashed.
	session, err := tab.SecondSession(ctx)
	if err != nil {
		return screenshot.Frame{}, targets.FatalOrInterrupted(ctx, err)
	}
	params := page.CaptureScreenshotParams{OptimizeForSpeed: new(true), FromSurface: new(c.fromSurface())}
	pending := wire.Send(session, page.CaptureScreenshot, params)
	timeout := minTimeout << min(c.timeouts.Load(), maxDoublings)
	if err := c.tree.Waiter.Until(ctx, timeout, pending.Done(), lost); err != nil || !pending.Answered() {
		if !lost() {
			c.timeouts.Add(1)
		}
		return screenshot.Frame{}, targets.FatalOrInterrupted(ctx, err)
	}
	c.timeouts.Store(0)
	result, err := pending.Result(ctx)
	if err != nil {
		return screenshot.Frame{}, cmp.Or(targets.Fatal(ctx, err), c.tree.Waiter.Pause(ctx, retryDelay, nil), targets.ErrInterrupted)
	}
	frame, err := screenshot.FromPNG(result.Data)
	if err != nil {
		return frame, err
	}
	return frame.Scale(c.display)
}
