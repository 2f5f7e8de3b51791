package session

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/secret"
)

// maxRedactedFile bounds the memory that redacting a download takes.
const maxRedactedFile = 32 << 20

// redactDownloads takes the secrets out of the text files in a folder.
func redactDownloads(dir string, secrets *secret.Set) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		err = errors.Join(err, redactFile(filepath.Join(dir, entry.Name()), secrets))
	}
	return err
}

func redactFile(path string, secrets *secret.Set) error {
	info, err := os.Stat(path)
	if err != nil || info.Size() > maxRedactedFile {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil || !utf8.Valid(data) {
		return err
	}
	if clean := secrets.Redact(string(data)); clean != string(data) {
		return files.Replace(path, []byte(clean), info.Mode().Perm())
	}
	return nil
}
