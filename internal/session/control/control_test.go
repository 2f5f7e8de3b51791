package control_test

import (
	"errors"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pillion-dev/pillion/internal/session/control"
	"github.com/pillion-dev/pillion/internal/trace"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may set another
	m.Run()
}

// A machine is a state with a clock, changed by the names in moves.
type machine struct {
	control.State
	now time.Time
}

func always(change func(*machine)) func(*machine) error {
	return func(m *machine) error { change(m); return nil }
}

var moves = map[string]func(*machine) error{
	"task":       func(m *machine) error { return m.StartTask(control.Task{Fresh: true}) },
	"follow-up":  func(m *machine) error { return m.StartTask(control.Task{}) },
	"do-step":    func(m *machine) error { return m.StartTask(control.Task{InStep: true, Fresh: true}) },
	"end-task":   always((*machine).EndTask),
	"steps":      (*machine).StartSteps,
	"stop-steps": always((*machine).StopSteps),
	"end-steps":  always((*machine).EndSteps),
	"pause":      (*machine).Pause,
	"step":       (*machine).Step,
	"continue":   func(m *machine) error { return m.Continue(m.now) },
	"ada":        func(m *machine) error { return m.TakeOver("ada") },
	"bob":        func(m *machine) error { return m.TakeOver("bob") },
	"release":    always((*machine).Release),
	"hand-back":  always(func(m *machine) { m.HandBack(m.now) }),
	"abandon":    always((*machine).Abandon),
	"wait-1":     always(func(m *machine) { m.Wait(trace.Waiting{Seq: 1}) }),
	"wait-2":     always(func(m *machine) { m.Wait(trace.Waiting{Seq: 2}) }),
	"done-1":     func(m *machine) error { return m.FinishWait(1, m.now) },
	"ask":        always(func(m *machine) { m.SetApprovals(1) }),
	"caller":     (*machine).AdmitCaller,
	"model-acts": always(func(m *machine) { m.Next(trace.ByModel) }),
	"tell-model": always(func(m *machine) { m.TellModel() }),
	"400ms":      always(func(m *machine) { m.now = m.now.Add(400 * time.Millisecond) }),
}

