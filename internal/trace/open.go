package trace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pillion-dev/pillion/internal/files"
)

// OpenStore reads the traces at a path: one trace's folder, a folder of them, or a zip. If there is just one, id names it.
func OpenStore(path string) (store *Store, id string, cleanUp func() error, err error) {
	dir, cleanUp, err := unpack(path)
	if err != nil {
		return nil, "", nil, err
	}
	store = NewStore(dir)
	traces, err := store.List()
	if err == nil && len(traces) == 0 {
		err = whyEmpty(path, dir)
	}
	if err != nil {
		return nil, "", nil, errors.Join(err, cleanUp())
	}
	if len(traces) == 1 {
		id = traces[0].ID
	}
	return store, id, cleanUp, nil
}

// unpack returns the folder in which the traces at path lie.
func unpack(path string) (dir string, cleanUp func() error, err error) {
	keep := func() error { return nil }
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", nil, fmt.Errorf("%s: %w: give a trace's folder, a folder of traces, or a zip", path, files.Cause(err))
	case info.IsDir():
		return path, keep, nil
	case filepath.Base(path) == EventsFile:
		return filepath.Dir(path), keep, nil
	}
	if dir, err = os.MkdirTemp("", "pillion-view-"); err != nil {
		return "", nil, err
	}
	cleanUp = func() error { return os.RemoveAll(dir) }
	if err := Unzip(path, dir); err != nil {
		return "", nil, errors.Join(err, cleanUp())
	}
	return dir, cleanUp, nil
}

// whyEmpty names a trace that is there but cannot be read, such as one of a newer version.
func whyEmpty(path, dir string) error {
	entries, _ := os.ReadDir(dir) // it has just been listed
	_, err := Load(dir)
	for _, entry := range entries {
		if entry.IsDir() && errors.Is(err, fs.ErrNotExist) {
			_, err = Load(filepath.Join(dir, entry.Name()))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return cmp.Or(err, fmt.Errorf("%s holds no trace: a trace is a folder with an %s, as found under --out", path, EventsFile))
}
