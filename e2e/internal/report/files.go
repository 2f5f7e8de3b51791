package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/trace"
)

var (
	//go:embed report.html.tmpl
	pageSource string
	//go:embed report.css
	styles string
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

func (s *Suite) html(dir string) ([]byte, error) {
	page, err := template.New("report").Funcs(template.FuncMap{
		"styles":   func() template.CSS { return template.CSS(styles) },
		"duration": func(d trace.Millis) string { return progress.Duration(time.Duration(d)) },
		"link":     func(path string) string { return (&url.URL{Path: filepath.ToSlash(path)}).String() },
		"view":     func(path string) string { return "pillion view " + progress.Quote(filepath.Join(dir, path)) },
		"next":     func(i int) int { return i + 1 },
	}).Parse(pageSource)
	if err != nil {
		return nil, err
	}
	sorted := *s
	sorted.Tests = slices.SortedStableFunc(slices.Values(s.Tests), func(a, b Test) int {
		return slices.Index(statuses, a.Status) - slices.Index(statuses, b.Status)
	})
	var out bytes.Buffer
	err = page.Execute(&out, &sorted)
	return out.Bytes(), err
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

// Merge joins the shards of one suite. If any is missing, the result says so and does not pass.
func Merge(shards []*Suite) (*Suite, error) {
	first := shards[0]
	merged, present := &Suite{Version: Version, Started: first.Started, Mode: first.Mode, Tests: []Test{}}, map[int]bool{}
	for _, s := range shards {
		switch {
		case s.Shard == nil || first.Shard == nil:
			return nil, errors.New("a report is not of a shard: run each part with --shard, such as --shard 2/8")
		case s.Shard.Count != first.Shard.Count || s.Shard.Of != first.Shard.Of:
			return nil, fmt.Errorf("shards %d/%d and %d/%d are not of the same tests: run every shard on one commit, with the same filters",
				first.Shard.Index, first.Shard.Count, s.Shard.Index, s.Shard.Count)
		case present[s.Shard.Index]:
			return nil, fmt.Errorf("shard %d/%d is there twice", s.Shard.Index, s.Shard.Count)
		}
		present[s.Shard.Index] = true
		if s.Started.Before(merged.Started) {
			merged.Started = s.Started
		}
		merged.Duration, merged.Model = max(merged.Duration, s.Duration), merged.Model.Add(s.Model)
		merged.HealedFails, merged.Stopped = merged.HealedFails || s.HealedFails, cmp.Or(merged.Stopped, s.Stopped)
		merged.Tests = append(merged.Tests, s.Tests...)
	}
	slices.SortStableFunc(merged.Tests, func(a, b Test) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Repeat-b.Repeat) })
	for index := 1; index <= first.Shard.Count; index++ {
		if !present[index] {
			merged.Stopped = fmt.Sprintf("shard %d/%d is missing (%d are here)", index, first.Shard.Count, len(present))
			break
		}
	}
	return merged, nil
}
