package web

import (
	"context"
	"net/http"
	"time"
)

const readyTimeout = 20 * time.Second

type health struct {
	Status string `json:"status"`
}

func (s *Server) health(*http.Request) (health, error) { return health{"ok"}, nil }

func (s *Server) ready(r *http.Request) (health, error) {
	if s.config.Sessions == nil {
		return s.health(r)
	}
	// A probe that gives up early must not abort a start that takes longer.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), readyTimeout)
	defer cancel()
	if err := s.config.Sessions.Ready(ctx); err != nil {
		s.config.Logger.Warn("no browser answers", "error", err)
		return health{}, problemf(http.StatusServiceUnavailable, "no browser answers: pillion's log says why")
	}
	return s.health(r)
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

func (s *Server) info(r *http.Request) (serverInfo, error) {
	manager := s.config.Sessions
	info := serverInfo{Version: s.config.Version, ReadOnly: s.config.ReadOnly || manager == nil, Secrets: []string{}}
	if manager == nil {
		return info, nil
	}
	config := manager.Config()
	info.Notice, info.URL, info.Display = config.Notice, s.redact(config.URL), config.Settings.Display.String()
	info.Secrets, info.MaxSessions = append(info.Secrets, config.Secrets.Names()...), manager.Limits().Sessions
	if agent, err := manager.Agent(r.Context()); err != nil {
		info.TaskError = err.Error()
	} else {
		info.Model = agent.Model.Name()
	}
	return info, nil
}

func (s *Server) suite(*http.Request) (progress any, err error) {
	if s.config.Suite != nil {
		progress = s.config.Suite()
	}
	if progress == nil {
		return nil, problemf(http.StatusNotFound, "no suite is running here")
	}
	return progress, nil
}
