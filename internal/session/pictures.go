package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/trace"
)

// maxUnread bounds the notes that wait for somebody to look. The trace has them all.
const maxUnread = 50

// look captures the page for the one who acted, with every note that nobody has read yet.
func (a *actor) look(ctx context.Context, leaveUnread bool) (Outcome, error) {
	outcome, err := a.capture(ctx)
	outcome.Notes = slices.Clone(a.unread)
	if err == nil && !leaveUnread {
		a.unread = nil
	}
	return outcome, err
}

// ageNotes marks the unread notes that describe a state which the next action may end.
func (a *actor) ageNotes() {
	const earlier = "Before a later action: "
	for i, note := range a.unread {
		if (note.Kind == "dialog" || note.Kind == "unsettled") && !strings.HasPrefix(note.Text, earlier) {
			a.unread[i].Text = earlier + note.Text
		}
	}
}

// glance captures the page for the trace alone. Only a browser that is gone is an error.
func (a *actor) glance(ctx context.Context) error {
	_, err := a.capture(ctx)
	if !errors.Is(err, browser.ErrGone) {
		return nil
	}
	a.session.life.fail(err)
	return err
}

// startPicture is glance in the background: finding the next target need not wait for it.
func (a *actor) startPicture(ctx context.Context) error {
	a.finishPicture(ctx)
	if a.picture = a.session.window.StartLook(ctx); a.picture == nil {
		return a.glance(ctx)
	}
	a.pictureDue.Store(false)
	a.scrolled = false
	a.quiet.Reset(quietTime)
	return nil
}

// finishPicture gives the trace the picture that is under way. It comes before anything that changes the page.
func (a *actor) finishPicture(ctx context.Context) {
	wait := a.picture
	if wait == nil {
		return
	}
	a.picture = nil
	if view, err := wait(); err == nil {
		_, _ = a.store(view) // a failure has ended the session
	} else {
		_ = a.glance(ctx) // which tries harder
	}
}

func (a *actor) capture(ctx context.Context) (Outcome, error) {
	a.finishPicture(ctx)
	a.pictureDue.Store(false)
	a.scrolled = false
	view, err := a.session.window.Look(ctx)
	if err != nil {
		return Outcome{}, fmt.Errorf("take a screenshot: %w", err)
	}
	return a.store(view)
}

func (a *actor) store(view browser.View) (Outcome, error) {
	s := a.session
	image, err := s.trace.addImage(view.Frame.PNG)
	if err != nil {
		return Outcome{}, err
	}
	s.resume.noteURL(s.secrets.Exact().Redact(view.URL))
	s.watch.readText(view.URL, view.Title)
	view.URL, view.Title = pageText(s.secrets, view.URL), pageText(s.secrets, view.Title)
	shot := trace.Screenshot{Image: image, URL: view.URL, Title: view.Title, Pointer: view.Pointer}
	for _, note := range view.Notes {
		note.Text = pageText(s.secrets, note.Text)
		shot.Notes = append(shot.Notes, trace.Note(note))
		a.unread = append(a.unread, note)
	}
	a.unread = a.unread[max(0, len(a.unread)-maxUnread):]
	_, err = s.trace.record(shot)
	return Outcome{View: view, Image: image}, err
}
