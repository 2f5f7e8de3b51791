package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/disintegration/imaging"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/wire"
	"github.com/pillion-dev/pillion/screenshot"
)

const (
	// A capture that crosses a navigation may never be answered, so each has a deadline and is tried again.
	captureTimeout  = 2500 * time.Millisecond
	captureAttempts = 6
)

// A View is what a person at the window would see and notice.
type View struct {
	Frame      screenshot.Frame
	URL, Title string
	Pointer    actions.Point
	// Notes tell of what has happened since the last view.
	Notes []Note
}

// Look takes a screenshot of the front tab at the display size, with any dialog or picker drawn in and secrets masked.
func (w *Window) Look(ctx context.Context) (View, error) {
	if err := w.takeTurn(ctx); err != nil {
		return View{}, err
	}
	defer w.endTurn()
	defer w.browser.replenish() // now, rather than while the first page loads
	var err error
	for range captureAttempts {
		var view View
		if view, err = w.look(ctx); err == nil {
			return view, nil
		}
		if !errors.Is(err, errInterrupted) && !errors.Is(err, errFrozen) {
			break
		}
	}
	return View{}, cmp.Or(w.gone(), fmt.Errorf("taking a screenshot: %w", err))
}

func (w *Window) look(ctx context.Context) (View, error) {
	t, err := w.frontTab(ctx)
	if err != nil {
		return View{}, err
	}
	// Asking first also finds out, and mends, a frozen page.
	blocked, err := w.glance(ctx, t)
	if err != nil {
		return View{}, err
	}
	if _, err := w.present(ctx); err != nil {
		return View{}, err
	}
	var frame screenshot.Frame
	if blocked { // Chrome would never answer
		w.tell("unsettled", "The page is blank, because it is still waiting for a script or a style sheet.")
		frame, err = w.blankPicture()
	} else {
		frame, err = w.pagePicture(ctx, t)
	}
	if err == nil {
		frame, err = w.underOverlay(ctx, frame)
	}
	if err != nil {
		return View{}, err
	}
	view := View{Frame: frame, Pointer: w.mouse.at}
	w.update(func() {
		view.URL, view.Title, view.Notes = t.url, t.title, w.notes
		w.notes = nil
	})
	return view, nil
}

// glance brings a tab's title up to date, takes over a control's popup that has
// opened since the last action, and reports whether the page has yet to be drawn at all.
func (w *Window) glance(ctx context.Context, t *tab) (blocked bool, err error) {
	answers, err := evalAll[struct {
		Title   string
		Blocked bool
		Widget  *widget
	}](ctx, w, t, "glance")
	for _, a := range answers {
		if a.document.frame == t.root {
			blocked = a.value.Blocked
			w.update(func() { t.title = cut(a.value.Title, maxText) })
		}
		if a.value.Widget != nil && read(w, w.popup) == nil {
			err = cmp.Or(err, unlessInterrupted(w.takeOverWidget(ctx, a.document, a.value.Widget)))
		}
	}
	return blocked, err
}

// picture returns a tab's picture with the overlay's on top.
func (w *Window) picture(ctx context.Context, t *tab) (screenshot.Frame, error) {
	frame, err := w.pagePicture(ctx, t)
	if err != nil {
		return frame, err
	}
	return w.underOverlay(ctx, frame)
}

func (w *Window) underOverlay(ctx context.Context, frame screenshot.Frame) (screenshot.Frame, error) {
	overlay := read(w, w.shownOverlay)
	if overlay == nil {
		return frame, nil
	}
	top, err := w.maskedCapture(ctx, overlay)
	if err != nil {
		return frame, err
	}
	return frame.Under(top)
}

// shownOverlay returns the overlay if it is showing a popup. The caller holds w.mu.
func (w *Window) shownOverlay() *tab {
	if p := w.popup(); p != nil && !p.box.Empty() {
		return w.overlay
	}
	return nil
}

// pagePicture captures a tab. One that is held by a dialog or waits for a server shows what it showed last, as in a window.
func (w *Window) pagePicture(ctx context.Context, t *tab) (screenshot.Frame, error) {
	frame, err := w.maskedCapture(ctx, t)
	if err == nil {
		w.update(func() { t.last = frame })
		return frame, nil
	}
	if !errors.Is(err, errInterrupted) || !read(w, func() bool { return w.silent(t.host) && !t.gone && !t.crashed }) {
		return frame, err
	}
	if last := read(w, func() screenshot.Frame { return t.last }); last.PNG != nil {
		return last, nil
	}
	return w.blankPicture()
}

func (w *Window) blankPicture() (screenshot.Frame, error) {
	return screenshot.FromImage(imaging.New(w.settings.Display.Width, w.settings.Display.Height, color.White))
}

// maskedCapture masks where secrets are before the capture and after it, since the page may move in between.
func (w *Window) maskedCapture(ctx context.Context, t *tab) (screenshot.Frame, error) {
	var frame screenshot.Frame
	var after []image.Rectangle
	before, err := w.secretAreas(ctx, t)
	if err == nil {
		frame, err = w.capture(ctx, t)
	}
	if err == nil {
		after, err = w.secretAreas(ctx, t)
	}
	if err != nil {
		return screenshot.Frame{}, err
	}
	return frame.Mask(append(before, after...)...)
}

func (w *Window) capture(ctx context.Context, t *tab) (screenshot.Frame, error) {
	shown := w.mainDocument(t)
	lost := func() bool { return w.silent(t.host) || t.root.document != shown }
	if read(w, lost) {
		return screenshot.Frame{}, errInterrupted
	}
	pending := wire.Send(t.Session, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	if err := w.until(ctx, captureTimeout, pending.Done(), lost); err != nil || !isClosed(pending.Done()) {
		return screenshot.Frame{}, cmp.Or(fatal(ctx, err), errInterrupted)
	}
	result, err := pending.Result(ctx)
	if err != nil {
		return screenshot.Frame{}, cmp.Or(fatal(ctx, explain(err)), w.pause(ctx, pollInterval, nil), errInterrupted)
	}
	frame, err := screenshot.FromPNG(result.Data)
	if err != nil {
		return frame, err
	}
	return frame.Scale(w.settings.Display)
}
