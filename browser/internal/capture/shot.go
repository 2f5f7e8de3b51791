package capture

import (
	"cmp"
	"context"
	"image"
	"runtime"
	"time"

	"github.com/chromedp/cdproto/page"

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

// A shot is a capture that Chrome has been asked for.
type shot struct {
	tab      *targets.Tab
	document *targets.Document
	// secrets is where they were before it.
	secrets []image.Rectangle
	pending wire.Pending[page.CaptureScreenshotResult]
}

// lost reports whether Chrome may never answer.
func (s *shot) lost() bool { return s.tab.Host.Silent() || s.tab.Main() != s.document }

// take returns the picture of a shot, or of a new one if that is nil.
// It masks where secrets are before the capture and after it, since the page may move in between.
func (c *Camera) take(ctx context.Context, tab *targets.Tab, s *shot) (frame screenshot.Frame, err error) {
	if s == nil {
		before, err := c.SecretAreas(ctx, tab)
		if err != nil {
			return frame, err
		}
		if s, err = c.begin(ctx, tab); err != nil {
			return frame, err
		}
		s.secrets = before
	}
	if frame, err = c.await(ctx, s); err != nil {
		return frame, err
	}
	if !c.CheckSize(tab, frame.Size()) {
		if frame, err = c.retake(ctx, tab); err != nil {
			return frame, err
		}
	}
	after, err := c.SecretAreas(ctx, tab)
	if err != nil {
		return screenshot.Frame{}, err
	}
	return frame.Mask(append(s.secrets, after...)...)
}

// retake captures a view whose size has just been restored. A screen with finer pixels gives a larger picture even then.
func (c *Camera) retake(ctx context.Context, tab *targets.Tab) (screenshot.Frame, error) {
	s, err := c.begin(ctx, tab)
	if err != nil {
		return screenshot.Frame{}, err
	}
	frame, err := c.await(ctx, s)
	if err != nil {
		return frame, err
	}
	if frame.Width < c.display.Width || frame.Height < c.display.Height { // the page has resized it again
		return screenshot.Frame{}, targets.ErrInterrupted
	}
	return frame.Scale(c.display)
}

func (c *Camera) begin(ctx context.Context, tab *targets.Tab) (*shot, error) {
	s := &shot{tab: tab, document: tab.Main()}
	if s.lost() {
		return nil, targets.ErrInterrupted
	}
	// In the session that sets the display size, a capture would resize the view and then restore it, even if it has crashed.
	session, err := tab.SecondSession(ctx)
	if err != nil {
		return nil, targets.FatalOrInterrupted(ctx, err)
	}
	params := page.CaptureScreenshotParams{OptimizeForSpeed: new(true), FromSurface: new(c.fromSurface())}
	s.pending = wire.Send(session, page.CaptureScreenshot, params)
	return s, nil
}

// fromSurface chooses the quick way to capture. If the tab's process dies meanwhile, that crashes the whole of Chrome,
// so a window with neighbours waits one more frame for a copy of its view. Only Linux has one without a screen.
func (c *Camera) fromSurface() bool {
	return !c.tree.Shared() || c.tree.Remote || runtime.GOOS != "linux"
}

func (c *Camera) await(ctx context.Context, s *shot) (screenshot.Frame, error) {
	timeout := minTimeout << min(c.timeouts.Load(), maxDoublings)
	if err := c.tree.Waiter.Until(ctx, timeout, s.pending.Done(), s.lost); err != nil || !s.pending.Answered() {
		if !s.lost() {
			c.timeouts.Add(1)
		}
		return screenshot.Frame{}, targets.FatalOrInterrupted(ctx, err)
	}
	c.timeouts.Store(0)
	result, err := s.pending.Result(ctx)
	if err != nil {
		return screenshot.Frame{}, cmp.Or(targets.Fatal(ctx, err), c.tree.Waiter.Pause(ctx, retryDelay, nil), targets.ErrInterrupted)
	}
	return screenshot.FromPNG(result.Data)
}
