package play

import (
	"errors"
	"fmt"

	"github.com/pillion-dev/pillion/e2e/internal/report"
)

// A miss is a way in which the app is not as a step wants it. Unless it is final, the step tries again.
type miss struct {
	report.Failure
	final bool
	// lost means that there was no single usable target, so nothing was pressed.
	lost bool
	// there means that the target is on the page all the same, and doubtful that something with more words is.
	there, doubtful bool
	// wanted are the words to which the nearest on the page should be shown.
	wanted string
}

func (m *miss) Error() string { return m.Message }

func missf(format string, args ...any) *miss {
	return &miss{Failure: report.Failure{Message: fmt.Sprintf(format, args...)}}
}

func (m *miss) versus(expected, seen string) *miss {
	m.Expected, m.Seen = expected, seen
	return m
}

func (m *miss) hint(text string) *miss {
	m.Hint = text
	return m
}

func (m *miss) near(wanted string) *miss {
	m.wanted = wanted
	return m
}

func (m *miss) forGood() *miss {
	m.final = true
	return m
}

func (m *miss) present() *miss {
	m.there = true
	return m
}

func isAbsent(err error) bool {
	m, ok := errors.AsType[*miss](err)
	return ok && m.lost && !m.there
}

func isLost(err error) bool {
	m, ok := errors.AsType[*miss](err)
	return ok && m.lost
}

func lostf(format string, args ...any) *miss {
	m := missf(format, args...)
	m.lost = true
	return m
}
