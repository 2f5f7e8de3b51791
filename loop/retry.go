package loop

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	maxRetries    = 7
	maxRetryAfter = 5 * time.Minute
	// requestTimeout ends a request that the service has stopped answering.
	requestTimeout = 10 * time.Minute
)

// A backoff doubles its waits from the first up to the longest.
type backoff struct{ first, longest time.Duration }

var (
	outageBackoff    = backoff{500 * time.Millisecond, 6 * time.Second} // 20 to 25 seconds in all
	rateLimitBackoff = backoff{time.Second, 30 * time.Second}           // 68 to 91, to outlast a limit per minute
)

// wait returns how long to wait after a number of retries.
func (e *TemporaryError) wait(retries int) time.Duration {
	if e.RetryAfter > 0 {
		return e.RetryAfter
	}
	b := outageBackoff
	if e.RateLimited {
		b = rateLimitBackoff
	}
	wait := min(b.first<<retries, b.longest)
	return wait - rand.N(wait/4) // so that parallel runs do not come back together
}

// A client asks a model, and waits out the faults that may pass.
type client struct {
	model   Model
	journal *journal
}

// respond returns a reply whose Usage includes that of the failed tries, also beside an error.
func (c client) respond(ctx context.Context, request Request) (Reply, error) {
	var used Usage
	for retries := 0; ; retries++ {
		reply, err := c.try(ctx, request)
		used = used.Add(reply.Usage)
		reply.Usage = used
		temporary, ok := errors.AsType[*TemporaryError](err)
		switch {
		case !ok || ctx.Err() != nil:
			return reply, err
		case retries == maxRetries:
			return reply, fmt.Errorf("%w (tried %d times)", err, retries+1)
		case temporary.RetryAfter > maxRetryAfter:
			return reply, fmt.Errorf("%w (the service asks to wait %v)", err, temporary.RetryAfter.Round(time.Second))
		}
		wait := temporary.wait(retries)
		c.journal.record(Retried{Attempt: retries + 1, Wait: wait, Reason: c.journal.sanitize.text(err.Error())})
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return reply, ctx.Err()
		}
	}
}

func (c client) try(ctx context.Context, request Request) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	live := liveText{journal: c.journal}
	reply, err := c.model.Respond(ctx, request, live.add)
	if err != nil && ctx.Err() != nil {
		return reply, &TemporaryError{Err: fmt.Errorf("the model did not answer within %v", requestTimeout)}
	}
	if err == nil {
		live.flush()
	}
	return reply, err
}
