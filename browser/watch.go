package browser

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image/jpeg"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/disintegration/imaging"

	"github.com/pillion-dev/pillion/browser/internal/wire"
)

const (
	defaultFPS  = 30
	castQuality = 70
)

// WatchOptions say what live frames a watcher wants.
type WatchOptions struct {
	// MaxWidth scales frames down. Zero keeps the display size.
	MaxWidth int
	// FPS is the most frames a second. Zero means 30.
	FPS int
}

// cast is Chrome's stream of frames from the front tab, which all watchers share.
type cast struct {
	widths []int // of the watchers
	tab    *tab
	width  int
	// version goes up whenever there is something new to show.
	version int
	jpeg    []byte
	// owed holds the acknowledgements that Chrome awaits before it sends more, which is what paces it.
	owed []int64
}

// Watch calls show with a JPEG whenever the picture changes, until the context
// ends or the window is gone. Frames are masked, and have dialogs drawn in. A
// slow watcher misses frames and holds nothing up. Chrome makes frames only
// while someone watches.
func (w *Window) Watch(ctx context.Context, options WatchOptions, show func(jpeg []byte)) error {
	width := min(cmp.Or(options.MaxWidth, w.settings.Display.Width), w.settings.Display.Width)
	w.update(func() {
		w.cast.widths = append(w.cast.widths, width)
		w.recast()
	})
	defer w.update(func() {
		i := slices.Index(w.cast.widths, width)
		w.cast.widths = slices.Delete(w.cast.widths, i, i+1)
		w.recast()
	})
	pace := time.NewTicker(time.Second / time.Duration(max(1, cmp.Or(options.FPS, defaultFPS))))
	defer pace.Stop()
	viewer := watcher{w: w, width: width, shown: -1}
	for {
		frame, err := viewer.next(ctx)
		if err := cmp.Or(ctx.Err(), w.gone()); err != nil {
			return err
		}
		if err == nil {
			show(frame)
		}
		select {
		case <-pace.C:
		case <-ctx.Done():
		}
	}
}

// recast points the stream at the front tab, at the width that the watchers need. The caller holds w.mu.
func (w *Window) recast() {
	c := &w.cast
	t, width := w.front, slices.Max(append([]int{0}, c.widths...))
	if width == 0 {
		t = nil
	}
	if t == c.tab && width == c.width {
		return
	}
	if c.tab != nil {
		wire.Send(c.tab.Session, page.StopScreencast, cdp.Empty{})
	}
	*c = cast{widths: c.widths, tab: t, width: width, version: c.version + 1}
	if t != nil {
		wire.Send(t.Session, page.StartScreencast, page.StartScreencastParams{
			Format: "jpeg", Quality: new(int64(castQuality)), MaxWidth: int64(width), MaxFramesInFlight: 1, SendLastFrame: new(true),
		})
	}
}

func (w *Window) castFrame(h *host, e page.EventScreencastFrame) {
	if c := &w.cast; h.tab == c.tab {
		c.jpeg, c.owed = e.Data, append(c.owed, e.SessionID)
		c.version++
	}
}

// A watcher is one caller's place in the stream.
type watcher struct {
	w     *Window
	width int
	shown int
	// clean is true if the page showed no secret when last checked.
	clean bool
}

// next waits for a change and returns its frame. After an error, the same change is tried again.
func (v *watcher) next(ctx context.Context) ([]byte, error) {
	w := v.w
	var now cast
	var covered bool
	err := w.until(ctx, time.Minute, nil, func() bool {
		if w.cast.version == v.shown || w.cast.tab == nil {
			return false
		}
		now, covered = w.cast, w.shownOverlay() != nil || w.silent(w.cast.tab.host)
		for _, id := range w.cast.owed {
			wire.Send(now.tab.Session, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: id})
		}
		w.cast.owed = nil
		return true
	})
	if err != nil {
		return nil, err
	}
	frame, err := v.render(ctx, now, covered)
	if err == nil {
		v.shown = now.version
	}
	return frame, err
}

// render passes Chrome's frame on if the page showed no secret before it or after it. Otherwise it takes a masked picture.
func (v *watcher) render(ctx context.Context, now cast, covered bool) ([]byte, error) {
	areas, err := v.w.secretAreas(ctx, now.tab)
	wasClean := v.clean
	v.clean = err == nil && len(areas) == 0
	if covered || !wasClean || !v.clean || now.jpeg == nil {
		frame, err := v.w.picture(ctx, now.tab)
		if err != nil {
			return nil, err
		}
		return frame.JPEG(v.width)
	}
	if now.width == v.width {
		return now.jpeg, nil
	}
	img, err := jpeg.Decode(bytes.NewReader(now.jpeg))
	if err != nil {
		return nil, errors.Join(errInterrupted, err)
	}
	var small bytes.Buffer
	err = jpeg.Encode(&small, imaging.Resize(img, v.width, 0, imaging.Linear), nil)
	return small.Bytes(), err
}
