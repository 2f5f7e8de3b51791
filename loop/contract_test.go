package loop_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/actions"
	fm "github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/secret"
	"github.com/pillion-dev/pillion/loop"
)

func click(x int) fm.Reply { return fm.Act(fm.Click(x, 10)) }

func TestTask(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, fm.Look(), fm.Think("The field is at the top.").And(fm.Comment("Typing."), fm.Act(fm.Click(5, 6), fm.Type("mug ☕"))), fm.Say("It costs 12 €."))
		w.agent.Prices = map[string]loop.Price{w.agent.Model.Name(): {Input: 2, Output: 10}}
		result := w.run(loop.Completed)

		w.wantDid("click (5, 6)", `type "mug ☕"`)
		same(t, "result", []any{result.Text, result.Turns, result.Usage, *result.Cost, result.Mode},
			[]any{"It costs 12 €.", 3, loop.Usage{InputTokens: 3000, OutputTokens: 150}, 0.0075, loop.Real})
		same(t, "the last screenshot", w.request(3).Screen.PNG, w.screen().PNG)
		same(t, "what was said", eventsOf[loop.Said](w), []loop.Said{
			{Kind: loop.Reasoning, Text: "The field is at the top."}, {Kind: loop.Commentary, Text: "Typing."}, {Kind: loop.Answer, Text: "It costs 12 €."},
		})
		contains(t, w.request(1).Told(), "Buy a mug", "http://app.test/")
		contains(t, w.request(3).Instructions, "give_up", "never ask for confirmation")

		var live strings.Builder
		for _, delta := range eventsOf[loop.Delta](w) {
			live.WriteString(delta.Text)
		}
		same(t, "whether the reasoning was streamed", strings.Contains(live.String(), "The field is at the top."), !s.entire)
	})
}

func TestCallsAreAnsweredInOrder(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, fm.Call("mail", `{"to":"ada"}`).WithID("a").And(
			click(1).WithID("b"), fm.Call("nothing", "{}").WithID("c"), fm.Call("fails", "{}").WithID("d"),
			fm.Call("panics", "{}").WithID("e"), fm.CallText("sql", "select 1").WithID("f"),
		))
		w.add("fails", func(context.Context) (loop.Output, error) { return loop.TextOutput("half way"), errBroken })
		w.add("panics", func(context.Context) (loop.Output, error) { panic("out of range") })
		sql := w.tool("sql")
		sql.Kind = loop.FreeText
		w.agent.Tools = append(w.agent.Tools, sql)
		w.run(loop.Completed)

		var got []string
		for _, result := range w.request(2).Results {
			got = append(got, fmt.Sprint(result.CallID, " ", result.Failed))
		}
		same(t, "results", got, []string{"a false", "b false", "c true", "d true", "e true", "f false"})
		contains(t, w.request(2).Told(), "mail is done", `no tool named "nothing"`, "the disk is full", "half way", "out of range")
		w.wantDid(`mail{"to":"ada"}`, "click (1, 10)", "sqlselect 1")
	})
}

func TestFailedActionHaltsTheComputerOnly(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, fm.Act(fm.Click(1, 10), fm.Click(4000, 10), fm.Click(2, 10)).And(click(3), fm.Call("seed", "{}")))
		w.run(loop.Completed)
		w.wantDid("click (1, 10)", "seed{}")
		contains(t, w.request(2).Told(), "is outside the", "Not executed: an earlier computer action in this turn failed.")
		for _, result := range w.request(2).Results[:2] {
			if (s.openAI() || s.gemini()) && result.Images[0].Size() != display {
				t.Errorf("call %s was answered without a screenshot", result.CallID)
			}
		}
	})
}

