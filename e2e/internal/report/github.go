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

const (
	maxSummaryRows = 200
	// maxAnnotations is how many errors, and how many warnings, GitHub shows for one step. It drops the rest unannounced.
	maxAnnotations = 10
)

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	markdownSign   = regexp.MustCompile("[\\\\`*_{}\\[\\]<>()#+!|~&$@:]")
)

// Annotate writes the workflow commands that pin failures and warnings to their lines. Files are named from root.
func (s *Suite) Annotate(w io.Writer, dir, root string) {
	commands := map[string][]string{}
	annotate := func(level, title, text string, step Step) {
		file := filepath.ToSlash(relativeTo(root, step.File))
		commands[level] = append(commands[level], fmt.Sprintf("::%s file=%s,line=%d,title=%s::%s", level, escapeProperty.Replace(file),
			max(1, step.Line), escapeProperty.Replace(progress.Safe(title)), escapeData.Replace(progress.Safe(text))))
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
	for _, level := range []string{"error", "warning"} {
		shown := commands[level]
		if len(shown) > maxAnnotations {
			rest := fmt.Sprintf("::%s title=pillion::%d more are in the report.", level, len(shown)-maxAnnotations+1)
			shown = append(shown[:maxAnnotations-1], rest)
		}
		for _, command := range shown {
			fmt.Fprintln(w, command)
		}
	}
}

// relativeTo names a file from a folder, or as it is if that cannot be done.
func relativeTo(root, file string) string {
	whole, err := filepath.Abs(file)
	if err != nil || root == "" {
		return file
	}
	relative, err := filepath.Rel(root, whole)
	if err != nil {
		return file
	}
	return relative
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
			if step.Failure != nil {
				rows = append(rows, fmt.Sprintf("| %s | %s | %s<br>%s | %s |\n", test.Status, markdown(test.Title()),
					markdown(step.Where()), markdown(step.Title()), markdown(step.Failure.Message)))
			}
		}
	}
	if more := len(rows) - maxSummaryRows; more > 0 {
		rows = append(rows[:maxSummaryRows], fmt.Sprintf("\nAnd %d more, in the report.\n", more))
	}
	if len(rows) > 0 {
		fmt.Fprintf(&out, "| Status | Test | Step | What happened |\n|---|---|---|---|\n%s\n", strings.Join(rows, ""))
	}
	out.WriteString(markdownWarnings(s.Remarks()))
	return out.String()
}

// markdownWarnings lists in a summary what the few annotations may have no room for.
func markdownWarnings(remarks []Remark) string {
	if len(remarks) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("#### Warnings\n\n")
	for _, remark := range remarks[:min(len(remarks), maxSummaryRows)] {
		fmt.Fprintf(&out, "- %s: %s\n", markdown(remark.Step.Where()), markdown(remark.Text))
	}
	if more := len(remarks) - maxSummaryRows; more > 0 {
		fmt.Fprintf(&out, "- and %d more, in the report\n", more)
	}
	return out.String() + "\n"
}
