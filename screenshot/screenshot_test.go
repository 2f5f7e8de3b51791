package screenshot_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/screenshot"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func plain(c color.Color) screenshot.Frame {
	return must(screenshot.FromImage(imaging.New(200, 100, c)))
}

func ExampleFit() {
	display := actions.Size{Width: 2560, Height: 1600}
	model := screenshot.Fit(display, func(s actions.Size) bool { return s.Width <= 1280 })
	fmt.Println(model, screenshot.Mapping{Display: display, Model: model}.ToDisplay(actions.Point{X: 100, Y: 50}))
	// Output: 1280x800 (201, 101)
}

func TestEditsChangeOnlyTheirArea(t *testing.T) {
	white, area := plain(color.White), image.Rect(10, 20, 50, 30)
	layer := imaging.Paste(imaging.New(200, 100, color.Transparent), imaging.New(40, 10, color.Black), area.Min)
	for name, test := range map[string]struct {
		frame screenshot.Frame
		want  image.Rectangle
	}{
		"mask":  {must(white.Mask(area)), area},
		"under": {must(white.Under(must(screenshot.FromImage(layer)))), area},
		"mark":  {must(white.Mark(actions.Point{X: 100, Y: 50})), image.Rect(86, 36, 114, 64)},
	} {
		if got := must(screenshot.Compare(white, test.frame)); got.Bounds != test.want {
			t.Errorf("%s changed %v, want %v", name, got.Bounds, test.want)
		}
		if got := must(screenshot.Compare(white, test.frame, test.want)); got.Pixels != 0 {
			t.Errorf("%s: %d pixels differ outside the ignored area", name, got.Pixels)
		}
	}
}

func TestSizes(t *testing.T) {
	frame, size := plain(color.White), actions.Size{Width: 67, Height: 33}
	if got := must(screenshot.FromPNG(must(frame.Scale(size)).PNG)); got.Size() != size {
		t.Errorf("scaled to %v", got.Size())
	}
	if got := must(frame.Crop(image.Rect(133, 67, 900, 900))); got.Size() != size {
		t.Errorf("cropped to %v", got.Size())
	}
	if got := must(jpeg.DecodeConfig(bytes.NewReader(must(frame.JPEG(100))))); got.Width != 100 || got.Height != 50 {
		t.Errorf("the JPEG is %dx%d", got.Width, got.Height)
	}
	if _, err := frame.Crop(image.Rect(300, 0, 400, 10)); err == nil {
		t.Error("cropped outside the frame")
	}
	if _, err := screenshot.Compare(frame, must(frame.Scale(size))); err == nil {
		t.Error("compared frames of two sizes")
	}
	if _, err := screenshot.FromPNG([]byte("GIF89a")); err == nil {
		t.Error("read a GIF")
	}
}

func TestMappingKeepsPointsAndEdges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(200, 4096)
		display, limit := actions.Size{Width: side.Draw(t, "width"), Height: side.Draw(t, "height")}, side.Draw(t, "limit")
		m := screenshot.Mapping{Display: display, Model: screenshot.Fit(display, func(s actions.Size) bool { return max(s.Width, s.Height) <= limit })}
		p := actions.Point{X: rapid.IntRange(-2, m.Model.Width+1).Draw(t, "x"), Y: rapid.IntRange(-2, m.Model.Height+1).Draw(t, "y")}
		if got := m.ToDisplay(p); display.Contains(got) != m.Model.Contains(p) || m.ToModel(got) != p {
			t.Fatalf("%v maps to %v and back to %v", p, got, m.ToModel(got))
		}
	})
}
