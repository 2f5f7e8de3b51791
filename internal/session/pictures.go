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

func (a *actor) capture(ctx context.Context) (Outcome, error) {
	s := a.session
	a.pictureDue.Store(false)
	a.scrolled = false
	view, err := s.window.Look(ctx)
	if err != nil {
		return Outcome{}, fmt.Errorf("take a screenshot: %w", err)
	}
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
