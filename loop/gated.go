package loop

import "context"

// The methods that a [Model] may have besides its own.
type (
	settingsChecker interface{ Check(Settings, []Tool) error }
	historyLimiter  interface{ HistoryLimits() HistoryLimits }
)

// Gated returns a model that calls gate before each request, and fails with its error.
// Unlike a struct that embeds the model, it keeps the optional methods.
func Gated(model Model, gate func() error) Model { return gatedModel{model, gate} }

type gatedModel struct {
	Model
	gate func() error
}

func (m gatedModel) Respond(ctx context.Context, request Request, live func(Delta)) (Reply, error) {
	if err := m.gate(); err != nil {
		return Reply{}, err
	}
	return m.Model.Respond(ctx, request, live)
}

func (m gatedModel) Check(settings Settings, tools []Tool) error {
	return checkSettings(m.Model, settings, tools)
}

func (m gatedModel) HistoryLimits() HistoryLimits { return historyLimitsOf(m.Model) }

func checkSettings(model Model, settings Settings, tools []Tool) error {
	if checker, ok := model.(settingsChecker); ok {
		return checker.Check(settings, tools)
	}
	return nil
}
