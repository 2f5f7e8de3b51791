package session

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/trace"
)

// Control is a person's hold on a session's mouse and keys.
type Control struct {
	session *Session
	held    []actions.Action // what releases the buttons and keys that are down
}

// TakeOver halts the task, if there is one, until the control is given up. One person holds it at a time.
func (s *Session) TakeOver() (*Control, error) {
	c := &Control{session: s}
	return c, s.update(func() error {
		switch {
		case s.ended() != nil:
			return s.ended()
		case s.window == nil:
			return refuse(ErrConflict, "a simulated session has no browser")
		case s.holder != nil:
			return refuse(ErrConflict, "somebody else has taken over this session")
		}
		s.holder, s.stepping = c, false
		s.mail.ScreenChanged = s.mail.ScreenChanged || s.task != nil
		return nil
	})
}

// Do delivers one action without waiting for the page. A Control's methods must not be called concurrently.
func (c *Control) Do(ctx context.Context, action actions.Action) error {
	outcome, err := c.session.Act(ctx, Batch{By: trace.ByPerson, Actions: []actions.Action{action}, Blind: true})
	if err != nil {
		return err
	}
	if outcome.Failure != nil {
		return outcome.Failure.Err
	}
	c.track(action)
	return nil
}

func (c *Control) track(action actions.Action) {
	var undo actions.Action
	switch action.Kind {
	case actions.MouseDown, actions.MouseUp:
		undo = actions.Action{Kind: actions.MouseUp, AtPointer: true, Button: cmp.Or(action.Button, actions.Left)}
	case actions.KeyDown, actions.KeyUp:
		undo = actions.Action{Kind: actions.KeyUp, Keys: action.Keys}
	default:
		return
	}
	c.held = slices.DeleteFunc(c.held, func(a actions.Action) bool { return a.String() == undo.String() })
	if action.Kind != undo.Kind && len(c.held) < MaxBatch {
		c.held = append(c.held, undo)
	}
}

// HandBack gives up the control, and lets the task go on.
func (c *Control) HandBack() { c.release(false) }

// Abandon gives up the control of a person who has gone away. The task stays paused: they may not have finished.
func (c *Control) Abandon() { c.release(true) }

func (c *Control) release(paused bool) {
	s := c.session
	ctx, cancel := context.WithTimeout(context.Background(), choreTimeout)
	defer cancel()
	for _, undo := range slices.Clone(c.held) {
		_ = c.Do(ctx, undo) // the trace has the failure
	}
	if s.acting.take(ctx) == nil {
		s.hidePassword()
		s.acting.release()
	}
	s.set(func() {
		if s.holder == c {
			s.holder, s.paused = nil, paused
		}
	})
}

// guardPassword takes what a person types into a password field out of its event. The whole password
// is hidden from then on, before the action that may send it, since the page can repeat it anywhere.
func (s *Session) guardPassword(ctx context.Context, event *trace.ActionStarted) {
	action := event.Action
	text, types := typedText(action)
	switch {
	case types:
		if focus, err := s.window.Focus(ctx); err == nil && !focus.Password {
			s.hidePassword()
			return
		}
		if _, named := s.secrets.Fill(text, nil); len(named) == 1 && text == "${"+named[0].Name+"}" {
			return
		}
		event.Action, event.Label, event.Hidden = actions.Action{Kind: actions.Type}, "type a password", true
		s.password = append(s.password, []rune(strings.TrimRight(text, "\r\n\t"))...)
		if utf8.RuneCountInString(text) > 1 || strings.ContainsAny(text, "\r\n\t") {
			s.secrets.Hide(typedPassword, string(s.password))
		}
	case action.Kind == actions.Keypress && strings.EqualFold(strings.Join(action.Keys, "+"), "Backspace"):
		s.password = s.password[:max(0, len(s.password)-1)]
	case action.Kind.Keyed() && !slices.ContainsFunc(action.Keys, leavesField), action.Kind == actions.Move:
	default:
		s.hidePassword()
	}
}

const typedPassword = "TYPED_PASSWORD"

func (s *Session) hidePassword() {
	s.secrets.Hide(typedPassword, string(s.password))
	s.password = nil
}

func leavesField(key string) bool {
	return slices.Contains([]string{"enter", "return", "tab"}, strings.ToLower(key))
}

// typedText returns the characters that an action would put into a field.
func typedText(action actions.Action) (text string, types bool) {
	if action.Kind == actions.Type {
		return action.Text, true
	}
	if !action.Kind.Keyed() {
		return "", false
	}
	for _, key := range action.Keys {
		if slices.Contains([]string{"control", "ctrl", "meta", "cmd"}, strings.ToLower(key)) {
			return "", false
		}
		if utf8.RuneCountInString(key) == 1 {
			types = true
			if action.Kind != actions.KeyUp {
				text += key
			}
		}
	}
	return text, types
}
