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

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/steps/spec"
)

const (
	// healedDir, under the output folder, holds the offers.
	healedDir    = "healed"
	offerVersion = 1
)

// An offer is a healed or changed recording that waits to be accepted.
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

func offerPath(out, path string) string {
	return filepath.Join(out, healedDir, fingerprint([]byte(portable(path)))+"-"+filepath.Base(path))
}

// offer puts a healed test's recordings under the output folder, and returns the paths that they are meant for.
func (s *store) offer(test *spec.Test, fresh map[string][]recording.Entry) (offered []string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.merge(test, fresh)
	for _, path := range slices.Sorted(maps.Keys(fresh)) {
		if err := s.writeOffer(path, s.loaded[path], all[path]); err != nil {
			return offered, err
		}
		offered = append(offered, path)
	}
	return offered, nil
}

// writeOffer is called with the lock held.
func (s *store) writeOffer(path string, old, next recording.File) error {
	data, err := json.MarshalIndent(offer{offerVersion, portable(path), fingerprint(old.Encode()), next.Encode()}, "", "  ")
	if err == nil {
		err = files.Save(offerPath(s.out, path), data, 0o644)
	}
	if err != nil {
		return fmt.Errorf("keep the new recording: %w", err)
	}
	s.offered[path] = true
	return nil
}

// withdraw removes an earlier run's offers for the recordings whose steps have all just passed without them.
// A sign-in that was reused has not been tried, so its offer stays.
func (s *store) withdraw(test *spec.Test, results []report.Step) {
	untried := func(step *spec.Step) bool {
		return !slices.ContainsFunc(results, func(r report.Step) bool {
			return r.File == step.File && r.Line == step.Line && r.Status == Passed
		})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, steps := range recordedSteps(test) {
		if !s.offered[path] && !slices.ContainsFunc(steps, untried) {
			_ = os.Remove(offerPath(s.out, path)) // mostly there is none
		}
	}
}

// Accept puts the healed and changed recordings that wait in an output folder, or in any below it, beside their tests.
// It returns the files that it wrote. One whose recording has changed since the run is left as it is, and is an error.
func Accept(out string) (accepted []string, err error) {
	var found int
	walkErr := filepath.WalkDir(out, func(path string, entry fs.DirEntry, walkErr error) error {
		if walkErr == nil && !entry.IsDir() && filepath.Base(filepath.Dir(path)) == healedDir && strings.HasSuffix(path, ".recording.json") {
			found++
			file, acceptErr := accept(path)
			err = errors.Join(err, acceptErr)
			if acceptErr == nil {
				accepted = append(accepted, file)
			}
		}
		return walkErr
	})
	err = errors.Join(err, walkErr)
	if found == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		err = fmt.Errorf("no healed or changed recording waits in %s: name the output folder of that run", out)
	}
	if err != nil {
		return accepted, invalid(err)
	}
	return accepted, nil
}

func readOffer(path string) (o offer, healed recording.File, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return o, healed, err
	}
	if err := json.Unmarshal(data, &o); err != nil || o.Version != offerVersion {
		return o, healed, fmt.Errorf("%s is damaged, or from a newer pillion: delete it and heal again, or upgrade pillion", path)
	}
	healed, err = recording.Parse(o.Recording)
	if err != nil {
		return o, healed, fmt.Errorf("%s: %w", path, err)
	}
	return o, healed, nil
}

func accept(path string) (string, error) {
	o, healed, err := readOffer(path)
	if err != nil {
		return "", err
	}
	// The folder may come from anywhere, so it can only replace a recording that it was made from.
	file := filepath.FromSlash(o.File)
	if _, err := os.Stat(file); err != nil || !strings.HasSuffix(file, ".recording.json") {
		return "", fmt.Errorf("%s heals %s, which is not here: run this in the folder in which the tests were run", path, file)
	}
	old, err := recording.Load(file)
	version1, _ := recording.AsWritten(file) // Load has just said whether it can be read
	switch {
	case err != nil:
		return "", err
	case old.Equal(healed):
	case fingerprint(old.Encode()) != o.Replaces && fingerprint(version1) != o.Replaces:
		return "", fmt.Errorf("%s has changed since that run, and was left as it is: run its test again", file)
	default:
		if err := files.SaveVia(filepath.Dir(path), file, healed.Encode(), 0o644); err != nil {
			return "", err
		}
	}
	_ = os.Remove(path) // a folder from CI may be read-only, and accepting twice does no harm
	return file, nil
}
