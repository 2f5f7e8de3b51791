package e2e

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

const (
	maxShards    = 10_000
	maxBadShown  = 50
	defaultFiles = "."
)

// A plan is the tests to run, all checked.
type plan struct {
	tests []*spec.Test
	shard *report.Shard
	shelf *shelf
}

func newPlan(o Options, config session.Config) (*plan, error) {
	files, err := discover(o.Paths, config.Store.Root())
	if err != nil {
		return nil, err
	}
	loader := spec.Loader{World: spec.World{Names: slices.Collect(maps.Keys(config.Origins)), Secrets: config.Secrets.Names()}}
	p := &plan{shelf: &shelf{books: map[string]recording.Book{}}}
	var faults []error
	for _, file := range files {
		test, err := loader.Load(file)
		if faults = append(faults, err); err == nil {
			p.tests = append(p.tests, test)
		}
	}
	if err := joinFaults(faults); err != nil {
		return nil, err
	}
	if err := cmp.Or(p.filter(o), p.takeShard(o.Shard)); err != nil {
		return nil, err
	}
	for _, test := range p.tests {
		faults = append(faults, p.shelf.load(test))
	}
	return p, joinFaults(faults)
}

// joinFaults lists each fault once, since tests that share a file share its faults.
func joinFaults(faults []error) error {
	var lines []string
	for _, fault := range faults {
		if fault == nil {
			continue
		}
		for line := range strings.SplitSeq(fault.Error(), "\n") {
			if !slices.Contains(lines, line) && len(lines) < maxBadShown {
				lines = append(lines, line)
			}
		}
	}
	switch len(lines) {
	case 0:
		return nil
	case 1:
		return errors.New(lines[0])
	}
	return fmt.Errorf("nothing was run, because of these faults:\n%s", strings.Join(lines, "\n"))
}

var testFile = regexp.MustCompile(`(?i)^[^.].*\.test\.ya?ml$`)

// discover lists the test files, each once, in the order of their paths.
func discover(paths []string, out string) (files []string, err error) {
	if len(paths) == 0 {
		paths = []string{defaultFiles}
	}
	seen := map[string]bool{}
	add := func(path string) {
		if whole, err := filepath.Abs(path); err != nil || !seen[whole] {
			seen[whole], files = true, append(files, filepath.Clean(path))
		}
	}
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, noSuchPath(root)
		case err != nil:
			return nil, err
		case !info.IsDir():
			add(root)
		default:
			if err := walk(root, out, add); err != nil {
				return nil, err
			}
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no *.test.yaml in %s: `pillion init` writes a first one", strings.Join(paths, ", "))
	}
	slices.Sort(files)
	return files, nil
}

func walk(root, out string, add func(string)) error {
	outInfo, _ := os.Stat(out) // it need not exist yet
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Clean(path) == filepath.Clean(root) {
			return err
		}
		if !entry.IsDir() {
			if testFile.MatchString(entry.Name()) {
				add(path)
			}
			return nil
		}
		if info, err := entry.Info(); strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || err == nil && os.SameFile(info, outInfo) {
			return filepath.SkipDir
		}
		return nil
	})
}

func noSuchPath(path string) error {
	entries, _ := os.ReadDir(filepath.Dir(path)) // only for the hint
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if nearest := yamlfile.Nearest(filepath.Base(path), names); nearest != "" {
		return fmt.Errorf("there is no file or folder %s (the nearest is %s)", path, filepath.Join(filepath.Dir(path), nearest))
	}
	return fmt.Errorf("there is no file or folder %s", path)
}

func (p *plan) filter(o Options) error {
	all := p.tests
	tagged := func(t *spec.Test, tags []string) bool {
		return slices.ContainsFunc(tags, func(tag string) bool {
			return slices.ContainsFunc(t.Tags, func(own string) bool { return words.Fold(own) == words.Fold(tag) })
		})
	}
	p.tests = slices.DeleteFunc(slices.Clone(all), func(t *spec.Test) bool {
		named := slices.ContainsFunc(o.Names, func(name string) bool { return words.Contains(t.Name, name) })
		return len(o.Names) > 0 && !named || len(o.Tags) > 0 && !tagged(t, o.Tags) || tagged(t, o.SkipTags)
	})
	if len(p.tests) > 0 {
		return nil
	}
	var tags []string
	for _, test := range all {
		tags = append(tags, test.Tags...)
	}
	slices.Sort(tags)
	return fmt.Errorf("the filters select none of the %d tests (their tags: %s): --list shows them", len(all), cmp.Or(strings.Join(slices.Compact(tags), ", "), "none"))
}

