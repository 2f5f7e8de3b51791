package loop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A slot holds a call of the present turn until all of them can be answered.
type slot struct {
	Call     Call        `json:"call"`
	Approved bool        `json:"approved,omitempty"`
	Started  bool        `json:"started,omitempty"`
	Result   *CallResult `json:"result,omitempty"`
	since    time.Time
}

// accept adds a reply to the history and opens a slot for each of its calls.
func (c *Conversation) accept(reply Reply) {
	c.history.cursor = reply.Cursor
	if reply.HostedCalls > 0 {
		c.budget.spent.ToolCalls += reply.HostedCalls
		c.mustCall = false
	}
	for _, item := range reply.Items {
		if item.Call != nil {
			if !c.isNewID(item.Call.ID) {
				continue
			}
			call := *item.Call
			if call.Kind == Screen {
				call = c.screen.plan(call)
			}
			c.open = append(c.open, slot{Call: call})
			item.Call = c.sanitize.call(*item.Call)
		}
		item.Turn, item.Said, item.Raw = c.turns, nil, c.sanitize.raw(item.Raw)
		c.history.add(item)
	}
	c.history.sent = len(c.history.items)
	for _, note := range reply.Notes {
		c.note(note)
	}
}

// isNewID reports whether a call's ID can tie a result to it. A call without
// such an ID is left out of the history, which the service must then be sent anew.
func (c *Conversation) isNewID(id string) bool {
	if id != "" && !c.history.hasCall(id) {
		return true
	}
	c.history.cursor = ""
	c.journal.warn(fmt.Sprintf("The model sent a call whose id %q is empty or was used before. It was not run.", id))
	c.note(fmt.Sprintf("A call was not run, because its id %q is empty or was used before.", id))
	return false
}

// dispatch takes the open calls in order. The policy is applied to all of them
// first, so that what one call does cannot let in another of the same turn.
func (c *Conversation) dispatch(ctx context.Context) error {
	policy := c.policy()
	for s := range c.pending {
		if !s.Approved && !policy.Permits(s.Call.Tool) {
			c.refuse(s, CallBlocked, policy.refusal(s.Call.Tool))
		}
	}
	for s := range c.pending {
		if err := c.handle(ctx, s); err != nil {
			return err
		}
	}
	c.closeTurn("")
	return nil
}

// pending yields the slots that have no result by the time they are reached.
func (c *Conversation) pending(yield func(*slot) bool) {
	for i := range c.open {
		if c.open[i].Result == nil && !yield(&c.open[i]) {
			return
		}
	}
}

func (c *Conversation) handle(ctx context.Context, s *slot) error {
	tool, err := c.find(s.Call)
	if err != nil {
		c.refuse(s, CallFailed, err.Error())
		return nil
	}
	if limit := c.agent.Limits.ToolCalls; limit > 0 && c.budget.spent.ToolCalls >= limit && !tool.Final {
		return &stop{OverBudget, fmt.Sprintf("The limit of %d tool calls was reached.", limit)}
	}
	if err := c.approve(ctx, s, tool); err != nil || s.Result != nil {
		return err
	}
	if _, err := c.readInbox(ctx); err != nil || s.Result != nil {
		return err
	}
	if err := c.start(s, tool); err != nil {
		return err
	}
	switch {
	case s.Call.Page != nil:
		err = c.actOnPage(ctx, s)
	case s.Call.Kind == Screen:
		err = c.act(ctx, s)
	case s.Call.Kind == Hosted:
		c.mustCall = false
		c.finish(s, CallOK, TextOutput("Approved."))
	default:
		err = c.run(ctx, s, tool)
	}
	if err != nil {
		return err
	}
	return c.save()
}

