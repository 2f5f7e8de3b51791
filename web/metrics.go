package web

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/trace"
)

func metrics(manager *session.Manager) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if manager != nil {
		measure(promauto.With(registry), manager)
	}
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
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
