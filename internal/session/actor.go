package session

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pillion-dev/pillion/browser"
)

const (
	// quietTime is how long the page must be left alone before it is captured or saved unasked.
	quietTime = 150 * time.Millisecond
	// catchUpTimeout bounds that work, since the next action waits for it.
	catchUpTimeout = 3 * time.Second
)

var errSimulated = refuse(ErrConflict, "a simulated session has no browser")

// An actor uses a session's window for one caller at a time.
type actor struct {
	session    *Session
	recorder   atomic.Pointer[Recorder]
	quiet      *time.Timer // fires when there may be something to catch up on
	pictureDue atomic.Bool // the trace's last screenshot is out of date

	lock      *semaphore.Weighted // over the window and the fields below
	unread    []browser.Note
	picture   func() (browser.View, error) // waits for the screenshot that is under way, if one is
	scrolled  bool                         // since the last screenshot
	stateDue  bool                         // the cookies and storage of the resume file are out of date
	person    personInput
	passwords passwordGuard
}

func newActor(s *Session) *actor {
	passwords := passwordGuard{secrets: s.secrets, watch: s.watch}
	return &actor{session: s, quiet: time.NewTimer(quietTime), lock: semaphore.NewWeighted(1), passwords: passwords}
}

// withWindow calls use with nobody else acting, and redacts its error.
func (a *actor) withWindow(ctx context.Context, use func(*browser.Window) error) error {
	s := a.session
	if s.window == nil {
		return errSimulated
	}
	if err := a.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer a.lock.Release(1)
	if err := s.life.err(); err != nil {
		return err
	}
	defer s.control.touch()
	err := use(s.window)
	if errors.Is(err, browser.ErrGone) {
		s.life.fail(err)
		return s.life.err()
	}
	return s.secrets.RedactError(err)
}

func (a *actor) busy() bool {
	if !a.lock.TryAcquire(1) {
		return true
	}
	a.lock.Release(1)
	return false
}

// wantPicture has the trace get a screenshot as soon as the page is left alone. It needs no lock.
func (a *actor) wantPicture() {
	a.pictureDue.Store(true)
	a.quiet.Reset(quietTime)
}

// catchUp does what nobody waits for: a screenshot after blind actions, and saving the state for a resume.
func (a *actor) catchUp() {
	if !a.lock.TryAcquire(1) {
		a.quiet.Reset(quietTime)
		return
	}
	defer a.lock.Release(1)
	ctx, cancel := context.WithTimeout(context.Background(), catchUpTimeout)
	defer cancel()
	a.finishPicture(ctx)
	if a.pictureDue.Load() {
		_ = a.glance(ctx) // a browser that is gone ends the session by itself
	}
	a.saveState(ctx)
}

// saveState keeps the cookies and storage for a resume, if an action may have changed them.
func (a *actor) saveState(ctx context.Context) {
	if !a.stateDue {
		return
	}
	a.stateDue = false
	s := a.session
	state, err := s.window.State(ctx)
	if err == nil {
		err = s.resume.save(func(r *Resume) { r.State = state })
	}
	if err != nil {
		s.manager.config.Logger.Debug("saving the browser's state for a resume", "id", s.ID(), "error", err)
	}
}

// close waits until an action that was under way has recorded its end. The session has ended, so none follows.
func (a *actor) close() {
	_ = a.lock.Acquire(context.Background(), 1) // the window is closed, so the action returns at once
	defer a.lock.Release(1)
	a.finishPicture(context.Background())
	a.quiet.Stop()
}
