package browser

import (
	"context"
	"image"
	"net/url"
	"slices"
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
	for _, d := range read(w, func() []*document { return w.shownDocuments(t) }) {
		found, err := w.secretsIn(ctx, d, secrets)
		if err != nil && read(w, func() bool { return d.frame.document == d }) {
			return nil, err // better no picture than one that leaks
		}
		areas = append(areas, found...)
	}
	return areas, nil
}

// shownDocuments adds, to the documents that can answer, those that are still drawn while their cross-site frame navigates.
// The caller holds w.mu.
func (w *Window) shownDocuments(t *tab) []*document {
	answering := w.documents(t)
	shown := slices.Clone(answering)
	for _, f := range w.frames {
		if f.document != nil && f.parent != nil && w.silent(f.document.host) && slices.Contains(answering, f.parent.document) {
			shown = append(shown, f.document)
		}
	}
	return shown
}

// secretsIn returns where a document shows secrets. One that cannot be asked is masked whole.
func (w *Window) secretsIn(ctx context.Context, d *document, secrets []string) ([]image.Rectangle, error) {
	if read(w, func() bool { return d.host != d.frame.tab.host && w.silent(d.host) }) {
		at, err := w.placeOf(ctx, d)
		return []image.Rectangle{at.Clip.rectangle()}, err
	}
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
