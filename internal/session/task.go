package session

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

const (
	// MaxText is the longest task or message, in bytes.
	MaxText = 100 << 10
	maxMail = 100
)

// A Task is work for a model.
type Task struct {
	// Text may be empty only in a resumed session, which then goes on with the task in hand.
	Text string
	// Continue adds to the last task's conversation instead of starting afresh.
	Continue bool
	// Paused holds the task before its first turn.
	Paused bool
	// Resumable keeps what `pillion resume` needs.
	Resumable bool
	// Adjust may change this task's copy of the agent.
	Adjust func(*loop.Agent)
}

// Running is a task that has been started.
type Running struct {
	cancel context.CancelFunc
	done   chan struct{}
	result loop.Result
	err    error
}

// Wait returns the task's result. The error is not nil exactly when its stop reason is "error".
func (r *Running) Wait() (loop.Result, error) {
	<-r.done
	return r.result, r.err
}

// Done is closed when the task has ended.
func (r *Running) Done() <-chan struct{} { return r.done }

// CheckText refuses a task or message that is empty or too long.
func CheckText(what, text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return refuse(ErrInvalid, "the %s is empty: say in words what the model should do", what)
	case len(text) > MaxText:
		return refuse(ErrInvalid, "the %s is longer than %d KB", what, MaxText>>10)
	}
	return nil
}

// Run is Start and Wait. If the task cannot start, the result is empty.
func (s *Session) Run(ctx context.Context, task Task) (loop.Result, error) {
	running, err := s.Start(ctx, task)
	if err != nil {
		return loop.Result{}, err
	}
	return running.Wait()
}

// Start hands the session to the model until the task ends, ctx ends, or it is stopped.
func (s *Session) Start(ctx context.Context, task Task) (*Running, error) {
	checkpoint := s.resume.takeCheckpoint()
	if checkpoint == nil || task.Text != "" {
		if err := CheckText("task", task.Text); err != nil {
			return nil, err
		}
	}
	agent, err := s.manager.Agent(ctx)
	if err != nil {
		return nil, err
	}
	s.secrets.HideAllOf(s.manager.config.Secrets) // the agent's keys may be newer than the session
	if task.Adjust != nil {
		task.Adjust(&agent)
	}
	conversation, err := s.converse(agent, task, checkpoint)
	if err != nil {
		return nil, Mark(ErrInvalid, err)
	}
	started := trace.TaskStarted{Task: cmp.Or(task.Text, s.trace.Summary().Task), Model: agent.Model.Name(), Mode: string(loop.Real)}
	if agent.Simulate {
		started.Mode = string(loop.Simulator)
	}
	ctx, cancel := context.WithCancel(ctx)
	running := &Running{cancel: cancel, done: make(chan struct{})}
	err = s.update(func() error {
		if err := s.ended(); err != nil || s.task != nil {
			return cmp.Or(err, errTaskRunning)
		}
		if !task.Continue || s.conversation == nil {
			s.conversation = conversation
		}
		conversation, s.task, s.paused = s.conversation, running, s.paused || task.Paused
		s.Record(started)
		return nil
	})
	if err != nil {
		cancel()
		return nil, err
	}
	go s.work(ctx, running, conversation, started, task.Text)
	return running, nil
}

var errTaskRunning = refuse(ErrConflict, "the session is already running a task")

func (s *Session) converse(agent loop.Agent, task Task, checkpoint []byte) (*loop.Conversation, error) {
	env := s.Env()
	if task.Resumable || checkpoint != nil {
		env.Store = store{s}
	}
	if checkpoint != nil {
		return loop.Restore(agent, env, checkpoint)
	}
	return loop.New(agent, env)
}

// Env is the session as the world of a conversation. Leave out its Computer for a model that only judges.
func (s *Session) Env() loop.Env {
	return loop.Env{
		Computer: computer{s}, Display: s.Display(), Approver: approver{s}, Journal: &journal{Session: s},
		Inbox: inbox{s}, Redactor: s.secrets, Secrets: s.secrets.Names(),
	}
}

