package report

import (
	"encoding/xml"
	"strings"
	"testing"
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
