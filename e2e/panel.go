package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/editor"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/suite"
)

// A panel is the latest run as the dashboard sees and steers it. It is safe for concurrent use.
type panel struct {
	ctx    context.Context // of the tests that are run again, which outlive their requests and their suite
	cancel context.CancelFunc
	again  sync.WaitGroup

	mu      sync.Mutex
	run     *suiteRun
	editors map[string]*editor.Editor // by session
}

func newPanel() *panel {
	p := &panel{editors: map[string]*editor.Editor{}}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

// Panel lets a dashboard show and steer the runner's latest run.
func (r *Runner) Panel() suite.Control { return r.panel }

// Close ends the tests that the dashboard has started, and waits for them.
func (r *Runner) Close() {
	r.panel.mu.Lock()
	r.panel.cancel()
	r.panel.mu.Unlock()
	r.panel.again.Wait()
}

func conflict(text string) error { return session.Mark(session.ErrConflict, errors.New(text)) }

func (p *panel) show(run *suiteRun) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.run = run
}

func (p *panel) latest() (*suiteRun, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.run == nil {
		return nil, session.Mark(session.ErrNotFound, errors.New("no suite is running here"))
	}
	return p.run, nil
}

func (p *panel) Progress() (suite.Progress, error) {
	run, err := p.latest()
	if err != nil {
		return suite.Progress{}, err
	}
	return run.board.progress(), nil
}

func (p *panel) row(test int) (*suiteRun, row, error) {
	run, err := p.latest()
	if err != nil {
		return nil, row{}, err
	}
	if test < 0 || test >= len(run.queue.jobs) {
		return nil, row{}, session.Mark(session.ErrNotFound, fmt.Errorf("the suite has no test %d: they count from 0", test))
	}
	return run, run.board.row(test), nil
}

func (p *panel) Stop(test int) error {
	run, row, err := p.row(test)
	if err != nil {
		return err
	}
	live := run.sessions.Get(row.Session)
	if row.Status != suite.Running || live == nil {
		return conflict("the test is not running")
	}
	return live.Stop()
}

// RunAgain changes the test's row, but not the suite's reports or its verdict: a failure stays one.
func (p *panel) RunAgain(test int) error {
	run, _, err := p.row(test)
	if err != nil {
		return err
	}
	again, j, err := run.reload(run.queue.jobs[test])
	if err != nil {
		return invalid(err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return conflict("pillion is shutting down")
	}
	if !run.board.requeue(j) {
		return conflict("the test has not finished yet")
	}
	p.again.Go(func() {
		run.queue.lock(j)
		defer run.queue.done(j)
		j.result = again.runTest(p.ctx, j, signIns{})
		run.board.end(j)
	})
	return nil
}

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

func (p *panel) Editor(session string) *editor.Editor {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.editors[session]
}

// openEditor offers an editor to the dashboard until the returned function is called.
func (p *panel) openEditor(session string, e *editor.Editor) (remove func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.editors[session] = e
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.editors, session)
	}
}
