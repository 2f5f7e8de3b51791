package session

import (
	"context"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/outline"
	"github.com/pillion-dev/pillion/internal/session/control"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

// Env is the session as the world of a conversation. Leave out its Computer and Inbox for a model that only judges.
func (s *Session) Env() loop.Env {
	return loop.Env{
		Computer: computer{s, reader{s.Page(), &outline.Refs{}}}, Display: s.Display(), Approver: s.approvals, Journal: &journal{session: s},
		Inbox: inbox{s}, Redactor: s.secrets.Exact(), Secrets: s.secrets.Names(),
	}
}

// computer is a session as [loop.Computer] and [loop.Page].
type computer struct {
	session *Session
	reader
}

func (c computer) Do(ctx context.Context, batch []actions.Action) (loop.Observation, error) {
	outcome, err := c.session.Act(ctx, Batch{By: trace.ByModel, Actions: batch})
	seen := loop.Observation{Screen: outcome.Frame, URL: outcome.URL, Title: outcome.Title, Pointer: outcome.Pointer}
	for _, note := range outcome.Notes {
		seen.Notes = append(seen.Notes, note.Text)
	}
	if failure := outcome.Failure; failure != nil {
		seen.Failure = &loop.Failure{Index: failure.Index, Message: failure.Err.Error()}
	}
	return seen, err
}

// inbox is a session as [loop.Inbox].
type inbox struct{ session *Session }

func (in inbox) Take(ctx context.Context) (mail loop.Mail, err error) {
	err = in.session.control.await(ctx, func(state *control.State) bool {
		if state.Holds(trace.ByModel) {
			return false
		}
		mail.ScreenChanged = state.TellModel()
		return true
	})
	if err == nil {
		mail.Messages = in.session.tasks.takeMessages()
	}
	return mail, err
}

// checkpointStore is a session as [loop.Store].
type checkpointStore struct{ session *Session }

func (c checkpointStore) Save(checkpoint []byte) error {
	s := c.session
	s.tasks.mu.Lock() // so that each message is in the checkpoint or beside it
	defer s.tasks.mu.Unlock()
	return s.resume.save(func(r *Resume) { r.Checkpoint, r.Messages = checkpoint, s.tasks.messages })
}
