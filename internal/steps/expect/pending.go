package expect

import (
	"context"
	"fmt"
	"strings"

	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/steps/page"
	"github.com/pillion-dev/pillion/internal/steps/verdict"
	"github.com/pillion-dev/pillion/internal/traffic"
)

// awaited returns the requests since the last acting step began whose answers may yet change the page.
func (c Checker) awaited(ctx context.Context) []traffic.Call {
	calls, _ := c.Page.Log.Calls(ctx)
	return keep(calls, func(call traffic.Call) bool {
		longPoll := call.Idle || strings.Contains(call.URL, "transport=polling")
		return call.Pending() && page.Asked(call.Request) && !longPoll && call.AnsweredBy != browser.ByMock && !c.Ignores(call)
	})
}

func unanswered(call traffic.Call) error {
	return verdict.Errorf("the page is still waiting for %s, whose answer may change it", call.Route()).
		WithHint(fmt.Sprintf("if that is never answered, as with a long poll, add writes: {ignore: [%s %s]} to the test", call.Method, call.Path))
}

// AwaitAnswers waits until the page has the answers to what it has asked since the last acting step began, and has drawn them.
func (c Checker) AwaitAnswers(ctx context.Context) error {
	return c.Driver.Retry(ctx, c.answered(ctx))
}

// answered returns a check that fails while the page waits for an answer. Once the last has come, it lets the page settle.
func (c Checker) answered(ctx context.Context) func() error {
	waited := false
	return func() error {
		open := c.awaited(ctx)
		if len(open) == 0 && waited {
			waited = false
			if err := c.Page.Settle(ctx); err != nil {
				return err
			}
			open = c.awaited(ctx)
		}
		if len(open) > 0 {
			waited = true
			return unanswered(open[0])
		}
		return nil
	}
}

// AwaitWrites gives the app the step's time to answer the writes that are still under way, and fails if it does not.
func (c Checker) AwaitWrites(ctx context.Context) error {
	return c.Driver.Retry(ctx, func() error {
		if open := keep(c.awaited(ctx), func(call traffic.Call) bool { return call.Ours && call.Kind == traffic.Write }); len(open) > 0 {
			return unanswered(open[0])
		}
		return nil
	})
}
