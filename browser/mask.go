package browser

import (
	"context"
	"image"
	"net/url"
	"strings"
	"unicode/utf16"

	"github.com/pillion-dev/pillion/browser/internal/script"
)

const maxMasks = 2000 // in one frame; past that, the frame is masked whole

// secretAreas returns where a tab shows secrets as text.
func (w *Window) secretAreas(ctx context.Context, t *tab) ([]image.Rectangle, error) {
	if w.settings.Secrets == nil {
		return nil, nil
	}
	secrets := w.settings.Secrets()
	if len(secrets) == 0 {
		return nil, nil
	}
	var areas []image.Rectangle
	for _, d := range read(w, func() []*document { return w.documents(t) }) {
		found, err := w.secretsIn(ctx, d, secrets)
		if err != nil && read(w, func() bool { return d.frame.document == d }) {
			return nil, err // better no picture than one that leaks
		}
		areas = append(areas, found...)
	}
	return areas, nil
}

func (w *Window) secretsIn(ctx context.Context, d *document, secrets []string) ([]image.Rectangle, error) {
	shown, err := eval[struct {
		Reading int
		Text    string
	}](ctx, w, d, script.Elements, "shownText")
	spans := findSpans(shown.Text, secrets)
	if err != nil || len(spans) == 0 {
		return nil, err
	}
	at, err := w.placeOf(ctx, d)
	if err != nil || len(spans) > maxMasks {
		return []image.Rectangle{at.Clip.rectangle()}, err
	}
	boxes, err := eval[[]box](ctx, w, d, script.Elements, "boxesOf", at, shown.Reading, spans)
	areas := make([]image.Rectangle, len(boxes))
	for i, b := range boxes {
		areas[i] = b.rectangle().Inset(-1 - min(int(b.Height)/10, 4)) // glyphs overhang their boxes
	}
	return areas, err
}

// findSpans returns where the secrets are in text, plain or as a URL holds them, counted in UTF-16 units as scripts count.
func findSpans(text string, secrets []string) [][2]int {
	units := func(s string) (n int) {
		for _, r := range s {
			n += utf16.RuneLen(r)
		}
		return n
	}
	forms := map[string]bool{}
	for _, secret := range secrets {
		forms[secret], forms[url.QueryEscape(secret)], forms[url.PathEscape(secret)] = true, true, true
	}
	delete(forms, "")
	var spans [][2]int
	for form := range forms {
		offset := 0
		for before, rest, found := strings.Cut(text, form); found && len(spans) <= maxMasks; before, rest, found = strings.Cut(rest, form) {
			start := offset + units(before)
			offset = start + units(form)
			spans = append(spans, [2]int{start, offset})
		}
	}
	return spans
}
