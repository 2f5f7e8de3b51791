package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/progress"
)

// Line is a finished test on one line.
func (t Test) Line(style progress.Style) string {
	detail := []string{t.File, progress.Duration(time.Duration(t.Duration))}
	switch t.Status {
	case Skipped:
		detail[1] = "skipped: " + t.Reason
	case Changed, Unproven, Healed, Flaky:
		detail = append(detail, string(t.Status))
	default:
	}
	if t.Model.Turns > 0 {
		detail = append(detail, t.Model.String())
	}
	return fmt.Sprintf("%s %s  %s", t.Status.Paint(style, t.Status.Mark()), progress.Line(t.Title(), 120), style.Dim(progress.Line(strings.Join(detail, " · "), 300)))
}

// Explain says why a test did not simply pass.
func (t Test) Explain(style progress.Style, dir string) string {
	var parts []string
	for _, step := range t.Notable() {
		parts = append(parts, step.Explain(style, dir))
	}
	return strings.Join(parts, "\n")
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ") + "\n"
}

// headingEnds follow the name of a test that did not simply fail.
var headingEnds = map[Status]string{Flaky: " passed on a retry, after this", Changed: " has changed", Unproven: " is unproven", Healed: " was healed"}

// Print writes what a person needs once the suite is over.
func (s *Suite) Print(w io.Writer, o Output) {
	style, dir := progress.StyleOf(w), o.Dir
	var saved, offered []string
	for _, test := range s.Tests {
		saved, offered = append(saved, test.Saved...), append(offered, test.Offered...)
		if text := test.Explain(style, dir); text != "" {
			heading := test.Status.Mark() + " " + progress.Line(test.Title(), 120) + headingEnds[test.Status]
			fmt.Fprintf(w, "\n%s\n%s", test.Status.Paint(style, heading), indent(text))
		}
	}
	printRemarks(w, style.Warn("Warnings"), s.Remarks())
	printRemarks(w, style.Dim("Steps with no checked effect (only the expectations after them guard them)"), s.Unchecked())
	printFiles(w, "Saved, to commit with the tests", saved)
	accept := "pillion test --accept"
	if dir != "pillion-out" {
		accept += " " + progress.Quote(dir)
	}
	printFiles(w, "Waiting for "+style.Bold(accept), offered)

	var tallies []string
	for _, tally := range s.Tallies() {
		tallies = append(tallies, tally.Status.Paint(style, tally.String()))
	}
	if len(tallies) == 0 {
		tallies = []string{"This shard has no tests"}
	}
	fmt.Fprintf(w, "\n%s %s\n", strings.Join(tallies, ", "), style.Dim("· "+progress.Duration(time.Duration(s.Duration))+" · "+s.Model.String()))
	if why := s.Why(); why != "" {
		fmt.Fprintln(w, style.Bad(why))
	}
	fmt.Fprintln(w, style.Dim("Report:"), o.HTML())
}

func printRemarks(w io.Writer, heading string, remarks []Remark) {
	if len(remarks) > 0 {
		fmt.Fprintf(w, "\n%s\n", heading)
	}
	for _, remark := range remarks {
		fmt.Fprintf(w, "  %s  %s\n", progress.Safe(remark.Step.Where()), progress.Line(remark.Text, 400))
	}
}

func printFiles(w io.Writer, heading string, files []string) {
	if len(files) > 0 {
		fmt.Fprintf(w, "\n%s\n%s", heading, indent(progress.Safe(strings.Join(files, "\n"))))
	}
}
