package loop_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/actions"
	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
)

func TestResumeAfterAKill(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.scripted(t, fm.Turns(fm.Think("Pay.").And(fm.Call("seed", "{}"), click(1), click(2), click(3), fm.Call("mail", "{}"))))
		var killed []byte
		w.onAction = func(action actions.Action) error {
			if action.At.X == 2 {
				killed = w.checkpoint
				return errBroken
			}
			return nil
		}
		w.run(loop.Errored)
		if bytes.Contains(killed, []byte("iVBOR")) {
			t.Error("the checkpoint holds a screenshot")
		}

		w.events = nil
		same(t, "turns", w.resume(killed, loop.Completed).Turns, 2)
		w.wantDid("seed{}", "click (1, 10)", "click (2, 10)", "mail{}")
		w.wantStatuses(loop.CallUnknown, loop.CallSkipped, loop.CallOK)
		contains(t, w.request(2).Told(), "seed is done", "outcome is unknown", "was interrupted and has now been resumed", "http://app.test/")
		same(t, "the screenshot", w.request(2).Screen.PNG, w.screen().PNG)

		same(t, "the result of a finished run", w.resume(w.checkpoint, loop.Completed).Text, "Done.")
		same(t, "requests", len(w.server.Requests()), 2)
	})
}

func TestExpiredResponseFallsBackToHistory(t *testing.T) {
	w := chained.world(t, fm.Think("First.").And(click(1)), fm.Call("expire", "{}"), click(2))
	w.add("expire", func(context.Context) (loop.Output, error) { w.server.Expire(); return loop.Output{}, nil })
	w.run(loop.Completed)
	var chain []bool
	for _, request := range w.server.Requests() {
		chain = append(chain, request.Body.Get("previous_response_id").Exists())
	}
	same(t, "which requests were chained", chain, []bool{false, true, false, true})
	contains(t, w.request(3).Body.Raw, "Buy a mug", "First.", "computer_call_output")
}

func TestStoredCheckpoints(t *testing.T) {
	sample := must(os.ReadFile("testdata/checkpoint-v1.json"))
	w := service{model: "gpt-5.4"}.world(t)
	same(t, "turns", w.resume(sample, loop.Completed).Turns, 2)
	contains(t, w.request(1).Told(), "seed is done", "outcome is unknown")

	for want, data := range map[string][]byte{
		"version 2":         bytes.Replace(sample, []byte(`"version": 1`), []byte(`"version": 2`), 1),
		"damaged":           sample[:100],
		"not one of":        []byte(`{"version":1,"sent":3}`),
		"held with gpt-5.5": bytes.Replace(sample, []byte("gpt-5.4"), []byte("gpt-5.5"), 1),
	} {
		_, err := loop.Restore(w.agent, w.env, data)
		contains(t, fmt.Sprint(err), want)
	}
}

func TestLongRunKeepsToTheProtocol(t *testing.T) {
	const turns = 24
	for _, s := range []service{{stateless: true}, {vendor: claudeAPI, model: "claude-sonnet-5"}, google, local} {
		t.Run(s.vendor, func(t *testing.T) {
			t.Parallel()
			w := s.scripted(t, func(r *fm.Request) fm.Reply {
				reply := fm.Think("Hm.").And(fm.Comment(fmt.Sprint("Turn ", r.Turn)), click(r.Turn))
				if r.Turn > turns-10 {
					reply = reply.And(fm.Call("dump", "{}"))
				}
				return reply
			})
			w.add("dump", func(context.Context) (loop.Output, error) { return loop.TextOutput(strings.Repeat("x", 1<<16)), nil })
			w.agent.Limits.Turns = turns
			w.run(loop.MaxTurns)
			last := w.request(-1).Body.Raw
			contains(t, last, "Buy a mug", "Earlier turns were removed", fmt.Sprint("Turn ", turns-1))
			same(t, "whether the first turn is still sent", strings.Contains(last, `"Turn 1"`), false)
		})
	}
}

