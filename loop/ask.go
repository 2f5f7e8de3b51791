package loop

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	// The waits double from firstWait up to longestWait, so that the retries span 20 to 25 seconds.
	maxRetries    = 7
	firstWait     = 500 * time.Millisecond
	longestWait   = 6 * time.Second
	maxRetryAfter = 5 * time.Minute
	// requestTimeout ends a request that the service has stopped answering.
	requestTimeout = 10 * time.Minute
)

// ask gets the model's next reply and books it.
func (c *Conversation) ask(ctx context.Context) (Reply, error) {
	turn := c.turns + 1
	c.record(Asked{Turn: turn})
	if c.fault != nil {
		return Reply{}, c.fault
	}
	started := time.Now()
	reply, err := c.persist(ctx)
	if err != nil {
		return Reply{}, err
	}
	c.turns = turn
	c.spent.Turns++
	c.spent.Usage = c.spent.Usage.Add(reply.Usage)
	for _, item := range reply.Items {
		if item.Said != nil && item.Said.Text != "" {
			c.record(Said{Kind: item.Said.Kind, Text: c.redact(item.Said.Text)})
		}
	}
	c.record(Answered{Turn: turn, Latency: time.Since(started), Usage: reply.Usage, Cost: c.price.of(reply.Usage)})
	for _, warning := range reply.Warnings {
		c.warn(warning)
	}
	return reply, nil
}

// persist repeats a request for as long as there is hope. Nothing runs before
// a reply is whole, so no retry can repeat an action.
func (c *Conversation) persist(ctx context.Context) (Reply, error) {
	for retries := 0; ; {
		reply, err := c.request(ctx)
		var temporary *TemporaryError
		switch {
		case err == nil || ctx.Err() != nil:
			return reply, err
		case errors.Is(err, ErrExpired) && c.cursor != "":
			c.cursor = ""
			c.warn("The service has forgotten the conversation, so it is sent again from the stored history.")
		case errors.Is(err, ErrTooLong) && c.shrink():
			c.warn("The conversation outgrew the model's context window, so its oldest turns were dropped.")
		case !errors.As(err, &temporary):
			return reply, err
		case retries == maxRetries:
			return reply, fmt.Errorf("%w (tried %d times)", err, retries+1)
		case temporary.RetryAfter > maxRetryAfter:
			return reply, fmt.Errorf("%w (the service asks to wait %v)", err, temporary.RetryAfter.Round(time.Second))
		default:
			wait := temporary.RetryAfter
			if wait <= 0 {
				wait = min(firstWait<<retries, longestWait)
				wait -= rand.N(wait / 4)
			}
			retries++
			c.record(Retried{Attempt: retries, Wait: wait, Reason: c.redact(err.Error())})
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return reply, ctx.Err()
			}
		}
	}
}

func (c *Conversation) request(ctx context.Context) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	live := liveText{c: c}
	reply, err := c.agent.Model.Respond(ctx, Request{
		Instructions: c.redact(c.instructions()),
		Settings:     c.agent.Settings,
		Screen:       c.mapping.Model,
		Tools:        c.tools,
		Policy:       c.policy(),
		History:      c.history,
		Cursor:       c.cursor,
		Sent:         c.sent,
	}, live.add)
	if err != nil && ctx.Err() != nil {
		return reply, &TemporaryError{Err: fmt.Errorf("the model did not answer within %v", requestTimeout)}
	}
	if err == nil {
		live.flush()
	}
	return reply, err
}

// liveText journals a reply as it arrives, without ever showing half a secret.
type liveText struct {
	c    *Conversation
	kind SpeechKind
	held string
}

func (l *liveText) add(delta Delta) {
	if delta.Kind != l.kind {
		l.flush()
		l.kind = delta.Kind
	}
	var safe string
	if safe, l.held = l.c.env.Redactor.RedactPrefix(l.held + delta.Text); safe != "" {
		l.c.record(Delta{Kind: l.kind, Text: safe})
	}
}

func (l *liveText) flush() {
	if l.held != "" {
		l.c.record(Delta{Kind: l.kind, Text: l.c.redact(l.held)})
		l.held = ""
	}
}

func (c *Conversation) warn(text string) { c.record(Warning{Text: c.redact(text)}) }
