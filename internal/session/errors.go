package session

import (
	"errors"
	"fmt"
)

// The kinds of refusal that front ends tell apart. Match them with [errors.Is].
var (
	ErrInvalid  = errors.New("invalid request")
	ErrNotFound = errors.New("not found")
	ErrConflict = errors.New("the session is busy with something else")
	ErrFull     = errors.New("no room for another session")
	ErrNoModel  = errors.New("no model is available")
	ErrNoChrome = errors.New("no browser is available")
	ErrNoApp    = errors.New("the start URL could not be opened")
	ErrEnded    = fmt.Errorf("the session has ended%.0w", ErrConflict)
)

// ErrStopped is the cause with which steps are cancelled by [Session.Stop].
var ErrStopped = errors.New("a person stopped it")

// Mark makes err match kind, without changing its message.
func Mark(kind, err error) error { return fmt.Errorf("%w%.0w", err, kind) }

func refuse(kind error, format string, args ...any) error {
	return Mark(kind, fmt.Errorf(format, args...))
}
