package loop_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/loop"
)

// A wish is one call of a random turn, numbered so that its running can be seen.
type wish struct {
	tool    string
	n       int
	consent bool
}

func (c wish) id() string { return fmt.Sprint("c", c.n) }

func (c wish) reply() fm.Reply {
	if c.tool == loop.ComputerTool {
		return click(c.n).WithID(c.id())
	}
	return fm.Call(c.tool, fmt.Sprintf(`{"n":%d}`, c.n)).WithID(c.id())
}

func (c wish) effect() string {
	if c.tool == loop.ComputerTool {
		return fmt.Sprintf("click (%d, 10)", c.n)
	}
	return fmt.Sprintf(`%s{"n":%d}`, c.tool, c.n)
}

var realTools = []string{loop.ComputerTool, "seed", "mail", "wipe"}

func drawPolicy(t *rapid.T) loop.Policy {
	p := loop.Policy{Choice: rapid.SampledFrom([]loop.Choice{"", loop.ChoiceAuto, loop.ChoiceRequired, loop.ChoiceRequired, loop.ChoiceNone}).Draw(t, "choice")}
	if p.Choice != loop.ChoiceNone {
		p.Allow = rapid.SliceOfDistinct(rapid.SampledFrom(realTools), rapid.ID).Draw(t, "allow")
		p.Tool = rapid.SampledFrom(append([]string{"", "", ""}, p.Allow...)).Draw(t, "tool")
	}
	return p
}

// drawTurns returns turns of calls. An empty one is a final message.
func drawTurns(t *rapid.T) (turns [][]wish, replies []fm.Reply, consent map[string]bool) {
	consent = map[string]bool{}
	tool := rapid.SampledFrom(append([]string{"unheard_of"}, realTools...))
	for _, tools := range rapid.SliceOfN(rapid.SliceOfN(tool, 0, 4), 1, 4).Draw(t, "turns") {
		var turn []wish
		reply := fm.Think(fmt.Sprint("Turn ", len(turns)))
		for _, name := range tools {
			c := wish{tool: name, n: len(consent), consent: name != "wipe" || rapid.Bool().Draw(t, "consent")}
			turn, reply, consent[c.id()] = append(turn, c), reply.And(c.reply()), c.consent
		}
		if len(turn) == 0 {
			reply = reply.And(fm.Say("Finished."))
		}
		turns, replies = append(turns, turn), append(replies, reply)
	}
	return turns, replies, consent
}

// expect works out what must come of some turns, without the loop's code.
func expect(p loop.Policy, turns [][]wish, budget int) (did []string, blocked map[string]bool, reason loop.StopReason, played int) {
	blocked = map[string]bool{}
	for i, turn := range turns {
		obliged := len(did) == 0 && (p.Choice == loop.ChoiceRequired || p.Tool != "")
		if len(turn) == 0 && !obliged {
			return did, blocked, loop.Completed, i + 1
		}
		for _, c := range turn {
			blocked[c.id()] = p.Choice == loop.ChoiceNone || len(p.Allow) > 0 && !slices.Contains(p.Allow, c.tool) ||
				obliged && p.Tool != "" && c.tool != p.Tool
		}
		for _, c := range turn {
			switch {
			case blocked[c.id()] || c.tool == "unheard_of":
			case len(did) == budget:
				return did, blocked, loop.OverBudget, i + 1
			case c.consent:
				did = append(did, c.effect())
			}
		}
	}
	return did, blocked, loop.MaxTurns, len(turns)
}

func TestPolicyHoldsOverRandomTurns(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s, policy, budget := rapid.SampledFrom(services).Draw(t, "service"), drawPolicy(t), rapid.IntRange(1, 8).Draw(t, "budget")
		turns, replies, consent := drawTurns(t)
		did, blocked, reason, played := expect(policy, turns, budget)

		w := s.world(t, replies[:played]...)
		w.agent.Policy, w.agent.Limits = policy, loop.Limits{Turns: len(turns), ToolCalls: budget}
		w.approve(func(request loop.Approval) bool {
			if blocked[request.CallID] {
				t.Errorf("approval was asked for the excluded call %s", request.CallID)
			}
			return consent[request.CallID]
		})
		same(t, "calls counted", w.run(reason).ToolCalls, len(did))
		w.wantDid(did...)

		// One more request shows the last turn's answers.
		w.agent.Limits.Turns, w.agent.Policy = 1, loop.Policy{}
		w.talk = must(loop.Restore(w.agent, w.env, w.checkpoint))
		w.run(loop.Completed)
		for i, turn := range turns[:played] {
			next := w.request(i + 2)
			same(t, "results", len(next.Results), len(turn))
			for j, c := range turn {
				text := next.Results[j].Text
				if note := slices.IndexFunc(next.Messages, func(m string) bool { return strings.Contains(m, " "+c.id()+":") }); note >= 0 {
					text = next.Messages[note]
				}
				same(t, "id, and whether it was blocked", []any{next.Results[j].CallID, strings.Contains(text, "the policy does not permit")}, []any{c.id(), blocked[c.id()]})
			}
		}
	})
}

