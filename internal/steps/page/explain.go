package page

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/steps/words"
)

const (
	// lookTimeout bounds the look at a page after a failure, which may be that the page hangs.
	lookTimeout = 5 * time.Second
	maxClues    = 5
	maxLine     = 200 // characters of a clue or a candidate
)

// Explain adds what the page shows to an error, and makes it fit to be shown. It does so even if ctx has ended.
func (p *Page) Explain(ctx context.Context, e *verdict.Error) *verdict.Failure {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookTimeout)
	defer cancel()
	f := e.Failure
	if tab, err := p.Front(ctx); err == nil {
		f.URL = tab.URL
	}
	switch {
	case f.Hint != "":
	case p.HasDialog():
		f.Hint = "a dialog of the browser's hides the page until a step answers it, as dialog: accept does"
	case e.Diagnose != nil:
		f.Hint = e.Diagnose(ctx)
	}
	if e.Wanted != "" && f.Nearest == "" {
		f.Nearest = p.nearest(ctx, e.Wanted)
	}
	for _, text := range []*string{&f.Message, &f.Expected, &f.Seen, &f.Nearest, &f.URL, &f.Hint} {
		*text = p.Shown(*text)
	}
	f.Candidates = p.lines(f.Candidates)
	f.Clues = p.lines(p.clues(ctx))
	f.Evidence = p.evidence(ctx)
	return &f
}

func (p *Page) lines(texts []string) (lines []string) {
	for _, text := range texts {
		lines = append(lines, progress.Line(p.Redact(text), maxLine))
	}
	return lines
}

func (p *Page) nearest(ctx context.Context, wanted string) string {
	text, _ := p.Text(ctx) // without it there is just nothing to suggest
	lines := strings.Split(text, "\n")
	fields, _ := p.Find(ctx, browser.Query{CSS: "input, textarea, select, button, a[href], [aria-label]"})
	for _, field := range fields {
		lines = append(lines, field.Name)
	}
	if line := words.Nearest(wanted, lines); line != "" {
		return fmt.Sprintf("%q", p.Shown(line))
	}
	return ""
}

// clues lists what went wrong in the page since the last acting step began.
func (p *Page) clues(ctx context.Context) (clues []string) {
	calls, _ := p.Log.Calls(ctx)
	for _, call := range calls {
		if (Asked(call.Request) || call.Type == "Script") && !call.Background && call.Failed() {
			clues = append(clues, call.String())
		}
	}
	for _, message := range ConsoleErrors(p.Log.Recent(ctx).Console) {
		clues = append(clues, "console: "+message.Text)
	}
	clues = slices.Compact(clues)
	return clues[max(0, len(clues)-maxClues):]
}

// Snapshot takes a picture for the report, even if ctx has ended.
func (p *Page) Snapshot(ctx context.Context, label string) (picture verdict.Picture, ok bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookTimeout)
	defer cancel()
	outcome, err := p.Look(ctx)
	return p.Picture(label, outcome.Image), err == nil
}
