package session

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/secret"
)

// sniffed is how much of a file decides whether it is text.
const sniffed = 64 << 10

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
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	content := bufio.NewReaderSize(file, sniffed)
	start, _ := content.Peek(sniffed) // a shorter file gives all that it has
	charset := charsetOf(start)
	if charset == nil {
		return nil
	}
	return files.ReplaceWith(path, info.Mode().Perm(), func(w io.Writer) error {
		encoded := transform.NewWriter(w, charset.NewEncoder())
		return errors.Join(secrets.RedactStream(encoded, charset.NewDecoder().Reader(content)), encoded.Close())
	})
}

// charsetOf says how to read a file that starts so, or returns nil if it is not text.
// Those that agree with ASCII, such as a spreadsheet's Windows-1252, are read as they are.
func charsetOf(start []byte) encoding.Encoding {
	switch kind := http.DetectContentType(start); {
	case strings.HasSuffix(kind, "utf-16le"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasSuffix(kind, "utf-16be"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(kind, "text/"), len(start) < sniffed && utf8.Valid(start):
		return encoding.Nop
	}
	return nil
}
