// Package replay carries out do and judge steps: it replays their recordings, has a model or a person
// do what has none, records that, and heals a recording that has lost its way.
package replay

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/internal/placeholder"
	"github.com/pillion-dev/pillion/internal/steps"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A Mode says who does a do step.
type Mode string

// The modes.
const (
	Auto   Mode = "auto"   // its recording, and the model where that is missing or lost
	Replay Mode = "replay" // its recording alone
	Record Mode = "record" // the model
)

// A Doer is the [steps.Delegate] of one attempt at a test.
type Doer struct {
	Mode Mode
	// ByHand has a person in the place of the model.
	ByHand bool
	// Hold lets a person finish a step that has lost its way. It is cleared if they do not.
	Hold bool
	// Verifies is true in the second run of new recordings, which only keeps the claims that both runs agree on.
	Verifies bool
	// SkipUnchecked skips a judge step that no model can check.
	SkipUnchecked bool
	// Linger is how long after a step's last action its recording still listens for writes. No sign says that a debounced one is to come.
	Linger time.Duration
	// Rules say which writes the whole test treats less strictly.
	Rules spec.Writes
	Model steps.Model
	// AwaitPerson pauses the present session until somebody hands it back.
	AwaitPerson func(ctx context.Context, kind, text string, step verdict.Step) error

	// Files has the recordings, and Fresh gets the new ones, by the files that they belong in.
	Files map[string]recording.File
	Fresh map[string][]recording.Entry

	memory effect.Memory
}

// Do carries out a do step.
func (d *Doer) Do(ctx context.Context, run *steps.Run, args spec.Do) error {
	sampler := newSampler(d, run, args.Goal, d.Rules.With(args.Writes))
	s := &doStep{
		doer: d, run: run, goal: args.Goal, sampler: sampler,
		replayer: replayer{page: run.Page, driver: run.Driver},
		recorder: &recorder{doer: d, run: run, sampler: sampler, goal: run.Scope.Reveal(args.Goal)},
		checker:  &checker{run: run, sampler: sampler, linger: d.Linger},
	}
	s.names = s.recorder.mapping(run.Scope.WideNamer(run.Step.Words()))
	defer func() { d.memory = d.memory.With(s.checker.seen) }()
	err := s.perform(ctx)
	if e, ok := errors.AsType[*verdict.Error](err); ok && d.Hold && e.NoTarget && ctx.Err() == nil {
		return s.repair(ctx, e)
	}
	return err
}

// Memory returns what the test's steps have typed, chosen and pressed so far.
func (d *Doer) Memory(p *page.Page, scope *vars.Scope) effect.Memory {
	m := d.memory
	m.Inputs = slices.Clone(m.Inputs)
	for _, in := range p.Inputs {
		m.Inputs = append(m.Inputs, effect.Input{Text: scope.Reveal(in.Text), Names: in.Names, Toggle: in.Toggle})
	}
	return m
}

// AwaitWrites waits for the answers to what the last acting step wrote, and returns those writes.
func (d *Doer) AwaitWrites(ctx context.Context, run *steps.Run) ([]effect.Write, error) {
	var calls []traffic.Call
	err := run.Driver.Retry(ctx, func() error {
		calls, _ = run.Page.Log.Calls(ctx) // one that was missed only says nothing
		return unanswered(effect.Waiting(effect.Sample{App: run.Page.App, Rules: d.Rules, Calls: calls}))
	})
	claims, _ := effect.Record(effect.Sample{App: run.Page.App, Rules: d.Rules, Calls: calls})
	return claims.Writes, err
}

func (d *Doer) keep(step *spec.Step, entry recording.Entry) {
	d.Fresh[step.Recording] = append(d.Fresh[step.Recording], entry)
}

// unnamed returns the values of a step's steady variables that a recording does not hold by name.
func unnamed(run *steps.Run, recorded string) map[string]string {
	values := map[string]string{}
	for _, name := range placeholder.Names(run.Step.Words()) {
		named := placeholder.Of(name)
		value, err := run.Scope.Expand(named)
		if err == nil && value != named && !run.Scope.Fresh(name) && !strings.Contains(recorded, named) {
			values[name] = run.Page.Named(value)
		}
	}
	return values
}
