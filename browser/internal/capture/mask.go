package capture

import (
	"context"
	"image"
	"net/url"
	"strings"
	"unicode/utf16"

	"github.com/pillion-dev/pillion/browser/internal/geometry"
	"github.com/pillion-dev/pillion/browser/internal/script"
	"github.com/pillion-dev/pillion/browser/internal/targets"
)

const (
	// maxMasks is how many places are masked in one frame. Past that, the frame is masked whole.
	maxMasks = 2000
	// Glyphs overhang their boxes by a pixel and about a tenth of their height, up to maxOverhang more.
	overhangShare, maxOverhang = 10, 4
)

// SecretAreas returns where a tab shows secrets as text.
func (c *Camera) SecretAreas(ctx context.Context, tab *targets.Tab) ([]image.Rectangle, error) {
	if c.secrets == nil {
		return nil, nil
	}
	secrets := c.secrets()
	if len(secrets) == 0 {
		return nil, nil
	}
	var areas []image.Rectangle
	for _, d := range tab.ShownDocuments() {
		found, err := c.secretsIn(ctx, d, secrets)
		if err != nil && d.Current() {
			return nil, err // better no picture than one that leaks
		}
		areas = append(areas, found...)
	}
	return areas, nil
}

// secretsIn returns where a document shows secrets. One that cannot be asked is masked whole.
func (c *Camera) secretsIn(ctx context.Context, d *targets.Document, secrets []string) ([]image.Rectangle, error) {
	if d.Host.Kind == targets.IFrame && d.Host.Silent() {
		at, err := geometry.PlaceOf(ctx, d, c.display)
		return []image.Rectangle{at.Clip.Rectangle()}, err
	}
	shown, err := targets.Eval[struct {
		Reading int
		Text    string
	}](ctx, d, script.Elements, "shownText")
	spans := findSpans(shown.Text, secrets)
	if err != nil || len(spans) == 0 {
		return nil, err
	}
	at, err := geometry.PlaceOf(ctx, d, c.display)
	if err != nil || len(spans) > maxMasks {
		return []image.Rectangle{at.Clip.Rectangle()}, err
	}
	boxes, err := targets.Eval[[]geometry.Box](ctx, d, script.Elements, "boxesOf", at, shown.Reading, spans)
	areas := make([]image.Rectangle, len(boxes))
	for i, b := range boxes {
		areas[i] = b.Rectangle().Inset(-1 - min(int(b.Height)/overhangShare, maxOverhang))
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
