package loop

import (
	"context"
	"errors"
)

// A stop ends a run for a reason other than a fault. It travels as an error.
type stop struct {
	reason StopReason
	text   string
}

func (s *stop) Error() string { return s.text }

// stopFor says why a run has ended with an error.
func stopFor(ctx context.Context, err error) *stop {
	var why *stop
	switch {
	case errors.As(err, &why), errors.As(context.Cause(ctx), &why):
		return why
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &stop{TimedOut, "The time limit ran out."}
	case ctx.Err() != nil:
		return &stop{Cancelled, "The run was cancelled."}
	}
	return &stop{Errored, err.Error()}
}

// NotStarted is what [Conversation.Run] would return for a task that an error kept from reaching the model.
func NotStarted(ctx context.Context, simulate bool, err error) (Result, error) {
	why := stopFor(ctx, err)
	if why.reason != Errored {
		err = nil
	}
	return Result{StopReason: why.reason, Text: why.text, Mode: modeOf(simulate)}, err
}

func modeOf(simulate bool) Mode {
	if simulate {
		return Simulator
	}
	return Real
}
