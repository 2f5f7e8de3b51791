package loop

import (
	"context"
	"slices"

	"github.com/pillion-dev/pillion/actions"
)

// halted is the answer, in Anthropic's exact words, to the computer calls behind one that failed.
const halted = "Not executed: an earlier computer action in this turn failed."

// screenNow goes before a screenshot that the model did not ask for.
const screenNow = "This is the screen now."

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
	c.mustCall = c.mustCall && problem != "" && ran == 0
	answer, err := c.screen.answer(s.Call, seen)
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
	if report := c.screen.report(seen, c.sanitize); report != "" {
		c.post(Item{Parts: c.sanitize.parts([]Part{Text(report)}, maxOutput), FromPage: true})
	}
	return seen, nil
}

// refresh looks at a screen that may have changed. The picture goes to the
// unsent results that lack one, and replaces the last, which is out of date.
// The first request gets it as a message, which saves the model the turn of asking for it.
func (c *Conversation) refresh(ctx context.Context) error {
	if c.screen == nil || !c.screen.stale {
		return nil
	}
	seen, err := c.observe(ctx, nil)
	if err != nil {
		return err
	}
	c.screen.stale = false
	var current Output
	for _, item := range slices.Backward(c.history.unsent()) {
		if item.Result == nil || item.Call.Wants != WantScreen || item.Result.Status == CallBlocked {
			continue
		}
		if current.Parts == nil {
			if current, err = picture(seen.Screen, c.screen.size()); err != nil {
				return err
			}
		} else if len(item.Result.Media()) > 0 {
			continue
		}
		text := slices.DeleteFunc(item.Result.Parts, func(part Part) bool { return part.IsImage() || part.Text == forgottenMedia })
		item.Result.Parts, item.Result.URL = slices.Concat(text, current.Parts), c.screen.url
	}
	// With the computer tool, OpenAI takes one picture in all the messages of a conversation.
	hasPicture := func(item Item) bool { return slices.ContainsFunc(item.Parts, Part.IsImage) }
	if len(c.history.items) > 0 || slices.ContainsFunc(c.outbox, hasPicture) || seen.Screen.PNG == nil {
		return nil
	}
	if current, err = picture(seen.Screen, c.screen.size()); err == nil {
		c.outbox = append(c.outbox, Item{Turn: c.turns, Parts: append([]Part{Text(screenNow)}, current.Parts...)})
	}
	return err
}
