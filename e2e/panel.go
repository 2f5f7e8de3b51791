package e2e

import (
	"context"
	"errors"
	"fmt"
	"sync"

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
