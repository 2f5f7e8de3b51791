package mcptools

import (
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/yamlfile"
)

// maxScript is more steps than a test file may have.
const maxScript = 10_001

// A script is the steps that have passed in a session, as a test file spells them.
type script struct {
	steps []string
	// gaps names what may have changed the page, and is not among the steps.
	gaps []string
}

func (s *script) add(step *yamlfile.Node) {
	if len(s.steps) == maxScript {
		s.leaveOut("the steps past the limit of a test file")
		return
	}
	s.steps = append(s.steps, spec.FormatStep(step))
}

// note keeps a step that passed. An optional one that found no target passed too.
func (s *script) note(step *yamlfile.Node, result verdict.Step) {
	switch {
	case result.Status == verdict.Passed, result.Status == verdict.Skipped && result.Note != "":
		s.add(step)
	case result.Status.Bad() && result.Verb != "expect":
		s.leaveOut("a " + result.Verb + " step that failed")
	}
}

func (s *script) leaveOut(what string) {
	if !slices.Contains(s.gaps, what) {
		s.gaps = append(s.gaps, what)
	}
}

func (s *script) warn(a *answer) {
	if len(s.gaps) > 0 {
		a.say("Left out, although it may have changed the page: %s.", strings.Join(s.gaps, "; "))
	}
}
