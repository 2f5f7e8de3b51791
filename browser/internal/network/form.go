package network

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/pillion-dev/pillion/browser/internal/pagelog"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// hole stands, while a form is read, for a piece that Chrome did not hand over.
const hole = "\x00pillion: a hole\x00"

// isHole is true for a file on disk, which Chrome leaves out, and for a piece that was too long.
func isHole(entry *network.PostDataEntry) bool {
	return entry.Bytes == nil || wire.LeftOut(entry.Bytes)
}

func hasHoles(entries []*network.PostDataEntry) bool { return slices.ContainsFunc(entries, isHole) }

// readBody puts the pieces of a request's body together, and takes a multipart form apart.
func readBody(contentType string, entries []*network.PostDataEntry, fileSizes map[string]int64) (string, []pagelog.FormField, pagelog.Gap) {
	var gap pagelog.Gap
	var holes, size int
	pieces := make([][]byte, len(entries))
	for i, entry := range entries {
		pieces[i] = entry.Bytes
		size += len(entry.Bytes)
		if isHole(entry) {
			pieces[i], gap = []byte(hole), pagelog.Cut
			holes++
		}
		if entry.Bytes == nil {
			gap = pagelog.Unreadable
		}
	}
	body := bytes.Join(pieces, nil)
	if kind, params, _ := mime.ParseMediaType(contentType); kind == "multipart/form-data" {
		form, filled, err := readForm(body, params["boundary"], fileSizes)
		if err == nil && filled == holes {
			return "", form, ""
		}
	}
	if size > pagelog.MaxBody {
		gap = pagelog.Cut
	}
	if gap != "" {
		return "", nil, gap
	}
	return string(body), nil, ""
}

var errFormTooLong = errors.New("the form's fields are too long")

// readForm returns a form's fields, and how many holes stood for the content of a file.
func readForm(body []byte, boundary string, fileSizes map[string]int64) (form []pagelog.FormField, holes int, err error) {
	parts := multipart.NewReader(bytes.NewReader(body), boundary)
	form = []pagelog.FormField{}
	for room := pagelog.MaxBody; room >= 0; {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a form that breaks off
			return form, holes, nil
		}
		if err != nil {
			return nil, 0, err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, 0, err
		}
		field := readField(part, content, fileSizes)
		if field.File != nil && string(content) == hole {
			holes++
		}
		form = append(form, field)
		room -= len(field.Name) + len(field.Value)
	}
	return nil, 0, errFormTooLong
}

func readField(part *multipart.Part, content []byte, fileSizes map[string]int64) pagelog.FormField {
	field := pagelog.FormField{Name: part.FormName()}
	_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	name, isFile := params["filename"]
	if !isFile {
		field.Value = string(content)
		return field
	}
	field.File = &pagelog.FormFile{Name: name, Type: part.Header.Get("Content-Type"), Size: int64(len(content))}
	size, known := fileSizes[name]
	switch missing := string(content) == hole; {
	case known && (missing || len(content) == 0):
		field.File.Size = size
	case missing:
		field.File.Size = -1
	case !known && strings.Contains(field.File.Type, "json"): // a script's data beside the files
		field.Value = string(content)
	}
	return field
}
