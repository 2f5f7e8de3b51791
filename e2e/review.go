package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/suite"
)

func (p *panel) offersOf(test int) (*suiteRun, row, error) {
	run, row, err := p.row(test)
	if err == nil && !row.Offered {
		err = conflict("no new recording of this test waits to be accepted")
	}
	return run, row, err
}

func (p *panel) Accept(test int) error {
	run, row, err := p.offersOf(test)
	if err != nil {
		return err
	}
	for _, path := range row.result.Offered {
		if _, err := accept(offerPath(run.out, path)); err != nil {
			return session.Mark(session.ErrConflict, err)
		}
		run.board.say("Accepted " + path)
	}
	run.board.accepted(test)
	return nil
}

func (p *panel) Review(test int) (suite.Review, error) {
	run, row, err := p.offersOf(test)
	if err != nil {
		return suite.Review{}, err
	}
	review := suite.Review{Steps: []suite.Change{}, Before: []string{}, After: []string{}}
	for _, step := range row.result.Notable() {
		review.Steps = append(review.Steps, changeOf(step))
	}
	for _, path := range row.result.Offered {
		_, next, err := readOffer(offerPath(run.out, path))
		if errors.Is(err, os.ErrNotExist) {
			err = errors.New("the new recording has been accepted or withdrawn meanwhile")
		}
		old, oldErr := recording.Load(path)
		if err := errors.Join(err, oldErr); err != nil {
			return suite.Review{}, session.Mark(session.ErrConflict, err)
		}
		review.Before = append(review.Before, linesOnlyIn(old.Encode(), next.Encode())...)
		review.After = append(review.After, linesOnlyIn(next.Encode(), old.Encode())...)
	}
	return review, nil
}

func changeOf(step report.Step) suite.Change {
	change := suite.Change{Title: step.Title()}
	for _, effect := range step.Effects {
		if effect.Status() != report.Passed {
			change.Effects = append(change.Effects, effect)
		}
	}
	if step.Failure != nil {
		change.Reason = step.Failure.Message
	}
	for _, picture := range step.Pictures {
		session, _, _ := strings.Cut(filepath.ToSlash(picture.Path), "/")
		change.Pictures = append(change.Pictures, suite.Picture{Label: picture.Label, Session: session, Image: filepath.Base(picture.Path)})
	}
	return change
}

// linesOnlyIn returns the lines of one recording that the other lacks. A recording has each action and claim on a line.
func linesOnlyIn(file, other []byte) (only []string) {
	lines := func(data []byte) (all []string) {
		for line := range strings.Lines(string(data)) {
			all = append(all, strings.TrimSuffix(strings.TrimSpace(line), ","))
		}
		return slices.DeleteFunc(all, func(line string) bool { return strings.Trim(line, "{}[]") == "" })
	}
	left := map[string]int{}
	for _, line := range lines(other) {
		left[line]++
	}
	for _, line := range lines(file) {
		left[line]--
		if left[line] < 0 {
			only = append(only, line)
		}
	}
	return only
}
