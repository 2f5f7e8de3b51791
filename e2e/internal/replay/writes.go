package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// keptEarlier is how many of the requests before a step tell what the page sends of its own accord.
const keptEarlier = 500

// A writeChecker compares what one step has written with a recording.
type writeChecker struct {
	run *steps.Run
	// rules say which of the writes are treated less strictly.
	rules spec.Writes
}

// read returns what the step has sent, and those of its writes that still wait for an answer.
func (w *writeChecker) read(ctx context.Context) (seen effect.Traffic, waiting []effect.Sent, err error) {
	p := w.run.Page
	if p.Log.Recent(ctx).Missed.Writes {
		return seen, nil, errors.New("the page sent so much at once that some of its requests went unseen, so they cannot be checked")
	}
	var earlier, recent, open []browser.Request
	for _, r := range p.Log.All(ctx).Requests {
		isRecent := r.ID > uint64(p.Log.Step)
		switch {
		case isRecent && r.Pending():
			open = append(open, r)
		case isRecent:
			recent = append(recent, r)
		case !r.Pending() && !r.IsResource():
			earlier = append(earlier, r)
		}
	}
	earlier = earlier[max(0, len(earlier)-keptEarlier):]
	read := func(requests []browser.Request) []effect.Sent {
		return effect.App(p.App).Read(secret.RedactValue(p.Session.Secrets().Exact(), requests))
	}
	seen = effect.Traffic{Sent: read(recent), Earlier: read(earlier), Actions: p.Acted, Rules: w.rules}
	return seen, seen.Awaited(read(open)), nil
}

// await returns what the step has sent, once its writes have their answers.
func (w *writeChecker) await(ctx context.Context) (seen effect.Traffic, err error) {
	err = w.run.Driver.Retry(ctx, func() (err error) {
		var waiting []effect.Sent
		if seen, waiting, err = w.read(ctx); err == nil && len(waiting) > 0 {
			return verdict.Errorf("%s has had no answer", waiting[0].Route()).
				WithHint("if it never gets one, list it under writes: {ignore: …}")
		}
		return err
	})
	return seen, err
}

// verify waits for the recorded writes and route, and looks at the writes again when the step ends.
// Where strict is true, a new write is wrong too.
func (w *writeChecker) verify(ctx context.Context, recorded recording.Entry, strict bool) error {
	run := w.run
	run.Result.Unchecked = len(recorded.Writes) == 0
	check := func(ctx context.Context) error {
		return run.Driver.Retry(ctx, func() error { return w.compare(ctx, recorded.Writes, strict) })
	}
	if err := check(ctx); err != nil {
		return err
	}
	run.CheckLast(check)
	return run.Driver.Retry(ctx, func() error {
		tab, err := run.Page.Front(ctx)
		route := traffic.RouteOf(run.Page.Named(tab.URL))
		if err == nil && !words.GlobPath(recorded.Route, route) {
			return verdict.Errorf("the step led to another page than recorded").Versus(recorded.Route, route)
		}
		return err
	})
}

func (w *writeChecker) compare(ctx context.Context, recorded []effect.Write, strict bool) error {
	seen, waiting, err := w.read(ctx)
	if err != nil {
		return err
	}
	lines := seen.Check(recorded)
	w.run.Result.Effects = lines
	wrong := slices.DeleteFunc(slices.Clone(lines), func(l effect.Line) bool { return !l.Wrong() && (!strict || l.Verdict != effect.New) })
	if i := slices.IndexFunc(wrong, func(l effect.Line) bool { return !l.Open }); i >= 0 {
		return wrongEffect(wrong[i], recorded).ForGood()
	}
	for _, sent := range waiting {
		if strict || slices.ContainsFunc(recorded, func(write effect.Write) bool { return write.Routes(sent) }) {
			return verdict.Errorf("%s has had no answer", sent.Route())
		}
	}
	if len(wrong) > 0 {
		return wrongEffect(wrong[0], recorded)
	}
	for _, line := range lines {
		if line.Verdict == effect.New {
			w.run.Warn("a write that the recording does not have: %s", line.Seen)
		}
	}
	return nil
}

// wrongSoFar reports a write of an unfinished replay that no later action could put right.
func (w *writeChecker) wrongSoFar(ctx context.Context, recorded []effect.Write) error {
	seen, _, err := w.read(ctx)
	lines := seen.Check(recorded)
	if i := slices.IndexFunc(lines, func(l effect.Line) bool { return l.Wrong() && !l.Open }); i >= 0 && err == nil {
		w.run.Result.Effects = lines
		return wrongEffect(lines[i], recorded)
	}
	return nil
}

func wrongEffect(l effect.Line, recorded []effect.Write) *verdict.Error {
	hint := "if the app has changed on purpose, record the test again with --mode record"
	switch l.Verdict {
	case effect.Missing, effect.Doubled:
		hint = cmp.Or(effect.Autosave(recorded), hint)
	case effect.Refused:
		hint = "" // recording again would only make the refusal the expectation
	default:
	}
	expected := cmp.Or(l.Recorded, "no such write")
	if l.Verdict == effect.Doubled {
		expected = "no more of them"
	}
	return verdict.Errorf("%s", l.Explain()).Versus(expected, cmp.Or(l.Seen, "no such request")).WithHint(hint)
}
