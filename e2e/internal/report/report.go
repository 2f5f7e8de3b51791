// Package report holds the results of a suite, and writes them for people and for CI.
package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
)

// Version is the format of report.json that is written, and the newest that is read.
// Version 2 added the statuses changed and unproven, which a reader of version 1 would take for passes.
const Version = 2

// The results of steps are the step language's own.
type (
	// A Status says how a test or a step went.
	Status = verdict.Status
	// A Step is one step's result.
	Step = verdict.Step
	// A Failure says what went wrong in a step.
	Failure = verdict.Failure
)

// The statuses, worst first.
const (
	Errored  = verdict.Errored
	Failed   = verdict.Failed
	Changed  = verdict.Changed
	Unproven = verdict.Unproven
	Healed   = verdict.Healed
	Flaky    = verdict.Flaky
	Passed   = verdict.Passed
	Skipped  = verdict.Skipped
)

var statuses = []Status{Errored, Failed, Changed, Unproven, Healed, Flaky, Passed, Skipped}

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

// Notable returns the steps that explain a status other than passed: the heals and changes, or the latest failures.
func (t Test) Notable() []Step {
	for _, attempt := range slices.Backward(t.Attempts) {
		steps := slices.DeleteFunc(slices.Clone(attempt.Steps), func(s Step) bool {
			return !s.Status.Red() && (s.Status != Healed || t.Status != Healed && t.Status != Changed)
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

// Fails reports whether a test counts against the suite.
func (s *Suite) Fails(t Test) bool {
	return t.Status.Red() || t.Status == Healed && s.HealedFails
}

// Verdict is Passed, Failed or Errored. A real failure outweighs a test that could not run.
func (s *Suite) Verdict() Status {
	switch {
	case slices.ContainsFunc(s.Tests, func(t Test) bool { return s.Fails(t) && t.Status != Errored }):
		return Failed
	case s.Count(Errored) > 0:
		return Errored
	case s.Why() != "":
		return Failed
	}
	return Passed
}

// Why explains a failed verdict that no failed test explains.
func (s *Suite) Why() string {
	switch {
	case s.Stopped != "":
		return "Not every test ran: " + s.Stopped + "."
	case s.HealedFails && s.Count(Healed) > 0:
		return "A healed test fails in CI until its heal is accepted, unless --allow-healed is given."
	case s.Shard == nil && s.Count(Skipped) == len(s.Tests):
		return "Every test was skipped, so nothing was checked."
	}
	return ""
}
