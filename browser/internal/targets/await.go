package targets

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pillion-dev/pillion/browser/internal/waiter"
	"github.com/pillion-dev/pillion/browser/internal/wire"
)

// maxStretch is how many times its limit a page may stay silent on a machine that is short of cores.
const maxStretch = 5

var (
	// ErrInterrupted means that a host cannot answer for now, or ever: a dialog is
	// open, or it is navigating, crashed or closed. Settling deals with each.
	ErrInterrupted = errors.New("the page is loading, or held by a dialog")
	// ErrFrozen means that a tab has been given up.
	ErrFrozen = errors.New("the page is frozen, and stopping its scripts did not help")
)

// Await waits for a reply that takes the page's help. If a script keeps the page
// from answering, it is stopped; if that does not help, the tab is given up. A nil reply is no wait.
func (h *Host) Await(ctx context.Context, reply *wire.Reply) error {
	if reply == nil {
		return nil
	}
	for {
		err := h.untilFrozen(ctx, reply)
		switch {
		case errors.Is(err, waiter.ErrLate):
			if err := h.stopScripts(); err != nil {
				return err
			}
		case err != nil:
			return err
		case !reply.Answered():
			return ErrInterrupted
		default:
			err = reply.Wait(ctx)
			if errors.Is(err, wire.ErrDetached) {
				return ErrInterrupted
			}
			return err
		}
	}
}

// untilFrozen waits for a reply, and returns [waiter.ErrLate] once the page counts as frozen.
func (h *Host) untilFrozen(ctx context.Context, reply *wire.Reply) error {
	t := h.tree
	limit, began, starvedBefore := t.FrozenAfter(), time.Now(), t.Starved()
	for left := limit; left > 0; left = timeLeft(limit, time.Since(began), t.Starved()-starvedBefore) {
		if err := t.Waiter.Until(ctx, left, reply.Done(), h.Silent); !errors.Is(err, waiter.ErrLate) {
			return err
		}
	}
	return waiter.ErrLate
}

// timeLeft gives a silent page back the time that it waited for a core: stopping a script that is only slow breaks the app.
func timeLeft(limit, silent, starved time.Duration) time.Duration {
	return min(limit+starved, maxStretch*limit) - silent
}

func (h *Host) stopScripts() (err error) {
	t := h.tree
	t.update(func() {
		h.Tab.freezes++
		if h.Tab.frozen() {
			err = ErrFrozen
			return
		}
		// Input goes through the tab's host, but any of its frames may be the one that is stuck.
		for _, other := range t.hosts {
			if other.Tab == h.Tab && other.Root != nil {
				wire.Send(other.Session, runtime.TerminateExecution, cdp.Empty{})
			}
		}
		t.publish(func(hooks Hooks) {
			if hooks.Frozen != nil {
				hooks.Frozen()
			}
		})
		t.Notes.Add("recovered", "The page was frozen for %v, so its running script was stopped. Reload it if it misbehaves.", t.FrozenAfter())
	})
	return err
}

// Ask sends a command that takes the page's help, and awaits its result.
func Ask[P, R any](ctx context.Context, h *Host, command cdp.Command[P, R], params P) (R, error) {
	pending := wire.Send(h.Session, command, params)
	if err := h.Await(ctx, pending.Reply); err != nil {
		return *new(R), err
	}
	return pending.Result(ctx)
}

// Fatal picks out the errors that are not just a page changing under a command.
func Fatal(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, wire.ErrGone) || errors.Is(err, ErrFrozen) {
		return err
	}
	return nil
}

// FatalOrInterrupted takes a failure that is not fatal for an interruption. Chrome refuses commands once their document has gone.
func FatalOrInterrupted(ctx context.Context, err error) error {
	if err := Fatal(ctx, err); err != nil {
		return err
	}
	return ErrInterrupted
}

// UnlessInterrupted drops ErrInterrupted, after input that has done its job by causing the interruption.
func UnlessInterrupted(err error) error {
	if errors.Is(err, ErrInterrupted) {
		return nil
	}
	return err
}
