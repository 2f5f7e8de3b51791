package loop

import (
	"errors"
	"testing"
)

var errNoSettings = errors.New("no settings are taken")

// A strictModel has both of the optional methods.
type strictModel struct{ Model }

func (strictModel) Check(Settings, []Tool) error { return errNoSettings }
func (strictModel) HistoryLimits() HistoryLimits { return HistoryLimits{Pictures: 90} }

func TestAGatedModelKeepsItsOptionalMethods(t *testing.T) {
	errClosed := errors.New("the gate is closed")
	model := Gated(strictModel{}, func() error { return errClosed })
	if _, err := model.Respond(t.Context(), Request{}, nil); !errors.Is(err, errClosed) {
		t.Errorf("a request gave %v", err)
	}
	if err := (Agent{Model: model}).Validate(); !errors.Is(err, errNoSettings) {
		t.Errorf("the check gave %v", err)
	}
	if limits := historyLimitsOf(model); limits.Pictures != 90 {
		t.Errorf("the limits are %+v", limits)
	}
}
