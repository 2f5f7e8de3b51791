package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

const (
	// healedDir, under the output folder, holds the offers.
	healedDir    = "healed"
	offerVersion = 1
)

// A shelf holds the recordings of a run. It is safe for concurrent use.
type shelf struct {
	mu    sync.Mutex
	books map[string]recording.Book
}

// stepsByBook lists a test's recorded steps by their files.
func stepsByBook(test *spec.Test) map[string][]*spec.Step {
	steps := map[string][]*spec.Step{}
	for _, step := range test.AllSteps() {
		if step.Book != "" {
			steps[step.Book] = append(steps[step.Book], step)
		}
	}
	return steps
}

func (s *shelf) load(test *spec.Test) (err error) {
	for path := range stepsByBook(test) {
		book, loadErr := recording.Load(path)
		s.books[path], err = book, errors.Join(err, loadErr)
	}
	return err
}

// booksOf returns a test's books, with the fresh entries in the place of the old.
func (s *shelf) booksOf(test *spec.Test, fresh map[string][]recording.Entry) map[string]recording.Book {
	s.mu.Lock()
	defer s.mu.Unlock()
	books := map[string]recording.Book{}
	for path, steps := range stepsByBook(test) {
		books[path] = s.books[path].With(fresh[path], steps)
	}
	return books
}

// save writes the books that a passed test has changed, and returns their paths.
func (s *shelf) save(test *spec.Test, fresh map[string][]recording.Entry) (saved []string, err error) {
	books := s.booksOf(test, fresh)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(fresh)) {
		if book := books[path]; !book.Equal(s.books[path]) {
			if err := files.Save(path, book.Encode(), 0o644); err != nil {
				return saved, fmt.Errorf("save the recording: %w", err)
			}
			s.books[path], saved = book, append(saved, path)
		}
	}
	return saved, nil
}

// An offer is a healed recording that waits to be accepted.
type offer struct {
	Version int `json:"version"`
	// File starts from the working folder. Replaces is the fingerprint of what it held.
	File      string          `json:"file"`
	Replaces  string          `json:"replaces"`
	Recording json.RawMessage `json:"recording"`
}

func fingerprint(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}

// portable spells a path from the working folder, so that it means the same in another checkout.
func portable(path string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

func offerPath(out, book string) string {
	return filepath.Join(out, healedDir, fingerprint([]byte(portable(book)))+"-"+filepath.Base(book))
}

// offer puts a healed test's books under the output folder, and returns the paths that they are meant for.
func (s *shelf) offer(test *spec.Test, fresh map[string][]recording.Entry, out string) (offered []string, err error) {
	books := s.booksOf(test, fresh)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(fresh)) {
		data, err := json.MarshalIndent(offer{offerVersion, portable(path), fingerprint(s.books[path].Encode()), books[path].Encode()}, "", "  ")
		if err == nil {
			err = files.Save(offerPath(out, path), data, 0o644)
		}
		if err != nil {
			return offered, fmt.Errorf("keep the healed recording: %w", err)
		}
		offered = append(offered, path)
	}
	return offered, nil
}

// withdraw removes the offers of an earlier run, once the test has passed without them.
func withdraw(test *spec.Test, out string) {
	for path := range stepsByBook(test) {
		_ = os.Remove(offerPath(out, path)) // mostly there is none
	}
}

// Accept puts the healed recordings that wait in an output folder, or in any below it, beside their tests.
// It returns the files that it wrote. One whose recording has changed since the run is left as it is, and is an error.
func Accept(out string) (accepted []string, err error) {
	var found int
	walkErr := filepath.WalkDir(out, func(path string, entry fs.DirEntry, walkErr error) error {
		if walkErr == nil && !entry.IsDir() && filepath.Base(filepath.Dir(path)) == healedDir && strings.HasSuffix(path, ".recording.json") {
			found++
			file, acceptErr := accept(path)
			if err = errors.Join(err, acceptErr); acceptErr == nil {
				accepted = append(accepted, file)
			}
		}
		return walkErr
	})
	if err = errors.Join(err, walkErr); found == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		err = fmt.Errorf("no healed recording waits in %s: name the output folder of the run that healed", out)
	}
	if err != nil {
		return accepted, invalid(err)
	}
	return accepted, nil
}

func accept(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var o offer
	if err := json.Unmarshal(data, &o); err != nil || o.Version != offerVersion {
		return "", fmt.Errorf("%s is damaged, or from a newer pillion: delete it and heal again, or upgrade pillion", path)
	}
	healed, err := recording.Parse(o.Recording)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	// The folder may come from anywhere, so it can only replace a recording that it was made from.
	file := filepath.FromSlash(o.File)
	if _, err := os.Stat(file); err != nil || !strings.HasSuffix(file, ".recording.json") {
		return "", fmt.Errorf("%s heals %s, which is not here: run this in the folder in which the tests were run", path, file)
	}
	old, err := recording.Load(file)
	switch {
	case err != nil:
		return "", err
	case old.Equal(healed):
	case fingerprint(old.Encode()) != o.Replaces:
		return "", fmt.Errorf("%s has changed since it was healed, and was left as it is: run its test again", file)
	default:
		if err := files.Save(file, healed.Encode(), 0o644); err != nil {
			return "", err
		}
	}
	_ = os.Remove(path) // a folder from CI may be read-only, and accepting twice does no harm
	return file, nil
}