func TestOverflowShrinksTheHistory(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		tooLong := fm.Fail(400, "context_length_exceeded", "prompt is too long: 300000 tokens")
		first := fm.Think("First of all.").And(click(1))
		w := s.world(t, first, click(2), click(3), click(4), tooLong)
		w.run(loop.Completed)
		last := w.request(-1)
		contains(t, last.Body.Raw, "Buy a mug", "Earlier turns were removed")
		same(t, "the first turn, and the last screenshot", []any{strings.Contains(last.Body.Raw, "First of all."), last.Screen.PNG}, []any{false, w.screen().PNG})

		w = s.scripted(t, func(*fm.Request) fm.Reply { return tooLong })
		contains(t, w.run(loop.Errored).Text, "too long")
	})
}

func weigh(history []loop.Item) (size, pictures int) {
	for _, item := range history {
		size += len(item.Raw)
		if item.Result != nil {
			pictures += len(item.Result.Media())
		}
	}
	return size, pictures
}

func TestHistoryStaysFlatOverAThousandTurns(t *testing.T) {
	t.Parallel()
	reasoning := json.RawMessage(`"` + strings.Repeat("r", 2000) + `"`)
	turn := 0
	w := newWorld(t, stub{respond: func(_ context.Context, r loop.Request) (loop.Reply, error) {
		if size, pictures := weigh(r.History); size > 400<<10 || pictures > 20 || len(r.History) > 600 {
			t.Fatalf("turn %d holds %d items, %d bytes and %d pictures", turn, len(r.History), size, pictures)
		}
		turn++
		reply := calling(loop.Call{ID: fmt.Sprint(turn), Kind: loop.Screen, Tool: loop.ComputerTool, Wants: loop.WantScreen, Actions: []actions.Action{fm.Click(1, 1)}})
		reply.Items = append([]loop.Item{{Raw: reasoning}}, reply.Items...)
		return reply, nil
	}})
	w.agent.Limits.Turns, w.env.Store = 1000, nil
	w.mail = func() loop.Mail {
		if w.replied() > 0 {
			return loop.Mail{Messages: []string{"Keep going."}}
		}
		return loop.Mail{}
	}
	same(t, "turns", w.run(loop.MaxTurns).Turns, 1000)
}

// Reasoning may come a turn before its call, and an item that belongs to a call some turns after it.
func TestCompactionKeepsCallsWhole(t *testing.T) {
	t.Parallel()
	bulk := json.RawMessage(`"` + strings.Repeat("r", 60<<10) + `"`)
	rapid.Check(t, func(t *rapid.T) {
		const turns = 20
		groups := map[string][]string{} // by call ID, the names of the items that have been in the history
		turn, thought := 0, ""
		w := newWorld(t, stub{respond: func(_ context.Context, r loop.Request) (reply loop.Reply, _ error) {
			present := namesOf(r.History)
			for id, members := range groups {
				if kept := slices.DeleteFunc(slices.Clone(members), func(name string) bool { return !present[name] }); len(kept) > 0 {
					same(t, "the items of call "+id, kept, members)
				}
			}
			turn++
			id := fmt.Sprint(turn)
			if earlier := fmt.Sprint(turn - rapid.IntRange(1, 4).Draw(t, "back")); present["call "+earlier] && rapid.Bool().Draw(t, "linked") {
				reply.Items = append(reply.Items, loop.Item{Raw: json.RawMessage(`"late ` + id + `"`), Link: earlier})
				groups[earlier] = append(groups[earlier], "late "+id)
			}
			if thought == "" {
				thought = "reasoning " + id
				reply.Items = append(reply.Items, loop.Item{Raw: json.RawMessage(`"` + thought + `"`)}, loop.Item{Raw: bulk})
				if reply.Unfinished = rapid.Bool().Draw(t, "pause"); reply.Unfinished {
					return reply, nil
				}
			}
			reply.Items = append(reply.Items, calling(loop.Call{ID: id, Tool: "seed", Input: "{}"}).Items...)
			groups[id], thought = []string{thought, "call " + id, "result " + id}, ""
			return reply, nil
		}})
		w.agent.Limits, w.env.Store = loop.Limits{Turns: turns, Repeats: -1}, nil
		w.run(loop.MaxTurns)
	})
}

func namesOf(history []loop.Item) map[string]bool {
	names := map[string]bool{}
	for _, item := range history {
		switch {
		case item.Result != nil:
			names["result "+item.Call.ID] = true
		case item.Call != nil:
			names["call "+item.Call.ID] = true
		case len(item.Raw) < 100:
			names[strings.Trim(string(item.Raw), `"`)] = true
		}
	}
	return names
}
