// Package ui holds the dashboard's built files. Its source is in src, and "make bundles" rebuilds it.
package ui

import (
	"embed"
	"io/fs"
)

//go:embed dist
var embedded embed.FS

// Files returns the dashboard, with index.html at the root. All its URLs are relative, so it works under any path.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "dist") // fails only for a malformed name
	return files
}
