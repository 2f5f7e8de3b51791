package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/progress"
)

// publish writes a suite's reports into the output folder, and to wherever else the options name.
func publish(suite *report.Suite, output report.Output, o Options) (*Report, error) {
	dir := output.Dir
	err := errors.Join(suite.Write(output), saveLastFailed(suite, dir))
	if o.JUnit != "" {
		data, xmlErr := suite.JUnit(dir)
		err = errors.Join(err, xmlErr, writeThrough(o.JUnit, data))
	}
	if o.JSON != nil {
		err = errors.Join(err, json.NewEncoder(o.JSON).Encode(suite))
	}
	if o.Summary != nil {
		suite.Print(o.Summary, output)
		if o.GitHub {
			writeForGitHub(suite, dir, o.Summary)
		}
	}
	if err != nil {
		err = fmt.Errorf("write the reports: %w", err)
	}
	return reportOf(suite, dir), err
}

// Abort keeps an earlier run's green reports from standing for a run that could not begin.
// The JUnit file, if one is named, gets the cause as an error.
func Abort(out, junit string, cause error) error {
	err := report.RemoveIfPassed(out)
	if junit == "" {
		return err
	}
	suite := report.Suite{Started: time.Now(), Tests: []report.Test{{Name: "the suite", Status: Errored, Reason: progress.Safe(cause.Error())}}}
	if data, xmlErr := suite.JUnit(out); xmlErr == nil {
		_ = writeThrough(junit, data) // if it cannot be written, that is the cause or the next run's
	}
	return err
}

func reportOf(suite *report.Suite, dir string) *Report {
	r := &Report{Verdict: suite.Verdict()}
	for _, t := range suite.Tests {
		r.Results = append(r.Results, Result{
			Name: t.Title(), File: t.File, Status: t.Status, Detail: cmp.Or(t.Explain(progress.Style{}, dir), t.Reason),
			OK: !suite.Fails(t), Evidence: t.Evidence(),
		})
		r.saved = append(r.saved, t.Saved...)
	}
	return r
}

// writeForGitHub only mentions its own failure, since the tests decide the outcome.
func writeForGitHub(suite *report.Suite, dir string, w io.Writer) {
	suite.Annotate(w, dir, os.Getenv("GITHUB_WORKSPACE"))
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err == nil {
		_, err = io.WriteString(file, suite.Markdown())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		fmt.Fprintln(w, "The job's summary could not be written:", err)
	}
}

// writeThrough writes in place, since the path may be a pipe or a file that is mounted.
func writeThrough(path string, data []byte) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}
