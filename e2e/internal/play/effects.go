package play

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

// traffic returns what the step has sent, and those of its writes that still wait for an answer.
func (t *turn) traffic(ctx context.Context) (traffic effect.Traffic, waiting []effect.Sent, err error) {
	open, err := t.pending(ctx)
	earlier, recent := t.split()
	traffic = effect.Traffic{Sent: t.app.Read(t.redacted(recent)), Earlier: t.app.Read(t.redacted(earlier)), Actions: t.acted, Rules: t.rules}
	return traffic, traffic.Awaited(t.app.Read(t.redacted(open))), err
}

// verify waits for the recorded writes and route. Where strict is true, a new write is wrong too.
func (g *goal) verify(ctx context.Context, writes []effect.Write, strict bool) error {
	g.verdict.Unchecked = len(writes) == 0
	check := func(ctx context.Context) error {
		return g.retry(ctx, func() error { return g.compareWrites(ctx, writes, strict) })
	}
	if err := check(ctx); err != nil {
		return err
	}
	g.later(check)
	return g.retry(ctx, func() error {
		tab, err := g.front(ctx)
		if route := effect.RouteOf(g.Secrets().Redact(tab.URL)); err == nil && !words.GlobPath(g.old.Route, route) {
			return missf("the step led to another page than recorded").versus(g.old.Route, route)
		}
		return err
	})
}

// later has something done before the page is next touched, since the step's writes may come until then.
func (g *goal) later(check func(context.Context) error) {
	earlier, page := g.audit, g.page
	g.audit = func(ctx context.Context) {
		if earlier != nil {
			earlier(ctx)
		}
		if g.page = page; !g.verdict.Status.Bad() {
			g.conclude(ctx, g.verdict, check(ctx))
		}
	}
}

func (g *goal) compareWrites(ctx context.Context, writes []effect.Write, strict bool) error {
	traffic, waiting, err := g.traffic(ctx)
	if err != nil {
		return err
	}
	lines := traffic.Check(writes)
	g.verdict.Effects = lines
	wrong := slices.DeleteFunc(slices.Clone(lines), func(l effect.Line) bool { return !l.Wrong() && (!strict || l.Verdict != effect.New) })
	if i := slices.IndexFunc(wrong, func(l effect.Line) bool { return !l.Open }); i >= 0 {
		return g.wrongEffect(wrong[i]).forGood()
	}
	for _, sent := range waiting {
		if strict || slices.ContainsFunc(writes, func(w effect.Write) bool { return w.Routes(sent) }) {
			return missf("%s has had no answer", sent.Route())
		}
	}
	if len(wrong) > 0 {
		return g.wrongEffect(wrong[0])
	}
	for _, line := range lines {
		if line.Verdict == effect.New {
			g.warn("a write that the recording does not have: %s", line.Seen)
		}
	}
	return nil
}

func (g *goal) wrongEffect(l effect.Line) *miss {
	hint := "if the app has changed on purpose, record the test again with --mode record"
	switch l.Verdict {
	case effect.Missing, effect.Doubled:
		hint = cmp.Or(effect.Autosave(g.old.Writes), hint)
	case effect.Refused:
		hint = "" // recording again would only make the refusal the expectation
	}
	expected := cmp.Or(l.Recorded, "no such write")
	if l.Verdict == effect.Doubled {
		expected = "no more of them"
	}
	return missf("%s", l.Explain()).versus(expected, cmp.Or(l.Seen, "no such request")).hint(hint)
}

// wrongSoFar reports a write of an unfinished replay that no later action could put right.
func (g *goal) wrongSoFar(ctx context.Context) error {
	traffic, _, err := g.traffic(ctx)
	lines := traffic.Check(g.old.Writes)
	if i := slices.IndexFunc(lines, func(l effect.Line) bool { return l.Wrong() && !l.Open }); i >= 0 && err == nil {
		g.verdict.Effects = lines
		return g.wrongEffect(lines[i])
	}
	return nil
}

