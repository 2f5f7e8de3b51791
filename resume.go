package pillion

import (
	"context"
	"fmt"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/loop"
)

// Resume goes on with the run whose trace is in dir, after it was cancelled,
// killed or stopped by a limit. The browser gets its URL, cookies and storage
// back, and no call that had begun is run again. A message, if not empty, is a
// new task in the same conversation.
//
// The config should be that of the run; the model must be.
func (p *Pillion) Resume(ctx context.Context, dir, message string) (*Task, error) {
	from, err := session.ReadResume(dir)
	if err == nil && message != "" {
		err = session.CheckText("message", message)
	}
	if err != nil {
		return nil, invalid(err)
	}
	agent, err := p.sessions.Agent(ctx)
	if err != nil {
		return nil, err
	}
	// Tried first, so that a refusal leaves the trace as it was.
	if _, err := loop.Restore(agent, loop.Env{}, from.Checkpoint); err != nil {
		return nil, invalid(fmt.Errorf("%s: %w", dir, err))
	}
	return p.start(ctx, session.Options{Resume: from}, session.Task{Text: message, Resumable: true})
}
