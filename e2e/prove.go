package e2e

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/effect"
	"github.com/pillion-dev/pillion/e2e/internal/replay"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// A provable is a write of a passing run, which another run can withhold from the app.
type provable struct {
	effect.Withholdable
	user string
	// route is redacted. remedy names the steps that would notice that it is missing.
	route, remedy string
	// unique are the passing run's values that differ from run to run, by name.
	unique map[string]string
}

// A proof is what --prove adds to one attempt: it lists the writes of the test's own steps, and may withhold one of them.
type proof struct {
	attempt  *attempt
	withheld *provable
	mock     *browser.Mock
	// began is where the test's own steps began in each user's page log. It is nil until they do.
	began  map[*page.Page]browser.Cursor
	writes []provable
}

// runSteps leaves out of the proof what the before steps and the sign-ins write.
func (p *proof) runSteps(ctx context.Context) {
	a := p.attempt
	a.runBefore(ctx)
	p.began = map[*page.Page]browser.Cursor{}
	p.arm(ctx)
	a.runner.SwitchUser = func(ctx context.Context, user string) ([]verdict.Step, error) {
		defer p.arm(ctx)
		return a.users.switchTo(ctx, user)
	}
	a.runSteps(ctx, a.test.Steps)
	a.runner.SwitchUser = a.users.switchTo
	if p.withheld == nil {
		p.list(ctx)
	}
}

// arm starts to watch the pages that have been opened since it was last called.
func (p *proof) arm(ctx context.Context) {
	a := p.attempt
	for user, opened := range a.users.pages {
		if _, armed := p.began[opened]; armed {
			continue
		}
		p.began[opened] = opened.Cursor()
		if p.withheld != nil && p.withheld.user == user {
			p.mock = p.withheld.standIn(a.app, a.runner.Scope.Namer("").Values)
			_ = opened.AddMock(ctx, p.mock) // one that is never used proves nothing, which is reported
		}
	}
}

func (p *proof) list(ctx context.Context) {
	a := p.attempt
	for _, user := range slices.Sorted(maps.Keys(a.users.pages)) {
		opened := a.users.pages[user]
		memory := a.doer.Memory(opened, a.runner.Scope)
		calls := a.app.Read(opened.Since(ctx, p.began[opened]).Requests)
		reads := a.app.Read(opened.Log.All(ctx).Requests)
		unique := a.runner.Scope.Namer("").Values
		for _, w := range effect.ListWithholdable(calls, a.test.Writes, memory, slices.Collect(maps.Values(unique))) {
			p.writes = append(p.writes, provable{w, user, opened.Redact(w.Route()), opened.Redact(remedyFor(w.Call, reads)), unique})
		}
	}
}

// standIn returns a mock that answers as the app did in the passing run, but with this run's unique values.
func (w *provable) standIn(app traffic.App, unique map[string]string) *browser.Mock {
	var pairs []string
	for name, old := range w.unique {
		if now := unique[name]; now != "" {
			pairs = append(pairs, old, now)
		}
	}
	renew := strings.NewReplacer(pairs...).Replace
	headers := http.Header{}
	for name := range w.ResponseHeaders {
		if !slices.Contains([]string{"Content-Length", "Content-Encoding", "Transfer-Encoding"}, name) { // the body is kept as the page read it
			headers.Set(name, renew(w.ResponseHeaders.Get(name)))
		}
	}
	fits := func(r browser.Request) bool { return slices.ContainsFunc(app.Open(r), w.Fits) }
	return &browser.Mock{Fits: fits, Skip: w.Skip, Times: w.Times, Status: w.Status, Headers: headers, Body: []byte(renew(w.ResponseBody))}
}

// remedyFor names the page to load again and, if the page asks for data where it writes, the address to ask.
func remedyFor(write traffic.Call, calls []traffic.Call) string {
	loaded, data := "/", ""
	for _, c := range calls {
		switch {
		case c.Method != http.MethodGet || !c.Ours || c.Failed():
		case c.Type == "Document" && c.Started.Before(write.Started):
			loaded = c.Path
		case page.Asked(c.Request) && c.Type != "Document" && strings.HasPrefix(write.Path, c.Path) && len(c.Path) > len(data):
			data = c.Path
		}
	}
	return fmt.Sprintf("after it, load the page again with `goto: %s` and expect the result, or ask the server with `http: GET %s` and `matches`", loaded, cmp.Or(data, "…"))
}

// prove runs a test that has passed once more for each of its writes, without that write, and adds a step for each to its result.
func (t *testRun) prove(ctx context.Context, writes []provable) {
	passed := t.lastAttempt()
	for _, w := range writes {
		began := time.Now()
		a := t.suite.newAttempt(t.job, replay.Replay, nil, t.signIns)
		a.doer.ByHand, a.doer.Hold, a.runner.Baselines.Update = false, false, false
		a.proof.withheld = &w
		run := a.run(ctx)
		if ctx.Err() != nil {
			t.addError("prove", "interrupted")
			return
		}
		step := judgeProof(w, run, a.proof.mock != nil && a.proof.mock.Used() > 0)
		step.File, step.Duration = t.job.test.File, trace.Since(began)
		passed.Steps = append(passed.Steps, step)
		t.result.Model = t.result.Model.Add(run.model)
		if step.Status == report.Unproven {
			t.result.Status = report.Unproven
		}
	}
}

// judgeProof passes a write only if it was withheld and a step then failed.
func judgeProof(w provable, run outcome, withheld bool) report.Step {
	step := report.Step{Verb: "prove", Text: w.route, Status: report.Unproven}
	if len(run.Traces) > 0 {
		step.Trace = run.Traces[0]
	}
	failed := slices.IndexFunc(run.Steps, func(s report.Step) bool { return s.Status.Bad() })
	switch {
	case withheld && run.Status == report.Failed:
		step.Status, step.Note = report.Passed, "without it, "+run.Steps[failed].Where()+" fails"
	case withheld && !run.Status.Bad():
		step.Failure = &report.Failure{Message: "the test passes although " + w.route + " never reaches the app", Hint: w.remedy}
	default:
		step.Failure = &report.Failure{
			Message: w.route + " could not be withheld, since another run of the test did not get as far as that",
			Hint:    "a test must be able to run twice to be proven: use ${unique} values, or put its data back in a before step",
		}
		if failed >= 0 {
			step.Failure.Seen = run.Steps[failed].Where() + ": " + run.Steps[failed].Failure.Message
		}
	}
	return step
}
