package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pillion-dev/pillion"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/loop"
)

var endings = map[loop.StopReason]struct{ title, hint string }{
	loop.Completed:  {"Completed", ""},
	loop.GaveUp:     {"The model gave up", ""},
	loop.MaxTurns:   {"Out of turns", "--max-turns raises the limit"},
	loop.OverBudget: {"Over budget", "to go on, raise --max-tool-calls, --max-tokens or --max-cost"},
	loop.Stuck:      {"Stuck", ""},
	loop.TimedOut:   {"Out of time", "--timeout raises the limit"},
	loop.Denied:     {"Not approved", "--approvals decides who is asked"},
	loop.Refused:    {"The model refused", ""},
	loop.Incomplete: {"The reply was cut off", ""},
	loop.Cancelled:  {"Stopped", ""},
	loop.Errored:    {"Could not run", ""},
}

// printResult prints the answer, or the whole result as JSON, on stdout, and the rest on stderr.
func (a *app) printResult(r pillion.Result, took time.Duration) exitCode {
	style, ending := progress.StyleOf(a.stderr), endings[r.StopReason]
	if r.StopReason == loop.Completed {
		fmt.Fprintln(a.stderr, "\n"+style.Good("✓ "+ending.title))
	} else {
		fmt.Fprintln(a.stderr, "\n"+style.Bad("✗ "+ending.title+":"), progress.Safe(r.Text))
	}
	if ending.hint != "" {
		fmt.Fprintln(a.stderr, style.Dim("  "+ending.hint))
	}
	var err error
	if a.json {
		err = json.NewEncoder(a.stdout).Encode(r)
	} else if r.StopReason == loop.Completed {
		_, err = fmt.Fprintln(a.stdout, progress.Safe(r.Text))
	}
	a.printFigures(r, took)
	if err != nil {
		a.complain(fmt.Errorf("print the result: %w", err))
		return exitCouldNotRun
	}
	return exitCodeOf(r.StopReason)
}

func exitCodeOf(reason loop.StopReason) exitCode {
	switch reason {
	case loop.Completed:
		return exitOK
	case loop.Errored:
		return exitCouldNotRun
	case loop.Cancelled:
		return exitInterrupted
	default:
		return exitNotCompleted
	}
}

func (a *app) printFigures(r pillion.Result, took time.Duration) {
	if r.Trace == "" {
		return
	}
	style := progress.StyleOf(a.stderr)
	fmt.Fprintln(a.stderr)
	if r.Turns > 0 {
		figures := []string{progress.Count(r.Turns, "turn"), progress.Count(r.Usage.InputTokens, "input token"), progress.Count(r.Usage.OutputTokens, "output token")}
		if r.Cost != nil {
			figures = append(figures, progress.Dollars(*r.Cost))
		}
		fmt.Fprintln(a.stderr, style.Dim(strings.Join(append(figures, progress.Duration(took)), " · ")))
	}
	fmt.Fprintln(a.stderr, style.Dim("Trace:"), "pillion view", progress.Quote(r.Trace))
	if r.Turns > 0 && !slices.Contains([]loop.StopReason{loop.Completed, loop.GaveUp, loop.Refused, loop.Denied}, r.StopReason) {
		command := "pillion resume " + progress.Quote(r.Trace)
		if r.StopReason == loop.MaxTurns {
			command += fmt.Sprint(" --max-turns ", 2*r.Turns)
		}
		fmt.Fprintln(a.stderr, style.Dim("Go on:"), command)
	}
}
