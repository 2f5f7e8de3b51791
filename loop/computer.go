package loop

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/screenshot"
)

// halted is the answer, in Anthropic's exact words, to the computer calls behind one that failed.
const halted = "Not executed: an earlier computer action in this turn failed."

// plan turns a computer call into display pixels, and its input into words.
func (c *Conversation) plan(call Call) Call {
	call.Tool = ComputerTool
	if c.mapping.Model != c.mapping.Display {
		call.Actions = slices.Clone(call.Actions)
		for i, action := range call.Actions {
			// The error must name the point that the model gave, not the mapped one.
			if err := action.Validate(c.mapping.Model); err != nil {
				call.Invalid, call.Actions = failure(call.Actions, i, err.Error()), call.Actions[:i]
				break
			}
			call.Actions[i] = c.toDisplay(action)
		}
	}
	words := make([]string, len(call.Actions))
	for i, action := range call.Actions {
		words[i] = action.String()
	}
	if call.Wants == WantZoom {
		words = []string{fmt.Sprintf("zoom %s to %s", call.Region[0], call.Region[1])}
	}
	call.Input = strings.Join(words, "; ")
	return call
}

func (c *Conversation) toDisplay(action actions.Action) actions.Action {
	if action.At != nil {
		action.At = new(c.mapping.ToDisplay(*action.At))
	}
	action.Path = slices.Clone(action.Path)
	for i, point := range action.Path {
		action.Path[i] = c.mapping.ToDisplay(point)
	}
	return action
}

func failure(batch []actions.Action, index int, reason string) string {
	if index < 0 || index >= len(batch) {
		return reason
	}
	text := fmt.Sprintf("Action %d of %d (%.40s) failed: %s.", index+1, len(batch), batch[index].Kind, strings.TrimSuffix(reason, "."))
	if index < len(batch)-1 {
		text += " The actions after it were not run."
	}
	return text
}

// act runs a computer call. Its failure halts the turn's other computer calls,
// which were planned on its success.
func (c *Conversation) act(ctx context.Context, s *slot) error {
	seen, err := c.observe(ctx, s.Call.Actions)
	if err != nil {
		return err
	}
	problem, ran := s.Call.Invalid, len(s.Call.Actions)
	if seen.Failure != nil {
		problem, ran = failure(s.Call.Actions, seen.Failure.Index, seen.Failure.Message), seen.Failure.Index
	}
	c.obliged = c.obliged && problem != "" && ran == 0
	answer, err := c.answer(s.Call, seen)
	if err != nil && problem == "" {
		problem = err.Error()
	}
	if problem == "" {
		c.finish(s, CallOK, answer)
		return nil
	}
	c.finish(s, CallFailed, Output{Parts: answer.Media()}.with(problem))
	c.dropActions(halted)
	return nil
}

func (c *Conversation) dropActions(reason string) {
	for s := range c.pending {
		if s.Call.Kind == Screen {
			c.refuse(s, CallSkipped, reason)
		}
	}
}

// observe runs a batch and passes on to the model what pixels cannot say.
func (c *Conversation) observe(ctx context.Context, batch []actions.Action) (Observation, error) {
	seen, err := c.env.Computer.Do(ctx, batch)
	if err != nil {
		return seen, err
	}
	c.repeats.see(seen.Screen)
	notes := seen.Notes
	if url := c.redact(seen.URL); url != c.url && url != "" {
		c.url = url
		notes = append([]string{fmt.Sprintf("The page is at %.2000s, titled %.200q.", url, c.redact(seen.Title))}, notes...)
	}
	if len(notes) > 0 {
		c.note(browserReport + "\n" + strings.Join(notes, "\n"))
	}
	return seen, nil
}

func (c *Conversation) answer(call Call, seen Observation) (Output, error) {
	switch call.Wants {
	case WantScreen:
		return picture(seen.Screen, c.mapping.Model)
	case WantZoom:
		return c.zoom(seen.Screen, call.Region)
	case WantPointer:
		at := c.mapping.ToModel(seen.Pointer)
		return TextOutput(fmt.Sprintf("X=%d, Y=%d", at.X, at.Y)), nil
	default:
		return TextOutput("OK"), nil
	}
}

func picture(frame screenshot.Frame, size actions.Size) (Output, error) {
	if frame.Size() != size {
		var err error
		if frame, err = frame.Scale(size); err != nil {
			return Output{}, err
		}
	}
	return Output{Parts: []Part{PNG(frame.PNG)}}, nil
}

// zoom cuts a region from the unscaled screen and makes it as large as a screenshot.
func (c *Conversation) zoom(screen screenshot.Frame, corners [2]actions.Point) (Output, error) {
	model, display := c.mapping.Model, c.mapping.Display
	region := image.Rect(corners[0].X, corners[0].Y, corners[1].X, corners[1].Y)
	if region.Empty() || !region.In(image.Rect(0, 0, model.Width, model.Height)) {
		return Output{}, fmt.Errorf("the region %s to %s is empty or outside the %s screen", corners[0], corners[1], model)
	}
	part, err := screen.Crop(image.Rect(
		region.Min.X*display.Width/model.Width, region.Min.Y*display.Height/model.Height,
		region.Max.X*display.Width/model.Width, region.Max.Y*display.Height/model.Height,
	))
	if err != nil {
		return Output{}, err
	}
	size := actions.Size{Width: model.Width, Height: max(1, part.Height*model.Width/part.Width)}
	if size.Height > model.Height {
		size = actions.Size{Width: max(1, part.Width*model.Height/part.Height), Height: model.Height}
	}
	return picture(part, size)
}

// refresh looks at a screen that may have changed. The picture goes to the
// unsent results that lack one, and replaces the last, which is out of date.
func (c *Conversation) refresh(ctx context.Context) error {
	if !c.stale || c.env.Computer == nil {
		return nil
	}
	seen, err := c.observe(ctx, nil)
	if err != nil {
		return err
	}
	c.stale = false
	var current Output
	for _, item := range slices.Backward(c.history[c.sent:]) {
		if item.Result == nil || item.Call.Wants != WantScreen || item.Result.Status == CallBlocked {
			continue
		}
		if current.Parts == nil {
			if current, err = picture(seen.Screen, c.mapping.Model); err != nil {
				return err
			}
		} else if len(item.Result.Media()) > 0 {
			continue
		}
		text := slices.DeleteFunc(item.Result.Parts, func(part Part) bool { return part.IsImage() || part.Text == forgottenMedia })
		item.Result.Parts = slices.Concat(text, current.Parts)
	}
	return nil
}
