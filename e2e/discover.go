package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

var testFile = regexp.MustCompile(`(?i)^[^.].*\.test\.ya?ml$`)

// discover lists the test files, each once, in the order of their paths.
func discover(paths []string, out string) (found []string, err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	seen := map[string]bool{}
	add := func(path string) {
		if whole, err := filepath.Abs(path); err != nil || !seen[whole] {
			seen[whole], found = true, append(found, filepath.Clean(path))
		}
	}
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, noSuchPath(root)
		case err != nil:
			return nil, err
		case !info.IsDir():
			add(root)
		default:
			if err := walk(root, out, add); err != nil {
				return nil, err
			}
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("there is no *.test.yaml in %s: `pillion init` writes a first one", strings.Join(paths, ", "))
	}
	slices.Sort(found)
	return found, nil
}

func walk(root, out string, add func(string)) error {
	outInfo, _ := os.Stat(out) // it need not exist yet
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Clean(path) == filepath.Clean(root) {
			return err
		}
		if !entry.IsDir() {
			if testFile.MatchString(entry.Name()) {
				add(path)
			}
			files.RemoveIfAbandoned(path)
			return nil
		}
		if info, err := entry.Info(); strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || err == nil && os.SameFile(info, outInfo) {
			return filepath.SkipDir
		}
		return nil
	})
}

func noSuchPath(path string) error {
	entries, _ := os.ReadDir(filepath.Dir(path)) // only for the hint
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if nearest := yamlfile.Nearest(filepath.Base(path), names); nearest != "" {
		return fmt.Errorf("there is no file or folder %s (the nearest is %s)", path, filepath.Join(filepath.Dir(path), nearest))
	}
	return fmt.Errorf("there is no file or folder %s", path)
}
