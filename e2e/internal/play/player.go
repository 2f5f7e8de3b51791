// Package play carries out the steps of a test in sessions, and gives each its verdict.
package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/recording"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/vars"
	"github.com/pillion-dev/pillion/internal/trace"
)

// How long things may take, unless the test or its runner says otherwise.
const (
	DefaultStepTimeout = 10 * time.Second
	DefaultTimeout     = 10 * time.Minute
	optionalTimeout    = 2 * time.Second
	afterTimeout       = 2 * time.Minute
	// afterInterrupt is what is left for cleaning up once the run has been interrupted.
	afterInterrupt = 10 * time.Second
)

// A Mode says who does a do step.
type Mode string

// The modes.
const (
	Auto   Mode = "auto"   // its recording, and the model where that is missing or lost
	Replay Mode = "replay" // its recording alone
	Record Mode = "record" // the model
)

// Options are what a runner decides for all its tests.
type Options struct {
	Sessions             *session.Manager
	Mode                 Mode
	StepTimeout, Timeout time.Duration
	// Linger is how long after a step's last action its recording still listens for writes. No sign says that a debounced one is to come.
	Linger time.Duration
	// ByHand has a person in the place of the model. Hold keeps a failed test's browser for one.
	ByHand, Hold bool
	// SkipUnchecked skips a judge step that no model can check. UpdateScreenshots takes new baselines.
	SkipUnchecked, UpdateScreenshots bool
	Meter                            *Meter
	// Opened is told of each session, and Waiting of one that waits for a person.
	Opened  func(id string)
	Waiting func(id string, step report.Step)
}

// An Outcome is what came of one attempt at a test.
type Outcome struct {
	report.Attempt
	Model report.Spent
	// NoApp is true if the start URL could not be opened.
	NoApp bool
	// Fresh has the new recordings, and Baselines the new pictures, by the files that they belong in.
	Fresh     map[string][]recording.Entry
	Baselines map[string][]byte
}

// A player is one attempt at a test.
type player struct {
	Options
	test    *spec.Test
	books   map[string]recording.Book
	signIns SignIns
	secrets *secret.Set
	scope   *vars.Scope
	app     effect.App
	clock   *clock

	// page is the present user's, and pages has every user's.
	*page
	pages []*page
	// inputs are what has been typed and chosen so far.
	inputs []effect.Input
	// audit is the last do step's look at its late writes, which is due before the page is touched again.
	audit    func(context.Context)
	verdicts []*report.Step
	outcome  Outcome
}

// Run makes one attempt at a test. Its secrets are in the set, and its recordings in the books.
func Run(ctx context.Context, o Options, test *spec.Test, secrets *secret.Set, books map[string]recording.Book, signIns SignIns) Outcome {
	p := newPlayer(o, test, secrets, o.Sessions.Config().URL)
	p.books, p.signIns = books, signIns
	limit := cmp.Or(test.Timeout, o.Timeout, DefaultTimeout)
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p.clock = startClock(limit, func() { cancel(timeUp{limit}) })
	defer p.clock.timer.Stop()

	p.start(limited)
	p.runAll(limited, slices.Concat(test.Before, test.Steps))
	p.settleAudit(limited)
	p.hold(ctx)
	p.runAfter(ctx)
	return p.finish()
}

func newPlayer(o Options, test *spec.Test, secrets *secret.Set, app string) *player {
	config := o.Sessions.Config()
	zone := time.Local
	if named, err := time.LoadLocation(config.Settings.TimeZone); err == nil && config.Settings.TimeZone != "" {
		zone = named
	}
	p := &player{
		Options: o, test: test, secrets: secrets, scope: vars.NewScope(time.Now().In(zone), secrets), app: effect.App{Start: app, Origins: config.Origins},
		outcome: Outcome{Fresh: map[string][]recording.Entry{}, Baselines: map[string][]byte{}},
	}
	for name, origin := range config.Origins {
		p.scope.Set(name, origin)
	}
	return p
}

// start gives the variables their values and opens the first user's browser. Only a failure shows as a step.
func (p *player) start(ctx context.Context) {
	err := p.define()
	if err == nil {
		err = p.become(ctx, p.test.As)
	}
	if p.outcome.NoApp = errors.Is(err, session.ErrNoApp); err != nil && !p.failed() {
		verdict := &report.Step{Verb: "open", Text: p.secrets.Redact(p.app.Start), File: p.test.File}
		p.conclude(ctx, verdict, err)
		p.verdicts = append(p.verdicts, verdict)
	}
}

func (p *player) define() error {
	for _, v := range p.test.Vars {
		if err := p.scope.Define(v.Name, v.Template); err != nil {
			return fmt.Errorf("vars: %s: %w", v.Name, err)
		}
	}
	address, err := p.scope.Expand(p.test.URL)
	if err == nil && address != "" {
		p.app.Start, err = p.resolve(address)
	}
	return err
}