// find returns the tool for a call, or why the call cannot be made.
func (c *Conversation) find(call Call) (Tool, error) {
	if call.Kind == Screen && c.env.Computer != nil {
		return Tool{Name: ComputerTool, Kind: Screen}, nil
	}
	i := slices.IndexFunc(c.tools, func(tool Tool) bool {
		return tool.Name == call.Tool && (tool.Kind == Hosted) == (call.Kind == Hosted)
	})
	switch {
	case i < 0:
		return Tool{}, fmt.Errorf("there is no tool named %.80q", call.Tool)
	case call.Invalid != "":
		return Tool{}, errors.New(call.Invalid)
	case c.tools[i].Kind != FreeText && call.Kind != Hosted && !isObject(call.Input):
		return Tool{}, fmt.Errorf("the arguments are not a JSON object: %.200q", call.Input)
	}
	return c.tools[i], nil
}

func isObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

// start makes sure that a call which may have begun is never begun again.
func (c *Conversation) start(s *slot, tool Tool) error {
	s.Started, s.since = true, time.Now()
	if !tool.Final {
		c.budget.spent.ToolCalls++
	}
	c.journal.record(CallStarted{ID: s.Call.ID, Tool: s.Call.Tool, Input: c.sanitize.text(s.Call.words())})
	err := c.save()
	s.Started = err == nil
	return err
}

// refuse answers a call with the reason why it has no other result.
func (c *Conversation) refuse(s *slot, status CallStatus, reason string) {
	c.finish(s, status, TextOutput(reason))
	if s.Call.Kind == Screen && status != CallBlocked {
		c.screen.markStale() // its answer still needs a picture
	}
}

func (c *Conversation) finish(s *slot, status CallStatus, output Output) {
	if screens := output.Media(); s.Call.Kind == Screen && screens != nil {
		// The limits on a tool's files would leave a model blind on a large display.
		output = Output{Parts: append(c.sanitize.parts([]Part{Text(output.Text())}, maxOutput), screens...)}
	} else {
		output = c.sanitize.output(output)
	}
	s.Result = &CallResult{Status: status, Output: output}
	if s.Call.Kind == Screen && status != CallBlocked && c.screen != nil {
		s.Result.URL = c.screen.url
	}
	c.repeats.add(s)
	event := CallEnded{
		ID: s.Call.ID, Tool: c.sanitize.text(s.Call.Tool), Input: c.sanitize.text(s.Call.words()),
		Status: status, Output: s.Result.Text(),
	}
	if !s.since.IsZero() {
		event.Duration = time.Since(s.since)
	}
	if s.Call.Kind != Screen {
		event.Images = slices.DeleteFunc(s.Result.Media(), func(part Part) bool { return !part.IsImage() })
	}
	c.journal.record(event)
}

// closeTurn moves the turn's results to the history, one for each call and in
// call order. Calls that never began are answered with skipped.
func (c *Conversation) closeTurn(skipped string) {
	for s := range c.pending {
		if s.Started {
			c.refuse(s, CallUnknown, outcomeUnknown)
		} else {
			c.refuse(s, CallSkipped, skipped)
		}
	}
	open := c.open
	c.open = nil
	if slices.ContainsFunc(open, func(s slot) bool { return len(s.Call.Checks) > 0 && !s.Approved }) {
		c.replaceTurn(open)
		return
	}
	for _, s := range open {
		c.history.add(Item{Turn: c.turns, Call: c.sanitize.call(s.Call), Result: s.Result})
	}
}

// replaceTurn puts a report in the place of the last turn. A vendor takes no answer
// to a flagged call without an acknowledgement, and none may be given unasked.
func (c *Conversation) replaceTurn(open []slot) {
	c.history.dropTurn(c.turns)
	lines := []string{"Your last turn held a call whose safety check was not approved. This became of its calls:"}
	for _, s := range open {
		lines = append(lines, fmt.Sprintf("- %s %s: %s. %s", s.Call.Tool, s.Call.Input, s.Result.Status, s.Result.Text()))
	}
	c.note(strings.Join(lines, "\n"))
}
