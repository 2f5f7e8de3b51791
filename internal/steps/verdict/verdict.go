// Package verdict holds what comes of a step: its result as reports and clients get it, and the error by which it fails.
package verdict

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A Status says how a test or a step went.
type Status string

// The statuses, worst first.
const (
	Errored  Status = "error" // the browser, the model or the app was not there to be used
	Failed   Status = "failed"
	Changed  Status = "changed"  // the app writes something new, or elsewhere, which a person must accept
	Unproven Status = "unproven" // it also passes when one of its writes never reaches the app
	Healed   Status = "healed"   // the model found its way where the recording did not
	Flaky    Status = "flaky"    // it passed on a retry
	Passed   Status = "passed"
	Skipped  Status = "skipped"
)

// Bad reports whether the status is a failure or an error.
func (s Status) Bad() bool { return s == Failed || s == Errored }

// Red reports whether the status fails a suite wherever it runs. The steps after a changed one are still run.
func (s Status) Red() bool { return s.Bad() || s == Changed || s == Unproven }

var marks = map[Status]string{Passed: "✓", Failed: "✗", Errored: "!", Changed: "≠", Unproven: "?", Healed: "↻", Flaky: "~", Skipped: "-"}

// Mark is the sign of a status.
func (s Status) Mark() string { return marks[s] }

// Paint gives a text the status's colour.
func (s Status) Paint(style progress.Style, text string) string {
	switch {
	case s.Red():
		return style.Bad(text)
	case s == Passed:
		return style.Good(text)
	case s == Skipped:
		return style.Dim(text)
	}
	return style.Warn(text)
}

// Of sums steps up: it is the status of the first that failed, or else changed or healed if any was.
func Of(steps []Step) Status {
	status := Passed
	for _, step := range steps {
		if step.Status.Bad() {
			return step.Status
		}
		if step.Status == Changed || step.Status == Healed && status != Changed {
			status = step.Status
		}
	}
	return status
}

// A Step is one step's result.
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
	// Effects are a do step's claims. Unchecked marks one that has none to tell that it worked.
	Effects   []Effect  `json:"effects,omitempty"`
	Unchecked bool      `json:"unchecked,omitempty"`
	Pictures  []Picture `json:"pictures,omitempty"`
	Trace     string    `json:"trace,omitempty"`
	// Details is the failure.md that a test's first failure leaves.
	Details string `json:"details,omitempty"`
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
	// Evidence is too long for a report.
	Evidence Evidence `json:"-"`
}

// Evidence is the page as a failure left it, and what it had done since the last step that acted. It is redacted.
type Evidence struct {
	Outline           string
	Requests, Console []string
}

func (f *Failure) Error() string { return f.Message }

// A Picture is a PNG that tells about a step.
type Picture struct {
	Label string `json:"label"`
	Path  string `json:"path"`
}

// A Fact is a labelled line of a failure.
type Fact struct{ Label, Text string }

// Facts lists what is known of a failure, once and in the order in which to read it.
func (f *Failure) Facts() []Fact {
	seen := strings.Split(f.Seen, "\n")
	clues := slices.DeleteFunc(slices.Clone(f.Clues), func(clue string) bool { return slices.Contains(seen, clue) })
	facts := []Fact{
		{"Expected", f.Expected},
		{"Seen", f.Seen},
		{"Nearest", f.Nearest},
		{"Candidates", strings.Join(f.Candidates, "\n")},
		{"Page", f.URL},
		{"Meanwhile", strings.Join(clues, "\n")},
		{"Hint", f.Hint},
	}
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Text == "" })
}

// Warn adds a warning, once.
func (s *Step) Warn(text string) {
	if !slices.Contains(s.Warnings, text) {
		s.Warnings = append(s.Warnings, text)
	}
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

// Rebase changes the step's paths to its trace and its pictures.
func (s *Step) Rebase(change func(string) string) {
	if s.Trace != "" {
		s.Trace = change(s.Trace)
	}
	if s.Details != "" {
		s.Details = change(s.Details)
	}
	for i, picture := range s.Pictures {
		s.Pictures[i].Path = change(picture.Path)
	}
}

// Explain says in full what a step came to. Its paths start from dir.
func (s Step) Explain(style progress.Style, dir string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %s\n", progress.Safe(s.Where()), style.Bold(progress.Line(s.Title(), 200)))
	var facts []Fact
	if s.Failure != nil {
		fmt.Fprintf(&out, "%s\n", s.Status.Paint(style, progress.Safe(s.Failure.Message)))
		facts = s.Failure.Facts()
	}
	for _, effect := range s.Effects {
		if effect.Status() != Passed && (s.Failure == nil || !strings.Contains(s.Failure.Message, effect.Explain())) {
			facts = append(facts, Fact{"Also", effect.Explain()})
		}
	}
	for _, picture := range s.Pictures {
		facts = append(facts, Fact{picture.Label, filepath.Join(dir, picture.Path)})
	}
	if s.Details != "" {
		facts = append(facts, Fact{"Details", filepath.Join(dir, s.Details)})
	}
	if s.Trace != "" {
		facts = append(facts, Fact{"Trace", "pillion view " + progress.Quote(filepath.Join(dir, s.Trace))})
	}
	for _, fact := range facts {
		text := strings.ReplaceAll(progress.Safe(fact.Text), "\n", "\n"+strings.Repeat(" ", 14))
		fmt.Fprintf(&out, "  %s %s\n", style.Dim(fmt.Sprintf("%-11s", fact.Label)), text)
	}
	return out.String()
}
