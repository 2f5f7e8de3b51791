// Package screencast streams live pictures of the front tab to any number of watchers.
package screencast

import (
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/capture"
	"github.com/pillion-dev/pillion/browser/internal/overlay"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	// quality is that of the JPEGs: small text stays readable.
	quality = 70
	// pauseLength is three of Chrome's frames, which a click and its screenshot take.
	pauseLength = 50 * time.Millisecond
)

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
	// pause ends the pause that is under way, if one is.
	pause    *time.Timer
	pausedAt time.Time
	// flowing is true if a frame has come since the stream last began.
	flowing bool
}

// A frame is the latest that the stream has to show.
type frame struct {
	tab   *targets.Tab
	width int
	// jpeg is nil until the tab has sent one.
	jpeg []byte
	// version goes up with each new picture.
	version int
	// paused is how long the stream had been paused when it was taken.
	paused time.Duration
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
	c.stop()
	c.latest = frame{tab: tab, width: width, version: c.latest.version + 1}
	c.begin()
}

// renew starts the stream again for a tab's new page. One that was started during the navigation may send nothing.
func (c *Cast) renew(d *targets.Document) {
	if !d.IsMain() {
		return
	}
	c.update(func() {
		if c.latest.tab == d.Frame.Tab {
			c.stop()
			c.begin()
		}
	})
}

// stop ends the stream. The caller holds c.mu.
func (c *Cast) stop() {
	if c.latest.tab != nil {
		wire.Send(c.latest.tab.Host.Session, page.StopScreencast, cdp.Empty{})
	}
}

// begin starts the stream, whose first frame shows the page as it is. The caller holds c.mu.
func (c *Cast) begin() {
	if c.pause != nil {
		c.pause.Stop()
	}
	c.pause, c.owed, c.flowing = nil, nil, false
	if c.latest.tab != nil {
		wire.Send(c.latest.tab.Host.Session, page.StartScreencast, page.StartScreencastParams{
			Format: "jpeg", Quality: new(int64(quality)), MaxWidth: int64(c.latest.width), MaxFramesInFlight: 1, SendLastFrame: new(true),
		})
	}
}

// Pause stops the stream for about as long as an action and its screenshot take. Chrome would copy and encode
// each frame that they cause, which delays them. Watchers get a frame between any two pauses.
func (c *Cast) Pause() {
	c.update(func() {
		if c.flowing && c.pause == nil {
			c.stop()
			c.pause, c.pausedAt = time.AfterFunc(pauseLength, c.resume), time.Now()
		}
	})
}

func (c *Cast) resume() {
	c.update(func() {
		if c.pause != nil {
			c.begin()
		}
	})
}

func (c *Cast) received(tab *targets.Tab, e page.EventScreencastFrame) {
	if !c.camera.CheckSize(tab, actions.Size{Width: int(e.Metadata.DeviceWidth), Height: int(e.Metadata.DeviceHeight)}) {
		defer c.Pause() // Chrome may drop the first frame of the restored view, but sends one when the stream begins again
	}
	c.update(func() {
		if tab != c.latest.tab {
			return
		}
		c.owed, c.flowing = append(c.owed, e.SessionID), true
		// Taking a masked picture makes Chrome draw again. Were that news, a still page would stream for ever.
		if !slices.Equal(e.Data, c.latest.jpeg) {
			c.latest.jpeg = e.Data
			c.latest.version++
		}
	})
}

// take returns the latest frame, whose version counts the overlay's changes too, and asks Chrome for the next.
// It reports false if that is the version which the caller has shown, Chrome is waiting for nothing, and there is no pause.
func (c *Cast) take(shown int) (frame, bool) {
	drawn := c.overlay.Version()
	c.mu.Lock()
	defer c.mu.Unlock()
	latest := c.latest
	latest.version += drawn
	if c.pause != nil {
		latest.paused = time.Since(c.pausedAt)
	}
	if latest.tab == nil || latest.version == shown && len(c.owed) == 0 && c.pause == nil {
		return latest, false
	}
	for _, id := range c.owed {
		wire.Send(latest.tab.Host.Session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: id})
	}
	c.owed = nil
	return latest, true
}
