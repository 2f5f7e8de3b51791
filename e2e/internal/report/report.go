// Package report holds the results of a suite, and writes them for people and for CI.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/trace"
)

// Version is the format of report.json that is written, and the newest that is read.
const Version = 1

// A Status says how a test or a step went.
type Status string

// The statuses, worst first.
const (
	Errored Status = "error" // the browser, the model or the app was not there to be used
	Failed  Status = "failed"
	Healed  Status = "healed" // the model found its way where the recording did not
	Flaky   Status = "flaky"  // it passed on a retry
	Passed  Status = "passed"
	Skipped Status = "skipped"
)

var statuses = []Status{Errored, Failed, Healed, Flaky, Passed, Skipped}

// Bad reports whether the status is a failure or an error.
func (s Status) Bad() bool { return s == Failed || s == Errored }

// A Suite is the result of one run, or of several shards together.
type Suite struct {
	Version  int          `json:"version"`
	Started  time.Time    `json:"started"`
	Duration trace.Millis `json:"duration_ms"`
	Mode     string       `json:"mode"`
	Shard    *Shard       `json:"shard,omitempty"`
	// HealedFails is true where a healed test counts as a failure, as in CI.
	HealedFails bool `json:"healed_fails,omitempty"`
	// Stopped says why the tests that were not run were not.
	Stopped string `json:"stopped,omitempty"`
	Model   Spent  `json:"model"`
	Tests   []Test `json:"tests"`
}

// A Shard is one part of a suite. Of is a fingerprint of all the parts' tests.
type Shard struct {
	Index int    `json:"index"`
	Count int    `json:"count"`
	Of    string `json:"of"`
}

// Spent is what the model was used for.
type Spent struct {
	Turns        int      `json:"turns"`
	InputTokens  int      `json:"input_tokens"`
	OutputTokens int      `json:"output_tokens"`
	CostUSD      *float64 `json:"cost_usd,omitempty"`
}

// Add returns the sum.
func (s Spent) Add(other Spent) Spent {
	sum := Spent{s.Turns + other.Turns, s.InputTokens + other.InputTokens, s.OutputTokens + other.OutputTokens, nil}
	if s.CostUSD != nil || other.CostUSD != nil {
		sum.CostUSD = new(s.Dollars() + other.Dollars())
	}
	return sum
}

// Dollars is the cost, as far as it is known.
func (s Spent) Dollars() float64 {
	if s.CostUSD == nil {
		return 0
	}
	return *s.CostUSD
}

func (s Spent) String() string {
	if s.Turns == 0 {
		return "no model calls"
	}
	cost := "cost unknown"
	if s.CostUSD != nil {
		cost = progress.Dollars(*s.CostUSD)
	}
	return fmt.Sprintf("%s, %s, %s", progress.Count(s.Turns, "model call"), progress.Count(s.InputTokens+s.OutputTokens, "token"), cost)
}

// A Test is the result of one test file, or of one of its repeats.
type Test struct {
	Name   string   `json:"name"`
	File   string   `json:"file"`
	Tags   []string `json:"tags,omitempty"`
	Repeat int      `json:"repeat,omitempty"`
	Status Status   `json:"status"`
	// Reason says why it was skipped.
	Reason   string       `json:"reason,omitempty"`
	Duration trace.Millis `json:"duration_ms"`
	Model    Spent        `json:"model"`
	// Saved lists the files that it wrote beside the test, and Offered those that wait for --accept.
	Saved    []string  `json:"saved,omitempty"`
	Offered  []string  `json:"offered,omitempty"`
	Attempts []Attempt `json:"attempts,omitempty"`
}

// An Attempt is one run of a test's steps.
type Attempt struct {
	Status Status `json:"status"`
	// Verifies marks the replay of a fresh recording.
	Verifies bool `json:"verifies,omitempty"`
	// Traces are folders, one for each user. Like every path to a picture, they start from the report's folder.
	Traces []string `json:"traces,omitempty"`
	Steps  []Step   `json:"steps"`
}

