package session

import (
	"context"
	"errors"
	"time"

	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

// update changes the shared state, then records the status that follows from it and wakes those who wait on it.
func (s *Session) update(change func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := change(); err != nil {
		return err
	}
	if !s.working() {
		s.paused, s.stepping = false, false
	}
	if status := s.status(); status != s.shown && s.ended() == nil {
		s.shown = status
		s.Record(status)
	}
	close(s.changed)
	s.changed = make(chan struct{})
	return nil
}

func (s *Session) set(change func()) {
	_ = s.update(func() error { change(); return nil })
}

func (s *Session) working() bool { return s.task != nil || s.occupied > 0 }

func (s *Session) halted() bool { return s.holder != nil || s.paused && !s.stepping }

func (s *Session) status() trace.StatusChanged {
	status := trace.StatusChanged{Status: trace.Idle, TakenOver: s.holder != nil}
	switch {
	case len(s.questions) > 0:
		status.Status = trace.AwaitingApproval
	case s.halted():
		status.Status = trace.Paused
	case s.working():
		status.Status = trace.Running
	}
	return status
}

// Occupy marks the session as running, as a task does, until release is called: it does not idle out,
// and a pause holds the batches that are [trace.ByTest].
func (s *Session) Occupy() (release func()) {
	s.set(func() { s.occupied++ })
	return func() { s.set(func() { s.occupied--; s.used = time.Now() }) }
}

// Pause holds the task before its next action or turn.
func (s *Session) Pause() error { return s.steer(true, false) }

// Step lets one action or tool call pass, and pauses again.
func (s *Session) Step() error { return s.steer(true, true) }

// Continue ends a pause.
func (s *Session) Continue() error { return s.steer(false, false) }

func (s *Session) steer(paused, stepping bool) error {
	return s.update(func() error {
		switch {
		case s.ended() != nil:
			return s.ended()
		case !s.working():
			return refuse(ErrConflict, "the session is not running a task")
		case s.holder != nil && (!paused || stepping):
			return errTakenOver
		}
		s.paused, s.stepping = paused, stepping
		return nil
	})
}

var errTakenOver = refuse(ErrConflict, "a person has taken over the browser, and must hand it back first")

// admit keeps a caller's actions from crossing those of a model, a test or a person. Looking on is always allowed.
func (s *Session) admit(batch Batch) (onlooker bool, err error) {
	if batch.By != trace.ByCaller {
		return false, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case onlyLooks(batch.Actions):
		return s.working(), nil
	case s.holder != nil:
		return false, errTakenOver
	case s.task != nil && !s.halted():
		return false, refuse(ErrConflict, "a model is driving this session: pause it, or wait for its result")
	case s.working() && !s.halted():
		return false, refuse(ErrConflict, "steps are running in this session: pause them, or wait for their end")
	}
	s.mail.ScreenChanged = s.mail.ScreenChanged || s.task != nil
	return false, nil
}

// whenFree waits out a pause or a take-over, and then calls next with the state locked.
func (s *Session) whenFree(ctx context.Context, next func()) error {
	for {
		s.mu.Lock()
		changed, halted := s.changed, s.halted()
		if !halted {
			next()
		}
		s.mu.Unlock()
		if !halted {
			return nil
		}
		select {
		case <-changed:
		case <-s.ending:
			return s.ended()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// errTurnLost marks the error of one who gave up the window during a pause, and has not got it back.
var errTurnLost = errors.New("the turn was lost")

// awaitGo holds a model's or a test's next action during a pause, leaving the window to others meanwhile.
// It reports whether the model planned the action on a screen that is no more.
func (s *Session) awaitGo(ctx context.Context, by trace.Actor) (stale bool, err error) {
	if by != trace.ByModel && by != trace.ByTest {
		return false, nil
	}
	for {
		s.mu.Lock()
		halted, stepping := s.halted(), s.stepping
		stale = s.mail.ScreenChanged && by == trace.ByModel
		s.mu.Unlock()
		if !halted {
			if stepping && !stale {
				s.set(func() { s.stepping = false })
			}
			return stale, nil
		}
		s.acting.release()
		s.chores.Reset(choreDelay)
		if err = s.whenFree(ctx, func() {}); err == nil {
			err = s.acting.take(ctx)
		}
		if err != nil {
			return false, Mark(errTurnLost, err)
		}
	}
}

// inbox is a session as [loop.Inbox].
type inbox struct{ *Session }

func (s inbox) Take(ctx context.Context) (mail loop.Mail, err error) {
	err = s.whenFree(ctx, func() { mail, s.mail = s.mail, loop.Mail{} })
	return mail, err
}
