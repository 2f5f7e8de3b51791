package doctor

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net/http"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/screenshot"
)

const (
	// modelTimeout leaves a local server time to load its model.
	modelTimeout = 5 * time.Minute
	// sampleNumber is shown to the model only in the screenshot that answers an action.
	sampleNumber = "4729"
	sampleTask   = "Click the middle of the blank screen. Then answer with the number that appears, and nothing else."
	sampleTurns  = 3
)

// model has the model read a number from a screenshot, since a key can be good and yet
// lack the quota, the model or its tool, and a model or a gateway can refuse pictures or drop them.
func (d *doctor) model(ctx context.Context) (Verdict, string) {
	model, err := d.setup.Agent.NewModel(d.setup.Deps)
	if err != nil && d.setup.Agent.Unset() {
		return Warned, "no key is set. Replays and exact steps need none; for the rest, set OPENAI_API_KEY or ANTHROPIC_API_KEY, or give --vendor"
	} else if err != nil {
		return Failed, err.Error()
	}
	agent, err := d.setup.Agent.Agent(model, d.offered)
	if err != nil && d.closeMCP != nil { // else the tools are at fault, and have been reported
		return Failed, err.Error()
	}
	t, err := d.newTrial(ctx, model)
	if err != nil {
		return Failed, err.Error()
	}
	started := time.Now()
	answer, err := t.run(ctx, agent)
	took := time.Since(started).Round(time.Millisecond)
	switch {
	case err != nil:
		return Failed, err.Error()
	case len(t.warnings) > 0:
		return Warned, strings.Join(t.warnings, " ")
	case !t.acted:
		const advice = "%s took a %s screenshot, but did not use the browser (it said %.80q): " +
			"check that it is a computer-use model, and under --vendor chat try call_format: tags"
		return Warned, fmt.Sprintf(advice, model.Name(), t.blank.Size(), answer)
	case t.number.PNG == nil:
		return Passed, fmt.Sprintf("%s acted, and took a blank %s screenshot in %v", model.Name(), t.blank.Size(), took)
	case !strings.Contains(answer, sampleNumber):
		const advice = "%s took a %s screenshot, but did not read the number in it (it said %.80q): check that it is a vision model"
		return Warned, fmt.Sprintf(advice, model.Name(), t.blank.Size(), answer)
	}
	return Passed, fmt.Sprintf("%s acted, and read a %s screenshot in %v", model.Name(), t.blank.Size(), took)
}

// A trial is one short conversation. It is the model's computer and journal.
type trial struct {
	loop.Model
	// The screen is blank until the model has acted, and stays so if there is no Chrome here to draw the number.
	blank, number screenshot.Frame
	acted         bool
	warnings      []string
}

func (d *doctor) newTrial(ctx context.Context, model loop.Model) (*trial, error) {
	display := d.setup.Sessions.Settings.Display
	blank, err := screenshot.FromImage(image.NewGray(image.Rect(0, 0, display.Width, display.Height)))
	if err != nil || d.browser == nil || d.setup.Sessions.Chrome.URL != "" {
		return &trial{Model: model, blank: blank}, err
	}
	view, err := d.draw(ctx, display, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><p style="font: bold 25vmin sans-serif; text-align: center">%s</p>`, sampleNumber)
	})
	return &trial{Model: model, blank: blank, number: view.Frame}, err
}

// run returns the model's answer. The tools are offered, so that the service checks them, but none can run.
func (t *trial) run(ctx context.Context, agent loop.Agent) (string, error) {
	conversation, err := loop.New(loop.Agent{
		Model: t, Tools: agent.Tools, Settings: agent.Settings,
		Policy: loop.Policy{Allow: []string{loop.ComputerTool}}, Limits: loop.Limits{Turns: sampleTurns},
	}, loop.Env{Computer: t, Display: t.blank.Size(), Journal: t})
	if err != nil {
		return "", err
	}
	result, err := conversation.Run(ctx, loop.Text(sampleTask))
	if result.StopReason == loop.TimedOut {
		return "", fmt.Errorf("%s did not answer within %v", t.Name(), modelTimeout)
	}
	return result.Text, err
}

// Respond reports a fault at once, which a run would wait out.
func (t *trial) Respond(ctx context.Context, request loop.Request, live func(loop.Delta)) (loop.Reply, error) {
	reply, err := t.Model.Respond(ctx, request, live)
	if temporary, ok := errors.AsType[*loop.TemporaryError](err); ok {
		err = temporary.Err
	}
	return reply, err
}

func (t *trial) Do(_ context.Context, batch []actions.Action) (loop.Observation, error) {
	t.acted = t.acted || len(batch) > 0
	if t.acted && t.number.PNG != nil {
		return loop.Observation{Screen: t.number}, nil
	}
	return loop.Observation{Screen: t.blank}, nil
}

func (t *trial) Record(event loop.Event) error {
	if warning, ok := event.(loop.Warning); ok {
		t.warnings = append(t.warnings, warning.Text)
	}
	return nil
}
