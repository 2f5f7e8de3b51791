package session_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
	"github.com/pillion-dev/pillion/internal/browsertest"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

func awaitStatus(t *testing.T, s *session.Session, status trace.Status) trace.Summary {
	t.Helper()
	st.Eventually(t, func() bool { return s.Trace().Summary().Status == status })
	return s.Trace().Summary()
}

func expectStop(t *testing.T, running *session.Running, want loop.StopReason) loop.Result {
	t.Helper()
	result, _ := running.Wait()
	if result.StopReason != want {
		t.Fatalf("the task ended as %+v, not %s", result, want)
	}
	return result
}

// repeater is a model that answers with what it was told on its second turn.
func repeater(first fakemodel.Reply) fakemodel.Script {
	return func(r *fakemodel.Request) fakemodel.Reply {
		if r.Turn == 1 {
			return first
		}
		return fakemodel.Say("Told: " + r.Told())
	}
}

func TestATaskIsTraced(t *testing.T) {
	s, app := open(t, fakemodel.Turns(fakemodel.Think("Use "+st.Password).And(fakemodel.Act(st.ClickAdd)), fakemodel.Say("Added.")), session.Options{})
	for range 2 {
		if result := st.Must(s.Run(t.Context(), session.Task{Text: "Add one"})); result.Text != "Added." || result.Turns != 2 {
			t.Fatalf("result %+v", result)
		}
	}
	app.Expect(t, "add", "add")
	got := s.Trace().Summary()
	if got.Status != trace.Idle || got.Turns != 4 || got.Usage.InputTokens != 4*fakemodel.InputTokens || got.Result.StopReason != "completed" {
		t.Errorf("summary %+v", got)
	}
	if said := st.Bodies[trace.ModelText](s.Dir())[0]; said.Kind != "reasoning" || said.Text != "Use ${PASSWORD}" {
		t.Errorf("the model said %+v", said)
	}
	st.NoFileHolds(t, s.Dir(), "tr0ub4dor")
}

func TestStepRunsOneActionAtATime(t *testing.T) {
	s, app := open(t, repeater(fakemodel.Act(st.ClickAdd, st.ClickRemove, st.ClickAdd)), session.Options{})
	running := st.Must(s.Start(t.Context(), session.Task{Text: "Press", Paused: true}))
	for _, want := range [][]string{{"add"}, {"add", "remove"}} {
		st.Check(t, s.Step())
		awaitStatus(t, s, trace.Paused)
		app.Expect(t, want...)
		act(t, s) // the window is free only once the task is held again
		app.Expect(t, want...)
	}
	st.Check(t, s.Send(t.Context(), "Mind the gap"))
	st.Check(t, s.Continue())
	if result := expectStop(t, running, loop.Completed); !strings.Contains(result.Text, "Mind the gap") {
		t.Errorf("the message did not arrive: %s", result.Text)
	}
	app.Expect(t, "add", "remove", "add")
}

func TestTakeOverDropsWhatWasPlanned(t *testing.T) {
	s, app := open(t, repeater(fakemodel.Act(st.ClickAdd, st.ClickRemove)), session.Options{})
	running := st.Must(s.Start(t.Context(), session.Task{Text: "Press", Paused: true}))
	st.Check(t, s.Step())
	app.Expect(t, "add")
	control := st.Must(s.TakeOver(""))
	if _, err := s.TakeOver(""); !errors.Is(err, session.ErrConflict) {
		t.Errorf("a second take-over: %v", err)
	}
	input := []actions.Action{st.ClickName, fakemodel.Type("ada"), st.ClickPassword}
	for _, key := range "hunter2x" {
		input = append(input, fakemodel.Type(string(key)))
	}
	for _, action := range append(input, fakemodel.Press("Backspace"), fakemodel.Press("Enter")) {
		st.Check(t, control.Do(t.Context(), action))
	}
	st.Await(t, s.Dir(), func(r trace.Request) bool { return r.Status == 401 })
	control.HandBack()
	awaitStatus(t, s, trace.Paused) // as it was before
	st.Check(t, s.Continue())

	if result := expectStop(t, running, loop.Completed); !strings.Contains(result.Text, "somebody else") {
		t.Errorf("the model was told: %s", result.Text)
	}
	app.Expect(t, "add", "ada:hunter2")
	typed := ""
	for _, a := range st.Bodies[trace.ActionStarted](s.Dir()) {
		typed += a.Action.Text
	}
	if typed != "ada" {
		t.Errorf("the trace shows %q typed", typed)
	}
	st.Check(t, s.Close(trace.SessionEnded{}))
	st.NoFileHolds(t, s.Dir(), "hunter2")
}

