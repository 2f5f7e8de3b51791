package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// echoTime is how long after a step's last action a server may still push another state.
const echoTime = 600 * time.Millisecond

// A checker holds one do step to the claims of its recording.
type checker struct {
	run     *steps.Run
	sampler *sampler
	// linger is how long after the last action a write may still be to come.
	linger time.Duration
	// seen is the last sample that was compared.
	seen effect.Sample
}

// lingering reports whether the last action is so recent that its timers may not have fired.
func (c *checker) lingering() bool {
	_, last := c.sampler.progress()
	return time.Since(last) < min(c.linger, c.run.Driver.Timeout)
}

// await waits until the claims hold. It returns the differences that a person may accept, and any other as an error.
func (c *checker) await(ctx context.Context, claims effect.Claims) (changed []verdict.Effect, err error) {
	c.run.Result.Unchecked = claims.Unchecked()
	err = c.run.Driver.Retry(ctx, func() (err error) {
		if c.seen, err = c.sampler.sample(ctx, claims); err == nil {
			c.run.Result.Effects = effect.Check(claims, c.seen)
			changed, err = c.judge(claims)
		}
		return err
	})
	return changed, err
}

// awaitAgain is [checker.await] for the step's end, by when a write may have been doubled, or a change on the page undone.
// Once the page has had time to move on by itself, only its errors still count.
func (c *checker) awaitAgain(ctx context.Context, claims effect.Claims) (changed []verdict.Effect, err error) {
	c.awaitEcho(ctx, claims)
	shown, recent := c.seen.End, c.lingering()
	err = c.run.Driver.Retry(ctx, func() (err error) {
		c.seen, err = c.sampler.sample(ctx, claims)
		if err != nil && !errors.Is(err, browser.ErrStale) {
			return err
		}
		now := c.seen.End
		stayed := traffic.RouteOf(now.URL) == traffic.RouteOf(shown.URL) && now.Document == shown.Document
		if !stayed || !recent {
			c.seen.End = shown
		}
		c.run.Result.Effects = effect.Check(claims, c.seen)
		if stayed && !recent {
			late := c.seen
			late.End = now
			faults := effect.Check(claims.Faults(), late)
			c.run.Result.Effects = append(c.run.Result.Effects, slices.DeleteFunc(faults, func(e verdict.Effect) bool { return e.Verdict != verdict.PageDiffers })...)
		}
		changed, err = c.judge(claims)
		return err
	})
	return changed, err
}

// awaitEcho gives the server time to undo what a socket's message did. Unlike a request, that has no answer to wait for.
func (c *checker) awaitEcho(ctx context.Context, claims effect.Claims) {
	if !claims.SendsMessage(c.sampler.known.Rules) {
		return
	}
	_, last := c.sampler.progress()
	select {
	case <-time.After(time.Until(last.Add(echoTime))):
	case <-ctx.Done():
	}
}

// judge makes an error of the step's effects, which is final if no waiting can mend it.
func (c *checker) judge(claims effect.Claims) (changed []verdict.Effect, err error) {
	lines := c.run.Result.Effects
	if i := slices.IndexFunc(lines, isFinal); i >= 0 {
		return nil, failure(lines[i], claims).ForGood()
	}
	if i := slices.IndexFunc(lines, verdict.Effect.Wrong); i >= 0 {
		return nil, failure(lines[i], claims)
	}
	changed = slices.DeleteFunc(slices.Clone(lines), func(e verdict.Effect) bool { return !e.Changed() })
	if i := slices.IndexFunc(changed, func(e verdict.Effect) bool { return e.Open }); i >= 0 && c.lingering() {
		return nil, failure(changed[i], claims)
	}
	return changed, nil
}

func isFinal(e verdict.Effect) bool { return e.Wrong() && !e.Open }

// wrongSoFar reports a write of an unfinished replay that no later action could put right.
func (c *checker) wrongSoFar(ctx context.Context, claims effect.Claims) error {
	seen, err := c.sampler.sample(ctx, claims)
	if err != nil {
		return nil //nolint:nilerr // the replay's own failure says more
	}
	claims.Route, claims.Page = "", nil
	lines := effect.Check(claims, seen)
	if i := slices.IndexFunc(lines, isFinal); i >= 0 {
		c.run.Result.Effects = lines
		return failure(lines[i], claims)
	}
	return nil
}

// awaitAnswers returns the sample once the step's writes have their answers.
func (c *checker) awaitAnswers(ctx context.Context) (effect.Sample, error) {
	err := c.run.Driver.Retry(ctx, func() (err error) {
		if c.seen, err = c.sampler.sample(ctx, effect.Claims{}); err != nil {
			return err
		}
		return unanswered(effect.Waiting(c.seen))
	})
	return c.seen, err
}

// awaitOutcome is [checker.awaitAnswers], and also waits for what the page makes of an answer that was still to come.
// A model may say that it is done while the app is saving, but a replay goes on to see the page that follows.
func (c *checker) awaitOutcome(ctx context.Context) (effect.Sample, error) {
	seen, err := c.sampler.sample(ctx, effect.Claims{})
	if c.seen = seen; err == nil && len(effect.Waiting(seen)) == 0 {
		return seen, nil
	}
	if seen, err = c.awaitAnswers(ctx); err != nil {
		return seen, err
	}
	if err := c.run.Page.Settle(ctx); err != nil {
		return seen, err
	}
	return c.awaitAnswers(ctx)
}

func unanswered(waiting []traffic.Call) error {
	if len(waiting) == 0 {
		return nil
	}
	return verdict.Errorf("%s has had no answer", waiting[0].Route()).WithHint("if it never gets one, list it under writes: {ignore: …}")
}

func failure(e verdict.Effect, claims effect.Claims) *verdict.Error {
	hint := "if the app has changed on purpose, record the test again with --mode record"
	expected := cmp.Or(e.Recorded, "no such write")
	switch e.Verdict {
	case verdict.Missing:
		hint = cmp.Or(effect.Autosave(claims.Writes), hint)
	case verdict.Doubled:
		hint, expected = cmp.Or(effect.Autosave(claims.Writes), hint), "no more of them"
	case verdict.Refused:
		hint = "" // recording again would only make the refusal the expectation
	case verdict.PageDiffers:
		hint = "if the page has changed on purpose, delete that claim from the recording, or record the test again with --mode record"
	default:
	}
	return verdict.Errorf("%s", e.Explain()).Versus(expected, cmp.Or(e.Seen, "no such request")).WithHint(hint)
}
