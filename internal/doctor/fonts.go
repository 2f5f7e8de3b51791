package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

// scripts holds two letters of each. Without a font, Chrome draws the same box for both.
var scripts = [][3]string{
	{"Latin", "a", "W"}, {"Cyrillic", "ж", "ф"}, {"Arabic", "س", "ك"}, {"Devanagari", "क", "म"},
	{"Chinese and Japanese", "漢", "あ"}, {"Korean", "한", "글"}, {"emoji", "🛒", "🎉"},
}

const letterCell = 64 // pixels

func (d *doctor) fonts(ctx context.Context) (Verdict, string) {
	if d.browser == nil {
		return Skipped, "needs Chrome"
	}
	if d.setup.Sessions.Chrome.URL != "" {
		return Skipped, "a remote Chrome cannot reach the sample page"
	}
	missing, err := d.missingScripts(ctx)
	const fix = "install fonts, such as Debian's fonts-noto-core, fonts-noto-cjk and fonts-noto-color-emoji"
	switch {
	case err != nil:
		return Failed, err.Error()
	case len(missing) == 0:
		return Passed, fmt.Sprintf("all %d scripts tried are drawn", len(scripts))
	case missing[0] == scripts[0][0]:
		return Failed, "not even Latin text is drawn: " + fix
	}
	return Warned, fmt.Sprintf("the model would see boxes for %s: %s", strings.Join(missing, ", "), fix)
}

// draw has Chrome show a page of our own.
func (d *doctor) draw(ctx context.Context, display actions.Size, page http.HandlerFunc) (browser.View, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return browser.View{}, err
	}
	server := &http.Server{Handler: page, ReadHeaderTimeout: checkTimeout}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // the visit fails if this does
	defer serving.Wait()
	defer server.Close()
	return d.visit(ctx, browser.Settings{Display: display}, "http://"+listener.Addr().String())
}

func (d *doctor) missingScripts(ctx context.Context) (missing []string, _ error) {
	display := actions.Size{Width: 4 * letterCell, Height: len(scripts) * letterCell}
	view, err := d.draw(ctx, display, serveLetters)
	if err != nil {
		return nil, err
	}
	for row, script := range scripts {
		cell := image.Rect(0, row*letterCell, letterCell, (row+1)*letterCell)
		left, leftErr := view.Frame.Crop(cell)
		right, rightErr := view.Frame.Crop(cell.Add(image.Pt(letterCell, 0)))
		if err := errors.Join(leftErr, rightErr); err != nil {
			return nil, err
		}
		if bytes.Equal(left.PNG, right.PNG) {
			missing = append(missing, script[0])
		}
	}
	return missing, nil
}

func serveLetters(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	for row, script := range scripts {
		for column, letter := range script[1:] {
			fmt.Fprintf(w, `<div style="position: fixed; font: 24px sans-serif; left: %dpx; top: %dpx">%s</div>`,
				column*letterCell+letterCell/4, row*letterCell+letterCell/8, letter)
		}
	}
}
