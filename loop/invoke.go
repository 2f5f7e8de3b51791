package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// abandonAfter is how long a tool may take to notice that its time is up.
const abandonAfter = 3 * time.Second

// run carries out the call of a tool. Only a final tool or the end of ctx stops the conversation.
func (c *Conversation) run(ctx context.Context, s *slot, tool Tool) error {
	limit := cmp.Or(tool.Timeout, DefaultToolTimeout)
	callCtx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output, err := invoke(callCtx, tool, s.Call.Input)
	c.mustCall = c.mustCall && errors.Is(err, ErrBadArguments)
	switch {
	case err == nil:
		c.finish(s, CallOK, output)
	case ctx.Err() != nil:
		return ctx.Err()
	case callCtx.Err() != nil:
		c.finish(s, CallFailed, output.with(fmt.Sprintf("%s did not finish within %v. It may have had an effect.", tool.Name, limit)))
	default:
		c.finish(s, CallFailed, output.with(err.Error()))
	}
	switch {
	case err != nil || !tool.Final:
		return nil
	case tool.Name == GiveUpTool:
		return &stop{GaveUp, output.Text()}
	default:
		return &stop{Completed, output.Text()}
	}
}

// invoke shields the run from a tool that panics or never returns. Go cannot
// stop a goroutine, so one that ignores its context is left behind.
func invoke(ctx context.Context, tool Tool, input string) (Output, error) {
	type outcome struct {
		output Output
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		result := outcome{err: errors.New("the tool ended without a result")}
		defer func() {
			if cause := recover(); cause != nil {
				result.err = fmt.Errorf("the tool panicked: %v", cause)
			}
			done <- result
		}()
		result.output, result.err = tool.Run(ctx, input)
	}()
	select {
	case result := <-done:
		return result.output, result.err
	case <-ctx.Done():
	}
	select {
	case result := <-done:
		return result.output, result.err
	case <-time.After(abandonAfter):
		return Output{}, ctx.Err()
	}
}
