package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// ask gets the model's next reply and books it. Nothing runs before a reply is
// whole, so asking again can never repeat an action.
func (c *Conversation) ask(ctx context.Context) (Reply, error) {
	answered := Answered{Turn: c.turns + 1}
	c.journal.record(Asked{Turn: answered.Turn})
	if c.journal.err != nil {
		return Reply{}, c.journal.err
	}
	started := time.Now()
	for {
		reply, err := c.client.respond(ctx, c.request())
		answered.add(reply.Usage, c.budget.charge(reply.Usage))
		if err != nil && ctx.Err() == nil && c.recoverFrom(err) {
			continue
		}
		if err != nil {
			return Reply{}, err
		}
		c.turns++
		c.budget.spent.Turns++
		answered.Latency = time.Since(started)
		c.journal.reply(reply, answered)
		return reply, nil
	}
}

func (a *Answered) add(usage Usage, cost *float64) {
	a.Usage = a.Usage.Add(usage)
	if a.Cost != nil {
		*cost += *a.Cost
	}
	a.Cost = cost
}

func (c *Conversation) request() Request {
	return Request{
		Instructions: c.sanitize.text(c.instructions()),
		Settings:     c.agent.Settings,
		Screen:       c.screen.size(),
		Tools:        c.tools,
		Policy:       c.policy(),
		History:      c.history.items,
		Cursor:       c.history.cursor,
		Sent:         c.history.sent,
	}
}

// recoverFrom changes the request so that it may avoid an error, and reports whether it could.
// Each change leaves less to send, so there is an end to them.
func (c *Conversation) recoverFrom(err error) bool {
	rejected, isRejected := errors.AsType[*RejectedToolError](err)
	switch {
	case errors.Is(err, ErrExpired) && c.history.cursor != "":
		c.history.cursor = ""
		c.journal.warn("The service has forgotten the conversation, so it is sent again from the stored history.")
	case errors.Is(err, ErrTooLong) && c.history.shrink():
		c.journal.warn("The conversation outgrew the model's context window, so its oldest turns were dropped.")
	case isRejected && c.withdraw(rejected.Tool):
		c.journal.warn(fmt.Sprintf("The service refuses the tool %s, so the run goes on without it: %v", rejected.Tool, err))
	default:
		return false
	}
	return true
}

// withdraw stops offering a tool, unless the task cannot end without it.
func (c *Conversation) withdraw(name string) bool {
	i := slices.IndexFunc(c.tools, func(tool Tool) bool { return tool.Name == name })
	if i < 0 || c.tools[i].Final || name == c.agent.Policy.Tool {
		return false
	}
	c.tools = slices.Concat(c.tools[:i], c.tools[i+1:])
	return true
}
