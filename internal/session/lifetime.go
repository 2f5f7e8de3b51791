package session

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A lifetime says whether a session has ended, and why.
type lifetime struct {
	secrets *secret.Set

	once      sync.Once
	endReason trace.SessionEnded // set before ending is closed
	ending    chan struct{}
	closeErr  error // set before done is closed
	done      chan struct{}
}

func newLifetime(secrets *secret.Set) *lifetime {
	return &lifetime{secrets: secrets, ending: make(chan struct{}), done: make(chan struct{})}
}

// end decides that the session ends, without waiting for it. The first reason stands.
func (l *lifetime) end(reason trace.SessionEnded) {
	l.once.Do(func() {
		l.endReason = reason
		close(l.ending)
	})
}

func (l *lifetime) fail(err error) { l.end(trace.SessionEnded{Error: l.secrets.Redact(err.Error())}) }

// err returns why nothing more can be done, or nil.
func (l *lifetime) err() error {
	select {
	case <-l.ending:
	default:
		return nil
	}
	if why := cmp.Or(l.endReason.Error, l.endReason.Reason); why != "" {
		return fmt.Errorf("%w: %s", ErrEnded, why)
	}
	return ErrEnded
}

// Close stops the task, closes the window and completes the trace. Closing again does nothing.
func (s *Session) Close(reason trace.SessionEnded) error {
	s.life.end(reason)
	<-s.life.done
	return s.life.closeErr
}

// Done is closed when the session has ended and its trace is complete.
func (s *Session) Done() <-chan struct{} { return s.life.done }

// supervise owns the session from its start to its end.
func (s *Session) supervise() {
	var chromeExited <-chan struct{}
	if s.window != nil {
		chromeExited = s.chrome.Done()
	}
	maxLife, idle := after(s.limits.Life), after(s.limits.Idle)
	for {
		select {
		case <-s.life.ending:
			s.finish()
			return
		case <-chromeExited:
			s.life.fail(errors.New("the browser has exited or stopped answering"))
		case <-maxLife:
			s.life.end(trace.SessionEnded{Reason: fmt.Sprintf("it reached its longest life of %v (--max-life)", s.limits.Life)})
		case <-idle:
			left := s.limits.Idle - s.idleFor()
			if left <= 0 {
				s.life.end(trace.SessionEnded{Reason: fmt.Sprintf("it was idle for %v (--idle-timeout)", s.limits.Idle)})
			}
			idle = after(left)
		case <-s.actor.quiet.C:
			s.actor.catchUp()
		}
	}
}

// after is [time.After] for a limit of which zero is none.
func after(limit time.Duration) <-chan time.Time {
	if limit <= 0 {
		return nil
	}
	return time.After(limit)
}

func (s *Session) idleFor() time.Duration {
	since, idle := s.control.idleSince()
	if !idle || s.actor.busy() {
		return 0
	}
	return time.Since(since)
}

func (s *Session) finish() {
	log, reason := s.manager.config.Logger.With("id", s.ID()), s.life.endReason
	s.tasks.stop()
	if s.window != nil {
		if reason.Error == "" {
			s.actor.catchUp()
		}
		if err := s.window.Close(); err != nil && reason.Error == "" {
			log.Debug("closing a window", "error", err)
		}
	}
	s.feeds.close()
	s.actor.close()
	if s.redactDownloads {
		s.life.closeErr = redactDownloads(s.settings.Downloads, s.secrets)
	}
	_, err := s.trace.Append(reason)
	s.life.closeErr = errors.Join(s.life.closeErr, err, s.trace.Close())
	if s.life.closeErr != nil {
		log.Error("the trace is incomplete", "error", s.life.closeErr)
	}
	log.Info("session ended", "why", cmp.Or(reason.Error, reason.Reason))
	s.releaseChrome()
	s.manager.leave(s.ID())
	close(s.life.done)
}

func (s *Session) releaseChrome() {
	if s.chrome.Release != nil {
		s.chrome.Release()
	}
}
