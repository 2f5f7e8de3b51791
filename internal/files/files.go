// Package files reads text as editors save it, and writes files whole or not at all.
package files

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads a file that may have been saved with a byte order mark, or as UTF-16. The limit is in megabytes.
func ReadText(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)<<20+1))
	if len(data) > limit<<20 {
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", path, limit)
	}
	return data, err
}

// Replace makes a file appear complete or not at all.
func Replace(path string, data []byte, mode fs.FileMode) error {
	return ReplaceWith(path, mode, writing(data))
}

// ReplaceWith is Replace for content that need not fit in memory.
func ReplaceWith(path string, mode fs.FileMode, write func(io.Writer) error) error {
	return replaceVia(filepath.Dir(path), path, mode, write)
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func replaceVia(dir, path string, mode fs.FileMode, write func(io.Writer) error) error {
	partial := filepath.Join(dir, filepath.Base(path)+".pillion_"+rand.Text()[:6]+".part")
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	err = cmp.Or(write(file), file.Close())
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // the first error is the one that matters
	}
	return err
}

// Save is Replace after making the folder, which those may enter who may read the file.
func Save(path string, data []byte, mode fs.FileMode) error {
	return SaveVia(filepath.Dir(path), path, data, mode)
}

// SaveVia is Save for a folder that a person keeps tidy: a kill leaves the partial file in scratch, if that is on the same disk.
func SaveVia(scratch, path string, data []byte, mode fs.FileMode) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, mode|mode&0o444>>2); err != nil {
		return err
	}
	if scratch != dir && replaceVia(scratch, path, mode, writing(data)) == nil {
		return nil
	}
	return Replace(path, data, mode)
}

// partialName fits no file of a person's, since such files are removed from among theirs.
var partialName = regexp.MustCompile(`\.pillion_[A-Z2-7]{6}\.part$`)

// abandonedAfter is far longer than writing a file takes.
const abandonedAfter = 5 * time.Second

// RemoveIfAbandoned removes a file if it is the partial one of a process that was killed.
func RemoveIfAbandoned(path string) {
	if !partialName.MatchString(path) {
		return
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > abandonedAfter {
		_ = os.Remove(path) // the folder may be read-only
	}
}