// work runs a task to its end. A message that comes as the model finishes starts a follow-up, so that none is lost.
func (s *Session) work(ctx context.Context, running *Running, conversation *loop.Conversation, started trace.TaskStarted, text string) {
	defer close(running.done)
	defer running.cancel()
	for again := true; again; {
		var input []loop.Part
		if text != "" {
			input = append(input, loop.Text(text))
		}
		running.result, running.err = s.explain(conversation.Run(ctx, input...))
		s.set(func() {
			text, s.mail = strings.Join(s.mail.Messages, "\n\n"), loop.Mail{}
			again = text != "" && running.result.StopReason == loop.Completed
			if s.Record(s.taskEnded(running.result)); again {
				started.Task = text
				s.Record(started)
				return
			}
			s.task, s.used, s.lingers = nil, time.Now(), s.remote
		})
	}
}

// explain gives a task that only felt the session's end the cause of that end.
func (s *Session) explain(r loop.Result, err error) (loop.Result, error) {
	switch {
	case s.ended() == nil || r.StopReason != loop.Cancelled && r.StopReason != loop.Errored:
		return r, err
	case s.farewell.Error != "":
		r.StopReason, r.Text = loop.Errored, s.farewell.Error
		return r, errors.New(r.Text)
	}
	r.StopReason, r.Text = loop.Cancelled, "Cancelled, because "+s.ended().Error()+"."
	return r, nil
}

func (s *Session) taskEnded(r loop.Result) trace.TaskEnded {
	result := trace.Result{
		ID: s.ID(), StopReason: string(r.StopReason), Text: r.Text, Turns: r.Turns, ToolCalls: r.ToolCalls,
		Mode: string(r.Mode), Trace: s.Dir(), Usage: trace.Usage(r.Usage), CostUSD: r.Cost,
	}
	return trace.TaskEnded{Result: result}
}

// Send passes a message to the running task before its next turn. On an idle session it
// starts a task, under ctx, that goes on from the last one.
func (s *Session) Send(ctx context.Context, text string) error {
	if err := CheckText("message", text); err != nil {
		return err
	}
	for {
		queued := false
		err := s.update(func() error {
			if len(s.mail.Messages) >= maxMail {
				return refuse(ErrConflict, "%d messages are already waiting for the model", maxMail)
			}
			if queued = s.task != nil; queued {
				s.mail.Messages = append(s.mail.Messages, text)
				s.Record(trace.Message{Text: text})
			}
			return nil
		})
		if err != nil || queued {
			return err
		}
		if _, err = s.Start(ctx, Task{Text: text, Continue: true, Resumable: true}); !errors.Is(err, errTaskRunning) {
			return err
		}
	}
}

// Stop cancels the task and waits for its result. The browser stays open.
func (s *Session) Stop() error {
	if !s.stopTask() {
		return refuse(ErrConflict, "the session is not running a task")
	}
	return nil
}

func (s *Session) stopTask() bool {
	s.mu.Lock()
	running := s.task
	s.mu.Unlock()
	if running != nil {
		running.cancel()
		<-running.done
	}
	return running != nil
}

// AwaitTask waits until no task is running, or ctx ends.
func (s *Session) AwaitTask(ctx context.Context) {
	s.mu.Lock()
	running := s.task
	s.mu.Unlock()
	if running != nil {
		select {
		case <-running.done:
		case <-ctx.Done():
		}
	}
}

// computer is a session as [loop.Computer].
type computer struct{ *Session }

func (s computer) Do(ctx context.Context, batch []actions.Action) (loop.Observation, error) {
	outcome, err := s.Act(ctx, Batch{By: trace.ByModel, Actions: batch})
	seen := loop.Observation{Screen: outcome.Frame, URL: outcome.URL, Title: outcome.Title, Pointer: outcome.Pointer}
	for _, note := range outcome.Notes {
		seen.Notes = append(seen.Notes, note.Text)
	}
	if failure := outcome.Failure; failure != nil {
		seen.Failure = &loop.Failure{Index: failure.Index, Message: failure.Err.Error()}
	}
	return seen, err
}
