package trace

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/pillion-dev/pillion/internal/files"
)

// Trace is a trace as it was when it was looked up.
type Trace struct {
	Summary
	Dir string

	writer     *Writer // if this process is writing it
	eventsSize int64
	bytes      int64 // of the whole folder, once the trace is over
}

// indexVersion goes up when a summary would come out differently. A cache of another version is passed over.
const indexVersion = 2

// index is what the summary file holds: a cache that spares listing from reading the events.
type index struct {
	Version    int     `json:"version"`
	EventsSize int64   `json:"events_size"`
	Bytes      int64   `json:"bytes"`
	Summary    Summary `json:"summary"`
}

func writeIndex(dir string, summary Summary, eventsSize int64) error {
	data, err := json.Marshal(index{indexVersion, eventsSize, folderSize(dir), summary})
	if err != nil {
		return err
	}
	return files.Replace(filepath.Join(dir, indexFile), data, 0o644)
}

func readIndex(dir string, eventsSize int64) (ix index, ok bool) {
	data, err := os.ReadFile(filepath.Join(dir, indexFile))
	ok = err == nil && json.Unmarshal(data, &ix) == nil
	return ix, ok && ix.Version == indexVersion && ix.EventsSize == eventsSize
}

func folderSize(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // what cannot be read counts as empty
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}

// Load reads the state of the trace in dir. A damaged line ends the trace there, and is reported in its Error.
func Load(dir string) (*Trace, error) {
	path := filepath.Join(dir, EventsFile)
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	t := &Trace{Dir: dir, eventsSize: info.Size()}
	if ix, ok := readIndex(dir, info.Size()); ok {
		t.Summary, t.bytes = ix.Summary, ix.Bytes
		return t, nil
	}
	written := files.Locked(path) // before the events: a writer that ends meanwhile must not look interrupted
	if t.Summary, _, err = summarize(dir); err != nil {
		if t.Seq == 0 {
			return nil, err
		}
		t.Error = err.Error()
	}
	if t.Status != Ended && !written {
		t.interrupt()
	}
	if t.Over() {
		t.bytes = folderSize(dir)
	}
	return t, nil
}

// stale reports whether the file has moved on since the trace was loaded.
func (t *Trace) stale() bool {
	path := filepath.Join(t.Dir, EventsFile)
	info, err := os.Stat(path)
	return err != nil || info.Size() != t.eventsSize || !t.Over() && !files.Locked(path)
}

// Follow yields the events after seq, stored and then live, until no more can come or ctx ends.
func (t *Trace) Follow(ctx context.Context, after int) iter.Seq2[Line, error] {
	if t.writer != nil {
		return t.writer.Follow(ctx, after)
	}
	return followStored(ctx, t.Dir, after)
}

// Open opens a file of the trace's images or downloads folder. No name, and no link, leads out of that folder.
func (t *Trace) Open(folder, name string) (*os.File, error) {
	whole, err := os.OpenRoot(t.Dir)
	if err != nil {
		return nil, err
	}
	defer whole.Close()
	part, err := whole.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	if info, err := part.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	return part.Open(name)
}
