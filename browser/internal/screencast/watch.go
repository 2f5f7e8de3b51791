package screencast

import (
	"bytes"
	"cmp"
	"context"
	"image/jpeg"
	"time"

	"github.com/disintegration/imaging"

	"github.com/pillion-dev/pillion/browser/internal/targets"
)

const (
	// longestWait bounds one wait for a change. The watcher then simply waits again.
	longestWait = time.Minute
	// deliveryTime is about how long an action takes to reach the page. A question at that time would delay it.
	deliveryTime = 10 * time.Millisecond
)

// Watch calls show with a JPEG of a width whenever the picture changes, until the context ends or the window is gone.
func (c *Cast) Watch(ctx context.Context, width, fps int, show func(jpeg []byte)) error {
	defer c.join(width)()
	pace := time.NewTicker(time.Second / time.Duration(fps))
	defer pace.Stop()
	viewer := watcher{cast: c, width: width, shown: -1}
	for {
		picture, err := viewer.next(ctx)
		if err := cmp.Or(ctx.Err(), c.tree.Waiter.Gone()); err != nil {
			return err
		}
		if err == nil && picture != nil {
			show(picture)
		}
		select {
		case <-pace.C:
		case <-ctx.Done():
		}
	}
}

// A watcher is one caller's place in the stream.
type watcher struct {
	cast  *Cast
	width int
	// shown is the version of the last frame that it was given.
	shown int
	// clean is true if the page showed no secret when last checked.
	clean bool
	// suspect is the last of Chrome's frames that may show one. It stays the latest until Chrome sends another.
	suspect []byte
	// passed is the last of Chrome's frames that it was given, unless it has had a picture of the page since.
	passed frame
}

// next waits for a frame and returns its picture, or nil if that is the last one again. After an error, the same change is tried again.
func (w *watcher) next(ctx context.Context) ([]byte, error) {
	var latest frame
	err := w.cast.tree.Waiter.Until(ctx, longestWait, nil, func() (changed bool) {
		latest, changed = w.cast.take(w.shown)
		return changed
	})
	if err != nil || latest.tab == nil {
		return nil, err
	}
	if latest.version == w.shown {
		if latest.paused > deliveryTime { // no frame tells of a secret that appears meanwhile
			w.clean = w.clean && w.showsNoSecret(ctx, latest.tab)
		}
		return nil, nil
	}
	picture, err := w.render(ctx, latest)
	if err == nil {
		w.shown = latest.version
	}
	return picture, err
}

// render passes Chrome's frame on if the page showed no secret before it or after it. Otherwise it takes a masked picture.
func (w *watcher) render(ctx context.Context, latest frame) ([]byte, error) {
	c := w.cast
	covered := c.overlay.Shown() != nil || latest.tab.Host.Silent()
	wasClean := w.clean
	w.clean = w.showsNoSecret(ctx, latest.tab)
	if !wasClean || !w.clean {
		w.suspect = latest.jpeg
	}
	if covered || latest.jpeg == nil || bytes.Equal(latest.jpeg, w.suspect) {
		return w.picture(ctx, latest.tab)
	}
	w.passed = latest
	if hasWidth(latest.jpeg, w.width) {
		return latest.jpeg, nil
	}
	img, err := jpeg.Decode(bytes.NewReader(latest.jpeg))
	if err != nil {
		return nil, err
	}
	var small bytes.Buffer
	err = jpeg.Encode(&small, imaging.Resize(img, w.width, 0, imaging.Linear), nil)
	return small.Bytes(), err
}

// hasWidth reads the frame itself, since Chrome does not always send the width that it was asked for. It may round by a pixel.
func hasWidth(data []byte, width int) bool {
	size, err := jpeg.DecodeConfig(bytes.NewReader(data))
	return err == nil && max(size.Width-width, width-size.Width) <= 1
}

func (w *watcher) showsNoSecret(ctx context.Context, tab *targets.Tab) bool {
	areas, err := w.cast.camera.SecretAreas(ctx, tab)
	return err == nil && len(areas) == 0
}

// picture takes a masked one. While a dialog or a slow server holds the page, it stays as the watcher saw it last:
// the camera's last picture may be much older.
func (w *watcher) picture(ctx context.Context, tab *targets.Tab) ([]byte, error) {
	camera := w.cast.camera
	picture, err := camera.Page(ctx, tab)
	if w.passed.tab == tab && tab.Host.Silent() {
		picture, err = camera.FromJPEG(w.passed.jpeg)
	} else {
		w.passed = frame{}
	}
	if err == nil {
		picture, err = camera.UnderOverlay(ctx, picture)
	}
	if err != nil {
		return nil, err
	}
	return picture.JPEG(w.width)
}
