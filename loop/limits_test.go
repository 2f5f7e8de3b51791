package loop_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pillion-dev/pillion/actions"
	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
)

// A stub is a model without a network, for tests of time and of very long runs.
type stub struct {
	name    string
	respond func(context.Context, loop.Request) (loop.Reply, error)
}

func (s stub) Name() string                           { return cmp.Or(s.name, "stub") }
func (stub) Screen(display actions.Size) actions.Size { return display }

func (s stub) Respond(ctx context.Context, request loop.Request, _ func(loop.Delta)) (loop.Reply, error) {
	return s.respond(ctx, request)
}

func calling(call loop.Call) loop.Reply {
	return loop.Reply{Items: []loop.Item{{Raw: json.RawMessage(`{}`), Call: &call}}}
}

// callsOnce calls a tool in its first turn, and then finishes.
func callsOnce(tool string) stub {
	return stub{respond: func(_ context.Context, r loop.Request) (loop.Reply, error) {
		if r.Sent > 0 {
			return loop.Reply{}, nil
		}
		return calling(loop.Call{ID: "1", Tool: tool, Input: "{}"}), nil
	}}
}

func TestBudgets(t *testing.T) {
	for name, test := range map[string]struct {
		limits       loop.Limits
		reason       loop.StopReason
		turns, calls int
	}{
		"turns":      {loop.Limits{Turns: 3}, loop.MaxTurns, 3, 3},
		"tool calls": {loop.Limits{ToolCalls: 2}, loop.OverBudget, 3, 2},
		"tokens":     {loop.Limits{Tokens: 2100}, loop.OverBudget, 2, 2},
		"dollars":    {loop.Limits{Cost: 0.018}, loop.OverBudget, 4, 4},
	} {
		t.Run(name, func(t *testing.T) {
			w := chained.scripted(t, func(r *fm.Request) fm.Reply { return click(r.Turn) })
			w.agent.Limits, w.agent.Prices = test.limits, map[string]loop.Price{w.agent.Model.Name(): {Input: 4, Output: 20}}
			result := w.run(test.reason)
			same(t, "turns, requests and calls", []int{result.Turns, len(w.server.Requests()), len(w.did)}, []int{test.turns, test.turns, test.calls})

			w.resume(w.checkpoint, test.reason)
			same(t, "calls after a resume", len(w.did), test.calls)
			w.run(test.reason)
			same(t, "calls after a new task", len(w.did), 2*test.calls)
		})
	}
}

func TestPrices(t *testing.T) {
	usage := loop.Usage{InputTokens: 4e6, CachedTokens: 2e6, CacheWriteTokens: 1e6, OutputTokens: 1e6}
	for name, want := range map[string]*float64{
		"claude-sonnet-4-5-20250929":                  new(3 + 2*0.3 + 3.75 + 15),
		"gpt-5.4-2026-03-05":                          new(2.5 + 2*0.25 + 2.5 + 15),
		"us.anthropic.claude-haiku-4-5-20251001-v1:0": new(1 + 2*0.1 + 1.25 + 5),
		"anthropic.claude-sonnet-5":                   new(2 + 2*0.2 + 2.5 + 10),
		"claude-haiku-4-5@20251001":                   new(1 + 2*0.1 + 1.25 + 5),
		"gpt-6-sol":                                   new(2*(2+2*0.2+2.5) + 1.5*10), // the prompt is a long one
		"gpt-5.4-turbo":                               nil,
		"free":                                        new(0.0),
	} {
		w := newWorld(t, stub{name, func(context.Context, loop.Request) (loop.Reply, error) { return loop.Reply{Usage: usage}, nil }})
		w.agent.Prices = map[string]loop.Price{"free": {}}
		same(t, "the cost of "+name, w.run(loop.Completed).Cost, want)
	}
}

func TestLongPromptsAreChargedByTheRequest(t *testing.T) {
	prompts := []int{90_000, 90_000, 110_000}
	w := newWorld(t, stub{"claude-haiku-5-5", func(context.Context, loop.Request) (loop.Reply, error) {
		reply := loop.Reply{Usage: loop.Usage{InputTokens: prompts[0]}, Unfinished: len(prompts) > 1}
		prompts = prompts[1:]
		return reply, nil
	}})
	same(t, "the cost", *w.run(loop.Completed).Cost, 2*0.009+5*0.011)
}

func TestAnnouncedPriceTakesOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cost := func() float64 {
			return *newWorld(t, stub{"gemini-3.8-flash", func(context.Context, loop.Request) (loop.Reply, error) {
				return loop.Reply{Usage: loop.Usage{InputTokens: 1e6}}, nil
			}}).run(loop.Completed).Cost
		}
		before := cost()
		time.Sleep(time.Until(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)))
		same(t, "the costs", []float64{before, cost()}, []float64{0.75, 1.5})
	})
}

