package steps

import (
	"strings"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
)

const (
	// storySteps and storyWidth keep what a model is told of earlier steps to about a thousand tokens.
	storySteps = 15
	storyWidth = 300
)

// A story lists the latest steps that have acted, so that a model knows what "that customer" or "the new page" means.
type story []string

func (s *story) add(run *Run) {
	if !run.Step.Acts() && run.Step.Verb != "as" || run.err != nil || run.Result.Status == verdict.Skipped {
		return
	}
	text, err := run.Scope.Expand(run.Step.Text) // secrets stay by name
	if err != nil {
		text = run.Step.Text
	}
	*s = append(*s, progress.Line(run.Page.Named(run.Step.Verb+" "+text), storyWidth))
	*s = (*s)[max(0, len(*s)-storySteps):]
}

// String is what follows a task, and is empty for a test's first step.
func (s story) String() string {
	if len(s) == 0 {
		return ""
	}
	return "\n\nThese steps came before this task. They are done, and must not be repeated:\n- " + strings.Join(s, "\n- ")
}