func (p *player) failed() bool {
	return slices.ContainsFunc(p.verdicts, func(v *report.Step) bool { return v.Status.Bad() })
}

// runAll runs steps up to the first failure. The rest are listed as not run.
func (p *player) runAll(ctx context.Context, steps []*spec.Step) {
	var heldBefore []*spec.Step
	for i, step := range steps {
		if step.Acts() || step.Verb == "as" {
			p.settleAudit(ctx)
		}
		if p.failed() {
			verdict := verdictOf(step)
			verdict.Status = report.Skipped
			p.verdicts = append(p.verdicts, verdict)
			continue
		}
		if step.Acts() {
			heldBefore = p.alreadyHolding(ctx, steps[i+1:])
		}
		verdict := verdictOf(step)
		if slices.Contains(heldBefore, step) {
			verdict.Warnings = []string{"this held before the step that it follows, so it does not show that the step worked"}
		}
		if p.run(ctx, step, verdict); verdict.Status == report.Skipped {
			heldBefore = nil
		}
	}
}

// runAfter runs every after step, whatever became of the test and of the other after steps.
func (p *player) runAfter(ctx context.Context) {
	if len(p.pages) == 0 {
		return
	}
	limit := afterTimeout
	if ctx.Err() != nil {
		limit = afterInterrupt
	}
	after, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), limit, timeUp{limit})
	defer cancel()
	if ctx.Err() == nil {
		defer context.AfterFunc(ctx, cancel)()
	}
	p.page, p.Hold = p.pages[0], false
	for _, step := range p.test.After {
		verdict := verdictOf(step)
		if _, err := step.Bind(p.scope.Expand); err != nil && p.failed() {
			verdict.Status, verdict.Note = report.Skipped, "it needs a value that the test did not get to save"
			p.verdicts = append(p.verdicts, verdict)
			continue
		}
		p.run(after, step, verdict)
		p.settleAudit(after)
	}
}

func (p *player) settleAudit(ctx context.Context) {
	if audit := p.audit; audit != nil {
		if p.audit = nil; !p.failed() {
			audit(ctx)
		}
	}
}

// finish closes the sessions, and sums the attempt up.
func (p *player) finish() Outcome {
	p.lateExceptions()
	o := p.outcome
	o.Status = p.status()
	for _, page := range p.pages {
		if err := page.Close(trace.SessionEnded{Outcome: string(o.Status)}); err != nil && !o.Status.Bad() {
			o.Status = report.Errored
			p.verdicts = append(p.verdicts, &report.Step{Verb: "close", File: p.test.File, Status: o.Status, Failure: &report.Failure{Message: err.Error()}})
		}
		o.Traces, o.Model = append(o.Traces, filepath.Base(page.Dir())), o.Model.Add(p.Meter.close(page.Session))
	}
	for _, verdict := range p.verdicts {
		o.Steps = append(o.Steps, *verdict)
	}
	return o
}

// status is that of the first failure, or else healed if any step was.
func (p *player) status() report.Status {
	status := report.Passed
	for _, verdict := range p.verdicts {
		if verdict.Status.Bad() {
			return verdict.Status
		}
		if verdict.Status == report.Healed {
			status = report.Healed
		}
	}
	return status
}

// lateExceptions fails a test in which any user's page has thrown since its last step.
func (p *player) lateExceptions() {
	for _, p.page = range p.pages {
		if err := p.uncaught(); err != nil && !p.failed() && len(p.verdicts) > 0 {
			p.conclude(context.Background(), p.verdicts[len(p.verdicts)-1], err)
		}
	}
}

// timeUp is why a test's context has ended.
type timeUp struct{ limit time.Duration }

func (t timeUp) Error() string {
	return fmt.Sprintf("the test ran out of its time limit of %v", t.limit)
}

// A clock is a time limit that stands still while a person is waited for. A nil one is no limit.
type clock struct {
	timer *time.Timer
	due   time.Time
}

func startClock(limit time.Duration, expire func()) *clock {
	return &clock{time.AfterFunc(limit, expire), time.Now().Add(limit)}
}

func (c *clock) stop() (resume func()) {
	if c == nil || !c.timer.Stop() {
		return func() {}
	}
	left := time.Until(c.due)
	return func() {
		c.due = time.Now().Add(left)
		c.timer.Reset(left)
	}
}

// errUnavailable marks what is no fault of the app's: there was no model, no browser or no app to test.
var errUnavailable = errors.New("unavailable")

func unavailable(err error) error { return session.Mark(errUnavailable, err) }
