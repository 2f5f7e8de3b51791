package trace

import (
	"testing"
	"time"

	"github.com/pillion-dev/pillion/actions"
)

// summaryOf folds events that are given by their second.
func summaryOf(bodies map[int]Body) (s Summary) {
	for second := range 1000 {
		if body, ok := bodies[second]; ok {
			s.apply(Event{Seq: s.Seq + 1, Time: time.Unix(int64(1e9+second), 0), Body: body})
		}
	}
	return s
}

func TestDurationIsTheTimeSpentWorking(t *testing.T) {
	for name, c := range map[string]struct {
		events  map[int]Body
		seconds int
		busy    bool
	}{
		"a task, then idle":    {map[int]Body{2: TaskStarted{}, 3: ActionStarted{}, 4: ActionEnded{}, 36: TaskEnded{}, 636: SessionEnded{}}, 34, false},
		"two tasks":            {map[int]Body{0: TaskStarted{}, 5: TaskEnded{}, 100: TaskStarted{}, 102: TaskEnded{}}, 7, false},
		"a task in a step":     {map[int]Body{0: StepStarted{}, 1: TaskStarted{}, 5: TaskEnded{}, 6: StepEnded{}}, 6, false},
		"a client's actions":   {map[int]Body{0: ActionStarted{}, 1: ActionEnded{}, 50: ActionStarted{}}, 1, true},
		"killed, then resumed": {map[int]Body{0: TaskStarted{}, 9: Note{}, 500: SessionResumed{}, 501: TaskStarted{}, 503: SessionEnded{}}, 11, false},
	} {
		if s := summaryOf(c.events); s.Duration != Millis(time.Duration(c.seconds)*time.Second) || s.BusySince.IsZero() == c.busy {
			t.Errorf("%s: %v, busy since %v", name, time.Duration(s.Duration), s.BusySince)
		}
	}
}

func TestAPersonsInputIsCountedAsTheyWouldCountIt(t *testing.T) {
	kinds := []actions.Kind{actions.Move, actions.MouseDown, actions.MouseUp, actions.Type, actions.Type, actions.Move, actions.Type, actions.Scroll, actions.Scroll}
	for by, want := range map[Actor]int{ByPerson: 3, ByModel: len(kinds)} {
		events := map[int]Body{}
		for i, kind := range kinds {
			events[i] = ActionStarted{Action: actions.Action{Kind: kind}, By: by}
		}
		if got := summaryOf(events).Actions; got != want {
			t.Errorf("%s: %d actions", by, got)
		}
	}
}
