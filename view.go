package pillion

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/web"
)

// View serves stored traces in the dashboard: one trace's folder, a folder of them, or a zip.
// It needs no browser and changes nothing. If there is just one trace, id names it.
func View(path string, config ServerConfig) (server *Server, id string, err error) {
	dir, cleanUp, err := unpack(path)
	if err != nil {
		return nil, "", invalid(err)
	}
	store := trace.NewStore(dir)
	traces, err := store.List()
	if err == nil && len(traces) == 0 {
		err = whyEmpty(path, dir)
	}
	if err != nil {
		return nil, "", errors.Join(invalid(err), cleanUp())
	}
	viewer := web.Config{Store: store, ReadOnly: true, Version: Version(), Logger: slog.Default()}
	if server, err = config.listen(viewer, nil, func(string, string) {}); err != nil {
		return nil, "", errors.Join(err, cleanUp())
	}
	stop := server.close
	server.close = func() error { return errors.Join(stop(), cleanUp()) }
	if len(traces) == 1 {
		id = traces[0].ID
	}
	return server, id, nil
}

// unpack returns the folder in which the traces at path lie.
func unpack(path string) (dir string, cleanUp func() error, err error) {
	keep := func() error { return nil }
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", nil, fmt.Errorf("%s: %w: give a trace's folder, a folder of traces, or a zip", path, causeOf(err))
	case info.IsDir():
		return path, keep, nil
	case filepath.Base(path) == trace.EventsFile:
		return filepath.Dir(path), keep, nil
	}
	if dir, err = os.MkdirTemp("", "pillion-view-"); err != nil {
		return "", nil, err
	}
	cleanUp = func() error { return os.RemoveAll(dir) }
	if err := trace.Unzip(path, dir); err != nil {
		return "", nil, errors.Join(err, cleanUp())
	}
	return dir, cleanUp, nil
}

// whyEmpty names a trace that is there but cannot be read, such as one of a newer version.
func whyEmpty(path, dir string) error {
	entries, _ := os.ReadDir(dir) // it has just been listed
	_, err := trace.Load(dir)
	for _, entry := range entries {
		if entry.IsDir() && errors.Is(err, fs.ErrNotExist) {
			_, err = trace.Load(filepath.Join(dir, entry.Name()))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return cmp.Or(err, fmt.Errorf("%s holds no trace: a trace is a folder with an %s, as found under --out", path, trace.EventsFile))
}
