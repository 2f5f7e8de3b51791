package verdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/progress"
)

// A step looks again soon, since most pages are quick, and then less often, since each look costs CPU.
const firstPoll, slowestPoll = 10 * time.Millisecond, 100 * time.Millisecond

// maxExcerpt is how many characters of a page's text a failure shows.
const maxExcerpt = 240

// An Error is a way in which the app is not as a step wants it. Unless it is final, [Retry] tries again.
type Error struct {
	Failure
	Final bool
	// NoTarget means that there was no single usable target, so nothing was pressed.
	NoTarget bool
	// Present means that the target is on the page all the same, and Similar that something with more words is.
	Present, Similar bool
	// Wanted are the words to which the nearest on the page should be shown.
	Wanted string
	// Diagnose, if set, asks the page for a hint once the step has failed.
	Diagnose func(context.Context) string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an error with a message.
func Errorf(format string, args ...any) *Error {
	return &Error{Failure: Failure{Message: fmt.Sprintf(format, args...)}}
}

// NoTargetf is [Errorf] for a step that found no single usable target.
func NoTargetf(format string, args ...any) *Error {
	e := Errorf(format, args...)
	e.NoTarget = true
	return e
}

// Versus adds what was expected, and what was seen in its place.
func (e *Error) Versus(expected, seen string) *Error {
	e.Expected, e.Seen = expected, seen
	return e
}

// WithHint adds what to do about it.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// Near asks for the page's words that are nearest to these to be shown.
func (e *Error) Near(wanted string) *Error {
	e.Wanted = wanted
	return e
}

// ForGood marks what no waiting can mend.
func (e *Error) ForGood() *Error {
	e.Final = true
	return e
}

// ButPresent marks a target that is on the page, although it cannot be used.
func (e *Error) ButPresent() *Error {
	e.Present = true
	return e
}

// IsNoTarget reports whether a step failed for want of a single usable target.
func IsNoTarget(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.NoTarget
}

// IsAbsent reports whether a step failed because its target is not on the page at all.
func IsAbsent(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.NoTarget && !e.Present
}

// ErrUnavailable marks what is no fault of the app's: there was no model, no browser or no app to test.
var ErrUnavailable = errors.New("unavailable")

// Unavailable makes err match [ErrUnavailable], without changing its message.
func Unavailable(err error) error { return fmt.Errorf("%w%.0w", err, ErrUnavailable) }

// TimeUp is the cause of a context that a test's time limit has ended.
type TimeUp struct{ Limit time.Duration }

func (t TimeUp) Error() string {
	return fmt.Sprintf("the test ran out of its time limit of %v", t.Limit)
}

// Excerpt shortens a redacted text to one line.
func Excerpt(text string) string {
	return cmp.Or(progress.Line(strings.ReplaceAll(text, "\n", " · "), maxExcerpt), "nothing")
}

// Retry calls try until it succeeds, fails for good, or the timeout has passed. It tries once more after that.
func Retry(ctx context.Context, timeout time.Duration, try func() error) error {
	deadline := time.Now().Add(timeout)
	for pause := firstPoll; ; pause = min(2*pause, slowestPoll) {
		late := time.Now().After(deadline)
		err := try()
		if errors.Is(err, browser.ErrStale) {
			err = Errorf("the page was still loading")
		}
		e, ok := errors.AsType[*Error](err)
		if !ok || e.Final {
			return err
		}
		if late {
			e.Message += fmt.Sprintf(" (waited %v)", timeout)
			return e
		}
		select {
		case <-time.After(min(pause, time.Until(deadline))):
		case <-ctx.Done():
			return e
		}
	}
}
