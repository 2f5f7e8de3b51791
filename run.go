package pillion

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

// Result is how a task ended. As JSON it is what `pillion run --json` prints.
type Result struct {
	ID string `json:"id"`
	loop.Result
	// Trace is the folder of the run's trace.
	Trace string `json:"trace"`
}

// Run does one task in a browser of its own.
//
// A task that ends in another way than by completion, even by cancellation, is no error: see
// the result's StopReason. The error is not nil exactly when that is [loop.Errored].
func Run(ctx context.Context, config Config, task string) (Result, error) {
	p, err := New(config)
	if err != nil {
		return unstarted(ctx, config, err)
	}
	defer func() {
		if err := p.Close(); err != nil {
			p.log.Warn(err.Error())
		}
	}()
	return p.Run(ctx, task)
}

// Run does one task in a fresh session, as the function [Run] does.
func (p *Pillion) Run(ctx context.Context, task string) (Result, error) {
	started, err := p.Start(ctx, task)
	if err != nil {
		return unstarted(ctx, p.config, err)
	}
	return started.Wait()
}

// unstarted is the result of a task that never reached the model.
func unstarted(ctx context.Context, config Config, err error) (Result, error) {
	r, err := loop.NotStarted(ctx, config.Simulate, err)
	return Result{Result: r}, err
}

// A Task is a run that has begun.
type Task struct {
	session *session.Session
	done    chan struct{}
	result  Result
	err     error
}

// Start begins a task in a fresh session, and returns once that has a browser and a trace. Ending ctx cancels the task.
func (p *Pillion) Start(ctx context.Context, task string) (*Task, error) {
	if err := session.CheckText("task", task); err != nil {
		return nil, err
	}
	if p.config.URL == "" && !p.config.Simulate {
		return nil, invalid(errors.New("where is the app? Give --url, such as --url http://localhost:3000, or put url in pillion.yaml"))
	}
	return p.start(ctx, session.Options{Source: "run"}, session.Task{Text: task, Resumable: true})
}

// Resume goes on with the run whose trace is in dir, after it was cancelled,
// killed or stopped by a limit. The browser gets its URL, cookies and storage
// back, and no call that had begun is run again. A message, if not empty, is a
// new task in the same conversation.
//
// The config should be that of the run; the model must be.
func (p *Pillion) Resume(ctx context.Context, dir, message string) (*Task, error) {
	from, err := session.ReadResume(dir)
	if err == nil && message != "" {
		err = session.CheckText("message", message)
	}
	if err != nil {
		return nil, invalid(err)
	}
	agent, err := p.sessions.Agent(ctx)
	if err != nil {
		return nil, err
	}
	// Tried first, so that a refusal leaves the trace as it was.
	if _, err := loop.Restore(agent, loop.Env{}, from.Checkpoint); err != nil {
		return nil, invalid(fmt.Errorf("%s: %w", dir, err))
	}
	return p.start(ctx, session.Options{Resume: from}, session.Task{Text: message, Resumable: true})
}

func (p *Pillion) start(ctx context.Context, options session.Options, task session.Task) (*Task, error) {
	if _, err := p.sessions.Agent(ctx); err != nil {
		return nil, err
	}
	if options.Resume == nil {
		if err := checkOut(p.config.Out); err != nil {
			return nil, err
		}
	}
	options.NoBrowser, options.Remember = p.config.Simulate, p.config.Remember
	if !options.NoBrowser {
		if err := p.StartApp(ctx); err != nil {
			return nil, err
		}
	}
	s, err := p.sessions.Create(ctx, options)
	if err != nil {
		return nil, err
	}
	t := &Task{session: s, done: make(chan struct{})}
	seen := s.Trace().Summary().Seq - 1 // a resumed run does not print its earlier steps again
	go func() {
		defer close(t.done)
		var printing sync.WaitGroup
		defer printing.Wait()
		if out := p.config.Progress; out != nil {
			printing.Go(func() {
				p.printLinks(out, s.ID())
				progress.Print(out, trace.Events(s.Trace().Follow(context.WithoutCancel(ctx), seen)))
			})
		}
		t.result, t.err = p.work(ctx, s, task)
	}()
	return t, nil
}

func (p *Pillion) printLinks(out io.Writer, id string) {
	for _, server := range p.listening() {
		progress.Link(out, "Watch it live", server.Link(id))
	}
}

func (p *Pillion) work(ctx context.Context, s *session.Session, task session.Task) (result Result, err error) {
	if err = s.OpenApp(ctx); err == nil {
		if p.config.BeforeTask != nil {
			p.config.BeforeTask(ctx, s)
		}
		result.Result, err = s.Run(ctx, task)
	}
	if errors.Is(err, browser.ErrUnreachable) {
		err = fmt.Errorf("%w. %s", err, session.StartHint)
	}
	if result.StopReason == "" {
		result, err = unstarted(ctx, p.config, err)
	}
	if path := p.config.SaveStorageState; path != "" && result.StopReason == loop.Completed && !p.config.Simulate {
		err = p.saveStorageState(ctx, s, path)
	}
	end := trace.SessionEnded{Outcome: string(result.StopReason)}
	if err != nil {
		end.Outcome, end.Error = string(loop.Errored), err.Error()
	}
	if closeErr := s.Close(end); err == nil {
		err = closeErr
	}
	if err != nil {
		result.StopReason, result.Text = loop.Errored, err.Error()
	}
	result.ID, result.Trace = s.ID(), s.Dir()
	return result, err
}

func (p *Pillion) saveStorageState(ctx context.Context, s *session.Session, path string) error {
	state, err := s.Page().State(ctx)
	if err == nil {
		err = state.Save(path)
	}
	if err != nil {
		return fmt.Errorf("--save-storage-state: %w", err)
	}
	for _, database := range state.Omitted {
		p.log.Warn("the saved sign-in lacks a database: " + database)
	}
	return nil
}

// ID names the task's session and trace.
func (t *Task) ID() string { return t.session.ID() }

// Wait returns the result once the trace is complete. The error is not nil exactly when the stop reason is [loop.Errored].
func (t *Task) Wait() (Result, error) {
	<-t.done
	return t.result, t.err
}