func TestWhoIsInControl(t *testing.T) {
	const model, test = trace.ByModel, trace.ByTest
	for _, c := range []struct {
		moves   string
		refusal error // of the last move
		status  trace.Status
		holder  string
		waiting int
		actor   trace.Actor
		turn    control.Turn
	}{
		{moves: "task", status: trace.Running, actor: model, turn: control.Go},
		{moves: "task task", refusal: control.ErrTaskRunning, status: trace.Running},
		{moves: "pause", refusal: control.ErrIdle, status: trace.Idle},
		{moves: "task pause 400ms pause", status: trace.Paused, actor: model, turn: control.Hold},
		{moves: "task pause step", status: trace.Running, actor: model, turn: control.Go},
		{moves: "task pause step model-acts", status: trace.Paused, actor: model, turn: control.Hold},
		{moves: "task pause end-task follow-up", status: trace.Running},
		{moves: "task ask ada", status: trace.AwaitingApproval, holder: "ada"},

		{moves: "task ada hand-back", status: trace.Running, actor: model, turn: control.Stale},
		{moves: "task ada hand-back tell-model", status: trace.Running, actor: model, turn: control.Go},
		{moves: "task pause ada hand-back", status: trace.Paused, actor: model, turn: control.Hold},
		{moves: "task ada pause hand-back", status: trace.Paused},
		{moves: "task ada continue", refusal: control.ErrTakenOver, status: trace.Paused, holder: "ada"},
		{moves: "task ada 400ms ada", status: trace.Paused, holder: "ada"},
		{moves: "task ada bob", refusal: control.ErrOtherHolder, status: trace.Paused, holder: "ada"},
		{moves: "task ada abandon", status: trace.Paused, actor: model, turn: control.Hold},
		{moves: "task ada abandon continue", status: trace.Running},
		{moves: "task ada abandon ada hand-back", status: trace.Running},
		{moves: "ada abandon", status: trace.Idle},
		{moves: "task end-task ada hand-back follow-up", status: trace.Running, actor: model, turn: control.Stale},
		{moves: "task end-task caller follow-up", status: trace.Running, actor: model, turn: control.Stale},
		{moves: "task end-task follow-up", status: trace.Running, actor: model, turn: control.Go},
		{moves: "ada hand-back task", status: trace.Running, actor: model, turn: control.Go},

		{moves: "task caller", refusal: control.ErrTaskRunning, status: trace.Running},
		{moves: "task pause caller continue", status: trace.Running, actor: model, turn: control.Stale},
		{moves: "steps caller", refusal: control.ErrStepsRunning, status: trace.Running},
		{moves: "ada caller", refusal: control.ErrTakenOver, status: trace.Paused, holder: "ada"},

		{moves: "steps follow-up", refusal: control.ErrStepsRunning, status: trace.Running},
		{moves: "steps steps", refusal: control.ErrStepsRunning, status: trace.Running},
		{moves: "task steps", refusal: control.ErrTaskRunning, status: trace.Running},
		{moves: "steps do-step pause end-task", status: trace.Paused, actor: test, turn: control.Hold},
		{moves: "steps pause ada stop-steps", status: trace.Running, actor: test, turn: control.Go},
		{moves: "steps pause end-steps", status: trace.Idle},

		{moves: "steps wait-1", status: trace.Paused, waiting: 1},
		{moves: "steps wait-1 ada", status: trace.Paused, holder: "ada", waiting: 1, actor: test, turn: control.Go},
		{moves: "steps wait-1 ada release", status: trace.Paused, waiting: 1},
		{moves: "steps wait-1 ada hand-back", status: trace.Running},
		{moves: "steps wait-1 ada abandon", status: trace.Paused, waiting: 1},
		{moves: "steps wait-1 ada abandon done-1", status: trace.Running},
		{moves: "steps wait-1 ada done-1 wait-2 400ms done-1", refusal: control.ErrAnswered, status: trace.Paused, waiting: 2},
		{moves: "steps wait-1 ada hand-back wait-2 400ms continue", status: trace.Paused, waiting: 2},
		{moves: "steps wait-1 continue wait-2 400ms 400ms continue", status: trace.Running},
	} {
		t.Run(c.moves, func(t *testing.T) {
			m := &machine{now: time.Unix(0, 0)}
			var refusal error
			for name := range strings.FieldsSeq(c.moves) {
				if refusal != nil {
					t.Fatalf("the move before %s was refused: %v", name, refusal)
				}
				refusal = moves[name](m)
			}
			if !errors.Is(refusal, c.refusal) {
				t.Errorf("the last move gave %v, want %v", refusal, c.refusal)
			}
			want := trace.StatusChanged{Status: c.status, TakenOver: c.holder != "", Holder: c.holder, Waiting: trace.Waiting{Seq: c.waiting}}
			if got := m.Status(); got != want {
				t.Errorf("the status is %+v, want %+v", got, want)
			}
			if got := m.Next(c.actor); got != c.turn {
				t.Errorf("the %s's turn is %v, want %v", c.actor, got, c.turn)
			}
		})
	}
}

func TestNoOrderOfMovesBreaksTheRules(t *testing.T) {
	names := slices.Sorted(maps.Keys(moves))
	rapid.Check(t, func(t *rapid.T) {
		m := new(machine)
		for _, name := range rapid.SliceOf(rapid.SampledFrom(names)).Draw(t, "moves") {
			before := m.State
			if err := moves[name](m); err != nil && m.State != before {
				t.Fatalf("%s was refused, and changed the state", name)
			}
			if m.Holder() != "" && !m.Holds(trace.ByModel) {
				t.Fatalf("after %s the model may act while a person does", name)
			}
		}
	})
}