func TestToolOutputIsMadeFit(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, fm.Call("report", "{}").And(fm.Call("silent", "{}")))
		w.add("silent", func(context.Context) (loop.Output, error) { return loop.Output{}, nil })
		w.add("report", func(context.Context) (loop.Output, error) {
			return loop.Output{Parts: []loop.Part{
				loop.Text("start " + strings.Repeat("é", 1<<20)),
				{MediaType: "image/jpeg", Data: frame(display, 1).PNG},
				{MediaType: "application/pdf", Name: "bill.pdf", Data: []byte("%PDF-1.7")},
				{MediaType: "text/csv", Name: "rows.csv", Data: []byte("a,b")},
				{MediaType: "image/png", Name: "torn.png", Data: []byte{0, 1, 2}},
				{MediaType: "image/png", Name: "stub.png", Data: frame(display, 1).PNG[:12]},
				{MediaType: "image/png", Name: "tall.png", Data: frame(actions.Size{Width: 8, Height: 9000}, 1).PNG},
				loop.PNG(append(bytes.Clone(frame(display, 1).PNG), make([]byte, 6<<20)...)),
			}}, nil
		})
		w.run(loop.Completed)
		result, files := w.request(2).Results[0], 1
		if s.chat() { // whose pictures follow the results, and which takes no files
			result.Images, files = w.request(2).Results[1].Images, 0
			contains(t, w.request(2).Told(), "bill.pdf is left out")
		}
		contains(t, result.Text, "start é", "bytes left out", "rows.csv (text/csv):\na,b", "torn.png", "stub.png", "tall.png", "the limit is 8 files of 5 MB")
		same(t, "images, files and size", []any{len(result.Images), result.Files, len(result.Text) < 50_000}, []any{1, files, true})
	})
}

func TestPictureOfAFailedToolIsShown(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, fm.Call("check", "{}").And(fm.Call("seed", "{}")))
		w.add("check", func(context.Context) (loop.Output, error) {
			return loop.Output{Parts: []loop.Part{loop.PNG(frame(display, 7).PNG)}}, errBroken
		})
		w.run(loop.Completed)
		same(t, "the mark and the picture", []any{w.request(2).Results[0].Failed, w.request(2).Screen.PNG}, []any{true, frame(display, 7).PNG})
	})
}

func TestEmptyReplyIsNoAnswer(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, click(1), fm.Reply{}, fm.Think("Hm."), fm.Say("Bought."))
		same(t, "the answer", w.run(loop.Completed).Text, "Bought.")
	})
}

func TestBrokenArguments(t *testing.T) {
	for _, s := range []service{chained, claude, local} {
		w := s.world(t, fm.Call("seed", `{"count":`))
		same(t, "calls counted", w.run(loop.Completed).ToolCalls, 0)
		contains(t, w.request(2).Told(), "not a JSON object")
		w.wantDid()
	}
}

func TestRepeatedCallIDsRunOnce(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		seed := fm.Call("seed", "{}").WithID("twin")
		w := s.world(t, seed.And(seed), fm.Think("Again.").And(seed), click(1))
		w.run(loop.Completed)
		if s.chat() { // whose servers give one ID to calls that differ
			w.wantDid("seed{}", "seed{}", "seed{}", "click (1, 10)")
			return
		}
		w.wantDid("seed{}", "click (1, 10)")
		same(t, "warnings", len(eventsOf[loop.Warning](w)), 2)
		contains(t, w.request(3).Told(), "was used before")
	})
}

func TestUnknownItemIsIgnored(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		item, name := `{"type":"hologram","id":"h1"}`, "hologram"
		if s.gemini() {
			item, name = `{"executableCode":{"code":"print()"}}`, "executableCode"
		}
		w := s.world(t, fm.Raw(item).And(click(1)))
		w.run(loop.Completed)
		w.wantDid("click (1, 10)")
		if !s.chat() { // whose messages have fields, not items
			contains(t, eventsOf[loop.Warning](w)[0].Text, name)
		}
	})
}

func TestEndings(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		pause, refusal := fm.Comment("One moment.").Paused(), "I will not."
		if s.gemini() || s.chat() { // where all text without a call is an answer
			pause = fm.Think("One moment.")
		}
		w := s.world(t, click(1).Incomplete(), fm.Refuse(refusal), fm.GiveUp("Sold out.").And(click(2)), pause, fm.Say("Here."))
		if s.gemini() {
			refusal = "The service refused to go on (SAFETY)."
		}
		contains(t, w.run(loop.Incomplete).Text, "max_")
		same(t, "the refusal", w.run(loop.Refused).Text, refusal)
		same(t, "the reason", w.run(loop.GaveUp).Text, "Sold out.")
		result := w.run(loop.Completed)
		same(t, "the answer and its turns", []any{result.Text, result.Turns}, []any{"Here.", 2})
		w.wantDid()
	})
}

