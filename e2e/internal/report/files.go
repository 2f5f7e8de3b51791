package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/pillion-dev/pillion/internal/files"
)

// Write puts the JSON and the HTML report.
func (s *Suite) Write(o Output) error {
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	page, err := s.html(o.Dir)
	return cmp.Or(err, files.Save(o.JSON(), append(data, '\n'), 0o644), files.Save(o.HTML(), page, 0o644))
}

// Read reads a report.json.
func Read(path string) (*Suite, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var s Suite
	err = json.Unmarshal(data, &s)
	switch {
	case s.Version > Version:
		return nil, fmt.Errorf("%s has format %d, and this pillion reads up to %d: upgrade pillion", path, s.Version, Version)
	case err != nil || s.Version == 0:
		return nil, fmt.Errorf("%s is not a report of pillion's: %w", path, cmp.Or(err, errors.New("it has no version")))
	}
	return &s, nil
}

// Rebase changes every path to a trace or a picture.
func (t *Test) Rebase(change func(string) string) {
	for _, attempt := range t.Attempts {
		for i, dir := range attempt.Traces {
			attempt.Traces[i] = change(dir)
		}
		for i := range attempt.Steps {
			attempt.Steps[i].Rebase(change)
		}
	}
}
