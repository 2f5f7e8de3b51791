package web

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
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

func (s *Server) metrics() handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if s.config.Sessions != nil {
		measure(promauto.With(registry), s.config.Sessions)
	}
	serve := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return func(w http.ResponseWriter, r *http.Request) error {
		serve.ServeHTTP(w, r)
		return nil
	}
}

func measure(add promauto.Factory, manager *session.Manager) {
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "pillion_sessions", Help: "Live sessions."},
		func() float64 { return float64(len(manager.Live())) })
	add.NewCounterFunc(prometheus.CounterOpts{Name: "pillion_browser_restarts_total", Help: "Times that Chrome died and was started again."},
		func() float64 { return float64(manager.Restarts()) })
	add.NewCounterFunc(prometheus.CounterOpts{Name: "pillion_browser_replacements_total", Help: "Times that Chrome was replaced for its size."},
		func() float64 { return float64(manager.Replacements()) })
	steps := add.NewHistogram(prometheus.HistogramOpts{Name: "pillion_action_seconds", Help: "Time from an action to the settled page."})
	turns := add.NewHistogram(prometheus.HistogramOpts{Name: "pillion_model_seconds", Help: "Latency of model requests.", Buckets: prometheus.ExponentialBuckets(0.25, 2, 10)})
	tokens := add.NewCounterVec(prometheus.CounterOpts{Name: "pillion_tokens_total", Help: "Model tokens."}, []string{"kind"})
	tasks := add.NewCounterVec(prometheus.CounterOpts{Name: "pillion_tasks_total", Help: "Finished tasks."}, []string{"stop_reason"})
	manager.Tap(func(body trace.Body) {
		switch e := body.(type) {
		case trace.ActionEnded:
			steps.Observe(time.Duration(e.Duration).Seconds())
		case trace.ModelEnded:
			turns.Observe(time.Duration(e.Duration).Seconds())
			tokens.WithLabelValues("input").Add(float64(max(0, e.Usage.InputTokens)))
			tokens.WithLabelValues("output").Add(float64(max(0, e.Usage.OutputTokens)))
		case trace.TaskEnded:
			tasks.WithLabelValues(e.Result.StopReason).Inc()
		}
	})
}
