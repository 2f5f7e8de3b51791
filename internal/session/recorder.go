package session

import (
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A Recorder is told of each valid action as it happens. Calls never overlap an action of the same session.
type Recorder interface {
	// BeforeAction may ask the page what the action is about to meet. It must use this page, and must not act.
	BeforeAction(ctx context.Context, page Page, action Action)
	// AfterAction follows once the action has run and the page has settled, or with its error.
	AfterAction(ctx context.Context, page Page, action Action, err error)
	// AfterTool names a tool other than the computer that a model has run.
	AfterTool(name string)
}

// An Action is an action as the trace has it: secrets stand in it by name.
type Action struct {
	actions.Action
	By trace.Actor
	// Hidden marks a person's typing into a password field. Its text and keys are left out.
	Hidden bool
	// Secret is the placeholder of the secret that the field holds after hidden typing, if it holds one.
	// Only AfterAction is given it.
	Secret string
}

// SetRecorder sets the session's recorder, or with nil removes it. While there is one, a person's
// actions are waited for like any other's, so that their effects can be told from the background.
func (s *Session) SetRecorder(r Recorder) {
	if r == nil {
		s.actor.recorder.Store(nil)
		return
	}
	s.actor.recorder.Store(&r)
}

func (a *actor) currentRecorder() Recorder {
	if r := a.recorder.Load(); r != nil {
		return *r
	}
	return nil
}
