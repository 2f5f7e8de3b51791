package trace

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// What Unzip takes at most.
const (
	maxZipFiles = 200_000
	maxZipBytes = 8 << 30
)

// WriteZip writes the trace's events, images and downloads as a zip with one folder in it.
func (t *Trace) WriteZip(w io.Writer) error {
	archive := zip.NewWriter(w)
	// The events come first, so that a live trace's zip has every image that they name.
	if err := t.zipFile(archive, ".", EventsFile); err != nil {
		return err
	}
	for _, folder := range []string{ImagesDir, DownloadsDir} {
		entries, err := os.ReadDir(filepath.Join(t.Dir, folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if !entry.Type().IsRegular() {
				continue
			}
			if err := t.zipFile(archive, folder, entry.Name()); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return archive.Close()
}

func (t *Trace) zipFile(archive *zip.Writer, folder, name string) error {
	file, err := t.Open(folder, name)
	if err != nil {
		return err
	}
	defer file.Close()
	header := &zip.FileHeader{Name: path.Join(filepath.Base(t.Dir), folder, name), Method: zip.Deflate, Modified: t.Updated}
	if folder == ImagesDir {
		header.Method = zip.Store
	}
	entry, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return err
}

// Unzip puts the traces of a zip, however deep in it they lie, directly under dir. Other files are left out.
func Unzip(zipPath, dir string) error {
	archive, err := zip.OpenReader(zipPath)
	if err != nil {
		return fmt.Errorf("%s: %w", zipPath, err)
	}
	defer archive.Close()
	folders := map[string]string{} // from the zip's folder to ours, so that no name in the zip decides where files go
	var total uint64
	for _, f := range archive.File {
		if path.Base(f.Name) == EventsFile {
			folders[path.Dir(f.Name)] = filepath.Join(dir, fmt.Sprint("trace-", len(folders)+1))
		}
		// Package zip refuses content that is longer than stated.
		if total += min(f.UncompressedSize64, maxZipBytes+1); total > maxZipBytes || len(archive.File) > maxZipFiles {
			return fmt.Errorf("%s holds more than %d GB or %d files: unpack it yourself and view the folder", zipPath, maxZipBytes>>30, maxZipFiles)
		}
	}
	for _, f := range archive.File {
		if target := unzipTarget(f, folders); target != "" {
			if err := unzipFile(f, target); err != nil {
				return fmt.Errorf("%s: %s: %w", zipPath, f.Name, err)
			}
		}
	}
	for _, folder := range folders {
		if t, err := Load(folder); err == nil && filepath.IsLocal(t.ID) && filepath.Base(t.ID) == t.ID {
			_ = os.Rename(folder, filepath.Join(dir, t.ID)) // a second trace with that id keeps its number
		}
	}
	return nil
}

func unzipTarget(f *zip.File, folders map[string]string) string {
	parent, name := path.Dir(f.Name), path.Base(f.Name)
	if !f.Mode().IsRegular() || !filepath.IsLocal(name) || strings.Contains(name, `\`) {
		return ""
	}
	if name == EventsFile {
		return filepath.Join(folders[parent], name)
	}
	folder, trace := path.Base(parent), folders[path.Dir(parent)]
	if trace == "" || folder != ImagesDir && folder != DownloadsDir {
		return ""
	}
	return filepath.Join(trace, folder, name)
}

func unzipFile(f *zip.File, target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, io.LimitReader(content, maxZipBytes))
	return errors.Join(err, file.Close())
}
