package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/loop"
)

// A terminalApprover asks a person, one question at a time.
type terminalApprover struct {
	in  io.Reader
	out io.Writer
	// turn is held while a question is open.
	turn chan struct{}
	// listening begins with the first question. A read cannot be called off,
	// so it lasts as long as the input does.
	listening sync.Once
	ended     chan struct{}
	answer    atomic.Pointer[chan string]
}

func newTerminalApprover(in io.Reader, out io.Writer) loop.Approver {
	return &terminalApprover{in: in, out: out, turn: make(chan struct{}, 1), ended: make(chan struct{})}
}

// listen drops what is typed between questions, so that a late yes never approves the next call.
func (t *terminalApprover) listen() {
	defer close(t.ended)
	for scanner := bufio.NewScanner(t.in); scanner.Scan(); {
		if answer := t.answer.Swap(nil); answer != nil {
			*answer <- scanner.Text()
		} else {
			fmt.Fprintln(t.out, "No question is open.")
		}
	}
}

func (t *terminalApprover) Approve(ctx context.Context, request loop.Approval) (loop.Decision, error) {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return loop.Decision{}, ctx.Err()
	}
	answer := make(chan string, 1)
	t.answer.Store(&answer)
	defer t.answer.Store(nil)
	t.listening.Do(func() { go t.listen() })
	fmt.Fprint(t.out, question(request, progress.StyleOf(t.out)))
	select {
	case line := <-answer:
		if line = strings.ToLower(strings.TrimSpace(line)); line == "y" || line == "yes" {
			return loop.Decision{Approved: true}, nil
		}
		return loop.Decision{Reason: "The user said no."}, nil
	case <-t.ended:
		return loop.Decision{Reason: "The terminal was closed."}, nil
	case <-ctx.Done():
		fmt.Fprintln(t.out)
		return loop.Decision{}, ctx.Err()
	}
}

func question(request loop.Approval, style progress.Style) string {
	text := fmt.Sprintf("\nThe model wants to use %s:\n    %s\n", style.Bold(visible(request.Tool)), visible(request.Input))
	if request.Reason != "" {
		text += style.Warn("Warning: "+visible(request.Reason)) + "\n"
	}
	return text + style.Bold("Allow it?") + " [y/N] "
}

// visible spells out what a terminal would hide or obey, and cuts nothing: a person must see all that they approve.
func visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