// A kill can come after any checkpoint. Whichever it is, no call runs twice and each is answered.
func TestResumeFromAnyCheckpoint(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(services).Draw(t, "service")
		_, replies, consent := drawTurns(t)
		w := s.scripted(t, fm.Turns(replies...))
		w.agent.Policy.Allow = drawPolicy(t).Allow
		w.approve(func(request loop.Approval) bool { return consent[request.CallID] })
		var checkpoints [][]byte
		var done []int
		w.onSave = func() { checkpoints, done = append(checkpoints, w.checkpoint), append(done, len(w.did)) }
		w.run(loop.Completed)

		// The kill comes just before the next checkpoint, when the most has run unrecorded.
		at := rapid.IntRange(0, len(checkpoints)-1).Draw(t, "checkpoint")
		w.did = w.did[:done[min(at+1, len(done)-1)]]
		if rapid.Bool().Draw(t, "expired") {
			w.server.Expire()
		}
		w.resume(checkpoints[at], loop.Completed)
		if sorted := slices.Sorted(slices.Values(w.did)); len(slices.Compact(sorted)) != len(w.did) {
			t.Fatalf("a call ran twice: %q", w.did)
		}
	})
}

func TestSlotsSurviveAKillDuringApproval(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, fm.Call("wipe", "{}").WithID("guarded").And(fm.Call("seed", "{}").WithID("deferred"), fm.Call("mail", "{}").WithID("blocked")))
		w.agent.Policy.Allow = []string{"wipe", "seed"}
		ctx, kill := context.WithCancel(t.Context())
		var waiting []byte
		w.approve(func(loop.Approval) bool { waiting = w.checkpoint; kill(); return false })
		w.runWith(ctx, loop.Cancelled, loop.Text("Go"))
		w.wantDid()

		w.approve(func(loop.Approval) bool { return true })
		w.resume(waiting, loop.Completed)
		w.wantDid("wipe{}", "seed{}")
		results := w.request(2).Results
		same(t, "results", []any{results[0].CallID, results[1].CallID, results[2].CallID, results[2].Failed}, []any{"guarded", "deferred", "blocked", true})
	})
}

func TestApprovedCallIsNotFilteredOnResume(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, fm.Call("wipe", "{}").And(fm.Call("seed", "{}")))
		w.approve(func(loop.Approval) bool { return true })
		ctx, kill := context.WithCancel(t.Context())
		var approved []byte
		w.mail = func() loop.Mail {
			if w.replied() > 0 {
				approved = w.checkpoint
				kill()
			}
			return loop.Mail{}
		}
		w.runWith(ctx, loop.Cancelled, loop.Text("Go"))

		w.mail, w.env.Approver, w.agent.Policy.Allow = nil, nil, []string{"mail"}
		w.resume(approved, loop.Completed)
		w.wantDid("wipe{}")
	})
}

func TestRequiredOutlastsCallsThatDidNothing(t *testing.T) {
	w := chained.world(t, click(9000), fm.Call("picky", "{}"), fm.Call("seed", "["), fm.Say("No need."), fm.Call("seed", "{}"))
	w.add("picky", func(context.Context) (loop.Output, error) { return loop.Output{}, loop.ErrBadArguments })
	w.agent.Policy.Choice = loop.ChoiceRequired
	same(t, "turns", w.run(loop.Completed).Turns, 6)
	w.wantDid("seed{}")
}

func TestAgentIsChecked(t *testing.T) {
	for want, change := range map[string]func(*loop.Agent){
		"no model":                func(a *loop.Agent) { a.Model = nil },
		`"sede", which is not`:    func(a *loop.Agent) { a.Policy.Allow = []string{"sede"} },
		"auto, none or required":  func(a *loop.Agent) { a.Policy.Choice = "any" },
		"does not allow it":       func(a *loop.Agent) { a.Policy = loop.Policy{Tool: "seed", Allow: []string{"mail"}} },
		"choice is none":          func(a *loop.Agent) { a.Policy = loop.Policy{Choice: loop.ChoiceNone, Tool: "seed"} },
		"the name is taken":       func(a *loop.Agent) { a.Tools[0].Name = "computer" },
		"1 to 64 letters":         func(a *loop.Agent) { a.Tools[0].Name = "seed data" },
		"no Run":                  func(a *loop.Agent) { a.Tools[0].Run = nil },
		"both of kind shell":      func(a *loop.Agent) { a.Tools[0].Kind, a.Tools[1].Kind = loop.Shell, loop.Shell },
		"cannot be negative":      func(a *loop.Agent) { a.Limits.Turns = -1 },
		"both input and output":   func(a *loop.Agent) { a.Prices = map[string]loop.Price{"stub": {Input: 1}} },
		"needs the price of stub": func(a *loop.Agent) { a.Limits.Cost = 1 },
	} {
		w := newWorld(t, stub{})
		change(&w.agent)
		_, err := loop.New(w.agent, w.env)
		contains(t, fmt.Sprint(err), want)
	}
}
