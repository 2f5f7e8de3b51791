package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/session"
	"github.com/pillion-dev/pillion/internal/steps/spec"
	"github.com/pillion-dev/pillion/internal/steps/words"
	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	firstPoll, slowestPoll = 10 * time.Millisecond, 100 * time.Millisecond
	// lookTimeout bounds the look at a page after a failure.
	lookTimeout = 5 * time.Second
	maxShown    = 600 // characters of a text in a report
	maxClues    = 5
)

// A turn is one step while it runs.
type turn struct {
	*player
	step    *spec.Step
	verdict *report.Step
	// patience is how long it waits for each target or expectation.
	patience time.Duration
	// rules say which of its writes are treated less strictly.
	rules spec.Writes
}

// retry calls try until it succeeds, fails for good, or the patience is used up. It tries once more after that.
func (t *turn) retry(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(t.patience)
	for pause := firstPoll; ; pause = min(2*pause, slowestPoll) {
		late := time.Now().After(deadline)
		err := try()
		if errors.Is(err, browser.ErrStale) {
			err = missf("the page was still loading")
		}
		m, isMiss := errors.AsType[*miss](err)
		if !isMiss || m.final {
			return err
		}
		if late {
			m.Message += fmt.Sprintf(" (waited %v)", t.patience)
			return m
		}
		select {
		case <-time.After(min(pause, max(0, time.Until(deadline)))):
		case <-ctx.Done():
			return m
		}
	}
}

func verdictOf(step *spec.Step) *report.Step {
	return &report.Step{Verb: step.Verb, Text: step.Text, File: step.File, Line: step.Line}
}

func (p *player) turnOf(step *spec.Step, verdict *report.Step) *turn {
	t := &turn{p, step, verdict, cmp.Or(step.Timeout, p.test.StepTimeout, p.StepTimeout, DefaultStepTimeout), p.test.Writes}
	if step.Optional && step.Timeout == 0 {
		t.patience = min(t.patience, optionalTimeout)
	}
	return t
}

// run carries out a step between its two events, and fills in its verdict.
func (p *player) run(ctx context.Context, step *spec.Step, verdict *report.Step) {
	t := p.turnOf(step, verdict)
	p.verdicts = append(p.verdicts, verdict)
	page, began := p.page, time.Now()
	seq := page.Record(trace.StepStarted{Kind: step.Verb, Text: step.Text, File: step.File, Line: step.Line})
	if step.Acts() {
		page.begin()
	}
	err := t.perform(ctx)
	if err == nil && step.Acts() {
		err = p.picture(ctx)
	}
	if step.Optional && isAbsent(err) && ctx.Err() == nil {
		verdict.Status, verdict.Note, err = report.Skipped, "optional, and its target did not turn up", nil
	}
	p.conclude(ctx, verdict, cmp.Or(p.uncaught(), err))
	verdict.Duration = trace.Since(began)
	ended := trace.StepEnded{Start: seq, Outcome: string(verdict.Status), Duration: verdict.Duration, Warnings: verdict.Warnings}
	if f := verdict.Failure; f != nil {
		ended.Error, ended.Expected, ended.Seen = f.Message, f.Expected, f.Seen
	}
	page.Record(ended)
}

func (t *turn) perform(ctx context.Context) error {
	args, err := t.step.Bind(t.scope.Expand)
	if err != nil {
		return err
	}
	switch args := args.(type) {
	case spec.As:
		return t.become(ctx, args.User)
	case spec.Do:
		return t.do(ctx, args)
	case spec.Judge:
		return t.judge(ctx, args)
	case spec.Expect:
		return t.expect(ctx, args)
	case spec.Save:
		return t.save(ctx, args)
	case spec.HTTP:
		return t.send(ctx, args)
	default:
		return t.exact(ctx, args)
	}
}

func (t *turn) warn(format string, args ...any) {
	if text := t.shown(fmt.Sprintf(format, args...)); !slices.Contains(t.verdict.Warnings, text) {
		t.verdict.Warnings = append(t.verdict.Warnings, text)
	}
}

