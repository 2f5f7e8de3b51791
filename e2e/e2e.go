// Package e2e runs *.test.yaml files against a web app. docs/tests.md describes the files.
//
// Programs run a suite with the root package's Pillion.Test, and Go tests with package e2etest.
package e2e

import (
	"io"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/report"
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
	// Durations is an earlier run's report.json, by which shards are balanced and the longest tests are started first.
	Durations string `yaml:"-"`
	// LastFailed keeps the tests that failed in the last run in the output folder.
	LastFailed bool `yaml:"-"`
	// OnChange goes on after the run, and runs a test again whenever one of its files is saved.
	OnChange bool `yaml:"-"`

	// Mode is "auto", "replay" or "record". By default it is replay when the variable CI is set, and else auto.
	Mode string `yaml:"mode"`
	// Verify replays a new recording once before it is saved.
	Verify bool `yaml:"verify"`
	// Prove runs each passing test again without each of its writes. One that still passes is Unproven.
	Prove bool `yaml:"-"`
	// AllowHealed lets a healed test pass although CI is set.
	AllowHealed bool `yaml:"allow_healed"`
	// SkipUnchecked skips a judge step that only a model could check, when there is none.
	SkipUnchecked bool `yaml:"skip_unchecked"`
	// UpdateScreenshots takes the baselines that are missing or differ.
	UpdateScreenshots bool `yaml:"-"`
	// ByHand has a person do in the dashboard what the model would. Hold keeps a failed test's browser open there.
	ByHand bool `yaml:"-"`
	Hold   bool `yaml:"-"`
	// Edit runs the one test in Paths, whose file need not exist, and then records more steps in the dashboard.
	Edit bool `yaml:"-"`
	line int  // of a path such as FILE:12, before which Hold stops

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
	// Summary gets the failures, the warnings and the totals at the end, and JSON gets what report.json holds.
	Summary io.Writer `yaml:"-"`
	JSON    io.Writer `yaml:"-"`
	// GitHub adds annotations to Summary, and a table to the summary of the job in GitHub Actions.
	GitHub bool `yaml:"-"`
}

// A Listing names a test.
type Listing struct {
	Name string   `json:"name"`
	File string   `json:"file"`
	Tags []string `json:"tags,omitempty"`
}

// A Status says how a test or a whole suite went.
type Status = report.Status

// The statuses, worst first.
const (
	Errored  = report.Errored // the browser, the model or the app was not there to be used
	Failed   = report.Failed
	Changed  = report.Changed  // the app writes something new, or elsewhere, which --accept takes
	Unproven = report.Unproven // it also passes when one of its writes never reaches the app
	Healed   = report.Healed   // the model found its way where the recording did not
	Flaky    = report.Flaky    // it passed on a retry
	Passed   = report.Passed
	Skipped  = report.Skipped
)

// A Report is what came of a suite. Its files are in the output folder.
type Report struct {
	// Verdict is Passed, Failed or, if no test failed but one could not be run, Errored.
	Verdict Status
	// Results are in the order of their files.
	Results []Result

	saved []string // the files that the run wrote beside the tests
}

// A Result is one test's.
type Result struct {
	Name, File string
	Status     Status
	// OK is true if the test does not count against the suite.
	OK bool
	// Detail says why it did not simply pass.
	Detail string
	// Evidence is what its failure.md adds to Detail, in Markdown: the steps, requests, console errors and outline.
	Evidence string
}