func TestRetriesRepeatNoAction(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		late := map[bool]string{false: "server_error", true: "overloaded_error"}[s.claude()]
		outage := []fm.Reply{
			fm.Fail(500, "server_error", "Oops."), fm.Fail(429, "rate_limit_exceeded", "Slow down."), fm.Fail(529, "overloaded_error", "Busy."),
			fm.Fail(408, "timeout", "Slow."), fm.Fail(503, "server_error", "Down."),
		}
		if s.claude() && s.entire { // only a stream can fail half way there
			outage = outage[:4]
		} else {
			outage[0] = fm.FailLate(late, "Oops.")
		}
		w := s.world(t, append(append([]fm.Reply{click(1)}, outage...), click(2), click(3).Broken(), click(4))...)
		same(t, "turns", w.run(loop.Completed).Turns, 4)
		w.wantDid("click (1, 10)", "click (2, 10)", "click (4, 10)")
		same(t, "retries", len(eventsOf[loop.Retried](w)), len(outage)+1)
	})
}

func TestHopelessErrorsAreNotRetried(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		variable := s.keyVariable()
		w := s.world(t, fm.Fail(http.StatusTooManyRequests, "insufficient_quota", "No quota."), fm.Fail(404, "model_not_found", "No such model."))
		contains(t, w.run(loop.Errored).Text, "No quota.", "add credit", variable)
		contains(t, w.run(loop.Errored).Text, "No such model.", "the model's name")

		secrets := &secret.Set{}
		secrets.Hide("KEY", "sk-wrong-0123456789")
		w.agent.Model, w.env.Redactor = s.connect(w.server, "sk-wrong-0123456789"), secrets.Exact()
		_, err := must(loop.New(w.agent, w.env)).Run(t.Context(), loop.Text("Go"))
		contains(t, err.Error(), "(HTTP 40", "check ", variable)
		same(t, "retries, and whether the key shows", []any{len(eventsOf[loop.Retried](w)), strings.Contains(err.Error(), "sk-wrong")}, []any{0, false})
	})
}

func TestSecretsStayOut(t *testing.T) {
	const password = "tr0ub4dor&3-horse"
	eachService(t, func(t *testing.T, s service) {
		secrets := &secret.Set{}
		same(t, "adding the secret", secrets.Add(secret.Secret{Name: "PASSWORD", Value: password}), nil)
		w := s.world(t, fm.Call("leak", "{}").And(fm.Call("long", "{}"), click(1)), fm.Say("It is "+password+", not tr0"))
		w.env.Redactor, w.env.Secrets, w.url = secrets.Exact(), secrets.Names(), "http://app.test/?p=tr0ub4dor%263-horse"
		w.agent.Instructions = "Never say " + password
		w.add("leak", func(context.Context) (loop.Output, error) {
			file := loop.Part{MediaType: "text/plain", Name: ".env", Data: []byte(password)}
			return loop.Output{Parts: []loop.Part{file}, Commands: []loop.CommandOutput{{Stdout: password}}}, errors.New(password)
		}).Description = "Uses " + password
		w.add("long", func(context.Context) (loop.Output, error) {
			return loop.TextOutput(strings.Repeat(password+" ", 5000)), nil
		})
		result := w.runWith(t.Context(), loop.Completed, loop.Text("Sign in with "+password))

		var live strings.Builder
		for _, delta := range eventsOf[loop.Delta](w) {
			live.WriteString(delta.Text)
		}
		left := fmt.Sprint(w.request(1).Body.Raw, w.request(2).Body.Raw, w.events, live.String(), result)
		if i := strings.Index(left, "tr0ub"); i >= 0 {
			t.Fatalf("the secret leaked: %s", left[max(0, i-100):i+20])
		}
		contains(t, w.request(1).Instructions, "type its placeholder", "${PASSWORD}")
		same(t, "the answer", result.Text, "It is ${PASSWORD}, not tr0")
		if !s.entire {
			same(t, "what was streamed", live.String(), result.Text)
		}
	})
}

func TestSecretThatTheModelRepeatsIsNotKept(t *testing.T) {
	const password = `tr0ub4dor "3`
	eachService(t, func(t *testing.T, s service) {
		secrets := &secret.Set{}
		same(t, "adding the secret", secrets.Add(secret.Secret{Name: "PASSWORD", Value: password}), nil)
		input := fmt.Sprintf(`{"as":%q}`, password)
		w := s.world(t, fm.Comment("It is "+password).And(fm.Act(fm.Type(password)), fm.Call("seed", input)))
		var kept strings.Builder
		w.env.Redactor, w.onSave = secrets.Exact(), func() { kept.Write(w.checkpoint) }
		w.run(loop.Completed)
		same(t, "the call that ran", w.did[1], "seed"+input)
		same(t, "whether the secret was stored or sent back", strings.Contains(kept.String()+w.request(2).Body.Raw, "tr0ub"), false)
	})
}