// A Step is one step's verdict.
type Step struct {
	Verb     string       `json:"verb"`
	Text     string       `json:"text"`
	File     string       `json:"file,omitempty"`
	Line     int          `json:"line,omitempty"`
	Status   Status       `json:"status"`
	Duration trace.Millis `json:"duration_ms"`
	// Note says how it was done, or why it was not.
	Note     string   `json:"note,omitempty"`
	Failure  *Failure `json:"failure,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Effects are a do step's writes. Unchecked marks one that has none.
	Effects   []effect.Line `json:"effects,omitempty"`
	Unchecked bool          `json:"unchecked,omitempty"`
	Pictures  []Picture     `json:"pictures,omitempty"`
	Trace     string        `json:"trace,omitempty"`
}

// A Failure says what went wrong in a step.
type Failure struct {
	Message  string `json:"message"`
	Expected string `json:"expected,omitempty"`
	Seen     string `json:"seen,omitempty"`
	Nearest  string `json:"nearest,omitempty"`
	// Candidates are the elements that an ambiguous target could mean.
	Candidates []string `json:"candidates,omitempty"`
	// Hint says what to do about it.
	Hint string `json:"hint,omitempty"`
	// URL is where the page was, and Clues are its failed requests and errors.
	URL   string   `json:"url,omitempty"`
	Clues []string `json:"clues,omitempty"`
}

func (f *Failure) Error() string { return f.Message }

// A Picture is a PNG that tells about a step.
type Picture struct {
	Label string `json:"label"`
	Path  string `json:"path"`
}

// A Fact is a labelled line of a failure.
type Fact struct{ Label, Text string }

// Facts lists what is known of a failure, in the order in which to read it.
func (f *Failure) Facts() []Fact {
	facts := []Fact{{"Expected", f.Expected}, {"Seen", f.Seen}, {"Nearest", f.Nearest}}
	facts = append(facts, Fact{"Candidates", strings.Join(f.Candidates, "\n")}, Fact{"Page", f.URL}, Fact{"Meanwhile", strings.Join(f.Clues, "\n")}, Fact{"Hint", f.Hint})
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Text == "" })
}

// Title is the step as it was written.
func (s Step) Title() string { return strings.TrimSuffix(s.Verb+": "+s.Text, ": ") }

// Where is its file and line.
func (s Step) Where() string {
	if s.Line == 0 {
		return s.File
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

// Title is the test's name, with the number of its repeat.
func (t Test) Title() string {
	if t.Repeat > 0 {
		return fmt.Sprintf("%s #%d", t.Name, t.Repeat)
	}
	return t.Name
}

// Steps are those of the last attempt.
func (t Test) Steps() []Step {
	if len(t.Attempts) == 0 {
		return nil
	}
	return t.Attempts[len(t.Attempts)-1].Steps
}

// Notable returns the steps that explain a status other than passed: the heals, or the latest failures.
func (t Test) Notable() []Step {
	for _, attempt := range slices.Backward(t.Attempts) {
		steps := slices.DeleteFunc(slices.Clone(attempt.Steps), func(s Step) bool {
			return !s.Status.Bad() && (s.Status != Healed || t.Status != Healed)
		})
		if len(steps) > 0 {
			return steps
		}
	}
	return nil
}

// A Remark is a warning about a step.
type Remark struct {
	Step Step
	Text string
}

// Remarks lists the warnings of every attempt, each once.
func (s *Suite) Remarks() []Remark {
	return s.collect(func(step Step) []string { return step.Warnings })
}

// Unchecked lists the do steps that have no checked effect.
func (s *Suite) Unchecked() []Remark {
	return s.collect(func(step Step) []string {
		if step.Unchecked {
			return []string{step.Title()}
		}
		return nil
	})
}

func (s *Suite) collect(texts func(Step) []string) (remarks []Remark) {
	seen := map[string]bool{}
	for _, test := range s.Tests {
		for _, attempt := range test.Attempts {
			for _, step := range attempt.Steps {
				for _, text := range texts(step) {
					if key := step.Where() + text; !seen[key] {
						seen[key], remarks = true, append(remarks, Remark{step, text})
					}
				}
			}
		}
	}
	return remarks
}

// Count returns how many tests have a status.
func (s *Suite) Count(status Status) (n int) {
	for _, test := range s.Tests {
		if test.Status == status {
			n++
		}
	}
	return n
}

// A Tally is the number of tests with a status.
type Tally struct {
	Status Status
	N      int
}

func (t Tally) String() string {
	if t.Status == Errored {
		return fmt.Sprintf("%d could not run", t.N)
	}
	return fmt.Sprintf("%d %s", t.N, t.Status)
}

// Tallies counts the tests by status, worst first.
func (s *Suite) Tallies() (all []Tally) {
	for _, status := range statuses {
		if n := s.Count(status); n > 0 {
			all = append(all, Tally{status, n})
		}
	}
	return all
}

// Verdict is Passed, Failed or Errored. A real failure outweighs a test that could not run.
func (s *Suite) Verdict() Status {
	switch {
	case s.Count(Failed) > 0, s.HealedFails && s.Count(Healed) > 0:
		return Failed
	case s.Count(Errored) > 0:
		return Errored
	case s.Stopped != "", s.Shard == nil && s.Count(Skipped) == len(s.Tests):
		return Failed
	}
	return Passed
}
