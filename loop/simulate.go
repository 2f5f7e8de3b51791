package loop

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/screenshot"
)

// simulated swaps everything that could have an effect for a placeholder.
// Hosted servers are withdrawn, since the vendor would really call them.
func simulated(env Env, tools []Tool) (Env, []Tool) {
	env.Display = cmp.Or(env.Display, actions.Size{Width: 1280, Height: 800})
	env.Computer = &blankComputer{display: env.Display}
	tools = slices.DeleteFunc(tools, func(tool Tool) bool { return tool.Kind == Hosted })
	for i, tool := range tools {
		tools[i].Run = func(_ context.Context, input string) (Output, error) {
			return TextOutput(fmt.Sprintf("[simulator] %s was called with %s and did nothing.", tool.Name, input)), nil
		}
	}
	return env, tools
}

// A blankComputer checks actions as a real one does, and always shows a grey screen.
type blankComputer struct {
	display actions.Size
	seen    Observation
}

func (b *blankComputer) Do(_ context.Context, batch []actions.Action) (Observation, error) {
	var notes []string
	if b.seen.Screen.PNG == nil {
		grey := image.NewRGBA(image.Rect(0, 0, b.display.Width, b.display.Height))
		draw.Draw(grey, grey.Rect, image.NewUniform(color.Gray{Y: 0xEE}), image.Point{}, draw.Src)
		var err error
		if b.seen.Screen, err = screenshot.FromImage(grey); err != nil {
			return Observation{}, err
		}
		notes = []string{"[simulator] There is no browser. The screen stays blank, and actions do nothing."}
	}
	b.seen.Notes, b.seen.Failure = notes, nil
	for i, action := range batch {
		if err := action.Validate(b.display); err != nil {
			b.seen.Failure = &Failure{Index: i, Message: err.Error()}
			break
		}
		if action.At != nil {
			b.seen.Pointer = *action.At
		}
	}
	return b.seen, nil
}
