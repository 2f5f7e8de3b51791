package trace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"
)

// Store is the traces in one folder, whichever process wrote them. It is safe for concurrent use.
type Store struct {
	root string

	scanning sync.Mutex // keeps a slow first scan from holding up sessions, which need only mu
	listed   []string   // the folders of the last list, in its order

	mu    sync.Mutex
	byDir map[string]*Trace // values are replaced, never changed
	dirOf map[string]string // by id
}

// NewStore returns the store of the traces directly under root, or of the one trace that root is.
func NewStore(root string) *Store {
	return &Store{root: filepath.Clean(root), byDir: map[string]*Trace{}, dirOf: map[string]string{}}
}

// Root is the store's folder.
func (s *Store) Root() string { return s.root }

// Track makes the store answer for a trace from its writer instead of the disk. Once the writer is closed,
// only its summary is kept. Call it before the writer is shared.
func (s *Store) Track(w *Writer) {
	dir := filepath.Clean(w.dir)
	w.closed = func() { s.current(dir, true) }
	s.mu.Lock()
	defer s.mu.Unlock()
	s.put(&Trace{Summary: w.Summary(), Dir: dir, writer: w})
}

func (s *Store) put(t *Trace) { s.byDir[t.Dir], s.dirOf[t.ID] = t, t.Dir }

func (s *Store) forget(dir string) {
	if t := s.byDir[dir]; t != nil && s.dirOf[t.ID] == dir {
		delete(s.dirOf, t.ID)
	}
	delete(s.byDir, dir)
}

// current returns the trace in dir, or nil. Only if thorough does it look whether a finished trace was resumed or removed.
func (s *Store) current(dir string, thorough bool) *Trace {
	s.mu.Lock()
	known := s.byDir[dir]
	s.mu.Unlock()
	switch {
	case known == nil:
	case known.writer != nil:
		if summary, changed := known.writer.Watch(); changed != nil {
			return &Trace{Summary: summary, Dir: dir, writer: known.writer}
		}
	case known.Over() && !thorough, !known.stale():
		return known
	}
	loaded, err := Load(dir)
	if err == nil && dir != s.root {
		loaded.ID = filepath.Base(dir) // a renamed copy must not stand in for its original
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byDir[dir] == known { // else a writer has been tracked meanwhile
		if s.forget(dir); err == nil {
			s.put(loaded)
		}
	}
	return loaded
}

// Get finds a trace by its id, which may be any text.
func (s *Store) Get(id string) (*Trace, bool) {
	dir, ok := s.dir(id)
	if !ok {
		_, _ = s.List() // another process may have made it
		if dir, ok = s.dir(id); !ok {
			return nil, false
		}
	}
	t := s.current(dir, true)
	return t, t != nil
}

func (s *Store) dir(id string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	dir, ok := s.dirOf[id]
	return dir, ok
}

// List returns every trace, newest first. Folders that hold no readable trace are left out.
func (s *Store) List() ([]*Trace, error) {
	s.scanning.Lock()
	defer s.scanning.Unlock()
	dirs, err := s.folders()
	if err != nil {
		return nil, err
	}
	traces := make([]*Trace, 0, len(dirs))
	add := func(dir string) {
		if t := s.current(dir, false); t != nil {
			traces = append(traces, t)
		}
	}
	for _, dir := range s.listed { // in this order they are nearly sorted
		if dirs[dir] {
			delete(dirs, dir)
			add(dir)
		}
	}
	for dir := range dirs {
		add(dir)
	}
	slices.SortFunc(traces, func(a, b *Trace) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.ID, a.ID)) })
	s.listed = s.listed[:0]
	for _, t := range traces {
		s.listed = append(s.listed, t.Dir)
	}
	s.forgetUnlisted()
	return traces, nil
}

// forgetUnlisted drops the traces whose folders have gone.
func (s *Store) forgetUnlisted() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.byDir) == len(s.listed) {
		return
	}
	listed := slices.Sorted(slices.Values(s.listed))
	for dir, t := range s.byDir {
		if _, found := slices.BinarySearch(listed, dir); !found && t.writer == nil {
			s.forget(dir)
		}
	}
}

func (s *Store) folders() (map[string]bool, error) {
	root, err := os.Open(s.root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	entries, err := root.ReadDir(0)
	dirs := make(map[string]bool, len(entries))
	for _, entry := range entries {
		if entry.IsDir() {
			dirs[filepath.Join(s.root, entry.Name())] = true
		} else if entry.Name() == EventsFile {
			dirs[s.root] = true
		}
	}
	return dirs, err
}

// Prune removes the finished traces of a server's clients that are older than maxAge, and the oldest of them while
// together they exceed maxBytes. Zero means no limit. It returns the ids of those that it removed.
//
// The traces of runs and tests stay, and so does any trace in which a person has put a file.
func (s *Store) Prune(maxAge time.Duration, maxBytes int64) (removed []string, err error) {
	traces, err := s.List()
	var total int64
	for _, t := range traces {
		if !slices.Contains(servedSources, t.Source) || t.Dir == s.root {
			continue
		}
		total += t.bytes
		tooOld := maxAge > 0 && time.Since(t.Updated) > maxAge
		tooMuch := maxBytes > 0 && total > maxBytes
		if !tooOld && !tooMuch {
			continue
		}
		if now := s.current(t.Dir, true); now == nil || !now.Over() || now.Seq != t.Seq || !onlyOurs(t.Dir) {
			continue
		}
		if failed := os.RemoveAll(t.Dir); failed != nil {
			err = errors.Join(err, failed)
			continue
		}
		removed = append(removed, t.ID)
	}
	return removed, err
}

// servedSources are those of the sessions that clients open.
var servedSources = []string{"api", "mcp", "dashboard"}

// ourFile matches what a session writes into its folder, or a kill leaves there. The first release kept resume.json there too.
var ourFile = regexp.MustCompile(`^(events\.jsonl|(summary\.json|resume\.json|images/[0-9a-f]+\.png)(\.\w+\.part)?|downloads/.+)$`)

func onlyOurs(dir string) bool {
	return fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !ourFile.MatchString(path) {
			return fs.ErrExist
		}
		return err
	}) == nil
}
