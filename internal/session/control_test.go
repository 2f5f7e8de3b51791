package session_test

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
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
			control, err := s.TakeOver()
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

func TestAPausedBatchStopsWhileSomebodyElseHasTheWindow(t *testing.T) {
	app := st.NewApp(t)
	manager := st.Manager(t, st.Config(t, app, fakemodel.Turns(fakemodel.Act(st.ClickAdd, st.ClickRemove))))
	s := st.Must(manager.Open(t.Context(), session.Options{}))
	s.Witness(func(context.Context, *browser.Window, actions.Action, trace.Actor) json.RawMessage {
		_ = s.Pause() // so that the batch is held after its first action
		return nil
	})
	running := st.Must(s.Start(t.Context(), session.Task{Text: "Add and remove"}))
	app.Expect(t, "add")
	st.Check(t, s.Inspect(t.Context(), func(*browser.Window) error { return s.Stop() }))
	if result, _ := running.Wait(); result.StopReason != loop.Cancelled {
		t.Errorf("got %+v", result)
	}
	act(t, s, st.ClickAdd)
	app.Expect(t, "add", "add")
}
