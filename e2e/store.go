package e2e

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

// A store holds the recordings of a run, by the paths of their files. It is safe for concurrent use.
type store struct {
	// out is the output folder, where recordings wait that cannot be saved yet.
	out string

	mu      sync.Mutex
	loaded  map[string]recording.File
	offered map[string]bool
}

func newStore(out string) *store {
	return &store{out: out, loaded: map[string]recording.File{}, offered: map[string]bool{}}
}

// recordedSteps lists a test's do and judge steps by the files of their recordings.
func recordedSteps(test *spec.Test) map[string][]*spec.Step {
	steps := map[string][]*spec.Step{}
	for _, step := range test.AllSteps() {
		if step.Recording != "" {
			steps[step.Recording] = append(steps[step.Recording], step)
		}
	}
	return steps
}

func (s *store) load(test *spec.Test) error {
	var faults []error
	for path := range recordedSteps(test) {
		if _, known := s.loaded[path]; !known {
			file, err := recording.Load(path)
			s.loaded[path], faults = file, append(faults, err)
		}
	}
	return errors.Join(faults...)
}

// checkWritable fails if a test will make a recording that cannot be saved, since the model would be paid for nothing.
func (s *store) checkWritable(test *spec.Test, mode replay.Mode) error {
	for path, steps := range recordedSteps(test) {
		unrecorded := slices.ContainsFunc(steps, func(step *spec.Step) bool {
			_, found := s.loaded[path].Find(step)
			return !found
		})
		if mode == replay.Replay || mode == replay.Auto && !unrecorded {
			continue
		}
		if err := files.CheckWritable(filepath.Dir(path)); err != nil {
			return fmt.Errorf("a recording could not be saved in %s (%w): make that folder writable, or use --mode replay", filepath.Dir(path), err)
		}
	}
	return nil
}

// recordingsOf returns a test's recordings, with the fresh entries in the place of the old.
func (s *store) recordingsOf(test *spec.Test, fresh map[string][]recording.Entry) map[string]recording.File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.merge(test, fresh)
}

// merge is recordingsOf with the lock held.
func (s *store) merge(test *spec.Test, fresh map[string][]recording.Entry) map[string]recording.File {
	all := map[string]recording.File{}
	for path, steps := range recordedSteps(test) {
		all[path] = s.loaded[path].With(fresh[path], steps)
	}
	return all
}

// save writes the recordings that a passed test has changed, and returns their paths.
// A file that somebody else has changed during the run, as by git pull, is left as it is, and its recording is offered.
func (s *store) save(test *spec.Test, fresh map[string][]recording.Entry) (saved, offered []string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.merge(test, fresh)
	for _, path := range slices.Sorted(maps.Keys(fresh)) {
		if all[path].Equal(s.loaded[path]) {
			continue
		}
		if onDisk, broken := recording.Load(path); broken != nil || !onDisk.Equal(s.loaded[path]) {
			if broken != nil {
				onDisk = s.loaded[path]
			}
			if err := s.writeOffer(path, onDisk, all[path]); err != nil {
				return saved, offered, err
			}
			offered = append(offered, path)
			continue
		}
		if err := files.SaveVia(s.out, path, all[path].Encode(), 0o644); err != nil {
			return saved, offered, fmt.Errorf("save the recording: %w", err)
		}
		s.loaded[path], saved = all[path].Sure(), append(saved, path)
	}
	return saved, offered, nil
}
