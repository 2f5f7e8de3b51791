package web

import (
	"context"
	"log/slog"
	"net/http"
	"time"
)

const readyTimeout = 20 * time.Second

// statusAPI answers the routes that describe the server itself.
type statusAPI struct {
	sessions *registry
	version  string
	log      *slog.Logger
}

type health struct {
	Status string `json:"status"`
}

func (a statusAPI) health(*http.Request) (health, error) { return health{"ok"}, nil }

func (a statusAPI) ready(r *http.Request) (health, error) {
	if a.sessions.manager == nil {
		return a.health(r)
	}
	// A probe that gives up early must not abort a start that takes longer.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), readyTimeout)
	defer cancel()
	if err := a.sessions.manager.Ready(ctx); err != nil {
		a.log.Warn("no browser answers", "error", err)
		return health{}, problemf(http.StatusServiceUnavailable, "no browser answers: pillion's log says why")
	}
	return a.health(r)
}

type serverInfo struct {
	Version     string   `json:"version"`
	ReadOnly    bool     `json:"read_only" jsonschema:"No sessions can be started here."`
	Model       string   `json:"model,omitempty"`
	TaskError   string   `json:"task_error,omitempty" jsonschema:"Why tasks cannot run, such as a missing key."`
	Notice      string   `json:"notice,omitempty"`
	URL         string   `json:"url,omitempty" jsonschema:"Where sessions start by default."`
	Secrets     []string `json:"secrets" jsonschema:"The names on offer."`
	Display     string   `json:"display,omitempty"`
	MaxSessions int      `json:"max_sessions,omitempty"`
}

func (a statusAPI) info(r *http.Request) (serverInfo, error) {
	manager := a.sessions.manager
	info := serverInfo{Version: a.version, ReadOnly: a.sessions.readOnly || manager == nil, Secrets: []string{}}
	if manager == nil {
		return info, nil
	}
	config := manager.Config()
	info.Notice, info.URL, info.Display = config.Notice, a.sessions.redact(config.URL), config.Settings.Display.String()
	info.Secrets, info.MaxSessions = append(info.Secrets, config.Secrets.Names()...), manager.Limits().Sessions
	if agent, err := manager.Agent(r.Context()); err != nil {
		info.TaskError = err.Error()
	} else {
		info.Model = agent.Model.Name()
	}
	return info, nil
}
