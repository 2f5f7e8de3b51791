package e2e

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/progress"
)

const (
	waiting report.Status = "waiting"
	running report.Status = "running"
	// statusWidth keeps the status line from wrapping, which would leave half of it behind.
	statusWidth = 78
	eraseLine   = "\r\x1b[K"
)

// A board shows a suite's progress, in a terminal and to the dashboard. It is safe for concurrent use.
type board struct {
	out  io.Writer
	live bool // the last line is a status that is drawn anew

	mu sync.Mutex
	boardState
	ended int
}

type boardState struct {
	Done  bool       `json:"done"`
	Tests []boardRow `json:"tests"`
}

type boardRow struct {
	Name    string        `json:"name"`
	File    string        `json:"file"`
	Status  report.Status `json:"status"`
	Session string        `json:"session,omitempty"`
}

func newBoard(jobs []*job, out io.Writer) *board {
	b := &board{out: out, live: progress.IsTerminal(out) && os.Getenv("TERM") != "dumb"}
	b.Tests = []boardRow{}
	for _, j := range jobs {
		b.Tests = append(b.Tests, boardRow{Name: j.skipped("").Title(), File: j.test.File, Status: waiting})
	}
	return b
}

func (b *board) state() boardState {
	b.mu.Lock()
	defer b.mu.Unlock()
	return boardState{b.Done, slices.Clone(b.Tests)}
}

// update makes a change, prints any text for good, and draws the status line under it.
func (b *board) update(text string, change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	if b.live {
		text = eraseLine + text + b.status()
	}
	if text != "" {
		fmt.Fprint(b.out, text)
	}
}

func (b *board) status() string {
	var names []string
	for _, row := range b.Tests {
		if row.Status == running {
			names = append(names, row.Name)
		}
	}
	if b.Done || len(names) == 0 {
		return ""
	}
	return progress.StyleOf(b.out).Dim(progress.Line(fmt.Sprintf("[%d/%d] %s", b.ended, len(b.Tests), strings.Join(names, ", ")), statusWidth))
}

func (b *board) say(line string) { b.update(line+"\n", func() {}) }

func (b *board) start(j *job, session string) {
	b.update("", func() { b.Tests[j.index].Status, b.Tests[j.index].Session = running, session })
}

func (b *board) end(j *job) {
	b.update(j.result.Line(progress.StyleOf(b.out))+"\n", func() { b.Tests[j.index].Status, b.ended = j.result.Status, b.ended+1 })
}

// ask tells a person that a test waits for them.
func (b *board) ask(j *job, step report.Step, link, dir string) {
	style, name := progress.StyleOf(b.out), progress.Line(j.test.Name, 120)
	if step.Failure == nil {
		b.say(fmt.Sprintf("%s %s\n  Do it, then press “Step done”: %s", style.Warn("Your turn in "+name+":"), progress.Line(step.Text, 300), link))
		return
	}
	b.say(fmt.Sprintf("%s\n%sIts browser is held until you press “Go on”: %s", style.Bad("✗ "+name), step.Explain(style, dir), link))
}

func (b *board) close() {
	b.update("", func() {
		b.Done = true
		for i, row := range b.Tests {
			if row.Status == waiting {
				b.Tests[i].Status = report.Skipped
			}
		}
	})
}
