// Package capture takes pictures of tabs, with secrets masked and popups drawn in.
package capture

import (
	"bytes"
	"context"
	"errors"
	"image/color"
	"image/jpeg"
	"sync"
	"sync/atomic"

	"github.com/disintegration/imaging"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/emulation"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/screenshot"
)

// A Camera takes the pictures of one window. Its methods may be called concurrently.
type Camera struct {
	tree     *targets.Tree
	overlay  *overlay.Overlay
	emulator *emulation.Emulator
	display  actions.Size
	secrets  func() []string
	// timeouts counts the captures in a row that were not answered in time.
	timeouts atomic.Int32
	// early is the shot that [Camera.Anticipate] has begun. It belongs to the caller whose turn it is.
	early *shot

	mu sync.Mutex
	// last holds each tab's latest picture, which stands in while it cannot give one.
	last map[*targets.Tab]screenshot.Frame
}

// New returns a camera that masks what secrets returns, unless that is nil.
func New(tree *targets.Tree, popups *overlay.Overlay, emulator *emulation.Emulator, display actions.Size, secrets func() []string) *Camera {
	c := &Camera{
		tree: tree, overlay: popups, emulator: emulator, display: display, secrets: secrets,
		last: map[*targets.Tab]screenshot.Frame{},
	}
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
	return c.picture(ctx, tab, nil)
}

func (c *Camera) picture(ctx context.Context, tab *targets.Tab, begun *shot) (screenshot.Frame, error) {
	frame, err := c.page(ctx, tab, begun)
	if err != nil {
		return frame, err
	}
	return c.UnderOverlay(ctx, frame)
}

// CheckSize reports whether a tab's view has the display's size, and restores it if not.
func (c *Camera) CheckSize(tab *targets.Tab, view actions.Size) bool {
	if view != c.display {
		c.emulator.RestoreSize(tab)
	}
	return view == c.display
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
	top, err := c.take(ctx, shown, nil)
	if err != nil {
		return frame, err
	}
	return frame.Under(top)
}

// Page captures a tab alone. One that is held by a dialog or waits for a server shows what it showed last, as in a window.
func (c *Camera) Page(ctx context.Context, tab *targets.Tab) (screenshot.Frame, error) {
	return c.page(ctx, tab, nil)
}

func (c *Camera) page(ctx context.Context, tab *targets.Tab, begun *shot) (screenshot.Frame, error) {
	frame, err := c.take(ctx, tab, begun)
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
