package browser_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/jpeg"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pillion-dev/pillion/browser"
)

var secrets = browser.Settings{Secrets: func() []string { return []string{"████"} }}

func TestSecretsAreMaskedWhereverTheyAreShown(t *testing.T) {
	t.Parallel()
	// The secret is a run of green blocks, so any of it that shows is green.
	const style = `<style>*, input, select { color: #00c800; font-size: 30px }</style>`
	site := pages{
		"/": style + `<p>😀😀 <b>██</b><i>██</i></p><input value="a████"><select><option>████</select><div></div><iframe src=OTHER/f></iframe>
			<script>$("div").attachShadow({mode: "closed"}).append("████")</script>`,
		"/f": style + "████",
	}
	if area(t, visit(t, site).do(), green).Empty() {
		t.Fatal("without a secret, nothing shows")
	}
	if shown := area(t, keep(t, visit(t, site, secrets).do()), green); !shown.Empty() {
		t.Errorf("the secret shows in %v", shown)
	}
}

func TestSecretsAreMaskedInDialogs(t *testing.T) {
	t.Parallel()
	ink := color.RGBA{0x3c, 0x40, 0x43, 0xff}
	if masked := area(t, page(t, button("alert('Your key is ████')"), secrets).click("Go"), ink); masked.Dx() < 20 {
		t.Errorf("the mask is %v", masked)
	}
}

func TestLiveFrames(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/": `<body style="background:#00f"><p style="font-size:200px;margin:0;color:#00c800"></p>` + button("$('p').append('████'); document.body.style.background = '#f00'") +
			`<a href=/two target=_blank>Next</a>`,
		"/two": `<body style="background:#000">` + button("alert(1)"),
	}, secrets)
	var mu sync.Mutex
	var latest image.Image
	ctx, stop := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop()
	watching.Go(func() {
		_ = r.Watch(ctx, browser.WatchOptions{MaxWidth: 640}, func(data []byte) {
			img, err := jpeg.Decode(bytes.NewReader(data))
			if err != nil || img.Bounds().Dx() != 640 {
				config, _ := jpeg.DecodeConfig(bytes.NewReader(data))
				t.Errorf("a bad frame, %d by %d: %v", config.Width, config.Height, err)
				return
			}
			if red, g, _, _ := img.At(100, 70).RGBA(); g > 0xa000 && red < 0x4000 {
				t.Error("a frame shows the secret")
			}
			mu.Lock()
			defer mu.Unlock()
			latest = img
		})
	})
	palette := color.Palette{color.Black, color.White, green, color.RGBA{R: 255, A: 255}, color.RGBA{B: 255, A: 255}}
	expect := func(x, y int, want color.RGBA) {
		t.Helper()
		if !eventually(func() bool {
			mu.Lock()
			defer mu.Unlock()
			return latest != nil && palette.Index(latest.At(x, y)) == palette.Index(want)
		}) {
			t.Fatalf("no frame has %v at %d, %d", want, x, y)
		}
	}
	expect(600, 380, color.RGBA{B: 255, A: 255})
	r.click("Go")
	expect(600, 380, color.RGBA{R: 255, A: 255})
	r.click("Next")
	expect(320, 50, color.RGBA{A: 255})
	r.click("Go")
	expect(320, 50, color.RGBA{255, 255, 255, 255})
}

func TestASecretStaysMaskedWhileItsFrameNavigates(t *testing.T) {
	t.Parallel()
	r := visit(t, pages{
		"/":  `<iframe src=OTHER/f></iframe>`,
		"/f": `<form action="/api?ms=600000" method=post><input value=████ style="color:#00c800"><button>Pay</button></form>`,
	}, secrets)
	must(r.Do(t.Context(), click(r.at("Pay")), browser.Delivered))(t)
	if !eventually(func() bool { return len(r.pending()) > 0 }) {
		t.Fatal("the form was not sent")
	}
	if shown := area(t, r.do(), green); !shown.Empty() {
		t.Errorf("the secret shows in %v", shown)
	}
}

// countFrames watches the live picture until the test ends.
func countFrames(t *testing.T, r *rig) *atomic.Int32 {
	var frames atomic.Int32
	var watching sync.WaitGroup
	t.Cleanup(watching.Wait)
	watching.Go(func() { _ = r.Watch(t.Context(), browser.WatchOptions{}, func([]byte) { frames.Add(1) }) })
	return &frames
}

func TestAStillPageWithASecretStopsSendingFrames(t *testing.T) {
	t.Parallel()
	r := page(t, "████", secrets)
	frames := countFrames(t, r)
	eventually(func() bool { return frames.Load() > 0 })
	for range 12 {
		r.do() // each picture has Chrome draw again
	}
	if n := frames.Load(); n == 0 || n > 4 {
		t.Errorf("it sent %d frames", n)
	}
}

func TestLiveFramesGoOnWhileOneActionFollowsAnother(t *testing.T) {
	t.Parallel()
	r := page(t, `<output>0</output>`+button("$('output').value++"))
	frames := countFrames(t, r)
	const enough = 6
	if !eventually(func() bool { r.click("Go"); return frames.Load() >= enough }) {
		t.Errorf("only %d frames came", frames.Load())
	}
}
