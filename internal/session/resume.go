package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	resumeVersion = 1
	// resumeInTrace is the file's name in the traces of the first release, which kept it there.
	resumeInTrace = "resume.json"
	// resumeLife is how long a run can be resumed. The file holds a sign-in, so it is not kept for ever.
	resumeLife = 30 * 24 * time.Hour
)

// Resume is what only going on with an interrupted task needs. It holds the browser's cookies, so its
// file is in the user's state folder and not in the trace, which people share.
type Resume struct {
	Version    int                   `json:"version"`
	Remembered json.RawMessage       `json:"remembered,omitempty"`
	URL        string                `json:"url,omitempty"` // with secrets by name
	State      *browser.StorageState `json:"state,omitempty"`
	Messages   []string              `json:"messages,omitempty"` // accepted, and not yet in the checkpoint
	Checkpoint json.RawMessage       `json:"checkpoint"`         // last: see resumeFile.encode

	Dir     string        `json:"-"`
	Summary trace.Summary `json:"-"`
}

// resumeDir is the folder of the user's resume files.
func resumeDir() (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "pillion", "resume"), nil
}

// resumePath takes only the last element of an id, since a trace may come from anywhere.
func resumePath(id string) (string, error) {
	dir, err := resumeDir()
	return filepath.Join(dir, filepath.Base(id)+".json"), err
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
	path, err := findResume(stored)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r := &Resume{Dir: dir, Summary: stored.Summary}
	err = json.Unmarshal(data, r)
	if r.Version > resumeVersion {
		return nil, fmt.Errorf("%s is of version %d, and this pillion reads up to version %d: upgrade pillion", path, r.Version, resumeVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return r, nil
}

func findResume(t *trace.Trace) (string, error) {
	own, err := resumePath(t.ID)
	if err == nil && exists(own) {
		return own, nil
	}
	if old := filepath.Join(t.Dir, resumeInTrace); exists(old) {
		return old, nil
	}
	return "", fmt.Errorf("%s cannot be resumed, because there is no %s. Either no task had begun, or the run is older than %d days, "+
		"or it ran as another user or on another machine: set XDG_STATE_HOME to the state folder that it had", t.Dir, own, resumeLife/(24*time.Hour))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ForgetResume removes what was kept for resuming a session.
func ForgetResume(id string) {
	if path, err := resumePath(id); err == nil {
		_ = os.Remove(path) // most sessions have none, and what is left expires
	}
}

// expireResumes removes the files in dir that are past their life, with any that a kill left half written.
func expireResumes(dir string) {
	entries, _ := os.ReadDir(dir) // the next run tries again
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > resumeLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// A resumeFile keeps a session's [Resume] on disk, from its first checkpoint on.
type resumeFile struct {
	session *Session

	mu       sync.Mutex
	content  Resume
	path     string // once it has been written
	disabled bool   // the user has no state folder
}

func newResumeFile(s *Session, o Options) *resumeFile {
	f := &resumeFile{session: s, content: *cmp.Or(o.Resume, &Resume{Version: resumeVersion})}
	if o.Remember != nil {
		f.content.Remembered = json.RawMessage(s.secrets.Exact().Redact(string(o.Remember)))
	}
	return f
}

// inUse reports whether there is a task to go on with.
func (f *resumeFile) inUse() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.content.Checkpoint != nil && !f.disabled
}

// noteURL says where the page is, for the next save.
func (f *resumeFile) noteURL(address string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if origin.Of(address) != "" {
		f.content.URL = address
	}
}

func (f *resumeFile) save(change func(*Resume)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.content)
	if f.content.Checkpoint == nil || f.disabled {
		return nil
	}
	data, err := f.encode()
	if err != nil {
		return err
	}
	if f.path != "" {
		return files.Save(f.path, data, 0o600)
	}
	err = f.create(data)
	if err != nil && f.content.Dir == "" { // a resumed run must not go on: its old checkpoint would repeat calls
		f.disabled = true
		f.session.Record(trace.Note{Kind: "warning", Text: fmt.Sprintf("This run cannot be resumed (%v). Set XDG_STATE_HOME to a folder that you can write to.", err)})
		return nil
	}
	return err
}

// encode splices the checkpoint in instead of encoding it again: it is large, and is saved at every call.
func (f *resumeFile) encode() ([]byte, error) {
	rest := f.content
	rest.Checkpoint = nil
	head, err := json.Marshal(rest)
	if err != nil {
		return nil, err
	}
	return append(append(head[:len(head)-len("null}")], f.content.Checkpoint...), '}'), nil
}

func (f *resumeFile) create(data []byte) error {
	path, err := resumePath(f.session.ID())
	if err == nil {
		err = files.Save(path, data, 0o600)
	}
	if err != nil {
		return err
	}
	f.path = path
	f.session.manager.expireOnce.Do(func() { expireResumes(filepath.Dir(path)) })
	if err := os.Remove(filepath.Join(f.session.Dir(), resumeInTrace)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
