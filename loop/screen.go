package loop

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/screenshot"
)

// A screen translates between the computer's display and what the model sees of it.
// It is nil in a conversation without a computer.
type screen struct {
	mapping screenshot.Mapping
	// url is the last one that the model was told of.
	url string
	// stale is set when the screen may differ from the last one observed.
	stale bool
}

func (s *screen) markStale() {
	if s != nil {
		s.stale = true
	}
}

// size returns that of the model's screenshots.
func (s *screen) size() actions.Size {
	if s == nil {
		return actions.Size{}
	}
	return s.mapping.Model
}

// report says what pixels cannot, and is empty if there is nothing new.
func (s *screen) report(seen Observation, sanitize sanitizer) string {
	notes := seen.Notes
	if url := fmt.Sprintf("%.2000s", sanitize.text(seen.URL)); url != s.url && url != "" {
		s.url = url
		notes = append([]string{fmt.Sprintf("The page is at %s, titled %.200q.", url, sanitize.text(seen.Title))}, notes...)
	}
	if len(notes) == 0 {
		return ""
	}
	return browserReport + "\n" + strings.Join(notes, "\n")
}

// plan turns a computer call into display pixels, and its input into words.
func (s *screen) plan(call Call) Call {
	call.Tool = ComputerTool
	if s != nil && s.mapping.Model != s.mapping.Display {
		call.Actions = slices.Clone(call.Actions)
		for i, action := range call.Actions {
			// The error must name the point that the model gave, not the mapped one.
			if err := action.Validate(s.mapping.Model); err != nil {
				call.Invalid, call.Actions = failure(call.Actions, i, err.Error()), call.Actions[:i]
				break
			}
			call.Actions[i] = s.toDisplay(action)
		}
	}
	words := make([]string, len(call.Actions))
	for i, action := range call.Actions {
		words[i] = action.String()
	}
	if call.Wants == WantZoom {
		words = []string{fmt.Sprintf("zoom %s to %s", call.Region[0], call.Region[1])}
	}
	call.Input = strings.Join(append(call.Page.words(call.Wants), words...), "; ")
	return call
}

func (s *screen) toDisplay(action actions.Action) actions.Action {
	if action.At != nil {
		action.At = new(s.mapping.ToDisplay(*action.At))
	}
	action.Path = slices.Clone(action.Path)
	for i, point := range action.Path {
		action.Path[i] = s.mapping.ToDisplay(point)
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

func (s *screen) answer(call Call, seen Observation) (Output, error) {
	switch call.Wants {
	case WantScreen:
		return picture(seen.Screen, s.mapping.Model)
	case WantZoom:
		return s.zoom(seen.Screen, call.Region)
	case WantPointer:
		at := s.mapping.ToModel(seen.Pointer)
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
func (s *screen) zoom(frame screenshot.Frame, corners [2]actions.Point) (Output, error) {
	model, display := s.mapping.Model, s.mapping.Display
	region := image.Rect(corners[0].X, corners[0].Y, corners[1].X, corners[1].Y)
	if region.Empty() || !region.In(image.Rect(0, 0, model.Width, model.Height)) {
		return Output{}, fmt.Errorf("the region %s to %s is empty or outside the %s screen", corners[0], corners[1], model)
	}
	part, err := frame.Crop(image.Rect(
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
