package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/pillion-dev/pillion/internal/editor"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/suite"
	"github.com/pillion-dev/pillion/internal/trace"
)

// A registry finds and opens sessions for the other parts, and words the refusal when it cannot.
type registry struct {
	store    *trace.Store
	manager  *session.Manager // nil when there are only stored traces
	readOnly bool
	guard    guard
	suite    suite.Control // nil if this process runs no tests
}

type sessionState struct {
	trace.Summary
	Live     bool   `json:"live" jsonschema:"It has a browser in this process, and can be steered."`
	Editable bool   `json:"editable,omitempty" jsonschema:"Its test is held, with its file open in the dashboard."`
	ImageKey string `json:"image_key" jsonschema:"Opens this session's images in place of the token."`
}

func (reg *registry) stateOf(summary trace.Summary) sessionState {
	state := sessionState{Summary: summary, ImageKey: reg.guard.imageKey(summary.ID)}
	state.Live = !summary.Over() && reg.liveSession(summary.ID) != nil
	state.Editable = summary.Waiting.Seq != 0 && reg.editorOf(summary.ID) != nil
	return state
}

func (reg *registry) editorOf(id string) *editor.Editor {
	if reg.suite == nil {
		return nil
	}
	return reg.suite.Editor(id)
}

func (reg *registry) liveSession(id string) *session.Session {
	if reg.manager == nil {
		return nil
	}
	return reg.manager.Get(id)
}

func (reg *registry) stored(id string) (*trace.Trace, error) {
	found, ok := reg.store.Get(id)
	if !ok {
		return nil, problemf(http.StatusNotFound, "there is no session %.60q", id)
	}
	return found, nil
}

// live returns a session that can be acted on, or says why it cannot.
func (reg *registry) live(id string) (*session.Session, error) {
	if found := reg.liveSession(id); found != nil {
		return found, nil
	}
	stored, err := reg.stored(id)
	switch {
	case err != nil:
		return nil, err
	case stored.Over():
		return nil, problemf(http.StatusConflict, "the session is over (%s): open a new one", cmp.Or(stored.Error, stored.Reason, string(stored.Status)))
	}
	return nil, problemf(http.StatusConflict, "another pillion runs this session: it can only be watched from here")
}

// open starts a session for a client, and its task if it has one.
func (reg *registry) open(ctx context.Context, source string, c createRequest) (*session.Session, error) {
	manager := reg.manager
	if manager == nil || reg.readOnly {
		return nil, problemf(http.StatusForbidden, "this pillion only shows sessions: `pillion serve` starts them")
	}
	options, err := c.options(source, manager.Config().URL)
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "%s", reg.redact(err.Error()))
	}
	if c.Task != "" {
		if _, err := manager.Agent(ctx); err != nil {
			return nil, err
		}
	}
	opened, err := manager.Open(ctx, options)
	if err != nil || c.Task == "" {
		return opened, err
	}
	task := session.Task{Text: c.Task, Paused: c.Paused, Resumable: true, Adjust: session.AtMostTurns(c.MaxTurns)}
	if _, err := opened.Start(context.WithoutCancel(ctx), task); err != nil {
		return nil, errors.Join(err, opened.Close(trace.SessionEnded{Error: err.Error()}))
	}
	return opened, nil
}

func (reg *registry) redact(text string) string {
	if reg.manager == nil {
		return text
	}
	return reg.manager.Config().Secrets.Redact(text)
}
