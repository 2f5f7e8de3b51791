package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser/internal/notes"
	"github.com/pillion-dev/pillion/browser/internal/targets"
	"github.com/pillion-dev/pillion/screenshot"
)

const (
	// lookAttempts allows for a page that navigates several times in a row, since each navigation loses a capture.
	lookAttempts = 6
	defaultFPS   = 30
)

// A Note tells a model what a screenshot cannot.
type Note = notes.Note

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
	return inTurn(ctx, w, func(ctx context.Context) (view View, err error) {
		defer w.browser.replenish() // making the next window any sooner would hold up this one's first picture
		for range lookAttempts {
			view, err = w.look(ctx)
			if !errors.Is(err, targets.ErrInterrupted) && !errors.Is(err, targets.ErrFrozen) {
				break
			}
		}
		if err != nil {
			return View{}, cmp.Or(w.tree.Waiter.Gone(), fmt.Errorf("taking a screenshot: %w", err))
		}
		return view, nil
	})
}

func (w *Window) look(ctx context.Context) (View, error) {
	tab, err := w.navigator.FrontTab(ctx)
	if err != nil {
		return View{}, err
	}
	frame, err := w.camera.Look(ctx, tab)
	if err == nil && w.input.Resting() {
		frame, err = w.camera.WithTooltip(ctx, tab, frame, w.input.Pointer())
	}
	if err != nil {
		return View{}, err
	}
	return w.view(tab.State(), frame, w.input.Pointer()), nil
}

func (w *Window) view(tab targets.TabState, frame screenshot.Frame, pointer actions.Point) View {
	return View{Frame: frame, URL: tab.URL, Title: tab.Title, Pointer: pointer, Notes: w.tree.Notes.Take()}
}

// StartLook is [Window.Look] in the background. Until the caller has called wait, which it must,
// it may ask the page questions but not act. A nil wait means that this page takes a Look.
func (w *Window) StartLook(ctx context.Context) (wait func() (View, error)) {
	wait, _ = inTurn(ctx, w, func(ctx context.Context) (func() (View, error), error) { // Look would meet the same error
		tab, err := w.navigator.FrontTab(ctx)
		if err != nil || w.input.Resting() {
			return nil, err
		}
		take, err := w.camera.Prepare(ctx, tab)
		if take == nil {
			return nil, err
		}
		var frame screenshot.Frame
		var capturing errgroup.Group
		capturing.Go(func() (err error) {
			defer w.browser.replenish()
			frame, err = take(context.WithoutCancel(ctx)) // it has its own deadlines
			return err
		})
		state, pointer := tab.State(), w.input.Pointer()
		return func() (View, error) {
			if err := capturing.Wait(); err != nil {
				return View{}, err
			}
			return w.view(state, frame, pointer), nil
		}, nil
	})
	return wait
}

// Picture is the frame that [Window.Look] would give. It leaves the notes for whoever looks next.
func (w *Window) Picture(ctx context.Context) (screenshot.Frame, error) {
	return inTurn(ctx, w, func(ctx context.Context) (screenshot.Frame, error) {
		tab, err := w.navigator.FrontTab(ctx)
		if err != nil {
			return screenshot.Frame{}, err
		}
		return w.camera.Picture(ctx, tab)
	})
}

// WatchOptions say what live frames a watcher wants.
type WatchOptions struct {
	// MaxWidth scales frames down. Zero keeps the display size.
	MaxWidth int
	// FPS is the most frames a second. Zero means 30.
	FPS int
}

// Watch calls show with a JPEG whenever the picture changes, until the context
// ends or the window is gone. Frames are masked, and have dialogs drawn in. A
// slow watcher misses frames and holds nothing up. Chrome makes frames only
// while someone watches.
func (w *Window) Watch(ctx context.Context, options WatchOptions, show func(jpeg []byte)) error {
	full := w.settings.Display.Width
	return w.cast.Watch(ctx, min(cmp.Or(options.MaxWidth, full), full), max(1, cmp.Or(options.FPS, defaultFPS)), show)
}

// A Tab is one of a window's open tabs.
type Tab struct {
	URL, Title string
	Front      bool
}

// Tabs lists the open tabs in the order of Ctrl+1, Ctrl+2 and so on.
func (w *Window) Tabs(ctx context.Context) ([]Tab, error) {
	return inTurn(ctx, w, func(ctx context.Context) (listed []Tab, err error) {
		for _, tab := range w.tree.Tabs() {
			if err := tab.ReadTitle(ctx); err != nil {
				return nil, err
			}
			state := tab.State()
			listed = append(listed, Tab{state.URL, state.Title, tab == w.tree.Front()})
		}
		return listed, nil
	})
}
