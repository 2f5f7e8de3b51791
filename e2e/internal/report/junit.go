package report

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/trace"
)

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite struct {
		junitTotals
		Skipped    int             `xml:"skipped,attr"`
		Timestamp  string          `xml:"timestamp,attr"`
		Properties []junitProperty `xml:"properties>property"`
		Cases      []junitCase     `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Flaky   *junitProblem `xml:"flakyFailure"`
	Skipped *junitProblem `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func seconds(d trace.Millis) string { return fmt.Sprintf("%.3f", time.Duration(d).Seconds()) }

// JUnit returns the report as JUnit XML. Its files are in dir.
func (s *Suite) JUnit(dir string) ([]byte, error) {
	var all junitSuites
	totals := junitTotals{Name: "pillion", Tests: len(s.Tests), Time: seconds(s.Duration)}
	for _, test := range s.Tests {
		c := s.junitCase(test, dir)
		if c.Failure != nil {
			totals.Failures++
		} else if c.Error != nil {
			totals.Errors++
		}
		all.Suite.Cases = append(all.Suite.Cases, c)
	}
	if s.Verdict() != Passed && totals.Failures+totals.Errors == 0 { // a reader of this file alone must not see green
		all.Suite.Cases = append(all.Suite.Cases, junitCase{Name: "the suite", Class: "pillion", Time: "0", Failure: &junitProblem{Message: s.Why()}})
		totals.Tests, totals.Failures = totals.Tests+1, 1
	}
	all.junitTotals, all.Suite.junitTotals = totals, totals
	all.Suite.Skipped, all.Suite.Timestamp = s.Count(Skipped), s.Started.UTC().Format("2006-01-02T15:04:05")
	all.Suite.Properties = []junitProperty{{"mode", s.Mode}, {"model", s.Model.String()}}
	data, err := xml.MarshalIndent(all, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

func (s *Suite) junitCase(t Test, dir string) junitCase {
	c := junitCase{Name: t.Title(), Class: className(t.File), File: t.File, Time: seconds(t.Duration)}
	problem := &junitProblem{Message: t.Reason, Type: string(t.Status), Text: t.Explain(progress.Style{}, dir)}
	var out []string
	for _, step := range t.Steps() {
		out = append(out, progress.Safe(step.Status.Mark()+" "+step.Title()))
		for _, warning := range step.Warnings {
			out = append(out, "  warning: "+progress.Safe(warning))
		}
	}
	for i, step := range t.Notable() {
		if i == 0 && step.Failure != nil {
			problem.Message = progress.Line(step.Where()+": "+step.Failure.Message, 500)
		}
		for _, picture := range step.Pictures {
			out = append(out, "[[ATTACHMENT|"+attachmentPath(filepath.Join(dir, picture.Path))+"]]")
		}
	}
	switch {
	case s.Fails(t) && t.Status != Errored:
		c.Failure = problem
	case t.Status == Errored:
		c.Error = problem
	case t.Status == Flaky:
		c.Flaky = problem
	case t.Status == Skipped:
		c.Skipped = &junitProblem{Message: t.Reason, Text: t.Reason} // GitLab shows only the content
	}
	c.Out = strings.Join(append(out, string(t.Status)+", "+t.Model.String()), "\n")
	return c
}

// className spells a file as Jenkins reads a class: its folders are the package, and the last dot parts the two.
func className(file string) string {
	file = strings.TrimSuffix(strings.TrimSuffix(file, filepath.Ext(file)), ".test")
	parts := strings.FieldsFunc(filepath.ToSlash(file), func(r rune) bool { return r == '/' })
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "." || part == ".." })
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, ".", "_")
	}
	return strings.Join(parts, ".")
}

// attachmentPath counts from the project's folder on GitLab, which finds an attachment in no other way.
func attachmentPath(path string) string {
	if project := os.Getenv("CI_PROJECT_DIR"); project != "" {
		return relativeTo(project, path)
	}
	return path
}