// uncaught reports the first new exception that the test does not allow.
func (p *player) uncaught() error {
	if p.page == nil {
		return nil
	}
	for _, e := range p.takeExceptions() {
		allows := func(text string) bool { return text == "true" || text != "false" && words.Contains(e.Text, text) }
		if !slices.ContainsFunc(p.test.AllowExceptions, allows) {
			return missf("the page threw an error that it did not catch").versus("", e.Text).
				hint("if it is harmless, put some of its text under allow_exceptions")
		}
	}
	return nil
}

// conclude gives a step its status and, for a failure, all that helps to mend it.
func (p *player) conclude(ctx context.Context, verdict *report.Step, err error) {
	if err == nil {
		verdict.Status = cmp.Or(verdict.Status, report.Passed)
		return
	}
	m, isMiss := errors.AsType[*miss](err)
	if !isMiss {
		m = missf("%v", err)
	}
	verdict.Status = report.Failed
	up, timedOut := errors.AsType[timeUp](context.Cause(ctx))
	switch {
	case timedOut && isMiss:
		m.Message = up.Error() + ", while " + m.Message
	case timedOut:
		m.Message = up.Error()
	case ctx.Err() != nil:
		verdict.Status, m = report.Errored, missf("interrupted")
	case slices.ContainsFunc([]error{errUnavailable, session.ErrEnded, browser.ErrUnreachable}, func(kind error) bool { return errors.Is(err, kind) }):
		verdict.Status = report.Errored
	}
	if verdict.Trace == "" && p.page != nil {
		verdict.Trace = filepath.Base(p.Dir())
	}
	verdict.Failure = p.explain(ctx, m)
	if picture, ok := p.snapshot(ctx, "Screenshot"); ok && len(verdict.Pictures) == 0 {
		verdict.Pictures = []report.Picture{picture}
	}
}

// explain adds what the page shows to a miss, and makes it fit to be shown.
func (p *player) explain(ctx context.Context, m *miss) *report.Failure {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookTimeout)
	defer cancel()
	f := m.Failure
	if p.page != nil {
		if tab, err := p.front(ctx); err == nil {
			f.URL = tab.URL
		}
		if m.wanted != "" && f.Nearest == "" {
			f.Nearest = p.nearest(ctx, m.wanted)
		}
		f.Clues = p.clues()
	}
	f.Candidates = slices.Clone(f.Candidates)
	for _, text := range []*string{&f.Message, &f.Expected, &f.Seen, &f.Nearest, &f.URL} {
		*text = p.shown(*text)
	}
	for _, list := range [][]string{f.Candidates, f.Clues} {
		for i, text := range list {
			list[i] = progress.Line(p.shown(text), 200)
		}
	}
	return &f
}

// shown redacts a text and only then shortens it.
func (p *player) shown(text string) string {
	if p.page != nil {
		text = p.Secrets().Redact(text)
	}
	return trace.Cap(p.secrets.Redact(text), maxShown)
}

func (p *player) nearest(ctx context.Context, wanted string) string {
	text, _ := p.text(ctx) // without it there is just nothing to suggest
	lines := strings.Split(text, "\n")
	fields, _ := p.query(ctx, browser.Query{CSS: "input, textarea, select, [aria-label]"})
	for _, field := range fields {
		lines = append(lines, field.Name)
	}
	if line := words.Nearest(wanted, lines); line != "" {
		return fmt.Sprintf("%q", p.shown(line))
	}
	return ""
}

// clues lists what went wrong in the page since the last acting step began.
func (p *player) clues() (clues []string) {
	for _, sent := range p.app.Read(p.redacted(p.recent())) {
		byScript := sent.Type == "Fetch" || sent.Type == "XHR" || sent.Type == "Document" || sent.Type == "Script"
		if byScript && !sent.Background && (sent.Status == 0 || sent.Status >= 400 || sent.Complaint() != "") {
			clues = append(clues, sent.String())
		}
	}
	for _, message := range p.consoleErrors(true) {
		if !strings.HasPrefix(message.Text, failedResource) {
			clues = append(clues, "console: "+message.Text)
		}
	}
	clues = slices.Compact(clues)
	return clues[max(0, len(clues)-maxClues):]
}

// snapshot takes a picture for the report, even if the test's time is up.
func (p *player) snapshot(ctx context.Context, label string) (report.Picture, bool) {
	if p.page == nil {
		return report.Picture{}, false
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookTimeout)
	defer cancel()
	outcome, err := p.look(ctx)
	return p.pictureOf(label, outcome.Image), err == nil
}
