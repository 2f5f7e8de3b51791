package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/files"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// maxFaultsShown is about a screen of them.
const maxFaultsShown = 50

// errNoneSelected marks filters that leave no test.
var errNoneSelected = errors.New("no test is selected")

// A plan is the tests to run, all checked.
type plan struct {
	tests     []*spec.Test
	shard     *report.Shard
	durations durations
	store     *store
}

func newLoader(config session.Config) *spec.Loader {
	return &spec.Loader{World: spec.World{Names: slices.Collect(maps.Keys(config.Origins)), Secrets: config.Secrets.Names()}}
}

func newPlan(o Options, config session.Config) (*plan, error) {
	if o.edits() {
		return planEdit(o, config)
	}
	out := config.Store.Root()
	paths, err := discover(o.Paths, out)
	if err != nil {
		return nil, err
	}
	loader, p := newLoader(config), &plan{store: newStore(out)}
	var faults []error
	for _, path := range paths {
		tests, err := loader.Load(path)
		faults = append(faults, err)
		p.tests = append(p.tests, tests...)
	}
	if err := joinFaults(faults); err != nil {
		return nil, err
	}
	if err := p.choose(o, out); err != nil {
		return nil, err
	}
	for _, test := range p.tests {
		faults = append(faults, p.store.load(test))
	}
	return p, joinFaults(faults)
}

// choose keeps the tests that the options select.
func (p *plan) choose(o Options, out string) (err error) {
	if o.LastFailed {
		if p.tests, err = keepLastFailed(p.tests, out); err != nil {
			return err
		}
	}
	if err := p.filter(o); err != nil {
		return err
	}
	if p.durations, err = readDurations(o.Durations); err != nil {
		return fmt.Errorf("--durations needs the report.json of an earlier run: %w", err)
	}
	if o.Shard != "" {
		if p.shard, err = parseShard(o.Shard); err != nil {
			return err
		}
		p.tests = takeShard(p.tests, p.shard, p.durations)
	}
	if o.Durations == "" {
		// Only now, since each shard has another last run. Without one, the order is that of the files.
		p.durations, _ = readDurations(report.Output{Dir: out}.JSON())
	}
	return nil
}

// check finds what would keep the tests from running to their end.
func (p *plan) check(o Options, config session.Config) error {
	var faults []error
	for _, test := range p.tests {
		if test.Skip == "" {
			faults = append(faults, ready(test, config), p.store.checkWritable(test, replay.Mode(o.Mode)))
		}
	}
	return joinFaults(faults)
}

// joinFaults lists each fault once, since tests that share a file share its faults.
func joinFaults(faults []error) error {
	var lines []string
	listed := map[string]bool{}
	for _, fault := range faults {
		if fault == nil {
			continue
		}
		for line := range strings.SplitSeq(fault.Error(), "\n") {
			if !listed[line] {
				listed[line] = true
				lines = append(lines, line)
			}
		}
	}
	if more := len(lines) - maxFaultsShown; more > 0 {
		lines = append(lines[:maxFaultsShown], fmt.Sprintf("(and %d more)", more))
	}
	switch len(lines) {
	case 0:
		return nil
	case 1:
		return errors.New(lines[0])
	}
	return fmt.Errorf("nothing was run, because of these faults:\n%s", strings.Join(lines, "\n"))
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
	known := cmp.Or(strings.Join(slices.Compact(tags), ", "), "none")
	return session.Mark(errNoneSelected, fmt.Errorf("the filters select none of the %d tests (their tags: %s): --list shows them", len(all), known))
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
	if config.URL == "" && !strings.Contains(test.URL, "://") && !placeholder.Starts(test.URL) {
		return errors.New("where is the app? Give --url, such as --url http://localhost:3000, or put url in pillion.yaml")
	}
	var faults []error
	for _, step := range test.AllSteps() {
		if upload, ok := step.Args.(spec.Upload); ok {
			folder := cmp.Or(config.Settings.Files, filepath.Dir(test.File))
			for _, name := range upload.Files {
				if _, err := os.Stat(filepath.Join(folder, name)); (err != nil || !filepath.IsLocal(name)) && !placeholder.In(name) {
					faults = append(faults, step.Errorf("there is no file %s under %s: put it there, or name its folder with --files", name, folder))
				}
			}
		}
	}
	_, err := secretsOf(test, config.Secrets)
	return errors.Join(append(faults, err)...)
}

// planEdit plans the part of one test that comes before the place where a person goes on.
func planEdit(o Options, config session.Config) (*plan, error) {
	path := filepath.Clean(o.Paths[0])
	if info, err := os.Stat(path); err != nil && !o.Edit {
		return nil, noSuchPath(path)
	} else if err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: name a test file", path)
	}
	test, err := newLoader(config).LoadUpTo(path, o.line)
	if err != nil {
		return nil, err
	}
	if err := files.CheckWritable(filepath.Dir(path)); err != nil && o.Edit {
		return nil, fmt.Errorf("the test could not be saved in %s: %w", filepath.Dir(path), err)
	}
	test.Skip = ""
	p := &plan{tests: []*spec.Test{test}, store: newStore(config.Store.Root())}
	return p, p.store.load(test)
}
