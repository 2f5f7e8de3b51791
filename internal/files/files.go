// Package files reads text as editors save it, and writes files whole or not at all.
package files

import (
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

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
	partial := path + "." + rand.Text()[:6] + ".part"
	err := os.WriteFile(partial, data, mode)
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // it may never have been made
	}
	return err
}

// Save is Replace after making the folder, which those may enter who may read the file.
func Save(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), mode|mode&0o444>>2); err != nil {
		return err
	}
	return Replace(path, data, mode)
}
