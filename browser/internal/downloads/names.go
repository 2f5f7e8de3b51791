package downloads

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	// maxFileName leaves room for a number within the 255 bytes that file systems allow.
	maxFileName = 200
	// maxNumber bounds the search for a free name, in a folder that earlier sessions may have used.
	maxNumber = 10 * maxCount
)

// rename gives a finished download its own name, numbered if that is taken.
func rename(dir, guid, name string) (string, error) {
	extension := filepath.Ext(name)
	for n := 1; n <= maxNumber; n++ {
		path := filepath.Join(dir, name)
		if n > 1 {
			path = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(path, extension), n, extension)
		}
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return path, os.Rename(filepath.Join(dir, guid), path)
		}
	}
	return "", errors.New("too many files have that name")
}

// safeName makes a server's suggestion into a plain, visible file name.
func safeName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, suggested)
	name = strings.TrimRight(strings.TrimLeft(name, ".- "), ". ")
	if len(name) > maxFileName {
		const kept = 20 // of the end, for the extension
		name = strings.ToValidUTF8(name[:maxFileName-kept], "") + strings.ToValidUTF8(name[len(name)-kept:], "")
	}
	return cmp.Or(name, "download")
}
