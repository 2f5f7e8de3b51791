package trace

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/secret"
)

// The parts of a trace's folder. Anything else in it, such as what a resume needs, is never served or zipped.
const (
	EventsFile   = "events.jsonl"
	ImagesDir    = "images"
	DownloadsDir = "downloads"
	indexFile    = "summary.json"
)

var (
	// ErrClosed is returned for an event that comes after the trace's end.
	ErrClosed = errors.New("the trace is closed")
	// ErrInUse is returned for a trace that another process is writing.
	ErrInUse = errors.New("the trace is still being written by another pillion")
)

// Writer appends to one trace. It is safe for concurrent use.
//
// An event is in the file when Append returns, so it survives a kill. Nothing is queued for
// readers: each reads the file at its own pace, and none can hold the writer up.
type Writer struct {
	dir     string
	secrets *secret.Set
	closed  func() // set by the store that tracks it

	mu      sync.Mutex
	file    *os.File
	summary Summary
	changed chan struct{} // closed and replaced at each event
	err     error         // once set, nothing more is written
}

// Create starts a trace in a new folder under root, and gives it its id.
func Create(root string, start SessionStarted, secrets *secret.Set) (*Writer, error) {
	start.Version = Version
	start.ID = time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
	dir := filepath.Join(root, start.ID)
	if err := os.MkdirAll(filepath.Join(dir, ImagesDir), 0o755); err != nil {
		return nil, err
	}
	w, err := openWriter(dir, os.O_CREATE|os.O_EXCL, secrets)
	if err != nil {
		return nil, err
	}
	if w, err = w.begin(start); err != nil {
		_ = os.RemoveAll(dir) // on a full disk, each try would leave a folder
	}
	return w, err
}

// Reopen goes on with the trace in dir, after its last whole event.
func Reopen(dir string, secrets *secret.Set) (*Writer, error) {
	if _, err := Load(dir); err != nil {
		return nil, err
	}
	w, err := openWriter(dir, 0, secrets)
	if err != nil {
		return nil, err
	}
	var size int64
	if w.summary, size, err = summarize(dir); err == nil {
		err = errors.Join(w.file.Truncate(size), os.MkdirAll(filepath.Join(dir, ImagesDir), 0o755))
	}
	if err != nil {
		return nil, errors.Join(err, w.file.Close())
	}
	return w.begin(SessionResumed{})
}

func openWriter(dir string, flags int, secrets *secret.Set) (*Writer, error) {
	file, err := os.OpenFile(filepath.Join(dir, EventsFile), os.O_WRONLY|os.O_APPEND|flags, 0o644)
	if err != nil {
		return nil, err
	}
	if !files.Lock(file) {
		return nil, errors.Join(ErrInUse, file.Close())
	}
	return &Writer{dir: dir, secrets: secrets, file: file, changed: make(chan struct{})}, nil
}

func (w *Writer) begin(first Body) (*Writer, error) {
	if _, err := w.Append(first); err != nil {
		return nil, errors.Join(err, w.file.Close())
	}
	return w, nil
}

// Dir is the trace's folder.
func (w *Writer) Dir() string { return w.dir }

// Append redacts an event, writes it, and returns its number. After a failed write every later one fails too.
func (w *Writer) Append(body Body) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err != nil {
		return 0, w.err
	}
	if w.summary.Status == Ended && body != Body(SessionResumed{}) {
		return 0, ErrClosed
	}
	event := Event{Seq: w.summary.Seq + 1, Time: time.Now().UTC().Truncate(time.Microsecond), Body: body}
	line, err := event.MarshalJSON()
	if err != nil {
		return 0, err
	}
	line, changed := clean(line, w.secrets)
	if changed {
		if err := json.Unmarshal(line, &event); err != nil {
			return 0, err
		}
	}
	if _, err := w.file.Write(append(line, '\n')); err != nil {
		w.err = fmt.Errorf("write the trace: %w", err)
		return 0, w.err
	}
	w.summary.apply(event)
	close(w.changed)
	w.changed = make(chan struct{})
	return event.Seq, nil
}

// AddImage stores a PNG unless the trace already has it, and returns its name.
func (w *Writer) AddImage(png []byte) (string, error) {
	name := fmt.Sprintf("%016x%08x.png", xxhash.Sum64(png), len(png))
	path := filepath.Join(w.dir, ImagesDir, name)
	if _, err := os.Stat(path); err == nil {
		return name, nil
	}
	if err := files.Replace(path, png, 0o644); err != nil {
		return "", fmt.Errorf("write the trace: %w", err)
	}
	return name, nil
}

// Summary is the session's state now.
func (w *Writer) Summary() Summary {
	summary, _ := w.Watch()
	return summary
}

// Watch returns the state now, and a channel that is closed when it changes. The channel is nil once the trace is closed.
func (w *Writer) Watch() (Summary, <-chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.summary, w.changed
}

// Close flushes the trace to disk and ends those who follow it.
func (w *Writer) Close() error {
	if w.closed != nil {
		defer w.closed()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.changed == nil {
		return nil
	}
	size, err := w.file.Seek(0, io.SeekEnd)
	err = errors.Join(err, w.file.Sync(), w.file.Close())
	if w.summary.Status == Ended {
		err = errors.Join(err, writeIndex(w.dir, w.summary, size))
	} else {
		w.summary.interrupt()
	}
	close(w.changed)
	w.changed, w.err = nil, ErrClosed
	return err
}
