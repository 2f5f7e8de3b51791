// Package screencast streams live pictures of the front tab to any number of watchers.
package screencast

import (
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/browser/internal/capture"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// quality is that of the JPEGs: small text stays readable.
const quality = 70

// A Cast is Chrome's stream of frames from the front tab, which all watchers share.
type Cast struct {
	tree    *targets.Tree
	overlay *overlay.Overlay
	camera  *capture.Camera

	mu sync.Mutex
	// widths are those that the watchers want.
	widths []int
	latest frame
	// owed holds the acknowledgements that Chrome awaits before it sends more, which is what paces it.
	owed []int64
}

// A frame is the latest that the stream has to show.
type frame struct {
	tab   *targets.Tab
	width int
	// jpeg is nil until the tab has sent one.
	jpeg []byte
	// version goes up with each new picture.
	version int
}

// New returns a cast, which makes no frames until somebody watches.
func New(tree *targets.Tree, popups *overlay.Overlay, camera *capture.Camera) *Cast {
	c := &Cast{tree: tree, overlay: popups, camera: camera}
	tree.Subscribe(targets.Hooks{
		Attached: func(h *targets.Host) {
			wire.On(h.Session, page.ScreencastFrame, func(e page.EventScreencastFrame) { c.received(h.Tab, e) })
		},
		FrontChanged:    func() { c.update(c.aim) },
		DocumentCreated: c.renew,
	})
	return c
}

func (c *Cast) update(change func()) {
	c.mu.Lock()
	change()
	c.mu.Unlock()
	c.tree.Waiter.Notify()
}

// join adds a watcher, and returns the function that removes it.
func (c *Cast) join(width int) (leave func()) {
	c.update(func() {
		c.widths = append(c.widths, width)
		c.aim()
	})
	return func() {
		c.update(func() {
			i := slices.Index(c.widths, width)
			c.widths = slices.Delete(c.widths, i, i+1)
			c.aim()
		})
	}
}

// aim points the stream at the front tab, at the width that the watchers need. The caller holds c.mu.
func (c *Cast) aim() {
	var tab *targets.Tab
	var width int
	if len(c.widths) > 0 {
		tab, width = c.tree.Front(), slices.Max(c.widths)
	}
	if tab == c.latest.tab && width == c.latest.width {
		return
	}
	c.start(tab, width)
}

// renew starts the stream again for a tab's new page. One that was started during the navigation may send nothing.
func (c *Cast) renew(d *targets.Document) {
	if !d.IsMain() {
		return
	}
	c.update(func() {
		if c.latest.tab == d.Frame.Tab && c.latest.jpeg == nil {
			c.start(c.latest.tab, c.latest.width)
		}
	})
}

// start ends the stream, and begins that of a tab unless it is nil. The caller holds c.mu.
func (c *Cast) start(tab *targets.Tab, width int) {
	if c.latest.tab != nil {
		wire.Send(c.latest.tab.Host.Session, page.StopScreencast, cdp.Empty{})
	}
	c.latest, c.owed = frame{tab: tab, width: width, version: c.latest.version + 1}, nil
	if tab != nil {
		wire.Send(tab.Host.Session, page.StartScreencast, page.StartScreencastParams{
			Format: "jpeg", Quality: new(int64(quality)), MaxWidth: int64(width), MaxFramesInFlight: 1, SendLastFrame: new(true),
		})
	}
}

func (c *Cast) received(tab *targets.Tab, e page.EventScreencastFrame) {
	c.update(func() {
		if tab != c.latest.tab {
			return
		}
		c.owed = append(c.owed, e.SessionID)
		// Taking a masked picture makes Chrome draw again. Were that news, a still page would stream for ever.
		if !slices.Equal(e.Data, c.latest.jpeg) {
			c.latest.jpeg = e.Data
			c.latest.version++
		}
	})
}

// take returns the latest frame, whose version counts the overlay's changes too, and asks Chrome for the next.
// It reports false if that is the version which the caller has shown, and Chrome is waiting for nothing.
func (c *Cast) take(shown int) (frame, bool) {
	drawn := c.overlay.Version()
	c.mu.Lock()
	defer c.mu.Unlock()
	latest := c.latest
	latest.version += drawn
	if latest.tab == nil || latest.version == shown && len(c.owed) == 0 {
		return latest, false
	}
	for _, id := range c.owed {
		wire.Send(latest.tab.Host.Session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: id})
	}
	c.owed = nil
	return latest, true
}
