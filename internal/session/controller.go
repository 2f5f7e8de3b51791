package session

import (
	"context"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/internal/session/control"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A controller shares a [control.State] between goroutines, and keeps the trace's status in step with it.
type controller struct {
	life  *lifetime
	trace *tracer

	mu        sync.Mutex
	state     control.State
	changed   chan struct{} // closed and replaced when the state changes
	shown     trace.StatusChanged
	hold      *Control // of the state's holder
	stopSteps func()   // set while steps run
	used      time.Time
	lingering bool // a client's task is over, and nobody has acted since
}

func newController(life *lifetime, t *tracer) *controller {
	return &controller{life: life, trace: t, changed: make(chan struct{}), shown: trace.StatusChanged{Status: trace.Idle}, used: time.Now()}
}

// try makes a change that may be refused, as every change is once the session has ended.
func (c *controller) try(change func(*control.State) error) (err error) {
	c.set(func(state *control.State) {
		if err = c.life.err(); err != nil {
			return
		}
		if err = change(state); err != nil {
			err = Mark(ErrConflict, err)
		}
	})
	return err
}

// set makes a change, records the status that follows from it, and wakes those who wait. The change must not block.
func (c *controller) set(change func(*control.State)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.state
	change(&c.state)
	if c.state == before {
		return
	}
	c.used = time.Now()
	if c.state.Holder() == "" {
		c.replaceHold(nil)
	}
	if status := c.state.Status(); status != c.shown && c.life.err() == nil {
		c.shown = status
		c.trace.add(status)
	}
	close(c.changed)
	c.changed = make(chan struct{})
}

// replaceHold is called with the lock held.
func (c *controller) replaceHold(next *Control) {
	if c.hold != nil {
		close(c.hold.lost)
	}
	c.hold = next
}

// now returns a copy of the state.
func (c *controller) now() *control.State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return new(c.state)
}

// await calls ready, as a change, each time the state changes, until it returns true.
func (c *controller) await(ctx context.Context, ready func(*control.State) bool) error {
	for {
		var changed <-chan struct{}
		c.set(func(state *control.State) {
			if !ready(state) {
				changed = c.changed
			}
		})
		if changed == nil {
			return nil
		}
		select {
		case <-changed:
		case <-c.life.ending:
			return c.life.err()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *controller) awaitTurn(ctx context.Context, by trace.Actor) error {
	return c.await(ctx, func(state *control.State) bool { return !state.Holds(by) })
}

func (c *controller) next(by trace.Actor) (turn control.Turn) {
	c.set(func(state *control.State) { turn = state.Next(by) })
	return turn
}

// touch notes that the session has just been used.
func (c *controller) touch() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used, c.lingering = time.Now(), false
}

func (c *controller) idleSince() (since time.Time, idle bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used, !c.state.InUse()
}

func (c *controller) lingeringSince() (since time.Time, lingering bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used, c.lingering && !c.state.InUse()
}

// Occupy marks the session as running steps until release is called: it does not idle out, clients cannot act or
// start a task, and a pause holds the batches that are [trace.ByTest]. [Session.Stop] calls stop, which must not block.
func (s *Session) Occupy(stop func()) (release func(), err error) {
	c := s.control
	err = c.try(func(state *control.State) error {
		err := state.StartSteps()
		if err == nil {
			c.stopSteps = stop
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() {
		c.set(func(state *control.State) {
			state.EndSteps()
			c.stopSteps = nil
		})
	}), nil
}

// Pause holds the task or the steps before their next action.
func (s *Session) Pause() error { return s.control.try((*control.State).Pause) }

// Step lets one action or tool call pass, and pauses again.
func (s *Session) Step() error { return s.control.try((*control.State).Step) }

// Continue ends a pause, or a test's wait for a person.
func (s *Session) Continue() error {
	return s.control.try(func(state *control.State) error { return state.Continue(time.Now()) })
}

// Stop cancels the task and waits for its result, or tells the steps to end. The browser stays open.
func (s *Session) Stop() error {
	var stopSteps func()
	s.control.set(func(*control.State) { stopSteps = s.control.stopSteps })
	if stopSteps != nil {
		stopSteps() // before they are let go, or one more action would run
		s.actor.endTakeOver()
		s.control.set((*control.State).StopSteps)
		return nil
	}
	if !s.tasks.stop() {
		return Mark(ErrConflict, control.ErrIdle)
	}
	return nil
}

// AwaitTurn holds a test while the session is paused or taken over.
func (s *Session) AwaitTurn(ctx context.Context) error { return s.control.awaitTurn(ctx, trace.ByTest) }

// AwaitPerson shows what a test needs of a person, calls announce, and waits until they are done:
// see [Session.FinishWait], [Control.HandBack] and [Session.Continue].
func (s *Session) AwaitPerson(ctx context.Context, need trace.Note, announce func()) error {
	var seq int
	s.control.set(func(state *control.State) {
		seq = s.trace.add(need)
		state.Wait(trace.Waiting{Kind: need.Kind, Text: need.Text, Seq: seq})
	})
	defer s.control.set((*control.State).CancelWait)
	if err := s.life.err(); err != nil {
		return err
	}
	announce()
	return s.control.await(ctx, func(state *control.State) bool { return state.Waiting().Seq != seq })
}

// FinishWait tells a test that a person has done what it waits for, and ends any take-over.
// The number is that of the [trace.Waiting], so that a repeated press cannot answer the next one.
func (s *Session) FinishWait(seq int) error {
	if s.control.now().Waiting().Seq == seq {
		s.actor.endTakeOver()
	}
	return s.control.try(func(state *control.State) error { return state.FinishWait(seq, time.Now()) })
}
