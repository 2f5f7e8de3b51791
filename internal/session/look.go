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

// look captures the page for the one who acted, with every note that nobody has read yet.
func (s *Session) look(ctx context.Context, aside bool) (Outcome, error) {
	outcome, err := s.capture(ctx)
	if outcome.Notes = slices.Clone(s.unread); err == nil && !aside {
		s.unread = nil
	}
	return outcome, err
}

// ageNotes marks the unread notes that describe a state which the next action may end.
func (s *Session) ageNotes() {
	const earlier = "Before a later action: "
	for i, note := range s.unread {
		if (note.Kind == "dialog" || note.Kind == "unsettled") && !strings.HasPrefix(note.Text, earlier) {
			s.unread[i].Text = earlier + note.Text
		}
	}
}

// glance captures the page for the trace alone. Only a browser that is gone is an error.
func (s *Session) glance(ctx context.Context) error {
	_, err := s.capture(ctx)
	if !errors.Is(err, browser.ErrGone) {
		return nil
	}
	s.fail(err)
	return err
}

func (s *Session) capture(ctx context.Context) (Outcome, error) {
	s.lookDue = false
	view, err := s.window.Look(ctx)
	if err != nil {
		return Outcome{}, fmt.Errorf("take a screenshot: %w", err)
	}
	image, err := s.trace.AddImage(view.Frame.PNG)
	if err != nil {
		s.fail(err)
		return Outcome{}, err
	}
	view.URL, view.Title = s.brief(view.URL), s.brief(view.Title)
	shot := trace.Screenshot{Image: image, URL: view.URL, Title: view.Title, Pointer: view.Pointer}
	for _, note := range view.Notes {
		note.Text = s.brief(note.Text)
		shot.Notes = append(shot.Notes, trace.Note(note))
		s.unread = append(s.unread, note)
	}
	s.unread = s.unread[max(0, len(s.unread)-maxUnread):]
	_, err = s.record(shot)
	return Outcome{View: view, Image: image}, err
}
