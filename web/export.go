package web

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"html/template"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/web/ui"
)

//go:embed trace.html.tmpl
var tracePageSource string

var tracePage = template.Must(template.New("trace").Parse(tracePageSource))

// An exportedTrace is in its page, since a page from disk may not fetch the files beside it.
type exportedTrace struct {
	Session sessionState      `json:"session"`
	Events  []json.RawMessage `json:"events"`
}

// Export makes the finished trace in dir open from disk, in the dashboard's own viewer, which it puts beside that folder.
func Export(dir string) error {
	stored, err := trace.Load(dir)
	if err != nil {
		return err
	}
	exported := exportedTrace{Session: sessionState{Summary: stored.Summary}}
	for line, err := range trace.Lines(dir, 0) {
		if err != nil {
			return err
		}
		exported.Events = append(exported.Events, json.RawMessage(line))
	}
	var page bytes.Buffer
	if err := tracePage.Execute(&page, map[string]any{"Viewer": "../" + trace.ViewerDir, "Trace": exported}); err != nil {
		return err
	}
	if err := copyViewer(filepath.Join(filepath.Dir(dir), trace.ViewerDir)); err != nil {
		return err
	}
	return files.Replace(filepath.Join(dir, trace.PageFile), page.Bytes(), 0o644)
}

// copyViewer writes those of the dashboard's files that are missing, or are another release's.
func copyViewer(dir string) error {
	viewer := ui.Files()
	return fs.WalkDir(viewer, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "index.html" {
			return err
		}
		data, err := fs.ReadFile(viewer, name)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name)
		if present, err := os.ReadFile(path); err == nil && bytes.Equal(present, data) {
			return nil
		}
		return files.Save(path, data, 0o644)
	})
}
