package doctor

import (
	"context"
	"errors"
	"fmt"
	"image"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/loop"
	"github.com/pillion-dev/pillion/screenshot"
)

const (
	// modelTimeout leaves a local server time to load its model.
	modelTimeout = 5 * time.Minute
	// sampleNumber is only ever shown to the model in a screenshot.
	sampleNumber = "4729"
	sampleTask   = "Take a screenshot. Then answer with the number that it shows, and nothing else."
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
	screen, drawn, err := d.sampleScreen(ctx)
	if err != nil {
		return Failed, err.Error()
	}
	started := time.Now()
	t := &trial{Model: model, screen: screen}
	answer, err := t.run(ctx, agent)
	took := time.Since(started).Round(time.Millisecond)
	switch {
	case err != nil:
		return Failed, err.Error()
	case len(t.warnings) > 0:
		return Warned, strings.Join(t.warnings, " ")
	case !drawn:
		return Passed, fmt.Sprintf("%s took a blank %s screenshot in %v", model.Name(), screen.Size(), took)
	case !strings.Contains(answer, sampleNumber):
		const advice = "%s took a %s screenshot, but did not read the number in it (it said %.80q): check that it is a vision model"
		return Warned, fmt.Sprintf(advice, model.Name(), screen.Size(), answer)
	}
	return Passed, fmt.Sprintf("%s read a %s screenshot in %v", model.Name(), screen.Size(), took)
}

// sampleScreen returns a screenshot of the real size. It is blank if there is no Chrome here to draw the number.
func (d *doctor) sampleScreen(ctx context.Context) (screen screenshot.Frame, drawn bool, err error) {
	display := d.setup.Sessions.Settings.Display
	if d.browser == nil || d.setup.Sessions.Chrome.URL != "" {
		screen, err = screenshot.FromImage(image.NewGray(image.Rect(0, 0, display.Width, display.Height)))
		return screen, false, err
	}
	view, err := d.draw(ctx, display, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><p style="font: bold 25vmin sans-serif; text-align: center">%s</p>`, sampleNumber)
	})
	return view.Frame, true, err
}

// A trial is one short conversation. It is the model's computer and journal, and watches its requests.
type trial struct {
	loop.Model
	screen   screenshot.Frame
	shown    bool
	warnings []string
}

// run returns the model's answer. The tools are offered, so that the service checks them, but none can run.
func (t *trial) run(ctx context.Context, agent loop.Agent) (string, error) {
	conversation, err := loop.New(loop.Agent{
		Model: t, Tools: agent.Tools, Settings: agent.Settings,
		Policy: loop.Policy{Allow: []string{loop.ComputerTool}}, Limits: loop.Limits{Turns: sampleTurns},
	}, loop.Env{Computer: t, Display: t.screen.Size(), Journal: t})
	if err != nil {
		return "", err
	}
	result, err := conversation.Run(ctx, loop.Text(sampleTask))
	if err == nil && !t.shown {
		result, err = conversation.Run(ctx, loop.Text("Here is the screenshot."), loop.PNG(t.screen.PNG))
	}
	if result.StopReason == loop.TimedOut {
		return "", fmt.Errorf("%s did not answer within %v", t.Name(), modelTimeout)
	}
	return result.Text, err
}

// Respond reports a fault at once, which a run would wait out.
func (t *trial) Respond(ctx context.Context, request loop.Request, live func(loop.Delta)) (loop.Reply, error) {
	t.shown = slices.ContainsFunc(request.History, func(item loop.Item) bool {
		return slices.ContainsFunc(item.Parts, loop.Part.IsImage) || item.Result != nil && item.Result.Media() != nil
	})
	reply, err := t.Model.Respond(ctx, request, live)
	if temporary, ok := errors.AsType[*loop.TemporaryError](err); ok {
		err = temporary.Err
	}
	return reply, err
}

func (t *trial) Do(context.Context, []actions.Action) (loop.Observation, error) {
	return loop.Observation{Screen: t.screen}, nil
}

func (t *trial) Record(event loop.Event) error {
	if warning, ok := event.(loop.Warning); ok {
		t.warnings = append(t.warnings, warning.Text)
	}
	return nil
}
