package replay

// The ways in which a step's claims come to be stored: made anew, confirmed by a second sample, or revised.

import (
	"context"
	"fmt"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// maxWarned is how many of an old recording's broken claims a new one is warned of.
const maxWarned = 3

// keep stores an entry with claims, in which variables and secrets then stand by name.
func (s *doStep) keep(entry recording.Entry, claims effect.Claims) {
	entry.Claims = claims.Map(s.names.Typed, s.names.Shown).MapNames(s.run.Page.Named)
	s.doer.keep(s.run.Step, entry)
}

// claimAnew gives an entry the claims of what has just been done, once late writes have had time to come.
func (s *doStep) claimAnew(ctx context.Context, entry recording.Entry) error {
	finished, err := s.checker.awaitOutcome(ctx)
	if err != nil {
		return err
	}
	s.run.CheckLast(func(ctx context.Context) error {
		_, last := s.sampler.progress()
		left := time.Until(last.Add(s.doer.Linger))
		select {
		case <-time.After(left):
		case <-ctx.Done():
		}
		seen, err := s.checker.awaitAnswers(ctx)
		if err != nil {
			return err
		}
		// What the page does by itself while a later step waits is no part of this one.
		if left < 0 || traffic.RouteOf(seen.End.URL) != traffic.RouteOf(finished.End.URL) {
			seen.End = finished.End
		}
		claims, unchecked := effect.Record(seen)
		s.review(claims, unchecked, seen)
		entry.Unconfirmed = true
		s.keep(entry, claims)
		return nil
	})
	return nil
}

// review tells whoever records what the recording will and will not guard.
func (s *doStep) review(claims effect.Claims, unchecked []string, seen effect.Sample) {
	run := s.run
	run.Result.Unchecked = claims.Unchecked()
	for _, host := range unchecked {
		run.Warn("it wrote to %s, which is not checked: if that is part of the app, name it under origins in pillion.yaml", host)
	}
	if advice := effect.Autosave(claims.Writes); advice != "" {
		run.Warn("%s", advice)
	}
	for _, w := range claims.Writes {
		if w.Refused() {
			run.Warn("the app refused a write, and replays will expect that: %s", w)
		}
	}
	if run.Result.Status != verdict.Healed {
		run.Result.Effects = claims.Lines()
	}
	if s.doer.Mode != Record || s.old.Route == "" {
		return
	}
	warned := 0
	for _, line := range effect.Check(s.old.Claims, seen) {
		if line.Wrong() && warned < maxWarned {
			warned++
			run.Warn("the old recording would not have passed this: %s", line.Explain())
		}
	}
}

// confirm holds the replay of a new recording to its essentials, and keeps of its other claims those that this run bears out too.
func (s *doStep) confirm(ctx context.Context) error {
	essentials := s.old.Essentials()
	if _, err := s.checker.await(ctx, essentials); err != nil {
		return err
	}
	s.run.CheckLast(func(ctx context.Context) error {
		if _, err := s.checker.awaitAgain(ctx, essentials); err != nil {
			return err
		}
		confirmed, whole := effect.Confirm(s.old.Claims, s.checker.seen)
		err := s.run.Driver.Retry(ctx, func() error {
			if whole || !s.checker.lingering() {
				return nil
			}
			seen, err := s.sampler.sample(ctx, essentials)
			if err != nil {
				return err
			}
			confirmed, whole = effect.Confirm(s.old.Claims, seen)
			return verdict.Errorf("some claims have not come true yet")
		})
		s.run.Result.Effects, s.run.Result.Unchecked = confirmed.Lines(), confirmed.Unchecked()
		entry := s.stored
		entry.Unconfirmed = false
		s.keep(entry, confirmed)
		return err
	})
	return nil
}

// hold holds a replay to its claims, now and when the step ends. Writes that have only changed are offered for --accept.
func (s *doStep) hold(ctx context.Context) error {
	if _, err := s.checker.await(ctx, s.old.Claims); err != nil {
		return err
	}
	s.run.CheckLast(func(ctx context.Context) error {
		changed, err := s.checker.awaitAgain(ctx, s.old.Claims)
		if err != nil || len(changed) == 0 {
			return err
		}
		cause := failure(changed[0], s.old.Claims).WithHint("if the app has changed on purpose, take the change with pillion test --accept")
		if len(changed) > 1 {
			cause.Message += fmt.Sprintf(", among %d changes", len(changed))
		}
		result := &s.run.Result
		result.Status, result.Failure, result.Trace = verdict.Changed, s.run.Page.Explain(ctx, cause), s.run.Page.TraceName()
		s.keep(s.stored, effect.Revise(s.old.Claims, s.checker.seen))
		return nil
	})
	return nil
}
