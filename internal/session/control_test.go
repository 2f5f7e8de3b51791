package session_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/internal/fakemodel"
	"github.com/pillion-dev/pillion/internal/session"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/trace"
	"github.com/pillion-dev/pillion/loop"
)

func TestTheTraceStaysWholeWhenEverybodySteersAtOnce(t *testing.T) {
	s, _ := open(t, func(*fakemodel.Request) fakemodel.Reply { return fakemodel.Act(st.ClickName, st.ClickPassword) }, session.Options{})
	moves := []func() error{
		s.Pause, s.Step, s.Continue, s.Continue, s.Stop,
		func() error { return s.Send(t.Context(), "Go on") },
		func() error {
			_, err := s.Act(t.Context(), session.Batch{By: trace.ByCaller, Actions: []actions.Action{st.ClickName}})
			return err
		},
		func() error {
			control, err := s.TakeOver("")
			if err != nil {
				return err
			}
			defer control.HandBack()
			return control.Do(t.Context(), actions.Action{Kind: actions.MouseDown, At: st.ClickName.At})
		},
	}
	var people sync.WaitGroup
	for person := range uint64(4) {
		people.Go(func() {
			random := rand.New(rand.NewPCG(1, person))
			for range 40 {
				if err := moves[random.IntN(len(moves))](); err != nil && !errors.Is(err, session.ErrConflict) {
					t.Errorf("refused for another reason than a conflict: %v", err)
				}
			}
			if err := s.Close(trace.SessionEnded{}); err != nil { // while the others are still at it
				t.Error(err)
			}
		})
	}
	people.Wait()

	var actionsOpen, tasksOpen int
	for event, err := range trace.Events(trace.Lines(s.Dir(), 0)) {
		switch st.Must(event, err).Body.(type) {
		case trace.ActionStarted:
			actionsOpen++
		case trace.ActionEnded:
			actionsOpen--
		case trace.TaskStarted:
			tasksOpen++
		case trace.TaskEnded:
			tasksOpen--
		}
		if actionsOpen > 1 || tasksOpen > 1 {
			t.Fatalf("event %d begins before the one before it has ended", event.Seq)
		}
	}
	if status := s.Trace().Summary().Status; actionsOpen != 0 || tasksOpen != 0 || status != trace.Ended {
		t.Errorf("%d actions and %d tasks have no end, and the session is %s", actionsOpen, tasksOpen, status)
	}
}

// A pauser pauses its session during the first action, so that the batch is held after that.
type pauser struct{ session *session.Session }

func (p pauser) BeforeAction(context.Context, session.Page, session.Action)     { _ = p.session.Pause() }
func (pauser) AfterAction(context.Context, session.Page, session.Action, error) {}
func (pauser) AfterTool(string)                                                 {}

func TestAPausedBatchLeavesTheWindowToOthersAndCanBeStopped(t *testing.T) {
	s, app := open(t, fakemodel.Turns(fakemodel.Act(st.ClickAdd, st.ClickRemove)), session.Options{})
	s.SetRecorder(pauser{s})
	running := st.Must(s.Start(t.Context(), session.Task{Text: "Add and remove"}))
	app.Expect(t, "add")
	act(t, s, st.ClickAdd)
	st.Check(t, s.Stop())
	expectStop(t, running, loop.Cancelled)
	app.Expect(t, "add", "add")
}

func TestAHolderReturnsOnANewConnection(t *testing.T) {
	s, app := open(t, nil, session.Options{})
	old := st.Must(s.TakeOver("ada"))
	st.Check(t, old.Do(t.Context(), actions.Action{Kind: actions.KeyDown, Keys: []string{"Shift"}}))
	fresh := st.Must(s.TakeOver("ada"))
	<-old.Lost()
	old.Abandon()
	if err := old.Do(t.Context(), st.ClickRemove); !errors.Is(err, session.ErrConflict) {
		t.Errorf("the old connection acted: %v", err)
	}
	if got := s.Trace().Summary(); got.Holder != "ada" {
		t.Errorf("the holder is %q", got.Holder)
	}
	if started := st.Bodies[trace.ActionStarted](s.Dir()); started[len(started)-1].Action.Kind != actions.KeyUp {
		t.Error("the key stayed down")
	}
	st.Check(t, fresh.Do(t.Context(), st.ClickAdd))
	app.Expect(t, "add")
}

