package report

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

func sample(t *testing.T) *Suite {
	suite, err := Read("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func TestTextStaysTextInEveryReport(t *testing.T) {
	suite := sample(t)
	var terminal, annotations strings.Builder
	suite.Print(&terminal, Output{Dir: "out"})
	suite.Annotate(&annotations, "out", "")
	page, err := suite.html("out")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ text, has, lacks string }{
		"terminal":    {terminal.String(), "$0.02", "\x1b"},
		"annotations": {annotations.String(), "::warning file=a%2Cb.test.yaml,line=3,", "\n::stop"},
		"summary":     {suite.Markdown(), `\<script\>alert\(1\)\</script\> \|`, "\x1b"},
		"html":        {string(page), `src="my%20trace/images/a%231.png"`, "<script>"},
	} {
		if !strings.Contains(c.text, c.has) || strings.Contains(c.text, c.lacks) {
			t.Errorf("%s:\n%s", name, c.text)
		}
	}
}

func TestFailurePageHasTheWarningsOfEarlierSteps(t *testing.T) {
	steps := []Step{{Status: verdict.Passed, Warnings: []string{"nothing was done in this step"}}, {Status: verdict.Failed}}
	page := string(FailurePage("Add a mug", steps, 1, "out"))
	if want := "\n  warning: nothing was done in this step\n" + verdict.Failed.Mark(); !strings.Contains(page, want) {
		t.Errorf("%q is missing from:\n%s", want, page)
	}
}

func TestAHealFailsOnlyWhereItShould(t *testing.T) {
	suite := sample(t)
	for _, suite.HealedFails = range []bool{false, true} {
		data, err := suite.JUnit("out")
		var read junitSuites
		if err == nil {
			err = xml.Unmarshal(data, &read)
		}
		if err != nil || (read.Suite.Cases[0].Failure != nil) != suite.HealedFails || (suite.Verdict() == Failed) != suite.HealedFails {
			t.Errorf("%s, %v:\n%s", suite.Verdict(), err, data)
		}
	}
}

func TestShardsOfDifferentRunsAreNotMerged(t *testing.T) {
	for _, other := range []*Shard{nil, {1, 2, "a"}, {2, 3, "a"}, {2, 2, "b"}} {
		if _, err := Merge([]*Suite{{Shard: &Shard{1, 2, "a"}}, {Shard: other}}); err == nil {
			t.Errorf("%v was merged", other)
		}
	}
}

func TestFormatsSuitTheirReaders(t *testing.T) {
	project := t.TempDir()
	t.Setenv("CI_PROJECT_DIR", project)
	suite := &Suite{Tests: []Test{{File: "tests/v1.2/buy.test.yaml", Status: Skipped, Reason: "Not today."}}}
	for range 12 {
		step := Step{Status: Failed, Pictures: []verdict.Picture{{Path: "shot.png"}}}
		suite.Tests = append(suite.Tests, Test{Status: Failed, Attempts: []Attempt{{Steps: []Step{step}}}})
	}
	junit, err := suite.JUnit(project + "/out")
	var annotations strings.Builder
	suite.Annotate(&annotations, "out", "")
	for _, want := range []string{`classname="tests.v1_2.buy"`, ">Not today.</skipped>", "[[ATTACHMENT|out/shot.png]]", "::3 more are in the report."} {
		if all := string(junit) + annotations.String(); err != nil || !strings.Contains(all, want) {
			t.Errorf("%q is missing from %s (%v)", want, all, err)
		}
	}
	if n := strings.Count(annotations.String(), "::error"); n != 10 {
		t.Errorf("there are %d annotations", n)
	}
}

func TestAFailureShowsEachFactOnce(t *testing.T) {
	doubled := verdict.Effect{Recorded: "POST /orders once", Seen: "POST /orders twice", Verdict: verdict.Doubled}
	same := verdict.Effect{Recorded: "POST /cart", Seen: "POST /cart", Verdict: verdict.Same}
	for want, step := range map[string]Step{
		"TypeError: no total": {Failure: &verdict.Failure{Seen: "TypeError: no total"}, Effects: []verdict.Effect{same, doubled}},
		"POST /orders twice":  {Failure: &verdict.Failure{Expected: doubled.Recorded, Seen: doubled.Seen}, Effects: []verdict.Effect{doubled}},
		"POST /orders → 500":  {Failure: &verdict.Failure{Seen: "POST /orders → 500\nOops", Clues: []string{"POST /orders → 500"}}},
	} {
		step.Status = Failed
		suite := &Suite{Tests: []Test{{Status: Failed, Attempts: []Attempt{{Steps: []Step{step}}}}}}
		page, err := suite.html("out")
		if n := strings.Count(string(page), want); err != nil || n != 1 {
			t.Errorf("%q is shown %d times (%v)", want, n, err)
		}
	}
}

func TestALongSummarySaysWhatItLeavesOut(t *testing.T) {
	failed := Test{Status: Failed, Attempts: []Attempt{{Steps: []Step{{Status: Failed, Failure: &Failure{}}}}}}
	suite := &Suite{Tests: slices.Repeat([]Test{failed}, maxSummaryRows+3)}
	if summary := suite.Markdown(); !strings.Contains(summary, "And 3 more") {
		t.Errorf("it ends with %q", summary[len(summary)-100:])
	}
}