func TestApprovals(t *testing.T) {
	s, app := open(t, fakemodel.Turns(fakemodel.Act(st.ClickAdd).Flagged("Are you sure?")), session.Options{Approvals: session.Ask})
	for _, c := range []struct {
		approve bool
		stop    loop.StopReason
	}{{false, loop.Denied}, {true, loop.Completed}} {
		running := st.Must(s.Start(t.Context(), session.Task{Text: "Add"}))
		question := awaitStatus(t, s, trace.AwaitingApproval).Approvals[0]
		if _, err := s.Act(t.Context(), session.Batch{By: trace.ByCaller, Actions: []actions.Action{st.ClickRemove}}); !errors.Is(err, session.ErrConflict) {
			t.Errorf("a caller acted during a task: %v", err)
		}
		st.Check(t, s.Answer(question.Approval, loop.Decision{Approved: c.approve}))
		if err := s.Answer(question.Approval, loop.Decision{}); !errors.Is(err, session.ErrNotFound) {
			t.Errorf("a second answer: %v", err)
		}
		expectStop(t, running, c.stop)
	}
	app.Expect(t, "add")

	running := st.Must(s.Start(t.Context(), session.Task{Text: "Add", Adjust: func(a *loop.Agent) { a.Limits.Approval = 1 }}))
	expectStop(t, running, loop.Denied)
	if got := s.Trace().Summary(); len(got.Approvals) > 0 {
		t.Errorf("still pending: %+v", got.Approvals)
	}
}

func TestAMessageAfterTheEndGoesOn(t *testing.T) {
	s, _ := open(t, repeater(fakemodel.Say("First.")), session.Options{})
	st.Must(s.Run(t.Context(), session.Task{Text: "Begin"}))
	st.Check(t, s.Send(t.Context(), "And now?"))
	s.AwaitTask(t.Context())
	if got := s.Trace().Summary().Result.Text; !strings.Contains(got, "And now?") {
		t.Errorf("the follow-up gave %q", got)
	}
}

func TestAFinishedTaskGivesUpItsPlace(t *testing.T) {
	manager := st.Manager(t, st.Config(t, st.NewApp(t), fakemodel.Turns()))
	manager.SetLimits(session.Limits{Sessions: 1})
	first := st.Must(manager.Open(t.Context(), session.Options{Remote: true}))
	if _, err := manager.Open(t.Context(), session.Options{}); !errors.Is(err, session.ErrFull) {
		t.Fatalf("past the limit: %v", err)
	}
	st.Must(first.Run(t.Context(), session.Task{Text: "Nothing"}))
	st.Must(manager.Create(t.Context(), session.Options{}))
	if got := first.Trace().Summary(); got.Status != trace.Ended || got.Outcome != "completed" {
		t.Errorf("the first session is %+v", got)
	}
}

func TestResumeRestoresThePageAndRepeatsNothing(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	app := st.NewApp(t)
	manager := st.Manager(t, st.Config(t, app, func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case r.Turn == 1:
			return fakemodel.Act(st.ClickAdd)
		case ctx.Err() == nil:
			interrupt()
			<-r.Done
		}
		return fakemodel.Say("Done.")
	}))
	s := st.Must(manager.Open(ctx, session.Options{}))
	expectStop(t, st.Must(s.Start(ctx, session.Task{Text: "Add", Resumable: true})), loop.Cancelled)
	if _, err := session.ReadResume(s.Dir()); !errors.Is(err, trace.ErrInUse) {
		t.Errorf("resuming a live session: %v", err)
	}
	st.Check(t, s.Close(trace.SessionEnded{}))
	if mode := st.Must(os.Stat(filepath.Join(os.Getenv("XDG_STATE_HOME"), "pillion", "resume", s.ID()+".json"))).Mode(); mode != 0o600 {
		t.Errorf("the private file has mode %v", mode)
	}
	st.NoFileHolds(t, s.Dir(), `"cookies"`)

	again := st.Must(manager.Open(t.Context(), session.Options{Resume: st.Must(session.ReadResume(s.Dir()))}))
	expectStop(t, st.Must(again.Start(t.Context(), session.Task{})), loop.Completed)
	app.Expect(t, "add", "cookie")
	if again.ID() != s.ID() {
		t.Error("the resume has a trace of its own")
	}
}

func TestADeadChromeEndsItsSessionsAndIsReplaced(t *testing.T) {
	config := st.Config(t, st.NewApp(t), func(r *fakemodel.Request) fakemodel.Reply {
		<-r.Done
		return fakemodel.Say("Too late.")
	})
	config.Borrowed = st.Must(browser.Launch(t.Context(), browsertest.Options()))
	manager := st.Manager(t, config)
	s := st.Must(manager.Open(t.Context(), session.Options{}))
	running := st.Must(s.Start(t.Context(), session.Task{Text: "Wait"}))
	st.Await(t, s.Dir(), func(trace.ModelStarted) bool { return true })
	st.Check(t, config.Borrowed.Close())
	if result := expectStop(t, running, loop.Errored); !strings.Contains(result.Text, "browser") {
		t.Errorf("the cause is given as %q", result.Text)
	}
	act(t, st.Must(manager.Open(t.Context(), session.Options{})))
	if manager.Restarts() != 1 {
		t.Errorf("%d restarts", manager.Restarts())
	}
}
