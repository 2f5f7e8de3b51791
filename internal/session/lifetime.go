package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	// choreDelay is how long the page must be left alone before it is captured or saved unasked.
	choreDelay   = 150 * time.Millisecond
	choreTimeout = 3 * time.Second
)

func (s *Session) fail(err error) { s.end(trace.SessionEnded{Error: s.secrets.Redact(err.Error())}) }

// end decides that the session ends, without waiting for it. The first reason stands.
func (s *Session) end(how trace.SessionEnded) {
	s.endOnce.Do(func() {
		s.farewell = how
		close(s.ending)
	})
}

// ended returns why nothing more can be done, or nil.
func (s *Session) ended() error {
	if !isClosed(s.ending) {
		return nil
	}
	if why := cmp.Or(s.farewell.Error, s.farewell.Reason); why != "" {
		return fmt.Errorf("%w: %s", ErrEnded, why)
	}
	return ErrEnded
}

// Close stops the task, closes the window and completes the trace. Closing again does nothing.
func (s *Session) Close(how trace.SessionEnded) error {
	s.end(how)
	<-s.done
	return s.closeErr
}

// supervise owns the session from its start to its end.
func (s *Session) supervise() {
	var life, idle <-chan time.Time
	if s.limits.Life > 0 {
		life = time.After(s.limits.Life)
	}
	if s.limits.Idle > 0 {
		idle = time.After(s.limits.Idle)
	}
	for {
		select {
		case <-s.ending:
			s.finish()
			return
		case <-s.lost:
			s.fail(errors.New("the browser exited unexpectedly"))
		case <-life:
			s.end(trace.SessionEnded{Reason: fmt.Sprintf("it reached its longest life of %v (--max-life)", s.limits.Life)})
		case <-idle:
			left := s.limits.Idle - s.idleFor()
			if idle = time.After(left); left <= 0 {
				s.end(trace.SessionEnded{Reason: fmt.Sprintf("it was idle for %v (--idle-timeout)", s.limits.Idle)})
			}
		case <-s.chores.C:
			s.doChores()
		}
	}
}

func (s *Session) idleFor() time.Duration {
	if !s.acting.tryTake() {
		return 0
	}
	s.acting.release()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.task != nil || s.occupied > 0 {
		return 0
	}
	return time.Since(s.used)
}

func (s *Session) lingering() (since time.Time, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.used, s.lingers && s.task == nil && s.holder == nil && s.occupied == 0
}

func (s *Session) touch() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used, s.lingers = time.Now(), false
}

// doChores does what nobody waits for: a screenshot after blind actions, and saving the state for a resume.
func (s *Session) doChores() {
	if !s.acting.tryTake() {
		s.chores.Reset(choreDelay)
		return
	}
	defer s.acting.release()
	ctx, cancel := context.WithTimeout(context.Background(), choreTimeout)
	defer cancel()
	if s.lookDue {
		_ = s.glance(ctx) // a browser that is gone ends the session by itself
	}
	if s.saveDue {
		s.saveState(ctx)
	}
}

func (s *Session) finish() {
	s.stopTask()
	if s.window != nil {
		if s.farewell.Error == "" {
			s.doChores()
		}
		if err := s.window.Close(); err != nil && s.farewell.Error == "" {
			s.manager.config.Logger.Debug("closing a window", "id", s.ID(), "error", err)
		}
	}
	s.chores.Stop()
	s.feeds.close()
	s.acting <- struct{}{} // an action that was under way has now recorded its end
	s.mu.Lock()
	_, err := s.trace.Append(s.farewell)
	s.closeErr = errors.Join(err, s.trace.Close())
	s.mu.Unlock()
	s.acting.release()
	if s.closeErr != nil {
		s.manager.config.Logger.Error("the trace is incomplete", "id", s.ID(), "error", s.closeErr)
	}
	s.manager.config.Logger.Info("session ended", "id", s.ID(), "why", cmp.Or(s.farewell.Error, s.farewell.Reason))
	s.releaseChrome()
	s.manager.leave(s.ID())
	close(s.done)
}
