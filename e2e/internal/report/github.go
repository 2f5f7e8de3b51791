package report

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/progress"
)

const maxSummaryRows = 200

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	markdownSign   = regexp.MustCompile("[\\\\`*_{}\\[\\]<>()#+!|~&$@:]")
)

// Annotate writes the workflow commands that pin failures and warnings to their lines. Files are named from root.
func (s *Suite) Annotate(w io.Writer, dir, root string) {
	annotate := func(level, title, text string, step Step) {
		file := step.File
		if whole, err := filepath.Abs(file); err == nil && root != "" {
			if relative, err := filepath.Rel(root, whole); err == nil {
				file = relative
			}
		}
		fmt.Fprintf(w, "::%s file=%s,line=%d,title=%s::%s\n", level, escapeProperty.Replace(filepath.ToSlash(file)), max(1, step.Line),
			escapeProperty.Replace(progress.Safe(title)), escapeData.Replace(progress.Safe(text)))
	}
	for _, test := range s.Tests {
		level := "warning"
		if s.Fails(test) {
			level = "error"
		}
		for _, step := range test.Notable() {
			annotate(level, fmt.Sprintf("%s (%s)", test.Title(), test.Status), step.Explain(progress.Style{}, dir), step)
		}
	}
	for _, remark := range s.Remarks() {
		annotate("warning", "pillion", remark.Text, remark.Step)
	}
}

func markdown(text string) string {
	return markdownSign.ReplaceAllString(progress.Line(text, 300), `\$0`)
}

// Markdown returns the summary for a GitHub job.
func (s *Suite) Markdown() string {
	var out strings.Builder
	var tallies, rows []string
	for _, tally := range s.Tallies() {
		tallies = append(tallies, tally.String())
	}
	fmt.Fprintf(&out, "### Pillion: %s\n\n%s · %s\n\n", strings.Join(tallies, ", "), progress.Duration(time.Duration(s.Duration)), markdown(s.Model.String()))
	if why := s.Why(); why != "" {
		fmt.Fprintf(&out, "%s\n\n", markdown(why))
	}
	for _, test := range s.Tests {
		for _, step := range test.Notable() {
			if step.Failure != nil && len(rows) < maxSummaryRows {
				rows = append(rows, fmt.Sprintf("| %s | %s | %s<br>%s | %s |\n", test.Status, markdown(test.Title()),
					markdown(step.Where()), markdown(step.Title()), markdown(step.Failure.Message)))
			}
		}
	}
	if len(rows) > 0 {
		fmt.Fprintf(&out, "| Status | Test | Step | What happened |\n|---|---|---|---|\n%s\n", strings.Join(rows, ""))
	}
	return out.String()
}