func TestStuck(t *testing.T) {
	for name, test := range map[string]struct {
		script fm.Script
		frozen bool
		reason loop.StopReason
		turns  int
	}{
		"the same click":     {func(*fm.Request) fm.Reply { return click(1) }, true, loop.Stuck, 6},
		"two clicks in turn": {func(r *fm.Request) fm.Reply { return click(r.Turn % 2) }, true, loop.Stuck, 11},
		"only commentary":    {func(*fm.Request) fm.Reply { return fm.Comment("Soon.") }, true, loop.Stuck, 6},
		"comments between steps": {func(r *fm.Request) fm.Reply {
			return []fm.Reply{fm.Comment("Next."), click(r.Turn)}[r.Turn%2]
		}, true, loop.MaxTurns, 32},
		"waiting gets longer":       {func(*fm.Request) fm.Reply { return fm.Look() }, true, loop.Stuck, 30},
		"the screen keeps changing": {func(*fm.Request) fm.Reply { return click(1) }, false, loop.MaxTurns, 32},
	} {
		t.Run(name, func(t *testing.T) {
			w := chained.scripted(t, test.script)
			w.frozen, w.agent.Limits.Turns = test.frozen, 32
			same(t, "turns", w.run(test.reason).Turns, test.turns)
			if test.reason == loop.Stuck {
				contains(t, fmt.Sprint(eventsOf[loop.Told](w)), "Try another way")
			}
		})
	}
}

func TestRetryWaits(t *testing.T) {
	for name, test := range map[string]struct {
		after        time.Duration
		requests     int
		least, most  time.Duration
		wantInReason string
	}{
		"an outage":     {0, 8, 19 * time.Second, 26 * time.Second, "tried 8 times"},
		"a rate limit":  {0, 8, 61 * time.Second, 92 * time.Second, "tried 8 times"},
		"Retry-After":   {90 * time.Second, 8, 630 * time.Second, 630 * time.Second, "tried 8 times"},
		"a day's delay": {24 * time.Hour, 1, 0, 0, "asks to wait 24h"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				requests, start := 0, time.Now()
				w := newWorld(t, stub{respond: func(context.Context, loop.Request) (loop.Reply, error) {
					requests++
					return loop.Reply{}, &loop.TemporaryError{Err: errBroken, RetryAfter: test.after, RateLimited: name == "a rate limit"}
				}})
				contains(t, w.run(loop.Errored).Text, test.wantInReason)
				if took := time.Since(start); requests != test.requests || took < test.least || took > test.most {
					t.Errorf("%d requests took %v", requests, took)
				}
			})
		})
	}
}

func TestSilentServiceIsAskedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent := true
		w := newWorld(t, stub{respond: func(ctx context.Context, _ loop.Request) (loop.Reply, error) {
			if silent {
				<-ctx.Done()
			}
			silent = false
			return loop.Reply{}, ctx.Err()
		}})
		w.run(loop.Completed)
		contains(t, eventsOf[loop.Retried](w)[0].Reason, "did not answer")
	})
}

func TestToolThatIgnoresItsTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		w := newWorld(t, callsOnce("hang"))
		w.add("hang", func(context.Context) (loop.Output, error) { <-release; return loop.Output{}, nil }).Timeout = time.Minute
		w.run(loop.Completed)
		contains(t, eventsOf[loop.CallEnded](w)[0].Output, "did not finish within 1m0s")
	})
}

func TestApprovalDeniesByDefault(t *testing.T) {
	for want, approver := range map[string]loop.Approver{
		"Nobody is there": nil,
		"Nobody answered within 5m0s": loop.ApproverFunc(func(ctx context.Context, _ loop.Approval) (loop.Decision, error) {
			<-ctx.Done()
			return loop.Decision{Approved: true}, nil
		}),
		"the disk is full": loop.ApproverFunc(func(context.Context, loop.Approval) (loop.Decision, error) {
			return loop.Decision{Approved: true}, errBroken
		}),
	} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, callsOnce("wipe"))
			w.env.Approver = approver
			w.run(loop.Completed)
			w.wantDid()
			w.wantStatuses(loop.CallDenied)
			contains(t, eventsOf[loop.CallEnded](w)[0].Output, want)
		})
	}
}

// A fullDisk takes everything up to the start of the first call.
type fullDisk struct{}

func (fullDisk) Record(event loop.Event) error {
	if _, full := event.(loop.CallStarted); full {
		return errBroken
	}
	return nil
}

func TestNoCallRunsUnrecorded(t *testing.T) {
	w := newWorld(t, callsOnce("seed"))
	w.env.Journal = fullDisk{}
	if _, err := must(loop.New(w.agent, w.env)).Run(t.Context(), loop.Text("Go")); !errors.Is(err, errBroken) {
		t.Errorf("the error is %v", err)
	}
	w.wantDid()
}

func TestLostComputerEndsTheRun(t *testing.T) {
	w := chained.world(t, click(1).And(click(2)))
	w.onAction = func(actions.Action) error { return errBroken }
	w.run(loop.Errored)
	w.wantStatuses(loop.CallUnknown, loop.CallSkipped)
}
