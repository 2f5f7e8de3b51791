package e2e

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/pillion-dev/pillion/e2e/internal/report"
	"github.com/pillion-dev/pillion/internal/progress"
	"github.com/pillion-dev/pillion/internal/suite"
)

const (
	// statusWidth keeps the status line from wrapping, which would leave half of it behind.
	statusWidth = 78
	eraseLine   = "\r\x1b[K"
	// A name and a step are cut to about one and three lines of a terminal.
	nameWidth, stepWidth = 120, 300
)

// A board shows a suite's progress, in a terminal and to the dashboard. It is safe for concurrent use.
type board struct {
	out  io.Writer
	live bool // the last line is a status that is drawn anew

	mu   sync.Mutex
	rows []row
	done bool
}

// A row is a job's place on the board, with its latest result.
type row struct {
	suite.Test
	result report.Test
}

func queuedRow(j *job) row {
	return row{Test: suite.Test{Name: j.skipped("").Title(), File: j.test.File, Status: suite.Queued}}
}

func (r row) finished() bool { return r.Status != suite.Queued && r.Status != suite.Running }

func newBoard(jobs []*job, out io.Writer) *board {
	b := &board{out: out, live: progress.IsTerminal(out) && os.Getenv("TERM") != "dumb"}
	for _, j := range jobs {
		b.rows = append(b.rows, queuedRow(j))
	}
	return b
}

func (b *board) progress() suite.Progress {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := suite.Progress{Done: b.done, Tests: []suite.Test{}}
	for _, row := range b.rows {
		p.Tests = append(p.Tests, row.Test)
	}
	return p
}

func (b *board) row(index int) row {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.rows[index]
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
	var finished int
	for _, row := range b.rows {
		if row.finished() {
			finished++
		} else if row.Status == suite.Running && !row.NeedsPerson {
			names = append(names, row.Name)
		}
	}
	if b.done || len(names) == 0 {
		return ""
	}
	line := fmt.Sprintf("[%d/%d] %s", finished, len(b.rows), strings.Join(names, ", "))
	return progress.StyleOf(b.out).Dim(progress.Line(line, statusWidth))
}

func (b *board) say(line string) { b.update(line+"\n", func() {}) }

func (b *board) start(j *job, session string) {
	b.update("", func() { b.rows[j.index].Status, b.rows[j.index].Session = suite.Running, session })
}

// end also points the row at the step that explains its status, whichever user or attempt that was in.
func (b *board) end(j *job) {
	b.update(j.result.Line(progress.StyleOf(b.out))+"\n", func() {
		r := &b.rows[j.index]
		r.result, r.Status, r.Detail, r.Offered = j.result, j.result.Status, j.result.Reason, len(j.result.Offered) > 0
		if notable := j.result.Notable(); len(notable) > 0 && notable[0].Failure != nil {
			step := notable[0]
			r.Session, r.Detail = cmp.Or(step.Trace, r.Session), step.Failure.Message
			r.Line = lineOfFirst(notable[:1], r.File)
		}
	})
}

// requeue makes a finished job's row wait again, and reports whether it had finished.
func (b *board) requeue(j *job) (finished bool) {
	b.update("", func() {
		finished = b.rows[j.index].finished()
		if finished {
			b.rows[j.index] = queuedRow(j)
		}
	})
	return finished
}

func (b *board) accepted(index int) {
	b.update("", func() { b.rows[index].Offered, b.rows[index].Detail = false, "its new recording was accepted" })
}

// ask tells a person that a test waits for them.
func (b *board) ask(j *job, session, kind string, step report.Step, link, dir string) {
	style, name := progress.StyleOf(b.out), progress.Line(j.test.Name, nameWidth)
	var text string
	switch {
	case step.Failure != nil:
		text = fmt.Sprintf("%s\n%sIts browser is held for you: %s", style.Bad("✗ "+name), step.Explain(style, dir), link)
	case kind == "by_hand":
		text = fmt.Sprintf("%s %s\n  Do it, then press “Step done”: %s", style.Warn("Your turn in "+name+":"), progress.Line(step.Text, stepWidth), link)
	case kind == "recording":
		text = fmt.Sprintf("Recording %s. Use the app here: %s", progress.Safe(j.test.File), link)
	default:
		text = fmt.Sprintf("%s is held. Try steps here: %s", name, link)
	}
	b.update(text+"\n", func() { b.rows[j.index].NeedsPerson, b.rows[j.index].Session = true, session })
}

func (b *board) answered(j *job) {
	b.update("", func() { b.rows[j.index].NeedsPerson = false })
}

// close marks the jobs that the run never came to.
func (b *board) close(jobs []*job) {
	b.update("", func() {
		b.done = true
		for _, j := range jobs {
			if j.result.Status == "" {
				b.rows[j.index].Status = report.Skipped
			}
		}
	})
}
