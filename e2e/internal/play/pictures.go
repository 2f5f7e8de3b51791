package play

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/screenshot"
)

// A capture is the part of the screen that counts, with its masks painted over.
type capture struct {
	screenshot.Frame
	masks []image.Rectangle
}

// prepare puts the page in the state in which its pixels are the same from run to run.
func (t *turn) prepare(ctx context.Context, p spec.Picture) error {
	if !t.hovering {
		if err := t.park(ctx); err != nil {
			return err
		}
	}
	if p.Region == nil {
		return nil
	}
	region := t.search(*p.Region, false)
	region.anyState = true
	_, err := t.await(ctx, region)
	return err
}

func (t *turn) capture(ctx context.Context, p spec.Picture) (c capture, err error) {
	area := image.Rect(0, 0, t.Display().Width, t.Display().Height)
	if p.Region != nil {
		region, err := t.search(*p.Region, false).one(ctx)
		if err != nil {
			return c, err
		}
		if !region.Box.In(area) {
			t.warn("only the part of %s that is in view was looked at", p.Region)
		}
		area = area.Intersect(region.Box)
	}
	for _, mask := range p.Mask {
		mask.Partial = new(true)
		found, err := t.search(mask, false).all(ctx)
		if err != nil {
			return c, err
		}
		for _, e := range found {
			c.masks = append(c.masks, e.Box.Sub(area.Min))
		}
	}
	seen, err := t.look(ctx)
	if c.Frame = seen.Frame; err == nil && p.Region != nil {
		c.Frame, err = c.Crop(area)
	}
	if err == nil && len(c.masks) > 0 {
		c.Frame, err = c.Mask(c.masks...)
	}
	return c, err
}

func (c capture) fingerprint() (string, error) {
	pixels, err := c.Image()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(pixels.Pix)
	return fmt.Sprintf("%s:%x", c.Size(), sum[:16]), nil
}

// attach puts a picture into the trace and the step's verdict.
func (t *turn) attach(label string, frame screenshot.Frame) {
	if name, err := t.Trace().AddImage(frame.PNG); err == nil {
		t.verdict.Pictures = append(t.verdict.Pictures, t.pictureOf(label, name))
	}
}

func (t *turn) expectScreenshot(ctx context.Context, e spec.Expect) error {
	if err := t.prepare(ctx, e.Picture); err != nil {
		return err
	}
	path := filepath.Join(spec.Stem(t.test.File)+".screenshots", e.Screenshot+".png")
	baseline, err := readBaseline(path)
	if errors.Is(err, fs.ErrNotExist) && !t.UpdateScreenshots {
		return missf("there is no baseline %s", path).hint("take it with --update-screenshots, look at it, and commit it")
	} else if err != nil && !t.UpdateScreenshots {
		return err
	}
	var seen capture
	var difference screenshot.Difference
	err = t.retry(ctx, func() (err error) {
		before := seen
		if seen, err = t.capture(ctx, e.Picture); err != nil {
			return err
		}
		difference, err = compare(baseline, seen, e.Tolerance)
		if err != nil && t.UpdateScreenshots {
			if _, err := compare(before.Frame, seen, e.Tolerance); err != nil {
				return missf("the page does not stand still").hint("mask what moves")
			}
			t.outcome.Baselines[path], t.verdict.Note = seen.PNG, "took a new baseline"
			return nil
		}
		return err
	})
	if err != nil && len(seen.PNG) > 0 {
		for i, frame := range []screenshot.Frame{baseline, seen.Frame, difference.Picture} {
			if len(frame.PNG) > 0 {
				t.attach([]string{"Baseline", "Screenshot", "Difference"}[i], frame)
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

func compare(baseline screenshot.Frame, seen capture, tolerance spec.Share) (screenshot.Difference, error) {
	const hint = "if the change is meant, run with --update-screenshots"
	if baseline.Size() != seen.Size() {
		return screenshot.Difference{}, missf("the picture has another size than its baseline").versus(baseline.Size().String(), seen.Size().String()).hint(hint)
	}
	d, err := screenshot.Compare(baseline, seen.Frame, seen.masks...)
	if err == nil && d.Ratio > float64(tolerance) {
		err = missf("the screen differs from its baseline").hint(hint).
			versus(fmt.Sprintf("at most %.3g%% of the pixels to differ", tolerance*100), fmt.Sprintf("%.3g%% (%d pixels)", d.Ratio*100, d.Pixels))
	}
	return d, err
}