// takeShard deals the tests out in turn. Those that a lock ties together stay together, since a lock holds within one process.
func (p *plan) takeShard(text string) error {
	if text == "" {
		return nil
	}
	shard := new(report.Shard)
	index, count, _ := strings.Cut(strings.ReplaceAll(text, " ", ""), "/")
	shard.Index, _ = strconv.Atoi(index) // what is not a number stays 0, and is refused
	shard.Count, _ = strconv.Atoi(count)
	if shard.Index < 1 || shard.Index > shard.Count || shard.Count > maxShards {
		return fmt.Errorf("--shard %.40q: write which part of how many, counting from 1, such as 2/8", text)
	}
	sum, sizes := sha256.New(), make([]int, shard.Count)
	var kept []*spec.Test
	for _, group := range lockGroups(p.tests) {
		smallest := slices.Index(sizes, slices.Min(sizes))
		if sizes[smallest] += len(group); smallest == shard.Index-1 {
			kept = append(kept, group...)
		}
		for _, test := range group {
			fmt.Fprintln(sum, filepath.Base(test.File), test.Name, smallest)
		}
	}
	slices.SortFunc(kept, func(a, b *spec.Test) int { return strings.Compare(a.File, b.File) })
	shard.Of = fmt.Sprintf("%x", sum.Sum(nil)[:8])
	p.tests, p.shard = kept, shard
	return nil
}

func lockGroups(tests []*spec.Test) (groups [][]*spec.Test) {
	for _, test := range tests {
		group := []*spec.Test{test}
		if len(test.Locks) > 0 {
			groups = slices.DeleteFunc(groups, func(other []*spec.Test) bool {
				tied := slices.ContainsFunc(other, func(t *spec.Test) bool { return shareLock(t.Locks, test.Locks) })
				if tied {
					group = append(group, other...)
				}
				return tied
			})
		}
		groups = append(groups, group)
	}
	slices.SortStableFunc(groups, func(a, b []*spec.Test) int { return len(b) - len(a) })
	return groups
}

func shareLock(a, b []string) bool {
	return slices.ContainsFunc(a, func(lock string) bool { return slices.Contains(b, lock) })
}

// secretsOf returns the operator's secrets, and those that a test names.
func secretsOf(test *spec.Test, operator *secret.Set) (*secret.Set, error) {
	set := operator.Only(operator.Names())
	for _, s := range test.Secrets {
		if !slices.Contains(set.Names(), s.Name) {
			if err := set.Add(secret.Secret{Name: s.Name, Value: os.Getenv(s.Name)}); err != nil {
				return nil, s.Errorf("%v", err)
			}
		}
	}
	return set, nil
}

// ready reports what a test that is to run lacks.
func ready(test *spec.Test, config session.Config) error {
	if test.Skip != "" {
		return nil
	}
	if config.URL == "" && !strings.Contains(test.URL, "://") && !strings.HasPrefix(test.URL, "${") {
		return errors.New("where is the app? Give --url, such as --url http://localhost:3000, or put url in pillion.yaml")
	}
	var faults []error
	for _, step := range test.AllSteps() {
		if upload, ok := step.Args.(spec.Upload); ok {
			folder := cmp.Or(config.Settings.Files, filepath.Dir(test.File))
			for _, name := range upload.Files {
				if _, err := os.Stat(filepath.Join(folder, name)); (err != nil || !filepath.IsLocal(name)) && !strings.Contains(name, "${") {
					faults = append(faults, step.Errorf("there is no file %s under %s: put it there, or name its folder with --files", name, folder))
				}
			}
		}
	}
	_, err := secretsOf(test, config.Secrets)
	return errors.Join(append(faults, err)...)
}
