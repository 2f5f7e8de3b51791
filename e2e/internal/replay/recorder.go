package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/origin"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A recorder makes a recording of what a model or a person does in one step.
type recorder struct {
	doer   *Doer
	run    *steps.Run
	writes *writeChecker
	goal   string
	// failed is what was done in an attempt that came to nothing. The next goes on from there.
	failed attempt
}

// An attempt is what a model or a person did.
type attempt struct {
	actions []recording.Event
	end     recording.Context
	// tools are those that the model used besides the computer.
	tools []string
	// fresh is false if all its actions are those of an earlier attempt.
	fresh bool
	// last is when its last action began.
	last time.Time
}

// watch returns what is done while work runs.
func (r *recorder) watch(ctx context.Context, byPerson bool, work func() error) (attempt, error) {
	p := r.run.Page
	o := &observer{page: p, goal: r.goal}
	p.Session.SetRecorder(o)
	err := work()
	p.Session.SetRecorder(nil)
	did := o.take()
	did.fresh = len(did.actions) > 0
	did.actions = slices.Concat(r.failed.actions, secret.RedactValue(p.Session.Secrets().Exact(), did.actions))
	did.tools = slices.Concat(r.failed.tools, did.tools)
	if err != nil {
		r.failed = did
		return did, err
	}
	did.end = secret.RedactValue(p.Session.Secrets().Exact(), o.survey(ctx, p.Page, byPerson))
	p.Hovering = len(did.actions) > 0 && did.actions[len(did.actions)-1].Kind == actions.Move && !byPerson
	p.Changed()
	return did, nil
}

// record makes a recording of the replayed actions and the attempt that followed them. Its writes are added when the step ends.
func (r *recorder) record(ctx context.Context, replayed []recording.Action, oldWrites []effect.Write, did attempt) error {
	run := r.run
	inputs := r.inputs(did, oldWrites)
	if _, err := r.writes.await(ctx); err != nil {
		return err
	}
	built, err := recording.Build(did.actions, did.end, origin.App(run.Page.App))
	if len(did.tools) > 0 {
		err = fmt.Errorf("it used %s, which a replay cannot do", strings.Join(did.tools, " and "))
	}
	if err != nil {
		run.Warn("this step was not recorded, and will need the model again: %v", err)
		return nil
	}
	if len(built)+len(replayed) == 0 {
		run.Warn("nothing was done in this step, so its replays will do nothing")
	}
	tab, err := run.Page.Front(ctx)
	if err != nil {
		return err
	}
	entry := recording.For(run.Step)
	entry.Actions = r.mapping(run.Scope.Namer(entry.Do)).Actions(slices.Concat(replayed, built))
	entry.With = unnamed(run, string(recording.Book{Steps: []recording.Entry{{Actions: entry.Actions}}}.Encode()))
	values := r.mapping(run.Scope.WideNamer(entry.Do))
	changing := r.changingValues(entry.Do)
	run.CheckLast(func(ctx context.Context) error {
		seen, err := r.linger(ctx, did.last)
		if err != nil {
			return err
		}
		changing = append(changing, effect.IDs(slices.Concat(seen.Earlier, seen.Sent))...)
		writes, foreign := seen.Record(inputs, changing)
		r.review(writes, foreign)
		entry.Writes = values.Writes(writes)
		entry.Route = effect.Pattern(traffic.RouteOf(run.Page.Named(tab.URL)), changing)
		r.doer.keep(run.Step, entry)
		return nil
	})
	return nil
}

// inputs lists what the step's writes may carry, and remembers the step's own for the steps to come.
func (r *recorder) inputs(did attempt, oldWrites []effect.Write) []effect.Input {
	p := r.run.Page
	earlier := p.Inputs
	inputs := recording.Inputs(did.actions, did.end)
	for i, in := range inputs {
		inputs[i].Text = p.Named(in.Text)
		if !in.Label {
			p.AddInputs(page.Input{Text: in.Text, Names: in.Names, Toggle: in.Toggle})
		}
	}
	for _, in := range earlier {
		inputs = append(inputs, effect.Input{Text: p.Named(in.Text), Names: in.Names, Toggle: in.Toggle, Old: true})
	}
	for _, w := range oldWrites {
		for _, v := range w.Values {
			inputs = append(inputs, effect.Input{Text: v.Value, Names: []string{v.Field}, Old: true})
		}
	}
	return inputs
}

// changingValues lists the values that will differ in another run, or with other variables.
func (r *recorder) changingValues(template string) []string {
	scope := r.run.Scope
	values := slices.Collect(maps.Values(scope.Namer("").Values))
	for _, name := range placeholder.Names(template) {
		value, _ := scope.Expand("${" + name + "}") // the step has just used it
		values = append(values, value)
	}
	return values
}

// linger returns what the step has sent, once a debounced write has had time to follow its last action.
func (r *recorder) linger(ctx context.Context, lastAction time.Time) (effect.Traffic, error) {
	select {
	case <-time.After(time.Until(lastAction.Add(r.doer.Linger))):
	case <-ctx.Done():
	}
	return r.writes.await(ctx)
}

// mapping writes values by name. Redacting comes first, since a secret may have been typed a key at a time.
func (r *recorder) mapping(namer vars.Namer) recording.Mapping {
	redact := r.run.Page.Named
	return recording.Mapping{
		Typed: func(text string) string { return namer.Name(redact(text)) },
		Shown: func(text string) string { return namer.NameFolded(redact(text)) },
	}
}

// review tells whoever records what the recording will and will not guard.
func (r *recorder) review(writes []effect.Write, foreign []string) {
	run := r.run
	run.Result.Unchecked = len(writes) == 0
	for _, host := range foreign {
		run.Warn("it wrote to %s, which is not checked: if that is part of the app, name it under origins in pillion.yaml", host)
	}
	if advice := effect.Autosave(writes); advice != "" {
		run.Warn("%s", advice)
	}
	for _, w := range writes {
		if run.Result.Status != verdict.Healed {
			run.Result.Effects = append(run.Result.Effects, effect.Line{Recorded: w.String(), Verdict: effect.Recorded})
		}
		if w.Refused() {
			run.Warn("the app refused a write, and replays will expect that: %s", w)
		}
	}
}
