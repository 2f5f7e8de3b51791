package network

import (
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/google/go-cmp/cmp"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
)

func TestABodyWithAHoleIsWholeOnlyIfThatIsAFilesContent(t *testing.T) {
	const (
		form  = "multipart/form-data; boundary=b"
		field = "--b\r\nContent-Disposition: form-data; name=note\r\n\r\n"
		file  = "--b\r\nContent-Disposition: form-data; name=photo; filename=\"a/mug.png\"\r\n\r\n"
		end   = "\r\n--b--\r\n"
		// onDisk stands for a piece that Chrome leaves out.
		onDisk = "on disk"
	)
	photo := func(size int64) []pagelog.FormField {
		return []pagelog.FormField{{Name: "photo", File: &pagelog.FormFile{Name: "a/mug.png", Size: size}}}
	}
	for name, c := range map[string]struct {
		kind   string
		pieces []string
		sizes  map[string]int64
		body   string
		form   []pagelog.FormField
		gap    pagelog.Gap
	}{
		"text in pieces":     {pieces: []string{"gi", "ft"}, body: "gift"},
		"text with a hole":   {pieces: []string{"gi", onDisk}, gap: pagelog.Unreadable},
		"a chosen file":      {kind: form, pieces: []string{file, onDisk, end}, sizes: map[string]int64{"a/mug.png": 9}, form: photo(9)},
		"an unknown file":    {kind: form, pieces: []string{file, onDisk, end}, form: photo(-1)},
		"a script's file":    {kind: form, pieces: []string{file, "dots", end}, form: photo(4)},
		"a hole in a field":  {kind: form, pieces: []string{field, onDisk, end}, gap: pagelog.Unreadable},
		"a form that is not": {kind: form, pieces: []string{field + "gift"}, body: field + "gift"},
	} {
		var entries []*network.PostDataEntry
		for _, piece := range c.pieces {
			entry := &network.PostDataEntry{}
			if piece != onDisk {
				entry.Bytes = []byte(piece)
			}
			entries = append(entries, entry)
		}
		body, fields, gap := readBody(c.kind, entries, c.sizes)
		if diff := cmp.Diff(c.form, fields); body != c.body || gap != c.gap || diff != "" {
			t.Errorf("%s: the body is %q, and the gap %q\n%s", name, body, gap, diff)
		}
	}
}
