package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	resumeName    = "resume.json"
	resumeVersion = 1
)

// Resume is what only going on with an interrupted task needs. Its file is private to its owner,
// and is never served or zipped.
type Resume struct {
	Version    int                   `json:"version"`
	Remembered json.RawMessage       `json:"remembered,omitempty"`
	URL        string                `json:"url,omitempty"` // redacted
	State      *browser.StorageState `json:"state,omitempty"`
	Checkpoint json.RawMessage       `json:"checkpoint"`

	Dir     string        `json:"-"`
	Summary trace.Summary `json:"-"`
}

// ReadResume reads what the trace in dir left for a resume. Pass it as [Options.Resume].
func ReadResume(dir string) (*Resume, error) {
	stored, err := trace.Load(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is not a trace: give the folder that holds %s", dir, trace.EventsFile)
	case err != nil:
		return nil, err
	case !stored.Over():
		return nil, fmt.Errorf("%s: %w", dir, trace.ErrInUse)
	}
	path := filepath.Join(dir, resumeName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s: no task had begun, or the trace is a copy from a zip", dir, resumeName)
	} else if err != nil {
		return nil, err
	}
	r := &Resume{Dir: dir, Summary: stored.Summary}
	if err = json.Unmarshal(data, r); r.Version > resumeVersion {
		return nil, fmt.Errorf("%s is of version %d, and this pillion reads up to version %d: upgrade pillion", path, r.Version, resumeVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return r, nil
}

type resumeFile struct {
	mu       sync.Mutex
	content  Resume
	restored bool
}

// inUse reports whether there is a task to go on with.
func (f *resumeFile) inUse() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.content.Checkpoint != nil
}

// takeCheckpoint returns a resumed session's checkpoint, once.
func (f *resumeFile) takeCheckpoint() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.restored || f.content.Dir == "" {
		return nil
	}
	f.restored = true
	return f.content.Checkpoint
}

func (f *resumeFile) save(dir string, change func(*Resume)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.content)
	// The checkpoint is large and is saved at every call, so it is spliced in instead of being encoded again.
	rest := f.content
	rest.Checkpoint = nil
	head, err := json.Marshal(rest)
	if err != nil {
		return err
	}
	data := append(append(head[:len(head)-len("null}")], f.content.Checkpoint...), '}')
	return files.Replace(filepath.Join(dir, resumeName), data, 0o600)
}

// store is a session as [loop.Store].
type store struct{ *Session }

func (s store) Save(checkpoint []byte) error {
	return s.resume.save(s.Dir(), func(r *Resume) {
		r.Checkpoint = checkpoint
		if url := s.trace.Summary().URL; OriginOf(url) != "" {
			r.URL = url
		}
	})
}

// saveState keeps the cookies and storage.
func (s *Session) saveState(ctx context.Context) {
	s.saveDue = false
	state, err := s.window.State(ctx)
	if err == nil {
		err = s.resume.save(s.Dir(), func(r *Resume) { r.State = state })
	}
	if err != nil {
		s.manager.config.Logger.Debug("saving the browser's state for a resume", "id", s.ID(), "error", err)
	}
}
