// Package e2e runs suites of *.test.yaml files against a web app, records what a model does in them,
// and replays that without the model. docs/tests.md describes the files.
//
// Programs run a suite with the root package's Pillion.Test, and Go tests with package e2etest.
package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/play"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/e2e/internal/spec"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

const (
	maxWorkers = 64
	maxRepeat  = 10_000
)

// Options say which tests to run, and how. The yaml tags are the keys under test: in pillion.yaml.
type Options struct {
	// Paths are test files and folders of them. By default it is the working folder.
	Paths []string `yaml:"paths"`
	// Names keeps the tests whose name holds one of these texts.
	Names []string `yaml:"-"`
	// Tags keeps the tests that have one of these tags, and SkipTags leaves out those that have one of those.
	Tags     []string `yaml:"tags"`
	SkipTags []string `yaml:"skip_tags"`
	// Shard, such as "2/8", keeps one part of the tests.
	Shard string `yaml:"-"`

	// Mode is "auto", "replay" or "record". By default it is replay when the variable CI is set, and else auto.
	Mode string `yaml:"mode"`
	// Verify replays a new recording once before it is saved.
	Verify bool `yaml:"verify"`
	// AllowHealed lets a healed test pass although CI is set.
	AllowHealed bool `yaml:"allow_healed"`
	// SkipUnchecked skips a judge step that only a model could check, when there is none.
	SkipUnchecked bool `yaml:"skip_unchecked"`
	// UpdateScreenshots takes the baselines that are missing or differ.
	UpdateScreenshots bool `yaml:"-"`
	// ByHand has a person do in the dashboard what the model would. Hold keeps a failed test's browser open there.
	ByHand bool `yaml:"-"`
	Hold   bool `yaml:"-"`

	// Workers is how many tests run at once. By default it is the number of cores, at most 8.
	Workers  int  `yaml:"workers"`
	Retries  int  `yaml:"retries"`
	Repeat   int  `yaml:"-"`
	FailFast bool `yaml:"fail_fast"`
	// Timeout bounds a test and StepTimeout a step's waiting, unless the test says otherwise. By default they are 10m and 10s.
	Timeout     time.Duration `yaml:"timeout"`
	StepTimeout time.Duration `yaml:"step_timeout"`
	// MaxCost is what the model may cost in the whole suite, in US dollars.
	MaxCost float64 `yaml:"max_cost"`
	// WaitFor are addresses, or paths of the app, that must answer before the first test.
	WaitFor []string `yaml:"wait_for"`

	// JUnit is a file to write a JUnit report to.
	JUnit string `yaml:"junit"`
	// Progress gets a line for each test as it ends.
	Progress io.Writer `yaml:"-"`
}

func invalid(err error) error { return session.Mark(session.ErrInvalid, err) }

func inCI() bool {
	on, err := yamlfile.ParseBool(os.Getenv("CI"))
	return on || err != nil && os.Getenv("CI") != ""
}

// complete checks the options, and fills in their defaults.
func (o Options) complete() (Options, error) {
	if o.Mode = strings.ToLower(o.Mode); o.Mode == "" && inCI() && !o.ByHand {
		o.Mode = string(play.Replay)
	}
	o.Mode, o.Repeat = cmp.Or(o.Mode, string(play.Auto)), cmp.Or(o.Repeat, 1)
	if o.Workers == 0 && (o.ByHand || o.Hold) {
		o.Workers = 1 // a person attends to one test at a time
	}
	o.Workers = cmp.Or(o.Workers, min(runtime.GOMAXPROCS(0), 8))
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	switch modes := []string{string(play.Auto), string(play.Replay), string(play.Record)}; {
	case !slices.Contains(modes, o.Mode):
		return o, fmt.Errorf("--mode %.40q: %s", o.Mode, yamlfile.Hint(o.Mode, modes))
	case o.ByHand && o.Mode == string(play.Replay):
		return o, errors.New("--by-hand records, which --mode replay never does: use --mode record")
	case o.Workers < 1 || o.Workers > maxWorkers:
		return o, fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
	case o.Retries < 0 || o.Retries > spec.MaxRetries:
		return o, fmt.Errorf("--retries must be from 0 to %d", spec.MaxRetries)
	case o.Repeat < 1 || o.Repeat > maxRepeat:
		return o, fmt.Errorf("--repeat must be from 1 to %d", maxRepeat)
	case !(o.MaxCost >= 0) || o.Timeout < 0 || o.StepTimeout < 0:
		return o, errors.New("a cost or a time cannot be negative")
	}
	return o, nil
}

// A Status says how a test or a whole suite went: "passed", "flaky", "healed", "failed", "error" or "skipped".
type Status = report.Status

// The verdicts on a suite. Errored means that no test failed, but that the browser, the model or the app was not there for one.
const (
	Passed  = report.Passed
	Failed  = report.Failed
	Errored = report.Errored
)

// A Result is one test's.
type Result struct {
	Name, File string
	Status     Status
	// OK is true if the test does not count against the suite.
	OK bool
	// Detail says why it did not simply pass.
	Detail string
}

// A Report is what came of a suite. Its files are in the output folder. As JSON it is report.json.
type Report struct {
	suite *report.Suite
	dir   string
}

// Verdict is Passed, Failed or Errored.
func (r *Report) Verdict() Status { return r.suite.Verdict() }

// Results lists the tests in the order of their files.
func (r *Report) Results() (results []Result) {
	for _, t := range r.suite.Tests {
		ok := !t.Status.Bad() && (t.Status != report.Healed || !r.suite.HealedFails)
		results = append(results, Result{t.Title(), t.File, t.Status, ok, cmp.Or(t.Explain(progress.Style{}, r.dir), t.Reason)})
	}
	return results
}

// Print writes the failures, the warnings and the totals for a person to read.
func (r *Report) Print(w io.Writer) { r.suite.Print(w, r.dir) }

// MarshalJSON implements [json.Marshaler].
func (r *Report) MarshalJSON() ([]byte, error) { return json.Marshal(r.suite) }

// ToGitHub writes annotations to w, and adds to the job's summary. Outside GitHub Actions it does nothing.
func (r *Report) ToGitHub(w io.Writer) error {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	r.suite.Annotate(w, r.dir, os.Getenv("GITHUB_WORKSPACE"))
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, r.suite.Markdown())
	return errors.Join(err, file.Close())
}

func (r *Report) write(junit string) error {
	err := r.suite.Write(r.dir)
	if junit != "" {
		data, xmlErr := r.suite.JUnit(r.dir)
		err = errors.Join(err, xmlErr, writeThrough(junit, data))
	}
	if err != nil {
		return fmt.Errorf("write the reports: %w", err)
	}
	return nil
}

// writeThrough writes in place, since the path may be a pipe or a file that is mounted.
func writeThrough(path string, data []byte) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}

// Schema returns the JSON Schema of test files, for editors.
func Schema() []byte { return spec.Schema() }