func TestMail(t *testing.T) {
	for moment, turn := range map[string]int{"before a call": 1, "before the end": 2} {
		t.Run(moment, func(t *testing.T) {
			eachService(t, func(t *testing.T, s service) {
				w := s.world(t, click(1), fm.Say("Blue it is."))
				w.after(turn, loop.Mail{Messages: []string{"Make it red."}})
				w.run(loop.Completed)
				same(t, "the last request's messages", w.request(-1).Messages, []string{"Make it red."})
				w.runWith(t.Context(), loop.Completed, loop.Text("And a plate."))
				same(t, "the message after the end", []any{w.request(-1).Messages, w.request(-1).Task}, []any{[]string{"And a plate."}, "Buy a mug"})
			})
		})
	}
}

func TestTakeOverDropsPlannedActions(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, click(1).And(fm.Call("seed", "{}"), click(2)))
		w.after(1, loop.Mail{ScreenChanged: true})
		w.run(loop.Completed)
		w.wantDid("seed{}")
		contains(t, w.request(2).Told(), "A person took over", "the screen changed")
	})
}

func TestTakeOverReplacesTheUnsentScreenshot(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, click(1))
		w.onAction = func(actions.Action) error {
			w.mail = func() loop.Mail {
				w.mail, w.did = nil, append(w.did, "by hand")
				return loop.Mail{ScreenChanged: true}
			}
			return nil
		}
		w.run(loop.Completed)
		same(t, "the screenshot", w.request(2).Screen.PNG, frame(display, 2).PNG)
	})
}

func TestCancelKeepsResultsAndTakesNewInput(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		ctx, cancel := context.WithCancel(t.Context())
		w := s.world(t, fm.Call("seed", "{}").And(fm.Call("slow", "{}"), click(1), fm.Call("mail", "{}")))
		w.add("slow", func(ctx context.Context) (loop.Output, error) {
			cancel()
			<-ctx.Done()
			return loop.Output{}, ctx.Err()
		})
		w.runWith(ctx, loop.Cancelled, loop.Text("Go"))
		w.wantStatuses(loop.CallOK, loop.CallUnknown, loop.CallSkipped, loop.CallSkipped)

		w.runWith(t.Context(), loop.Completed, loop.Text("Never mind."))
		w.wantDid("seed{}")
		same(t, "results", len(w.request(2).Results), 4)
		contains(t, w.request(2).Told(), "seed is done", "outcome is unknown", "cancelled", "Never mind.")
	})
}

func TestTimeLimitEndsARequest(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.scripted(t, func(r *fm.Request) fm.Reply { <-r.Done; return fm.Say("Too late.") })
		w.agent.Limits.Time = 50 * time.Millisecond
		contains(t, w.run(loop.TimedOut).Text, "50ms")
	})
}

func TestJudgeWithoutAComputer(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.world(t, fm.Say("It looks fine."), fm.Call("verdict", `{"pass":true}`))
		verdict := w.tool("verdict")
		verdict.Final = true
		w.agent = loop.Agent{Model: w.agent.Model, Tools: []loop.Tool{verdict}, Policy: loop.Policy{Tool: "verdict"}}
		w.env = loop.Env{}
		result := w.runWith(t.Context(), loop.Completed, loop.Text("Is the total right?"), loop.PNG(frame(display, 7).PNG))
		same(t, "answer, tools and picture", []any{result.Text, w.request(1).Tools, w.request(1).Screen.PNG},
			[]any{"verdict is done", []string{"verdict"}, frame(display, 7).PNG})
		contains(t, w.request(2).Told(), "Call verdict")
	})
}

func TestSimulator(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		w := s.scripted(t, fm.Turns(click(1).And(fm.Call("seed", `{"n":1}`)), click(9000)))
		w.agent.Simulate = true
		if s.openAI() {
			w.agent.Tools = append(w.agent.Tools, loop.Tool{Name: "wiki", Kind: loop.Hosted, Server: &loop.HostedServer{URL: "https://wiki.test"}})
		}
		same(t, "mode", w.run(loop.Completed).Mode, loop.Simulator)
		w.talk = nil
		w.run(loop.Completed)

		w.wantDid()
		contains(t, w.request(2).Told(), `[simulator] seed was called with {"n":1}`)
		contains(t, w.request(3).Told(), "is outside the")
		same(t, "the second run", []any{w.request(5).Told(), w.request(5).Screen}, []any{w.request(2).Told(), w.request(2).Screen})
		same(t, "whether the hosted server was offered", strings.Contains(w.request(1).Body.Raw, "wiki"), false)
	})
}