func TestTheTraceShowsThePageThatAPersonWentTo(t *testing.T) {
	s, app := open(t, nil, session.Options{})
	control := st.Must(s.TakeOver(""))
	st.Check(t, control.Do(t.Context(), goTo(app.URL+"/next")))
	control.HandBack()
	if got := s.Trace().Summary().URL; got != app.URL+"/next" {
		t.Errorf("the last picture is of %s", got)
	}
}

func TestATakeOverBetweenTasksIsToldToTheModel(t *testing.T) {
	s, _ := open(t, repeater(fakemodel.Say("First.")), session.Options{})
	st.Must(s.Run(t.Context(), session.Task{Text: "Begin"}))
	st.Must(s.TakeOver("")).HandBack()
	st.Check(t, s.Send(t.Context(), "Go on"))
	s.AwaitTask(t.Context())
	got := s.Trace().Summary()
	if !strings.Contains(got.Result.Text, "took over") || got.Task != "Go on" || !slices.Equal(got.EarlierTasks, []string{"Begin"}) {
		t.Errorf("after %q, the task %q gave %q", got.EarlierTasks, got.Task, got.Result.Text)
	}
}

func TestStepsWaitForAPersonRefuseMessagesAndStop(t *testing.T) {
	s, _ := open(t, fakemodel.Turns(), session.Options{})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	release := st.Must(s.Occupy(stop))
	if err := s.Send(t.Context(), "Order a mug"); !errors.Is(err, session.ErrConflict) {
		t.Errorf("a message during steps: %v", err)
	}
	var first trace.Waiting
	st.Check(t, s.AwaitPerson(ctx, trace.Note{Kind: "by_hand", Text: "Sign in"}, func() {
		first = s.Trace().Summary().Waiting
		st.Must(s.TakeOver("ada"))
		st.Check(t, s.FinishWait(first.Seq))
	}))
	err := s.AwaitPerson(ctx, trace.Note{Kind: "by_hand", Text: "Pay"}, func() {
		if err := s.FinishWait(first.Seq); !errors.Is(err, session.ErrConflict) {
			t.Errorf("the second press: %v", err)
		}
		st.Check(t, s.Stop())
	})
	release()
	if got := s.Trace().Summary(); first.Text != "Sign in" || !errors.Is(err, context.Canceled) || got.Status != trace.Idle || got.Waiting.Seq != 0 {
		t.Errorf("it waited for %+v, ended with %v, and is now %+v", first, err, got)
	}
}

func TestAMessageOutlivesTheTaskThatDidNotReadIt(t *testing.T) {
	for _, resumed := range []bool{false, true} {
		manager := st.Manager(t, st.Config(t, st.NewApp(t), func(r *fakemodel.Request) fakemodel.Reply {
			if !strings.Contains(r.Told(), "Go on") {
				<-r.Done
			}
			return fakemodel.Say(r.Told())
		}))
		s := st.Must(manager.Open(t.Context(), session.Options{}))
		st.Check(t, s.Send(t.Context(), "Order a mug"))
		st.Await(t, s.Dir(), func(trace.ModelStarted) bool { return true })
		st.Check(t, s.Send(t.Context(), "The teal one"))
		st.Check(t, s.Stop())
		if resumed {
			st.Check(t, s.Close(trace.SessionEnded{}))
			s = st.Must(manager.Open(t.Context(), session.Options{Resume: st.Must(session.ReadResume(s.Dir()))}))
		}
		st.Check(t, s.Send(t.Context(), "Go on"))
		s.AwaitTask(t.Context())
		if told := s.Trace().Summary().Result.Text; !strings.Contains(told, "The teal one\n\nGo on") {
			t.Errorf("resumed %v: the model was told %q", resumed, told)
		}
	}
}

func TestATakeOverOutlastsTheIdleTimeout(t *testing.T) {
	manager := st.Manager(t, st.Config(t, st.NewApp(t), nil))
	manager.SetLimits(session.Limits{Sessions: 2, Idle: time.Second})
	held := st.Must(manager.Create(t.Context(), session.Options{}))
	control := st.Must(held.TakeOver("ada"))
	<-st.Must(manager.Create(t.Context(), session.Options{})).Done() // a later one has idled out
	st.Check(t, control.Do(t.Context(), st.ClickAdd))
	control.HandBack()
	<-held.Done()
}
