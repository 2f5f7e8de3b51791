package expect

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/screenshot"
)

// Baselines are the pictures that a test's screenshots must look like.
type Baselines struct {
	Dir string
	// Update takes those that are missing or differ. They go into Taken, by their paths, for the caller to save.
	Update bool
	Taken  map[string][]byte
}

// A Capture is the part of the screen that counts, with its masks painted over.
type Capture struct {
	screenshot.Frame
	masks []image.Rectangle
}

// Prepare puts the page in the state in which its pixels are the same from run to run.
func (c Checker) Prepare(ctx context.Context, picture spec.Picture) error {
	if !c.Page.Hovering {
		if err := c.Page.Park(ctx); err != nil {
			return err
		}
	}
	if picture.Region == nil {
		return nil
	}
	region := c.Driver.Search(*picture.Region)
	region.AnyState = true
	_, err := c.Driver.Await(ctx, region)
	return err
}

// Capture takes the picture.
func (c Checker) Capture(ctx context.Context, picture spec.Picture) (seen Capture, err error) {
	area := image.Rect(0, 0, c.Page.Session.Display().Width, c.Page.Session.Display().Height)
	if picture.Region != nil {
		region, err := c.Driver.Search(*picture.Region).One(ctx)
		if err != nil {
			return seen, err
		}
		if !region.Box.In(area) {
			return seen, c.bringIntoView(ctx, region, area)
		}
		area = region.Box
	}
	for _, mask := range picture.Mask {
		mask.Partial = new(true)
		found, err := c.Driver.Search(mask).All(ctx)
		if err != nil {
			return seen, err
		}
		for _, e := range found {
			if area.In(e.Box) {
				return seen, verdict.Errorf("the mask %s covers the whole picture, so nothing would be compared", mask)
			}
			seen.masks = append(seen.masks, e.Box.Sub(area.Min))
		}
	}
	outcome, err := c.Page.Look(ctx)
	if seen.Frame = outcome.Frame; err == nil && picture.Region != nil {
		seen.Frame, err = seen.Crop(area)
	}
	if err == nil && len(seen.masks) > 0 {
		seen.Frame, err = seen.Mask(seen.masks...)
	}
	return seen, err
}

// bringIntoView scrolls towards a region of which a part is off the screen, and says why there is no picture yet.
func (c Checker) bringIntoView(ctx context.Context, region browser.Element, screen image.Rectangle) error {
	box := region.Box
	err := verdict.Errorf("only a part of %s is on the screen", region)
	if box.Dx() > screen.Dx() || box.Dy() > screen.Dy() {
		size := fmt.Sprintf("%dx%d", max(box.Dx(), screen.Dx()), max(box.Dy(), screen.Dy()))
		return err.WithHint("name a smaller region, or give the test a display of at least " + size).ForGood()
	}
	x := min(box.Min.X, 0) + max(box.Max.X-screen.Max.X, 0)
	y := min(box.Min.Y, 0) + max(box.Max.Y-screen.Max.Y, 0)
	// The wheel turns at the screen's corner, so that the page scrolls, and not a list inside the region.
	return cmp.Or(c.Page.Act(ctx, page.Wheel(actions.Point{}, x, y)), error(err))
}

// Fingerprint is the same for captures with the same pixels.
func (c Capture) Fingerprint() (string, error) {
	pixels, err := c.Image()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(pixels.Pix)
	return fmt.Sprintf("%s:%x", c.Size(), sum[:16]), nil
}

// Attach puts a picture into the trace and the step's verdict.
func (c Checker) Attach(label string, frame screenshot.Frame) {
	if name, err := c.Page.Session.Trace().AddImage(frame.PNG); err == nil {
		c.Result.Pictures = append(c.Result.Pictures, c.Page.Picture(label, name))
	}
}

func (c Checker) expectScreenshot(ctx context.Context, e spec.Expect) error {
	if err := c.Prepare(ctx, e.Picture); err != nil {
		return err
	}
	path := filepath.Join(c.Baselines.Dir, e.Screenshot+".png")
	baseline, err := readBaseline(path)
	if errors.Is(err, fs.ErrNotExist) && !c.Baselines.Update {
		return verdict.Errorf("there is no baseline %s", path).WithHint("take it with --update-screenshots, look at it, and commit it")
	} else if err != nil && !c.Baselines.Update {
		return err
	}
	var seen Capture
	var difference screenshot.Difference
	err = c.Driver.Retry(ctx, func() (err error) {
		before := seen
		if seen, err = c.Capture(ctx, e.Picture); err != nil {
			return err
		}
		difference, err = compare(baseline, seen, e.Tolerance)
		if err != nil && c.Baselines.Update {
			if _, err := compare(before.Frame, seen, e.Tolerance); err != nil {
				return verdict.Errorf("the page does not stand still").WithHint("mask what moves")
			}
			c.Baselines.Taken[path], c.Result.Note = seen.PNG, "took a new baseline"
			return nil
		}
		return err
	})
	if err != nil && len(seen.PNG) > 0 {
		for i, frame := range []screenshot.Frame{baseline, seen.Frame, difference.Picture} {
			if len(frame.PNG) > 0 {
				c.Attach([]string{"Baseline", "Screenshot", "Difference"}[i], frame)
			}
		}
	}
	return err
}

func readBaseline(path string) (screenshot.Frame, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return screenshot.Frame{}, err
	}
	frame, err := screenshot.FromPNG(data)
	if err != nil {
		return frame, fmt.Errorf("the baseline %s is not a PNG (is it a Git LFS pointer?): %w", path, err)
	}
	return frame, nil
}

func compare(baseline screenshot.Frame, seen Capture, tolerance spec.Share) (screenshot.Difference, error) {
	const hint = "if the change is meant, run with --update-screenshots"
	if baseline.Size() != seen.Size() {
		return screenshot.Difference{}, verdict.Errorf("the picture has another size than its baseline").Versus(baseline.Size().String(), seen.Size().String()).WithHint(hint)
	}
	d, err := screenshot.Compare(baseline, seen.Frame, seen.masks...)
	if err == nil && d.Ratio > float64(tolerance) {
		err = verdict.Errorf("the screen differs from its baseline").WithHint(hint).
			Versus(fmt.Sprintf("at most %.3g%% of the pixels to differ", tolerance*100), fmt.Sprintf("%.3g%% (%d pixels)", d.Ratio*100, d.Pixels))
	}
	return d, err
}
