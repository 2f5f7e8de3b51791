package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/internal/session/control"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

const (
	// MaxText is the longest task or message, in bytes.
	MaxText = 100 << 10
	// maxMessages bounds the messages that wait for the model.
	maxMessages = 100
)

// A Task is work for a model.
type Task struct {
	// Text may be empty only in a resumed session, which then goes on with the task in hand.
	Text string
	// Continue adds to the last task's conversation instead of starting afresh.
	Continue bool
	// InStep marks a task that does one of the steps which occupy the session. Any other is refused while they run.
	InStep bool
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

// Start hands the session to the model until the task ends, ctx ends, or it is stopped.
func (s *Session) Start(ctx context.Context, task Task) (*Running, error) {
	return s.tasks.start(ctx, task)
}

// Run is Start and Wait. If the task cannot start, the result is empty.
func (s *Session) Run(ctx context.Context, task Task) (loop.Result, error) {
	running, err := s.Start(ctx, task)
	if err != nil {
		return loop.Result{}, err
	}
	return running.Wait()
}

// Send passes a message to the running task before its next turn or, should that task end first, to the next one.
// On an idle session it starts a task, under ctx, that goes on from the last one. It is refused while exact steps run.
func (s *Session) Send(ctx context.Context, text string) error {
	if err := CheckText("message", text); err != nil {
		return err
	}
	for {
		if queued, err := s.tasks.queue(text); queued || err != nil {
			return err
		}
		if _, err := s.Start(ctx, Task{Text: text, Continue: true, Resumable: true}); !errors.Is(err, control.ErrTaskRunning) {
			return err
		}
	}
}

// AwaitTask waits until no task is running, or ctx ends.
func (s *Session) AwaitTask(ctx context.Context) {
	if running := s.tasks.current(); running != nil {
		select {
		case <-running.done:
		case <-ctx.Done():
		}
	}
}

// A taskRunner runs a session's tasks one after another, and keeps the messages for them.
type taskRunner struct {
	session *Session

	mu           sync.Mutex // taken before the controller's
	running      *Running
	conversation *loop.Conversation
	checkpoint   []byte   // of a resumed session, until its first task
	messages     []string // accepted, and not yet given to the model
}

func (t *taskRunner) restore(from *Resume) { t.checkpoint, t.messages = from.Checkpoint, from.Messages }

func (t *taskRunner) start(ctx context.Context, task Task) (*Running, error) {
	s := t.session
	t.mu.Lock()
	checkpoint := t.checkpoint
	t.mu.Unlock()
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
	conversation, err := t.converse(agent, task, checkpoint)
	if err != nil {
		return nil, Mark(ErrInvalid, err)
	}
	started := trace.TaskStarted{Task: cmp.Or(task.Text, s.trace.Summary().Task), Model: agent.Model.Name(), Mode: string(loop.Real)}
	if agent.Simulate {
		started.Mode = string(loop.Simulator)
	}
	return t.launch(ctx, task, conversation, started)
}

func (t *taskRunner) converse(agent loop.Agent, task Task, checkpoint []byte) (*loop.Conversation, error) {
	env := t.session.Env()
	if task.Resumable || checkpoint != nil {
		env.Store = checkpointStore{t.session}
	}
	if checkpoint != nil {
		return loop.Restore(agent, env, checkpoint)
	}
	return loop.New(agent, env)
}

// launch runs a task in the given conversation, or in the last one if it continues that.
func (t *taskRunner) launch(ctx context.Context, task Task, conversation *loop.Conversation, started trace.TaskStarted) (*Running, error) {
	s := t.session
	t.mu.Lock()
	defer t.mu.Unlock()
	fresh := !task.Continue || t.conversation == nil
	err := s.control.try(func(state *control.State) error {
		err := state.StartTask(control.Task{InStep: task.InStep, Fresh: fresh, Paused: task.Paused})
		if err == nil {
			s.trace.add(started)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if fresh {
		t.conversation = conversation
	}
	input := t.messages // which came first
	if task.Text != "" {
		input = append(input, task.Text)
	}
	ctx, cancel := context.WithCancel(ctx)
	t.running, t.checkpoint, t.messages = &Running{cancel: cancel, done: make(chan struct{})}, nil, nil
	go t.work(ctx, t.running, t.conversation, started, input)
	return t.running, nil
}

func (t *taskRunner) work(ctx context.Context, running *Running, conversation *loop.Conversation, started trace.TaskStarted, input []string) {
	defer close(running.done)
	defer running.cancel()
	for again := true; again; again = len(input) > 0 {
		var parts []loop.Part
		if len(input) > 0 {
			parts = []loop.Part{loop.Text(strings.Join(input, "\n\n"))}
		}
		running.result, running.err = t.explain(conversation.Run(ctx, parts...))
		input = t.end(running.result, started)
	}
}

// end records a task's result. Messages that came as the model finished are returned, to be a follow-up task.
// After any other ending they are kept for the next task: nobody wants a stopped task to start again by itself.
func (t *taskRunner) end(result loop.Result, started trace.TaskStarted) (followUp []string) {
	s := t.session
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.messages) > 0 && result.StopReason == loop.Completed {
		followUp, t.messages = t.messages, nil
		started.Task = strings.Join(followUp, "\n\n")
		s.trace.add(t.ended(result))
		s.trace.add(started)
		return followUp
	}
	if len(t.messages) > 0 {
		s.trace.add(trace.Note{Kind: "warning", Text: "The task ended before the model read the last message. The model gets it with the next task."})
	}
	t.running = nil
	s.control.set(func(state *control.State) {
		s.trace.add(t.ended(result))
		state.EndTask()
		s.control.lingering = s.remote
	})
	return nil
}

// explain gives a task that only felt the session's end the cause of that end.
func (t *taskRunner) explain(r loop.Result, err error) (loop.Result, error) {
	life := t.session.life
	switch {
	case life.err() == nil || r.StopReason != loop.Cancelled && r.StopReason != loop.Errored:
		return r, err
	case life.endReason.Error != "":
		r.StopReason, r.Text = loop.Errored, life.endReason.Error
		return r, errors.New(r.Text)
	}
	r.StopReason, r.Text = loop.Cancelled, "Cancelled, because "+life.err().Error()+"."
	return r, nil
}

func (t *taskRunner) ended(r loop.Result) trace.TaskEnded {
	return trace.TaskEnded{Result: trace.Result{
		ID: t.session.ID(), StopReason: string(r.StopReason), Text: r.Text, Turns: r.Turns, ToolCalls: r.ToolCalls,
		Mode: string(r.Mode), Trace: t.session.Dir(), Usage: trace.Usage(r.Usage), CostUSD: r.Cost,
	}}
}

// queue keeps a message for the running task, if there is one.
func (t *taskRunner) queue(text string) (queued bool, err error) {
	s := t.session
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.running == nil:
		return false, nil
	case len(t.messages) >= maxMessages:
		return false, refuse(ErrConflict, "%d messages are already waiting for the model", maxMessages)
	}
	messages := append(slices.Clone(t.messages), s.secrets.Exact().Redact(text))
	if err := s.resume.save(func(r *Resume) { r.Messages = messages }); err != nil {
		return false, err
	}
	t.messages = messages
	s.trace.add(trace.Message{Text: text})
	return true, nil
}

func (t *taskRunner) takeMessages() (messages []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	messages, t.messages = t.messages, nil
	return messages
}

func (t *taskRunner) current() *Running {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.running
}

// stop cancels the task and waits for it. It reports whether there was one.
func (t *taskRunner) stop() bool {
	running := t.current()
	if running != nil {
		running.cancel()
		<-running.done
	}
	return running != nil
}