// record makes a recording of the replayed actions and the feat that followed them.
func (g *goal) record(ctx context.Context, f feat) error {
	inputs := slices.Concat(recording.Inputs(f.deeds, f.end), g.inputs)
	for i, in := range inputs {
		inputs[i].Text = g.Secrets().Redact(in.Text)
	}
	for _, w := range g.old.Writes {
		for _, v := range w.Values {
			inputs = append(inputs, effect.Input{Text: v.Value, Names: []string{v.Field}, Old: true})
		}
	}
	g.note(recording.Inputs(f.deeds, f.end)...)
	if _, err := g.awaitWrites(ctx); err != nil || g.step.Book == "" {
		return err
	}
	built, err := recording.Build(f.deeds, f.end, g.app)
	if len(f.tools) > 0 {
		err = fmt.Errorf("it used %s, which a replay cannot do", strings.Join(f.tools, " and "))
	} else if err == nil && len(built)+g.done == 0 {
		g.warn("nothing was done in this step, so its replays will do nothing")
	}
	if err != nil {
		g.warn("this step was not recorded, and will need the model again: %v", err)
		return nil
	}
	tab, err := g.front(ctx)
	if err != nil {
		return err
	}
	entry := recording.For(g.step)
	entry.Actions = g.mapping(g.scope.Namer(entry.Do)).Actions(slices.Concat(g.old.Actions[:g.done], built))
	entry.With = g.unnamed(string(recording.Book{Steps: []recording.Entry{{Actions: entry.Actions}}}.Encode()))
	values := g.mapping(g.scope.WideNamer(entry.Do))
	fresh := slices.Collect(maps.Values(g.scope.Namer("").Values))
	g.later(func(ctx context.Context) error {
		select {
		case <-time.After(time.Until(f.last.Add(g.Linger))):
		case <-ctx.Done():
		}
		traffic, err := g.awaitWrites(ctx)
		if err != nil {
			return err
		}
		changing := slices.Concat(fresh, effect.IDs(slices.Concat(traffic.Earlier, traffic.Sent)))
		for _, name := range vars.Names(entry.Do) {
			value, _ := g.scope.Expand("${" + name + "}") // the step has just used it
			changing = append(changing, value)
		}
		writes, foreign := traffic.Record(inputs, changing)
		g.review(writes, foreign)
		entry.Writes, entry.Route = values.Writes(writes), effect.Pattern(effect.RouteOf(g.Secrets().Redact(tab.URL)), changing)
		g.keep(entry)
		return nil
	})
	return nil
}

// mapping writes values by name. Redacting comes first, since a secret may have been typed a key at a time.
func (g *goal) mapping(namer vars.Namer) recording.Mapping {
	return recording.Mapping{
		Typed: func(text string) string { return namer.Name(g.Secrets().Redact(text)) },
		Shown: func(text string) string { return namer.NameFolded(g.Secrets().Redact(text)) },
	}
}

func (t *turn) awaitWrites(ctx context.Context) (traffic effect.Traffic, err error) {
	err = t.retry(ctx, func() (err error) {
		var waiting []effect.Sent
		if traffic, waiting, err = t.traffic(ctx); err == nil && len(waiting) > 0 {
			return missf("%s has had no answer", waiting[0].Route()).hint("if it never gets one, list it under writes: {ignore: …}")
		}
		return err
	})
	return traffic, err
}

// review tells whoever records what the recording will and will not guard.
func (g *goal) review(writes []effect.Write, foreign []string) {
	g.verdict.Unchecked = len(writes) == 0
	for _, host := range foreign {
		g.warn("it wrote to %s, which is not checked: if that is part of the app, name it under origins in pillion.yaml", host)
	}
	if advice := effect.Autosave(writes); advice != "" {
		g.warn("%s", advice)
	}
	healed := g.verdict.Status == report.Healed
	for _, w := range writes {
		if !healed {
			g.verdict.Effects = append(g.verdict.Effects, effect.Line{Recorded: w.String(), Verdict: effect.Recorded})
		}
		if w.Refused() {
			g.warn("the app refused a write, and replays will expect that: %s", w)
		}
	}
}

func (t *turn) keep(entry recording.Entry) {
	t.outcome.Fresh[t.step.Book] = append(t.outcome.Fresh[t.step.Book], entry)
}
