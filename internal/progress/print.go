// Package progress shows a trace in a terminal, a line for each step as it happens.
package progress

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/internal/trace"
)

const (
	stepWidth, asideWidth = 90, 200
	maxFaults             = 3 // of the page, between two steps
)

type printer struct {
	Style
	out    io.Writer
	steps  int
	faults int
	action trace.ActionStarted
	input  string // of the call that is running
	acted  bool   // within that call
	asked  string
	status trace.StatusChanged
}

// Print writes events until they end. A run does not depend on its terminal, so errors end only the printing.
func Print(out io.Writer, events iter.Seq2[trace.Event, error]) {
	p := printer{Style: StyleOf(out), out: out}
	for event, err := range events {
		if err != nil {
			return
		}
		p.work(event.Body)
		p.aside(event.Body)
	}
}

// work prints what the model and the browser do.
func (p *printer) work(body trace.Body) {
	switch e := body.(type) {
	case trace.TaskStarted:
		who := e.Model
		if e.Mode == "simulator" {
			who += ", simulated: no browser, no side effects"
		}
		fmt.Fprintf(p.out, "\n%s %s\n", p.Bold(Line(e.Task, asideWidth)), p.Dim("("+Line(who, stepWidth)+")"))
	case trace.ActionStarted:
		if p.action, p.acted = e, true; e.By == trace.ByPillion {
			fmt.Fprintln(p.out, p.Dim("Opening "+Line(e.Action.URL, asideWidth)))
		}
	case trace.ActionEnded:
		if p.action.By != trace.ByPillion && p.action.By != trace.ByPerson {
			p.step(describe(p.action), e.Duration, e.Error)
		}
	case trace.CallStarted:
		p.input, p.acted = e.Input, false
	case trace.CallEnded:
		p.call(e)
	case trace.ModelText:
		if e.Kind == "reasoning" || e.Kind == "commentary" {
			p.say(p.Dim, strings.ReplaceAll(e.Text, "**", ""))
		}
	}
}

func describe(a trace.ActionStarted) string {
	if a.Target == nil || cmp.Or(a.Target.Name, a.Target.Label) == "" {
		return a.Label
	}
	return fmt.Sprintf("%s on %s “%s”", a.Label, a.Target.Role, Line(cmp.Or(a.Target.Name, a.Target.Label), stepWidth/2))
}

func (p *printer) call(e trace.CallEnded) {
	switch {
	case e.Skipped:
		p.step(e.Tool+" "+e.Input, 0, e.Error)
	case e.Tool != trace.ComputerTool:
		p.step(e.Tool+" "+p.input, e.Duration, e.Error)
	case !p.acted:
		p.step(cmp.Or(p.input, "screenshot"), e.Duration, e.Error)
	}
}

func (p *printer) step(what string, took trace.Millis, failure string) {
	p.steps, p.faults = p.steps+1, 0
	line := p.Dim(fmt.Sprintf("%4d  ", p.steps)) + Line(what, stepWidth)
	if took > 0 {
		line += p.Dim("  " + Duration(time.Duration(took)))
	}
	fmt.Fprintln(p.out, line)
	if failure != "" {
		p.say(p.Bad, "✗ "+failure)
	}
}

func (p *printer) say(paint func(string) string, text string) {
	fmt.Fprintln(p.out, "      "+paint(Line(text, asideWidth)))
}

// aside prints what happens around the steps.
func (p *printer) aside(body trace.Body) {
	switch e := body.(type) {
	case trace.ModelRetry:
		p.say(p.Warn, fmt.Sprintf("Trying again in %s: %s", Duration(time.Duration(e.Wait)), e.Error))
	case trace.Screenshot:
		for _, note := range e.Notes {
			p.say(p.Dim, note.Text)
		}
	case trace.Note:
		if e.Kind != "told" {
			p.say(p.Warn, e.Text)
		}
	case trace.Message:
		p.say(p.Bold, "Message: "+e.Text)
	case trace.Exception:
		if p.faults++; p.faults <= maxFaults {
			p.say(p.Warn, "The page threw: "+e.Text)
		}
	case trace.ApprovalRequested:
		p.asked = e.Summary
	case trace.ApprovalAnswered:
		verdict := map[bool]string{true: "Approved", false: "Denied"}[e.Approved]
		if e.Reason != "" {
			verdict += " (" + e.Reason + ")"
		}
		p.say(p.Warn, verdict+": "+p.asked)
	case trace.StatusChanged:
		p.changed(e)
	}
}

func (p *printer) changed(now trace.StatusChanged) {
	switch before := p.status; {
	case now.TakenOver && !before.TakenOver:
		p.say(p.Warn, "A person has taken over.")
	case now.Status == trace.Paused && !now.TakenOver:
		p.say(p.Warn, "Paused.")
	case now.Status == trace.Running && before.TakenOver:
		p.say(p.Warn, "Handed back.")
	case now.Status == trace.AwaitingApproval && !IsTerminal(p.out): // a terminal is asked itself
		p.say(p.Warn, "Waiting for approval: "+p.asked)
	}
	p.status = now
}
